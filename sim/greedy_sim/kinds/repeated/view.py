"""What a strategy for a repeated game sees, and the base class of its batch strategies."""

from abc import abstractmethod
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np
from numpy.typing import ArrayLike

from greedy_sim.core.arrays import Array, Floats, Ints
from greedy_sim.core.strategy import EXPECTED, Strategy, View
from greedy_sim.kinds.repeated.rules import RepeatedRules


@dataclass(frozen=True, eq=False)
class RepeatedView(View):
    """Games about to start a round. The last moves are those that came out, after any noise."""

    rules: RepeatedRules
    seat: int
    round: Ints
    """From 1."""
    score: Floats
    opponent: Floats
    my_place: Ints
    """Of the last move among the seat's moves, and -1 in round 1."""
    their_place: Ints

    @property
    def moves(self) -> tuple[Any, ...]:
        return self.rules.moves[self.seat]

    @property
    def my_last(self) -> Array:
        return self.rules.by_place[self.seat].take(self.my_place)

    @property
    def their_last(self) -> Array:
        return self.rules.by_place[1 - self.seat].take(self.their_place)

    def expect(self, chances: ArrayLike) -> None:
        """Give the chance of each of the opponent's moves, for `play` and moves.csv to show."""
        shape = len(self), len(self.rules.moves[1 - self.seat])
        vars(self)[EXPECTED] = np.broadcast_to(np.asarray(chances, float), shape)


class RepeatedStrategy(Strategy):
    """The base class of strategies for a repeated game."""

    by_place: ClassVar[bool] = False
    """Whether it gives each move as its place in `view.moves`, which is quicker."""

    @abstractmethod
    def move(self, view: RepeatedView) -> ArrayLike:
        """A move for each game, or a (games, moves) array with the chance of each move."""
