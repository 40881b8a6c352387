"""Ways to play a race's turns: a plan for each seat and pair of scores, and how its turns end."""

import hashlib
from abc import ABC, abstractmethod
from collections.abc import Iterator
from functools import cached_property
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from greedy_sim.core.arrays import Floats, Ints
from greedy_sim.core.lottery import Lottery
from greedy_sim.core.sending import SentOnce
from greedy_sim.files import progress
from greedy_sim.solvers.graph import starts_of
from greedy_sim.solvers.race.course import Course

_LANES, _VECTOR = 32, 16
_CELLS_AT_ONCE = 8_000_000
_NO_PICKS, _NO_FIGURES = np.zeros((0, 0, 0), np.int16), np.zeros((0, 0, 0))


def batches(course: Course, count: int, in_detail: bool = True) -> Iterator[slice]:
    """Turns to work on together: enough to fill the processor's vectors, in little memory."""
    cells = course.ceiling * len(course.turn.node_of)
    size = min(_LANES, max(1, _CELLS_AT_ONCE // cells)) if in_detail else _LANES
    return (slice(first, first + size) for first in range(0, count, size))


def best_turns(
    course: Course, own: Ints, after: Floats, picks: Ints = _NO_PICKS, worths: Floats = _NO_FIGURES
) -> Floats:
    """(2, lane): the worth above a bust's, and the chance of no bust."""
    from greedy_sim.solvers.race import kernel

    # Compiled loops take whole vectors, and then what is left over one number at a time.
    rows = np.minimum(np.arange(len(own) + -len(own) % _VECTOR * (len(own) > 7)), len(own) - 1)
    lanes = own[rows].astype(np.int64), np.ascontiguousarray(after[rows])
    found = kernel.best_turns(*course.turn.arrays, course.limits, *lanes, picks, worths)
    return found.reshape(2, -1)[:, : len(own)]


class Ends(NamedTuple):
    """For each plan from `firsts` on: the totals that its turns end with, but for a bust."""

    firsts: Ints
    totals: Ints
    chances: Floats


class Plans(SentOnce, ABC):
    """Seats, and opponents' scores, that make no difference share a class."""

    mixes: Floats
    """(pick, move)"""
    kind_of: Ints
    """By node: its column of picks."""

    def __init__(self, course: Course, seat_class: Ints, other_class: Ints) -> None:
        super().__init__()
        self.course, self._seat_class, self._other_class = course, seat_class, other_class
        self._shape = seat_class.max() + 1, course.target, other_class.max() + 1

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "_lottery"}

    @abstractmethod
    def picks(self, plans: Ints) -> tuple[Ints, Ints]:
        """(row, pot, kind), and the row of each of a batch of plans."""

    @property
    def ignores_seat(self) -> bool:
        return not self._seat_class.any()

    def plan(self, seat: Any, own: Ints, other: Ints) -> Ints:
        first = (self._seat_class[seat] * self._shape[1] + own) * self._shape[2]
        return np.asarray(first + self._other_class.take(other, mode="clip"))

    def chances_at(self, plans: Ints, pots: Ints, nodes: Ints) -> Floats:
        """(row, move)"""
        wanted, which = np.unique(plans, return_inverse=True)
        found = np.zeros(len(plans), np.int64)
        for some in batches(self.course, len(wanted)):
            (at,) = ((which >= some.start) & (which < some.stop)).nonzero()
            picks, rows = self.picks(wanted[some])
            found[at] = picks[rows[which[at] - some.start], pots[at], self.kind_of[nodes[at]]]
        return self.mixes[found]

    def _played(self, plans: Ints, visits: Floats = _NO_FIGURES) -> tuple[Floats, Ints, Ints]:
        from greedy_sim.solvers.race import kernel

        own, (picks, rows) = np.unravel_index(plans, self._shape)[1].copy(), self.picks(plans)
        turn = *self.course.turn.arrays, self.course.limits
        return (
            kernel.turn_ends(*turn, own, picks, rows, self.kind_of, self.mixes, visits),
            picks,
            rows,
        )

    def visits(self, plans: Ints) -> tuple[Ints, Ints, Ints, Floats, Floats]:
        """Of each (lane, pot, node) that a batch meets: those three, how often, and its mix."""
        visits = np.zeros((len(plans), self.course.ceiling, self.course.turn.nodes))
        _, picks, rows = self._played(plans, visits)
        lane, pot, node = met = visits.nonzero()
        return lane, pot, node, visits[met], self.mixes[picks[rows[lane], pot, self.kind_of[node]]]

    @cached_property
    def ends(self) -> Ends:
        every, parts = np.arange(np.prod(self._shape)), []
        plans, which = np.unique(alike := self._alike(every), return_inverse=True)
        with progress.task("Working out turns", len(plans)) as task:
            for some in batches(self.course, len(plans)):
                ends = self._played(plans[some])[0]
                parts.append((np.count_nonzero(ends, axis=1), ends.nonzero()[1], ends[ends > 0]))
                task.done += len(ends)
        widths, totals, chances = map(np.concatenate, zip(*parts, strict=True))
        firsts, own = starts_of(widths[which]), np.unravel_index([every, alike], self._shape)[1]
        ends = np.arange(firsts[-1]) + (starts_of(widths)[which] - firsts[:-1]).repeat(
            widths[which]
        )
        totals = totals[ends] + (own[0] - own[1]).repeat(widths[which]) * (totals[ends] > 0)
        return Ends(firsts, np.minimum(totals, self.course.ceiling).astype(np.int32), chances[ends])

    def _alike(self, plans: Ints) -> Ints:
        """For each, a plan whose turns gain just the same."""
        return plans

    @cached_property
    def _lottery(self) -> Lottery:
        firsts, totals, chances = self.ends
        plans = np.arange(len(firsts) - 1)
        busts = np.maximum(1 - np.bincount(plans.repeat(np.diff(firsts)), chances, len(plans)), 0)
        totals = np.insert(totals, firsts[:-1], np.unravel_index(plans, self._shape)[1])
        return Lottery(totals, np.insert(chances, firsts[:-1], busts), np.diff(firsts) + 1)

    def draw_turns(self, seat: int, own: Ints, other: Ints, rng: np.random.Generator) -> Ints:
        """The score after each of these turns, in one draw."""
        return self._lottery.draw(self.plan(seat, own, other), rng)

    def behaviour(self) -> str:
        """The same where turns end alike from all the scores that a game can come to."""
        course, (firsts, totals, chances) = self.course, self.ends
        each = [
            hashlib.sha256(totals[a:b].tobytes() + chances[a:b].round(13).tobytes()).digest()[:16]
            for a, b in pairwise(firsts)
        ]
        seats = np.arange(len(self._seat_class))[:, None, None]
        plans = self.plan(seats, course.own_scores[:, None], course.scores)
        return hashlib.sha256(np.array(each)[plans].tobytes()).hexdigest()


class Listed(Plans):
    """A pick for each class of seat, own score and other's score, and each pot and kind."""

    def __init__(
        self,
        course: Course,
        classes: tuple[Ints, Ints, Ints],
        kind_of: Ints,
        picks: Ints,
        mixes: Floats,
    ) -> None:
        super().__init__(course, classes[0], classes[2])
        self._own_class, self.kind_of, self._picks, self.mixes = classes[1], kind_of, picks, mixes

    def picks(self, plans: Ints) -> tuple[Ints, Ints]:
        seat, own, other = np.unravel_index(plans, self._shape)
        rows = np.ravel_multi_index((seat, self._own_class[own], other), self._picks.shape[:3])
        return self._picks.reshape(-1, *self._picks.shape[3:]), rows


class Best(Plans):
    """The best turns, given `after[seat, other, total]`: what ending one with a total is worth.

    Its picks would be far too many to keep, and are quickly found again.
    """

    def __init__(self, course: Course, after: Floats) -> None:
        is_alike = abs(after[0] - after[1]).max() < 1e-13
        others = np.arange(course.ceiling + 1 if course.has_last_turn(1) else course.target)
        super().__init__(course, np.array([0, 0 if is_alike else 1]), others)
        self.after, self.kind_of = after, np.arange(course.turn.nodes)
        self.mixes = np.eye(np.diff(course.turn.first_choice).max())

    def _alike(self, plans: Ints) -> Ints:
        seat, own, other = np.unravel_index(plans, self._shape)
        seat = np.where(other < self.course.target, seat, self._seat_class[1])
        return np.ravel_multi_index((seat, *self.course.like_last_turn(own, other)), self._shape)

    def _lanes(self, plans: Ints) -> tuple[Ints, Floats]:
        seat, own, other = np.unravel_index(plans, self._shape)
        return own, self.after[seat, other]

    def picks(self, plans: Ints) -> tuple[Ints, Ints]:
        picks = np.zeros((len(plans), self.course.ceiling + 1, self.course.turn.nodes), np.int16)
        best_turns(self.course, *self._lanes(plans), picks=picks)
        return picks, np.arange(len(plans))

    def worths(self, plans: Ints) -> tuple[Floats, Floats]:
        """(lane, pot, choice): above a bust's worth; and by lane, that worth."""
        own, after = self._lanes(plans)
        worths = np.empty((len(plans), self.course.ceiling + 1, len(self.course.turn.node_of)))
        best_turns(self.course, own, after, worths=worths)
        return worths, after[np.arange(len(own)), own]
