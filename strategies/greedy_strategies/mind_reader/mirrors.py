"""Models of an opponent who is predicting us: known predictors, run on our own history."""

import numpy as np

from greedy_sim import Floats, Ints, OddEvenRules, OddEvenView
from greedy_strategies.classics import Seer, Shannon
from greedy_strategies.context_tree import DEPTH, ContextTree

# Each length of context, their weighting, Shannon's machine, SEER, and a regression.
MIRRORS = DEPTH + 5
LAGS = 5
LEARNING_RATE = 0.2
FADING = 0.95
FIRST_TRUST = (1.0, 1.5)  # As if one and a half votes had been cast, and one more right than wrong.
MOST_TRUST = 0.97


class Mirrors:
    """Each votes for the parity that would beat what it expects of us.

    A vote counts as far as that mirror has lately been right, so one that only resembles the
    opponent is of use too.
    """

    def __init__(self, rules: OddEvenRules, games: int) -> None:
        self._tree = ContextTree(games)
        self._machines = Shannon(), Seer()
        for machine in self._machines:
            machine.start(rules, games)
        # (game, figure, mirror): the last vote, the sum of votes times outcomes, and of squares.
        self._records = np.zeros((games, 3, MIRRORS), np.float32)
        # (game, weight or input, term): a constant, then both players' moves, newest first.
        self._regression = np.zeros((games, 2, 1 + 2 * LAGS), np.float32)
        self._regression[:, 1, 0] = 1

    def predict(self, view: OddEvenView) -> Floats:
        """(game, mirror): the chance of an odd bet."""
        theirs = view.their_last & 1
        # We call our move by the parity that beats it. Then a mirror's forecast is the opponent's
        # move, whichever side we play.
        beaten_by = theirs ^ (view.last_result > 0)
        records = self._records.take(view.games, axis=0)
        votes, agreed, cast = records.transpose(1, 0, 2)
        records[:, 1:] *= FADING
        agreed += votes * (2 * theirs - 1).astype(np.float32)[:, None]
        cast += votes * votes + 1e-20
        votes[:, :-3] = np.sign(self._tree.step(view.games, view.rounds, beaten_by) - 0.5).T
        hit = 1 ^ theirs ^ beaten_by
        for column, machine in enumerate(self._machines, MIRRORS - 3):
            votes[:, column] = 2 * machine.forecast(view.games, view.rounds, beaten_by, hit) - 1
        votes[:, -1] = self._regress(view, beaten_by, theirs)
        votes[view.last_result == 0] = 0
        self._records[view.games] = records
        lean = votes * (agreed + FIRST_TRUST[0]) / (cast + FIRST_TRUST[1])
        return np.asarray(0.5 + 0.5 * lean.clip(-MOST_TRUST, MOST_TRUST))

    def _regress(self, view: OddEvenView, ours: Ints, theirs: Ints) -> Floats:
        """The vote of a logistic regression that learns our move by gradient descent."""
        regression = self._regression.take(view.games, axis=0)
        weights, inputs = regression[:, 0], regression[:, 1]
        if view.rounds:
            error = ours - 1 / (1 + np.exp(-np.einsum("gt,gt->g", weights, inputs)))
            weights += (LEARNING_RATE * error).astype(np.float32)[:, None] * inputs
            inputs[:, 3:] = inputs[:, 1:-2]
            inputs[:, 1], inputs[:, 2] = 2 * ours - 1, 2 * theirs - 1
            self._regression[view.games] = regression
        return np.asarray(np.tanh(2 * np.einsum("gt,gt->g", weights, inputs)))
