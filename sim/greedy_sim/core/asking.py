"""How a game puts a view to a strategy or a plain function, and checks what comes back."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from greedy_sim.core.arrays import Array, Bools
from greedy_sim.core.strategy import Strategy, View, rows_of, showing
from greedy_sim.errors import StrategyError, Unshown, explain, quote


@dataclass(frozen=True)
class PlainFunction:
    """A function that a user may write instead of a class."""

    name: str
    facts: tuple[str, ...]
    """The parameters that it may ask for."""
    answers: tuple[type, ...]
    """The Python types that it may return; any, if there are none."""
    returns: str
    """The `return` statements that it needs, for error messages."""
    also_needs: tuple[str, ...] = ()
    """The facts that it takes to make a move of its answer."""


class IllegalMove(StrategyError):
    """Raised by a check, which knows the row. Whoever asked says where in the game that was."""

    def __init__(self, answer: str, row: int, rule: str) -> None:
        super().__init__(f"{answer}, but {rule}")
        self.answer, self.row, self.rule = answer, row, rule

    def at(self, position: str) -> str:
        return f"{self.answer} at {position}, but {self.rule}"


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


class Asking(ABC):
    strategy_class: type[Strategy]
    functions: tuple[PlainFunction, ...]
    """In order of precedence, where a file defines several."""
    history = ""
    """The fact, if any, that is the game so far. `facts` gives only its newest item."""
    takes_classes = True
    """Whether users are offered the base class."""

    @abstractmethod
    def put(self, strategy: Any, view: Any) -> Any:
        """Call the method of the game's base class."""

    @abstractmethod
    def checked(self, view: Any, answer: Array) -> Array:
        """A class's answer as a move, or a mix of moves, for each row; else IllegalMove."""

    @abstractmethod
    def position(self, view: Any, row: int) -> str:
        """One row in words, for error messages."""

    @abstractmethod
    def facts(self, view: Any, names: Sequence[str]) -> list[Any]:
        """The named facts for a plain function: a list with a value a row, or one for all."""

    def function(self, name: str) -> PlainFunction:
        return next(function for function in self.functions if function.name == name)

    def moment(self, view: Any) -> str:
        """What follows a position to say when in a game it arose."""
        return ""

    def from_function(self, function: str, answers: list[Any], view: Any) -> Array:
        """A plain function's answers, as `checked` gives a class's."""
        return self.checked(view, as_array(answers))

    def draw(self, answer: Array, rng: np.random.Generator) -> Array:
        """A move for each row of a checked answer, which may be a mix."""
        return answer

    @property
    @abstractmethod
    def logged_facts(self) -> tuple[str, ...]:
        """The facts that a log of moves shows."""

    def move_names(self, view: Any, moves: Array) -> list[Any]:
        """Moves as a log shows them."""
        return list(moves.tolist())

    def where(self, view: View, row: int, in_play: bool) -> str:
        return self.position(view, row) + (self.moment(view) if in_play else "")

    def ask(self, strategy: Strategy, view: View, only: Collection[str] | None = None) -> Array:
        """The strategy's checked answer. Whatever it does wrong becomes a StrategyError.

        With `only`, the rows are positions in no game, and reading another fact raises Unshown.
        """
        in_play = only is None
        try:
            answer = self._put(strategy, view, only)
            if answer is None:
                where = self.where(view, 0, in_play)
                raise StrategyError(f"returned None at {where}: it lacks a `return`")
            answer = np.asarray(answer)
            # pandas holds text as objects.
            return self.checked(
                view, np.array(answer.tolist()) if answer.dtype == object else answer
            )
        except IllegalMove as move:
            raise StrategyError(move.at(self.where(view, move.row, in_play))) from None
        except StrategyError:
            raise
        except (Exception, SystemExit) as error:
            culprit = self._culprit(strategy, view, only)
            where = self.where(culprit, 0, in_play) + first_of(len(culprit))
            raise StrategyError(explain(error, where)) from error

    def _put(self, strategy: Strategy, view: View, only: Collection[str] | None) -> Any:
        if only is None:
            return self.put(strategy, view)
        shown, missed = showing(view, only)
        try:
            return self.put(strategy, shown)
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


def first_of(rows: int) -> str:
    return f" (the first in a batch of {rows} games)" if rows > 1 else ""


def as_array(answers: list[Any]) -> Array:
    """Numbers too large for numpy become ones that are merely illegal."""
    array = np.array(answers)
    return np.clip(array, -(2**62), 2**62).astype(np.int64) if array.dtype == object else array
