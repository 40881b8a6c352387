"""Trying candidates: a search, a race among those that luck could have misplaced, and a final."""

import math
from collections.abc import Sequence
from functools import lru_cache, partial
from typing import NamedTuple

from greedy_sim.analysis.candidates import Candidates
from greedy_sim.analysis.measuring import Measure, Referee
from greedy_sim.analysis.search import Point, rank, search
from greedy_sim.core.game import MOST_GAMES
from greedy_sim.core.seeds import seed_from
from greedy_sim.entries.entry import Entrant
from greedy_sim.errors import BadInput, StrategyError
from greedy_sim.files import progress
from greedy_sim.tournaments.statistics import Cell, Estimate, lead_is_clear

# The first round has as many games as this many usual pairings, while that leaves each enough.
_FIRST_ROUND = 4
_LEAST_SHARE = 1 / 16
_FEWEST_GAMES = 100
_KEPT_LOADED = 32


class Trial(NamedTuple):
    """All that is known of one candidate."""

    measure: Measure
    merit: Estimate
    """Its estimate, turned so that more is better."""
    rounds: int


class Trials:
    """What has been found is in its attributes at every moment, in case it is interrupted."""

    def __init__(
        self, candidates: Candidates, referee: Referee, field: Sequence[Entrant], seed: int
    ) -> None:
        self.candidates, self.referee, self.field, self.seed = candidates, referee, field, seed
        self._load = lru_cache(_KEPT_LOADED)(candidates.load)
        self.tried: dict[Point, Trial] = {}
        self.skipped: list[str] = []
        self.ran_out = False
        """Whether the search was still going when its evaluations were spent."""
        self.final: Measure | None = None
        """Of the leader, from games that had no part in choosing it."""

    def ranked(self) -> list[Point]:
        """Best first. A score from few games does not outrank those that have outlasted it."""
        rounds = max((trial.rounds for trial in self.tried.values()), default=0)

        def standing(point: Point) -> tuple[int, tuple[float, Point]]:
            trial = self.tried[point]
            return trial.rounds if trial.measure.games else rounds, rank(point, trial.merit.score)

        return sorted(self.tried, key=standing, reverse=True)

    def run(self, most: int) -> None:
        candidates = self.candidates
        with progress.task("Tuning", min(most, candidates.size)) as task:
            score = partial(self._try, task=task)
            self.ran_out = not search(score, candidates.shape, candidates.start, most)
        while self.tried and not self.final:
            self._race()
            for leader in self.ranked()[:1]:
                measure = self.tried[leader].measure
                with progress.task("Playing fresh games"):
                    self.final = self._measure(leader, None) if measure.games else measure

    def _race(self) -> None:
        """Successive halving: the better half goes on, to twice as many games."""
        running = self.ranked()
        while len(running) > 1:
            leader = self.tried[running[0]].merit
            running = [
                point
                for point in running[: -(-len(running) // 2)]
                if not lead_is_clear(leader, self.tried[point].merit, 0)
            ]
            if len(running) < 2 or not any(self.tried[point].measure.games for point in running):
                return
            with progress.task(f"Playing the best {len(running)}", len(running)) as task:
                for point in running:
                    self._try(point, task)
            running = [point for point in self.ranked() if point in running]

    def _try(self, point: Point, task: progress.Activity) -> float:
        """Give a candidate its next round."""
        task.on, before = self.candidates.spec(point), self.tried.get(point)
        rounds = before.rounds if before else 0
        measure = self._measure(point, rounds)
        task.done += 1
        if not measure:
            return -math.inf
        # Games that are drawn from a list may be the same ones again, and must not count twice.
        if before and self.referee.game.ready().most_games == MOST_GAMES:
            measure = measure._replace(cells=[*map(_pooled, before.measure.cells, measure.cells)])
        self.tried[point] = trial = Trial(
            measure, measure.estimate.by_aim(self.referee.game.scoring), rounds + 1
        )
        return trial.merit.score

    def _measure(self, point: Point, round_: int | None) -> Measure | None:
        """In a round, or with None the final. A candidate that fails is skipped, and gets None."""
        try:
            entrant = self._load(point)
        except BadInput as error:
            return self._skip(point, str(error))
        games = self.referee.usual_games([entrant, *self.field])
        if round_ is not None:
            share = max(_FIRST_ROUND / self.candidates.size, _LEAST_SHARE)
            games = min(games, max(round(games * share), _FEWEST_GAMES) << round_)
        try:
            return self.referee.against(entrant, self.field, games, seed_from(self.seed, round_))
        except StrategyError as error:
            reason = f"{error.label} cannot play: {error.reason}."
            if error.label != entrant.label:
                raise BadInput(f"The opponent {reason}") from None
            return self._skip(point, reason)

    def _skip(self, point: Point, reason: str) -> Measure | None:
        self.tried.pop(point, None)
        self.skipped.append(reason)
        return None


def _pooled(one: Cell, other: Cell) -> Cell:
    if not (games := one.games + other.games):
        return one
    mine, theirs = one.games / games, other.games / games
    variance = mine**2 * one.variance + theirs**2 * other.variance
    return Cell(mine * one.score + theirs * other.score, games, variance, one.scoring)
