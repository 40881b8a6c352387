"""A few weighted rows in place of many."""

import numpy as np

from greedy_sim.core.arrays import Floats, Ints


def thinned(weights: Floats, most: int) -> tuple[Ints, Floats]:
    """About so many of the rows, and how many rows each stands for. No chance is involved."""
    if np.count_nonzero(weights) <= most:
        return np.flatnonzero(weights), np.ones(np.count_nonzero(weights))
    ranked = np.sort(weights)[::-1]
    rest = ranked[::-1].cumsum()[::-1][:most]
    certain = int(np.argmax(ranked[:most] * (most - np.arange(most)) <= rest))
    chances = np.minimum(weights * (most - certain) / rest[certain], 1)
    # A fixed shuffle, as evenly spaced picks could fall in step with a game's own pattern.
    order = np.random.default_rng(0).permutation(len(weights))
    rows = np.sort(order[np.diff(np.floor(chances[order].cumsum() + 0.5), prepend=0) > 0])
    return rows, 1 / chances[rows]
