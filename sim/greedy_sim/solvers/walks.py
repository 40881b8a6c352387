"""One player's purse as a random walk that stops when either player is broke."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import as_strided

from greedy_sim.core.arrays import Floats, Ints
from greedy_sim.core.scoreboard import UNFINISHED, Tally, won_by
from greedy_sim.solvers.reduction import Reduction

_WIN, _LOSS, _ENDLESS, _ROUNDS = range(4)
_NEVER = 1e-100  # A way out that is less likely than this is none.


class Stakes(NamedTuple):
    """Two players bet at once, and what one gains the other loses. Purses are numbered from 0."""

    swings: Ints
    """(first player's bet, second's): what the first gains in a round."""
    purses: int
    """How many amounts a player can have. To leave them at either end is to end the game."""

    @property
    def reach(self) -> int:
        return int(abs(self.swings).max())

    def gains(self, seat: int) -> Ints:
        """(own bet, other's bet)"""
        return -self.swings.T if seat else self.swings

    def after_round(self, seat: int, values: Floats, win: float = 1.0) -> Floats:
        """(purse, own bet, other's bet): the value of where the round leads. Going broke is 0."""
        padded = np.concatenate([np.zeros(self.reach), values, np.full(self.reach, win)])
        before = self.reach + np.arange(self.purses)
        return np.asarray(padded.take(before[:, None, None] + self.gains(seat)))


class Walk:
    """Players who push each other towards the middle may never finish, hence state reduction."""

    def __init__(self, stakes: Stakes, seat: int, mixes: Floats, other_mixes: Floats) -> None:
        """Both mixes are (purse, bet), each by its own player's purse."""
        self._seat = seat
        purses, reach = np.arange(stakes.purses), stakes.reach
        steps = np.zeros((len(purses) + reach, 2 * reach + 1))  # (purse, reach + swing)
        band = steps[: len(purses)]
        for bet, swing in enumerate(stakes.gains(seat)):
            band[:, reach + swing] += mixes[:, bet, None] * other_mixes[::-1]
        money = purses[:, None] + np.arange(-reach, reach + 1)
        won, lost = money >= len(purses), money < 0
        ends = np.zeros((len(steps), 4))
        ends[: len(purses), _WIN] = (band * won).sum(axis=1)
        ends[: len(purses), _LOSS] = (band * lost).sum(axis=1)
        ends[:, _ROUNDS] = 1
        band[won | lost] = 0
        self._band, self._ending = band.copy(), ends[: len(purses), [_WIN, _LOSS]].sum(axis=1)
        # The same numbers as (from, to), without storing the zeros outside the band.
        size = steps.itemsize
        moves = as_strided(steps.ravel()[reach:], (len(steps),) * 2, (2 * reach * size, size))
        self._chain = Reduction(moves, ends, len(purses), reach, _NEVER)
        self._ends, self.traps = self._chain.ends, self._chain.traps

    @property
    def scores(self) -> Floats:
        """From each purse: the chance of winning, an endless game counting a half."""
        return self._ends[:, _WIN] + self._ends[:, _ENDLESS] / 2

    def tally(self, purse: int) -> Tally:
        win, loss, endless, rounds = self._ends[purse].tolist()
        endings = {won_by(self._seat): win, won_by(1 - self._seat): loss, UNFINISHED: endless}
        return Tally.of_wins(
            {end: min(n, 1.0) for end, n in endings.items()}, np.inf if endless else rounds
        )

    def visits(self, start: int) -> Floats:
        """The mean number of rounds played at each purse. An endless loop is counted once."""
        return self._chain.visits(1.0 * (np.arange(start + 1) == start))

    def rounds(self, start: int) -> Iterator[tuple[float, float]]:
        """For each round: the chance that the game ends with it, and that it ends later."""
        purses, width = self._band.shape
        after = (np.arange(purses)[:, None] + np.arange(width) - width // 2).clip(0, purses - 1)
        chances, can_end = 1.0 * (np.arange(purses) == start), 1 - self._ends[:purses, _ENDLESS]
        while True:
            ended = float(chances @ self._ending)
            chances = np.bincount(after.ravel(), (chances[:, None] * self._band).ravel(), purses)
            yield ended, float(chances @ can_end)
