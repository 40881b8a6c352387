"""How games ended: one batch as it is played, and the tally of many."""

from collections import Counter
from collections.abc import Sequence
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from greedy_sim.core.arrays import Array, Bools, Ints

UNFINISHED = 0
"""An ending is the set of seats that share the win, with a bit for each; this is the empty set."""
HOUSE = 1
"""The seat that wins what the player of a solitaire loses."""


@cache
def won_by(*seats: int) -> int:
    return sum(1 << seat for seat in set(seats))


def by_seat(ending: Any, mover: Any, players: int) -> Any:
    """Endings that count from the mover, counted from the first seat. Numbers or arrays."""
    return ending if players == 1 else (ending << mover | ending >> players - mover) % 2**players


class Tally(NamedTuple):
    """Counts are whole numbers, so batches add up to the same in any order.

    An exact answer is the tally of one game, with chances in place of counts.
    """

    endings: dict[int, float]
    rounds: float
    """Of all the games together. Infinite for an exact game that may never end."""

    @property
    def games(self) -> float:
        return sum(self.endings.values())

    @property
    def unfinished(self) -> float:
        return self.endings.get(UNFINISHED, 0)

    def wins(self, seat: int) -> float:
        return self.endings.get(won_by(seat), 0)

    def draws(self, seat: int) -> float:
        return sum(n for end, n in self.endings.items() if end >> seat & 1 and end != won_by(seat))

    def score(self, seat: int, if_unfinished: float) -> float:
        """The seat's share of the games, a tie being split evenly."""
        shares = (n / end.bit_count() for end, n in sorted(self.endings.items()) if end >> seat & 1)
        return min((sum(shares) + if_unfinished * self.unfinished) / self.games, 1.0)

    def plus(self, other: "Tally") -> "Tally":
        endings = {**other.endings}
        for ending, count in self.endings.items():
            endings[ending] = endings.get(ending, 0) + count
        return Tally(endings, self.rounds + other.rounds)


class Scoreboard:
    """Counts games as they end and, if `per_game`, keeps a row for each."""

    def __init__(self, games: int, seats: int, per_game: bool = False) -> None:
        self.games = games
        self.per_game = per_game
        kept = games if per_game else 0
        self.ending = np.zeros(kept, np.int16)
        self.rounds = np.zeros(kept, np.int64)
        self.totals = np.zeros((max(seats, 2), kept), np.int64)  # (seat, game)
        self.extra: dict[str, Array] = {}  # Columns that only one game has.
        self._endings: Counter[int] = Counter()
        self._rounds = 0

    def record(
        self, ending: int, rounds: int | Ints, ended: Bools, games: Ints, totals: Sequence[Ints]
    ) -> int:
        """Enter the rows where `ended`, with each seat's total, and return how many they are."""
        count = int(np.count_nonzero(ended))
        if not count:
            return 0
        lengths = rounds if isinstance(rounds, int) else rounds[ended]
        self._endings[ending] += count
        self._rounds += count * lengths if isinstance(lengths, int) else int(lengths.sum())
        if self.per_game:
            (rows,) = ended.nonzero()
            which = games[rows]
            self.ending[which], self.rounds[which] = ending, lengths
            for seat, total in enumerate(totals):
                self.totals[seat, which] = total[rows]
        return count

    @property
    def tally(self) -> Tally:
        return Tally({**self._endings}, self._rounds)
