"""The compiled loops over one turn of a race. `numbers` and `chances` are `Turn.arrays`.

A turn ends with some total: the player's own score after a bust, and 0 after a wipe. A pick is a
row of `mixes`, which holds the chance of each of a node's moves.
"""

import numpy as np

from greedy_sim.core.arrays import Floats, Ints
from greedy_sim.core.compiling import compiled
from greedy_sim.solvers.race.stepping import SIGNATURE
from greedy_sim.solvers.race.stepping import step as plain_step
from greedy_sim.solvers.race.turn import BANK, WIPE

WHAT = "the solver of dice races"
FIRST_WINS, SECOND_WINS, DRAWN, ENDLESS, TURNS, WIPES = range(6)
"""A pairing's figures. From `WIPES` on, they are the chances of the turns that follow a wipe."""
TIE = 1e-14
_WITHHELD = -9.0
_TURN = "UniTuple(i4[::1], 9), UniTuple(f8[::1], 2), UniTuple(i8, 3)"
_ENDS = "Tuple((i4[:, ::1], i4[::1], i4[::1], f8[::1]))"
_U, _ONE = np.uint64, np.uint64(1)  # An unsigned index is not checked for being negative.

Numbers = tuple[Ints, ...]
Chances = tuple[Floats, Floats]
Limits = tuple[int, int, int]
Ends = tuple[Ints, Ints, Ints, Floats]
"""`Ends.of_seat`"""

step = compiled(SIGNATURE)(plain_step)


@compiled(f"f8[::1]({_TURN}, i8[:, ::1], i8[::1], f8[:, ::1], i4[:, :, ::1], f8[:, :, ::1])")
def best_turns(
    numbers: Numbers,
    chances: Chances,
    limits: Limits,
    layout: Ints,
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
    lanes, firsts, masks, lowest = _U(len(own)), layout[0], layout[1], ceiling
    # The first rows are for ending with each total. The one after those stays 0, as a bust.
    values, bias = np.zeros((firsts[-1], 2 * len(own))), np.zeros((ceiling + 2, len(own)))
    for k in range(len(own)):
        lowest = min(lowest, own[k])
        for total in range(ceiling + 1):
            if total == own[k] or (own[k] == 0 and total < opening):
                bias[total, k] = _WITHHELD
            else:
                # A tie goes to banking: too little to see can add up over a wait for a lucky turn.
                bias[total, k] = TIE * min(1.0, 16 * (abs(after[k, total]) + abs(after[k, own[k]])))
                values[total, k] = after[k, total] - after[k, own[k]]
                values[total, len(own) + k] = 1
    sums, best, found = np.empty(2 * len(own)), np.empty(2 * len(own)), np.zeros(2 * len(own))
    place, bar, width = np.zeros(len(own)), np.zeros(len(own)), lanes + lanes
    for total in range(ceiling - 1, lowest - 1, -1):
        for group in range(len(cycles)):
            # A cycle is gone round until it settles. One of a single node is summed outright.
            changes, outright = 1, cycles[group] and groups[group + 1] - groups[group] == 1
            while changes:
                changes = 0
                for n in range(groups[group], groups[group + 1]):
                    node = _U(order[_U(n)])
                    first, last = _U(first_choice[node]), _U(first_choice[node + _ONE])
                    for j in range(lanes):
                        bar[j] = _WITHHELD / 2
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
                            if sums[j] + bias[row, j] > bar[j]:
                                bar[j] = sums[j] + bias[row, j]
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


@compiled(f"void({_TURN}, i8[::1], i4[:, :, ::1], i8[::1], f8[:, ::1], f8[:, ::1], f8[:, :, ::1])")
def turn_ends(
    numbers: Numbers,
    chances: Chances,
    limits: Limits,
    own: Ints,
    picks: Ints,
    kind_of: Ints,
    mixes: Floats,
    ends: Floats,
    visits: Floats,
) -> None:
    """`ends[lane, total]` gets how turns end, but for busts, if each makes the picks
    `picks[lane, pot, kind_of[node]]`.

    Unless it is empty, `visits[lane, pot, node]` gets how often each is met.
    """
    starts, first_choice, first_edge, leads_to, gains, _, order, groups, cycles = numbers
    (start_chances, edge_chances), (ceiling, opening, ceiling_wins) = chances, limits
    top, flows = ends.shape[1] - 1, np.zeros((ceiling, len(order)))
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
                        moved, pick = moved + flow, picks[k, pot, kind_of[node]]
                        if len(visits):
                            visits[k, pot, node] += flow
                        for choice in range(first_choice[node], first_choice[node + 1]):
                            share = flow * mixes[pick, choice - first_choice[node]]
                            for edge in range(
                                first_edge[choice], first_edge[choice + 1] * (share > 0)
                            ):
                                then, to = min(own[k] + pot + gains[edge], top), leads_to[edge]
                                if to >= 0 and then < ceiling:
                                    flows[then - own[k], to] += share * edge_chances[edge]
                                    highest = max(highest, then - own[k])
                                elif to < 0 or ceiling_wins:
                                    ends[k, 0 if to == WIPE else then] += share * edge_chances[edge]
                    least = max(least, moved * (1e-17 if cycles[group] else 1))
            for node in range(len(order)):
                flows[pot, node] = 0
            pot += 1
        for total in range(own[k], own[k] + 1 if own[k] else max(opening, 1)):
            ends[k, total] = 0


@compiled(f"f8[:, ::1]({_ENDS}, i8[::1], i8[::1], f8[:, ::1])")
def brought(ends: Ends, own: Ints, other: Ints, after: Floats) -> Floats:
    """(2, lane): the sum of `after[other, total]` over the ways to end, and then their chance."""
    (row_of, firsts, totals, chances), sums = ends, np.zeros((2, len(own)))
    for k in range(len(own)):
        row = row_of[own[k], min(other[k], row_of.shape[1] - 1)]
        for end in range(firsts[row], firsts[row + 1]):
            sums[0, k] += chances[end] * after[other[k], min(totals[end], after.shape[1] - 1)]
            sums[1, k] += chances[end]
    return sums


@compiled(f"void({_ENDS}, i8[::1], i8[::1], f8[::1], f8[:, ::1])")
def spread(ends: Ends, own: Ints, other: Ints, often: Floats, arrivals: Floats) -> None:
    """Add to `arrivals[other, total]` what comes of playing each turn so often."""
    row_of, firsts, totals, chances = ends
    for k in range(len(own)):
        row = row_of[own[k], min(other[k], row_of.shape[1] - 1)]
        for end in range(firsts[row], firsts[row + 1]):
            arrivals[other[k], min(totals[end], len(arrivals) - 1)] += often[k] * chances[end]


@compiled("void(f8[::1], i8, f8)")
def _add(sums: Floats, figure: int, chance: float) -> None:
    if 0 <= figure < len(sums):
        sums[figure] += chance


@compiled("i8(i8, i8, i8)")
def _ending(seat: int, total: int, other: int) -> int:
    return DRAWN if total == other else seat if total > other else 1 - seat


@compiled(f"void(UniTuple({_ENDS}, 2), UniTuple(b1, 2), i8, i8, f8[:, :, :, ::1])")
def pairing(
    seats: tuple[Ends, Ends], last_turns: tuple[bool, bool], first: int, lowest: int, starts: Floats
) -> None:
    """Fill in `starts[mover, own, other, figure - lowest]`, as far as the first wipe, for one score
    of the `first` seat's. It needs those for all its higher scores."""
    _, target, width, figures = starts.shape
    sums, no_bust = np.empty((2, figures)), np.empty(2)
    for second in range(width - 1 if first < target else target - 1, -1, -1):
        for seat in range(2):
            own, other = (second, first) if seat else (first, second)
            if own >= target or (other >= target and not last_turns[seat]):
                continue
            (row_of, firsts, totals, chances), mine = seats[seat], sums[seat]
            row, no_bust[seat] = row_of[own, min(other, row_of.shape[1] - 1)], 0.0
            for figure in range(figures):
                mine[figure] = figure + lowest == TURNS
            for end in range(firsts[row], firsts[row + 1]):
                total, chance = totals[end], chances[end]
                no_bust[seat] += chance
                if other >= target or (total >= target and not last_turns[1 - seat]):
                    _add(mine, _ending(seat, total, other) - lowest, chance)
                elif total < own:
                    _add(mine, WIPES + (1 + seat) * target - 1 - other - lowest, chance)
                else:
                    then = _U(min(total, width - 1))
                    for figure in range(figures):
                        mine[figure] += chance * starts[_U(1 - seat), _U(other), then, figure]
            if other >= target:
                _add(mine, 1 - seat - lowest, max(1 - no_bust[seat], 0.0))
                for figure in range(figures):
                    starts[seat, own, other, figure] = mine[figure]
        # Turns alternate until one of them is not a bust.
        either = no_bust[0] + no_bust[1] * (1 - no_bust[0])
        for seat in range(2 * (max(first, second) < target)):
            own, other = (second, first) if seat else (first, second)
            for figure in range(figures):
                both = sums[seat, figure] + (1 - no_bust[seat]) * sums[1 - seat, figure]
                stalemate = figure + lowest == ENDLESS
                starts[seat, own, other, figure] = both / either if either else stalemate


@compiled(
    "void(i8[:, ::1], i8[::1], i8[:, :, ::1], i8[::1], f8[:, :, ::1], f8[:, ::1], f8[::1], i8[::1])"
)
def costs(
    where: Ints,
    made: Ints,
    places: Ints,
    first_choice: Ints,
    worths: Floats,
    mixes: Floats,
    cost: Floats,
    better: Ints,
) -> None:
    """For each (lane, pot, node, whether barren) and its pick: the cost, and the best place."""
    for row in range(len(made)):
        lane, pot, node, barren = where[0, row], where[1, row], where[2, row], where[3, row]
        best, mean = -np.inf, 0.0
        for place in places[node, barren]:
            if place < 0:
                break
            worth = worths[lane, pot, first_choice[node] + place]
            mean += mixes[made[row], place] * worth
            if worth > best:
                best, better[row] = worth, place
        cost[row] = best - mean
