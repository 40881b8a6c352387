"""The one solver for races: coins, the pigs and every `RaceGame`. A table has `plans`."""

from abc import abstractmethod
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any

import numpy as np

from greedy_sim.core.arrays import Floats, Ints
from greedy_sim.core.scoreboard import Tally
from greedy_sim.core.solver import Columns, Solved, Solver, in_each_seat
from greedy_sim.core.strategy import View
from greedy_sim.core.values import identity
from greedy_sim.solvers.race.course import Course


def _tally(course: Course, tables: Sequence[Any]) -> Tally:
    from greedy_sim.solvers.race.pairing import Pairing

    return Pairing(course, [table.plans for table in tables]).tally()


class CourseSolver(Solver):
    def __init__(self, course: Course) -> None:
        self.course = course

    def evaluate(self, seatings: Sequence[Sequence[Any]]) -> list[Tally]:
        return [_tally(self.course, tables) for tables in seatings]

    def rounds(self, seating: Sequence[Any]) -> Iterator[tuple[float, float]]:
        from greedy_sim.solvers.race.pairing import rounds

        return rounds(self.course, [table.plans for table in seating])


class SolvedCourse(Solved):
    def __init__(self, course: Course, against: Any) -> None:
        from greedy_sim.solvers.race.grid import best_play

        self.course, self._against = course, against
        self.best, self.scores = best_play(course, against and against.plans)

    @cached_property
    def wins(self) -> tuple[float, ...]:  # type: ignore[override]
        if not self.course.has_last_turn(1):  # There are no ties, and best play ends its games.
            return self.scores
        seatings = in_each_seat(self.table, self._against or self.table, 2)
        tallies = [_tally(self.course, one) for one in seatings[: 2 if self._against else 1]]
        return tallies[0].wins(0), tallies[-1].wins(1)

    @abstractmethod
    def in_words(self, found: Columns) -> Columns:
        """Mistakes in the game's own units and names, in place of `node` and `place`."""

    @abstractmethod
    def view_of(self, seat: Ints, own: Ints, other: Ints, pot: Ints, node: Ints) -> View:
        """From the solver's steps."""

    @abstractmethod
    def moves(self) -> list[Any]:
        """By choice."""

    def situations(self, table: Any, opponent: Any) -> tuple[View, Floats]:
        from greedy_sim.solvers.race.situations import situations

        where, arises = situations(self.best, table.plans, opponent.plans)
        return self.view_of(*where), arises

    def never_best(self) -> list[Any]:
        from greedy_sim.solvers.race.situations import ever_best

        moves = {identity(move): move for move in self.moves()}
        number = {key: count for count, key in enumerate(moves)}
        found = ever_best(self.best, np.array([number[identity(move)] for move in self.moves()]))
        return [move for move, is_best in zip(moves.values(), found, strict=True) if not is_best]

    def mistakes(self, table: Any, opponent: Any) -> Columns:
        from greedy_sim.solvers.race.mistakes import mistakes, with_the_rest

        found, rest = mistakes(self.best, table.plans, opponent.plans)
        figures = {name: found.pop(name) for name in ("cost", "arises", "given_away")}
        return with_the_rest(self.in_words(found) | figures, rest)
