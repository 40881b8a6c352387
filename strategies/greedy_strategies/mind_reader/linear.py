"""Mirrors of the predictors that add up recent moves, each times a learned weight."""

import numpy as np

from greedy_sim import Floats, OddEvenRules
from greedy_strategies.mind_reader.columns import Columns, column, zeros
from greedy_strategies.mind_reader.history import History

# How many rounds a mirror looks back, and whether it sees both players' moves or only ours.
WINDOWS = [(lags, True) for lags in (2, 4, 6, 8, 10, 12)] + [(lags, False) for lags in (3, 6, 12)]
# How sure the opponent was of its guess: (in any case, more for each maximum bet that it staked).
SURENESS = ((0.0, 1.0), (1.0, 0.0))
SHARPNESS = 2.0  # A vote is the sign of a sum, softened where the sum is near 0.


class Linear(Columns):
    """Such a learner moves each weight by its error times that input, and we can see its errors.

    They are our move less its guess, scaled by how sure it was: a regression's bet shows that, and
    a perceptron is always sure. Its learning rate changes no guess, and a weight does not depend on
    the others once the errors are known. So one set of weights serves every rate and window.
    """

    size = len(SURENESS) * len(WINDOWS)

    def __init__(self, rules: OddEvenRules, history: History) -> None:
        self._sure, self._surer = column(np.array(SURENESS).T / [[1], [rules.max_bet]])
        self._seen = zeros(len(WINDOWS), len(history.moves))  # (window, input)
        for seen, (lags, both) in zip(self._seen, WINDOWS, strict=True):
            seen[0] = seen[1 : 1 + 2 * lags : 1 if both else 2] = SHARPNESS
        self.inputs = history.moves.copy()
        self.weights = zeros(len(SURENESS), *self.inputs.shape)  # (sureness, input, game)

    def vote(self, history: History, out: Floats) -> None:
        """Learn the last round, and fill `out`, which is (size, game)."""
        sureness = self._sure + self._surer * (history.bet.astype(np.float32) - 0.5)
        errors = history.ours[0] - history.theirs[0] * sureness
        self.weights += errors[:, None] * self.inputs
        self.inputs[:] = history.moves
        sums = np.einsum("wi,sig->swg", self._seen, self.weights * self.inputs)
        np.tanh(sums.reshape(out.shape), out=out)
