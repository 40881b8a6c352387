"""The questions that turn a stationary strategy into a table."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator

from greedy_sim.core.arrays import Array
from greedy_sim.core.strategy import Table, View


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
