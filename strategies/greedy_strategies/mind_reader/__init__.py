"""The mind reader: models of the opponent, mixed by their record, and a way to bet on them."""

from dataclasses import dataclass

import numpy as np

from greedy_sim import Floats, Ints, OddEvenRules, OddEvenView, Predictor
from greedy_strategies.limits import within
from greedy_strategies.mind_reader.betting import Equilibrium, Ruin
from greedy_strategies.mind_reader.form import OPENING, Form
from greedy_strategies.mind_reader.kinds import OPTIMAL, Kinds
from greedy_strategies.mind_reader.reader import Reader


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
        self.equilibrium, self.ruin = Equilibrium(rules), Ruin(rules)

    def start(self, rules: OddEvenRules, games: int) -> None:
        self.reader = Reader(rules, games, self.prior, self.spread)
        self.kinds, self.form = Kinds(rules, games, self.equilibrium), Form(games)
        self.games = np.arange(games)

    def predict(self, view: OddEvenView) -> Floats:
        return np.clip(self.reader.read(view).odd_chance, 1e-6, 1 - 1e-6)

    def bet(self, view: OddEvenView) -> Ints:
        if len(view.games) < len(self.games):
            live, self.games = self.games.searchsorted(view.games), view.games
            self.kinds.keep(live)
            self.form.keep(live)
        forecast = self.kinds.forecast(view, self.reader.read(view))  # (their bet, game)
        opponent_odd_chance = np.add.reduce(forecast[::2])
        view.expect(opponent_odd_chance)
        self.form.update(view, opponent_odd_chance)

        we_are_odd = view.side == "odd"
        risks = self.ruin.risks(we_are_odd, view.money, forecast, np.maximum(self.form.edge, 0))
        if view.rounds < OPENING:
            risks += self.form.boredom(self.ruin.candidates, view.rng)
        bets: Ints = self.ruin.candidates.take(risks.argmin(axis=0))

        faces_optimal = self.kinds.mixture.weights[OPTIMAL] >= 0.5
        (wary,) = (faces_optimal | self.form.outplayed(view.rng)).nonzero()
        if len(wary):
            bets[wary] = self.equilibrium.draw(we_are_odd, view.money[wary], view.rng)
        return bets
