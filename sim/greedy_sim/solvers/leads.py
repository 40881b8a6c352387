"""Who ends a game for points with the best total, which the means alone do not tell.

Games are followed forward, a move at a time, by their state and by the seats' totals less the first
seat's. Each such lead is a row of a sparse matrix, so one product moves them all.
"""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

from greedy_sim.core.arrays import Floats, Ints
from greedy_sim.core.scoreboard import HOUSE, UNKNOWN, best_totals, won_by
from greedy_sim.solvers.graph import Graph

_NEGLIGIBLE = 1e-13
# Following leads may take the work of a few passes over the outcomes, as the means do, or else a
# fraction of a second. Work is counted in cells of a sparse product.
_PASSES, _LEAST_WORK = 10, 3_000_000
_WORK_A_MOVE, _WORK_A_LEAD = 1_000, 10


class _Steps(NamedTuple):
    """Every outcome that can come about, with the deal's as those of one more state."""

    origin: Ints
    chance: Floats
    after: Ints
    """Below 0 if the game ends."""
    change: Floats
    """(outcome, seat): in the lead."""


def endings_by_points(
    graph: Graph, picks: Sequence[Any], visits: Floats, sign: int
) -> dict[int, float]:
    """The chance of each set of winners. `visits` is (layer, position), and 0 in endless loops."""
    steps, often = _steps(graph, picks, visits), np.append(visits, 1.0)
    over = steps.after < 0
    if (seats := steps.change.shape[1]) == 1:
        return {won_by(0, HOUSE): float(often[steps.origin[over]] @ steps.chance[over])}
    leads: Floats = np.zeros((1, seats))
    arrivals = sparse.csr_array(often[None])
    if steps.change[~over].any():
        budget = _LEAST_WORK + _PASSES * len(over)
        followed = _followed(_Steps._make(one[~over] for one in steps), len(often), budget)
        last_steps = np.bincount(steps.origin[over], minlength=len(often))
        if not followed or last_steps[followed[1].indices].sum() > budget:
            return {UNKNOWN: float(often[steps.origin[over]] @ steps.chance[over])}
        leads, arrivals = followed
    last, number = np.unique(steps.change[over], axis=0, return_inverse=True)
    cells = steps.origin[over], number.ravel()
    ends = (
        arrivals @ sparse.csr_array((steps.chance[over], cells), (len(often), len(last)))
    ).tocoo()
    endings: dict[int, float] = defaultdict(float)
    winners = best_totals(sign * (leads[ends.row] + last[ends.col]).T)
    for ending, chance in zip(winners.tolist(), ends.data.tolist(), strict=True):
        endings[ending] += chance
    return dict(endings)


def _steps(graph: Graph, picks: Sequence[Any], visits: Floats) -> _Steps:
    assert graph.payments is not None and graph.paid is not None
    size, seats, parts = len(graph), len(picks), []
    made = [(0, np.array([seats * size]), np.array([graph.deal]), np.ones(1))]
    for layer, one in enumerate(pick.tocoo() for pick in picks):
        met = visits[layer, one.row] > 0
        made.append((layer, layer * size + one.row[met], one.col[met], one.data[met]))
    for layer, origins, choices, shares in made:
        whose, outcomes, chances = graph.outcomes_of(choices)
        codes, paid = graph.leads_to[outcomes], np.roll(graph.payments, layer, axis=1)
        after = np.where(codes < 0, -1, (layer + (codes & 1)) % seats * size + (codes >> 1))
        change = (paid - paid[:, :1])[graph.paid[outcomes]]
        parts.append((origins[whose], chances * shares[whose], after, change))
    return _Steps(*map(np.concatenate, zip(*parts, strict=True)))


def _followed(steps: _Steps, states: int, budget: int) -> tuple[Floats, Any] | None:
    """The leads, and (lead, state): how often a game is there. None past the budget."""
    changes, number = np.unique(steps.change, axis=0, return_inverse=True)
    cells = steps.origin, number.ravel() * states + steps.after
    moves = sparse.csr_array((steps.chance, cells), (states, len(changes) * states))
    leads: dict[tuple[float, ...], int] = {(0.0,) * changes.shape[1]: 0}
    flow, seen, work = sparse.csr_array(([1.0], ([0], [states - 1])), (1, states)), [], 0
    widths = np.diff(moves.indptr)
    while (work := work + _WORK_A_MOVE + int(widths[flow.indices].sum())) < budget:
        now = flow.tocoo()
        seen.append((now.data, now.row, now.col))
        moved = (flow @ moves).tocoo()
        if moved.data.sum() < _NEGLIGIBLE:
            data, rows, columns = map(np.concatenate, zip(*seen, strict=True))
            return np.array(list(leads)), sparse.csr_array((data, (rows, columns)), flow.shape)
        kept = moved.data > _NEGLIGIBLE / 1e7
        change, after = np.divmod(moved.col[kept], states)
        pairs, pair = np.unique(
            moved.row[kept] * np.int64(len(changes)) + change, return_inverse=True
        )
        if (work := work + _WORK_A_LEAD * (len(pairs) + len(leads))) > budget:
            break
        sums = np.array(list(leads))[pairs // len(changes)] + changes[pairs % len(changes)]
        rows = np.array(
            [leads.setdefault(tuple(one), len(leads)) for one in sums.round(9).tolist()]
        )
        flow = sparse.csr_array((moved.data[kept], (rows[pair], after)), (len(leads), states))
    return None
