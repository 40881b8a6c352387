"""What kind of opponent this is, and so how far the models apply at all."""

import numpy as np

from greedy_sim import Floats, OddEvenRules, OddEvenView
from greedy_strategies.mind_reader.betting import Equilibrium
from greedy_strategies.mind_reader.columns import Columns, column, pick, zeros
from greedy_strategies.mind_reader.mixture import Mixture
from greedy_strategies.mind_reader.reader import Reading

# A disguised opponent predicts us, but sizes its bets at random. It is a kind of its own because
# it would pass for random long enough to win, if the models of sizes were counted against it.
READABLE, DISGUISED, RANDOM, OPTIMAL = range(4)
PRIOR = (0.2, 0.015, 0.755, 0.03)
SHARE = 0.0005
SLIP = 0.01  # The chance that `optimal` is allowed to stray.


class Kinds(Columns):
    def __init__(self, rules: OddEvenRules, games: int, equilibrium: Equilibrium) -> None:
        self._equilibrium = equilibrium
        odd = np.arange(1, rules.max_bet + 1) % 2
        self._level = column(0.5 / np.bincount(odd)[odd])  # Each parity's half, shared evenly.
        self._tilt = self._level * column(2 * odd - 1)
        self.mixture = Mixture(PRIOR, SHARE, games)
        self.forecasts = zeros(len(PRIOR), rules.max_bet, games) + 1 / rules.max_bet

    def forecast(self, view: OddEvenView, reading: Reading) -> Floats:
        """Learn the last round. Returns (bet, game) chances for the opponent's next bet."""
        forecasts = self.forecasts
        if view.rounds:
            self.mixture.learn(pick(forecasts, view.their_last - 1))
        for first, chance in enumerate((reading.odd_chance, 1 - reading.odd_chance)):
            part = reading.sizes[first::2]
            forecasts[READABLE, first::2] = part * (chance / (np.add.reduce(part) + 1e-12))
        forecasts[DISGUISED] = self._level + self._tilt * reading.mirrors_lean
        optimal = self._equilibrium.mix(view.side == "even", view.opponent_money)
        forecasts[OPTIMAL] = (1 - SLIP) * optimal + SLIP / view.rules.max_bet
        return self.mixture.blend(forecasts)
