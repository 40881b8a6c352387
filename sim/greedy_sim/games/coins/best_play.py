"""Optimal play and best responses: policy iteration on one diagonal of scores at a time."""

import math
from functools import partial

import numpy as np

from greedy_sim import progress
from greedy_sim.core.arrays import Array, Bools, Floats, Ints
from greedy_sim.errors import GreedySimError
from greedy_sim.games.coins.pairings import AfterWipes, Wipes, diagonals, until_no_bust
from greedy_sim.games.coins.rules import CoinsRules, flip
from greedy_sim.games.coins.table import CoinsTable

TIE = 1e-14
_SETTLED = 1e-13
_FREE_PASSES, _MOST_PASSES = 8, 200
_MOST_ROUNDS = 100


class BestPlay:
    """What each turn is worth to one side that plays as well as it can, given what wipes are.

    A worth is that side's win chance, plus `after.loss`.
    """

    def __init__(self, rules: CoinsRules, against: CoinsTable | None, after: AfterWipes) -> None:
        self.rules, self.after = rules, after
        target = rules.target
        # Within a turn only score plus pot matters, so flips are worked out on that total. A wipe
        # is one more face, which leads to the last row.
        totals = flip(rules, np.array(0), np.arange(target)[:, None], rules.points)[0]
        totals = np.pad(totals, [(0, 0), (0, bool(rules.wipe))], constant_values=-1)
        in_a_run = (np.diff(totals) == 1).all()  # Then their rows need no copying.
        self._after_flip = [slice(row[0], row[-1] + 1) if in_a_run else row for row in totals]
        self._chances = np.append(rules.chances, [rules.wipe_chance] * bool(rules.wipe))
        # Both are (mover's score, other's score).
        self.my_turn, self.their_turn = np.zeros((2, target, target + 1))
        self.my_turn[:, target], self.their_turn[:, target] = after.loss, after.win
        room = np.empty(3 * (target + rules.points[-1] + 1) * target, complex)
        with progress.task("Solving", target**2) as task:
            for score, opponent in diagonals(target):
                self._solve_diagonal(score, opponent, against, room)
                task.done += len(score)
        self.table = CoinsTable.of(rules, partial(self._holds, room))

    def _solve_diagonal(
        self, score: Ints, opponent: Ints, against: CoinsTable | None, room: Array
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
            best = self._turn(int(score[0]), opponent, bust, room)[1][score, np.arange(len(score))]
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
        return np.minimum(usual, 8 * (abs(one) + abs(other))) if self.rules.wipe else usual

    def _turn(
        self, lowest: int, opponent: Ints, bust: Floats, room: Array | None
    ) -> tuple[Array, Array]:
        """Holding and flipping at each (total, position), from the total `lowest` up.

        The real part is the worth above a bust's, and the imaginary part the chance of no bust.
        numpy orders complex numbers by their real part, so one `maximum` chooses the move and
        carries both figures along. This loop is most of the time that solving takes, so it works
        in `room`, if there is one: fresh memory would cost as much as the arithmetic.
        """
        target, sure = self.rules.target, 1j - bust
        shape = 3, target + self.rules.points[-1] + 1, len(opponent)
        room = np.empty(math.prod(shape), complex) if room is None else room
        holding, flipping, best = room[: math.prod(shape)].reshape(shape)
        np.add(self.their_turn[opponent, lowest:target].T, sure, out=holding[lowest:target])
        best[target:-1], best[-1] = self.after.win + sure, self.after.theirs[opponent] + sure
        best_parts, flipping_parts = best.view(float), flipping.view(float)
        for total in range(target - 1, lowest - 1, -1):
            after = best_parts[self._after_flip[total]]
            np.einsum("f,fp->p", self._chances, after, out=flipping_parts[total])  # No BLAS.
            np.maximum(holding[total], flipping[total], out=best[total])
        return holding[:target], flipping[:target]

    def _worths(self, score: int, room: Array | None = None) -> tuple[Floats, Floats]:
        bust = self.their_turn[:, score]
        holding, flipping = self._turn(score, np.arange(self.rules.target), bust, room)
        return (holding.real[score:] + bust).T, (flipping.real[score:] + bust).T

    def choices(self, score: int) -> tuple[Floats, Floats]:
        """(opponent, pot): the win chance on holding, and on flipping and then playing best."""
        holding, flipping = self._worths(score)
        return holding - self.after.loss, flipping - self.after.loss

    def _holds(self, room: Array, score: int, opponent: Ints, pot: Ints) -> Bools:
        holding, flipping = self._worths(score, room)
        # A tie goes to holding: too little to see could still add up over a wait for a lucky turn.
        return (holding >= flipping - TIE * self._scale(1.0, holding, flipping))[opponent, pot]


def best_play(rules: CoinsRules, against: CoinsTable | None) -> BestPlay:
    """With wipes, the best play for what they are worth and their exact worth under it take turns.

    That is policy iteration, and it ends at play that is best by its own exact values.
    """
    nothing = np.zeros(rules.target)
    best, tried = BestPlay(rules, against, AfterWipes(nothing, nothing)), set[bytes]()
    for _ in range(_MOST_ROUNDS if rules.wipe else 0):
        before, after = best, Wipes(best.table, against or best.table).values()
        circling = best.table.fingerprint in tried
        tried.add(best.table.fingerprint)
        best = BestPlay(rules, against, after)
        gain = abs(best.my_turn[:, 0] - after.mine).max()
        if best.table.fingerprint == before.table.fingerprint or (circling and gain < _SETTLED):
            return best
        if circling:  # Two sides that change at once can do that, so go only half way.
            halfway = ((new + old) / 2 for new, old in zip(after, before.after, strict=True))  # type: ignore[operator]
            best = BestPlay(rules, against, AfterWipes(*halfway))
    if rules.wipe:
        raise GreedySimError(f"No solution for {rules} could be found to within 1e-9.")
    return best
