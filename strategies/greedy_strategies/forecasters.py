"""Strategies for any repeated game. All but `random` make the best reply to a forecast."""

from abc import abstractmethod
from dataclasses import dataclass

import numpy as np

from greedy_sim import BadInput, Floats, Ints, RepeatedRules, RepeatedStrategy, RepeatedView
from greedy_strategies.limits import within

_MOST_COUNTS = 100_000  # For one game.
_COUNTS_A_BATCH = 20_000_000
_TIE = 1e-9


class RandomMove(RepeatedStrategy):
    """Makes any move, all alike."""

    name = "random"

    def move(self, view: RepeatedView) -> Floats:
        return np.full((len(view), len(view.moves)), 1 / len(view.moves))


class Forecaster(RepeatedStrategy):
    by_place = True

    @abstractmethod
    def forecast(self, view: RepeatedView) -> Floats:
        """(game, move): the chance of each of the opponent's. Called once a round."""

    def move(self, view: RepeatedView) -> Ints:
        view.expect(chances := self.forecast(view))
        gains = view.rules.slips(view.seat) @ view.rules.gains(view.seat)
        ties = view.rng.random((len(view), len(gains))) * (_TIE * (np.ptp(gains) or 1))
        return np.asarray((chances @ gains.T + ties).argmax(axis=1))


@dataclass
class MoveMarkov(Forecaster):
    """Counts what followed the opponent's last ORDER moves, and makes the best reply."""

    name = "markov"
    order: int = 2

    def __post_init__(self) -> None:
        within("ORDER", self.order, 0, 10)

    @staticmethod
    def ranges_to_tune(rules: RepeatedRules) -> dict[str, str]:
        return {"order": "0..6"}

    def prepare(self, rules: RepeatedRules) -> None:
        self.moves = max(map(len, rules.moves))
        if (counts := self.moves ** (self.order + 1)) > _MOST_COUNTS:
            raise BadInput(
                f"with {self.moves} moves, that ORDER needs over {_MOST_COUNTS:,} counts."
            )
        if counts * 10_000 > _COUNTS_A_BATCH:
            self.usual_games = _COUNTS_A_BATCH // counts

    def start(self, rules: RepeatedRules, games: int) -> None:
        self.context = np.zeros(games, np.int64)  # The last moves, as digits.
        self.counts = np.zeros((games * self.moves**self.order, self.moves), np.int32)

    def forecast(self, view: RepeatedView) -> Floats:
        contexts, seen = self.moves**self.order, np.maximum(view.their_place, 0)
        first, context = view.games * contexts, self.context[view.games]
        if view.round[0] > self.order + 1:
            self.counts.ravel()[(first + context) * self.moves + seen] += 1
        self.context[view.games] = context = (context * self.moves + seen) % contexts
        counts = (
            1.0
            + self.counts.take(first + context, axis=0)[:, : len(view.rules.moves[1 - view.seat])]
        )
        return np.asarray(counts / np.einsum("gm->g", counts)[:, None])


class MoveFrequency(MoveMarkov):
    """Makes the best reply to all of the opponent's moves so far."""

    name = "frequency"

    def __init__(self) -> None:
        super().__init__(order=0)
