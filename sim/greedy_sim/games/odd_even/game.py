"""Odd/even, as the rest of the package sees it."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from greedy_sim.core.asking import Asking, as_mixes
from greedy_sim.core.encoding import Encoding
from greedy_sim.core.game import About, Exact, Game, Need, Remark, Roster, Setup
from greedy_sim.core.match import MOST_ROUNDS, Conditions, Deal, Seat
from greedy_sim.core.player import Player
from greedy_sim.core.rules import options_of
from greedy_sim.games.odd_even.engine import OddEvenMatch
from greedy_sim.games.odd_even.rules import SIDES, OddEvenRules
from greedy_sim.games.odd_even.strategy import OddEvenView, odd_even_asking
from greedy_sim.games.odd_even.table import OddEvenSweep, describe_mix

if TYPE_CHECKING:
    from greedy_sim.core.policies import PolicyFormat
    from greedy_sim.games.odd_even.solver import OddEvenSolver

_FIELD = (
    *("random", "fixed", "cycle", "martingale", "paroli", "proportional:0.25"),
    *("habit", "frequency", "markov:2", "optimal", "mind-reader"),
)
_WHY_ENDLESS = "Bets that leave nothing to chance can pass the same money back and forth for ever."


@dataclass(eq=False)
class OddEven(Game):
    rules: OddEvenRules

    @property
    def seats(self) -> tuple[str, ...]:
        return SIDES

    @cached_property
    def about(self) -> About:
        # The smallest bets walk 2 or 3 a round; about one such game in 10**7 lasts this long.
        most_rounds = min(MOST_ROUNDS, max(1000, len(self.rules.purses) ** 2 // 2))
        summary = "bet at once, and outguess the parity of the sum"
        facts = str(self.rules), options_of(self.rules), "rounds", most_rounds
        return About(summary, *facts, least_purse=self.rules.least_money, why_endless=_WHY_ENDLESS)

    @cached_property
    def asking(self) -> Asking:
        return odd_even_asking(self.rules)

    @cached_property
    def strategies(self) -> Roster:
        return Roster(lambda: list(_FIELD), lambda: "mind-reader")

    @cached_property
    def exact(self) -> Exact:
        return _OddEvenExact(self)

    def with_options(self, options: Mapping[str, Any]) -> Self:
        even_money = options.get("money", self.rules.even_money)
        return super().with_options({"even_money": even_money, **options})

    def ready(self, need: Need = Need()) -> Setup:  # noqa: B008
        return Setup(2_000, 2_000, 10_000)

    def start(
        self, deal: Deal, seats: Sequence[Seat], chance: np.random.Generator, conditions: Conditions
    ) -> OddEvenMatch:
        return OddEvenMatch(self.rules, chance, deal, seats, conditions)

    def encoding(self) -> Encoding:
        bets, money = (0, self.rules.max_bet), (0, self.rules.total_money)
        limits = {"side": (0, 1), "money": money, "my_last": bets, "their_last": bets}
        return Encoding(limits, _numbers, range(1, self.rules.max_bet + 1))

    def review(self, player: Player, rng: np.random.Generator, code: str) -> Iterator[Remark]:
        rules = self.rules
        zero, purses = np.zeros(1, np.int64), np.array([[rules.money], [rules.even_money]])
        for side, (mine, theirs) in zip(SIDES, (purses, purses[::-1]), strict=True):
            player.start(1, rng)
            view = OddEvenView(zero, rng, rules, side, mine, theirs, 0, zero, zero, zero)
            mix = describe_mix(as_mixes(player.ask(view), rules.max_bet)[0])
            yield Remark(f"As {side.title()}, with {mine[0]}, it opens by betting {mix}.")


def _numbers(view: OddEvenView) -> list[Any]:
    return [[SIDES.index(view.side)], view.money, view.my_last, view.their_last]


class _OddEvenExact(Exact):
    def sweep(self, facts: Collection[str], move_for_move: bool = False) -> OddEvenSweep:
        return OddEvenSweep(self.game.rules, facts)

    def solver(self) -> OddEvenSolver:
        from greedy_sim.games.odd_even.solver import OddEvenSolver

        return OddEvenSolver(self.game.rules)

    def policy_format(self) -> PolicyFormat:
        from greedy_sim.games.odd_even.policy import OddEvenPolicy

        return OddEvenPolicy(self.game.rules)


ODD_EVEN = OddEven("odd-even", OddEvenRules())
