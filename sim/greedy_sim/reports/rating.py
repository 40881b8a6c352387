"""`greedy_sim.ratings`: how entrants stand when the make-up of the field is taken away."""

from __future__ import annotations

import math
import os
import warnings
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from greedy_sim.core.arrays import Floats
from greedy_sim.core.scoring import Scoring
from greedy_sim.core.seeds import generator
from greedy_sim.errors import BadInput
from greedy_sim.reports.nash import evolution, nash_weights
from greedy_sim.tournaments.results import Results, read_results
from greedy_sim.tournaments.summaries import Matchup, duels, mean_points

if TYPE_CHECKING:
    import pandas as pd

RATINGS = "ratings.csv"
_DIGITS = 9
_REDRAWS = 20
_CONTENDERS = 60  # Only the best against the mix are redrawn, so that a large field stays quick.
CENTRE, _POINTS_A_DECADE = 1500, 400
_DOUBT = 1e-4
"""Each pairing is taken to be drawn this often, so that winning everything has a finite rating."""


class Rating(NamedTuple):
    game: str
    strategy: str
    nash_weight: float
    nash_score: float
    evolved_share: float
    elo: float


class Unrated(BadInput):
    """Why a game's results have no ratings."""


@dataclass(frozen=True, eq=False)
class Rated:
    """One game's ratings. The arrays follow `labels`, which are in the order of the standings."""

    game: str
    labels: Sequence[str]
    seats: int
    scores: Floats
    """(entrant, opponent)"""
    decided: Floats
    """(entrant, opponent): the simulated games that one of the two won; 0 if it is exact."""
    weights: Floats
    is_sampled: bool
    points: Floats | None
    """(entrant, opponent), if a population can grow by them."""
    in_points: bool

    @property
    def fitness(self) -> Floats:
        return self.scores if self.points is None else self.points

    @cached_property
    def nash_scores(self) -> Floats:
        return self.scores @ self.weights

    @cached_property
    def shares(self) -> Floats:
        return evolution(self.fitness)

    @cached_property
    def elo(self) -> Floats:
        return elo(self.scores).round(3)

    def rows(self) -> Iterator[Rating]:
        figures = np.array([self.weights, self.nash_scores, self.shares[-1], self.elo]).round(
            _DIGITS
        )
        for label, own in zip(self.labels, figures.T.tolist(), strict=True):
            yield Rating(self.game, label, *own)

    def weight_moved_by_noise(self) -> float:
        """The mean share of the weight that moves when scores are drawn again with their error."""
        if not self.decided.any():
            return 0.0
        # Copies have shared their luck, so they are redrawn as one.
        _, first, copies = np.unique(
            self.scores.round(_DIGITS), axis=0, return_index=True, return_counts=True
        )
        weights = self.weights[first] * copies
        order = np.lexsort([-self.nash_scores[first], -weights])[:_CONTENDERS]
        best, weights = first[order], weights[order]
        scores, games = self.scores[np.ix_(best, best)], self.decided[np.ix_(best, best)]
        chance = (scores * games + 1) / (games + 2)  # A few games that all go one way prove little.
        error = np.sqrt(chance * (1 - chance) / np.where(games, games, np.inf))
        rng, kept = generator("ratings"), []
        for _ in range(_REDRAWS):
            luck = np.triu(rng.normal(0, error), 1)
            kept.append(np.minimum(nash_weights(scores + luck - luck.T), weights).sum())
        return 1 - float(np.mean(kept))


def rate(game: str, labels: Sequence[str], matchups: Sequence[Matchup], seats: int) -> Rated:
    """Unrated unless each of these entrants has met all the others."""
    if seats == 1:
        raise Unrated(f"There are no ratings for {game}, as it is played alone.")
    if any(np.isnan(row.share) for row in matchups):
        raise Unrated(
            f"There are no ratings for {game}, as its totals are too many to work out exactly who "
            "wins; run it without --exact."
        )
    met = duels(matchups, seats)
    scores = np.array([[met[mine].get(other, np.nan) for other in labels] for mine in labels])
    np.fill_diagonal(scores, 0.5)
    if len(labels) < 2 or np.isnan(scores).any():
        raise Unrated(
            f"There are no ratings for {game}, as they need every entrant to meet every other, "
            "which --against or a sample of line-ups does not do."
        )
    # An unfinished game of a user's may leave the two sides' scores short of adding up to 1.
    scores = 0.5 + (scores - scores.T) / 2
    won: dict[tuple[str, str], float] = defaultdict(float)
    for row in matchups:
        for other in row.opponents(seats) if row.games else ():
            won[row.strategy, other] += row.games * row.share
    decided = np.array([[won[a, b] + won[b, a] for b in labels] for a in labels], float)
    played = {frozenset([row.strategy, *row.opponents(seats)]) for row in matchups}
    is_sampled = len(played) < math.comb(len(labels), seats)
    scoring = Scoring(matchups[0].scoring)
    points = _points(labels, matchups, scoring) if scoring.in_points and seats == 2 else None
    weights = nash_weights(scores)
    return Rated(
        game, labels, seats, scores, decided, weights, is_sampled, points, scoring.in_points
    )


def _points(labels: Sequence[str], matchups: Sequence[Matchup], scoring: Scoring) -> Floats | None:
    """(entrant, opponent), scaled so that the best is 1 and the worst nearly 0.

    None unless each has met itself, as it will in a population.
    """
    met = mean_points(matchups, 2)
    points = np.array([[met[mine].get(other, np.nan) for other in labels] for mine in labels])
    if not np.isfinite(points).all():
        return None
    above = scoring.sign * points - (scoring.sign * points).min()
    return np.asarray(above / (above.max() or 1) + _DOUBT)


def ratings(results: Results | str | os.PathLike[str]) -> pd.DataFrame:
    """Nash averaging, replicator dynamics and Elo, for a tournament's results or its folder.

    BadInput if no game in it can be rated: that needs every entrant to have met every other.
    """
    import pandas as pd

    if not isinstance(results, Results | str | os.PathLike):
        raise BadInput("ratings takes what tournament returns, or the name of its folder.")
    results = results if isinstance(results, Results) else read_results(results)
    rows: list[Rating] = []
    unrated = []
    for game, ranked in results.standings.groupby("game", sort=False):
        met = results.matchups[results.matchups["game"] == game]
        matchups = list(
            map(Matchup, *(met[column].tolist() for column in Matchup._fields if column in met))
        )
        try:
            labels, seats = ranked["strategy"].tolist(), met["seat"].nunique()
            rows += rate(str(game), labels, matchups, seats).rows()
        except Unrated as why:
            unrated.append(str(why))
    if not rows:
        raise BadInput(" ".join(unrated))
    for sentence in unrated:
        warnings.warn(sentence, stacklevel=2)
    return pd.DataFrame(rows)


def elo(scores: Floats) -> Floats:
    """A Bradley-Terry fit to (entrant, opponent) shares of the games. Pairings count alike."""
    from scipy.optimize import minimize
    from scipy.special import expit, log_expit

    shares = 0.5 + (scores - 0.5) * (1 - _DOUBT)

    def misfit(strengths: Floats) -> tuple[float, Floats]:
        gaps = strengths[:, None] - strengths
        loss = strengths.sum() ** 2 / 2 - (shares * log_expit(gaps)).sum()
        return float(loss), (expit(gaps) - shares).sum(axis=1) + strengths.sum()

    def curvature(strengths: Floats) -> Floats:
        spread = expit(gaps := strengths[:, None] - strengths) * expit(-gaps)
        return np.asarray(np.diag(spread.sum(axis=1)) - spread + 1)

    start = np.zeros(len(scores))
    found = minimize(misfit, start, jac=True, hess=curvature, method="trust-exact", tol=1e-10).x
    return np.asarray(CENTRE + (found - found.mean()) * _POINTS_A_DECADE / np.log(10))
