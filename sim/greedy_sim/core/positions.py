"""A solved game's positions as a person reads them, for rules of thumb and charts."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Sequence
from typing import Any

import numpy as np

from greedy_sim.core.arrays import Array, Floats, Ints
from greedy_sim.core.asking import MOVE, Asking
from greedy_sim.core.strategy import Sweep, Table, View

MOVES = "(moves)"
"""In place of a fact's name: the legal moves, as a tuple."""


class Positions(ABC):
    """A fact has a list of all its values, and a row of a view has a place in that list."""

    names: tuple[str, ...]
    """The facts that tell one decision from another."""
    fields: tuple[str, ...]
    """Those of them that the rest follow from."""
    usual_axes: tuple[str, ...] = ()
    """Across and down, for a chart."""
    sums: tuple[tuple[str, int, str], ...] = ()
    """Those that make sense, as (fact, sign, fact). These facts then join in no others."""

    def __init__(self, asking: Asking) -> None:
        self.function = asking.functions[0].name
        self.legal = asking.legal if self.function == MOVE else None
        """The fact for the legal moves. With none, the function says whether to make the last."""

    @abstractmethod
    def values(self, name: str) -> Sequence[Any]:
        """Empty if they cannot be told apart."""

    @abstractmethod
    def codes(self, view: Any, name: str) -> Ints:
        """By row."""

    @abstractmethod
    def sweep(self, names: Collection[str]) -> Sweep:
        """NotStationary if these facts together make too many positions."""

    def used_by(self, table: Any) -> Collection[str]:
        """At least the facts that a table depends on."""
        return self.names

    @abstractmethod
    def spread(self, axes: Collection[str]) -> View:
        """Positions for a chart of these facts."""

    def table(self, names: Collection[str], play: Callable[[View], Floats]) -> Table:
        def answer(view: View) -> Array:
            mixes = play(view)
            is_pure = ((mixes == 0) | (mixes == 1)).all()
            return np.asarray(mixes @ np.arange(mixes.shape[1]), int) if is_pure else mixes

        sweep = self.sweep(names)
        return sweep.table(sweep.answers(answer))

    def has_a_choice(self, view: View) -> Array:
        counts = np.array([len(moves) for moves in self.values(MOVES)])
        return np.asarray(counts[self.codes(view, MOVES)] > 1)
