"""Predictors that are not built in, for the mind reader to play against."""

from dataclasses import dataclass

import numpy as np

from greedy_sim import Predictor


def moves(view):
    """(game, player): the opponent's last parity and our own, as +1 or -1."""
    return 2 * (np.stack([view.their_last, view.my_last], axis=1) & 1) - 1


def logistic(x):
    return 0.5 + 0.5 * np.tanh(x / 2)


@dataclass
class Regression(Predictor):
    """Logistic regression on both players' last parities."""

    lags: int = 12
    rate: float = 0.2

    def start(self, rules, games):
        self.weights, self.inputs = np.zeros((2, games, 1 + 2 * self.lags))
        self.inputs[:, 0] = 1

    def error(self, move, total):
        return (move > 0) - logistic(total)

    def predict(self, view):
        weights, inputs = self.weights[view.games], self.inputs[view.games]
        if view.rounds:
            error = self.error(moves(view)[:, 0], (weights * inputs).sum(axis=1))
            weights += self.rate * error[:, None] * inputs
            inputs[:, 1:] = np.hstack([moves(view), inputs[:, 1:-2]])
            self.weights[view.games], self.inputs[view.games] = weights, inputs
        return logistic((weights * inputs).sum(axis=1))


@dataclass
class Perceptron(Regression):
    """Learns only from its misses."""

    lags: int = 10

    def error(self, move, total):
        return move * (move * total <= 0)


@dataclass
class Joint(Predictor):
    """Counts what followed both players' last parities, and lets old counts decay."""

    order: int = 4
    decay: float = 1.0

    def start(self, rules, games):
        self.counts, self.context = np.zeros((games, 4**self.order, 2)), np.zeros(games, int)

    def predict(self, view):
        games, context, parity = view.games, self.context[view.games], view.their_last & 1
        if view.rounds:
            self.counts[games, context] *= self.decay
            self.counts[games, context, parity] += 1
            context = (4 * context + 2 * (view.my_last & 1) + parity) % 4**self.order
            self.context[games] = context
        evens, odds = self.counts[games, context].T
        return (odds + 0.5) / (evens + odds + 1)


class Suffix(Predictor):
    """Expects what followed the longest and latest earlier match of both players' parities."""

    def start(self, rules, games):
        self.history, self.matched = np.zeros((2, games, 64), np.int16)

    def predict(self, view):
        games, now = view.games, view.rounds
        if not now:
            return np.full(len(view), 0.5)
        if now == self.history.shape[1]:
            self.history, self.matched = np.pad(
                [self.history, self.matched], [(0, 0), (0, 0), (0, now)]
            )
        self.history[games, now - 1] = last = 2 * (view.my_last & 1) + (view.their_last & 1)
        same = self.history[games, : now - 1] == last[:, None]
        self.matched[games, 1:now] = (self.matched[games, : now - 1] + 1) * same
        matched = self.matched[games, :now]
        follower = self.history[games, now - 1 - matched[:, ::-1].argmax(axis=1)] & 1
        return 0.5 + (follower - 0.5) / 2 * matched.any(axis=1)


class Ensemble(Predictor):
    """Follows whichever of its members has done best lately."""

    def start(self, rules, games):
        self.members = [Joint(0, 0.8), Joint(1, 0.9), Joint(2), Regression(4, 0.15), Suffix()]
        for member in self.members:
            member.start(rules, games)
        self.scores, self.leans = np.zeros((2, games, len(self.members)))

    def predict(self, view):
        games = view.games
        self.scores[games] = 0.9 * self.scores[games] + self.leans[games] * moves(view)[:, :1]
        self.leans[games] = np.transpose([member.predict(view) - 0.5 for member in self.members])
        return 0.5 + self.leans[games, self.scores[games].argmax(axis=1)]


@dataclass
class Disguised(Perceptron):
    """Hides how sure it is behind bets of random size, and sometimes goes against its guess."""

    noise: float = 0.15

    def bet(self, view):
        chance, (toss, stray) = self.predict(view), view.rng.random((2, len(view)))
        expects_odd = np.where(chance == 0.5, toss < 0.5, chance > 0.5) ^ (stray < self.noise)
        return 2 * view.rng.integers(1, 6, len(view)) - (expects_odd ^ (view.side == "odd"))


# The last two belong to neither family of mirrors. Leave them out of any tuning.


class Network(Predictor):
    """A neural network with one hidden layer, on the last four rounds."""

    def start(self, rules, games):
        rng = np.random.default_rng(0)
        self.inner, self.outer = rng.normal(0, 0.4, (games, 8, 8)), rng.normal(0, 0.3, (games, 8))
        self.inputs = np.zeros((games, 8))

    def forward(self, games):
        hidden = np.tanh(np.einsum("ghi,gi->gh", self.inner[games], self.inputs[games]))
        return hidden, logistic((hidden * self.outer[games]).sum(axis=1))

    def predict(self, view):
        games, inputs = view.games, self.inputs[view.games]
        if view.rounds:
            hidden, chance = self.forward(games)
            step = 0.3 * ((view.their_last & 1) - chance)[:, None]
            inner_step = step * self.outer[games] * (1 - hidden**2)
            self.inner[games] += inner_step[:, :, None] * inputs[:, None]
            self.outer[games] += step * hidden
            self.inputs[games] = np.hstack([moves(view), inputs[:, :-2]])
        return self.forward(games)[1]


class Copier(Predictor):
    """Copies or reverses whichever of the last six moves did best in the last twelve rounds."""

    def start(self, rules, games):
        self.inputs, self.hits = np.zeros((games, 6)), np.zeros((games, 12, 6))

    def predict(self, view):
        games, inputs = view.games, self.inputs[view.games]
        if view.rounds:
            self.hits[games, view.rounds % 12] = inputs * moves(view)[:, :1]
            self.inputs[games] = inputs = np.hstack([moves(view), inputs[:, :-2]])
        scores = self.hits[games].sum(axis=1)
        return 0.5 + (scores * inputs)[np.arange(len(view)), abs(scores).argmax(axis=1)] / 26
