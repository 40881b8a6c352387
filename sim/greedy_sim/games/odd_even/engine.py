"""The odd/even game loop."""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from greedy_sim.core.arrays import Array, Bools, Ints
from greedy_sim.core.scoreboard import won_by
from greedy_sim.core.scoring import Scoring
from greedy_sim.games.odd_even.rules import SIDES, OddEvenRules, is_broke, settle
from greedy_sim.games.odd_even.strategy import OddEvenView
from greedy_sim.games.odd_even.table import endless_purses
from greedy_sim.kinds.repeated.rounds import Now, RoundsMatch

ODD, EVEN = range(2)
_LONG_GAME = 200  # Rounds, after each of which the games that can never end are stopped.


class Settled(NamedTuple):
    """A round: both bets, and both purses after it."""

    bets: list[int]
    money: list[int]

    @property
    def winner(self) -> int:
        return ODD if sum(self.bets) % 2 else EVEN

    def told(self, names: Sequence[str]) -> str:
        stake, (odd, even) = sum(self.bets), self.money
        return (
            f"{names[ODD]} bets {self.bets[ODD]} and {names[EVEN]} bets {self.bets[EVEN]}: "
            f"{stake} is {SIDES[self.winner]}, so {names[self.winner]} takes it ({odd} to {even})"
        )


class OddEvenMatch(RoundsMatch):
    """It keeps both bets of the last round, and what Odd took."""

    rules: OddEvenRules
    scoring = Scoring.WINS

    def _opening(self, games: Ints) -> Now:
        money = [np.full(len(games), n) for n in (self.rules.money, self.rules.even_money)]
        return Now(games, 0, money, [0 * games] * 3)

    def _view(self, seat: int, now: Now) -> OddEvenView:
        games, rounds, money, (*bets, taken) = now
        rng, result = self.seats[seat].rng, np.sign(taken if seat == ODD else -taken)
        purses, seen = (money[seat], money[1 - seat]), (bets[seat], bets[1 - seat])
        return OddEvenView(games, rng, self.rules, SIDES[seat], *purses, rounds, *seen, result)

    def _looked_up(self, seat: int, now: Now) -> Ints:
        rng, table = self.seats[seat]
        return np.asarray(table.places_at(SIDES[seat], now.amounts[seat], rng))

    def _after(self, now: Now, places: list[Ints]) -> Now:
        bets, (odd, even) = [1 + one for one in places], now.amounts
        taken = settle(*bets)
        return Now(now.games, now.rounds + 1, [odd + taken, even - taken], [*bets, taken])

    def _event(self, now: Now) -> Settled:
        return Settled([int(one[0]) for one in now.last[:2]], [int(one[0]) for one in now.amounts])

    def _are_over(self, now: Now) -> Bools:
        over = is_broke(self.rules, np.minimum(*now.amounts))
        if not now.rounds % _LONG_GAME and self._can_prove_endless:
            over |= np.isin(now.amounts[ODD], self._endless)
        return over

    def _endings(self, amounts: Array) -> Ints:
        odd_lost, even_lost = is_broke(self.rules, amounts)
        return np.asarray(even_lost * won_by(ODD) + odd_lost * won_by(EVEN))  # Or else unfinished.

    @property
    def _can_prove_endless(self) -> bool:
        return self.conditions.is_our_limit and all(seat.table for seat in self.seats)

    @cached_property
    def _endless(self) -> Ints:
        return endless_purses(self.seats[ODD].table, self.seats[EVEN].table)
