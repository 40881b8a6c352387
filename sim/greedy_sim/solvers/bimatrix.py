"""Equilibria of matrix games in which each player has payoffs of its own.

Of several, it takes one that pays the two the most together, and a pure one if there is any. A
symmetric game gets a symmetric answer, and two games that mirror each other get mirrored answers.
"""

from functools import lru_cache, partial
from typing import Any

import numpy as np

from greedy_sim.core.arrays import Bools, Floats
from greedy_sim.errors import BadInput

_TIE = 1e-10
_MOST_NODES = 20_000  # Of the search for one mixed equilibrium.


def equilibria(first: Floats, second: Floats) -> tuple[Floats, Floats]:
    """From each player's (game, row, column) payoffs, each one's (game, move) mixes."""
    games, rows, columns = first.shape
    if rows > columns:
        return equilibria(second.swapaxes(1, 2), first.swapaxes(1, 2))[::-1]
    both = np.array([first, second])
    size = abs(both).max(axis=(0, 2, 3), keepdims=True)
    both -= both.min(axis=(2, 3), keepdims=True)
    both /= np.maximum(both.max(axis=(0, 2, 3), keepdims=True), size / 100 + 1e-300)
    if rows < columns:
        return _in_order(both, np.zeros(games, bool))
    mirrored = both[::-1].swapaxes(2, 3)
    gaps = (both[0] - mirrored[0]).reshape(games, -1)
    first_gap = gaps[np.arange(games), (abs(gaps) > _TIE).argmax(axis=1)]
    is_turned = first_gap < -_TIE
    mixes = _in_order(np.where(is_turned[:, None, None], mirrored, both), abs(first_gap) <= _TIE)
    one, other = (np.where(is_turned[:, None], mixes[1 - n], mixes[n]) for n in (0, 1))
    return one, other


def _in_order(both: Floats, is_symmetric: Bools) -> tuple[Floats, Floats]:
    """`both` is (player, game, row, column), from 0 to 1."""
    (first, second), (games, rows, columns) = both, both.shape[1:]
    is_stable = first >= first.max(axis=1, keepdims=True) - _TIE
    is_stable &= second >= second.max(axis=2, keepdims=True) - _TIE
    is_stable[is_symmetric] &= np.eye(rows, columns, dtype=bool)
    best = np.where(is_stable, (first + second).round(9), -1).reshape(games, -1).argmax(axis=1)
    mixes = np.eye(rows)[best // columns], np.eye(columns)[best % columns]
    for game in np.flatnonzero(~is_stable.any(axis=(1, 2))):
        payoffs = both[:, game].round(13).tobytes()
        mixes[0][game], mixes[1][game] = _mixed(payoffs, rows, bool(is_symmetric[game]))
    return mixes


@lru_cache(maxsize=4096)
def _mixed(payoffs: bytes, rows: int, is_symmetric: bool) -> tuple[Floats, Floats]:
    first, second = np.frombuffer(payoffs).reshape(2, rows, -1)
    weights: tuple[Floats, Floats]
    if first.shape == (2, 2):  # Each makes the other indifferent.
        weights = abs(second[::-1, 0] - second[::-1, 1]), abs(first[0, ::-1] - first[1, ::-1])
    else:
        weights = _by_integer_program(first, second, is_symmetric)
    return weights[0] / weights[0].sum(), weights[1] / weights[1].sum()


def _by_integer_program(first: Floats, second: Floats, is_symmetric: bool) -> tuple[Floats, Floats]:
    """Sandholm, Gilpin and Conitzer's (2005): a move is either not used, or loses nothing.

    Unlike following a path, as Lemke and Howson do, it can be held to symmetric answers. The
    unknowns are each move's chance, whether it is used, and each player's mean payoff.
    """
    from scipy.optimize import milp

    rows, columns = first.shape
    moves, whose = rows + columns, np.eye(2).repeat([rows, columns], axis=0)
    each, none = np.eye(moves), np.zeros((moves, moves))
    pays = np.block([[none[:rows, :rows], first], [second.T, none[rows:, rows:]]])
    constraints = [
        (np.hstack([whose.T, np.zeros((2, moves + 2))]), 1, 1),
        (np.hstack([each, -each, 0 * whose]), -np.inf, 0),
        (np.hstack([-pays, none, whose]), 0, np.inf),
        (np.hstack([-pays, each, whose]), -np.inf, 1),
    ]
    if is_symmetric:
        constraints.append((np.pad(each[:rows] - each[rows:], [(0, 0), (0, moves + 2)]), 0, 0))
    costs, is_whole = np.repeat([[0, 0, -1], [0, 1, 0]], [moves, moves, 2], axis=1)
    program: Any = partial(milp, costs, constraints=constraints)
    found = program(integrality=is_whole, bounds=(0, 1), options={"node_limit": _MOST_NODES}).x
    if found is None:
        raise BadInput(
            f"No equilibrium was found for {rows} moves against {columns}; give --against SPEC "
            "for the best response to a strategy."
        )
    # With the moves that are used settled, a linear program gives the last digits.
    used = found.round()
    exact = program(bounds=(used * is_whole, np.where(is_whole, used, 1))).x
    chances = (found if exact is None else exact)[:moves].clip(0).round(15)
    return chances[:rows], chances[rows:]
