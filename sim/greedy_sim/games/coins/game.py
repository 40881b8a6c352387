"""Greedy Coins and Pig, as tournaments and entrants see them."""

from collections.abc import Mapping, Sequence
from itertools import groupby
from typing import Any

import numpy as np

from greedy_sim.errors import BadInput
from greedy_sim.games.arrays import Array, Ints
from greedy_sim.games.coins import engine
from greedy_sim.games.coins.rules import (
    CoinsRules,
    coin_faces,
    one_turn_chance,
    possible_totals,
    read_faces,
)
from greedy_sim.games.coins.strategy import CoinsStrategy, CoinsView
from greedy_sim.games.coins.table import CoinsTable, tabulate
from greedy_sim.games.game import MOST_ROUNDS, Deal, Game, PlainFunction
from greedy_sim.games.scoreboard import Scoreboard
from greedy_sim.games.strategy import Player, Strategy

_FACTS = ("score", "opponent", "pot", "target", "flips")
_PATIENCE = 40  # Multiples of a slow game's mean length.
_LONGEST_WAIT_FOR_LUCK = 200_000


class Coins(Game[CoinsRules]):
    seats = ("first", "second")
    round_name = "turns"
    options = ("target", "coins", "faces")
    rules_class = CoinsRules
    strategy_class = CoinsStrategy
    functions = (
        PlainFunction("hold", _FACTS, (bool, int), "`return True` (hold) or `return False` (flip)"),
        PlainFunction("roll", _FACTS, (bool, int), "`return True` (flip) or `return False` (hold)"),
    )
    memory_facts = ("flips",)
    default_games = 100_000
    batch_games = 200_000

    def __init__(self, name: str, usual: CoinsRules) -> None:
        super().__init__(name)
        self.usual = usual

    def rules(self, options: Mapping[str, Any]) -> CoinsRules:
        faces = self.usual.faces
        if "coins" in options and "faces" in options:
            raise BadInput("--coins and --faces both say what a flip shows; give only one.")
        if "coins" in options:
            faces = coin_faces(options["coins"])
        if "faces" in options:
            faces = read_faces(options["faces"])
        return CoinsRules(options.get("target", self.usual.target), faces)

    def default_field(self, rules: CoinsRules) -> list[str]:
        pot = min(rules.break_even_pot, rules.target)
        limits = {8} | {max(1, round(pot * share)) for share in (1 / 3, 1, 5 / 4)}
        turns = max(2, round(rules.target / pot * 0.8))
        return [
            *(f"hold-at:{limit}" for limit in sorted(limits)),
            *("never-hold", "flips:5", "random", f"scoring-turns:{turns}", "keep-pace"),
            "optimal",
        ]

    def default_max_rounds(self, rules: CoinsRules) -> int:
        # The slowest players hold after every flip, or wait for one lucky turn.
        timid = 2 * (rules.target / (rules.break_even_pot * rules.bust_chance) + 1)
        timid = max(timid, 2 / (1 - rules.bust_chance))
        reckless = 1 / max(one_turn_chance(rules), _PATIENCE / _LONGEST_WAIT_FOR_LUCK)
        return min(MOST_ROUNDS, max(1000, round(_PATIENCE * max(timid, reckless))))

    def play(
        self,
        rules: CoinsRules,
        players: Sequence[Player],
        deal: Deal,
        chance: np.random.Generator,
        max_rounds: int,
        board: Scoreboard,
    ) -> None:
        seats: list[engine.Seat] = [
            engine.WholeTurns(player.strategy, chance)
            if isinstance(player.strategy, CoinsTable)
            else engine.FlipByFlip(rules, player, engine.thrower(rules, chance))
            for player in players
        ]
        engine.play(rules, seats, max_rounds, board)

    def tabulate(self, rules: CoinsRules, strategy: Strategy) -> CoinsTable:
        return tabulate(rules, strategy)

    def facts(self, view: CoinsView, names: Sequence[str]) -> list[Any]:
        def fact(name: str) -> Any:
            if name == "target":
                return view.rules.target
            if name == "flips" and name not in vars(view):
                return _fewest_flips(view.rules, view.pot).tolist()
            return getattr(view, name).tolist()

        return [fact(name) for name in names]

    def moves(self, function: str, answers: Array, view: CoinsView) -> Array:
        view._require((answers == 0) | (answers == 1), answers, "it must return True or False")
        return np.asarray(answers == (function == "hold"))

    def opening(self, rules: CoinsRules, player: Player) -> list[str]:
        pots, holds = _opening_holds(rules, player)
        if not len(pots):
            return ["The first flip that scores wins, so it never has a choice."]
        return [f"At 0-0 it {describe_plan(pots, holds)}."]

    def warnings(self, rules: CoinsRules, player: Player) -> list[str]:
        pots, holds = _opening_holds(rules, player)
        if len(pots) and holds[0] > 0.5 > holds[-1] and (np.diff(holds) <= 0).all():
            return [
                "It looks backwards: it holds small pots and flips large ones. "
                "hold() returns True to hold, and roll() returns True to flip again."
            ]
        return []


def describe_plan(pots: Ints, holds: Array) -> str:
    """Words such as "flips pots of 1-7, holds 8-19"."""
    verbs = {0.0: "flips", 1.0: "holds"}
    phrases: list[str] = []
    pairs = zip(pots.tolist(), holds.tolist(), strict=True)
    for verb, run in groupby(pairs, lambda pair: verbs.get(pair[1], "sometimes holds")):
        first, *rest = (pot for pot, _ in run)
        span = f"{first}-{rest[-1]}" if rest else f"{first}"
        phrases.append(f"{verb} {span}" if phrases else f"{verb} pots of {span}")
    return ", ".join(phrases[:8]) + (", and so on" if len(phrases) > 8 else "")


def _fewest_flips(rules: CoinsRules, pot: Ints) -> Ints:
    """A possible count of flips, for a position that did not come from play."""
    return np.asarray(-(-pot // rules.points[-1]))


def _opening_holds(rules: CoinsRules, player: Player) -> tuple[Ints, Array]:
    """The player's answers as one opening turn climbs through every pot."""
    pots = possible_totals(rules)[1:]
    player.start(rules, 1)
    zero = np.zeros(1, np.int64)
    views = (
        CoinsView(zero, player.rng, rules, zero, zero, pot, _fewest_flips(rules, pot))
        for pot in pots[:, None]
    )
    return pots, np.array([player.ask(view)[0] for view in views], float)
