"""The compiled loop that plays hidden games between tables.

Some thousands of games go in step, so that their look-ups overlap, and no branch depends on luck.
"""

import numpy as np

from greedy_sim.core.arrays import Floats, Ints
from greedy_sim.core.compiling import compiled
from greedy_sim.core.kernel import LANES, LOTTERY, Tickets, draw, random_word

WHAT = "the loop that plays hidden games"
_U = np.uint64  # An unsigned index is not checked for being negative.
_TABLE = f"Tuple((u2[::1], {LOTTERY}))"
_SIGHTS = "Tuple((i4[:, ::1], i4[:, ::1], i4[::1]))"
_GRAPH = f"Tuple((UniTuple(i4[::1], 5), f8[:, ::1], {LOTTERY}))"

Table = tuple[Ints, Tickets]
"""`TurnTable.arrays`"""


@compiled(f"void(i4[::1], i4[::1], {_TABLE}, i4[::1], u8)")
def _choose(seen: Ints, made: Ints, table: Table, move_counts: Ints, key: np.uint64) -> None:
    places, lottery = table
    if len(places):
        for n in range(len(seen)):
            made[n] = places[_U(seen[n])]
    elif len(lottery[0]):
        draw(seen, made, lottery, key)
    else:
        for n in range(len(seen)):
            made[n] = (random_word(key, _U(n)) >> _U(20)) * _U(move_counts[_U(seen[n])]) >> _U(44)


@compiled(f"void(UniTuple({_TABLE}, 8), {_SIGHTS}, {_GRAPH}, i8, u8, i4[::1], i4[::1], f8[:, ::1])")
def play(
    tables: tuple[Table, ...],
    sights: tuple[Ints, Ints, Ints],
    graph: tuple[tuple[Ints, ...], Floats, Tickets],
    most_moves: int,
    key: np.uint64,
    codes: Ints,
    moves: Ints,
    points: Floats,
) -> None:
    """Play on from `codes`, which are as in `Graph.leads_to`, adding to each game's figures."""
    sight_of, strides, move_counts = sights
    (first_choice, pattern_of, first_outcome, leads_to, paid), payments, luck = graph
    spare = np.empty((6, LANES), np.int32)
    games, at, choices = spare[0], spare[1], spare[2]  # For each game that is still going.
    rows, asked, drawn = spare[3], spare[4], spare[5]
    draws = _U(0)
    for first in range(0, len(codes), LANES):
        live = np.int64(min(LANES, len(codes) - first))
        for n in range(live):
            games[n], at[n] = first + n, codes[first + n] >> 1
        for _ in range(most_moves):
            for n in range(live):
                choices[n] = first_choice[_U(at[n])]
            for seat in range(len(sight_of)):
                movers = _U(0)
                for n in range(live):
                    rows[movers], asked[movers] = n, sight_of[seat, _U(at[n])]
                    movers += _U(asked[movers] >= 0)
                draws += _U(1)
                _choose(asked[:movers], drawn, tables[seat], move_counts, random_word(key, draws))
                for n in range(movers):
                    choices[_U(rows[n])] += drawn[n] * strides[seat, _U(at[_U(rows[n])])]
            for n in range(live):
                asked[n] = pattern_of[_U(choices[n])]
            draws += _U(1)
            draw(asked[:live], drawn, luck, random_word(key, draws))
            for n in range(live):
                drawn[n] += first_outcome[_U(choices[n])]
            for n in range(live if len(paid) else 0):
                for seat in range(len(sight_of)):
                    points[_U(games[n]), seat] += payments[_U(paid[_U(drawn[n])]), seat]
            going = _U(0)
            for n in range(live):
                game, code = _U(games[n]), leads_to[_U(drawn[n])]
                codes[game], games[going], at[going] = code, game, code >> 1
                moves[game] += 1
                going += _U(code >= 0)
            live = np.int64(going)
            if not live:
                break
