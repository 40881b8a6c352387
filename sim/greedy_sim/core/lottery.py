"""Weighted draws from many distributions at once, at the cost of one look-up each."""

from functools import cache
from typing import Any

import numpy as np

from greedy_sim.core.arrays import Bools, Floats, Ints

_PRECISION = 44  # Bits of a chance that count, if the rest of an int64 holds the row.
_CELL_BITS = 22  # At most about 2**22 cells.
_MOST_BITS = 8
_SPLIT = -1
NO_LOTTERY = (*(np.zeros(0, kind) for kind in ("i2", "i4", "i8", "i4")), 0, 0)
"""In place of `Lottery.arrays`, where a kernel is to draw nothing from them."""


class Lottery:
    """Draws a value from a row's distribution.

    Each row is cut into equal cells. Nearly every cell lies within one value's share, so a few
    random bits and a look-up settle the draw. The rare cell that a boundary splits takes more
    bits and a short search, which keeps the chances true.
    """

    def __init__(self, values: Ints, chances: Floats, widths: Ints | None = None) -> None:
        """Both are (rows, choices), or flat with a width for each row. Values are 0 or more."""
        widths = np.full(len(values), values.shape[1]) if widths is None else widths
        rows = len(widths)
        self._bits = int(np.clip(_CELL_BITS - rows.bit_length(), 0, _MOST_BITS))
        precision = min(_PRECISION, 63 - rows.bit_length())
        self._spare_bits = precision - self._bits
        # Whole shares add up exactly. What rounding leaves over goes to each row's largest.
        starts, row = widths.cumsum() - widths, np.arange(rows).repeat(widths)
        chances = chances.ravel() / np.add.reduceat(chances.ravel(), starts)[row]
        shares = np.rint(chances * 2.0**precision).astype(np.int64)
        (largest,) = (shares == np.maximum.reduceat(shares, starts)[row]).nonzero()
        shares[largest[largest.searchsorted(starts)]] += 2**precision - np.add.reduceat(
            shares, starts
        )
        self._ends = shares.cumsum()
        self._values = values.astype(np.int32).ravel()
        end_cells = self._ends >> self._spare_bits
        # By cell: the outcome that its last ticket falls to, and its value if that is its only one.
        self._lasts = np.arange(len(shares), dtype=np.int32).repeat(np.diff(end_cells, prepend=0))
        self._cells = np.where(self._values < 2**15, self._values, _SPLIT).astype(np.int16)[
            self._lasts
        ]
        self._cells[end_cells[end_cells << self._spare_bits != self._ends]] = _SPLIT

    @property
    def arrays(self) -> tuple[Any, ...]:
        """For the kernel."""
        return self._cells, self._lasts, self._ends, self._values, self._bits, self._spare_bits

    def draw(self, rows: Ints, rng: np.random.Generator) -> Ints:
        """A value from each of `rows`."""
        drawn = np.empty(len(rows), np.int32)
        kernel().draw(np.require(rows, np.int32, ["C", "W"]), drawn, self.arrays, random_key(rng))
        return drawn

    def draw_in_numpy(self, rows: Ints, rng: np.random.Generator) -> Ints:
        """The same, for games that need no other compiled code and should not wait for it."""
        random_bytes = rng.bit_generator.random_raw(len(rows) // 8 + 1).view(np.uint8)
        cells = rows.astype(np.intp, copy=False) << self._bits
        cells |= random_bytes[: len(rows)] >> _MOST_BITS - self._bits
        drawn = self._cells.take(cells).astype(np.intp)
        (split,) = (drawn < 0).nonzero()
        if len(split):
            more_bits = rng.integers(2**self._spare_bits, size=len(split))
            tickets = cells[split] << self._spare_bits | more_bits
            drawn[split] = self._values[self._ends.searchsorted(tickets, "right")]
        return drawn


def happens(chance: float, times: int, rng: np.random.Generator) -> Bools:
    """Whether it does, each time. A random byte settles all but one in 256."""
    random_bytes = rng.bit_generator.random_raw(times // 8 + 1).view(np.uint8)[:times]
    below, rest = divmod(256 * chance, 1)
    happened = random_bytes < int(below)
    (close,) = (random_bytes == int(below)).nonzero()
    happened[close] = rng.random(len(close)) < rest
    return np.asarray(happened)


def random_key(rng: np.random.Generator) -> np.uint64:
    """The kernel makes all its random bits from one."""
    return np.uint64(rng.bit_generator.random_raw())


@cache
def kernel() -> Any:
    """It is slow to import, so that waits for the first draw."""
    import greedy_sim.core.kernel  # A statement, since only those are left out of an entry's time.

    return greedy_sim.core.kernel
