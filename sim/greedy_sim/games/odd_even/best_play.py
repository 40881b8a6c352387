"""Best responses by policy iteration, and a certified equilibrium by linear programming."""

import numpy as np

from greedy_sim.core.arrays import Floats, Ints
from greedy_sim.errors import GreedySimError
from greedy_sim.games.odd_even.matrix_games import solve_matrix_games
from greedy_sim.games.odd_even.rules import OddEvenRules
from greedy_sim.games.odd_even.table import as_mixes
from greedy_sim.games.odd_even.walk import Walk, after_round, swings

CERTIFIED = 1e-6
_SETTLED = 1e-10
_IMPROVEMENT = 1e-14
_FLAT = 1e-11
_NEWTON_SWEEPS = 15
_MOST_SWEEPS = 80


def bet_values(rules: OddEvenRules, side: str, values: Floats, other_mixes: Floats) -> Floats:
    """(purse, bet): the value of each bet against the other player's mix."""
    return np.asarray(np.einsum("pij,pj->pi", after_round(rules, side, values), other_mixes[::-1]))


def best_response(
    rules: OddEvenRules, side: str, other_mixes: Floats, guess: Floats | None = None
) -> tuple[Floats, Floats]:
    """The side's best bets as mixes, and their score from each purse."""
    purses = np.arange(len(other_mixes))
    values = (purses + 1) / (len(purses) + 1) if guess is None else guess
    choice = _stalling(rules, side, other_mixes, bet_values(rules, side, values, other_mixes))
    tried = set()
    while choice.tobytes() not in tried:  # Rounding can make two equal policies take turns.
        tried.add(choice.tobytes())
        mixes = as_mixes(choice + 1, rules.max_bet)
        values = Walk(rules, side, mixes, other_mixes).scores
        worth = bet_values(rules, side, values, other_mixes)
        better = worth.max(axis=1) > worth[purses, choice] + _IMPROVEMENT
        choice = np.where(better, worth.argmax(axis=1), choice)
    return mixes, values


def _stalling(rules: OddEvenRules, side: str, other_mixes: Floats, worth: Floats) -> Ints:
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
        stays = np.asarray((after_round(rules, side, safe * 1.0, win=0) >= possible).all(axis=2))
        if not (safe & ~stays.any(axis=1)).any():
            return np.asarray(np.where(safe, stays.argmax(axis=1), choice))
        safe &= stays.any(axis=1)


def equilibrium(rules: OddEvenRules) -> tuple[Floats, float]:
    """Both sides' mixes as (side, purse, bet), and the most that a best response gains.

    Each sweep solves every purse's one-round game on the current values. The new values are those
    of the two mixes against each other, which is Newton's method. Should that not settle, they are
    what Odd's mixes guarantee, which is Hoffman and Karp's: slower, but sure to converge.
    """
    values: Floats = (np.arange(len(rules.purses)) + 1) / (len(rules.purses) + 1)
    for sweep in range(_MOST_SWEEPS):
        odd, even = _solve_rounds(rules, values)
        before, values = values, Walk(rules, "odd", odd, even).scores
        if sweep < _NEWTON_SWEEPS and abs(values - before).max() > _SETTLED:
            continue
        ceiling = best_response(rules, "odd", even, values)[1]
        values = 1 - best_response(rules, "even", odd, 1 - values[::-1])[1][::-1]
        if (gap := float((ceiling - values).max())) < CERTIFIED:
            return np.array([odd, even]), max(gap, 0.0)
    raise GreedySimError(
        f"No solution for {rules} could be certified: a best response gains {gap:.1g}."
    )


def _solve_rounds(rules: OddEvenRules, values: Floats) -> tuple[Floats, Floats]:
    payoffs = after_round(rules, "odd", values)
    # Where the game is as good as decided, all that is left to play for is money.
    payoffs[np.ptp(payoffs, axis=(1, 2)) < _FLAT] = swings(rules, "odd")
    odd, even = solve_matrix_games(payoffs)
    return odd, even[::-1]
