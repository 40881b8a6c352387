"""What a strategy's author meets in every game: a strategy turns views into moves.

Users subclass `Strategy` and may give their own members any name, so whatever else the package
needs of a strategy is in `Asking` and `Player`.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, ClassVar, TypeVar

import numpy as np

from greedy_sim.core.arrays import Array, Ints
from greedy_sim.errors import Unshown


@dataclass(frozen=True, eq=False)
class View:
    """What one seat can see of the games that wait for its move. Its arrays are read-only."""

    games: Ints
    """Which game of the batch each row is: the index for a strategy's memory."""
    rng: np.random.Generator
    """The seat's own generator."""

    def __post_init__(self) -> None:
        _freeze(self)

    if not TYPE_CHECKING:

        def __getattr__(self, name: str) -> Any:
            if name in vars(self).get("_unshown", ()):
                self._missed.append(name)
                raise Unshown(name)
            known = ", ".join(type(self).__dataclass_fields__)
            raise AttributeError(f"the view has no '{name}'; it has {known}")

    def __len__(self) -> int:
        facts = vars(self)
        return facts.get("_rows") or next(
            len(v) for v in facts.values() if isinstance(v, np.ndarray)
        )


EXPECTED = "_expected"
"""Where a view keeps the forecast that its strategy has made of the opponent, if any."""
AnyView = TypeVar("AnyView", bound=View)


def _freeze(view: View) -> None:
    for value in vars(view).values():
        if isinstance(value, np.ndarray):
            value.flags.writeable = False


def view_of(kind: type[AnyView], /, **facts: Any) -> AnyView:
    """A view of just these facts, as of positions that belong to no game."""
    view = kind.__new__(kind)
    vars(view).update(facts)
    _freeze(view)
    return view


def rows_of(view: AnyView, rows: slice | Ints) -> AnyView:
    facts = {k: v[rows] if isinstance(v, np.ndarray) else v for k, v in vars(view).items()}
    return view_of(type(view), **facts)


def showing(view: AnyView, facts: Collection[str]) -> tuple[AnyView, list[str]]:
    """A view of the rules and these facts alone, and a list that gets any other that is read."""
    shown = {name: value for name, value in vars(view).items() if name in {"rules", *facts}}
    unshown, missed = {*view.__dataclass_fields__, *vars(view)} - set(shown), list[str]()
    return view_of(type(view), **shown, _rows=len(view), _unshown=unshown, _missed=missed), missed


class Strategy(ABC):  # noqa: B024
    """A way to play. Subclass the base class of a game, not this one."""

    name: ClassVar[str] = ""
    """What `-s` calls the strategy, if a package provides it."""

    def prepare(self, rules: Any) -> None:  # noqa: B027
        """Do any slow work that depends on the rules alone."""

    def start(self, rules: Any, games: int) -> None:  # noqa: B027
        """Set up fresh memory for a batch of `games` games, a row for each."""


class Mover(Strategy):
    """One of our own strategies, which gives a checked answer itself."""

    needs_every_position: ClassVar[bool] = False

    def meet(self, explored: Any) -> None:
        """In place of `prepare`, where the rules alone do not hold the positions."""

    @abstractmethod
    def move(self, view: Any) -> Array:
        """For each game, the place of its move among the legal ones, or a row of their chances."""


class Table(Strategy):
    """A stationary strategy, written out for every position."""

    rules: Any

    @abstractmethod
    def behaviour(self) -> str:
        """A digest that two tables share when no game could tell them apart."""


class Sweep(ABC):
    """One legal position for each combination of the facts that a strategy names."""

    parts: int
    """How many views the positions come in. Hearing an answer may add more."""
    size: int
    """The positions in all of them."""

    @abstractmethod
    def view(self, part: int) -> View:
        """Some of the positions, at least one."""

    def hear(self, part: int, answer: Array) -> None:  # noqa: B027
        """For a sweep that asks only about positions which the answers so far can lead to."""

    def answers(self, ask: Callable[[View], Array]) -> Iterator[Array]:
        part = 0
        while part < self.parts:
            self.hear(part, answer := ask(self.view(part)))
            yield answer
            part += 1

    @abstractmethod
    def table(self, answers: Iterable[Array]) -> Table:
        """From the checked answers to each view in turn."""
