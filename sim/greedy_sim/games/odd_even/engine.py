"""The odd/even game loop."""

from collections.abc import Sequence
from functools import cached_property, reduce
from typing import NamedTuple

import numpy as np

from greedy_sim.core.arrays import Ints
from greedy_sim.core.match import Conditions, Deal, Match, Question, Seat, Steps
from greedy_sim.core.scoreboard import UNFINISHED, won_by
from greedy_sim.games.odd_even.rules import SIDES, OddEvenRules, is_broke, settle
from greedy_sim.games.odd_even.strategy import OddEvenView
from greedy_sim.games.odd_even.table import endless_purses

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


class OddEvenMatch(Match):
    """The games go in step. The seats are asked in turn, but neither sees a pending bet."""

    def __init__(
        self,
        rules: OddEvenRules,
        deal: Deal,
        seats: Sequence[Seat],
        conditions: Conditions,
        asked_first: int = ODD,
    ) -> None:
        self.rules, self._order = rules, (asked_first, 1 - asked_first)
        super().__init__(deal, seats, conditions)

    def _view(
        self, seat: int, games: Ints, rounds: int, money: list[Ints], last: list[Ints], taken: Ints
    ) -> OddEvenView:
        rng, result = self.seats[seat].rng, np.sign(taken if seat == ODD else -taken)
        purses, seen = (money[seat], money[1 - seat]), (last[seat], last[1 - seat])
        return OddEvenView(games, rng, self.rules, SIDES[seat], *purses, rounds, *seen, result)

    def last_view(self, seat: int) -> OddEvenView:
        return self._view(seat, *self._latest)

    @cached_property
    def _endless(self) -> Ints:
        return endless_purses(self.seats[ODD].table, self.seats[EVEN].table)

    def steps(self) -> Steps:
        rules, board, games = self.rules, self.board, np.arange(self.deal.games)
        money: list[Ints] = [np.full(len(games), n) for n in (rules.money, rules.even_money)]
        bets: list[Ints] = [np.zeros(len(games), np.int64) for _ in SIDES]
        taken: Ints = np.zeros(len(games), np.int64)  # By Odd, in the last round.
        can_prove = self.conditions.is_our_limit and all(seat.table for seat in self.seats)
        for rounds in range(self.conditions.max_rounds):
            last = bets.copy()
            for seat in self._order:
                rng, table = self.seats[seat]
                if table:
                    bets[seat] = table.draw_bets(SIDES[seat], money[seat], rng)
                    continue
                view = self._view(seat, games, rounds, money, last, taken)
                bets[seat] = 1 + (yield Question(seat, view, rounds + 1))
            taken = settle(*bets)
            money = [money[ODD] + taken, money[EVEN] - taken]
            self._latest = games, rounds + 1, money, bets, taken
            if self.conditions.narrated:
                self.events.append(Settled([int(b[0]) for b in bets], [int(m[0]) for m in money]))
            endings = {won_by(seat): is_broke(rules, money[1 - seat]) for seat in (ODD, EVEN)}
            if can_prove and not (rounds + 1) % _LONG_GAME:
                endings[UNFINISHED] = np.isin(money[ODD], self._endless)
            ended = sum(
                board.record(end, rounds + 1, rows, games, money) for end, rows in endings.items()
            )
            if ended == len(games):
                return
            if ended:
                (rows,) = (~reduce(np.logical_or, endings.values())).nonzero()
                games, taken = games.take(rows), taken.take(rows)
                money, bets = (
                    [purse.take(rows) for purse in money],
                    [bet.take(rows) for bet in bets],
                )
        board.record(
            UNFINISHED, self.conditions.max_rounds, np.ones(len(games), bool), games, money
        )
