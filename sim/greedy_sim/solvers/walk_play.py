"""Best responses by policy iteration, and a certified equilibrium by linear programming."""

import numpy as np

from greedy_sim.core.arrays import Floats, Ints
from greedy_sim.errors import GreedySimError
from greedy_sim.solvers.matrix_games import CERTIFIED, solve_matrix_games
from greedy_sim.solvers.walks import Stakes, Walk

_SETTLED = 1e-10
_IMPROVEMENT = 1e-14
_FLAT = 1e-11
_NEWTON_SWEEPS = 15
_MOST_SWEEPS = 80


def bet_values(stakes: Stakes, seat: int, values: Floats, other_mixes: Floats) -> Floats:
    """(purse, bet): the value of each bet against the other player's mix."""
    return np.asarray(np.einsum("pij,pj->pi", stakes.after_round(seat, values), other_mixes[::-1]))


def best_response(
    stakes: Stakes, seat: int, other_mixes: Floats, guess: Floats | None = None
) -> tuple[Floats, Floats]:
    """The seat's best bets as mixes, and their score from each purse."""
    purses = np.arange(len(other_mixes))
    values = (purses + 1) / (len(purses) + 1) if guess is None else guess
    choice = _stalling(stakes, seat, other_mixes, bet_values(stakes, seat, values, other_mixes))
    tried = set()
    while choice.tobytes() not in tried:  # Rounding can make two equal policies take turns.
        tried.add(choice.tobytes())
        mixes = np.eye(len(stakes.swings))[choice]
        values = Walk(stakes, seat, mixes, other_mixes).scores
        worth = bet_values(stakes, seat, values, other_mixes)
        better = worth.max(axis=1) > worth[purses, choice] + _IMPROVEMENT
        choice = np.where(better, worth.argmax(axis=1), choice)
    return mixes, values


def _stalling(stakes: Stakes, seat: int, other_mixes: Floats, worth: Floats) -> Ints:
    """The best-looking bets, except where some bet can make the game endless.

    An endless game scores a half, which no one-round improvement would ever discover. Starting
    from it is safe, because policy iteration leaves it wherever something is better.
    """
    choice = worth.argmax(axis=1)
    if (other_mixes[:, ::2].any(axis=1) & other_mixes[:, 1::2].any(axis=1)).all():
        return np.asarray(choice)  # No round's winner is certain, so every game ends.
    possible = other_mixes[::-1, None, :] > 0
    safe = np.ones(len(choice), bool)
    while True:
        stays = np.asarray((stakes.after_round(seat, safe * 1.0, win=0) >= possible).all(axis=2))
        if not (safe & ~stays.any(axis=1)).any():
            return np.asarray(np.where(safe, stays.argmax(axis=1), choice))
        safe &= stays.any(axis=1)


def equilibrium(stakes: Stakes) -> tuple[Floats, float]:
    """Both seats' mixes as (seat, purse, bet), and the most that a best response gains.

    Each sweep solves every purse's one-round game on the current values. The new values are those
    of the two mixes against each other, which is Newton's method. Should that not settle, they are
    what the first player's mixes guarantee. That is Hoffman and Karp's: slower, but it converges.
    """
    values: Floats = (np.arange(stakes.purses) + 1) / (stakes.purses + 1)
    for sweep in range(_MOST_SWEEPS):
        first, second = _solve_rounds(stakes, values)
        before, values = values, Walk(stakes, 0, first, second).scores
        if sweep < _NEWTON_SWEEPS and abs(values - before).max() > _SETTLED:
            continue
        ceiling = best_response(stakes, 0, second, values)[1]
        values = 1 - best_response(stakes, 1, first, 1 - values[::-1])[1][::-1]
        if (gap := float((ceiling - values).max())) < CERTIFIED:
            return np.array([first, second]), max(gap, 0.0)
    raise GreedySimError(f"No solution could be certified: a best response gains {gap:.1g}.")


def _solve_rounds(stakes: Stakes, values: Floats) -> tuple[Floats, Floats]:
    payoffs = stakes.after_round(0, values)
    # Where the game is as good as decided, all that is left to play for is money.
    payoffs[np.ptp(payoffs, axis=(1, 2)) < _FLAT] = stakes.swings
    first, second = solve_matrix_games(payoffs)
    return first, second[::-1]
