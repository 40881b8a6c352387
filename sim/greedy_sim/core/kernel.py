"""The compiled loops that play tables. Their plain twins are in the tests."""

import numpy as np
from numba.cpython.unsafe.numbers import trailing_zeros

from greedy_sim.core.arrays import Array, Ints
from greedy_sim.core.compiling import compiled

WHAT = "the loops that play games"
LANES = 2_048
"""Draws that are made together, so that their arrays stay in the nearest cache."""
TURN, BEGUN, IN_USE, PLAYING, TURNS_PLAYED = range(5)
"""The counters of a race."""
_GAMMA = np.uint64(0x9E3779B97F4A7C15)
_U = np.uint64  # An unsigned index is not checked for being negative.
LOTTERY = "Tuple((i2[::1], i4[::1], i8[::1], i4[::1], i8, i8))"
_PER_GAME = "Tuple((i2[::1], i8[::1], i8[:, ::1]))"

Tickets = tuple[Ints, Ints, Ints, Ints, int, int]
"""`Lottery.arrays`"""


@compiled("u8(u8, u8)")
def random_word(key: np.uint64, number: np.uint64) -> np.uint64:
    """Steele, Lea and Flood's SplitMix64. Any word can be had without those before it."""
    word = key + number * _GAMMA
    word = (word ^ word >> _U(30)) * _U(0xBF58476D1CE4E5B9)
    word = (word ^ word >> _U(27)) * _U(0x94D049BB133111EB)
    return word ^ word >> _U(31)


@compiled(f"void(i4[::1], i4[::1], {LOTTERY}, u8, u8, u8[:, ::1])")
def _draw_lanes(
    rows: Ints, drawn: Ints, lottery: Tickets, key: np.uint64, first: np.uint64, spare: Array
) -> None:
    """One random byte settles a draw, unless its cell is split. Those wait for a second pass."""
    cells, lasts, ends, values, cell_bits, more_bits = lottery
    count, bits, more, words, marks = (
        _U(len(rows)),
        _U(cell_bits),
        _U(more_bits),
        spare[0],
        spare[1],
    )
    random_bytes, is_split = words.view(np.uint8), marks.view(np.uint8)
    for n in range((count + _U(7)) // _U(8)):
        words[n] = random_word(key, first // _U(8) + n)
    for n in range(count if bits < 8 else _U(0)):
        random_bytes[n] >>= _U(8) - bits
    for n in range(count):
        drawn[n] = cells[_U(np.uint32(rows[n])) << bits | _U(random_bytes[n])]
    for n in range(count):
        is_split[n] = drawn[n] < 0
    for group in range((count + _U(63)) // _U(64)):
        splits = _U(0)  # A bit for each of 64 draws, as a branch for each would cost too much.
        for word in range(_U(8)):
            splits |= marks[group * _U(8) + word] << word
        while splits:
            bit, splits = _U(trailing_zeros(splits)), splits & splits - _U(1)
            lane = group * _U(64) + bit % _U(8) * _U(8) + bit // _U(8)
            if lane < count:
                cell = _U(rows[lane]) << bits | _U(random_bytes[lane])
                ticket = np.int64(cell << more | random_word(~key, first + lane) >> _U(64) - more)
                outcome = _U(lasts[cell])
                if outcome:  # Most split cells hold two, so one step is taken without a branch.
                    outcome -= _U(ends[outcome - _U(1)] > ticket)
                while outcome and ends[outcome - _U(1)] > ticket:
                    outcome -= _U(1)
                drawn[lane] = values[outcome]


@compiled(f"void(i4[::1], i4[::1], {LOTTERY}, u8)")
def draw(rows: Ints, drawn: Ints, lottery: Tickets, key: np.uint64) -> None:
    spare = np.zeros((2, LANES // 8), np.uint64)
    for first in range(0, len(rows), LANES):
        last = first + LANES
        _draw_lanes(rows[first:last], drawn[first:last], lottery, key, _U(first), spare)


@compiled(f"void(i4[:, ::1], i8, i8, i8, i8, i8[::1], {_PER_GAME})")
def _record(
    lanes: Ints, lane: int, seats: int, turn: int, ended: int, endings: Ints, rows: tuple[Ints, ...]
) -> None:
    """Enter one game, which has `ended` with the best scores winning, or else is unfinished."""
    best, ending, game = 0, 0, lanes[seats + 1, lane]
    for seat in range(seats):
        best = max(best, lanes[seat, lane])
    for seat in range(seats):
        ending |= (ended & (lanes[seat, lane] == best)) << seat
    endings[ending] += 1
    if len(rows[0]):
        rows[0][game], rows[1][game] = ending, np.int32(turn + 1 - lanes[seats, lane])
        for seat in range(seats):
            rows[2][seat, game] = lanes[seat, lane]


@compiled("i8(i4[:, ::1], u1[::1], u1[::1], i4[::1], i8, i8, i8, b1)")
def _begin_games(
    lanes: Ints,
    live: Array,
    fresh: Array,
    starts: Ints,
    turn: int,
    begun: int,
    games: int,
    numbered: bool,
) -> int:
    """In every idle lane, while there are games left. Returns how many."""
    seats, count = len(starts), np.uint16(0)
    for n in range(len(live)):
        fresh[n] = live[n] ^ 1
        count = np.uint16(count + fresh[n])
    if numbered or begun + count > games:
        count = np.uint16(0)
        for n in range(len(live)):
            if fresh[n]:
                fresh[n], lanes[seats + 1, n] = begun + count < games, begun + count
                count = np.uint16(count + fresh[n])
    for row in range(seats + 1):
        lane, start = lanes[row], starts[row] if row < seats else np.int32(turn)
        for n in range(len(live)):
            lane[n] = start if fresh[n] else lane[n]
    for n in range(len(live)):
        live[n] |= fresh[n]
    return int(count)


@compiled("i8(i4[:, ::1], u1[::1])")
def _close_up(lanes: Ints, live: Array) -> int:
    """Move the games in play to the first lanes. Returns how many they are."""
    kept = 0
    for n in range(len(live)):
        if live[n]:
            for row in range(len(lanes)):
                lanes[row, kept] = lanes[row, n]
            live[kept], kept = 1, kept + 1
    return kept


@compiled("void(i4[:, ::1], i8, i8, i4[::1])")
def _best_score(lanes: Ints, seats: int, left_out: int, best: Ints) -> None:
    for n in range(len(best)):
        best[n] = 0
    for seat in range(seats):
        scores = lanes[seat]
        for n in range(len(best) * (seat != left_out)):
            best[n] = max(best[n], scores[n])


@compiled(
    f"void(UniTuple(i4[:, ::1], 8), UniTuple({LOTTERY}, 8), i4[::1], i4[::1], UniTuple(i8, 4), "
    f"u8, i4[:, ::1], u1[::1], i8[::1], i8[::1], {_PER_GAME})"
)
def race(
    row_of: tuple[Ints, ...],
    lotteries: tuple[Tickets, ...],
    starts: Ints,
    deciders: Ints,
    limits: tuple[int, int, int, int],
    key: np.uint64,
    lanes: Ints,
    live: Array,
    counters: Ints,
    endings: Ints,
    per_game: tuple[Ints, ...],
) -> None:
    """Go on with races between tables, a whole turn in one draw, until `last_turn`.

    A lane holds one game at a time: each seat's score, the turn that it began on, and its number.
    All lanes have the same mover, and idle ones draw too, so that the loops have no branches.
    `row_of[seat]` is by its score and the leader's, or empty if a score is its own row.
    `deciders` is `Course.deciders`.
    """
    (games, target, most_turns, last_turn), seats = limits, len(starts)
    rows, best = np.empty(LANES, np.int32), np.empty(LANES, np.int32)
    over, spare = np.empty(LANES, np.uint8), np.zeros((2, LANES // 8), np.uint64)
    begun, used, playing = counters[BEGUN], counters[IN_USE], counters[PLAYING]
    goal, numbered = np.int32(target), len(per_game[0]) > 0
    for turn in range(counters[TURN], last_turn):
        mover = turn % seats
        if not mover and begun < games:
            new = _begin_games(lanes, live[:used], over, starts, turn, begun, games, numbered)
            begun, playing = begun + new, playing + new
        if begun == games and 2 * playing <= used:
            used = _close_up(lanes, live[:used])
        if not used:
            break
        own, table, decider = lanes[mover], row_of[mover], deciders[mover]
        for n in range(used):
            rows[n] = min(own[n], np.int32(goal - 1))
        if table.size:
            _best_score(lanes, seats, mover, best[:used])
            for n in range(used):
                rows[n] = table[_U(rows[n]), _U(min(best[n], table.shape[1] - 1))]
        _draw_lanes(rows[:used], own[:used], lotteries[mover], key, _U(turn * LANES), spare)
        counters[TURNS_PLAYED] += playing
        if decider == seats:
            _best_score(lanes, seats, -1, best[:used])
        deciding = best if decider == seats else lanes[decider]
        ended = np.uint16(0)
        for n in range(used * (decider >= 0)):
            over[n] = live[n] & (deciding[n] >= goal)
            live[n] ^= over[n]
            ended = np.uint16(ended + over[n])
        playing -= ended
        if decider == mover and not numbered:
            endings[1 << mover] += ended
        else:
            for n in range(used * (ended > 0)):
                if over[n]:
                    _record(lanes, n, seats, turn, 1, endings, per_game)
        for n in range(used * (turn + 1 >= most_turns)):
            if live[n] and np.int32(turn + 1 - lanes[seats, n]) >= most_turns:
                _record(lanes, n, seats, turn, 0, endings, per_game)
                live[n], playing = 0, playing - 1
    counters[TURN], counters[BEGUN] = last_turn, begun
    counters[IN_USE], counters[PLAYING] = used, playing
