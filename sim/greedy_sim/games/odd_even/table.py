"""Stationary odd/even strategies as tables."""

import hashlib
from functools import cached_property

import numpy as np

from greedy_sim.errors import NotStationary
from greedy_sim.games.arrays import Array, Floats, Ints
from greedy_sim.games.game import Table, require_same
from greedy_sim.games.lottery import Lottery
from greedy_sim.games.odd_even.rules import SIDES, OddEvenRules
from greedy_sim.games.odd_even.strategy import OddEvenStrategy, OddEvenView
from greedy_sim.games.strategy import Strategy, ask

MOST_TABLE_CELLS = 1_000_000


class OddEvenTable(OddEvenStrategy, Table):
    """A mix of bets for each side and amount of money."""

    def __init__(self, rules: OddEvenRules, mixes: Floats) -> None:
        """`mixes` is (side, purse, bet), with the player's own purses as in `rules.purses`."""
        self.rules = rules
        self.mixes = mixes / mixes.sum(axis=2, keepdims=True)

    def bet(self, view: OddEvenView) -> Floats:
        return np.asarray(self.mixes[SIDES.index(view.side), view.money - self.rules.least_money])

    def draw_bets(self, side: str, money: Ints, rng: np.random.Generator) -> Ints:
        lottery = self._lotteries[SIDES.index(side)]
        return lottery.draw(money - self.rules.least_money, rng).astype(np.int64)

    @cached_property
    def _lotteries(self) -> list[Lottery]:
        bets = np.broadcast_to(np.arange(1, self.rules.max_bet + 1), self.mixes[0].shape)
        return [Lottery(bets, mixes) for mixes in self.mixes]

    def behaviour(self) -> str:
        return hashlib.sha256(self.mixes.round(12).tobytes()).hexdigest()


def as_mixes(answer: Array, max_bet: int) -> Floats:
    """Checked bets or mixes, as mixes."""
    return answer if answer.ndim == 2 else (answer[:, None] == np.arange(1, max_bet + 1)) * 1.0


def tabulate(rules: OddEvenRules, strategy: Strategy) -> OddEvenTable:
    """Sweep the legal positions twice, the second time in another order."""
    purses = rules.purses
    if len(purses) * rules.max_bet > MOST_TABLE_CELLS:
        raise NotStationary(f"tables go up to {MOST_TABLE_CELLS:,} purses times bets")
    strategy.start(rules, len(purses))

    def sweep(side: str, money: Ints) -> Floats:
        other = rules.total_money - money
        view = OddEvenView._of(rules=rules, side=side, money=money, opponent_money=other)
        return as_mixes(ask(strategy, view), rules.max_bet)

    mixes = {side: sweep(side, purses) for side in SIDES}
    order = np.random.default_rng(0).permutation(len(purses))
    for side in reversed(SIDES):
        require_same(mixes[side][order], sweep(side, purses[order]))
    return OddEvenTable(rules, np.array(list(mixes.values())))
