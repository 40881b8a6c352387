"""What strategies have in common in every game: they turn views into moves."""

from __future__ import annotations

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, ClassVar, Self

import numpy as np

from greedy_sim.errors import GreedySimError, NotStationary, StrategyError, explain, quote
from greedy_sim.games.arrays import Array, Bools, Ints


@dataclass(frozen=True, eq=False)
class View(ABC):
    """What one seat can see of the games that wait for its move. Its arrays are read-only."""

    games: Ints
    """Which game of the batch each row is: the index for a strategy's memory."""
    rng: np.random.Generator
    """The seat's own generator."""

    def __post_init__(self) -> None:
        for value in vars(self).values():
            if isinstance(value, np.ndarray):
                value.flags.writeable = False

    @classmethod
    def _of(cls, **facts: Any) -> Self:
        """A view of these facts alone. A strategy that reads any other is not stationary."""
        view = cls.__new__(cls)
        vars(view).update(facts)
        view.__post_init__()
        return view

    if not TYPE_CHECKING:

        def __getattr__(self, name: str) -> Any:
            if name in type(self).__dataclass_fields__:
                raise NotStationary(f"it reads view.{name}")
            known = ", ".join(type(self).__dataclass_fields__)
            raise AttributeError(f"the view has no '{name}'; it has {known}")

    def __len__(self) -> int:
        return next(len(fact) for fact in vars(self).values() if isinstance(fact, np.ndarray))

    def _rows(self, rows: slice | Ints) -> Self:
        facts = vars(self).items()
        return self._of(**{k: v[rows] if isinstance(v, np.ndarray) else v for k, v in facts})

    @abstractmethod
    def _position(self, row: int) -> str:
        """One row in words, for error messages."""

    @abstractmethod
    def _checked(self, answer: Array) -> Array:
        """A strategy's answer as a move, or mix of moves, for each row; else StrategyError."""

    def _require(self, legal: Bools, answer: Array, rule: str) -> None:
        if not legal.all():
            row = int(legal.argmin())
            shown = quote(answer[row : row + 1].tolist()[0])
            raise StrategyError(f"answered {shown} at {self._position(row)}, but {rule}")

    def _one_each(self, answer: Array, kinds: str, rule: str) -> Array:
        """The answer with a value of one of these dtype kinds for each row."""
        if answer.shape != (len(self),):
            if answer.ndim:
                raise StrategyError(
                    f"answered with shape {answer.shape} for {len(self)} games, the first at "
                    f"{self._position(0)}, but needs one answer for each game"
                )
            answer = np.full(len(self), answer)
        if answer.dtype.kind not in kinds:
            self._require(np.zeros(1, bool), answer, rule)
        return answer


class Strategy(ABC):
    """A way to play. Subclass the base class of a game, not this one."""

    name: ClassVar[str] = ""
    """What `-s` calls the strategy, if a package provides it."""

    def prepare(self, rules: Any) -> None:  # noqa: B027
        """Do any slow work that depends on the rules alone."""

    def start(self, rules: Any, games: int) -> None:  # noqa: B027
        """Set up fresh memory for a batch of `games` games, a row for each."""

    @abstractmethod
    def _answer(self, view: Any) -> Any:
        """Call the game's own method."""

    @property
    def _batch_limit(self) -> int | None:
        """The most games that it should play at once, if there is a most."""
        return None

    def _close(self) -> None:  # noqa: B027
        """Release anything that outlives a batch, such as a process."""


def ask(strategy: Strategy, view: View) -> Array:
    """The strategy's checked answer. Whatever it does wrong becomes a StrategyError."""
    try:
        answer = strategy._answer(view)
        if answer is None:
            raise StrategyError(f"returned None at {view._position(0)}: it lacks a `return`")
        answer = np.asarray(answer)
        if answer.dtype == object:  # As pandas holds text.
            answer = np.array(answer.tolist())
    except GreedySimError:
        raise
    except (Exception, SystemExit) as error:
        raise StrategyError(explain(error, _culprit(strategy, view))) from error
    return view._checked(answer)


def _culprit(strategy: Strategy, view: View) -> str:
    """Halve a batch that raised an exception until one position that raises it is left."""

    def fails(part: View) -> bool:
        try:
            strategy._answer(part)
        except (Exception, SystemExit, NotStationary):
            return True
        return False

    while len(view) > 1:
        middle = len(view) // 2
        halves = view._rows(slice(middle)), view._rows(slice(middle, None))
        failing = next((half for half in halves if fails(half)), None)
        if failing is None:
            return f"{view._position(0)} (the first in a batch of {len(view)} games)"
        view = failing
    return view._position(0)


@dataclass(frozen=True)
class Player:
    """A strategy in a seat for one batch of games. Its failures carry its label."""

    label: str
    strategy: Strategy
    rng: np.random.Generator

    def start(self, rules: Any, games: int) -> None:
        try:
            self.strategy.start(rules, games)
        except StrategyError as error:
            raise StrategyError(error.reason, self.label) from error
        except (Exception, SystemExit) as error:
            raise StrategyError(explain(error, "the start of a game"), self.label) from error

    def ask(self, view: View) -> Array:
        try:
            return ask(self.strategy, view)
        except StrategyError as error:
            raise StrategyError(error.reason, self.label) from error
