"""The compiled loops over one turn of a race. `numbers` and `chances` are `Turn.arrays`.

A turn ends with some total: the player's own score after a bust, and 0 after a wipe. A pick is a
row of `mixes`, which holds the chance of each of a node's moves.
"""

import numpy as np

from greedy_sim.core.arrays import Array, Floats, Ints
from greedy_sim.core.compiling import compiled
from greedy_sim.solvers.race.turn import BANK, WIPE

TIE = 1e-14
_WITHHELD = -9.0
_TURN = "UniTuple(i4[::1], 9), UniTuple(f8[::1], 2), UniTuple(i8, 3)"
_ENDS = "i4[::1], i4[::1], f8[::1], i8[::1], i8[::1]"
_U, _ONE = np.uint64, np.uint64(1)  # An unsigned index is not checked for being negative.

Numbers = tuple[Ints, ...]
Chances = tuple[Floats, Floats]
Limits = tuple[int, int, int]


@compiled("i8[:, ::1](i4[::1], i4[::1], i8, i8)")
def _rows_for(leads_to: Ints, gains: Ints, nodes: int, ceiling: int) -> Ints:
    """A node's values at a total are in the row `first + (total & mask)`; the last is the count.

    Only a node that a gain leads to needs more than the one total that is being worked on.
    """
    span = 1
    while span <= min(gains.max(), ceiling):
        span *= 2
    rows = np.zeros((2, nodes + 1), np.int64)
    rows[1, leads_to[(leads_to >= 0) & (gains > 0)]] = span - 1
    rows[0, 0] = ceiling + 2
    rows[0, 1:] = ceiling + 2 + np.cumsum(rows[1, :-1] + 1)
    return rows


@compiled(f"f8[::1]({_TURN}, i8[::1], f8[:, ::1], i2[:, :, ::1], f8[:, :, ::1])")
def best_turns(
    numbers: Numbers,
    chances: Chances,
    limits: Limits,
    own: Ints,
    after: Floats,
    picks: Ints,
    worths: Floats,
) -> Floats:
    """Several turns side by side, each from its `own` score, where ending with a total is worth
    `after[lane, total]`. Returns each one's worth above a bust's, and then its chance of no bust.

    Unless they are empty, `picks[lane, pot, node]` gets the best move, and
    `worths[lane, pot, choice]` the worth of each move above a bust's.
    """
    starts, first_choice, first_edge, leads_to, gains, only_banks, order, groups, cycles = numbers
    (start_chances, edge_chances), (ceiling, opening, ceiling_wins) = chances, limits
    lanes, (firsts, masks) = _U(len(own)), _rows_for(leads_to, gains, len(order), ceiling)
    # The first rows are for ending with each total. The one after those stays 0, as a bust.
    values, withheld = np.zeros((firsts[-1], 2 * len(own))), np.zeros((ceiling + 2, len(own)))
    for k in range(len(own)):
        for total in range(ceiling + 1):
            if total == own[k] or (own[k] == 0 and total < opening):
                withheld[total, k] = _WITHHELD
            else:
                values[total, k] = after[k, total] - after[k, own[k]]
                values[total, len(own) + k] = 1
    sums, best, found = np.empty(2 * len(own)), np.empty(2 * len(own)), np.zeros(2 * len(own))
    place, width = np.zeros(len(own)), lanes + lanes
    for total in range(ceiling - 1, own.min() - 1, -1):
        for group in range(len(cycles)):
            # A cycle is gone round until it settles. One of a single node is summed outright.
            changes, outright = 1, cycles[group] and groups[group + 1] - groups[group] == 1
            while changes:
                changes = 0
                for n in range(groups[group], groups[group + 1]):
                    node = _U(order[_U(n)])
                    first, last = _U(first_choice[node]), _U(first_choice[node + _ONE])
                    for j in range(lanes):
                        best[j] = _WITHHELD / 2
                    for choice in range(first, last):
                        for j in range(width):
                            sums[j] = 0
                        leaves = 1.0
                        for edge in range(_U(first_edge[choice]), _U(first_edge[choice + _ONE])):
                            then, to = min(total + gains[edge], ceiling), leads_to[edge]
                            if outright and to == order[n] and then == total:
                                leaves -= edge_chances[edge]
                                continue
                            if to < 0:
                                row = _U(then if to == BANK else 0)
                            elif then == ceiling:
                                row = _U(ceiling + 1 - ceiling_wins)
                            else:
                                row = _U(firsts[_U(to)] + (then & masks[_U(to)]))
                            chance = edge_chances[edge]
                            for j in range(width):
                                sums[j] += chance * values[row, j]
                        for j in range(width if leaves < 1 else _U(0)):
                            sums[j] *= 1 / leaves
                        row, move = (
                            _U(total if only_banks[choice] else ceiling + 1),
                            float(choice - first),
                        )
                        for j in range(lanes):
                            if sums[j] + withheld[row, j] > best[j] + TIE:
                                best[j], best[lanes + j], place[j] = sums[j], sums[lanes + j], move
                        for k in range(len(worths)):
                            worths[k, max(total - own[k], -1), choice] = sums[k]
                    row = _U(firsts[node] + (total & masks[node]))
                    for j in range(width if cycles[group] and not outright else _U(0)):
                        changes += abs(best[j] - values[row, j]) > 1e-15
                    for j in range(width):
                        values[row, j] = best[j]
                    for k in range(len(picks)):
                        picks[k, max(total - own[k], -1), node] = place[k]
                if outright:  # A move's own worth is for making it once, which takes another pass.
                    changes, outright = len(worths), False
        for k in range(len(own)):
            for n in range(len(starts) if own[k] == total else 0):
                row = _U(firsts[starts[n]] + (total & masks[starts[n]]))
                found[k] += start_chances[n] * values[row, k]
                found[len(own) + k] += start_chances[n] * values[row, len(own) + k]
    return found


@compiled(
    f"f8[:, ::1]({_TURN}, i8[::1], i2[:, :, ::1], i8[::1], i8[::1], f8[:, ::1], f8[:, :, ::1])"
)
def turn_ends(
    numbers: Numbers,
    chances: Chances,
    limits: Limits,
    own: Ints,
    picks: Ints,
    plans: Ints,
    kind_of: Ints,
    mixes: Floats,
    visits: Floats,
) -> Floats:
    """(lane, total): how turns end, but for busts, with `picks[plans[lane], pot, kind_of[node]]`.

    Unless it is empty, `visits[lane, pot, node]` gets how often each is met.
    """
    starts, first_choice, first_edge, leads_to, gains, _, order, groups, cycles = numbers
    (start_chances, edge_chances), (ceiling, opening, ceiling_wins) = chances, limits
    ends, flows = np.zeros((len(own), ceiling + 1)), np.zeros((ceiling, len(order)))
    for k in range(len(own)):
        for n in range(len(starts)):
            flows[0, starts[n]] += start_chances[n]
        pot = highest = 0
        while pot <= highest:
            for group in range(len(cycles) - 1, -1, -1):
                moved, least = 1.0, -1.0
                while moved > least:
                    moved = 0.0
                    for n in range(groups[group], groups[group + 1]):
                        node = order[n]
                        flow, flows[pot, node] = flows[pot, node], 0.0
                        if not flow:
                            continue
                        moved, pick = moved + flow, picks[plans[k], pot, kind_of[node]]
                        if len(visits):
                            visits[k, pot, node] += flow
                        for choice in range(first_choice[node], first_choice[node + 1]):
                            share = flow * mixes[pick, choice - first_choice[node]]
                            for edge in range(
                                first_edge[choice], first_edge[choice + 1] * (share > 0)
                            ):
                                then, to = min(own[k] + pot + gains[edge], ceiling), leads_to[edge]
                                if to >= 0 and then < ceiling:
                                    flows[then - own[k], to] += share * edge_chances[edge]
                                    highest = max(highest, then - own[k])
                                elif to < 0 or ceiling_wins:
                                    ends[k, 0 if to == WIPE else then] += share * edge_chances[edge]
                    least = max(least, moved * (1e-17 if cycles[group] else 1))
            flows[pot] = 0
            pot += 1
        ends[k, own[k] : own[k] + 1 if own[k] else max(opening, 1)] = 0
    return ends


@compiled(f"f8[:, ::1]({_ENDS}, f8[:, :, ::1])")
def brought(
    firsts: Ints, totals: Ints, chances: Floats, plans: Ints, other: Ints, after: Array
) -> Floats:
    """(lane, figure): the sum of `after[other, total]` over a plan's ends; last, their chance."""
    sums = np.zeros((len(plans), after.shape[2] + 1))
    for k in range(len(plans)):
        for end in range(firsts[plans[k]], firsts[plans[k] + 1]):
            for figure in range(after.shape[2]):
                sums[k, figure] += chances[end] * after[other[k], totals[end], figure]
            sums[k, -1] += chances[end]
    return sums


@compiled(f"void({_ENDS}, f8[::1], f8[:, ::1])")
def spread(
    firsts: Ints,
    totals: Ints,
    chances: Floats,
    plans: Ints,
    other: Ints,
    often: Floats,
    arrivals: Floats,
) -> None:
    """Add to `arrivals[other, total]` what comes of playing each plan so often."""
    for k in range(len(plans)):
        for end in range(firsts[plans[k]], firsts[plans[k] + 1]):
            arrivals[other[k], totals[end]] += often[k] * chances[end]
