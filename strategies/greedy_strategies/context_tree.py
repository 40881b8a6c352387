"""Counts of what followed each recent run of parities, and their weighted prediction."""

import numpy as np

from greedy_sim import Floats, Ints

DEPTH = 6
_DEPTHS = np.arange(DEPTH + 1)[:, None]
_NODES = 2 ** (DEPTH + 1)
_SUREST = 1e30


class ContextTree:
    """Context-tree weighting (Willems, Shtarkov and Tjalkens, 1995), for many games at once."""

    def __init__(self, games: int) -> None:
        self._context = np.zeros(games, np.int64)  # The last parities as bits, newest lowest.
        # For each node: evens seen, odds seen, and how much better it has done than its children.
        self._nodes = np.zeros((games * _NODES, 3), np.float32)
        self._nodes[:, 2] = 1
        self._if_parity = np.zeros((games, 2, DEPTH + 1), np.float32)  # Each node's next ratio.

    def _path(self, games: Ints, context: Ints) -> Ints:
        """(depth, game): the node of each length of context."""
        return np.asarray(games * _NODES + ((1 << _DEPTHS) | (context & ((1 << _DEPTHS) - 1))))

    def step(self, games: Ints, rounds: int, parity: Ints) -> Floats:
        """Learn the last round's parity. Returns the chance that the next is odd."""
        context = self._context[games]
        if rounds:
            known = self._path(games, context)[:rounds]  # A longer context has not been seen yet.
            cells = self._nodes.ravel()
            cells[3 * known + parity] += 1
            cells[3 * known + 2] = self._if_parity[games, parity].T[:rounds]
            self._context[games] = context = (2 * context + parity) % _NODES
        evens, odds, ratio = self._nodes.take(self._path(games, context), axis=0).transpose(2, 0, 1)
        alone = (odds + 0.5) / (evens + odds + 1)
        ratio = ratio.astype(np.float64)
        own_share = ratio / (1 + ratio)
        own, rest = own_share * alone, 1 - own_share
        below = np.empty_like(ratio)  # What the child on the path predicts.
        weighted = below[DEPTH] = alone[DEPTH]
        for depth in reversed(range(DEPTH)):
            below[depth] = weighted
            weighted = own[depth] + rest[depth] * weighted
        ratios = ratio * np.array([(1 - alone) / (1 - below), alone / below])
        self._if_parity[games] = ratios.clip(1 / _SUREST, _SUREST).transpose(2, 0, 1)
        return np.asarray(weighted)
