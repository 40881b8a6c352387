"""How games ended: one batch as it is played, and the tally of many."""

import copy
import math
from collections import Counter
from collections.abc import Sequence
from functools import cache
from operator import add
from typing import Any, NamedTuple

import numpy as np

from greedy_sim.core.arrays import Array, Bools, Floats, Ints

UNFINISHED = 0
"""An ending is the set of seats that share the win, with a bit for each; this is the empty set."""
UNKNOWN = -1
"""In place of the endings of an exact game for points, where they would take too long to find."""
HOUSE = 1
"""The seat that wins what the player of a solitaire loses."""


@cache
def won_by(*seats: int) -> int:
    return sum(1 << seat for seat in set(seats))


def by_seat(ending: Any, mover: Any, players: int) -> Any:
    """Endings that count from the mover, counted from the first seat. Numbers or arrays."""
    everyone = 2**players - 1
    return ending if players == 1 else (ending << mover | ending >> players - mover) & everyone


def best_totals(totals: Array) -> Ints:
    """The ending for each column of (seat, game) totals, of which more is better.

    A solitaire has nobody to beat, so it is a draw.
    """
    if len(totals) == 1:
        return np.full(totals.shape[1], won_by(0, HOUSE))
    totals = totals.round(9)  # 0.1 + 0.2 ties with 0.3.
    return np.asarray(2 ** np.arange(len(totals)) @ (totals == totals.max(axis=0)))


def unfinished_share(seats: int) -> float:
    """What an unfinished game of wins pays each seat. A solitaire counts as lost."""
    return 1 / seats if seats > 1 else 0.0


def shares_of(endings: Ints, seats: int) -> Floats:
    """Each seat's, of these games."""
    return np.array(
        [((endings >> seat & 1) / np.bitwise_count(endings)).sum() for seat in range(seats)]
    )


class Tally(NamedTuple):
    """An exact answer is the tally of one game, with chances in place of counts."""

    endings: dict[int, float]
    """In a game for points, the winners are those with the best total."""
    rounds: float
    """Of all the games together. Infinite for an exact game that may never end."""
    payoffs: Sequence[float]
    """Each seat's sum, over all the games."""
    squares: Sequence[float] = ()
    """The sum of each seat's squared payoffs, for points that were played for."""
    leading: Sequence[float] = ()
    """For points: each seat's share of the unfinished games, by who was ahead in them."""
    moves: Sequence[float] = ()
    """In a repeated game: how often each of the first seat's moves came out, then the second's."""

    @classmethod
    def of_wins(cls, endings: dict[int, float], rounds: float, seats: int = 2) -> "Tally":
        """A win pays 1, which a tie splits evenly."""
        counts, if_unfinished = sorted(endings.items()), unfinished_share(seats)
        payoffs = [
            sum(count * _share(ending, seat, if_unfinished) for ending, count in counts)
            for seat in range(seats)
        ]
        return cls(endings, rounds, payoffs)

    @property
    def games(self) -> float:
        return sum(self.endings.values())

    @property
    def unfinished(self) -> float:
        return self.endings.get(UNFINISHED, 0)

    def wins(self, seat: int) -> float:
        return math.nan if UNKNOWN in self.endings else self.endings.get(won_by(seat), 0)

    def draws(self, seat: int) -> float:
        return sum(n for end, n in self.endings.items() if end >> seat & 1 and end != won_by(seat))

    def win_share(self, seat: int) -> float:
        if_unfinished = unfinished_share(len(self.payoffs))
        if self.leading and self.unfinished:
            if_unfinished = self.leading[seat] / self.unfinished
        shares = (n * _share(end, seat, if_unfinished) for end, n in sorted(self.endings.items()))
        return math.nan if UNKNOWN in self.endings else sum(shares) / self.games

    def score(self, seat: int) -> float:
        """Its mean payoff."""
        return self.payoffs[seat] / self.games

    def plus(self, other: "Tally") -> "Tally":
        endings = {**other.endings}
        for ending, count in self.endings.items():
            endings[ending] = endings.get(ending, 0) + count
        sums = (
            list(map(add, mine, theirs)) for mine, theirs in zip(self[2:], other[2:], strict=True)
        )
        return Tally(endings, self.rounds + other.rounds, *sums)


def _share(ending: int, seat: int, if_unfinished: float) -> float:
    return if_unfinished if ending == UNFINISHED else (ending >> seat & 1) / ending.bit_count()


class Scoreboard:
    """Counts games as they end and, if `per_game`, keeps a row for each."""

    def __init__(self, games: int, seats: int, per_game: bool) -> None:
        self.games, self.per_game = games, per_game
        kept = games if per_game else 0
        self.ending = np.zeros(kept, np.int16)
        self.rounds = np.zeros(kept, np.int64)
        self.totals: Array = np.zeros((max(seats, 2), kept), np.int64)  # (seat, game)
        self.points: Floats | None = None
        """(seat, game): what has been paid so far, in a game for points."""
        self.leading: Floats = np.zeros(seats)
        self.has_no_mean = False
        """Whether our own limit has stopped a game for points, whose total is then unknown."""
        self.extra: dict[str, Array] = {}  # Columns that only one game has.
        self.moves: Floats = np.zeros(0)
        self.ledger: Any = None
        self._endings: Counter[int] = Counter()
        self._rounds, self._seats = 0, seats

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

    def add(self, endings: Ints, rounds: int) -> None:
        """Count games by their endings, for an engine that fills in any rows itself."""
        self._endings.update({end: count for end, count in enumerate(endings.tolist()) if count})
        self._rounds += rounds

    def repeated(self, games: int) -> "Scoreboard":
        """From a board of one game: that of so many games, which all went the same way."""
        board = copy.copy(self)
        board.games, board.leading, board.moves = games, self.leading * games, self.moves * games
        board._endings = Counter(dict.fromkeys(self._endings, games))
        board._rounds = self._rounds * games
        for name in "ending", "rounds", "totals", "points":
            if (rows := getattr(self, name)) is not None:
                setattr(board, name, rows.repeat(games, axis=-1))
        return board

    @property
    def tally(self) -> Tally:
        if self.points is None:
            return Tally.of_wins({**self._endings}, self._rounds, self._seats)
        # fsum rounds the same way on every processor.
        sums = [[math.fsum(row) for row in one.tolist()] for one in (self.points, self.points**2)]
        if self.has_no_mean:
            sums[0] = [math.nan] * len(self.points)
        more = self.leading.tolist(), self.moves.tolist()
        return Tally({**self._endings}, self._rounds, sums[0], sums[1], *more)
