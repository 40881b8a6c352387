"""What a game must offer to have exact answers."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from greedy_sim.errors import BadInput
from greedy_sim.games.arrays import Array

Columns = dict[str, Array]


class Chances(NamedTuple):
    """How games go for one player from one seat, with no limit on their length."""

    win: float
    loss: float
    unfinished: float
    rounds: float
    """The mean length: infinite if a game may never end."""

    @property
    def score(self) -> float:
        return self.win + self.unfinished / 2

    def for_opponent(self) -> "Chances":
        return self._replace(win=self.loss, loss=self.win)


Pairing = tuple[Chances, Chances]
"""One player's chances from the first seat and from the second."""


class Solved(ABC):
    """Optimal play, or the best response to one opponent."""

    table: Any
    wins: tuple[float, float]
    """Its chance of winning from each seat."""

    @abstractmethod
    def summary(self) -> list[str]:
        """Lines that tell a person how to play this way."""

    @abstractmethod
    def move_values(self, **position: Any) -> dict[Any, float]:
        """The win chance of each move at a position, if best play follows."""

    @abstractmethod
    def policy(self) -> Iterator[Columns]:
        """The rows of policy.csv, without `rules`, a part at a time."""

    @abstractmethod
    def mistakes(self, table: Any, opponent: Any) -> Columns:
        """Where `table` falls short of this solution, with `arises`, `cost` and `given_away`.

        `arises` is the mean number of visits a game, over both seats. `given_away` is that times
        `cost`, and adds up to the whole shortfall in score.
        """


class Solver(ABC):
    mistakes_need_punishing = False
    """Whether optimal play lets mistakes go, so that they show only against a best response."""

    @abstractmethod
    def check_size(self, rules: Any) -> None:
        """BadInput if the rules are too large to solve."""

    @abstractmethod
    def evaluate(self, table: Any, opponents: Sequence[Any]) -> list[Pairing]:
        """The table's chances against each opponent."""

    @abstractmethod
    def solve(self, rules: Any, against: Any = None) -> Solved:
        """Optimal play, or the best response to a table."""


def position_of(given: dict[str, Any], *names: str) -> list[Any]:
    if set(given) != set(names):
        raise BadInput(f"A position in this game is given as {', '.join(names)}.")
    return [given[name] for name in names]


def mistakes_among(positions: Columns, cost: Array, arises: Array, costly: Array) -> Columns:
    """The costly positions that can arise, with the figures of `Solved.mistakes`."""
    columns = positions | {"cost": cost, "arises": arises, "given_away": cost * arises}
    kept = costly & (arises > 0)
    return {name: column[kept] for name, column in columns.items()}


def joined(parts: Sequence[Columns]) -> Columns:
    return {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}
