"""Weighted draws from many distributions at once, at the cost of one look-up each."""

import numpy as np

from greedy_sim.core.arrays import Array, Floats, Ints

_PRECISION = 44  # Bits of a chance that count, if the rest of an int64 holds the row.
_CELL_BITS = 19  # At most about 2**19 cells, so that the look-up stays in cache.
_MOST_BITS = 12
_SPLIT = -1


class Lottery:
    """Draws a value from a row's distribution.

    Each row is cut into equal cells. Nearly every cell lies within one value's share, so a few
    random bits and a look-up settle the draw. The rare cell that a boundary splits takes more
    bits and a binary search, which keeps the chances true.
    """

    def __init__(self, values: Ints, chances: Floats, widths: Ints | None = None) -> None:
        """Both are (rows, choices), or flat with a width for each row. Values are 0 or more."""
        widths = np.full(len(values), values.shape[1]) if widths is None else widths
        rows = len(widths)
        self._bits = int(np.clip(_CELL_BITS - rows.bit_length(), 4, _MOST_BITS))
        precision = min(_PRECISION, 63 - rows.bit_length())
        # numpy is quickest on the narrowest types, and when it has none to convert.
        narrow = rows.bit_length() + _MOST_BITS - 1 <= 16
        self._bits -= narrow
        self._cell_type = np.uint16 if narrow else np.uint32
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
        self._values = values.astype(np.min_scalar_type(-1 - int(values.max()))).ravel()
        end_cells = self._ends >> self._spare_bits
        self._cells = self._values.repeat(np.diff(end_cells, prepend=0))
        self._cells[end_cells[end_cells << self._spare_bits != self._ends]] = _SPLIT

    def draw(self, rows: Ints, rng: np.random.Generator) -> Ints:
        """A value from each of `rows`. A row past the last gives an arbitrary value."""
        raw = rng.bit_generator.random_raw
        cell: Array = rows.astype(self._cell_type)
        cell <<= self._bits
        # The generator is the slowest step, so each of its words serves four draws.
        bits = raw((len(rows) + 3) // 4).view(np.uint16)[: len(rows)]
        bits >>= 16 - self._bits
        cell |= bits.astype(self._cell_type, copy=False)
        drawn = self._cells.take(cell, mode="clip")
        (split,) = (drawn == _SPLIT).nonzero()
        if split.size:
            ticket = np.left_shift(cell[split], self._spare_bits, dtype=np.int64)
            ticket += (raw(split.size) >> (64 - self._spare_bits)).view(np.int64)
            drawn[split] = self._values.take(self._ends.searchsorted(ticket, "right"), mode="clip")
        return drawn
