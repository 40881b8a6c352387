"""Two tables against each other in a race.

Until a wipe, scores never fall. So a pair of scores depends only on higher pairs and, through a
bust, on itself with the other to move. The turns that follow wipes are a chain, solved directly.
"""

from collections.abc import Iterator, Sequence
from itertools import cycle
from typing import NamedTuple

import numpy as np

from greedy_sim.core.arrays import Floats, Ints
from greedy_sim.core.scoreboard import UNFINISHED, Tally, won_by
from greedy_sim.solvers.race import kernel
from greedy_sim.solvers.race.course import Course
from greedy_sim.solvers.race.kernel import TURNS, WIPES
from greedy_sim.solvers.race.plans import Plans
from greedy_sim.solvers.reduction import Reduction

_FIGURES_AT_ONCE = 4_000_000  # Times the pairs of scores.


class AfterWipes(NamedTuple):
    """The first seat's scores, less a level that keeps small differences near 0-0 from rounding."""

    worths: Floats
    """(mover, its score), against a score of 0."""
    win: float = 0.5
    loss: float = -0.5


def diagonals(target: int) -> Iterator[tuple[Ints, Ints]]:
    """The two seats' scores for each sum, largest first."""
    for total in reversed(range(2 * target - 1)):
        first = np.arange(max(0, total - target + 1), min(total, target - 1) + 1)
        yield first, total - first


def rounds(course: Course, seats: Sequence[Plans]) -> Iterator[tuple[float, float]]:
    """For each turn: the chance that the game ends with it, and that it goes on."""
    target, begun = course.target, np.zeros((course.ceiling + 1,) * 2)
    begun[course.starting_scores] = 1
    ends = [plans.ends.of_seat(seat) for seat, plans in enumerate(seats)]
    for seat in cycle(range(2)):
        ended, begun[:, target:] = begun[:, target:].sum(), 0  # Those were last turns.
        own, other = map(np.ascontiguousarray, begun.nonzero())
        often, begun = begun[own, other], np.zeros_like(begun)
        busts = often * (1 - kernel.brought(ends[seat], own, other, begun)[1]).clip(0)
        kernel.spread(ends[seat], own, other, often, begun)
        begun[other, own] += busts
        if not course.has_last_turn(1 - seat):
            ended, begun[:, target:] = ended + begun[:, target:].sum(), 0
        yield float(ended), float(begun.sum())


class Pairing:
    def __init__(self, course: Course, seats: Sequence[Plans]) -> None:
        self._course, target = course, course.target
        self._ends = seats[0].ends.of_seat(0), seats[1].ends.of_seat(1)
        last_turns = course.has_last_turn(0), course.has_last_turn(1)
        width = course.ceiling + 1 if any(last_turns) else target
        count, parts = WIPES + 2 * target * course.has_wipes, []
        step = max(WIPES, _FIGURES_AT_ONCE // (target * width))
        for lowest in range(0, count, step):
            starts = np.zeros((2, target, width, min(step, count - lowest)))
            for first in reversed(range(width if last_turns[1] else target)):
                kernel.pairing(self._ends, last_turns, first, lowest, starts)
            # The chain's last state is the first seat's turn at 0-0, where long games return.
            chain = [starts[1, ::-1, 0], starts[0, ::-1, 0]]
            parts.append(np.vstack([*chain, starts[0][course.starting_scores]]))
        figures = np.hstack(parts)
        self._opening, self._wiped = figures[-1, :WIPES], figures[-1, WIPES:]
        if course.has_wipes:
            moves, ends = figures[:-1, WIPES:], figures[:-1, :WIPES]
            self._chain = Reduction(moves, ends, len(moves), len(moves), 0.0)
            self._opening = self._opening + self._wiped @ self._chain.ends

    def tally(self) -> Tally:
        chances, turns = self._opening[:TURNS].clip(0, 1).tolist(), float(self._opening[TURNS])
        endings = dict(zip((won_by(0), won_by(1), won_by(0, 1), UNFINISHED), chances, strict=True))
        return Tally.of_wins(endings, np.inf if endings[UNFINISHED] else turns)

    def after_wipes(self) -> AfterWipes:
        first, second, *shared = self._chain.ends[-1, :TURNS]
        score, rest = first + sum(shared) / 2, second + sum(shared) / 2
        gains = np.array([[rest], [-score], *[[(rest - score) / 2]] * 2])
        above = self._chain.before_a_later_state[:, :TURNS] @ gains
        above[-1] = 0  # Each state's score, above that of the last.
        worths = self._chain.summed(above)[::-1, 0].reshape(2, -1)
        level = worths[1, 0] / 2
        return AfterWipes(worths - level, rest - level, -score - level)

    def turns_begun(self) -> Floats:
        """(mover, its score, the other's): how often in a game a turn begins there."""
        course, target = self._course, self._course.target
        begun, arrivals = np.zeros((2, 2, course.ceiling + 1, course.ceiling + 1))
        if course.has_wipes:
            arrivals[:, :target, 0] = self._chain.visits(self._wiped)[::-1].reshape(2, -1)
        arrivals[0][course.starting_scores] += 1
        for first, second in reversed(list(diagonals(target))):
            at = (first, second), (second, first)
            no_bust = [kernel.brought(self._ends[n], *at[n], begun[0])[1] for n in range(2)]
            either = no_bust[0] + no_bust[1] * (1 - no_bust[0])
            for seat in range(2):
                passed = arrivals[1 - seat][at[1 - seat]] * (1 - no_bust[1 - seat])
                come = arrivals[seat][at[seat]] + passed
                begun[seat][at[seat]] = come / np.where(either, either, np.inf)
            for seat in range(2):
                kernel.spread(
                    self._ends[seat], *at[seat], begun[seat][at[seat]], arrivals[1 - seat]
                )
        for seat in filter(course.has_last_turn, range(2)):
            begun[seat, :target, target:] = arrivals[seat, :target, target:]
        return np.asarray(begun)
