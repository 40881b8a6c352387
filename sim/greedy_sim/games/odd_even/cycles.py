"""Rules of repetition and of no progress, as in chess, for games that would go on for ever."""

import math

import numpy as np

from greedy_sim.core.arrays import Bools, Ints

WINDOW = 200
"""In rounds. A game is endless once two windows in a row have been one cycle."""
LONGEST_CYCLE = 100
_GLANCE = 23
_LULL = 50  # Rounds in which no game ends. Until there is one, watching would only cost time.
_CROWD = 100  # Games. Fewer could all stand still by luck.


class Stalemate:
    """A crowd of games in which none ends, and no purse goes higher or lower than one has been.

    Under any fair share of chance, a crowd spreads twice as far in four times the rounds.
    """

    def __init__(self) -> None:
        self._reach, self._games = (math.inf, -math.inf), 0
        self._rounds = self._last_change = 0
        self.lull = 0
        """Rounds since a game ended."""

    def reached(self, money: Ints) -> bool:
        """Enter a round's purses."""
        self._rounds += 1
        self.lull, self._games = (self.lull + 1) * (len(money) == self._games), len(money)
        if len(money) < _CROWD or self.lull <= _LULL:
            self._last_change = self._rounds
            return False
        reach = min(self._reach[0], int(money.min())), max(self._reach[1], int(money.max()))
        if reach != self._reach:
            self._reach, self._last_change = reach, self._rounds
        return self._rounds >= max(4 * self._last_change, self._last_change + 2 * WINDOW)


class Cycles:
    def __init__(self, games: int) -> None:
        self._games, self._watched = games, 0
        self._purses = np.zeros((0, 0), np.int32)  # (round, game), of the last two windows.
        self._cycling = np.zeros(games, bool)
        self._escaped = False
        self._stalemate = Stalemate()

    def endless(self, games: Ints, money: Ints) -> Bools | None:
        """Enter a round's purses. At the end of a window, says which games are endless.

        If any game of the batch leaves a cycle that it has kept for a window, chance or learning
        is slowly at work, and from then on every game is spared.
        """
        if self._stalemate.reached(money):
            return np.ones(len(games), bool)
        if self._escaped or not (self._watched or self._stalemate.lull > _LULL):
            return None
        if not self._purses.size:
            self._column = np.zeros(self._games, np.intp)
            self._column[games] = np.arange(len(games))
            self._purses = np.full((2 * WINDOW, len(games)), -1, np.int32)
        row = self._watched % WINDOW
        self._watched += 1
        columns = self._column.take(games)
        self._purses[WINDOW + row, columns] = money
        if row < WINDOW - 1:
            return None
        purses = self._purses[:, columns]
        self._purses[:WINDOW] = self._purses[WINDOW:]
        endless = _periodic(purses)
        self._escaped = endless.sum() < self._cycling.sum()
        self._cycling[:] = False
        self._cycling[games] = _periodic(purses[WINDOW:]) & ~endless
        return None if self._escaped else endless


def _periodic(purses: Ints) -> Bools:
    """Whether each column of (round, game) repeats one cycle from top to bottom."""
    periodic = np.zeros(purses.shape[1], bool)
    for period in range(1, LONGEST_CYCLE + 1):
        # A few rows, from top to bottom, rule out nearly every column.
        agree = purses[period::_GLANCE] == purses[:-period:_GLANCE]
        (likely,) = (~periodic & agree.all(axis=0)).nonzero()
        if likely.size:
            some = purses.take(likely, axis=1)
            periodic[likely] = (some[period:] == some[:-period]).all(axis=0)
            if periodic.all():
                break
    return periodic
