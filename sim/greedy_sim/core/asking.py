"""The one asker. A game lists its facts, and this puts them to a strategy and checks the answer.

A checked answer is a place for each row, in the game's list of moves there. Or else it is a row
with the chance of each place.
"""

from collections import defaultdict
from collections.abc import Callable, Collection, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from greedy_sim.core.arrays import Array, Bools, Floats, Ints
from greedy_sim.core.strategy import Mover, Strategy, View, rows_of, showing
from greedy_sim.core.values import (
    Mix,
    Other,
    Typed,
    as_floats,
    is_a_weight,
    kinds_in,
    plain_value,
    typed,
)
from greedy_sim.errors import StrategyError, Unshown, explain, quote

MOVE = "move"
"""The function that every game takes."""
_MOVES_SHOWN = 20
_MIX_TOLERANCE = 1e-6


class Fact(NamedTuple):
    """Something that a strategy can ask for by name."""

    help: str = ""
    read: Callable[[Any], Any] | None = None
    """From a view, if it is not an attribute of that: an array or a list, or one value for all."""
    in_position: bool = True
    """Whether a table can depend on it."""
    is_history: bool = False
    """Whether it is the game so far. `read` then gives its newest pairs as two lists, or None."""


def constant(value: Any, help: str = "") -> Fact:
    return Fact(help, lambda view: [value] * len(view) if type(value) is list else value)


def history(help: str, newest: Callable[[Any], Any]) -> Fact:
    return Fact(help, newest, in_position=False, is_history=True)


@dataclass(frozen=True)
class PlainFunction:
    """A function or method that a user may write, which answers for one game."""

    name: str
    returns: str
    """The `return` statements that it needs, for error messages."""
    places: Callable[[list[Any], Any], Array]
    """From its answers and the view; IllegalMove if one is wrong."""
    answers: tuple[type, ...] = ()
    """The Python types that it may return; any, if there are none."""
    also_needs: tuple[str, ...] = ()
    """What it takes of the view to make a move of its answer."""
    facts: tuple[str, ...] = ()
    """The parameters that it may ask for, which `Asking` fills in."""


class BatchClass(NamedTuple):
    """The base class of strategies that answer for many games at once."""

    base: type[Strategy]
    put: Callable[[Any, Any], Any]
    """Calls a strategy with a view."""
    checked: Callable[[Any, Array], Array]
    """From the view and the answer; IllegalMove if that is wrong."""


class Example(NamedTuple):
    """A first strategy, as the game's first function."""

    facts: str
    docstring: str
    body: str


class IllegalMove(StrategyError):
    """Raised by a check, which knows the row. Whoever asked says where in the game that was."""

    def __init__(self, answer: str, row: int, rule: str, joined_by: str = ", but") -> None:
        super().__init__(f"{answer}{joined_by} {rule}")
        self.answer, self.row, self.why = answer, row, f"{joined_by} {rule}"

    def at(self, position: str) -> str:
        return f"{self.answer} at {position}{self.why}"


def require(legal: Bools, answer: Array, rule: str) -> None:
    if not legal.all():
        row = int(legal.argmin())
        raise IllegalMove(f"answered {quote(answer[row : row + 1].tolist()[0])}", row, rule)


def one_each(view: View, answer: Array, kinds: str, rule: str) -> Array:
    """The answer with a value of one of these dtype kinds for each row."""
    if answer.shape != (len(view),):
        if answer.ndim:
            given = f"answered with shape {answer.shape} for {len(view)} games, the first"
            raise IllegalMove(given, 0, "needs one answer for each game")
        answer = np.full(len(view), answer)
    if answer.dtype.kind not in kinds:
        require(np.zeros(1, bool), answer, rule)
    return answer


def checked_mixes(answer: Array) -> Floats:
    legal = (answer >= 0).all(axis=1) & (abs(answer.sum(axis=1) - 1) < _MIX_TOLERANCE)
    require(legal, answer, "the chances in a mix must be 0 or more and add up to 1")
    return answer.astype(np.float64)


@dataclass(frozen=True)
class Asking:
    facts: Mapping[str, Fact]
    forms: tuple[PlainFunction, ...]
    """In order of precedence, where a file defines several. The last is `move`."""
    menus: Callable[[Any], Any]
    """The moves that a view's places stand for: an array of tuples, or one sequence for all."""
    position: Callable[[Any, int], str]
    """One row of a view in words, for messages."""
    logged: tuple[str, ...]
    """The facts that a log of moves shows."""
    example: Example
    batch: BatchClass | None = None
    legal: str = "moves"
    """The fact that lists the legal moves."""
    chance_given: Callable[[Floats, Ints], Floats] | None = None
    """To the moves in these places, by a forecast of the opponent."""

    @cached_property
    def functions(self) -> tuple[PlainFunction, ...]:
        return tuple(replace(one, facts=tuple(self.facts)) for one in self.forms)

    def function(self, name: str) -> PlainFunction:
        return next(function for function in self.functions if function.name == name)

    @cached_property
    def history(self) -> str:
        return next((name for name, fact in self.facts.items() if fact.is_history), "")

    def values(self, view: View, names: Sequence[str]) -> list[Any]:
        """Of these facts, as plain Python: a list with a value for each row, or one for all."""
        found = []
        for name in names:
            read = self.facts[name].read
            value = read(view) if read else getattr(view, name)
            if isinstance(value, np.ndarray):
                value = value.tolist() if value.ndim == 1 else list(map(tuple, value.tolist()))
            found.append(value)
        return found

    def values_at(self, view: View, row: int, names: Sequence[str]) -> dict[str, Any]:
        found = self.values(rows_of(view, slice(row, row + 1)), names)
        return {k: v[0] if type(v) is list else v for k, v in zip(names, found, strict=True)}

    def move_names(self, view: View, places: Ints) -> list[Any]:
        menus = self.menus(view)
        if not isinstance(menus, np.ndarray):
            return [menus[place] for place in places.tolist()]
        return [menu[place] for menu, place in zip(menus, places.tolist(), strict=True)]

    def ask(self, strategy: Strategy, view: View, only: Collection[str] | None = None) -> Array:
        """A batch class's checked answer. Whatever it does wrong becomes a StrategyError.

        With `only`, the rows are positions in no game, and reading another fact raises Unshown.
        """
        try:
            answer = self._put(strategy, view, only)
            if answer is None:
                where = self.position(view, 0)
                raise StrategyError(f"returned None at {where}: it lacks a `return`")
            answer = np.asarray(answer)
            if isinstance(strategy, Mover) or not self.batch:
                return answer
            if answer.dtype == object:  # pandas holds text as objects.
                answer = np.array(answer.tolist())
            return self.batch.checked(view, answer)
        except IllegalMove as move:
            raise StrategyError(move.at(self.position(view, move.row))) from None
        except StrategyError:
            raise
        except (Exception, SystemExit) as error:
            culprit = self._culprit(strategy, view, only)
            where = self.position(culprit, 0) + first_of(len(culprit))
            raise StrategyError(explain(error, where)) from error

    def _put(self, strategy: Strategy, view: View, only: Collection[str] | None) -> Any:
        shown, missed = (view, []) if only is None else showing(view, only)
        try:
            if isinstance(strategy, Mover):
                return strategy.move(shown)
            assert self.batch
            return self.batch.put(strategy, shown)
        finally:
            if missed:  # Even if a bare `except` swallowed it.
                raise Unshown(missed[0])

    def _culprit(self, strategy: Strategy, view: View, only: Collection[str] | None) -> View:
        """Halve a batch that raised an exception for as long as one of the halves does."""

        def fails(part: View) -> bool:
            try:
                self._put(strategy, part, only)
            except (Exception, SystemExit, Unshown):
                return True
            return False

        while len(view) > 1:
            middle = len(view) // 2
            halves = rows_of(view, slice(middle)), rows_of(view, slice(middle, None))
            if (failing := next(filter(fails, halves), None)) is None:
                break
            view = failing
        return view


class Menu:
    """Legal moves, to be found from answers as they come back from an entry's process."""

    def __init__(self, moves: Sequence[Any]) -> None:
        self._moves, self._equal = moves, defaultdict[Any, list[int]](list)
        for place, move in enumerate(moves):
            self._equal[plain_value(move)].append(place)
        self.sure = {value: places[0] for value, places in self._equal.items() if not places[1:]}
        """The place of each move that no other equals."""

    def place(self, answer: Any, row: int) -> int:
        """Its type matters only where several moves equal it."""
        value, kinds = answer if type(answer) is Typed else typed(answer)
        if value in self.sure:
            return self.sure[value]
        for place in self._equal[value]:
            if kinds_in(self._moves[place]) == kinds:
                return place
        legal = [*map(quote, self._moves[:_MOVES_SHOWN]), "..."][: len(self._moves)]
        rule = f"the legal moves there are {', '.join(legal)}"
        hint = " (does a path through it lack a `return`?)" * (value is None)
        raise IllegalMove(f"returned {shown(value)}", row, rule + hint)


def move_among(menus: Callable[[Any], Any]) -> PlainFunction:
    """`move`, for a game whose legal moves are these: a tuple for each row, or one for all."""

    def places(answers: list[Any], view: View) -> Ints:
        legal = menus(view)
        if not isinstance(legal, np.ndarray):
            with suppress(KeyError):
                return np.fromiter(map(Menu(legal).sure.__getitem__, answers), int, len(answers))
        lists = legal.tolist() if isinstance(legal, np.ndarray) else [legal] * len(answers)
        keys = list(map(id, lists))  # Equal lists are mostly one object.
        known = {key: Menu(moves) for key, moves in dict(zip(keys, lists, strict=True)).items()}
        sure = {key: menu.sure for key, menu in known.items()}
        try:
            return np.fromiter(map(dict.__getitem__, map(sure.__getitem__, keys), answers), int)
        except KeyError:
            rows = enumerate(zip(keys, answers, strict=True))
            return np.array([known[key].place(answer, row) for row, (key, answer) in rows])

    return PlainFunction(MOVE, "a `return` with a legal move", places)


def checked_answers(function: PlainFunction, answers: list[Any], view: View) -> Array:
    """From a plain function's answers, as they come back from its process."""
    kinds = set(map(type, answers))
    if Mix in kinds:
        return _mixes(function, answers, view)
    if function.answers and not kinds <= set(function.answers):
        answers = [one.value if type(one) is Typed else one for one in answers]
        for row, answer in enumerate(answers):
            if type(answer) not in function.answers:
                raise IllegalMove(
                    f"returned {shown(answer)}", row, _advice(function, answer, answers), ";"
                )
    return function.places(answers, view)


def _advice(function: PlainFunction, wrong: Any, answers: list[Any]) -> str:
    if wrong is not None:
        return f"it needs {function.returns}"
    given = {answer for answer in answers if isinstance(answer, bool)}
    lacking = f"`return {not given.pop()}`" if len(given) == 1 else function.returns
    return f"a path through it lacks {lacking}"


def _mixes(function: PlainFunction, answers: list[Any], view: View) -> Floats:
    weighted = [
        (row, *pair) for row, answer in enumerate(answers) for pair in _chances(answer, row)
    ]
    rows, moves, chances = map(list, zip(*weighted, strict=True))
    try:
        places = checked_answers(function, moves, rows_of(view, np.array(rows)))
    except IllegalMove as move:
        move.row = rows[move.row]
        if type(answers[move.row]) is Mix:
            move.answer = f"gave a weight to {move.answer.partition(' ')[2]}"
        raise
    mixes = np.zeros((len(answers), places.max() + 1))
    np.add.at(mixes, (rows, places), chances)
    return mixes


def _chances(answer: Any, row: int) -> list[tuple[Any, float]]:
    """Each move with its chance. An illegal move may have a weight of 0."""
    if type(answer) is not Mix:
        return [(answer, 1.0)]
    pairs = [pair for pair in zip(*answer, strict=True) if pair[1] != 0]
    for _, weight in pairs:
        if not is_a_weight(weight):
            rule = "a weight is a number of 0 or more"
            raise IllegalMove(f"gave the weight {shown(weight)}", row, rule)
    if not pairs:
        raise IllegalMove("gave no move a weight", row, "at least one needs a weight above 0")
    weights = as_floats([weight for _, weight in pairs])
    return [(move, one / sum(weights)) for (move, _), one in zip(pairs, weights, strict=True)]


def shown(answer: Any) -> str:
    return answer.shown[:200] if isinstance(answer, Other) else quote(answer)


def drawn(answer: Array, rng: np.random.Generator) -> Ints:
    """A place for each row of a checked answer."""
    if answer.ndim == 1:
        return answer
    ends = answer.cumsum(axis=1)
    return np.asarray((ends > rng.random((len(answer), 1)) * ends[:, -1:]).argmax(axis=1))


def as_mixes(answer: Array, width: int) -> Floats:
    """A checked answer as the chance of each of so many places."""
    if answer.ndim == 1:
        return np.asarray(answer[:, None] == np.arange(width), float)
    return widened(answer, width)


def widened(figures: Floats, width: int, padding: float = 0.0) -> Floats:
    """With exactly so many places."""
    if (missing := width - figures.shape[1]) <= 0:
        return figures[:, :width]
    return np.pad(figures, [(0, 0), (0, missing)], constant_values=padding)


def first_of(rows: int) -> str:
    return f" (the first in a batch of {rows} games)" if rows > 1 else ""


def as_array(answers: list[Any]) -> Array:
    """Numbers too large for numpy become ones that are merely illegal."""
    array = np.array(answers)
    return np.clip(array, -(2**62), 2**62).astype(np.int64) if array.dtype == object else array
