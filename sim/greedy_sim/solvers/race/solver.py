"""The one solver for races: coins, the pigs and every `RaceGame`. A table has `plans`."""

from abc import abstractmethod
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any

import numpy as np

from greedy_sim.core.arrays import Bools, Floats, Ints
from greedy_sim.core.scoreboard import Tally
from greedy_sim.core.solver import Columns, Solved, Solver, in_each_seat
from greedy_sim.core.strategy import View
from greedy_sim.core.values import identity
from greedy_sim.solvers.race.course import Course
from greedy_sim.solvers.race.mistakes import turns_begun
from greedy_sim.solvers.race.plans import Best, Plans, batches
from greedy_sim.solvers.thinning import thinned

_MOST_TURNS, _CELLS = 3_000, 60_000_000
_TIE = 1e-11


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

        where, arises = situations(self.best, table.plans, opponent.plans)
        return self.view_of(*where), arises

    def never_best(self) -> list[Any]:

        moves = {identity(move): move for move in self.moves()}
        number = {key: count for count, key in enumerate(moves)}
        found = ever_best(self.best, np.array([number[identity(move)] for move in self.moves()]))
        return [move for move, is_best in zip(moves.values(), found, strict=True) if not is_best]

    def mistakes(self, table: Any, opponent: Any) -> Columns:
        from greedy_sim.solvers.race.mistakes import mistakes, with_the_rest

        found, rest = mistakes(self.best, table.plans, opponent.plans)
        figures = {name: found.pop(name) for name in ("cost", "arises", "given_away")}
        return with_the_rest(self.in_words(found) | figures, rest)


def situations(best: Best, table: Plans, opponent: Plans) -> tuple[list[Ints], Floats]:
    """The seat, own score, other's score, pot and node of each; and how often it arises."""
    begun, course = turns_begun(best, table, opponent), best.course
    most = min(_MOST_TURNS, max(100, _CELLS // (course.ceiling * len(course.turn.node_of))))
    some, times = thinned(begun.ravel(), most)
    turns, weights, parts = np.array(np.unravel_index(some, begun.shape)), begun.flat[some], []
    for batch in batches(course, len(some)):
        lane, pot, node, often, _ = table.visits(*turns[:, batch])
        parts.append([*turns[:, batch][:, lane], pot, node, often * (weights * times)[batch][lane]])
    *where, arises = map(np.concatenate, zip(*parts, strict=True))
    return where, arises


def ever_best(best: Best, move_of: Ints) -> Bools:
    """By move, from each choice's move. One that is never offered counts as best."""
    course, turn = best.course, best.course.turn
    grid = np.meshgrid(range(2 - best.ignores_seat), course.own_scores, course.others_scores)
    turns = np.reshape(grid, (3, -1))
    turns = turns[:, (turns[2] < course.target) | course.has_last_turn(1)]
    turns = np.random.default_rng(0).permutation(turns, axis=1)  # To meet every move early.
    found, offered = np.zeros((2, move_of.max() + 1), bool)
    pots = np.arange(course.ceiling)
    for batch in batches(course, turns.shape[1]):
        seat, own, other = turns[:, batch]
        worths = best.worths(seat, own, other)[0][:, :-1]
        for node in np.unique(turn.node_of[~found[move_of]]):
            choices = slice(*turn.first_choice[node : node + 2])
            met = course.reached[: len(pots), node] & (own[:, None] + pots < course.ceiling)
            withheld = course.is_barren(own[:, None], pots)[met, None] & turn.only_banks[choices]
            values = np.where(withheld, -np.inf, worths[:, :, choices][met])
            top = values.max(axis=1, keepdims=True)
            found[move_of[choices]] |= (values >= top - _TIE * abs(top)).any(axis=0)
            offered[move_of[choices]] |= ~withheld.all(axis=0)
        if found.all():
            break
    return np.asarray(found | ~offered)
