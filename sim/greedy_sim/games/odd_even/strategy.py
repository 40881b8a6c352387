"""What an odd/even strategy sees, and what it must answer."""

from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from greedy_sim.core.arrays import Array, Floats, Ints
from greedy_sim.core.asking import Asking, PlainFunction, as_array, one_each, require
from greedy_sim.core.strategy import Strategy, View
from greedy_sim.games.odd_even.rules import OddEvenRules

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

    def expect(self, odd_chance: ArrayLike) -> None:
        """Say what the strategy expects of its opponent, for `play` to show after the round."""
        vars(self)["_expected"] = odd_chance


def expectation_in(view: OddEvenView) -> float | None:
    """What was said in `expect` of the first game, if anything."""
    expected = vars(view).get("_expected")
    return None if expected is None else float(np.ravel(expected)[0])


class OddEvenStrategy(Strategy):
    """The base class of strategies for odd/even."""

    @abstractmethod
    def bet(self, view: OddEvenView) -> ArrayLike:
        """A bet for each game, or a (games, max_bet) array with the chance of each bet."""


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
        return _bets_on(np.asarray(odd_chance), view)


def checked_prediction(answer: Array, view: OddEvenView) -> Floats:
    rule = "it must return the chance that the next bet is odd, from 0 to 1"
    answer = one_each(view, answer, "biuf", rule)
    require((answer >= 0) & (answer <= 1), answer, rule)
    return answer.astype(np.float64)


def _bets_on(odd_chance: Array, view: OddEvenView) -> Ints:
    max_bet = view.rules.max_bet
    view.expect(odd_chance)
    lean = 2 * checked_prediction(odd_chance, view) - 1
    expects_odd = lean > 0
    (undecided,) = (lean == 0).nonzero()
    expects_odd[undecided] = view.rng.random(len(undecided)) < 0.5
    size = 1 + (abs(lean) * (max_bet - 1)).astype(np.int64)
    bet = size + ((size ^ expects_odd ^ (view.side == "odd")) & 1)
    return np.asarray(np.maximum(bet - 2 * (bet > max_bet), 1))


POSITION = ("side", "money", "opponent_money", "max_bet")
_FACTS = (*POSITION, "history")


class OddEvenAsking(Asking):
    strategy_class = OddEvenStrategy
    functions = (
        PlainFunction("bet", _FACTS, (int, float), "a `return` with a bet from 1 to max_bet"),
        PlainFunction(
            "predict",
            _FACTS,
            (bool, int, float),
            "a `return` with the chance of an odd bet",
            also_needs=("rng",),  # To settle a 50:50.
        ),
    )
    history = "history"
    logged_facts = ("side", "money", "opponent_money")

    def put(self, strategy: OddEvenStrategy, view: OddEvenView) -> ArrayLike:
        return strategy.bet(view)

    def checked(self, view: OddEvenView, answer: Array) -> Array:
        max_bet = view.rules.max_bet
        if answer.shape == (len(view), max_bet) and answer.dtype.kind in "biuf":
            legal = (answer >= 0).all(axis=1) & (abs(answer.sum(axis=1) - 1) < MIX_TOLERANCE)
            require(legal, answer, "the chances in a mix must be 0 or more and add up to 1")
            return answer.astype(np.float64)
        rule = f"a bet must be a whole number from 1 to {max_bet}"
        answer = one_each(view, answer, "iuf", rule)
        legal = (answer >= 1) & (answer <= max_bet)
        if answer.dtype.kind == "f":
            legal &= answer == np.floor(answer)
        require(legal, answer, rule)
        return answer.astype(np.int64)

    def position(self, view: OddEvenView, row: int) -> str:
        return f"side={view.side} money={view.money[row]}"

    def moment(self, view: OddEvenView) -> str:
        return f" in round {view.rounds + 1}"

    def facts(self, view: OddEvenView, names: Sequence[str]) -> list[Any]:
        def fact(name: str) -> Any:
            if name == "history":  # Only the newest pair travels; the entry's process has the rest.
                pairs = zip(view.my_last.tolist(), view.their_last.tolist(), strict=True)
                return list(pairs) if view.rounds else None
            value = view.rules.max_bet if name == "max_bet" else getattr(view, name)
            return value.tolist() if isinstance(value, np.ndarray) else value

        return [fact(name) for name in names]

    def from_function(self, function: str, answers: list[Any], view: OddEvenView) -> Array:
        answer = as_array(answers)
        return _bets_on(answer, view) if function == "predict" else self.checked(view, answer)

    def draw(self, answer: Array, rng: np.random.Generator) -> Array:
        if answer.ndim == 1:
            return answer
        ends = answer.cumsum(axis=1)
        ticket = rng.random((len(answer), 1)) * ends[:, -1:]
        return np.asarray(1 + (ends > ticket).argmax(axis=1))
