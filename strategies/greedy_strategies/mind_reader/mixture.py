"""Weighing models by their recent record."""

from collections.abc import Sequence

import numpy as np

from greedy_sim import Floats
from greedy_strategies.mind_reader.columns import Columns, column


class Mixture(Columns):
    """Bayes's rule, except that a little weight flows back to the prior each round.

    So a model that was wrong for long can come back within a few rounds: this is Herbster and
    Warmuth's fixed share.
    """

    def __init__(self, prior: Sequence[float], share: float, games: int) -> None:
        weights = column(prior) / sum(prior)
        self._kept, self._returning = 1 - share, share * weights
        self.weights = np.tile(weights, games)  # (model, game)

    def learn(self, likelihoods: Floats) -> None:
        """`likelihoods` are in proportion to the chance that each model gave to what happened."""
        self.weights *= likelihoods
        self.weights *= self._kept / np.add.reduce(self.weights)
        self.weights += self._returning

    def blend(self, forecasts: Floats) -> Floats:
        """(bet, game), from (model, bet, game)."""
        return np.asarray(np.einsum("mg,mbg->bg", self.weights, forecasts))
