"""The compiled loops that play tables. Their plain twins are in the tests."""

import numpy as np

from greedy_sim.core.arrays import Array, Bools, Ints
from greedy_sim.core.compiling import compiled

_STRIP = 2_048  # Draws whose random bytes are made together, and stay in the nearest cache.
_GAMMA = np.uint64(0x9E3779B97F4A7C15)
_U = np.uint64


@compiled("u8(u8, u8)")
def random_word(key: np.uint64, number: np.uint64) -> np.uint64:
    """Steele, Lea and Flood's SplitMix64. Any word can be had without those before it."""
    word = key + number * _GAMMA
    word = (word ^ word >> _U(30)) * _U(0xBF58476D1CE4E5B9)
    word = (word ^ word >> _U(27)) * _U(0x94D049BB133111EB)
    return word ^ word >> _U(31)


@compiled(
    *(
        f"void({n}[::1], {n}[::1], i2[::1], i4[::1], i8[::1], i4[::1], i8, i8, u8)"
        for n in ("i2", "i4")
    )
)
def draw(
    rows: Ints,
    drawn: Ints,
    cells: Ints,
    lasts: Ints,
    ends: Ints,
    values: Ints,
    cell_bits: int,
    more_bits: int,
    key: np.uint64,
) -> None:
    """The arrays are a `Lottery`'s. One byte settles a draw, unless its cell is split."""
    bits, spare_bits = _U(cell_bits), _U(more_bits)
    words, splits = np.empty(_STRIP // 8, np.uint64), np.empty(_STRIP, np.uint16)
    found, some_bytes = np.empty(_STRIP, np.uint32), words.view(np.uint8)
    last_row = np.uint32((_U(len(cells)) >> bits) - _U(1))
    for first in range(0, len(rows), _STRIP):
        these, theirs = rows[first : first + _STRIP], drawn[first : first + _STRIP]
        for n in range((len(these) + 7) // 8):
            words[n] = random_word(key, _U(first // 8 + n))
        for n in range(len(these)):
            found[n] = min(np.uint32(these[n]), last_row) << bits | some_bytes[n] >> _U(8) - bits
        count = _U(0)
        for n in range(_U(len(these))):  # A branch here would be mispredicted at every split.
            theirs[n] = value = cells[found[n]]
            splits[count] = n
            count += _U(value < 0)
        for place in splits[:count]:
            more = random_word(~key, _U(first + place)) >> _U(64) - spare_bits
            ticket, outcome = np.int64(_U(found[place]) << spare_bits | more), lasts[found[place]]
            while outcome and ends[outcome - 1] > ticket:
                outcome -= 1
            theirs[place] = values[outcome]


@compiled(*(f"{n}[::1]({n}[::1], b1[::1])" for n in ("i2", "i4")))
def kept(column: Array, wanted: Bools) -> Array:
    """`column[wanted]`, several times faster where `wanted` is as good as random."""
    some, count = np.empty(len(column) + 1, column.dtype), _U(0)
    for n in range(len(column)):
        some[count] = column[n]
        count += _U(wanted[n])
    return some[:count]
