"""What an odd/even strategy sees, and what it must answer."""

from abc import abstractmethod
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from greedy_sim.games.arrays import Array, Floats, Ints
from greedy_sim.games.odd_even.rules import OddEvenRules
from greedy_sim.games.strategy import Strategy, View

MIX_TOLERANCE = 1e-6


@dataclass(frozen=True, eq=False)
class OddEvenView(View):
    """Games about to start a round. In the first round the three `last` arrays are all 0."""

    rules: OddEvenRules
    side: str
    """Either "odd" or "even"."""
    money: Ints
    opponent_money: Ints
    rounds: int
    """The rounds played so far, which is the same in every game of a batch."""
    my_last: Ints
    their_last: Ints
    last_result: Ints
    """1 where this player won the last round, and -1 where it lost."""

    def _position(self, row: int) -> str:
        position = f"side={self.side} money={self.money[row]}"
        return f"{position} in round {self.rounds + 1}" if "rounds" in vars(self) else position

    def _checked(self, answer: Array) -> Array:
        max_bet = self.rules.max_bet
        if answer.shape == (len(self), max_bet) and answer.dtype.kind in "biuf":
            legal = (answer >= 0).all(axis=1) & (abs(answer.sum(axis=1) - 1) < MIX_TOLERANCE)
            self._require(legal, answer, "the chances in a mix must be 0 or more and add up to 1")
            return answer.astype(np.float64)
        rule = f"a bet must be a whole number from 1 to {max_bet}"
        answer = self._one_each(answer, "iuf", rule)
        legal = (answer >= 1) & (answer <= max_bet)
        if answer.dtype.kind == "f":
            legal &= answer == np.floor(answer)
        self._require(legal, answer, rule)
        return answer.astype(np.int64)

    def _checked_prediction(self, answer: Array) -> Floats:
        rule = "it must return the chance that the next bet is odd, from 0 to 1"
        answer = self._one_each(answer, "biuf", rule)
        self._require((answer >= 0) & (answer <= 1), answer, rule)
        return answer.astype(np.float64)

    def _from_prediction(self, answer: Array) -> Array:
        max_bet = self.rules.max_bet
        lean = 2 * self._checked_prediction(answer) - 1
        expects_odd = lean > 0
        (undecided,) = (lean == 0).nonzero()
        expects_odd[undecided] = self.rng.random(len(undecided)) < 0.5
        size = 1 + (abs(lean) * (max_bet - 1)).astype(np.int64)
        bet = size + ((size ^ expects_odd ^ (self.side == "odd")) & 1)
        return np.asarray(np.maximum(bet - 2 * (bet > max_bet), 1))


class ReplayView(OddEvenView):
    """Recorded choices, shown to a strategy in Even's seat.

    Even wins by matching parity, so the chance that it bets odd is its prediction. The `last`
    arrays hold what was recorded, which may be any whole number, and 0 where nothing was.
    """

    def _checked(self, answer: Array) -> Array:
        if answer.ndim < 2 and answer.dtype.kind in "iu":  # It may echo a recorded 0.
            answer = np.where(answer < 0, answer, 2 - answer % 2)
        return super()._checked(answer)

    def _from_prediction(self, answer: Array) -> Array:
        mixes = np.zeros((len(self), self.rules.max_bet))
        mixes[:, 0] = self._checked_prediction(answer)
        mixes[:, 1] = 1 - mixes[:, 0]
        return mixes


class OddEvenStrategy(Strategy):
    """The base class of strategies for odd/even."""

    @abstractmethod
    def bet(self, view: OddEvenView) -> ArrayLike:
        """A bet for each game, or a (games, max_bet) array with the chance of each bet."""

    def _answer(self, view: OddEvenView) -> ArrayLike:
        return self.bet(view)


class Predictor(OddEvenStrategy):
    """An odd/even strategy that predicts its opponent's parity, and bets more when surer."""

    @abstractmethod
    def predict(self, view: OddEvenView) -> ArrayLike:
        """For each game, the chance that the opponent's next bet is odd. Called once a round."""

    def bet(self, view: OddEvenView) -> ArrayLike:
        return self.bet_on(self.predict(view), view)

    @staticmethod
    def bet_on(odd_chance: ArrayLike, view: OddEvenView) -> ArrayLike:
        """Bets that win if the likelier parity comes, sized by how likely it is."""
        return view._from_prediction(np.asarray(odd_chance))

    def _answer(self, view: OddEvenView) -> ArrayLike:
        return Predictor.bet(self, view) if isinstance(view, ReplayView) else self.bet(view)
