"""Judging a bet against the equilibrium, not against the bet that it happened to meet."""

import numpy as np

from greedy_sim.games.odd_even.rules import SIDES, OddEvenRules, is_broke
from greedy_sim.games.odd_even.solver import OddEvenSolver
from greedy_sim.games.odd_even.table import describe_mix
from greedy_sim.play.coach import Account, Mistake


class OddEvenCoach:
    def __init__(self, rules: OddEvenRules, seat: int) -> None:
        self._solved, self._seat = OddEvenSolver(rules).solve(), seat
        self._money = [rules.money, rules.even_money]
        self.account = Account(self._value(), self._value())

    def _value(self) -> float:
        rules, money = self._solved.rules, self._money[self._seat]
        if is_broke(rules, np.array(self._money)).any():
            return float(money == max(self._money))
        return float(self._solved.values[self._seat, money - rules.least_money])

    def judge(self, bets: list[int], money: list[int]) -> Mistake | None:
        """Enter a round: both bets, and both purses after it."""
        costs = [
            self.account.charge(
                seat == self._seat, self._solved.move_values(side=side, money=had), bet
            )
            for seat, (side, had, bet) in enumerate(zip(SIDES, self._money, bets, strict=True))
        ]
        purse = self._money[self._seat] - self._solved.rules.least_money
        better = "bet " + describe_mix(self._solved.table.mixes[self._seat, purse])
        self._money = money
        self.account.now = self._value()
        return Mistake(better, costs[self._seat]) if costs[self._seat] else None
