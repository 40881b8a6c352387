"""Models of the opponent's whole bet, not just its parity."""

import numpy as np

from greedy_sim import Floats, OddEvenRules
from greedy_strategies.mind_reader.columns import Columns, pick, zeros
from greedy_strategies.mind_reader.history import History
from greedy_strategies.mind_reader.mixture import Mixture

PRIOR = (0.3, 0.3, 0.2, 0.2)  # At random, or by the last result, last bet or step from it.
SHARE = 0.01
UNSEEN = 2.0  # The weight of a bet that has not been seen, in all.
_ROWS = 13  # Of counts, in a game: two results, ten last digits, and one for steps.


class Sizes(Columns):
    def __init__(self, rules: OddEvenRules, games: int) -> None:
        bets = rules.max_bet
        self._bets = np.arange(bets)[:, None]
        self._counts = np.full(games * _ROWS * bets, UNSEEN / bets, np.float32)
        self.first = np.arange(games) * _ROWS * bets
        self.cells = np.zeros((3, bets, games), np.int64)  # Where each bet would be counted.
        self.forecasts = zeros(len(PRIOR), bets, games) + 1 / bets
        self.mixture = Mixture(PRIOR, SHARE, games)

    def predict(self, history: History) -> Floats:
        """(bet, game) chances."""
        bets = len(self._bets)
        last = (history.bet - 1) % bets  # As an index. A recorded choice may be any number.
        if history.rounds:
            self.mixture.learn(pick(self.forecasts, last))
            cells = pick(self.cells, last)
            self._counts[cells if history.rounds > 1 else cells[0]] += 1
        by_result, by_bet, by_step = self.cells
        np.add(self._bets, self.first + bets * (history.result < 0), out=by_result)
        np.add(self._bets, self.first + bets * (2 + last % 10), out=by_bet)
        np.add(self._bets, self.first + (_ROWS - 1) * bets - last, out=by_step)
        by_step += bets * (self._bets < last)  # Steps wrap round from the largest bet to 1.
        seen = self._counts.take(self.cells)
        np.divide(seen, np.add.reduce(seen, axis=1, keepdims=True), out=self.forecasts[1:])
        return self.mixture.blend(self.forecasts)
