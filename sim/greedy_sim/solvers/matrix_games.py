"""Many zero-sum matrix games, solved together by scipy's linear programming."""

import numpy as np

from greedy_sim.core.arrays import Floats
from greedy_sim.errors import GreedySimError

_MOVES_AT_ONCE = 600
# HiGHS's default of 1e-7 is too loose, as errors add up over the rounds of a game. It can give up
# on a degenerate matrix at 1e-9, though, and then the later attempts take over.
_ATTEMPTS = (("highs-ds", 1e-9), ("highs-ipm", 1e-9), ("highs-ds", 1e-8), ("highs-ds", 1e-7))


def solve_matrix_games(payoffs: Floats) -> Floats:
    """(game, row, column) payoffs to the row player, square, give mixes as (player, game, move)."""
    payoffs = payoffs - payoffs.min(axis=(1, 2), keepdims=True)
    spread = payoffs.max(axis=(1, 2), keepdims=True)
    payoffs = 1 + payoffs / np.where(spread > 0, spread, 1)
    step = max(1, _MOVES_AT_ONCE // payoffs.shape[1])
    parts = [_weights(payoffs[start : start + step]) for start in range(0, len(payoffs), step)]
    weights = np.concatenate(parts, axis=1)
    weights[weights < 1e-12] = 0
    return np.asarray(weights / weights.sum(axis=2, keepdims=True))


def _weights(payoffs: Floats) -> Floats:
    """With positive payoffs, the least total weight on rows that earns 1 against every column is
    an optimal mix, up to scale. The dual is the column player's."""
    from scipy import optimize, sparse

    games, moves, _ = payoffs.shape
    blocks = -payoffs.transpose(0, 2, 1), np.arange(games), np.arange(games + 1)
    matrix, ones = sparse.bsr_array(blocks).tocsc(), np.ones(games * moves)
    for method, tolerance in _ATTEMPTS:
        tolerances = {f"{side}_feasibility_tolerance": tolerance for side in ("primal", "dual")}
        result = optimize.linprog(  # type: ignore[call-overload]
            ones, A_ub=matrix, b_ub=-ones, method=method, options={"presolve": False, **tolerances}
        )
        if result.success:
            return np.array([result.x, -result.ineqlin.marginals]).reshape(2, games, moves)
        if games > 1:
            return np.concatenate([_weights(half) for half in np.array_split(payoffs, 2)], axis=1)
    raise GreedySimError(f"A linear program could not be solved: {result.message}")
