"""What rules of thumb and advice share: a solved game, an opponent, and exact scores."""

import math
from collections.abc import Iterable, Sequence
from functools import cached_property
from statistics import fmean
from typing import Any

from greedy_sim.core.game import Game
from greedy_sim.core.positions import MOVES, Positions
from greedy_sim.core.solver import Solved, in_each_seat
from greedy_sim.errors import NotStationary, Unbounded
from greedy_sim.lessons.actions import Action, deferrals
from greedy_sim.lessons.readings import Reading, readings_of
from greedy_sim.lessons.samples import Decisions

_USUAL_ROWS, _MOST_WORK = 3_000, 140_000_000


class Study:
    def __init__(self, game: Game, facts: Positions, best: Solved, opponent: Any = None) -> None:
        """`best` is the best response to `opponent`, or optimal play if there is none."""
        self.game, self.facts, self.best, self.opponent = game, facts, best, opponent or best.table
        self._sizes = dict[frozenset[str], float]()

    @cached_property
    def readings(self) -> list[Reading]:
        return readings_of(self.facts)

    @cached_property
    def deferrals(self) -> list[Action]:
        return deferrals(self.game, self.facts)

    def _size(self, names: frozenset[str]) -> float:
        if names not in self._sizes:
            try:
                self._sizes[names] = self.facts.sweep(names).size
            except NotStationary:
                self._sizes[names] = math.inf
        return self._sizes[names]

    @cached_property
    def _most_positions(self) -> float:
        return _MOST_WORK / max(map(len, self.facts.values(MOVES))) ** 2

    def fits(self, names: Iterable[str], needed: Iterable[str] = ()) -> bool:
        """Whether these facts, beside those `needed` anyway, make a table that is quick enough."""
        least = self._size(base := frozenset(needed))
        return self._size(base.union(names)) <= max(least, self._most_positions) < math.inf

    def decisions(
        self, table: Any, target: Any, most: int, against: Any = None
    ) -> Decisions | None:
        """Those that `table` meets, with what `target` does in them."""
        met = self.best.situations(table, against or self.opponent)
        return Decisions.met(self.facts, self.best, target, met, most)

    @cached_property
    def usual(self) -> Decisions | None:
        """Those that best play meets."""
        return self.decisions(self.best.table, self.best.table, _USUAL_ROWS)

    def score(self, table: Any) -> float:
        """Over all seats."""
        seatings: Sequence[Any] = in_each_seat(table, self.opponent, len(self.game.seats))
        try:
            tallies = self.game.exact.solver().evaluate(seatings)
        except Unbounded:
            return -self.game.scoring.sign * math.inf
        return fmean(tally.score(seat) for seat, tally in enumerate(tallies))
