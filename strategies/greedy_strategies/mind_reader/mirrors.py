"""Models of an opponent who is predicting us: two families of learner, run on our own history."""

import numpy as np

from greedy_sim import Floats, OddEvenRules
from greedy_strategies.mind_reader.columns import Columns, zeros
from greedy_strategies.mind_reader.contexts import Contexts
from greedy_strategies.mind_reader.history import History
from greedy_strategies.mind_reader.linear import Linear

MIRRORS = Contexts.size + Linear.size
TRUST = 0.8  # How far a vote leans by itself.
FIRST_WEIGHT = 0.03
LEARNING_RATE = 0.005
FADING = 0.99
LEAST_WEIGHT = 1e-9  # A vote is never taken to mean its opposite, and subnormal numbers are slow.


class Mirrors(Columns):
    """Each votes for the move that would beat what it expects of us.

    One vote alone soon finds an opponent who is much like that mirror. A blend of them all, learned
    by logistic regression, follows one who is between several.
    """

    def __init__(self, rules: OddEvenRules, history: History) -> None:
        games = len(history.bet)
        self.contexts, self.linear = Contexts(games), Linear(rules, history)
        self.votes = zeros(MIRRORS, games)
        self.weights = self.votes + FIRST_WEIGHT
        self.blend = zeros(games)

    def predict(self, history: History, out: Floats) -> None:
        """Fill `out`, which is (1 + mirror, game), with the blend's lean and then each vote's."""
        self.weights += self.votes * (LEARNING_RATE * (history.theirs[0] - self.blend))
        self.weights *= FADING
        np.maximum(self.weights, LEAST_WEIGHT, out=self.weights)
        self.contexts.vote(history, self.votes[: Contexts.size])
        self.linear.vote(history, self.votes[Contexts.size :])
        if not history.result.all():  # A replay may not say who won, and so what we played.
            self.votes *= history.result != 0
        out[0] = self.blend = np.tanh(np.einsum("mg,mg->g", self.weights, self.votes))
        np.multiply(self.votes, TRUST, out=out[1:])
