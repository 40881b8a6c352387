"""Scores with 95% intervals that stay right at 0% and 100%, and where a payoff is rare."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from greedy_sim.core.game import Game
from greedy_sim.core.scoreboard import Tally
from greedy_sim.core.scoring import Scoring

Z = 1.959963984540054
SAME = 1e-11
_PARTS = 840  # Any share of a game among up to eight seats is a whole number of these.


class Cell(NamedTuple):
    """One strategy's score in one seat against one opponent. An exact one has no games."""

    score: float
    games: float = 0
    variance: float = 0.0
    """Of `score`."""
    scoring: Scoring = Scoring.WINS

    def as_one_of(self, copies: int) -> "Cell":
        return self._replace(games=self.games / copies, variance=self.variance * copies)


class Estimate(NamedTuple):
    score: float
    low: float
    high: float
    variance: float

    def by_aim(self, scoring: Scoring) -> "Estimate":
        """So that more is better."""
        score, low, high, variance = self
        return self if scoring.sign > 0 else Estimate(-score, -high, -low, variance)


def cell(score: float, games: int, wins: int) -> Cell:
    """What is not a win scores at most a half: just that in a game for two, and less with more."""
    if not games:
        return Cell(score)
    score = round(score * games * _PARTS) / _PARTS / games  # As it was before it was written.
    mean_square = (wins / games + score) / 2
    return Cell(score, games, max(0, mean_square - score**2) / games)


def cell_of(game: Game, tally: Tally, seat: int, exact: bool) -> Cell:
    """For points, the variance is widened to give Student's interval, and for a payoff unseen."""
    score, games = tally.score(seat), 0 if exact else int(tally.games)
    if exact:
        return Cell(score, scoring=game.scoring)
    if not game.scoring.in_points:
        return cell(score, games, int(tally.wins(seat)))
    freedom = max(games - 1, 1)
    seen = max(0.0, tally.squares[seat] / games - score**2) / freedom
    unseen = (Z * game.ready().largest_swing / games) ** 2
    return Cell(score, games, (_student(freedom) / Z) ** 2 * (seen + unseen), game.scoring)


def _student(freedom: int) -> float:
    from scipy.special import stdtrit

    return float(stdtrit(freedom, 0.975))


def estimate(cells: Sequence[Cell]) -> Estimate:
    """The mean of the cells' scores. Only the simulated ones widen its interval.

    For wins it is Wilson's interval, narrowed by the design effect: games against a known opponent
    from a known seat vary less than games picked from them all.
    """
    scoring = cells[0].scoring
    if any(math.isnan(cell.score) for cell in cells):
        return Estimate(math.nan, math.nan, math.nan, 0.0)
    if endless := [scoring.sign * cell.score for cell in cells if math.isinf(cell.score)]:
        return Estimate(*[scoring.sign * min(endless)] * 3, 0.0)  # type: ignore[call-arg]
    score = math.fsum(cell.score for cell in cells) / len(cells)
    played = [cell for cell in cells if cell.games]
    if not played:
        return Estimate(score, score, score, 0.0)
    mean = math.fsum(cell.score for cell in played) / len(played)
    variance = math.fsum(cell.variance for cell in played) / len(played) ** 2
    share = len(played) / len(cells)
    if scoring.in_points:
        reach = Z * share * math.sqrt(variance)
        return Estimate(score, score - reach, score + reach, variance * share**2)
    games = len(played) ** 2 / math.fsum(1 / cell.games for cell in played)
    unseen = Z**2 / games  # What a result that has not come up yet could add.
    effect = min(1, (variance * games + unseen) / (mean * (1 - mean) + unseen))
    low, high = wilson(mean, games / effect)
    low, high = score - share * (mean - low), score + share * (high - mean)
    return Estimate(score, max(0.0, low), min(1.0, high), variance * share**2)


def of_a_sample(played: Estimate, line_ups: Sequence[float], scoring: Scoring) -> Estimate:
    """Widened for the luck of which line-ups were drawn, given the score in each."""
    count, score = len(line_ups), played.score
    if not math.isfinite(score):
        return played
    variance = math.fsum((one - score) ** 2 for one in line_ups) / (count - 1) / count
    reach = _student(count - 1) * math.sqrt(variance)
    low, high = min(played.low, score - reach), max(played.high, score + reach)
    if not scoring.in_points:
        low, high = max(0.0, low), min(1.0, high)
    return Estimate(score, low, high, max(played.variance, variance))


def wilson(share: float, games: float) -> tuple[float, float]:
    pull = Z**2 / games
    middle = (share + pull / 2) / (1 + pull)
    reach = math.sqrt(pull * share * (1 - share) + pull**2 / 4) / (1 + pull)
    return min(share, middle - reach), max(share, middle + reach)


def lead_is_clear(leader: Estimate, chaser: Estimate, shared_variance: float) -> bool:
    """Newcombe's test of a difference. In games against each other, luck counts twice."""
    if math.isinf(leader.score) or math.isinf(chaser.score):
        return leader.score > chaser.score
    down, up = leader.score - leader.low, chaser.high - chaser.score
    spread = math.sqrt(leader.variance * chaser.variance)
    opposed = shared_variance / spread if spread else float(shared_variance > 0)
    noise = math.sqrt(down**2 + up**2 + 2 * opposed * down * up)
    return leader.score - chaser.score > noise + SAME
