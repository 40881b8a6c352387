"""Stationary odd/even strategies as tables."""

import hashlib
from collections.abc import Collection, Iterable
from functools import cached_property

import numpy as np

from greedy_sim.core.arrays import Array, Floats, Ints
from greedy_sim.core.asking import as_mixes
from greedy_sim.core.lottery import Lottery
from greedy_sim.core.strategy import Sweep, Table, view_of
from greedy_sim.errors import NotStationary
from greedy_sim.games.odd_even.rules import SIDES, OddEvenRules, settle
from greedy_sim.games.odd_even.strategy import OddEvenStrategy, OddEvenView

MOST_TABLE_CELLS = 1_000_000


class OddEvenTable(OddEvenStrategy, Table):
    """A mix of bets for each side and amount of money."""

    def __init__(self, rules: OddEvenRules, mixes: Floats) -> None:
        """`mixes` is (side, purse, bet), with the player's own purses as in `rules.purses`."""
        self.rules = rules
        self.mixes = mixes / mixes.sum(axis=2, keepdims=True)

    def bet(self, view: OddEvenView) -> Floats:
        return np.asarray(self.mixes[SIDES.index(view.side), view.money - self.rules.least_money])

    def places_at(self, side: str, money: Ints, rng: np.random.Generator) -> Ints:
        rows = SIDES.index(side) * self.mixes.shape[1] - self.rules.least_money + money
        if self._only_places is not None:
            return np.asarray(self._only_places.take(rows))
        return self._lottery.draw_in_numpy(rows, rng)

    @cached_property
    def _only_places(self) -> Ints | None:
        """(side, purse), if it never mixes, and so needs no luck."""
        return self.mixes.argmax(axis=2) if (self.mixes.max(axis=2) == 1).all() else None

    @cached_property
    def _lottery(self) -> Lottery:
        mixes = self.mixes.reshape(-1, self.rules.max_bet)
        return Lottery(np.indices(mixes.shape)[1], mixes)

    def behaviour(self) -> str:
        return hashlib.sha256(self.mixes.round(12).tobytes()).hexdigest()


def endless_purses(odd: OddEvenTable, even: OddEvenTable) -> Ints:
    """Odd's amounts of money from which no luck could end a game between these two."""
    from scipy import sparse

    from greedy_sim.solvers.chains import Chain

    rules, purses = odd.rules, len(odd.rules.purses)
    odd_bets, even_bets = odd.mixes[0] > 0, even.mixes[1, ::-1] > 0  # Both by Odd's purse.
    stakes = np.zeros((purses, 2 * rules.max_bet + 1), bool)
    for bet in range(1, rules.max_bet + 1):
        stakes[:, bet + 1 : bet + 1 + rules.max_bet] |= odd_bets[:, [bet - 1]] & even_bets
    before, stake = stakes.nonzero()
    after = before + settle(stake, 0 * stake)
    goes_on = (after >= 0) & (after < purses)
    steps = np.ones(goes_on.sum()), (before[goes_on], after[goes_on])
    ending = np.isin(np.arange(purses), before[~goes_on]) * 1.0
    return np.asarray(rules.purses[Chain(sparse.csr_array(steps, (purses, purses)), ending).stuck])


def describe_mix(mix: Floats) -> str:
    """Words such as "1 (58%), 2 (42%)"."""
    (bets,) = (mix > 5e-4).nonzero()
    if len(bets) == 1:
        return f"{bets[0] + 1}"
    if np.ptp(mix) < 1e-9:
        return f"anything from 1 to {len(mix)} alike"
    return ", ".join(f"{bet + 1} ({mix[bet]:.1%})" for bet in bets)


class OddEvenSweep(Sweep):
    def __init__(self, rules: OddEvenRules, facts: Collection[str]) -> None:
        if len(rules.purses) * rules.max_bet > MOST_TABLE_CELLS:
            raise NotStationary(f"tables go up to {MOST_TABLE_CELLS:,} purses times bets")
        self._rules = rules
        self._money = rules.purses if {"money", "opponent_money"} & {*facts} else rules.purses[:1]
        self.parts = len(SIDES) if "side" in facts else 1
        self.size = self.parts * len(self._money)

    def view(self, part: int) -> OddEvenView:
        rules, money = self._rules, self._money
        other = rules.total_money - money
        return view_of(
            OddEvenView, rules=rules, side=SIDES[part], money=money, opponent_money=other
        )

    def table(self, answers: Iterable[Array]) -> OddEvenTable:
        rules = self._rules
        mixes = np.array([as_mixes(answer, rules.max_bet) for answer in answers])
        shape = len(SIDES), len(rules.purses), rules.max_bet
        return OddEvenTable(rules, np.broadcast_to(mixes, shape))
