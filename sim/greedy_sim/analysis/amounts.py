"""How a strategy's amount goes over many games, in memory that does not grow with them."""

from dataclasses import dataclass, field

import numpy as np

from greedy_sim.core.arrays import Array, Floats, Ints
from greedy_sim.core.ledger import Ledger
from greedy_sim.core.scoreboard import Scoreboard

MOST_STEPS = 512
"""Of a path. A longer game gives every second round, or every fourth, and so on."""
_MOST_WHOLE, _MOST_OTHERS = 2**20, 8_192  # Different values in a spread.
_CELLS = 2_048


@dataclass(frozen=True)
class Spread:
    """Some figures: how often each value came up. Too many are put on a fine grid."""

    values: Floats = field(default_factory=lambda: np.zeros(0))
    counts: Array = field(default_factory=lambda: np.zeros(0))
    mean: float = 0.0
    squares: float = 0.0
    """The sum of their squared distances from the mean. Like that, it knows of no grid."""

    @classmethod
    def of(cls, figures: Array) -> "Spread":
        if not len(figures):
            return cls()
        values, counts = np.unique(figures, return_counts=True)
        mean = float((values * counts).sum()) / len(figures)
        return cls(values, counts, mean, float(((values - mean) ** 2 * counts).sum()))

    @property
    def size(self) -> float:
        return float(self.counts.sum())

    def __add__(self, other: "Spread") -> "Spread":
        """The squares are joined as Chan, Golub and LeVeque show."""
        if not (self.size and other.size):
            return self if self.size else other
        values = np.concatenate([self.values, other.values])
        if len(values) > (_MOST_OTHERS if (values % 1).any() else 2 * _MOST_WHOLE):
            cell = 2 ** np.floor(np.log2(np.ptp(values) / _CELLS))  # Finer grids nest in it.
            values = np.floor(values / cell) * cell
        values, places = np.unique(values, return_inverse=True)
        counts = np.bincount(places, np.concatenate([self.counts, other.counts]))
        gap, share = other.mean - self.mean, other.size / (self.size + other.size)
        squares = self.squares + other.squares + gap**2 * self.size * share
        return Spread(values, counts, self.mean + gap * share, squares)

    def quantile(self, percent: int) -> float:
        """The least value that so many in 100 do not pass."""
        if not self.size:
            return np.nan
        return float(self.values[(100 * self.counts.cumsum()).searchsorted(percent * self.size)])

    def share_above(self, value: float) -> float:
        return float(self.counts[self.values > value].sum()) / self.size


@dataclass(frozen=True)
class Paths:
    """One strategy's games."""

    step: int
    """In rounds."""
    amounts: list[Spread]
    """At the start, and after each step. A game that has ended stays in, at its last amount."""
    lengths: Spread
    rounds_to_ruin: Spread
    drawdowns: Spread
    unfinished: int

    def __add__(self, other: "Paths") -> "Paths":
        step = max(self.step, other.step)
        steps = -(-max(one.step * (len(one.amounts) - 1) for one in (self, other)) // step)
        amounts = [self._at(n * step) + other._at(n * step) for n in range(steps + 1)]
        return Paths(
            step,
            amounts,
            self.lengths + other.lengths,
            self.rounds_to_ruin + other.rounds_to_ruin,
            self.drawdowns + other.drawdowns,
            self.unfinished + other.unfinished,
        )

    def _at(self, round: int) -> Spread:
        return self.amounts[min(round // self.step, len(self.amounts) - 1)]


class Trail(Ledger):
    """One seat's amounts in one batch."""

    def __init__(self, seat: int, games: int, seats: int) -> None:
        self._seat, self._step = seat, 1
        self._latest = np.full((MOST_STEPS + 1, games), np.nan)
        """(step, game): the last amount entered in that step, if any."""
        self._peaks, self._falls = np.full(games, -np.inf), np.zeros(games)

    def enter(self, seat: int, games: Ints, rounds: int | Ints, amounts: Array) -> None:
        if seat != self._seat:
            return
        while np.max(rounds) > MOST_STEPS * self._step:
            self._double_the_step()
        self._latest[-(-rounds // self._step), games] = amounts = amounts.round(9)
        self._peaks[games] = peaks = np.maximum(self._peaks[games], amounts)
        self._falls[games] = np.maximum(self._falls[games], peaks - amounts)

    def _double_the_step(self) -> None:
        earlier, later = self._latest[1::2], self._latest[2::2]
        self._latest[1 : 1 + len(later)] = np.where(np.isnan(later), earlier, later)
        self._latest[1 + len(later) :] = np.nan
        self._step *= 2

    def paths(self, board: Scoreboard, least_purse: int | None) -> Paths:
        """Once the board's games are over."""
        amounts, spreads = self._latest[0], []
        for latest in self._latest[: 1 - (-board.rounds.max() // self._step)]:
            amounts = np.where(np.isnan(latest), amounts, latest)
            spreads.append(Spread.of(amounts))
        ruins = board.rounds[amounts < (least_purse or -np.inf)]
        lengths, ruined, falls = map(Spread.of, (board.rounds, ruins, self._falls))
        return Paths(self._step, spreads, lengths, ruined, falls, int(board.tally.unfinished))
