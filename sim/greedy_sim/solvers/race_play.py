"""Optimal play and best responses: policy iteration on one diagonal of scores at a time."""

import math
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from greedy_sim.core.arrays import Array, Bools, Floats, Ints
from greedy_sim.errors import GreedySimError
from greedy_sim.files import progress
from greedy_sim.solvers.races import AfterWipes, Plans, Race, Wipes, diagonals, until_no_bust

TIE = 1e-14
_SETTLED = 1e-13
_FREE_PASSES, _MOST_PASSES = 8, 200
_MOST_ROUNDS = 100

TableOf = Callable[[Callable[[int, Ints, Ints], Bools]], Any]
"""Makes a table from whether to hold at a score, for each opponent's score and pot."""


class BestPlay:
    """What each turn is worth to one side that plays as well as it can, given what wipes are.

    A worth is that side's win chance, plus `after.loss`.
    """

    def __init__(
        self, rules: Race, against: Plans | None, after: AfterWipes, table_of: TableOf
    ) -> None:
        self.rules, self.after = rules, after
        target = rules.target
        # Within a turn only score plus pot matters, so flips are worked out on that total. A wipe
        # is one more face, which leads to the last row.
        totals = np.arange(target)[:, None] + rules.points
        totals = np.pad(totals, [(0, 0), (0, bool(rules.wipe_chance))], constant_values=-1)
        in_a_run = (np.diff(totals) == 1).all()  # Then their rows need no copying.
        self._after_flip = [slice(row[0], row[-1] + 1) if in_a_run else row for row in totals]
        self._chances = np.append(rules.chances, ([rules.wipe_chance] if rules.wipe_chance else []))
        # Both are (mover's score, other's score).
        self.my_turn, self.their_turn = np.zeros((2, target, target + 1))
        self.my_turn[:, target], self.their_turn[:, target] = after.loss, after.win
        buffer = np.empty(3 * (target + rules.points[-1] + 1) * target, complex)
        with progress.task("Solving", target**2) as task:
            for score, opponent in diagonals(target):
                self._solve_diagonal(score, opponent, against, buffer)
                task.done += len(score)
        self.table = table_of(partial(self._holds, buffer))

    def _solve_diagonal(
        self, score: Ints, opponent: Ints, against: Plans | None, buffer: Array
    ) -> None:
        # A way to play a turn comes down to two figures: the chance that it is no bust, and the
        # worth that it brings then. The first guess at a bust's worth is the plane through three
        # neighbours, which is close enough to save a pass.
        last, theirs = self.rules.target - 1, self.their_turn
        more, further = np.minimum(score + 1, last), np.minimum(opponent + 1, last)
        plane = theirs[opponent, more] + theirs[further, score] - theirs[further, more]
        bust: Floats = np.clip(plane, self.after.loss, self.after.win)
        brings, no_bust = np.zeros((2, len(score)))
        if against:
            plan, outcomes = against.plan_of[opponent, score], against.outcomes
            chances, wipes = outcomes.chances[plan], outcomes.wipes[plan]
            total = np.minimum(opponent[:, None] + outcomes.gains[plan], self.rules.target)
            their_no_bust = chances.sum(axis=1) + wipes
            they_bring = (chances * self.my_turn[score[:, None], total]).sum(axis=1)
            they_bring += wipes * self.after.mine[score]
        for attempt in range(_MOST_PASSES):
            best = self._turn(int(score[0]), opponent, bust, buffer)[1][
                score, np.arange(len(score))
            ]
            above_bust, best_no_bust = best.real, best.imag
            margin = _SETTLED * self._scale(no_bust, brings, no_bust * bust)
            better = above_bust - (brings - no_bust * bust) > margin
            if not attempt:
                better[:] = True
            elif not better.any():
                return
            elif attempt > _FREE_PASSES and not against:
                # Both sides changing at once is quick, but could go round in a circle.
                better &= (score <= opponent) | ~better[::-1]
            brings = np.where(better, above_bust + best_no_bust * bust, brings)
            no_bust = np.where(better, best_no_bust, no_bust)
            if not against:
                their_no_bust, they_bring = no_bust[::-1], -brings[::-1]
            bust = until_no_bust(they_bring, their_no_bust, brings, no_bust)
            self.their_turn[opponent, score] = bust
            self.my_turn[score, opponent] = brings + (1 - no_bust) * bust

    def _scale(self, usual: Floats | float, one: Floats, other: Floats) -> Floats | float:
        """Of rounding errors. With wipes, a game may hang on differences far below 1e-16."""
        return np.minimum(usual, 8 * (abs(one) + abs(other))) if self.rules.wipe_chance else usual

    def _turn(
        self, lowest: int, opponent: Ints, bust: Floats, buffer: Array | None
    ) -> tuple[Array, Array]:
        """Holding and flipping at each (total, position), from the total `lowest` up.

        The real part is the worth above a bust's, and the imaginary part the chance of no bust.
        numpy orders complex numbers by their real part, so one `maximum` chooses the move and
        carries both figures along. This loop is most of the time that solving takes, so it works
        in `buffer`, if there is one: fresh memory would cost as much as the arithmetic.
        """
        target = self.rules.target
        certain = 1j  # As the chance of no bust.
        no_bust = certain - bust  # Added to a worth, it gives both figures for a turn that is over.
        shape = 3, target + self.rules.points[-1] + 1, len(opponent)
        buffer = np.empty(math.prod(shape), complex) if buffer is None else buffer
        holding, flipping, best = buffer[: math.prod(shape)].reshape(shape)
        np.add(self.their_turn[opponent, lowest:target].T, no_bust, out=holding[lowest:target])
        best[target:-1] = self.after.win + no_bust
        best[-1] = self.after.theirs[opponent] + no_bust
        best_parts, flipping_parts = best.view(float), flipping.view(float)
        for total in range(target - 1, lowest - 1, -1):
            after = best_parts[self._after_flip[total]]
            np.einsum("f,fp->p", self._chances, after, out=flipping_parts[total])  # No BLAS.
            np.maximum(holding[total], flipping[total], out=best[total])
        return holding[:target], flipping[:target]

    def _worths(self, score: int, buffer: Array | None = None) -> tuple[Floats, Floats]:
        bust = self.their_turn[:, score]
        holding, flipping = self._turn(score, np.arange(self.rules.target), bust, buffer)
        return (holding.real[score:] + bust).T, (flipping.real[score:] + bust).T

    def choices(self, score: int) -> tuple[Floats, Floats]:
        """(opponent, pot): the win chance on holding, and on flipping and then playing best."""
        holding, flipping = self._worths(score)
        return holding - self.after.loss, flipping - self.after.loss

    def _holds(self, buffer: Array, score: int, opponent: Ints, pot: Ints) -> Bools:
        holding, flipping = self._worths(score, buffer)
        # A tie goes to holding: too little to see could still add up over a wait for a lucky turn.
        return (holding >= flipping - TIE * self._scale(1.0, holding, flipping))[opponent, pot]


def best_play(rules: Race, against: Plans | None, table_of: TableOf) -> BestPlay:
    """With wipes, the best play for what they are worth and their exact worth under it take turns.

    That is policy iteration, and it ends at play that is best by its own exact values.
    """
    nothing = np.zeros(rules.target)
    best, tried = BestPlay(rules, against, AfterWipes(nothing, nothing), table_of), set[bytes]()
    for _ in range(_MOST_ROUNDS if rules.wipe_chance else 0):
        before, after = best, Wipes(best.table, against or best.table).values()
        circling = best.table.fingerprint in tried
        tried.add(best.table.fingerprint)
        best = BestPlay(rules, against, after, table_of)
        gain = abs(best.my_turn[:, 0] - after.mine).max()
        if best.table.fingerprint == before.table.fingerprint or (circling and gain < _SETTLED):
            return best
        if circling:  # Two sides that change at once can do that, so go only half way.
            halfway = ((new + old) / 2 for new, old in zip(after, before.after, strict=True))  # type: ignore[operator]
            best = BestPlay(rules, against, AfterWipes(*halfway), table_of)
    if rules.wipe_chance:
        raise GreedySimError(f"No solution for {rules} could be found to within 1e-9.")
    return best
