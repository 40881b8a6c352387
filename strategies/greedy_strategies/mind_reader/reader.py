"""Every model of the opponent, mixed by its recent record."""

import numpy as np

from greedy_sim import Floats, OddEvenRules, OddEvenView
from greedy_strategies.mind_reader.columns import Columns, zeros
from greedy_strategies.mind_reader.habits import Habits
from greedy_strategies.mind_reader.history import History
from greedy_strategies.mind_reader.mirrors import MIRRORS, Mirrors
from greedy_strategies.mind_reader.mixture import Mixture
from greedy_strategies.mind_reader.sizes import Sizes

# A mild person, a marked one, a pattern of bets, the mirrors' blend, and each mirror.
PRIOR = (0.37, 0.22, 0.1, 0.19, *[0.12 / MIRRORS] * MIRRORS)
SHARE = 0.007
_LEAST_LIVE = 0.85  # Dropping columns copies all the rest, so a few ended games are carried along.


class Reader(Columns):
    """A model's lean is its chance of an odd bet less its chance of an even one."""

    def __init__(self, rules: OddEvenRules, games: int, prior: float, spread: float) -> None:
        self.games = np.arange(games)
        self.history = History(games)
        self.habits, self.sizes = Habits(games, prior, spread), Sizes(rules, games)
        self.mirrors = Mirrors(rules, self.history)
        self.mixture = Mixture(PRIOR, SHARE, games)
        self.leans = zeros(len(PRIOR), games)

    def read(self, view: OddEvenView) -> tuple[Floats, Floats]:
        """Learn the last round. Returns the chance of an odd bet, and (bet, game) sizes."""
        if len(view.games) < _LEAST_LIVE * len(self.games):
            self.keep(self.games.searchsorted(view.games))
        if view.rounds:
            rows = view.games.searchsorted(self.games)  # An ended game borrows a live one's round.
            bets = view.their_last.take(rows, mode="clip")
            self.history.add(bets, view.last_result.take(rows, mode="clip"))
            self.mixture.learn(1 + self.leans * self.history.theirs[0])
            self.mirrors.predict(self.history, self.leans[3:])
        sizes, weights = self.sizes.predict(self.history), self.mixture.weights
        self.leans[:2] = self.habits.predict(self.history)
        self.leans[2] = 2 * np.add.reduce(sizes[::2]) - 1
        lean = np.einsum("mg,mg->g", weights, self.leans)
        live = self.games.searchsorted(view.games)
        return 0.5 + 0.5 * lean.take(live), sizes.take(live, axis=1)
