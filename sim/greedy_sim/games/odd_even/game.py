"""Odd/even, as tournaments and entrants see it."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from greedy_sim.games.arrays import Array, Floats
from greedy_sim.games.game import MOST_ROUNDS, Deal, Game, PlainFunction
from greedy_sim.games.odd_even import engine
from greedy_sim.games.odd_even.rules import SIDES, OddEvenRules
from greedy_sim.games.odd_even.strategy import OddEvenStrategy, OddEvenView
from greedy_sim.games.odd_even.table import OddEvenTable, as_mixes, tabulate
from greedy_sim.games.scoreboard import Scoreboard
from greedy_sim.games.strategy import Player, Strategy

_FACTS = ("side", "money", "opponent_money", "max_bet", "history")


class OddEven(Game[OddEvenRules]):
    seats = SIDES
    round_name = "rounds"
    options = ("money", "even_money", "max_bet")
    rules_class = OddEvenRules
    strategy_class = OddEvenStrategy
    functions = (
        PlainFunction("bet", _FACTS, (int, float), "a `return` with a bet from 1 to max_bet"),
        PlainFunction(
            "predict", _FACTS, (bool, int, float), "a `return` with the chance of an odd bet"
        ),
    )
    memory_facts = ("history",)
    default_games = 2_000
    batch_games = 10_000

    def rules(self, options: Mapping[str, Any]) -> OddEvenRules:
        return OddEvenRules(**{"even_money": options.get("money", OddEvenRules.money), **options})

    def default_field(self, rules: OddEvenRules) -> list[str]:
        return [
            *("random", "fixed", "cycle", "martingale", "paroli", "proportional"),
            *("habit", "frequency", "markov:2", "optimal", "mind-reader"),
        ]

    def default_max_rounds(self, rules: OddEvenRules) -> int:
        # The smallest bets walk 2 or 3 a round; about one such game in 10**7 lasts this long.
        return min(MOST_ROUNDS, max(1000, len(rules.purses) ** 2 // 2))

    def play(
        self,
        rules: OddEvenRules,
        players: Sequence[Player],
        deal: Deal,
        chance: np.random.Generator,
        max_rounds: int,
        board: Scoreboard,
    ) -> None:
        engine.play(rules, players, max_rounds, board)

    def tabulate(self, rules: OddEvenRules, strategy: Strategy) -> OddEvenTable:
        return tabulate(rules, strategy)

    def facts(self, view: OddEvenView, names: Sequence[str]) -> list[Any]:
        def fact(name: str) -> Any:
            if name == "history":  # Only the newest pair travels; the entry's process has the rest.
                pairs = zip(view.my_last.tolist(), view.their_last.tolist(), strict=True)
                return list(pairs) if view.rounds else None
            value = view.rules.max_bet if name == "max_bet" else getattr(view, name)
            return value.tolist() if isinstance(value, np.ndarray) else value

        return [fact(name) for name in names]

    def moves(self, function: str, answers: Array, view: OddEvenView) -> Array:
        return view._from_prediction(answers) if function == "predict" else answers

    def opening(self, rules: OddEvenRules, player: Player) -> list[str]:
        sentences = []
        zero, purses = np.zeros(1, np.int64), np.array([[rules.money], [rules.even_money]])
        for side, (mine, theirs) in zip(SIDES, (purses, purses[::-1]), strict=True):
            player.start(rules, 1)
            view = OddEvenView(zero, player.rng, rules, side, mine, theirs, 0, zero, zero, zero)
            mix = describe_mix(as_mixes(player.ask(view), rules.max_bet)[0])
            sentences.append(f"As {side.title()}, with {mine[0]}, it opens by betting {mix}.")
        return sentences


def describe_mix(mix: Floats) -> str:
    """Words such as "1 (58%), 2 (42%)"."""
    (bets,) = (mix > 5e-4).nonzero()
    if len(bets) == 1:
        return f"{bets[0] + 1}"
    if np.ptp(mix) < 1e-9:
        return f"anything from 1 to {len(mix)} alike"
    return ", ".join(f"{bet + 1} ({mix[bet]:.1%})" for bet in bets)
