"""People's habits of parity, learned by online Bayesian logistic regression."""

import numpy as np

from greedy_sim import Floats
from greedy_strategies.mind_reader.columns import Columns, column, zeros
from greedy_strategies.mind_reader.history import History

# What each sign suggests of people in general, and how much they differ: (mean, spread) in log
# odds of an odd bet. A parity is +1 for odd and -1 for even; a result is +1 for their win.
PRIOR = {
    "a liking for odd": (0.0, 0.2),
    "last parity": (-0.1, 0.4),
    "parity 2 back": (0.0, 0.3),
    **{f"parity {lag} back": (0.0, 0.15) for lag in range(3, 9)},
    "last parity, times its result": (0.1, 0.3),
    "parity 2 back, times its result": (0.1, 0.15),
    "parity 2 back, times the last result": (0.1, 0.15),
    "last parity, times the result before": (0.0, 0.15),
    "the parity of a run of three": (-0.1, 0.15),
    "the parity of the numbers not used lately": (0.5, 0.15),
    "last parity, when counting": (0.0, 0.15),
}
# A mild person and a marked one: (how much the spreads are scaled, how fast habits drift).
TEMPERS = ((0.6, 0.003), (1.5, 0.02))
FADING = 0.85  # Of the feeling that a number has just been used.
_AVOIDING = np.array([1, -1] * 5, np.float32)  # The move that avoids each last digit's parity.
_FAINTEST = 1e-20  # Fading stops here, since subnormal numbers are slow.


class Habits(Columns):
    """A Gaussian belief about each weight, kept apart from the others and updated every round."""

    def __init__(self, games: int, prior_scale: float, spread_scale: float) -> None:
        means, spreads = (np.array(list(PRIOR.values())) * (prior_scale, spread_scale)).T
        scales, drifts = np.array(TEMPERS).T[:, :, None]
        prior = column(np.broadcast_arrays(means, (scales * spreads) ** 2))
        drift = column([drifts / 2, drifts])
        self._kept, self._returning = 1 - drift, drift * prior
        self.beliefs = np.tile(prior, games)  # (mean or variance, temper, sign, game)
        self.signs = zeros(len(PRIOR), games)
        self.signs[0] = 1
        self.lean = self.doubt = zeros(len(TEMPERS), games)
        self.used = zeros(10, games)  # (last digit, game)

    def predict(self, history: History) -> Floats:
        """(temper, game) leans."""
        if history.rounds:
            self._learn(history.theirs[0])
            self._read_signs(history)
        self.doubt = np.einsum("tsg,sg->tg", self.beliefs[1], self.signs * self.signs)
        log_odds = np.einsum("tsg,sg->tg", self.beliefs[0], self.signs)
        self.lean = np.tanh(log_odds / np.sqrt(4 + self.doubt * (np.pi / 2)))
        return np.asarray(self.lean)

    def _learn(self, move: Floats) -> None:
        means, variances = self.beliefs[0], self.beliefs[1]
        curve = 1 - self.lean * self.lean
        damping = 2 / (4 + curve * self.doubt)
        pull = variances * self.signs
        means += pull * ((move - self.lean) * damping)[:, None]
        pull *= pull
        pull *= (curve * damping / 2)[:, None]
        variances -= pull
        self.beliefs *= self._kept
        self.beliefs += self._returning

    def _read_signs(self, history: History) -> None:
        """In the order of PRIOR."""
        signs, theirs = self.signs, history.theirs
        last = theirs[0]
        signs[1:9] = theirs[:8]
        signs[9:11] = history.ours[:2]
        signs[11] = theirs[1] * history.result
        signs[12] = last * history.result_before
        signs[13] = last * (theirs[1] + theirs[2] == last + last)
        # People avoid numbers that they have just used, if they choose among more than two.
        self.used *= FADING
        self.used[history.bet % 10, np.arange(len(last))] = 1
        seen = self.used > 0
        if history.rounds % 100 == 0:
            np.maximum(self.used, _FAINTEST, out=self.used, where=seen)
        signs[14] = np.einsum("d,dg->g", _AVOIDING, self.used)
        signs[15] = last * (abs(history.bet - history.bet_before) == 1)
        signs[14:] *= np.add.reduce(seen, dtype=np.int8) > 2
