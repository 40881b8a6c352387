"""Models of the opponent's whole bet, not just its parity."""

import numpy as np

from greedy_sim import Floats, OddEvenRules, OddEvenView
from greedy_strategies.mind_reader.mixture import Mixture

PRIOR = (0.3, 0.3, 0.2, 0.2)  # At random, or by the last result, last bet or step from it.
SHARE = 0.01
UNSEEN = 2.0  # The weight of a bet that has not been seen, in all.
_CONTEXTS = 13  # Two results, ten last digits, and one for steps.


class Sizes:
    def __init__(self, rules: OddEvenRules, games: int) -> None:
        self._bets = bets = rules.max_bet
        # The last column of a row is its total.
        self._counts = np.full((games * _CONTEXTS, bets + 1), UNSEEN / bets, np.float32)
        self._counts[:, bets] = UNSEEN
        self._rows = np.zeros((games, 3), np.int64)
        self._last = np.zeros(games, np.int64)
        self._forecasts = np.zeros((games, len(PRIOR), bets), np.float32)
        self._mixture = Mixture(PRIOR, SHARE, games)

    def predict(self, view: OddEvenView) -> Floats:
        """(game, bet): the chance of each bet."""
        games, bets = view.games, self._bets
        last = (view.their_last - 1) % bets  # As a column. A recorded choice may be any number.
        counts = self._counts.ravel()
        if view.rounds:
            cells = self._rows.take(games, axis=0).T * (bets + 1)
            counted = slice(None) if view.rounds > 1 else slice(1)
            counts[
                (cells + np.array([last, last, (last - self._last[games]) % bets]))[counted]
            ] += 1
            counts[cells[counted] + bets] += 1
        weights = self._mixture.weights(
            games, self._forecasts[games, :, last] if view.rounds else None
        )
        contexts = view.last_result > 0, 2 + last % 10, np.full(len(games), _CONTEXTS - 1)
        self._rows[games] = rows = (games * _CONTEXTS + np.array(contexts)).T
        self._last[games] = last
        seen = self._counts.take(rows, axis=0)
        forecasts = np.empty((len(games), len(PRIOR), bets), np.float32)
        forecasts[:, 0] = 1 / bets
        np.divide(seen[:, :, :bets], seen[:, :, bets:], out=forecasts[:, 1:4])
        steps = (np.arange(bets) - last[:, None]) % bets
        forecasts[:, 3] = np.take_along_axis(forecasts[:, 3], steps, axis=1)
        self._forecasts[games] = forecasts
        return np.asarray(np.einsum("gm,gmb->gb", weights.astype(np.float32), forecasts))
