"""Odd/even, as the rest of the package sees it."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from greedy_sim.core.encoding import Encoding
from greedy_sim.core.game import Game
from greedy_sim.core.match import MOST_ROUNDS, Conditions, Deal, Seat
from greedy_sim.core.player import Player
from greedy_sim.games.odd_even.engine import OddEvenMatch
from greedy_sim.games.odd_even.rules import SIDES, OddEvenRules
from greedy_sim.games.odd_even.strategy import POSITION, OddEvenAsking, OddEvenView
from greedy_sim.games.odd_even.table import OddEvenSweep, as_mixes, describe_mix

if TYPE_CHECKING:
    from greedy_sim.core.policies import PolicyFormat
    from greedy_sim.games.odd_even.solver import OddEvenSolver

_STARTER = '''\
import random


def bet(side, max_bet, history):
    """Return your bet, a whole number from 1 to max_bet."""
    # Name the facts that you want between the brackets above, in any order:
    #   side            "odd" or "even": you win when the sum of the two bets is that
    #   money           what you have
    #   opponent_money  what your opponent has
    #   max_bet         the largest bet
    #   history         this game's rounds so far, each as (your bet, their bet)
    if not history or max_bet == 1:
        return random.randint(1, max_bet)
    their_last = history[-1][1]  # Expect them to bet that again.
    if side == "odd":
        return 1 if their_last % 2 == 0 else 2
    return 2 if their_last % 2 == 0 else 1
'''


class OddEven(Game):
    rules: OddEvenRules
    asking = OddEvenAsking()
    round_name = "rounds"
    default_games = fewer_games = 2_000
    batch_games = 10_000
    usual_opponent = "mind-reader"

    def fields_from(self, options: Mapping[str, Any]) -> dict[str, Any]:
        return {"even_money": options.get("money", self.rules.even_money), **options}

    def options_for(self, rules: OddEvenRules) -> dict[str, Any]:
        return super().options_for(rules) | {"even_money": rules.even_money}

    @property
    def seats(self) -> tuple[str, ...]:
        return SIDES

    def start(
        self, deal: Deal, seats: Sequence[Seat], chance: np.random.Generator, conditions: Conditions
    ) -> OddEvenMatch:
        return OddEvenMatch(self.rules, deal, seats, conditions)

    def default_field(self) -> list[str]:
        return [
            *("random", "fixed", "cycle", "martingale", "paroli", "proportional:0.25"),
            *("habit", "frequency", "markov:2", "optimal", "mind-reader"),
        ]

    def default_max_rounds(self) -> int:
        # The smallest bets walk 2 or 3 a round; about one such game in 10**7 lasts this long.
        return min(MOST_ROUNDS, max(1000, len(self.rules.purses) ** 2 // 2))

    def encoding(self) -> Encoding:
        from greedy_sim.games.odd_even.encoding import OddEvenEncoding

        return OddEvenEncoding(self.rules)

    def starter(self) -> str:
        return _STARTER

    def opening(self, player: Player, rng: np.random.Generator) -> list[str]:
        rules, sentences = self.rules, []
        zero, purses = np.zeros(1, np.int64), np.array([[rules.money], [rules.even_money]])
        for side, (mine, theirs) in zip(SIDES, (purses, purses[::-1]), strict=True):
            player.start(1, rng)
            view = OddEvenView(zero, rng, rules, side, mine, theirs, 0, zero, zero, zero)
            mix = describe_mix(as_mixes(player.ask(view), rules.max_bet)[0])
            sentences.append(f"As {side.title()}, with {mine[0]}, it opens by betting {mix}.")
        return sentences

    def position_facts(self, move_for_move: bool) -> Collection[str]:
        return POSITION

    def sweep(self, facts: Collection[str]) -> OddEvenSweep:
        return OddEvenSweep(self.rules, facts)

    def solver(self) -> OddEvenSolver:
        from greedy_sim.games.odd_even.solver import OddEvenSolver

        return OddEvenSolver(self.rules)

    def policy_format(self) -> PolicyFormat:
        from greedy_sim.games.odd_even.policy import OddEvenPolicy

        return OddEvenPolicy(self.rules)


ODD_EVEN = OddEven("odd-even", OddEvenRules(), "bet at once, and outguess the parity of the sum")
