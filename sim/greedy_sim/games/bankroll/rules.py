"""The rules of bankroll, what a strategy sees of it, and what it must answer."""

from abc import abstractmethod
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from greedy_sim.core.arrays import Array, Ints
from greedy_sim.core.asking import (
    MOVE,
    Asking,
    BatchClass,
    Example,
    Fact,
    PlainFunction,
    as_array,
    constant,
    history,
    one_each,
    require,
)
from greedy_sim.core.rules import chance_of, options_of, rule, spell_chance
from greedy_sim.core.strategy import Strategy, View
from greedy_sim.errors import whole_number

_MOST_MONEY, _MOST_ROUNDS, _HIGHEST_PAYOUT = 10**12, 1_000_000, 1_000_000


@dataclass(frozen=True)
class BankrollRules:
    """The defaults are those of Haghani and Dewey's experiment with a biased coin."""

    money: int = rule(25, "what the player starts with")
    chance: float = rule(
        0.6,
        "of winning a bet, such as 0.6 or 18/38",
        float,
        spelled=lambda rules: f"chance={spell_chance(rules.chance)}",
    )
    payout: int = rule(1, "a win pays this many times the stake")
    rounds: int = rule(300, "the most rounds in a game")
    goal: int = rule(250, "the money that ends the game, and the most that can be had")
    max_bet: int | None = rule(None, "the largest stake, if there is a limit", quiet=True)

    least_money = 1
    """A player with less than this is ruined."""

    def __post_init__(self) -> None:
        goal = whole_number("--goal", self.goal, 2, _MOST_MONEY)
        vars(self).update(
            goal=goal,
            money=whole_number(f"--money, with --goal {goal},", self.money, 1, goal - 1),
            chance=chance_of("--chance", self.chance),
            payout=whole_number("--payout", self.payout, 1, _HIGHEST_PAYOUT),
            rounds=whole_number("--rounds", self.rounds, 1, _MOST_ROUNDS),
        )
        if self.max_bet is not None:
            vars(self)["max_bet"] = whole_number("--max-bet", self.max_bet, 1, _MOST_MONEY)

    @property
    def largest_bet(self) -> int:
        return min(self.max_bet or self.goal, self.goal - 1)


@dataclass(frozen=True, eq=False)
class BankrollView(View):
    """Games about to start a round. In the first round the two `last` arrays are all 0."""

    rules: BankrollRules
    money: Ints
    rounds_left: Ints
    """With this one."""
    my_last: Ints
    last_result: Ints
    """1 where the last round was won, and -1 where it was lost."""


class BankrollStrategy(Strategy):
    """The base class of strategies for bankroll."""

    @abstractmethod
    def bet(self, view: BankrollView) -> ArrayLike:
        """A whole stake for each game. One above the money or the maximum is cut to that."""


def _checked_stakes(view: BankrollView, answer: Array) -> Ints:
    """A stake is its own place among the moves."""
    rule = "a stake must be a whole number, 0 or more"
    answer = one_each(view, answer, "iuf", rule)
    if answer.dtype.kind == "f" or answer.min() < 0:
        require((answer >= 0) & (answer == np.floor(answer)), answer, rule)
    if view.rules.max_bet:
        answer = np.minimum(answer, np.int64(view.rules.max_bet))
    return np.asarray(np.minimum(answer, view.money), np.int64)


def _legal_stakes(view: BankrollView) -> list[range]:
    return [range(min(money, view.rules.largest_bet) + 1) for money in view.money.tolist()]


def _last_round(view: BankrollView) -> Any:
    return (view.my_last.tolist(), (view.last_result > 0).tolist()) if view.last_result[0] else None


def bankroll_asking(rules: BankrollRules) -> Asking:
    facts = {
        "money": Fact("what you have"),
        "rounds_left": Fact("the rounds still to play, with this one"),
        "history": history("this game's rounds so far, each as (stake, won)", _last_round),
        "moves": Fact("every stake that is allowed", _legal_stakes),
    }
    options = {name: constant(one.value, one.help) for name, one in options_of(rules).items()}
    bet = PlainFunction(
        "bet",
        "a `return` with a stake of 0 or more",
        lambda answers, view: _checked_stakes(view, as_array(answers)),
        (int, float),
    )
    return Asking(
        facts | options | facts,
        (bet, replace(bet, name=MOVE)),
        lambda view: range(rules.largest_bet + 1),
        lambda view, row: f"money={view.money[row]} rounds_left={view.rounds_left[row]}",
        ("money", "rounds_left"),
        Example("money", "Return your stake, in whole dollars.", "return max(1, money // 10)"),
        BatchClass(BankrollStrategy, lambda strategy, view: strategy.bet(view), _checked_stakes),
    )
