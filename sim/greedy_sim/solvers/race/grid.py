"""A race for two, as figures for the start of each turn, by the mover's score and the other's.

Until a wipe, scores never fall. So a pair of scores depends only on pairs with a larger sum and,
through a bust, on itself with the other to move. Each sum is a diagonal, which is solved at once.
"""

from collections.abc import Callable, Iterator, Sequence

import numpy as np

from greedy_sim.core.arrays import Bools, Floats, Ints
from greedy_sim.core.scoreboard import UNFINISHED, Tally, won_by
from greedy_sim.errors import BadInput
from greedy_sim.files import progress
from greedy_sim.solvers.race import kernel
from greedy_sim.solvers.race.course import Course
from greedy_sim.solvers.race.plans import Plans, batches, best_turns

WORTH, DRAWN, ENDLESS, TURNS = range(4)
"""The figures. The worth is the first seat's score, less a half."""
_SIGNS = 1, -1
_FREE_PASSES, _MOST_PASSES = 8, 200
_MOST_SWEEPS, _REMEMBERED, _SETTLED, _NUDGE = 300, 40, 2e-13, 1e-5


def diagonals(target: int) -> Iterator[tuple[Ints, Ints]]:
    """The two seats' scores for each sum, largest first."""
    for total in reversed(range(2 * target - 1)):
        first = np.arange(max(0, total - target + 1), min(total, target - 1) + 1)
        yield first, total - first


class Grid:
    def __init__(self, course: Course, seats: Sequence[Plans | None]) -> None:
        """A seat with no plans plays as well as it can, and then the worth is the only figure."""
        self._course, self._seats = course, seats
        figures = np.arange(4 if all(seats) else 1)
        self._a_turn, self._stalemate = (figures == TURNS) * 1.0, (figures == ENDLESS) * 1.0
        self._is_mirrored = not any(seats) and course.ending != "round"
        scores = np.arange(course.ceiling + 1)
        lead = np.sign(scores[:, None] - scores)[..., None]
        ended = [
            sign * lead / 2 * (figures == WORTH) + (lead == 0) * (figures == DRAWN)
            for sign in _SIGNS
        ]
        self.starts: Floats = np.array(ended)
        """(mover, its score, the other's, figure)"""
        self._is_first_sweep = True
        for seat in filter(course.has_last_turn, range(2)):
            self._last_turns(seat)
        if course.has_wipes:
            _settled(self._after_wipes, np.zeros_like(self.starts[:, : course.target, 0]))
        else:
            self._sweep()

    @property
    def opening(self) -> Floats:
        return np.asarray(self.starts[0][self._course.starting_scores])

    def after(self, seat: int) -> Floats:
        """(other, total): what ending a turn is worth to the seat itself."""
        return np.asarray(_SIGNS[seat] * self.starts[1 - seat, :, :, WORTH])

    def tally(self) -> Tally:
        worth, drawn, endless, turns = self.opening.tolist()
        endless = endless if endless > 1e-11 else 0.0
        wins = (max(0.5 + sign * worth - (drawn + endless) / 2, 0.0) for sign in _SIGNS)
        endings = dict(zip((won_by(0), won_by(1)), wins, strict=True))
        endings |= {won_by(0, 1): max(drawn, 0.0), UNFINISHED: endless}
        return Tally.of_wins(endings, np.inf if endless else turns)

    def _turns(self, seat: int, own: Ints, other: Ints) -> tuple[Floats, Floats]:
        """What they bring when they are no bust, and the chance of that: both (lane, figure)."""
        after, sign = self.starts[1 - seat], _SIGNS[seat]
        if plans := self._seats[seat]:
            sums = kernel.brought(*plans.ends, plans.plan(seat, own, other), other, after)
            return sums[:, :-1] + self._a_turn, sums[:, -1:]
        found = np.empty((2, len(own), 1))
        for some in batches(self._course, len(own), in_detail=False):
            found[:, some, 0] = best_turns(
                self._course, own[some], sign * after[other[some], :, WORTH]
            )
        return sign * found[0] + found[1] * after[other, own], found[1]

    def _last_turns(self, seat: int) -> None:
        course, last = self._course, np.s_[: self._course.target, self._course.target :]
        cells: Ints = np.indices(self.starts.shape[1:3])
        own, other = cells[0][last], cells[1][last]
        if not self._seats[seat]:
            own, other = course.like_last_turn(own, other)
        numbers: Ints = own * len(self.starts[0]) + other
        pairs, which = np.unique(numbers, return_inverse=True)
        own, other = np.divmod(pairs, len(self.starts[0]))
        with progress.task("Solving last turns"):
            brings, no_bust = self._turns(seat, own, other)
        figures = brings + (1 - no_bust) * self.starts[1 - seat, other, own]
        self.starts[seat][last] = figures[which.ravel()].reshape(
            course.target, -1, len(self._a_turn)
        )

    def _after_wipes(self, guess: Floats) -> Floats:
        """The figures against a score of 0, given a guess at them."""
        self.starts[:, : self._course.target, 0] = guess
        self._sweep()
        return self.starts[:, : self._course.target, 0].copy()

    def _sweep(self) -> None:
        with progress.task("Solving", self._course.target**2) as task:
            for first, second in diagonals(self._course.target):
                wanted = first >= second if self._is_mirrored else slice(None)
                self._solve((first[wanted], second[wanted]))
                task.done += len(first)
        self._is_first_sweep = False

    def _solve(self, scores: tuple[Ints, Ints]) -> None:
        """Policy iteration, which is also Newton's method on the worth of a bust."""
        if self._is_first_sweep and not all(self._seats):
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
        raise BadInput("No solution to this race could be found to within 1e-9; simulate it.")

    def _guess(self, scores: tuple[Ints, Ints]) -> None:
        """The plane through three neighbours, which is close enough to save a pass."""
        for seat, starts in enumerate(self.starts):
            own, other = scores[seat], scores[1 - seat]
            more, further = (np.minimum(one + 1, self._course.target - 1) for one in (own, other))
            plane = starts[more, other] + starts[own, further] - starts[more, further]
            starts[own, other] = plane.clip(-0.5, 0.5)

    def _improve(
        self, seat: int, scores: tuple[Ints, Ints], turns: tuple[Floats, Floats], lanes: Ints
    ) -> Bools:
        own, other = scores[seat][lanes], scores[1 - seat][lanes]
        brings, no_bust = self._turns(seat, own, other)
        gain = (
            brings
            - turns[0][lanes]
            - (no_bust - turns[1][lanes]) * self.starts[1 - seat, other, own]
        )
        better = _SIGNS[seat] * gain[:, WORTH] > kernel.TIE
        turns[0][lanes[better]], turns[1][lanes[better]] = brings[better], no_bust[better]
        return np.asarray(better)

    def _enter(self, scores: tuple[Ints, Ints], turns: list[tuple[Floats, Floats]]) -> None:
        """Turns alternate until one of them is not a bust."""
        either = turns[0][1] + turns[1][1] * (1 - turns[0][1])
        for seat in range(2):
            (mine, no_bust), (theirs, _) = turns[seat], turns[1 - seat]
            figures = (mine + (1 - no_bust) * theirs) / np.where(either, either, 1)
            at = scores[seat], scores[1 - seat]
            self.starts[seat][at] = np.where(either, figures, self._stalemate)
            if self._is_mirrored:
                self.starts[1 - seat][at] = -self.starts[seat][at]


def _settled(sweep: Callable[[Floats], Floats], guess: Floats, check: bool = True) -> Floats:
    """Where a sweep changes nothing, by Anderson's acceleration. The last axis is for figures."""
    results, changes = list[Floats](), list[Floats]()
    for _ in range(_MOST_SWEEPS):
        results.append(result := sweep(guess))
        changes.append(result - guess)
        scale = np.maximum(abs(result).max(axis=(0, 1)), 1)
        if (error := abs(changes[-1] / scale).max()) < _SETTLED:
            # The error left is the last change, over the chance of no more wipes.
            wipes = (
                abs(sweep(guess + _NUDGE * scale) - result) / scale / _NUDGE if check else 0 * scale
            )
            if error <= 1e-9 * (1 - wipes.max()):
                return sweep(guess)
            break
        del results[:-_REMEMBERED], changes[:-_REMEMBERED]
        steps = (np.diff(changes, axis=0) / scale).reshape(len(changes) - 1, guess.size)
        weights = np.linalg.lstsq(steps.T, (changes[-1] / scale).ravel())[0]
        guess = result - np.tensordot(weights, np.diff(results, axis=0), 1)
    raise BadInput("Wipes come too often in this race to solve it to within 1e-9; lower --target.")


def turns_begun(course: Course, seats: Sequence[Plans]) -> Floats:
    """(mover, its score, the other's): how often in a game a turn begins there."""
    target, size = course.target, course.ceiling + 1
    begun, ones = np.zeros((2, size, size)), np.ones((size, size, 1))

    def sweep(wiped: Floats) -> Floats:
        begun[:], arrivals = 0, np.zeros_like(begun)
        arrivals[:, :target, :1] = wiped
        arrivals[0][course.starting_scores] += 1
        for scores in reversed(list(diagonals(target))):
            at = [(scores[seat], scores[1 - seat]) for seat in range(2)]
            lanes = [(*one.ends, one.plan(n, *at[n]), at[n][1]) for n, one in enumerate(seats)]
            no_bust = [kernel.brought(*one, ones)[:, -1] for one in lanes]
            either = no_bust[0] + no_bust[1] * (1 - no_bust[0])
            for seat in range(2):
                come = arrivals[seat][at[seat]] + arrivals[1 - seat][at[1 - seat]] * (
                    1 - no_bust[1 - seat]
                )
                begun[seat][at[seat]] = come / np.where(either, either, np.inf)
            for seat in range(2):
                arrivals[seat][at[seat]] = 0
            for seat in range(2):
                kernel.spread(*lanes[seat], begun[seat][at[seat]], arrivals[1 - seat])
        for seat in filter(course.has_last_turn, range(2)):
            begun[seat, :target, target:] = arrivals[seat, :target, target:]
        return arrivals[:, :target, :1]

    nothing = np.zeros((2, target, 1))
    _settled(sweep, nothing, check=False) if course.has_wipes else sweep(nothing)
    return begun
