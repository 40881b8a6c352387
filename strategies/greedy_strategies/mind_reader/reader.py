"""Every model of the opponent, mixed by its recent record."""

from typing import NamedTuple

import numpy as np

from greedy_sim import Floats, OddEvenRules, OddEvenView
from greedy_strategies.mind_reader.columns import Columns, zeros
from greedy_strategies.mind_reader.habits import Habits
from greedy_strategies.mind_reader.history import History
from greedy_strategies.mind_reader.mirrors import MIRRORS, Mirrors
from greedy_strategies.mind_reader.mixture import Mixture
from greedy_strategies.mind_reader.sizes import Sizes

# A mild person, a marked one, a pattern of bets, the mirrors' blend, and each mirror.
PRIOR = (0.42, 0.25, 0.1, 0.1, *[0.13 / MIRRORS] * MIRRORS)
SHARE = 0.007
_MIRRORS = slice(3, None)
_LEAST_LIVE = 0.85  # Dropping columns copies all the rest, so a few ended games are carried along.


class Reading(NamedTuple):
    odd_chance: Floats
    sizes: Floats  # (bet, game) chances, which say how large a bet of each parity will be.
    mirrors_lean: Floats  # If the opponent is predicting us.


class Reader(Columns):
    """A model's lean is its chance of an odd bet less its chance of an even one."""

    def __init__(self, rules: OddEvenRules, games: int, prior: float, spread: float) -> None:
        self.games = np.arange(games)
        self.history = History(games)
        self.habits, self.sizes = Habits(games, prior, spread), Sizes(rules, games)
        self.mirrors = Mirrors(rules, self.history)
        self.mixture = Mixture(PRIOR, SHARE, games)
        self.leans = zeros(len(PRIOR), games)

    def read(self, view: OddEvenView) -> Reading:
        """Learn the last round, and forecast the next."""
        if len(view.games) < _LEAST_LIVE * len(self.games):
            self.keep(self.games.searchsorted(view.games))
        if view.rounds:
            rows = view.games.searchsorted(self.games)  # An ended game borrows a live one's round.
            bets = view.their_last.take(rows, mode="clip")
            self.history.add(bets, view.last_result.take(rows, mode="clip"))
            self.mixture.learn(1 + self.leans * self.history.theirs[0])
            self.mirrors.predict(self.history, self.leans[_MIRRORS])
        sizes, weights = self.sizes.predict(self.history), self.mixture.weights
        self.leans[:2] = self.habits.predict(self.history)
        self.leans[2] = 2 * np.add.reduce(sizes[::2]) - 1
        lean = np.einsum("mg,mg->g", weights, self.leans)
        mirrors_lean = np.einsum("mg,mg->g", weights[_MIRRORS], self.leans[_MIRRORS])
        mirrors_lean /= np.add.reduce(weights[_MIRRORS])
        live = self.games.searchsorted(view.games)
        return Reading(0.5 + 0.5 * lean[live], sizes.take(live, axis=1), mirrors_lean[live])
