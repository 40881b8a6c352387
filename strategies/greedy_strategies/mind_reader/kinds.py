"""Whether the models apply at all: the opponent can be read, is random, or is `optimal`."""

import numpy as np

from greedy_sim import Floats, OddEvenRules, OddEvenView
from greedy_strategies.mind_reader.betting import Equilibrium
from greedy_strategies.mind_reader.columns import Columns, pick, zeros
from greedy_strategies.mind_reader.mixture import Mixture

READABLE, RANDOM, OPTIMAL = range(3)
PRIOR = (0.22, 0.75, 0.03)
SHARE = 0.001
SLIP = 0.01  # The chance that `optimal` is allowed to stray.


class Kinds(Columns):
    def __init__(self, rules: OddEvenRules, games: int, equilibrium: Equilibrium) -> None:
        self._equilibrium = equilibrium
        self.mixture = Mixture(PRIOR, SHARE, games)
        self.forecasts = zeros(len(PRIOR), rules.max_bet, games) + 1 / rules.max_bet

    def forecast(self, view: OddEvenView, odd_chance: Floats, sizes: Floats) -> Floats:
        """(bet, game) chances. If readable, `sizes` shares out the chance of each parity."""
        forecasts = self.forecasts
        if view.rounds:
            self.mixture.learn(pick(forecasts, view.their_last - 1))
        for first, chance in enumerate((odd_chance, 1 - odd_chance)):
            part = sizes[first::2]
            forecasts[READABLE, first::2] = part * (chance / (np.add.reduce(part) + 1e-12))
        optimal = self._equilibrium.mix(view.side == "even", view.opponent_money)
        forecasts[OPTIMAL] = (1 - SLIP) * optimal + SLIP / view.rules.max_bet
        return self.mixture.blend(forecasts)
