"""Optimal play and best responses: policy iteration on one diagonal of scores at a time."""

from itertools import count

import numpy as np

from greedy_sim import progress
from greedy_sim.core.arrays import Array, Floats, Ints
from greedy_sim.games.coins.pairings import diagonals, until_someone_scores
from greedy_sim.games.coins.rules import CoinsRules, flip
from greedy_sim.games.coins.table import CoinsTable

_SETTLED = 1e-13
_FREE_PASSES = 8


class BestPlay:
    """Win chances at the start of each turn, when one side plays as well as it can."""

    def __init__(self, rules: CoinsRules, against: CoinsTable | None) -> None:
        self.rules = rules
        target = rules.target
        # Within a turn only score plus pot matters, so flips are worked out on that total.
        self._after_flip = flip(rules, np.array(0), np.arange(target)[:, None], rules.points)[0]
        self.mine = np.zeros((target, target + 1))  # (mover's score, other's): the mover's chance.
        self.theirs = np.zeros_like(self.mine) if against else self.mine
        with progress.task("Solving", target**2) as task:
            for score, opponent in diagonals(target):
                self._solve_diagonal(score, opponent, against)
                task.done += len(score)

    def _solve_diagonal(self, score: Ints, opponent: Ints, against: CoinsTable | None) -> None:
        # A way to play a turn comes down to two chances: that it scores, and that it scores and
        # goes on to win. The first guess at what a bust is worth comes from next door.
        bust: Floats = 1 - self.theirs[opponent, np.minimum(score + 1, self.rules.target - 1)]
        wins, scores = np.zeros((2, len(score)))
        if against:
            plan = against.plan_of[opponent, score]
            chances = against.outcomes.chances[plan]
            total = np.minimum(opponent[:, None] + against.outcomes.gains[plan], self.rules.target)
            they_score = chances.sum(axis=1)
            they_lose = (chances * self.mine[score[:, None], total]).sum(axis=1)
        for attempt in count():
            best = self._turn(int(score[0]), opponent, bust)[1][score, np.arange(len(score))]
            better = best.real - (wins - scores * bust) > _SETTLED * scores
            if not attempt:
                better[:] = True
            elif not better.any():
                return
            elif attempt > _FREE_PASSES and not against:
                # Both sides changing at once is quick, but could go round in a circle.
                better &= (score <= opponent) | ~better[::-1]
            wins = np.where(better, best.real + best.imag * bust, wins)
            scores = np.where(better, best.imag, scores)
            if not against:
                they_score, they_lose = scores[::-1], (scores - wins)[::-1]
            bust = until_someone_scores(they_lose, they_score, wins, scores)
            self.theirs[opponent, score] = 1 - bust
            self.mine[score, opponent] = wins + (1 - scores) * bust

    def _turn(self, lowest: int, opponent: Ints, bust: Floats) -> tuple[Array, Array]:
        """Holding and flipping at each (total, position), from the total `lowest` up.

        The real part is the win chance above that of a bust, and the imaginary part the chance of
        not going bust. numpy orders complex numbers by their real part, so one `maximum` chooses
        the move and carries both figures along.
        """
        target, chances = self.rules.target, self.rules.chances
        holding = (1 - bust + 1j) - self.theirs[opponent, :target].T
        flipping = np.zeros((target, len(opponent)), complex)
        best = np.empty((target + self.rules.points[-1], len(opponent)), complex)
        best[target:] = 1 - bust + 1j
        best_parts, flipping_parts = best.view(float), flipping.view(float)
        for total in range(target - 1, lowest - 1, -1):
            after = best_parts.take(self._after_flip[total], axis=0)
            np.einsum("f,fp->p", chances, after, out=flipping_parts[total])  # No BLAS in einsum.
            np.maximum(holding[total], flipping[total], out=best[total])
        return holding, flipping

    def choices(self, score: int) -> tuple[Floats, Floats]:
        """(opponent, pot): the win chance on holding, and on flipping and then playing best."""
        bust = 1 - self.theirs[:, score]
        holding, flipping = self._turn(score, np.arange(self.rules.target), bust)
        return (holding.real[score:] + bust).T, (flipping.real[score:] + bust).T
