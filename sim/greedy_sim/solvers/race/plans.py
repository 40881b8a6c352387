"""Ways to play a race's turns: a plan for each seat and pair of scores, and how its turns end."""

import hashlib
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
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
_MANY_MIXES = 1_000
_MOST_BEYOND = 1_000  # Past the ceiling, totals only go into games.csv.
_NO_PICKS, _NO_FIGURES = np.zeros((0, 0, 0), np.int32), np.zeros((0, 0, 0))


class Ends:
    """A row lists the totals that a turn can end with, but for a bust. Equal turns share one."""

    def __init__(
        self, widths: Ints, totals: Ints, chances: Floats, plan_of: Ints, shifts: Ints
    ) -> None:
        """The turn at (seat, own, other) ends as `plan_of` does, with its totals shifted."""
        own, bounds = np.indices(plan_of.shape)[1].ravel(), starts_of(widths)
        seen: dict[bytes, int] = {}
        same = np.array(
            [
                seen.setdefault(totals[a:b].tobytes() + chances[a:b].tobytes(), plan)
                for plan, (a, b) in enumerate(pairwise(bounds.tolist()))
            ]
        )[plan_of.ravel()]
        keys = (own * len(widths) + same) * plan_of.shape[1] + shifts
        _, first, rows = np.unique(keys, return_index=True, return_inverse=True)
        self._row_of = rows.astype(np.int32).reshape(plan_of.shape)
        if (self._row_of == self._row_of[..., :1]).all():
            self._row_of = self._row_of[..., :1].copy()
        counts, self._own = widths[same[first]], own[first]
        self._firsts = starts_of(counts)
        at = np.arange(self._firsts[-1]) + (bounds[same[first]] - self._firsts[:-1]).repeat(counts)
        self._totals = (totals[at] + shifts[first].repeat(counts) * (totals[at] > 0)).astype("i4")
        self._chances = chances[at]

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "lottery"}

    def row_of(self, seat: int) -> Ints:
        """(own score, other's score). The last column stands for all higher scores too."""
        return np.asarray(self._row_of[min(seat, len(self._row_of) - 1)])

    @property
    def is_by_score_alone(self) -> bool:
        """Then a score is its own row."""
        return len(self._own) == len(self._row_of[0])

    def of_seat(self, seat: int) -> tuple[Ints, Ints, Ints, Floats]:
        """For the kernels."""
        return self.row_of(seat), self._firsts, self._totals, self._chances

    @cached_property
    def lottery(self) -> Lottery:
        """By row: the score after the turn."""
        widths, firsts = np.diff(self._firsts), self._firsts[:-1]
        no_bust = np.bincount(np.arange(len(widths)).repeat(widths), self._chances, len(widths))
        chances = np.insert(self._chances, firsts, np.maximum(1 - no_bust, 0))
        return Lottery(np.insert(self._totals, firsts, self._own), chances, widths + 1)

    def draw(self, seat: int, own: Ints, other: Ints, rng: np.random.Generator) -> Ints:
        rows = self.row_of(seat)
        return self.lottery.draw(rows[own, np.minimum(other, rows.shape[1] - 1)], rng)

    def behaviour(self, course: Course) -> str:
        """The same for two tables whose turns end alike wherever their own play can lead."""
        spans = [slice(*pair) for pair in pairwise(self._firsts.tolist())]
        turns = [self._totals[at].tobytes() + self._chances[at].round(13).tobytes() for at in spans]
        digest, others = hashlib.sha256(), course.others_scores
        for seat in range(len(course.starting_scores)):
            # The lowest of the other's scores at which the table can have each score of its own.
            earliest, rows = np.full(course.target + 1, others[-1] + 1), self.row_of(seat)
            earliest[[*course.starting_scores, *([0] if course.has_wipes else [])]] = 0
            for own in range(course.target):
                met, before = others[others >= earliest[own]], None
                theirs = rows[own, np.minimum(met, rows.shape[1] - 1)]
                for n in np.flatnonzero(np.diff(theirs, prepend=-1)).tolist():
                    if before != (before := turns[theirs[n]]):
                        digest.update(f"{seat} {own} {met[n]}".encode() + before)
                        reached = np.minimum(self._totals[spans[theirs[n]]], course.target)
                        np.minimum.at(earliest, reached, 0 if course.has_wipes else met[n])
        return digest.hexdigest()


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
    found = kernel.best_turns(
        *course.turn.arrays, course.limits, course.layout, *lanes, picks, worths
    )
    return found.reshape(2, -1)[:, : len(own)]


class Picks(NamedTuple):
    """How a batch of turns is played."""

    picks: Ints
    """(lane, pot, kind)"""
    mixes: Floats
    """(pick, move)"""


class Plans(SentOnce, ABC):
    """A table for a race. Its methods take the seat, own score and other's score of each lane."""

    kind_of: Ints
    """By node: its column of picks."""

    def __init__(self, course: Course, seats: int, others: int) -> None:
        """It tells apart this many seats, and this many of the other's scores from 0 up."""
        super().__init__()
        self.course, self._shape = course, (seats, course.target, others)

    @abstractmethod
    def picks(self, seat: Ints, own: Ints, other: Ints) -> Picks:
        """For one of the `batches`."""

    @property
    def ignores_seat(self) -> bool:
        return self._shape[0] == 1

    def _told_apart(self, seat: Ints, own: Ints, other: Ints) -> tuple[Ints, Ints, Ints]:
        return np.minimum(seat, self._shape[0] - 1), own, np.minimum(other, self._shape[2] - 1)

    def chances_at(self, seat: Ints, own: Ints, other: Ints, pot: Ints, node: Ints) -> Floats:
        """(row, move)"""
        found = np.zeros((len(own), self.course.turn.places.shape[2]))
        for turns, at, lane in by_turn(self.course, *self._told_apart(seat, own, other)):
            picks, mixes = self.picks(*turns)
            found[at] = mixes[picks[lane, pot[at], self.kind_of[node[at]]]]
        return found

    def _played(self, own: Ints, how: Picks, visits: Floats = _NO_FIGURES) -> Floats:
        from greedy_sim.solvers.race import kernel

        turn = *self.course.turn.arrays, self.course.limits
        beyond = min(self.course.turn.gains.max(), _MOST_BEYOND)
        ends = np.zeros((len(own), self.course.ceiling + beyond + 1))
        kernel.turn_ends(*turn, own.copy(), how.picks, self.kind_of, how.mixes, ends, visits)
        return ends

    def visits(self, seat: Ints, own: Ints, other: Ints) -> tuple[Ints, Ints, Ints, Floats, Picks]:
        """Of each (lane, pot, node) that a batch meets: those and how often; and its picks."""
        visits = np.zeros((len(own), self.course.ceiling, self.course.turn.nodes))
        self._played(own, how := self.picks(*self._told_apart(seat, own, other)), visits)
        lane, pot, node = met = visits.nonzero()
        return lane, pot, node, visits[met], how

    @cached_property
    def ends(self) -> Ends:
        seat, own, other = np.indices(self._shape).reshape(3, -1)
        alike = self._alike(seat, own, other)
        plans, which = np.unique(np.ravel_multi_index(alike, self._shape), return_inverse=True)
        turns, parts = np.array(np.unravel_index(plans, self._shape)), list[tuple[Any, ...]]()
        with progress.task("Working out turns", len(plans)) as task:
            for some in batches(self.course, len(plans)):
                ends = self._played(turns[1, some], self.picks(*turns[:, some]))
                parts.append((np.count_nonzero(ends, axis=1), ends.nonzero()[1], ends[ends > 0]))
                task.done += len(ends)
        widths, totals, chances = map(np.concatenate, zip(*parts, strict=True))
        return Ends(widths, totals, chances, which.reshape(self._shape), own - alike[1])

    def _alike(self, seat: Ints, own: Ints, other: Ints) -> tuple[Ints, Ints, Ints]:
        """For each, a turn that gains just the same."""
        return seat, own, other

    def behaviour(self) -> str:
        return self.ends.behaviour(self.course)


def by_turn(
    course: Course, seat: Ints, own: Ints, other: Ints
) -> Iterator[tuple[tuple[Ints, ...], Ints, Ints]]:
    """Batches of the different turns among these rows, each with its rows and their lanes."""
    shape = 8, course.target, int(other.max()) + 1
    wanted, which = np.unique(np.ravel_multi_index((seat, own, other), shape), return_inverse=True)
    order = which.argsort(kind="stable")
    ranked = which[order]
    for some in batches(course, len(wanted)):
        at = order[slice(*ranked.searchsorted([some.start, some.stop]))]
        yield np.unravel_index(wanted[some], shape), at, which[at] - some.start


class Mixes:
    """Numbers for ways to choose at a node. The first are for making each move for certain."""

    def __init__(self, course: Course) -> None:
        self._parts: list[Floats] = [np.eye(course.turn.places.shape[2])]
        self._count = len(self._parts[0])
        self._known = {mix.tobytes(): number for number, mix in enumerate(self._parts[0])}

    def picks(self, chances: Floats) -> Ints:
        """For chances by place, in the last axis."""
        rows = chances.reshape(-1, chances.shape[-1])
        ranked = rows[order := np.lexsort(rows.T)]
        is_new = np.append(True, (ranked[1:] != ranked[:-1]).any(axis=1))
        picks = np.empty(len(rows), np.int32)
        picks[order] = self._numbered(ranked[is_new])[is_new.cumsum() - 1]
        return picks.reshape(chances.shape[:-1])

    def _numbered(self, mixes: Floats) -> Ints:
        if len(mixes) > _MANY_MIXES:  # They are unlikely to come again, so none is looked up.
            return self._added(mixes)
        keys = [mix.tobytes() for mix in mixes]
        new = [n for n, key in enumerate(keys) if key not in self._known]
        self._known.update(zip([keys[n] for n in new], self._added(mixes[new]), strict=True))
        return np.array([self._known[key] for key in keys])

    def _added(self, mixes: Floats) -> Ints:
        self._parts.append(mixes)
        self._count += len(mixes)
        return np.arange(self._count - len(mixes), self._count)

    def all(self) -> Floats:
        """(pick, place)"""
        self._parts = [np.concatenate(self._parts)]
        return self._parts[0]


class Listed(Plans):
    """A pick for each pot and kind of node. Turns that are played alike share one row of them."""

    def __init__(
        self,
        course: Course,
        scores: Ints,
        others: Ints,
        grids: Iterable[Ints],
        kind_of: Ints,
        mixes: Mixes,
    ) -> None:
        """A (seat, other, pot, kind) grid of picks for each of the `scores`. Any score that is
        left out, of its own or the other's, is played as the next below."""
        seen: dict[tuple[str, bytes], int] = {}
        numbers = []
        for grid in grids:
            rows = grid.reshape(-1, grid[0, 0].size).astype(np.min_scalar_type(grid.max()))
            # Neighbours are mostly alike, and comparing them is quicker than looking each up.
            is_new = np.append(True, (rows[1:] != rows[:-1]).any(axis=1))
            new = [seen.setdefault((rows.dtype.str, r.tobytes()), len(seen)) for r in rows[is_new]]
            numbers.append(np.array(new, np.int32)[is_new.cumsum() - 1].reshape(grid.shape[:2]))
        by_seat = np.stack(numbers, axis=1)
        if (by_seat == by_seat[0]).all():
            by_seat = by_seat[:1]
        if (by_seat == by_seat[..., :1]).all():
            by_seat, others = by_seat[..., :1], others[:1]
        self._row_of = by_seat.ravel()[_rows_for(course, len(by_seat), scores, others)]
        picks = np.array([np.frombuffer(row, kind) for kind, row in seen])
        self._picks = picks.reshape(len(seen), course.ceiling, -1)
        self.kind_of, self._mixes = kind_of, mixes.all()
        super().__init__(course, len(self._row_of), self._row_of.shape[2])

    def picks(self, seat: Ints, own: Ints, other: Ints) -> Picks:
        return Picks(self._picks[self._row_of[seat, own, other]].astype(np.int32), self._mixes)

    def chances_at(self, seat: Ints, own: Ints, other: Ints, pot: Ints, node: Ints) -> Floats:
        rows = self._row_of[self._told_apart(seat, own, other)]
        return np.asarray(self._mixes.take(self._picks[rows, pot, self.kind_of[node]], axis=0))

    def _alike(self, seat: Ints, own: Ints, other: Ints) -> tuple[Ints, Ints, Ints]:
        rows = self._row_of.ravel().astype(np.int64) * self._shape[1]
        rows += self.course.kind_of_score(own)
        # The highest score stands for the rest, so that no total is shifted past the ceiling.
        downwards = np.argsort(-own, kind="stable")
        _, first, which = np.unique(rows[downwards], return_index=True, return_inverse=True)
        alike = np.empty_like(downwards)
        alike[downwards] = downwards[first[which]]
        return seat[alike], own[alike], other[alike]


def _rows_for(course: Course, seats: int, scores: Ints, others: Ints) -> Ints:
    """(seat, own, other): a row for each of these scores, and for those up to the next."""
    own, other = (
        np.maximum(some.searchsorted(np.arange(size), "right") - 1, 0)
        for some, size in ((scores, course.target), (others, others[-1] * (len(others) > 1) + 1))
    )
    rows = (np.arange(seats)[:, None] * len(scores) + own)[..., None] * len(others) + other
    return np.asarray(rows, np.int32)


class Best(Plans):
    """The best turns, given `after[seat, other, total]`: what ending one with a total is worth.

    Its picks would be far too many to keep, and are quickly found again.
    """

    def __init__(
        self, course: Course, after: Floats, losses: tuple[float, float] = (-0.5, -0.5)
    ) -> None:
        """A seat's worths are its scores plus what a loss is worth to it."""
        is_alike = abs(after[0] - after[1]).max() < 1e-13
        others = course.ceiling + 1 if course.has_last_turn(1) else course.target
        super().__init__(course, 1 if is_alike else 2, others)
        self.after, self.losses, self.kind_of = after, losses, np.arange(course.turn.nodes)

    def _alike(self, seat: Ints, own: Ints, other: Ints) -> tuple[Ints, Ints, Ints]:
        seat = np.where(other < self.course.target, seat, self._shape[0] - 1)
        return seat, *self.course.like_last_turn(own, other)

    def picks(self, seat: Ints, own: Ints, other: Ints) -> Picks:
        turn = self.course.turn
        picks = np.zeros((len(own), self.course.ceiling + 1, turn.nodes), np.int32)
        best_turns(self.course, own, self.after[seat, other], picks=picks)
        return Picks(picks, np.eye(turn.places.shape[2]))

    def worths(self, seat: Ints, own: Ints, other: Ints) -> tuple[Floats, Floats]:
        """(lane, pot, choice): the score above a bust's; and by lane, a bust's score."""
        worths = np.empty((len(own), self.course.ceiling + 1, len(self.course.turn.node_of)))
        best_turns(self.course, own, self.after[seat, other], worths=worths)
        return worths, self.after[seat, other, own] - np.array(self.losses)[seat]

    def scores_at(self, seat: Ints, own: Ints, other: Ints, pot: Ints, node: Ints) -> Floats:
        """(row, place among the moves on offer): the score to expect, and else minus infinity."""
        turn = self.course.turn
        places = turn.places[node, self.course.is_barren(own, pot) * 1]
        scores, choices = np.zeros(places.shape), turn.first_choice[node, None] + places.clip(0)
        for turns, at, lane in by_turn(self.course, seat, own, other):
            worths, bust = self.worths(*turns)
            scores[at] = bust[lane, None] + worths[lane[:, None], pot[at, None], choices[at]]
        return np.where(places < 0, -np.inf, scores.clip(0, 1))
