"""The results of one batch of games."""

from typing import NamedTuple

import numpy as np

from greedy_sim.games.arrays import Array, Bools, Ints

FIRST, SECOND, UNFINISHED = range(3)


class Tally(NamedTuple):
    """Whole numbers only, so that batches add up to the same totals in any order."""

    first_wins: int = 0
    second_wins: int = 0
    unfinished: int = 0
    rounds: int = 0

    @property
    def games(self) -> int:
        return self.first_wins + self.second_wins + self.unfinished

    def plus(self, other: "Tally") -> "Tally":
        return Tally(*(a + b for a, b in zip(self, other, strict=True)))


class Scoreboard:
    """Counts games as they end and, if `per_game`, keeps a row for each."""

    def __init__(self, games: int, per_game: bool = False) -> None:
        self.games = games
        self.per_game = per_game
        kept = games if per_game else 0
        self.winner = np.zeros(kept, np.int64)
        self.rounds = np.zeros(kept, np.int64)
        self.totals = np.zeros((2, kept), np.int64)  # (seat, game)
        self.extra: dict[str, Array] = {}  # Columns that only one game has.
        self._counts = [0, 0, 0]
        self._rounds = 0

    def record(
        self, winner: int, rounds: int, ended: Bools, games: Ints, first: Ints, second: Ints
    ) -> int:
        """Enter the rows where `ended`, with each seat's total, and return how many they are."""
        count = int(np.count_nonzero(ended))
        self._counts[winner] += count
        self._rounds += count * rounds
        if self.per_game and count:
            (rows,) = ended.nonzero()
            which = games[rows]
            self.winner[which] = winner
            self.rounds[which] = rounds
            self.totals[:, which] = first[rows], second[rows]
        return count

    @property
    def tally(self) -> Tally:
        first_wins, second_wins, unfinished = self._counts
        return Tally(first_wins, second_wins, unfinished, self._rounds)
