"""Optimal play and best responses in a race for two.

Each sum of the two scores is a diagonal of a grid, which is solved at once by policy iteration.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from greedy_sim.core.arrays import Bools, Floats, Ints
from greedy_sim.core.solver import CERTIFIED
from greedy_sim.errors import BadInput
from greedy_sim.files import progress
from greedy_sim.solvers.race import kernel
from greedy_sim.solvers.race.course import Course
from greedy_sim.solvers.race.pairing import AfterWipes, Pairing, diagonals
from greedy_sim.solvers.race.plans import Best, Plans, batches, best_turns

_SIGNS = 1, -1
_FREE_PASSES, _MOST_PASSES = 8, 200
_BOLD_ROUNDS, _MOST_ROUNDS = 12, 100
_SETTLED = 1e-13
_UNSETTLED = f"No solution to this race could be found to within {CERTIFIED:g}; simulate it."


class Solution(NamedTuple):
    best: Best
    scores: tuple[float, ...]
    """From each seat."""


def best_play(course: Course, against: Plans | None) -> Solution:
    if not against:
        grid = _settled(course, [None, None])
        score = grid.score(0)
        return Solution(grid.best(0, 1), (score, 1 - score))
    grid = _settled(course, [None, against])
    if against.ignores_seat and course.ending != "round":  # Then one grid serves both seats.
        return Solution(grid.best(0, 0), (grid.score(0), grid.score(1)))
    other = _settled(course, [against, None])
    first, second = grid.best(0, 0), other.best(1, 1)
    after = np.array([first.after[0], second.after[1]])
    best = Best(course, after, (first.losses[0], second.losses[1]))
    return Solution(best, (grid.score(0), 1 - other.score(0)))


def _settled(course: Course, seats: Sequence[Plans | None]) -> "Grid":
    """With wipes, the best play for what they are worth and their exact worth under it take turns.

    That too is policy iteration, and it ends at play that is best by its own exact values.
    """
    after = AfterWipes(np.zeros((2, course.target)))
    grid = Grid(course, seats, after)
    for attempt in range(_MOST_ROUNDS if course.has_wipes else 0):
        best = grid.best(*(seat if not seats[seat] else 1 - seat for seat in range(2)))
        before, after = after, Pairing(course, [one or best for one in seats]).after_wipes()
        change = max(abs(after.worths - before.worths).max(), abs(after.win - before.win))
        if attempt and change < 10 * _SETTLED:
            return Grid(course, seats, after)
        if attempt > _BOLD_ROUNDS and attempt % 2 and not any(seats):
            # Two sides that change at once can go round in a circle, so go only half way.
            after = AfterWipes(*((new + old) / 2 for new, old in zip(after, before, strict=True)))  # type: ignore[operator]
        grid = Grid(course, seats, after)
    if course.has_wipes:
        raise BadInput(_UNSETTLED)
    return grid


class Grid:
    """A worth is the first seat's score plus `after.loss`. A seat with no plans plays its best."""

    def __init__(self, course: Course, seats: Sequence[Plans | None], after: AfterWipes) -> None:
        self._course, self._seats, self._after = course, seats, after
        self._is_mirrored = not any(seats) and course.ending != "round"
        self._tie = (after.win + after.loss) / 2
        scores = np.arange(course.ceiling + 1)
        lead, ends = np.sign(scores[:, None] - scores), np.array([self._tie, after.win, after.loss])
        self._starts: Floats = np.array([ends[sign * lead] for sign in _SIGNS])
        """(mover, its score, the other's)"""
        self._starts[:, : course.target, 0] = after.worths
        for seat in filter(course.has_last_turn, range(2)):
            self._last_turns(seat)
        with progress.task("Solving", course.target**2) as task:
            for first, second in diagonals(course.target):
                wanted = first >= second if self._is_mirrored else slice(None)
                self._solve((first[wanted], second[wanted]))
                task.done += len(first)

    def score(self, mover: int) -> float:
        """The first seat's, if this seat has the first turn."""
        worth = self._starts[mover][self._course.starting_scores]
        return float(np.clip(worth - self._after.loss, 0, 1))

    def best(self, first: int, second: int) -> Best:
        """Plans whose two seats play as these seats do here."""
        after = np.array([_SIGNS[seat] * self._starts[1 - seat] for seat in (first, second)])
        losses = self._after.loss, -self._after.win
        return Best(self._course, after, (losses[first], losses[second]))

    def _turns(self, seat: int, own: Ints, other: Ints) -> Floats:
        """(2, lane): what they bring when they are no bust, and the chance of that."""
        after, sign = self._starts[1 - seat], _SIGNS[seat]
        if plans := self._seats[seat]:
            return kernel.brought(plans.ends.of_seat(seat), own, other, after)
        found = np.empty((2, len(own)))
        for some in batches(self._course, len(own), in_detail=False):
            found[:, some] = best_turns(self._course, own[some], sign * after[other[some]])
        found[0] = sign * found[0] + found[1] * after[other, own]
        return found

    def _last_turns(self, seat: int) -> None:
        course, size = self._course, len(self._starts[0])
        own, other = np.mgrid[: course.target, course.target : size]
        if not self._seats[seat]:
            own, other = course.like_last_turn(own, other)
        pairs, which = np.unique(own * size + other, return_inverse=True)
        own, other = np.divmod(pairs, size)
        with progress.task("Solving last turns"):
            brings, no_bust = self._turns(seat, own, other)
        worths = brings + (1 - no_bust) * self._starts[1 - seat, other, own]
        self._starts[seat, : course.target, course.target :] = worths[which].reshape(
            course.target, -1
        )

    def _solve(self, scores: tuple[Ints, Ints]) -> None:
        """Policy iteration, which is also Newton's method on the worth of a bust."""
        self._guess(scores)
        turns = [self._turns(seat, scores[seat], scores[1 - seat]) for seat in range(2)]
        choosers = [seat for seat in range(2) if not self._seats[seat]]
        moving = np.ones(len(scores[0]), bool)
        for attempt in range(_MOST_PASSES):
            self._enter(scores, turns)
            (lanes,), moving = moving.nonzero(), np.zeros_like(moving)
            for seat in choosers:
                # Both sides changing at once is quick, but could go round in a circle.
                free = lanes[~moving[lanes]] if attempt > _FREE_PASSES else lanes
                moving[free] |= self._improve(seat, scores, turns[seat], free)
            if not moving.any():
                return
        raise BadInput(_UNSETTLED)

    def _guess(self, scores: tuple[Ints, Ints]) -> None:
        """The plane through three neighbours, which is close enough to save a pass."""
        for seat, starts in enumerate(self._starts):
            own, other = scores[seat], scores[1 - seat]
            more, further = (np.minimum(one + 1, self._course.target - 1) for one in (own, other))
            plane = starts[more, other] + starts[own, further] - starts[more, further]
            starts[own, other] = plane.clip(self._after.loss, self._after.win)

    def _improve(self, seat: int, scores: tuple[Ints, Ints], turns: Floats, lanes: Ints) -> Bools:
        own, other = scores[seat][lanes], scores[1 - seat][lanes]
        (brings, no_bust), new = turns[:, lanes], self._turns(seat, own, other)
        bust, scale = self._starts[1 - seat, other, own], no_bust
        if self._course.has_wipes:  # Then a game may hang on differences far below 1e-16.
            scale = np.minimum(scale, 8 * (abs(brings) + abs(no_bust * bust)))
        gain = new[0] - brings - (new[1] - no_bust) * bust
        better = _SIGNS[seat] * gain > _SETTLED * scale
        turns[:, lanes[better]] = new[:, better]
        return np.asarray(better)

    def _enter(self, scores: tuple[Ints, Ints], turns: list[Floats]) -> None:
        """Turns alternate until one of them is not a bust."""
        either = turns[0][1] + turns[1][1] * (1 - turns[0][1])
        for seat in range(2):
            (mine, no_bust), (theirs, _) = turns[seat], turns[1 - seat]
            worths = (mine + (1 - no_bust) * theirs) / np.where(either, either, 1)
            at = scores[seat], scores[1 - seat]
            self._starts[seat][at] = np.where(either, worths, self._tie)
            if self._is_mirrored:
                self._starts[1 - seat][at] = -self._starts[seat][at]
