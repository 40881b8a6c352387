"""What an odd/even strategy sees, and what it must answer."""

from abc import abstractmethod
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from greedy_sim.core.arrays import Array, Floats, Ints
from greedy_sim.core.asking import (
    MOVE,
    Asking,
    BatchClass,
    Example,
    Fact,
    PlainFunction,
    as_array,
    checked_mixes,
    constant,
    history,
    one_each,
    require,
)
from greedy_sim.core.strategy import EXPECTED, Strategy, View
from greedy_sim.games.odd_even.rules import OddEvenRules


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
        """Say what the strategy expects of its opponent, for `play` and moves.csv to show."""
        vars(self)[EXPECTED] = np.broadcast_to(np.asarray(odd_chance, float), len(self))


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
    view.expect(odd_chance := checked_prediction(odd_chance, view))
    lean = 2 * odd_chance - 1
    expects_odd = lean > 0
    (undecided,) = (lean == 0).nonzero()
    expects_odd[undecided] = view.rng.random(len(undecided)) < 0.5
    size = 1 + (abs(lean) * (max_bet - 1)).astype(np.int64)
    bet = size + ((size ^ expects_odd ^ (view.side == "odd")) & 1)
    return np.asarray(np.maximum(bet - 2 * (bet > max_bet), 1))


def checked_bets(view: OddEvenView, answer: Array) -> Array:
    """A bet's place is one less than the bet."""
    max_bet = view.rules.max_bet
    if answer.shape == (len(view), max_bet) and answer.dtype.kind in "biuf":
        return checked_mixes(answer)
    rule = f"a bet must be a whole number from 1 to {max_bet}"
    answer = one_each(view, answer, "iuf", rule)
    legal = (answer >= 1) & (answer <= max_bet)
    if answer.dtype.kind == "f":
        legal &= answer == np.floor(answer)
    require(legal, answer, rule)
    return answer.astype(np.int64, copy=False) - 1


def _last_round(view: OddEvenView) -> tuple[list[int], list[int]] | None:
    return (view.my_last.tolist(), view.their_last.tolist()) if view.rounds else None


def _position(view: OddEvenView, row: int) -> str:
    moment = f" in round {view.rounds + 1}" if "rounds" in vars(view) else ""
    return f"side={view.side} money={view.money[row]}{moment}"


_EXAMPLE = Example(
    "side, max_bet, history",
    "Return your bet, a whole number from 1 to max_bet.",
    """if not history or max_bet == 1:
    return max_bet
their_last = history[-1][1]  # Expect them to bet that again.
if side == "odd":
    return 1 if their_last % 2 == 0 else 2
return 2 if their_last % 2 == 0 else 1""",
)


def odd_even_asking(
    rules: OddEvenRules,
    put: Callable[[Any, OddEvenView], Any] = lambda strategy, view: strategy.bet(view),
    checked: Callable[[OddEvenView, Array], Array] = checked_bets,
    predicted: Callable[[Array, OddEvenView], Array] = _bets_on,
) -> Asking:
    """`predicted` makes bets, or mixes of them, from the chances of an odd bet."""
    bets = tuple(range(1, rules.max_bet + 1))
    facts = {
        "side": Fact('"odd" or "even": you win when the sum of the two bets is that'),
        "money": Fact("what you have"),
        "opponent_money": Fact("what your opponent has"),
        "max_bet": constant(rules.max_bet, "the largest bet"),
        "history": history("this game's rounds so far, each as (your bet, their bet)", _last_round),
        "moves": constant(bets, "every bet that is allowed"),
    }
    bet = PlainFunction(
        "bet",
        "a `return` with a bet from 1 to max_bet",
        lambda answers, view: checked(view, as_array(answers)),
        (int, float),
    )
    predict = PlainFunction(
        "predict",
        "a `return` with the chance of an odd bet",
        lambda answers, view: checked(view, predicted(as_array(answers), view)),
        (bool, int, float),
        also_needs=("rng",),  # To settle a 50:50.
    )
    return Asking(
        facts,
        (bet, predict, replace(bet, name=MOVE)),
        lambda view: bets,
        _position,
        ("side", "money", "opponent_money"),
        _EXAMPLE,
        BatchClass(OddEvenStrategy, put, checked),
        chance_given=lambda odd_chance, places: np.where(places % 2, 1 - odd_chance, odd_chance),
    )
