"""Ways to make one forecast of many. Each learns from how its last one came out.

A sign may be right, or be just what the opponent expects us to go by. So each also counts as one
step on, and one step back, through the list of moves.
"""

import numpy as np

from greedy_sim import Floats

_FAINTEST = -60  # Of an exponent, since subnormal numbers are slow.


def shares(scores: Floats) -> Floats:
    """Along the last axis, in proportion to the exponent of each."""
    weights = np.exp(np.maximum(scores - scores.max(axis=-1, keepdims=True), _FAINTEST))
    return np.asarray(weights / weights.sum(axis=-1, keepdims=True))


def _column(figures: tuple[float, ...]) -> Floats:
    return np.array(figures, np.float32)[:, None, None]


class Weighing:
    """Each of several judges has a weight for each sign and step."""

    def __init__(self, games: int, judges: int, moves: int) -> None:
        self._shape = games, judges, min(moves, 3)
        self._steps = np.array(
            [np.roll(np.eye(moves, dtype=np.float32), n, 1) for n in (0, 1, -1)[:moves]]
        )
        self.weights: Floats = np.zeros((*self._shape, 0), np.float32)

    def show(self, signs: Floats) -> None:
        """They are (game, move, sign)."""
        self._signs = signs
        if not self.weights.size:
            self.weights = np.zeros((*self._shape, signs.shape[2]), np.float32)

    def summed(self, weights: Floats) -> Floats:
        """(game, judge, move)"""
        games, judges, _, signs = weights.shape
        sums = weights.reshape(games, -1, signs) @ self._signs.swapaxes(1, 2)
        return np.asarray(sums.reshape(games, judges, -1) @ self._steps.reshape(-1, sums.shape[2]))

    def add(self, kept: Floats, merits: Floats) -> None:
        """Each weight gains as its sign leaned to the moves of most (game, judge, move) merit."""
        by_step = np.einsum("gjm,snm->gjsn", merits, self._steps)
        gains = by_step.reshape(len(merits), -1, merits.shape[2]) @ self._signs
        self.weights *= kept
        self.weights += gains.reshape(*self.weights.shape[:1], -1, *self.weights.shape[2:])


class Regressions(Weighing):
    """Online logistic regressions, which can add up many faint signs."""

    def __init__(
        self, games: int, moves: int, rates: tuple[float, ...], kept: tuple[float, ...]
    ) -> None:
        super().__init__(games, len(rates), moves)
        self._rates, self._kept = _column(rates)[:, 0], _column(kept)

    def forecast(self, signs: Floats) -> Floats:
        """(game, judge, move) chances."""
        self.show(signs)
        self._chances = shares(self.summed(self.weights))
        return self._chances

    def learn(self, made: Floats) -> None:
        """It is (game, move)."""
        self.add(self._kept, (made[:, None] - self._chances) * self._rates)


class Followers(Weighing):
    """They go by the signs that would lately have gained most, so they soon find a right one."""

    def __init__(
        self, games: int, moves: int, keenness: tuple[float, ...], kept: tuple[float, ...]
    ) -> None:
        super().__init__(games, len(kept), moves)
        self._keenness, self._kept = _column(keenness)[:, 0], _column(kept)

    def forecast(self, signs: Floats) -> Floats:
        self.show(signs)
        trust = shares(self.weights.reshape(*self.weights.shape[:2], -1))
        return self.summed(trust.reshape(self.weights.shape)) + np.float32(1 / signs.shape[1])

    def learn(self, gains: Floats) -> None:
        """(game, move): what a forecast of that move would have gained."""
        self.add(self._kept, gains[:, None] * self._keenness)


class Counters:
    """Plain counts, weighed by Bayes's rule. They are best while there is little to go on."""

    def __init__(self, games: int, prior: Floats, share: float, unseen: float) -> None:
        weights = prior.astype(np.float32)
        self._prior, self._share, self._unseen = weights / weights.sum(), share, unseen
        self._weights = np.tile(self._prior, (games, 1))

    def forecast(self, counts: Floats) -> Floats:
        """(game, move), from (game, move, context) counts."""
        counts = counts + np.float32(self._unseen)
        self._chances = counts / counts.sum(axis=1, keepdims=True)
        return np.asarray(np.einsum("gmc,gc->gm", self._chances, self._weights))

    def learn(self, made: Floats) -> None:
        weights = self._weights * np.einsum("gmc,gm->gc", self._chances, made)
        weights *= (1 - self._share) / weights.sum(axis=1, keepdims=True)
        self._weights = weights + self._share * self._prior
