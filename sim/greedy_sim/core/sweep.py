"""The questions that turn a stationary strategy into a table."""

from abc import ABC, abstractmethod
from collections.abc import Iterable

from greedy_sim.core.arrays import Array
from greedy_sim.core.strategy import Table, View


class Sweep(ABC):
    """One legal position for each combination of the facts that a strategy names."""

    parts: int
    """How many views the positions come in."""
    size: int
    """The positions in all of them."""

    @abstractmethod
    def view(self, part: int) -> View:
        """Some of the positions, at least one."""

    @abstractmethod
    def table(self, answers: Iterable[Array]) -> Table:
        """From the checked answers to each view in turn."""
