"""People's habits of parity, learned by online Bayesian logistic regression."""

import numpy as np

from greedy_sim import Floats, Ints, OddEvenView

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
_LAGS = 8
_DIGIT_PARITY = np.tile([-1.0, 1.0], 5)


class Habits:
    """A Gaussian belief about each weight, kept apart from the others and updated every round."""

    def __init__(self, games: int, prior_scale: float, spread_scale: float) -> None:
        means, spreads = (
            (np.array(list(PRIOR.values())) * (prior_scale, spread_scale)).astype(np.float32).T
        )
        scales, drifts = np.array(TEMPERS, np.float32).T[:, :, None]
        prior = np.array(np.broadcast_arrays(means, (scales * spreads) ** 2))  # (2, temper, sign)
        drift = np.array([drifts / 2, drifts])
        self._kept, self._returning = np.broadcast_to(1 - drift, prior.shape).copy(), drift * prior
        self._beliefs = np.tile(prior, (games, 1, 1, 1))  # (game, mean or variance, temper, sign)
        self._signs = np.zeros((games, len(PRIOR)), np.float32)
        self._forecast = np.zeros((games, 2, len(TEMPERS)), np.float32)  # The chance and its doubt.
        self._used = np.zeros((games, 10), np.float32)  # By last digit.
        self._last = np.zeros((games, 2), np.int64)  # Their choice and result.

    def predict(self, view: OddEvenView) -> Floats:
        """(game, temper): the chance of an odd bet."""
        games = view.games
        beliefs, signs = self._beliefs.take(games, axis=0), self._signs.take(games, axis=0)
        means, variances = beliefs[:, 0], beliefs[:, 1]
        if view.rounds:
            chance, doubt = self._forecast.take(games, axis=0).transpose(1, 0, 2)
            curve = chance * (1 - chance)
            damping = 1 / (1 + curve * doubt)
            pull = variances * signs[:, None]
            means += (
                pull
                * (((view.their_last & 1)[:, None].astype(np.float32) - chance) * damping)[
                    ..., None
                ]
            )
            variances -= pull * pull * (curve * damping)[..., None]
            beliefs *= self._kept
            beliefs += self._returning
            self._beliefs[games] = beliefs
            self._signs[games] = signs = self._read_signs(view, signs[:, 1 : 1 + _LAGS])
        doubt = np.einsum("gts,gs->gt", variances, signs * signs)
        lean = np.einsum("gts,gs->gt", means, signs) / np.sqrt(1 + doubt * (np.pi / 8))
        chance = 1 / (1 + np.exp(-lean))
        self._forecast[games, 0], self._forecast[games, 1] = chance, doubt
        return np.asarray(chance)

    def _read_signs(self, view: OddEvenView, earlier: Floats) -> Floats:
        """(game, sign), in the order of PRIOR. `earlier` holds the parities before the last."""
        choice, result = view.their_last, -view.last_result
        choice_before, result_before = self._last.take(view.games, axis=0).T
        self._last[view.games, 0], self._last[view.games, 1] = choice, result
        last, second, third = 2 * (choice & 1) - 1, earlier[:, 0], earlier[:, 1]
        unused, numbers = self._unused(view.games, choice)
        signs = np.ones((len(choice), len(PRIOR)), np.float32)
        signs[:, 2 : 1 + _LAGS] = earlier[:, :-1]
        signs[:, 1] = last
        signs[:, 1 + _LAGS :].T[:] = (
            last * result,
            second * result_before,
            second * result,
            last * result_before,
            last * (abs(last + second + third) == 3),
            unused * numbers,
            last * (abs(choice - choice_before) == 1) * numbers,
        )
        return signs

    def _unused(self, games: Ints, choice: Ints) -> tuple[Floats, Floats]:
        """People avoid numbers that they have just used, if they choose among more than two."""
        used = self._used.take(games, axis=0) * np.float32(FADING)
        used[np.arange(len(games)), choice % 10] = 1
        used[(used > 0) & (used < 1e-20)] = 1e-20  # Subnormal numbers are slow.
        self._used[games] = used
        return -np.einsum("gd,d->g", used, _DIGIT_PARITY), np.einsum("gd->g", np.sign(used)) > 2
