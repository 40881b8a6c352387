"""What a Greedy Coins strategy sees, and what it must answer."""

from abc import abstractmethod
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from greedy_sim.games.arrays import Array, Ints
from greedy_sim.games.coins.rules import CoinsRules
from greedy_sim.games.strategy import Strategy, View


@dataclass(frozen=True, eq=False)
class CoinsView(View):
    """Games in which the player has just flipped, and has neither gone bust nor won."""

    rules: CoinsRules
    score: Ints
    """The player's banked points."""
    opponent: Ints
    """The opponent's banked points."""
    pot: Ints
    flips: Ints
    """The flips made so far in this turn."""

    def _position(self, row: int) -> str:
        return f"score={self.score[row]} opponent={self.opponent[row]} pot={self.pot[row]}"

    def _checked(self, answer: Array) -> Array:
        rule = "the answer must be True, False or a chance of holding from 0 to 1"
        answer = self._one_each(answer, "biuf", rule)
        if answer.dtype == bool:
            return answer
        self._require((answer >= 0) & (answer <= 1), answer, rule)
        return answer.astype(np.float64 if answer.dtype.kind == "f" else bool)


class CoinsStrategy(Strategy):
    """The base class of strategies for coins and pig."""

    @abstractmethod
    def hold(self, view: CoinsView) -> ArrayLike:
        """For each game, True to hold, False to flip again, or the chance of holding."""

    def _answer(self, view: CoinsView) -> ArrayLike:
        return self.hold(view)

    @property
    def _batch_limit(self) -> int | None:
        return 100_000  # Flip by flip the arrays are wider, and more games spill out of cache.
