"""Greedy Coins and Pig, as the rest of the package sees them."""

from __future__ import annotations

import math
from collections.abc import Callable, Collection, Mapping, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from greedy_sim.core.arrays import Array, Ints
from greedy_sim.core.encoding import Encoding
from greedy_sim.core.facts import Facts
from greedy_sim.core.game import ORDINALS, Game
from greedy_sim.core.match import MOST_ROUNDS, Conditions, Deal, Seat
from greedy_sim.core.player import Player
from greedy_sim.core.rules import Option
from greedy_sim.errors import BadInput
from greedy_sim.games.coins.engine import CoinsMatch, fair_chance
from greedy_sim.games.coins.rules import (
    MOST_POINTS,
    ONE_DIE,
    TWO_DICE,
    CoinsRules,
    choices_at,
    coin_faces,
    one_turn_chance,
    possible_scores,
    read_faces,
    spell_faces,
    verb,
)
from greedy_sim.games.coins.strategy import CoinsAsking, CoinsView
from greedy_sim.games.coins.wording import describe_plan
from greedy_sim.kinds.race.options import unbanked_win

if TYPE_CHECKING:
    from greedy_sim.core.policies import PolicyFormat
    from greedy_sim.games.coins.solver import CoinsSolver
    from greedy_sim.games.coins.sweep import CoinsSweep

_PATIENCE = 40  # Multiples of a slow game's mean length.
_LONGEST_WAIT_FOR_LUCK = 200_000
_STARTER = '''\
def hold(score, opponent, pot):
    """Return True to hold and bank the pot, or False to {go} again."""
    # Name the facts that you want between the brackets above, in any order:
    #   score      the points that you have banked
    #   opponent   your opponent's banked points (among several, the highest)
    #   opponents  every opponent's banked points, in turn order
    #   pot        the points of this turn, which a bust would lose
    #   flips      how many {go}s you have made in this turn
    #   target     the score that wins
    #   seat       your place in the order of play, from 0
    #   last_turn  True if somebody has banked the target, and this is your last chance
    if pot >= {pot}:
        return True
    return False
'''


class Coins(Game):
    rules: CoinsRules
    asking = CoinsAsking()
    round_name = "turns"
    default_games = 100_000
    fewer_games = 4_000
    batch_games = 200_000
    kernels = ("greedy_sim.core.kernel", "greedy_sim.solvers.race.kernel")

    def __init__(self, name: str, rules: CoinsRules, summary: str, usual_opponent: str) -> None:
        super().__init__(name, rules, summary)
        self.usual_opponent = usual_opponent

    @property
    def options(self) -> dict[str, Option]:
        return super().options | {
            "coins": Option("how many coins are flipped, in place of --faces")
        }

    def fields_from(self, options: Mapping[str, Any]) -> dict[str, Any]:
        fields = dict(options)
        if "coins" in fields and "faces" in fields:
            raise BadInput("--coins and --faces both say what a flip shows; give only one.")
        if "faces" in fields:
            fields["faces"], fields["wipe"] = read_faces(fields["faces"])
        if "coins" in fields:
            fields["faces"], fields["wipe"] = coin_faces(fields.pop("coins")), 0
        return fields

    def options_for(self, rules: CoinsRules) -> dict[str, Any]:
        options = super().options_for(rules)
        if "faces" in options or rules.wipe != self.rules.wipe:
            options["faces"] = spell_faces(rules.faces, rules.wipe)
        return options

    def usual_value(self, option: str) -> str:
        rules = self.rules
        return (
            spell_faces(rules.faces, rules.wipe)
            if option == "faces"
            else super().usual_value(option)
        )

    def head_starts(self) -> list[dict[str, str]]:
        leads = range(1 - self.rules.target, self.rules.target) if self.rules.players == 2 else ()
        return [{"head_start": f"{max(-lead, 0)},{max(lead, 0)}"} for lead in leads]

    @property
    def seats(self) -> tuple[str, ...]:
        return ORDINALS[: self.rules.players]

    def start(
        self, deal: Deal, seats: Sequence[Seat], chance: np.random.Generator, conditions: Conditions
    ) -> CoinsMatch:
        return CoinsMatch(self.rules, fair_chance(self.rules, chance), deal, seats, conditions)

    def default_field(self) -> list[str]:
        pot = min(self.rules.break_even_pot, self.rules.target)
        limits = {8} | {max(1, round(pot * share)) for share in (1 / 3, 1, 5 / 4)}
        turns = max(2, round(self.rules.target / pot * 0.8))
        return [
            *(f"hold-at:{limit}" for limit in sorted(limits)),
            *("never-hold", "flips:5", "random", f"scoring-turns:{turns}", "keep-pace"),
            "optimal",
        ]

    def own_strategies(self) -> dict[str, Callable[..., Any]]:
        from greedy_sim.games.coins.search import Search

        return {"search": Search}

    def default_max_rounds(self) -> int:
        # The slowest players hold after every flip, or wait for one lucky turn.
        rules = self.rules
        scoring = float(rules.chances.sum())
        mean_gain = float(rules.chances @ rules.points)
        holds = rules.target * scoring / mean_gain  # To win by timid turns.
        timid = holds / scoring + 1
        if rules.wipe:  # They must come in a run with no wipe, which can take for ever.
            run = math.expm1(min(holds * math.log1p(rules.wipe_chance / scoring), 100))
            timid = max(timid, min(run / rules.wipe_chance, _LONGEST_WAIT_FOR_LUCK / _PATIENCE / 2))
        reckless = 1 / max(one_turn_chance(rules), _PATIENCE / _LONGEST_WAIT_FOR_LUCK)
        turns = max(rules.players * max(timid, 1 / scoring), reckless)
        return min(MOST_ROUNDS, max(1000, round(_PATIENCE * turns)))

    def encoding(self) -> Encoding:
        from greedy_sim.games.coins.encoding import CoinsEncoding

        return CoinsEncoding(self.rules)

    def starter(self) -> str:
        go, pot = verb(self.rules), max(1, round(self.rules.break_even_pot * 0.6))
        return _STARTER.format(go=go, pot=pot)

    def opening(self, player: Player, rng: np.random.Generator) -> list[str]:
        pots, holds = self._opening_holds(player, rng)
        if not len(pots):
            return ["It has no choice to make before it reaches the target."]
        scores = "-".join(map(str, self.rules.starting_scores))
        return [f"At {scores} it {describe_plan(self.rules, pots, holds)}."]

    def warnings(self, player: Player, rng: np.random.Generator, code: str) -> list[str]:
        pots, holds = self._opening_holds(player, rng)
        if len(pots) and holds[0] > 0.5 > holds[-1] and (np.diff(holds) <= 0).all():
            again = verb(self.rules)
            return [
                f"It looks backwards: it holds small pots and {again}s large ones. "
                f"hold() returns True to hold, and roll() returns True to {again} again."
            ]
        return self._unbanked_win(player, rng) if self.rules.ending != "first" else []

    def _unbanked_win(self, player: Player, rng: np.random.Generator) -> list[str]:
        """Asks about the smallest winning pot, from the highest score that there can be."""
        rules = self.rules
        score, is_last = int(possible_scores(rules, rules.target)[-1]), rules.ending != "bank"
        other = rules.target * is_last
        pots = choices_at(rules, score, 2 * rules.target + 2 * MOST_POINTS)
        pot = pots[score + pots >= max(rules.target, other + 1)][:1]
        others = np.array([[0] * (rules.players - 2) + [other]])
        facts = 0 * pot + score, 0 * pot + other, pot, -(-pot // rules.points[-1]), others
        seat = 0 * pot + (rules.players - 1) * is_last
        player.start(1, rng)
        if player.ask(view := CoinsView(0 * pot, rng, rules, *facts, seat))[0] == 1:
            return []
        return [unbanked_win(self.asking.position(view, 0), rules.ending)]

    def _opening_holds(self, player: Player, rng: np.random.Generator) -> tuple[Ints, Array]:
        """The player's answers as one opening turn climbs through every pot in the fewest flips."""
        rules, game = self.rules, np.zeros(1, np.int64)
        score, *others = rules.starting_scores
        pots, scores = choices_at(rules, score, rules.target), (game + score, game + max(others))
        player.start(1, rng)
        views = (
            CoinsView(
                game, rng, rules, *scores, pot, -(-pot // rules.points[-1]), np.array([others])
            )
            for pot in pots[:, None]
        )
        return pots, np.array([player.ask(view)[0] for view in views], float)

    def position_facts(self, move_for_move: bool) -> Collection[str]:
        facts = ["score", "opponent", "pot", "target", "last_turn", "seat"]
        return (
            facts
            + (["flips"] if not move_for_move else [])
            + (["opponents"] if self.rules.players == 2 else [])
        )

    def sweep(self, facts: Collection[str]) -> CoinsSweep:
        from greedy_sim.games.coins.sweep import CoinsSweep

        return CoinsSweep(self.rules, facts)

    def facts(self) -> Facts:
        from greedy_sim.games.coins.facts import CoinsFacts

        return CoinsFacts(self.rules)

    def solver(self) -> CoinsSolver:
        from greedy_sim.games.coins.solver import CoinsSolver

        return CoinsSolver(self.rules)

    def policy_format(self) -> PolicyFormat:
        from greedy_sim.games.coins.policy import CoinsPolicy

        return CoinsPolicy(self.rules)


COINS = Coins(
    "coins", CoinsRules(), "Greedy Coins: flip for heads, and hold before a bust", "hold-at:8"
)
PIG = Coins("pig", CoinsRules(100, *ONE_DIE), "roll a die, and hold before a 1", "hold-at:20")
TWO_DICE_PIG = Coins(
    "two-dice-pig",
    CoinsRules(100, *TWO_DICE),
    "Pig with two dice: two 1s wipe out your score",
    "hold-at:18",
)
