"""The mind reader: models of the opponent, mixed by their record, and a way to bet on them."""

from dataclasses import dataclass

import numpy as np

from greedy_sim import Floats, OddEvenRules, OddEvenView, Predictor
from greedy_strategies.context_tree import ContextTree
from greedy_strategies.limits import within
from greedy_strategies.mind_reader.betting import Equilibrium, best_bets
from greedy_strategies.mind_reader.habits import Habits
from greedy_strategies.mind_reader.mirrors import MIRRORS, Mirrors
from greedy_strategies.mind_reader.mixture import Mixture
from greedy_strategies.mind_reader.sizes import Sizes

# A mild person, a marked one, a pattern of parities, a pattern of bets, a coin, and the mirrors.
PRIOR = (0.35, 0.2, 0.05, 0.1, 0.15, *[0.15 / MIRRORS] * MIRRORS)
SHARE = 0.01
# Whether the models apply at all: the opponent can be read, is random, or is `optimal`.
KINDS = (0.3, 0.55, 0.15)
KINDS_SHARE = 0.002
SLIP = 0.01  # The chance that `optimal` is allowed to stray.
FADING = 0.95
FIRST_EDGE = 0.1
PLAYED = (-6.0, -9.0)  # Recent wins less losses at which the fall-back begins, and is complete.


@dataclass
class MindReader(Predictor):
    """Learns its opponent's habits within a game, outguesses predictors, and bets to win the game.

    With no edge, or when it is being outguessed itself, it falls back towards `optimal`. `prior`
    scales what it expects of people in general, and `spread` how much it expects them to differ.
    """

    name = "mind-reader"
    prior: float = 1.0
    spread: float = 1.0

    def __post_init__(self) -> None:
        within("prior", self.prior, 0, 10)
        within("spread", self.spread, 0, 10)

    def prepare(self, rules: OddEvenRules) -> None:
        self.equilibrium = Equilibrium(rules)

    def start(self, rules: OddEvenRules, games: int) -> None:
        self.habits, self.patterns = Habits(games, self.prior, self.spread), ContextTree(games)
        self.sizes, self.mirrors = Sizes(rules, games), Mirrors(rules, games)
        self.mixture = Mixture(PRIOR, SHARE, games)
        self.kinds = Mixture(KINDS, KINDS_SHARE, games)
        self.forecasts = np.zeros((games, len(KINDS), rules.max_bet), np.float32)
        self.chances = np.zeros((games, len(PRIOR)), np.float32)  # Each model's, of an odd bet.
        # The last lean towards odd, the edge that leans have had, and recent wins less losses.
        self.form = np.zeros((3, games))
        self.form[1] = FIRST_EDGE

    def predict(self, view: OddEvenView) -> Floats:
        return self._read(view)[0]

    def _read(self, view: OddEvenView) -> tuple[Floats, Floats]:
        """The chance of an odd bet, and (game, bet) chances that say how large it will be."""
        games, parity = view.games, view.their_last & 1
        likelihoods = abs(self.chances.take(games, axis=0) + (parity - 1)[:, None])
        weights = self.mixture.weights(games, likelihoods if view.rounds else None)
        sizes = self.sizes.predict(view)
        chances = np.full(weights.shape, 0.5, np.float32)
        chances[:, :2] = self.habits.predict(view)
        chances[:, 2] = self.patterns.step(games, view.rounds, parity)[-1]
        chances[:, 3] = np.einsum("gb->g", sizes[:, ::2])
        chances[:, -MIRRORS:] = self.mirrors.predict(view)
        self.chances[games] = chances
        return np.einsum("gm,gm->g", weights, chances).clip(1e-6, 1 - 1e-6), sizes

    def _forecast(self, view: OddEvenView) -> tuple[Floats, Floats]:
        """(game, bet) chances for the opponent's bet, and the belief that it is `optimal`."""
        games, bets = view.games, view.rules.max_bet
        odd, sizes = self._read(view)
        for parity, chance in enumerate((odd, 1 - odd)):
            part = sizes[:, parity::2]
            part *= (chance / (np.einsum("gb->g", part) + 1e-12))[:, None]
        likelihoods = self.forecasts[games, :, view.their_last - 1] if view.rounds else None
        kinds = self.kinds.weights(games, likelihoods).astype(np.float32)
        forecasts = np.empty((len(games), len(KINDS), bets), np.float32)
        forecasts[:, 0], forecasts[:, 1] = sizes, 1 / bets
        optimal = self.equilibrium.mix(view.side == "even", view.opponent_money)
        forecasts[:, 2] = (1 - SLIP) * optimal + SLIP / bets
        self.forecasts[games] = forecasts
        return np.einsum("gk,gkb->gb", kinds, forecasts), kinds[:, 2]

    def bet(self, view: OddEvenView) -> Floats:
        forecast, is_optimal = self._forecast(view)
        lean, edge, record = self.form.take(view.games, axis=1)
        if view.rounds:
            edge = FADING * edge + (1 - FADING) * lean * (2 * (view.their_last & 1) - 1)
            record = FADING * record + view.last_result
        self.form[:, view.games] = 2 * np.einsum("gb->g", forecast[:, ::2]) - 1, edge, record
        played = np.clip((record - PLAYED[0]) / (PLAYED[1] - PLAYED[0]), 0, 1)
        trust = (is_optimal < 0.5) * (1 - played)
        mixes = self.equilibrium.mix(view.side == "odd", view.money) * (1 - trust)[:, None]
        mixes[np.arange(len(mixes)), best_bets(view, forecast, np.maximum(edge, 0)) - 1] += trust
        return np.asarray(mixes)
