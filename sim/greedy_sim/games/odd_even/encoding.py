"""Odd/even as numbers. Action 0 bets 1, and so on. The side is 0 for Odd and 1 for Even."""

import numpy as np

from greedy_sim.core.arrays import Array
from greedy_sim.core.encoding import Encoding
from greedy_sim.games.odd_even.rules import SIDES, OddEvenRules
from greedy_sim.games.odd_even.strategy import OddEvenView


class OddEvenEncoding(Encoding):
    def __init__(self, rules: OddEvenRules) -> None:
        bets = 0, rules.max_bet
        self.limit(side=(0, 1), money=(0, rules.total_money), my_last=bets, their_last=bets)
        self.actions = list(range(1, rules.max_bet + 1))

    def observe(self, view: OddEvenView) -> Array:
        return np.concatenate([[SIDES.index(view.side)], view.money, view.my_last, view.their_last])
