"""Weighing models by their recent record."""

from collections.abc import Sequence

import numpy as np

from greedy_sim import Floats, Ints


class Mixture:
    """Bayes's rule, except that a little weight flows back to the prior each round.

    So a model that was wrong for long can come back within a few rounds: this is Herbster and
    Warmuth's fixed share.
    """

    def __init__(self, prior: Sequence[float], share: float, games: int) -> None:
        self._share = share
        self._prior = np.array(prior) / sum(prior)
        self._weights = np.tile(self._prior, (games, 1))

    def weights(self, games: Ints, likelihoods: Floats | None) -> Floats:
        """(game, model), after the chance that each model gave to what happened last."""
        weights = self._weights.take(games, axis=0)
        if likelihoods is not None:
            weights *= likelihoods
            weights *= ((1 - self._share) / np.einsum("gm->g", weights))[:, None]
            weights += self._share * self._prior
            self._weights[games] = weights
        return weights
