"""A `HiddenGame` as numbers: the parts of a sight, and then the seat."""

from typing import Any

import numpy as np

from greedy_sim.core.arrays import Array
from greedy_sim.kinds.hidden.explored import HiddenExplored
from greedy_sim.kinds.turn.encoding import TurnEncoding


class HiddenEncoding(TurnEncoding):
    _explored: HiddenExplored

    def __init__(self, explored: HiddenExplored) -> None:
        super().__init__(explored)
        self.facts = [*self.facts, "seat"]
        self.lowest = np.append(self.lowest, 0)
        self.highest = np.append(self.highest, explored.rules.players)

    def _sample(self) -> list[Any]:
        caller = self._explored.caller
        return [caller.sees(one, n) for one in super()._sample() for n in caller.movers(one)]

    def observe(self, view: Any) -> Array:
        return np.append(super().observe(view), view.seat[0])
