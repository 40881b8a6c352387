"""Bankroll as the rest of the package sees it, and its rounds."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from greedy_sim.core.arrays import Bools, Ints, repeated
from greedy_sim.core.asking import Asking, drawn
from greedy_sim.core.encoding import Encoding
from greedy_sim.core.game import About, Exact, Game, Need, Remark, Roster, Setup
from greedy_sim.core.lottery import happens
from greedy_sim.core.match import Conditions, Deal, Seat
from greedy_sim.core.player import Player
from greedy_sim.core.playing import first_question
from greedy_sim.core.rules import options_of, spell_rules
from greedy_sim.core.scoring import Scoring
from greedy_sim.errors import BadInput
from greedy_sim.games.bankroll.exact import BankrollExact
from greedy_sim.games.bankroll.rules import BankrollRules, BankrollView, bankroll_asking
from greedy_sim.kinds.repeated.rounds import Now, RoundsMatch

_FIELD = "fixed martingale paroli dalembert proportional kelly bold optimal"
_MOST_ACTIONS = 100_000


class Staked(NamedTuple):
    stake: int
    won: bool
    money: int

    def told(self, names: Sequence[str]) -> str:
        result = "wins" if self.won else "loses"
        return f"{names[0]} stakes {self.stake:,} and {result}, and now has {self.money:,}."


class BankrollMatch(RoundsMatch):
    """It keeps the last round's stake and result."""

    rules: BankrollRules

    def _opening(self, games: Ints) -> Now:
        return Now(games, 0, [0 * games + self.rules.money], [0 * games] * 2)

    def _view(self, seat: int, now: Now) -> BankrollView:
        left = repeated(self.rules.rounds - now.rounds, len(now.games))
        facts = now.amounts[0], left, now.last[0], now.last[1]
        return BankrollView(now.games, self.seats[0].rng, self.rules, *facts)

    def _looked_up(self, seat: int, now: Now) -> Ints:
        return np.asarray(self.seats[0].table.stakes[-1 - now.rounds].take(now.amounts[0]))

    def _after(self, now: Now, places: list[Ints]) -> Now:
        rules, [stakes], [money] = self.rules, places, now.amounts
        won = happens(rules.chance, len(stakes), self.chance)
        results = 2 * won.view(np.int8) - 1
        gains = stakes * (results if rules.payout == 1 else won * (rules.payout + 1) - 1)
        return Now(
            now.games, now.rounds + 1, [np.minimum(money + gains, rules.goal)], [stakes, results]
        )

    def _are_over(self, now: Now) -> Bools | bool:
        [money] = now.amounts
        return now.rounds == self.rules.rounds or (money == 0) | (money == self.rules.goal)

    def _event(self, now: Now) -> Staked:
        return Staked(int(now.last[0][0]), bool(now.last[1][0] > 0), int(now.amounts[0][0]))


@dataclass(eq=False)
class Bankroll(Game):
    rules: BankrollRules
    seats, scoring = ("solo",), Scoring.MOST

    @cached_property
    def about(self) -> About:
        rules, summary = self.rules, "stake your purse against the house, round after round"
        facts = spell_rules(rules), options_of(rules), "rounds", rules.rounds
        return About(summary, *facts, least_purse=rules.least_money)

    @cached_property
    def asking(self) -> Asking:
        return bankroll_asking(self.rules)

    @cached_property
    def strategies(self) -> Roster:
        return Roster(_FIELD.split, lambda: "optimal")

    @cached_property
    def exact(self) -> Exact:
        return BankrollExact(self)

    def ready(self, need: Need = Need()) -> Setup:  # noqa: B008
        return Setup(100_000, 4_000, 25_000, largest_swing=self.rules.goal)

    def start(
        self, deal: Deal, seats: Sequence[Seat], chance: np.random.Generator, conditions: Conditions
    ) -> BankrollMatch:
        return BankrollMatch(self.rules, chance, deal, seats, conditions)

    def encoding(self) -> Encoding:
        rules = self.rules
        if rules.largest_bet > _MOST_ACTIONS:
            raise BadInput(f"An agent has stakes of up to {_MOST_ACTIONS:,}; give --max-bet.")
        limits = {"money": (0, rules.goal), "rounds_left": (0, rules.rounds)}
        return _Stakes(limits, lambda v: [v.money, v.rounds_left], range(rules.largest_bet + 1))

    def review(self, player: Player, rng: np.random.Generator, code: str) -> Iterator[Remark]:
        question = first_question(self, rng)
        assert question
        player.start(1, rng)
        [stake] = drawn(player.ask(question.view), rng)
        yield Remark(f"With {self.rules.money}, it opens by staking {stake}.")


class _Stakes(Encoding):
    def legal(self, view: BankrollView) -> Bools:
        return np.asarray(np.arange(len(self.actions)) <= view.money)


BANKROLL = Bankroll("bankroll", BankrollRules())
