"""Odd/even strategies that count what their opponent has done."""

from dataclasses import dataclass

import numpy as np

from greedy_sim import Floats, OddEvenRules, OddEvenView, Predictor
from greedy_strategies.limits import within


@dataclass
class Markov(Predictor):
    """Counts which parity followed the opponent's last ORDER parities, and bets more when surer."""

    name = "markov"
    order: int = 2

    def __post_init__(self) -> None:
        within("ORDER", self.order, 0, 10)

    @staticmethod
    def ranges_to_tune(rules: OddEvenRules) -> dict[str, str]:
        return {"order": "0..6"}

    def start(self, rules: OddEvenRules, games: int) -> None:
        self.context = np.zeros(games, np.int64)  # The last parities, as bits.
        self.counts = np.zeros((games << self.order, 2), np.int32)  # (game and context, parity)

    def predict(self, view: OddEvenView) -> Floats:
        first, context = view.games << self.order, self.context[view.games]
        parity = view.their_last & 1
        if view.rounds > self.order:
            self.counts.ravel()[2 * (first + context) + parity] += 1
        self.context[view.games] = context = (2 * context + parity) & ((1 << self.order) - 1)
        evens, odds = self.counts.take(first + context, axis=0).T
        return np.asarray((odds + 1) / (evens + odds + 2))


class Frequency(Markov):
    """Expects the parity that the opponent has bet more often, and bets more when surer."""

    name = "frequency"

    def __init__(self) -> None:
        super().__init__(order=0)
