"""A game's views and moves as numbers, for an agent that is being trained."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np

from greedy_sim.core.arrays import Array, Bools, Ints


class Encoding:
    """An action is a place in one list of moves. Each method is for a view of one game."""

    def __init__(
        self,
        limits: Mapping[str, tuple[int, int]],
        numbers: Callable[[Any], Sequence[Any]],
        actions: Sequence[Any],
    ) -> None:
        """`limits` has the least and the most of each number. `numbers` gives them, in parts."""
        self.facts, self.actions, self._numbers = list(limits), list(actions), numbers
        self.lowest, self.highest = np.array(list(limits.values())).T

    def observe(self, view: Any) -> Array:
        return np.concatenate(self._numbers(view))

    def legal(self, view: Any) -> Bools:
        return np.ones(len(self.actions), bool)

    def place(self, view: Any, action: int) -> Ints:
        """For `Match.step`."""
        return np.array([action])
