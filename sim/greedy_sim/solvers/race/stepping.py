"""One move in each of many turns. The kernel compiles this loop; a few games run it as it is."""

from greedy_sim.core.arrays import Ints
from greedy_sim.solvers.race.turn import BANK, WIPE

WHAT = "a race's moves"
SIGNATURE = "i8(i8[:, ::1], i4[::1], i8[::1], i8[::1], UniTuple(i8, 3), i8[:, ::1], i8[::1])"
ROW, SCORE, POT, MENU = range(4)
"""What is known of each turn. A menu is twice its node, plus 1 if its pot would score nothing."""


def step(
    turns: Ints,
    edges: Ints,
    gains: Ints,
    leads_to: Ints,
    limits: tuple[int, int, int],
    going: Ints,
    after: Ints,
) -> int:
    """Take each turn along its edge. `after[row]` gets the score that it would end with there.

    The turns that go on are put in `going`. Returns how many they are.
    """
    (ceiling, opening, ceiling_wins), count = limits, 0
    for n in range(len(edges)):
        row, score, node = turns[ROW, n], turns[SCORE, n], leads_to[edges[n]]
        pot = turns[POT, n] + gains[edges[n]]
        # Written without branches, which the processor could not foresee.
        is_barren = (pot == 0) | ((score == 0) & (pot < opening))
        is_stopped = (node >= 0) & (ceiling > 0) & (score + pot >= ceiling)
        banks = ((node == BANK) | (is_stopped & (ceiling_wins > 0))) & (not is_barren)
        after[row] = score * (node != WIPE) + pot * banks
        going[ROW, count], going[SCORE, count], going[POT, count] = row, score, pot
        going[MENU, count] = 2 * node + is_barren
        count += (node >= 0) & (not is_stopped)
    return count
