"""The classical mind-reading machines."""

from abc import abstractmethod

import numpy as np
from numpy.typing import ArrayLike

from greedy_sim import Floats, Ints, OddEvenRules, OddEvenView, Predictor
from greedy_strategies.context_tree import ContextTree
from greedy_strategies.learners import Markov


class EightSituations(Predictor):
    """Both of Bell Labs' machines remember by: a result, kept or changed, and the next result.

    A result is whether the machine's own guess was right, in a replay too.
    """

    def start(self, rules: OddEvenRules, games: int) -> None:
        self.situation, self.last_move, self.guess = np.zeros((3, games), np.int64)
        self.memory = np.zeros((2, 8 * games), np.int64)

    @abstractmethod
    def forecast(self, games: Ints, rounds: int, parity: Ints, hit: Ints) -> Floats:
        """The chance of guessing odd, after the last round's parity and whether it was guessed."""

    def predict(self, view: OddEvenView) -> Floats:
        parity = view.their_last & 1
        chance = self.forecast(view.games, view.rounds, parity, 1 ^ parity ^ self.guess[view.games])
        self.guess[view.games] = view.rng.random(len(chance)) < chance
        return chance

    def bet(self, view: OddEvenView) -> ArrayLike:
        sure = np.maximum(abs(self.predict(view) - 0.5), 1e-9)
        return self.bet_on(0.5 + np.where(self.guess[view.games], sure, -sure), view)

    def advance(self, games: Ints, move: Ints, won: Ints) -> tuple[Ints, Ints, Ints]:
        """The memory cells of the last situation and of this one, and 1 where the move changed."""
        before, changed = self.situation[games], move ^ self.last_move[games]
        self.situation[games] = now = (before & 1) << 2 | changed << 1 | won
        self.last_move[games] = move
        return 8 * games + before, 8 * games + now, changed


class Shannon(EightSituations):
    """Shannon's machine (1953): expects what you did the last two times in this situation."""

    name = "shannon"

    def forecast(self, games: Ints, rounds: int, parity: Ints, hit: Ints) -> Floats:
        before, now, changed = self.advance(games, parity, 1 - hit)
        did, repeated = self.memory  # Kept is 1, changed is -1, and 0 is not yet seen.
        if rounds > 2:
            repeated[before] = did[before] == 1 - 2 * changed
            did[before] = 1 - 2 * changed
        return np.asarray(0.5 + (parity - 0.5) * did[now] * repeated[now])


class Seer(EightSituations):
    """Hagelbarger's SEER (1956): keeps or changes its own move, as has paid in this situation."""

    name = "seer"
    _FOLLOWS = np.array([0, 0.5, 0.5, 1])  # By its last two results there, above a coin toss.

    def forecast(self, games: Ints, rounds: int, parity: Ints, hit: Ints) -> Floats:
        move = parity ^ hit ^ 1
        before, now, changed = self.advance(games, move, hit)
        counter, results = self.memory
        if rounds > 2:
            step = 2 * (hit ^ changed) - 1  # Up if keeping its move would have won.
            counter[before] = np.minimum(np.maximum(counter[before] + step, -3), 3)
            results[before] = (results[before] << 1 | hit) & 3
        return np.asarray(0.5 + (move - 0.5) * np.sign(counter[now]) * self._FOLLOWS[results[now]])


class Aaronson(Markov):
    """Aaronson's oracle: expects the commoner follower of the opponent's last five parities."""

    name = "aaronson"

    def __init__(self) -> None:
        super().__init__(order=5)


class Ctw(Predictor):
    """Context-tree weighting (Willems, Shtarkov and Tjalkens, 1995) over the last six parities."""

    name = "ctw"

    def start(self, rules: OddEvenRules, games: int) -> None:
        self.tree = ContextTree(games)

    def predict(self, view: OddEvenView) -> Floats:
        return self.tree.step(view.games, view.rounds, view.their_last & 1)
