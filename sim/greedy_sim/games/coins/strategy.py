"""What a Greedy Coins strategy sees, and what it must answer."""

from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from greedy_sim.core.arrays import Array, Bools, Ints
from greedy_sim.core.asking import Asking, PlainFunction, as_array, one_each, require
from greedy_sim.core.strategy import Strategy, View
from greedy_sim.games.coins.rules import CoinsRules, verb


@dataclass(frozen=True, eq=False)
class CoinsView(View):
    """Games in which the player has just flipped, and may now hold or flip again."""

    rules: CoinsRules
    score: Ints
    """The player's banked points."""
    opponent: Ints
    """The opponent's banked points; among several, the highest."""
    pot: Ints
    flips: Ints
    """The flips made so far in this turn."""
    opponents: Ints = field(default_factory=lambda: np.zeros((0, 0), np.int64))
    """(game, opponent): the others' banked points, from the next to play."""
    seat: Ints = field(default_factory=lambda: np.zeros(0, np.int64))
    """The player's seat, from 0."""
    last_turn: Bools = field(default_factory=lambda: np.zeros(0, bool))
    """Whether somebody has banked the target already."""

    def __post_init__(self) -> None:
        if not self.opponents.size:
            vars(self)["opponents"] = np.reshape(self.opponent, (-1, 1))
        if not self.seat.size:
            vars(self)["seat"] = np.zeros(np.shape(self.opponent), np.int64)
        if not self.last_turn.size:
            vars(self)["last_turn"] = np.asarray(self.opponent) >= self.rules.target
        super().__post_init__()


class CoinsStrategy(Strategy):
    """The base class of strategies for coins and pig."""

    @abstractmethod
    def hold(self, view: CoinsView) -> ArrayLike:
        """For each game, True to hold, False to flip again, or the chance of holding."""


_FACTS = ("score", "opponent", "pot", "target", "flips", "opponents", "last_turn", "seat")


def _function(name: str, returns: str) -> PlainFunction:
    return PlainFunction(name, _FACTS, (bool, int), returns)


class CoinsAsking(Asking):
    strategy_class = CoinsStrategy
    functions = (
        _function("hold", "`return True` (hold) or `return False` (go on)"),
        _function("roll", "`return True` (go on) or `return False` (hold)"),
    )
    logged_facts = ("score", "opponent", "pot", "flips")

    def put(self, strategy: CoinsStrategy, view: CoinsView) -> ArrayLike:
        return strategy.hold(view)

    def checked(self, view: CoinsView, answer: Array) -> Array:
        rule = "the answer must be True, False or a chance of holding from 0 to 1"
        answer = one_each(view, answer, "biuf", rule)
        if answer.dtype == bool:
            return answer
        require((answer >= 0) & (answer <= 1), answer, rule)
        return answer.astype(np.float64 if answer.dtype.kind == "f" else bool)

    def position(self, view: CoinsView, row: int) -> str:
        return f"score={view.score[row]} opponent={view.opponent[row]} pot={view.pot[row]}"

    def facts(self, view: CoinsView, names: Sequence[str]) -> list[Any]:
        def fact(name: str) -> Any:
            values: Any = view.rules.target if name == "target" else getattr(view, name).tolist()
            return list(map(tuple, values)) if name == "opponents" else values

        return [fact(name) for name in names]

    def from_function(self, function: str, answers: list[Any], view: CoinsView) -> Array:
        answer = as_array(answers)
        require((answer == 0) | (answer == 1), answer, "it must return True or False")
        return np.asarray(answer == (function != "roll"))

    def draw(self, answer: Array, rng: np.random.Generator) -> Array:
        return answer if answer.dtype == bool else rng.random(len(answer)) < answer

    def move_names(self, view: CoinsView, moves: Array) -> list[Any]:
        return list(np.where(moves, "hold", verb(view.rules)).tolist())
