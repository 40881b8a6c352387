"""Many zero-sum matrix games, solved together by scipy's linear programming."""

import threading
from collections.abc import Callable
from concurrent.futures import Future, wait
from functools import partial
from typing import Any

import numpy as np

from greedy_sim.core.arrays import Floats
from greedy_sim.errors import GreedySimError

CERTIFIED = 1e-6
"""The most that a best response may gain on an equilibrium."""
_MOVES_AT_ONCE = 600
# HiGHS's default of 1e-7 is too loose, as errors add up over the rounds of a game. It can give up
# on a degenerate matrix at 1e-9, though, and then the later attempts take over.
_ATTEMPTS = (("highs-ds", 1e-9), ("highs-ipm", 1e-9), ("highs-ds", 1e-8), ("highs-ds", 1e-7))


def linear_program(costs: Floats, presolve: bool, attempts: int = 4, **constraints: Any) -> Any:
    """scipy's result. Only with all the attempts is a failure an error."""
    from scipy import optimize

    for method, tolerance in _ATTEMPTS[:attempts]:
        options = {f"{side}_feasibility_tolerance": tolerance for side in ("primal", "dual")}
        options["presolve"] = presolve
        result = _aside(
            partial(optimize.linprog, costs, method=method, options=options, **constraints)
        )
        if result.success or attempts < len(_ATTEMPTS):
            return result
    raise GreedySimError(f"A linear program could not be solved: {result.message}")


def _aside(work: Callable[[], Any]) -> Any:
    """In a thread that is left behind on Ctrl-C, which HiGHS itself would not hear."""
    future: Future[Any] = Future()

    def run() -> None:
        try:
            future.set_result(work())
        except Exception as error:
            future.set_exception(error)

    threading.Thread(target=run, daemon=True).start()
    while not wait([future], timeout=0.2).done:  # On Windows, an endless wait is deaf too.
        pass
    return future.result()


def solve_matrix_games(payoffs: Floats) -> tuple[Floats, Floats]:
    """(game, row, column) payoffs to the row player give each player's (game, move) mixes."""
    games, rows, columns = payoffs.shape
    floors, ceilings = payoffs.min(axis=2), payoffs.max(axis=1)
    weights = np.zeros((games, rows + columns))
    weights[np.arange(games), floors.argmax(axis=1)] = 1
    weights[np.arange(games), rows + ceilings.argmin(axis=1)] = 1
    (mixed,) = (floors.max(axis=1) < ceilings.min(axis=1)).nonzero()  # With no saddle point.
    if (rows, columns) == (2, 2):  # Each makes the other indifferent.
        gaps = np.diff(payoffs[mixed], axis=2)[..., 0], np.diff(payoffs[mixed], axis=1)[:, 0]
        weights[mixed] = abs(np.hstack([gap[:, ::-1] for gap in gaps]))
    else:
        step = max(1, _MOVES_AT_ONCE // max(rows, columns))
        for some in (mixed[first : first + step] for first in range(0, len(mixed), step)):
            weights[some] = _weights(payoffs[some])
    first, second = (one / one.sum(axis=1, keepdims=True) for one in np.hsplit(weights, [rows]))
    return first, second


def _weights(payoffs: Floats) -> Floats:
    """With positive payoffs, the least total weight on rows that earns 1 against every column is
    an optimal mix, up to scale. The dual is the column player's."""
    from scipy import sparse

    games, rows, columns = payoffs.shape
    above = payoffs - payoffs.min(axis=(1, 2), keepdims=True)
    positive = 1 + above / above.max(axis=(1, 2), keepdims=True)
    blocks = -positive.transpose(0, 2, 1), np.arange(games), np.arange(games + 1)
    limits = {"A_ub": sparse.bsr_array(blocks).tocsc(), "b_ub": -np.ones(games * columns)}
    result = linear_program(np.ones(games * rows), False, 1 if games > 1 else 4, **limits)
    if not result.success:
        return np.concatenate([_weights(half) for half in np.array_split(payoffs, 2)])
    weights = np.hstack([one.reshape(games, -1) for one in (result.x, -result.ineqlin.marginals)])
    return np.where(weights < 1e-12, 0, weights)
