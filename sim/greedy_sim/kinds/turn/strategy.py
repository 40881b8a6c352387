"""What a strategy for a `TurnGame` sees, and what it must answer."""

from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from operator import attrgetter
from typing import Any

import numpy as np

from greedy_sim.core.arrays import Array, Ints
from greedy_sim.core.asking import Asking, IllegalMove, PlainFunction
from greedy_sim.core.code.running import running
from greedy_sim.core.strategy import Strategy, View
from greedy_sim.core.values import Other, plain_value
from greedy_sim.errors import quote
from greedy_sim.kinds.options import fields
from greedy_sim.kinds.protocol import TurnGame, fields_of, spell_position
from greedy_sim.kinds.turn import steps
from greedy_sim.kinds.turn.explored import Explored

_MOVES_SHOWN = 20


@dataclass(frozen=True, eq=False)
class TurnView(View):
    rules: TurnGame
    position: Array
    moves: Array
    """Each row's legal moves, as a tuple."""


class TurnStrategy(Strategy):
    """The base class of the strategies that play any game. Users write plain functions."""

    def meet(self, explored: Explored) -> None:
        """In place of `prepare`, as the rules alone do not hold the positions."""

    @abstractmethod
    def move(self, view: TurnView) -> Ints:
        """For each game, the place of its move among the legal ones."""


def column(positions: Sequence[Any] | Array, name: str) -> list[Any]:
    """A field or property of each position; None where a position of another kind lacks it."""
    get = attrgetter(name)
    with running(positions[0] if len(positions) else None):
        try:
            return list(map(get, positions))
        except Exception:
            return [steps.guarded(get, one) if name in dir(one) else None for one in positions]


class TurnAsking(Asking):
    strategy_class = TurnStrategy
    takes_classes = False

    def __init__(self, rules: TurnGame) -> None:
        self._rules, start = rules, steps.first_position(rules)
        self.fields = fields_of(start)
        kinds = property, cached_property
        found = [name for name in dir(type(start)) if isinstance(getattr(type(start), name), kinds)]
        self.of_position = (*self.fields, *(name for name in found if not name.startswith("_")))
        settings = [field.name for field in fields(type(rules))]
        facts = tuple(dict.fromkeys([*self.of_position, "position", "moves", *settings]))
        self.functions = (PlainFunction("move", facts, (), "a `return` with a legal move"),)

    @property
    def logged_facts(self) -> tuple[str, ...]:
        return self.fields or ("position",)

    def put(self, strategy: TurnStrategy, view: TurnView) -> Ints:
        return strategy.move(view)

    def checked(self, view: TurnView, answer: Array) -> Array:
        return answer

    def position(self, view: TurnView, row: int) -> str:
        return spell_position(view.position[row])[:300]

    def facts(self, view: TurnView, names: Sequence[str]) -> list[Any]:
        def fact(name: str) -> list[Any]:
            if name in self.of_position:
                return column(view.position, name)
            if name in ("position", "moves"):
                return list(getattr(view, name))
            return [getattr(self._rules, name)] * len(view)

        return [fact(name) for name in names]

    def from_function(self, function: str, answers: list[Any], view: TurnView) -> Array:
        places = [_places(legal).get(a, -1) for a, legal in zip(answers, view.moves, strict=True)]
        if -1 in places:
            row = places.index(-1)
            answer, legal = answers[row], view.moves[row]
            listed = ", ".join(map(quote, legal[:_MOVES_SHOWN])) + ", ..." * (
                len(legal) > _MOVES_SHOWN
            )
            shown = answer.shown[:200] if isinstance(answer, Other) else quote(answer)
            raise IllegalMove(f"returned {shown}", row, f"the legal moves there are {listed}")
        return np.array(places)

    def move_names(self, view: TurnView, moves: Array) -> list[Any]:
        return [legal[place] for legal, place in zip(view.moves, moves.tolist(), strict=True)]


@lru_cache(maxsize=4096)
def _places(moves: tuple[Any, ...]) -> dict[Any, int]:
    """By each move as it comes back from an entry's process."""
    return {plain_value(move): place for place, move in enumerate(moves)}
