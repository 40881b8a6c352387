"""What a game must offer to have exact answers."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from greedy_sim.core.arrays import Array, Floats
from greedy_sim.core.scoreboard import Tally
from greedy_sim.core.strategy import View
from greedy_sim.errors import BadInput

Columns = dict[str, Array]
CERTIFIED = 1e-9
"""How near to the truth an exact answer must be shown to be."""
NO_YARDSTICK = "both players can gain in this game, so optimal play is a poor yardstick"
_MOST_ROUNDS, _NEGLIGIBLE = 100_000, 1e-13


class Solved(ABC):
    """Optimal play, or the best response to one opponent."""

    table: Any
    wins: tuple[float, ...]
    """Its chance of winning from each seat."""
    scores: tuple[float, ...]
    """The same, with its share of ties and of endless games; or its mean points."""

    @abstractmethod
    def summary(self) -> list[str]:
        """Lines that tell a person how to play this way."""

    @abstractmethod
    def move_values(self, **position: Any) -> dict[Any, float]:
        """The win chance of each move at a position, if best play follows."""

    @abstractmethod
    def policy(self) -> Iterator[Columns]:
        """The rows of policy.csv, without `rules`, a part at a time."""

    def picture(self, title: str) -> bytes | None:
        """The policy as a PNG, if the game has a better way to draw it than a chart of facts."""
        return None

    @abstractmethod
    def never_best(self) -> list[Any]:
        """The moves that are worse than another wherever they are offered."""

    def situations(self, table: Any, opponent: Any) -> tuple[View, Floats]:
        """For a game with `Facts`: where `table` comes to move, and how often in a game.

        Where there are too many, some stand for the rest.
        """
        raise NotImplementedError

    def worths(self, view: Any) -> Floats:
        """(row, place among the legal moves): more is better, and the padding is minus infinity."""
        raise NotImplementedError

    @abstractmethod
    def mistakes(self, table: Any, opponent: Any) -> Columns:
        """Where `table` falls short of this solution, with `arises`, `cost` and `given_away`.

        `arises` is the mean number of visits a game, over all seats. `given_away` is that times
        `cost`, and adds up to the whole shortfall in score.
        """


class Solver(ABC):
    mistakes_need_punishing = False
    """Whether optimal play lets mistakes go, so that they show only against a best response."""

    @property
    def both_can_gain(self) -> bool:
        """If so, optimal play is only an equilibrium, and no yardstick for other play."""
        return False

    @abstractmethod
    def evaluate(self, seatings: Sequence[Sequence[Any]]) -> list[Tally]:
        """How a game of unlimited length goes between each sequence of tables, by seat."""

    @abstractmethod
    def rounds(self, seating: Sequence[Any]) -> Iterator[tuple[float, float]]:
        """For rounds 1, 2 and so on: the chance of ending then, and that of ending later."""

    def lengths(self, seatings: Sequence[Sequence[Any]]) -> Floats:
        """The chance of 1, 2 and more rounds, until what is left is negligible."""
        chances, longest = np.zeros(_MOST_ROUNDS), 0
        for seating in seatings:
            for count, (now, later) in zip(range(_MOST_ROUNDS), self.rounds(seating), strict=False):
                chances[count] += now / len(seatings)
                longest = max(longest, count + 1) if now else longest
                if later < _NEGLIGIBLE:
                    break
        return chances[:longest]

    @abstractmethod
    def solve(self, against: Any = None) -> Solved:
        """Optimal play, or the best response to a table in every other seat."""

    def worst_case(self, table: Any, seats: int) -> list[float]:
        """Its score from each seat, against its best response."""
        tallies = self.evaluate(in_each_seat(table, self.solve(table).table, seats))
        return [tally.score(seat) for seat, tally in enumerate(tallies)]


class Mistakes(NamedTuple):
    """Where a table falls short, the costliest first."""

    columns: Columns
    punished: bool
    """Whether they are measured against its best response, as they show against no other."""

    @property
    def given_away(self) -> float:
        return float(self.columns["given_away"].sum())

    def costliest(self, count: int) -> list[dict[str, Any]]:
        rows = zip(*(column[:count].tolist() for column in self.columns.values()), strict=True)
        return [dict(zip(self.columns, row, strict=True)) for row in rows]


def ranked_mistakes(solver: Solver, best: Solved, table: Any, opponent: Any = None) -> Mistakes:
    """`best` is the best response to `opponent`, or optimal play if there is none."""
    punished = solver.mistakes_need_punishing and not opponent
    columns = best.mistakes(
        table, solver.solve(table).table if punished else opponent or best.table
    )
    order = np.argsort(-columns["given_away"], kind="stable")
    return Mistakes({name: column[order] for name, column in columns.items()}, punished)


def in_each_seat(table: Any, opponent: Any, seats: int) -> list[tuple[Any, ...]]:
    """The seatings of one table among copies of another."""
    return [tuple(table if n == seat else opponent for n in range(seats)) for seat in range(seats)]


def seatings_of(table: Any, opponent: Any, seats: int) -> list[tuple[Any, ...]]:
    """Those of `in_each_seat` that differ."""
    return in_each_seat(table, opponent, seats)[: 1 if opponent is table else None]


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
