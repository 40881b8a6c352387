"""The rules of odd/even, as pure functions on arrays."""

from dataclasses import dataclass

import numpy as np

from greedy_sim.core.arrays import Bools, Ints
from greedy_sim.core.rules import rule, spell_rules
from greedy_sim.errors import BadInput, whole_number

MOST_MONEY = 1_000_000
HIGHEST_MAX_BET = 1_000
SIDES = ("odd", "even")


@dataclass(frozen=True)
class OddEvenRules:
    """What Odd and Even start with, and the largest bet."""

    money: int = rule(100, "what each player starts with")
    even_money: int = rule(None, "what Even starts with instead")
    max_bet: int = rule(10, "the largest bet")

    def __post_init__(self) -> None:
        max_bet = whole_number("--max-bet", self.max_bet, 1, HIGHEST_MAX_BET)
        object.__setattr__(self, "max_bet", max_bet)
        if self.even_money is None:
            object.__setattr__(self, "even_money", self.money)
        for purse, option in ("money", "--money"), ("even_money", "--even-money"):
            object.__setattr__(self, purse, self.check_purse(option, getattr(self, purse)))

    def __str__(self) -> str:
        return spell_rules(self)

    def check_purse(self, option: str, money: int) -> int:
        money = whole_number(option, money, 2, MOST_MONEY)
        if money < self.least_money:
            raise BadInput(
                f"{option} {money} is less than twice the maximum bet of {self.max_bet}, so the "
                f"game is over before it starts; give at least {self.least_money}."
            )
        return money

    @property
    def least_money(self) -> int:
        """A player with less than this has lost."""
        return 2 * self.max_bet

    @property
    def largest_bet(self) -> int:
        return self.max_bet

    @property
    def total_money(self) -> int:
        return self.money + self.even_money

    @property
    def purses(self) -> Ints:
        """Every amount that a player can have while the game goes on."""
        return np.arange(self.least_money, self.total_money - self.least_money + 1)


def settle(odd_bet: Ints, even_bet: Ints) -> Ints:
    """What Odd takes from Even: the sum of the bets if it is odd, else minus that sum."""
    stake = odd_bet + even_bet
    return np.asarray(stake * (2 * (stake & 1) - 1))


def is_broke(rules: OddEvenRules, money: Ints) -> Bools:
    return money < rules.least_money
