"""What a strategy for a `TurnGame` sees, and what it must answer."""

from abc import abstractmethod
from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property
from operator import attrgetter
from typing import Any, ClassVar

import numpy as np

from greedy_sim.core.arrays import Array, Floats
from greedy_sim.core.asking import Asking, IllegalMove, PlainFunction
from greedy_sim.core.code.running import running
from greedy_sim.core.strategy import Strategy
from greedy_sim.core.values import Mix, Other, Typed, fields_of, kinds_in, plain_value, typed
from greedy_sim.errors import quote
from greedy_sim.kinds.calls import as_floats, guarded, is_a_weight
from greedy_sim.kinds.options import fields
from greedy_sim.kinds.protocol import spell_position
from greedy_sim.kinds.turn.explored import Explored
from greedy_sim.kinds.turn.view import TurnView

_MOVES_SHOWN = 20


class TurnStrategy(Strategy):
    """The base class of the strategies that play any game. Users write plain functions."""

    needs_every_position: ClassVar[bool] = False

    def meet(self, explored: Explored) -> None:
        """In place of `prepare`, as the rules alone do not hold the positions."""

    @abstractmethod
    def move(self, view: TurnView) -> Array:
        """For each game, the place of its move among the legal ones, or a row of their chances."""


def as_mixes(view: TurnView, answer: Array) -> Floats:
    if answer.ndim > 1:
        return answer
    return np.asarray(answer[:, None] == np.arange(max(map(len, view.moves))), float)


def even_mixes(view: TurnView) -> Floats:
    counts = np.array([[len(moves)] for moves in view.moves])
    return np.asarray((np.arange(counts.max()) < counts) / counts)


def draw_places(mixes: Floats, rng: np.random.Generator) -> Array:
    ends = mixes.cumsum(axis=1)
    return np.asarray((ends > rng.random((len(mixes), 1)) * ends[:, -1:]).argmax(axis=1))


def column(positions: Sequence[Any] | Array, name: str) -> list[Any]:
    """A field or property of each position; None where a position of another kind lacks it."""
    get = attrgetter(name)
    with running(positions[0] if len(positions) else None):
        try:
            return list(map(get, positions))
        except Exception:
            return [guarded(get, one) if name in dir(one) else None for one in positions]


def facts_of(start: Any) -> tuple[str, ...]:
    """Its fields and properties."""
    kinds = property, cached_property
    found = [name for name in dir(type(start)) if isinstance(getattr(type(start), name), kinds)]
    return *fields_of(start), *(name for name in found if not name.startswith("_"))


class TurnAsking(Asking):
    strategy_class = TurnStrategy
    takes_classes = False

    whole = "position"
    ours: tuple[str, ...] = ()
    """More facts that are arrays of the view."""

    def __init__(self, rules: Any, start: Any) -> None:
        self._rules, self.fields, self.of_position = rules, fields_of(start), facts_of(start)
        # A field keeps its name, and then ours has another.
        self.whole = ("whole_" if self.whole in self.of_position else "") + self.whole
        self.legal = "legal_moves" if "moves" in self.of_position else "moves"
        settings = [field.name for field in fields(type(rules))]
        facts = tuple(
            dict.fromkeys(
                [*self.of_position, *self.ours, self.whole, self.legal, *settings, "game"]
            )
        )
        self.functions = (PlainFunction("move", facts, (), "a `return` with a legal move"),)

    @property
    def logged_facts(self) -> tuple[str, ...]:
        return self.fields or (self.whole,)

    def put(self, strategy: TurnStrategy, view: TurnView) -> Array:
        return strategy.move(view)

    def checked(self, view: TurnView, answer: Array) -> Array:
        return answer

    def position(self, view: TurnView, row: int) -> str:
        return spell_position(view.position[row])[:300]

    def facts(self, view: TurnView, names: Sequence[str]) -> list[Any]:
        def fact(name: str) -> list[Any]:
            if name in self.of_position:
                return column(view.position, name)
            if name in (self.whole, self.legal):
                return list(view.position if name == self.whole else view.moves)
            if name in self.ours:
                return list(getattr(view, name).tolist())
            return [self._rules if name == "game" else getattr(self._rules, name)] * len(view)

        return [fact(name) for name in names]

    def from_function(self, function: str, answers: list[Any], view: TurnView) -> Array:
        lists = {id(moves): moves for moves in view.moves}
        menus = {key: _Menu(moves) for key, moves in lists.items()}
        pairs = list(
            enumerate(zip(answers, map(menus.__getitem__, map(id, view.moves)), strict=True))
        )
        if Mix not in set(map(type, answers)):
            return np.array([menu.place(answer, row) for row, (answer, menu) in pairs])
        mixes = np.zeros((len(answers), max(map(len, lists.values()))))
        for row, (answer, menu) in pairs:
            for place, chance in menu.mix(answer, row):
                mixes[row, place] += chance
        return mixes

    def draw(self, answer: Array, rng: np.random.Generator) -> Array:
        return draw_places(answer, rng) if answer.ndim > 1 else answer

    def move_names(self, view: TurnView, moves: Array) -> list[Any]:
        return [legal[place] for legal, place in zip(view.moves, moves.tolist(), strict=True)]


class _Menu:
    """Legal moves, to be found from answers as they come back from an entry's process."""

    def __init__(self, moves: tuple[Any, ...]) -> None:
        self._moves, self._places = moves, defaultdict[Any, list[int]](list)
        for place, move in enumerate(moves):
            self._places[plain_value(move)].append(place)

    def place(self, answer: Any, row: int, doing: str = "returned") -> int:
        """Its type matters only where several moves equal it."""
        places = self._places.get(answer.value if type(answer) is Typed else answer, ())
        if len(places) == 1:
            return places[0]
        value, kinds = answer if type(answer) is Typed else typed(answer)
        for place in places:
            if kinds_in(self._moves[place]) == kinds:
                return place
        shown = value.shown[:200] if isinstance(value, Other) else quote(value)
        legal = [*map(quote, self._moves[:_MOVES_SHOWN]), "..."][: len(self._moves)]
        raise IllegalMove(f"{doing} {shown}", row, f"the legal moves there are {', '.join(legal)}")

    def mix(self, answer: Any, row: int) -> list[tuple[int, float]]:
        """An illegal move may have a weight of 0."""
        if type(answer) is not Mix:
            return [(self.place(answer, row), 1.0)]
        pairs = [pair for pair in zip(*answer, strict=True) if pair[1] != 0]
        for _, weight in pairs:
            if not is_a_weight(weight):
                shown = weight.shown[:200] if isinstance(weight, Other) else quote(weight)
                raise IllegalMove(
                    f"gave the weight {shown}", row, "a weight is a number of 0 or more"
                )
        if not pairs:
            raise IllegalMove("gave no move a weight", row, "at least one needs a weight above 0")
        weights = as_floats([weight for _, weight in pairs])
        places = (self.place(move, row, "gave a weight to") for move, _ in pairs)
        return [(place, one / sum(weights)) for place, one in zip(places, weights, strict=True)]
