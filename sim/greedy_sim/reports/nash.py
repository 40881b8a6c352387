"""Who does well in a zero-sum game of choosing an entrant, whatever field happened to enter.

`scores` is (entrant, opponent), and an entrant's score and its opponent's add up to 1.
"""

import numpy as np
from scipy.linalg import orth
from scipy.optimize import minimize
from scipy.special import softmax

from greedy_sim.core.arrays import Bools, Floats

GENERATIONS = 10_000
_POINTS = 100  # Margins are in percentage points.
_TOLERANCE = 1e-5
_LEAST_GAP = 1e-14
_MOST_STEPS = 200
_RAREST = 1e-200  # A share never rounds to nothing, so its strategy can always come back.


def nash_weights(scores: Floats) -> Floats:
    """Of the mixes that no entrant beats, the one with most entropy (Balduzzi and others, 2018).

    Copies count once and share their weight, or they would add entropy to their own side.
    """
    margins = ((scores - scores.T) / 2 * _POINTS).round(7) + 0.0
    _, first, kind, copies = np.unique(
        margins, axis=0, return_index=True, return_inverse=True, return_counts=True
    )
    margins = margins[np.ix_(first, first)]
    mix, loss = _widest_equilibrium(margins)
    evenest = _evenest(margins, mix, mix > loss)
    if (margins @ evenest).max() < _TOLERANCE:  # It can miss where margins are all but 0.
        mix = evenest
    return np.asarray((mix / copies)[kind.ravel()])


def _widest_equilibrium(margins: Floats) -> tuple[Floats, Floats]:
    """An unbeaten mix with every entrant that any such mix has, and what each loses to it.

    Newton's steps keep weight times loss alike for all entrants while shrinking it to nothing.
    scipy's linear programs can fail on margins that run from a billionth to a half.
    """
    count = len(margins)
    mix, value = np.full(count, 1 / count), abs(margins).max() + 1
    loss = value - margins @ mix
    system = np.pad(-margins, (0, 1), constant_values=1)
    system[-1, -1] = 0
    for _ in range(_MOST_STEPS):
        if (gap := mix @ loss / count) < _LEAST_GAP:
            break
        system[range(count), range(count)] = loss / mix
        aim = gap / 5 / mix
        try:
            step = np.linalg.solve(system, np.append(aim - value + margins @ mix, 1 - mix.sum()))
        except np.linalg.LinAlgError:  # Only when the gap is down to rounding.
            break
        to_mix, to_loss = step[:-1], aim - loss - loss / mix * step[:-1]
        size = 1 / max(1, 1.1 * (-to_mix / mix).max(), 1.1 * (-to_loss / loss).max())
        mix, loss, value = mix + size * to_mix, loss + size * to_loss, value + size * step[-1]
    return mix, loss


def _evenest(margins: Floats, mix: Floats, used: Bools) -> Floats:
    """The most entropy with which the `used` all tie with the mix, and no other beats it.

    It is a softmax of the constraints, whose multipliers solve a smooth convex problem.
    """
    ties = orth(margins[np.ix_(used, used)].T, rcond=1e-9).T
    if len(ties) >= used.sum() - 1:  # As a rule, only one mix ties with them all.
        return np.asarray(mix * used / mix[used].sum())
    others = margins[np.ix_(~used, used)]
    others = others[(others > 0).any(axis=1)]
    limits = np.vstack([ties, others / np.linalg.norm(others, axis=1, keepdims=True)])

    def dual(multipliers: Floats) -> tuple[float, Floats]:
        logits = -multipliers @ limits
        total = np.logaddexp.reduce(logits)
        return float(total), -limits @ np.exp(logits - total)

    multipliers: Floats = np.zeros(len(limits))
    if len(limits):
        bounds = [(-np.inf, np.inf)] * len(ties) + [(0.0, np.inf)] * len(others)
        multipliers = minimize(
            dual, multipliers, jac=True, bounds=bounds, tol=1e-15, options={"maxfun": 2000}
        ).x
    mix = np.zeros(len(margins))
    mix[used] = softmax(-multipliers @ limits)
    return mix


def evolution(scores: Floats) -> Floats:
    """(generation, entrant): shares that start equal, and grow by each one's score against all."""
    shares = np.full((GENERATIONS + 1, len(scores)), 1 / len(scores))
    for generation in range(GENERATIONS):
        grown = shares[generation] * (scores @ shares[generation])
        np.maximum(grown / grown.sum(), _RAREST, out=shares[generation + 1])
    return shares
