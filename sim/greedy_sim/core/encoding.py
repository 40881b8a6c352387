"""A game's views and moves as numbers, for an agent that is being trained."""

from abc import ABC, abstractmethod
from typing import Any

import numpy as np

from greedy_sim.core.arrays import Array, Bools


class Encoding(ABC):
    """Each method is for a view of one game."""

    facts: list[str]
    """What each number of an observation is."""
    lowest: Array
    highest: Array
    """The limits of those numbers, whose type they have."""
    actions: list[Any]
    """The move that each action makes."""

    @abstractmethod
    def observe(self, view: Any) -> Array:
        """The numbers."""

    def legal(self, view: Any) -> Bools:
        return np.ones(len(self.actions), bool)

    def move(self, view: Any, action: int) -> Array:
        """For `Match.step`."""
        return np.array([self.actions[action]])

    def limit(self, **limits: tuple[int, int]) -> None:
        """Set the facts, with the least and the most of each."""
        self.facts, (self.lowest, self.highest) = list(limits), np.array(list(limits.values())).T
