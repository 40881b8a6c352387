"""How a table's turns end, which is all that a game or an opponent can tell of it."""

import hashlib
from functools import cached_property
from itertools import pairwise
from typing import Any

import numpy as np

from greedy_sim.core.arrays import Floats, Ints
from greedy_sim.core.lottery import Lottery
from greedy_sim.solvers.graph import starts_of
from greedy_sim.solvers.race.course import Course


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
            earliest[[*course.starting_scores, *[0] * course.has_wipes]] = 0
            for own in range(course.target):
                met, before = others[others >= earliest[own]], None
                theirs = rows[own, np.minimum(met, rows.shape[1] - 1)]
                for n in np.flatnonzero(np.diff(theirs, prepend=-1)).tolist():
                    if before != (before := turns[theirs[n]]):
                        digest.update(f"{seat} {own} {met[n]}".encode() + before)
                        reached = np.minimum(self._totals[spans[theirs[n]]], course.target)
                        np.minimum.at(earliest, reached, 0 if course.has_wipes else met[n])
        return digest.hexdigest()
