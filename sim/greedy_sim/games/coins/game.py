"""Greedy Coins and the pigs: races, with rules and words of their own."""

from __future__ import annotations

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from greedy_sim.core.asking import Asking, as_mixes
from greedy_sim.core.encoding import Encoding
from greedy_sim.core.game import About, Exact, Remark, Roster
from greedy_sim.core.match import MOST_ROUNDS, Conditions, Deal, Seat
from greedy_sim.core.player import Player
from greedy_sim.core.rules import Option, options_of
from greedy_sim.errors import BadInput
from greedy_sim.games.coins.rules import (
    ONE_DIE,
    TWO_DICE,
    CoinsRules,
    CoinsView,
    choices_at,
    coin_faces,
    one_turn_chance,
    race_of,
    read_faces,
    spell_faces,
    verb,
)
from greedy_sim.games.coins.strategy import coins_asking
from greedy_sim.games.coins.wording import describe_plan, narrate
from greedy_sim.kinds.race.engine import RaceMatch
from greedy_sim.kinds.race.game import KERNELS, RaceExact, RaceOptimal, Races
from greedy_sim.kinds.race.rules import SpelledOut
from greedy_sim.kinds.turn.any_game import Search

if TYPE_CHECKING:
    from greedy_sim.core.policies import PolicyFormat
    from greedy_sim.kinds.race.solver import RaceSolver

_PATIENCE = 40  # Multiples of a slow game's mean length.
_LONGEST_WAIT_FOR_LUCK = 200_000
_GAMES = {  # With each one's summary and usual opponent.
    "coins": ("Greedy Coins: flip for heads, and hold before a bust", "hold-at:8"),
    "pig": ("roll a die, and hold before a 1", "hold-at:20"),
    "two-dice-pig": ("Pig with two dice: two 1s wipe out your score", "hold-at:18"),
}


@dataclass(eq=False)
class Coins(Races):
    rules: CoinsRules

    @cached_property
    def explored(self) -> SpelledOut:
        return SpelledOut(race_of(self.rules))

    @cached_property
    def about(self) -> About:
        rules, options = self.rules, options_of(self.rules)
        options["faces"] = replace(options["faces"], value=spell_faces(rules.faces, rules.wipe))
        options["coins"] = Option("how many coins are flipped, in place of --faces")
        summary, most_turns = _GAMES[self.name][0], _most_turns(rules)
        return About(summary, str(rules), options, "turns", most_turns, kernels=KERNELS)

    @cached_property
    def asking(self) -> Asking:
        return coins_asking(self.rules)

    @cached_property
    def strategies(self) -> Roster:
        own = {"optimal": RaceOptimal, "search": Search}
        field, opponent = partial(_varied_field, self.rules), _GAMES[self.name][1]
        harder = 10 * math.ceil(max(4 * self.rules.break_even_pot, self.rules.target + 1) / 10)
        is_easy = {"never-hold": f"perfect play never holds. `--target {harder}` is a harder game."}
        return Roster(field, lambda: opponent, own, explored=self.explored, if_optimal=is_easy)

    @cached_property
    def exact(self) -> Exact:
        return _CoinsExact(self)

    def with_options(self, options: Mapping[str, Any]) -> Self:
        fields = dict(options)
        if "coins" in fields and "faces" in fields:
            raise BadInput("--coins and --faces both say what a flip shows; give only one.")
        if "faces" in fields:
            fields["faces"], fields["wipe"] = read_faces(fields["faces"])
        if "coins" in fields:
            fields["faces"], fields["wipe"] = coin_faces(fields.pop("coins")), 0
        return replace(self, rules=replace(self.rules, **fields))

    def start(
        self, deal: Deal, seats: Sequence[Seat], chance: np.random.Generator, conditions: Conditions
    ) -> RaceMatch:
        return RaceMatch(self.race, chance, deal, seats, conditions, narrate)

    def encoding(self) -> Encoding:
        rules = self.rules
        more = [f"opponent_{number}" for number in range(2, rules.players)]
        most = rules.target if rules.ending == "first" else 2**31 - 1  # Play may pass the target.
        limits = dict.fromkeys(["score", "opponent", *more, "pot"], (0, most))
        if rules.ending == "round":  # The seat then says who has a turn left.
            limits["seat"] = 0, rules.players - 1
        return Encoding(limits, _numbers, [verb(rules), "hold"])

    def review(self, player: Player, rng: np.random.Generator, code: str) -> Iterator[Remark]:
        """By its answers as one opening turn climbs through every pot in the fewest flips."""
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
        holds = np.array([as_mixes(player.ask(view), 2)[0, 1] for view in views])
        if player.may_remember():  # No turn climbs like that, so its answers would mislead.
            yield from super().review(player, rng, code)
            return
        if not len(pots):
            yield Remark("It has no choice to make before it reaches the target.")
        else:
            start = "-".join(map(str, rules.starting_scores))
            yield Remark(f"At {start} it {describe_plan(rules, pots, holds)}.")
        if len(pots) and holds[0] > 0.5 > holds[-1] and (np.diff(holds) <= 0).all():
            backwards = (
                f"It looks backwards: it holds small pots and {verb(rules)}s large ones. "
                f"hold() returns True to hold, and roll() returns True to {verb(rules)} again."
            )
            yield Remark(backwards, is_a_warning=True)
        else:
            yield from self._unbanked_win(player, rng)


class _CoinsExact(RaceExact):
    """Only its policy.csv is its own."""

    def solver(self) -> RaceSolver:
        from greedy_sim.games.coins.policy import SolvedCoins
        from greedy_sim.kinds.race.solver import RaceSolver

        return RaceSolver(self.game.explored, SolvedCoins)

    def policy_format(self) -> PolicyFormat:
        from greedy_sim.games.coins.policy import CoinsPolicy

        return CoinsPolicy(self.game.rules)


def _numbers(view: CoinsView) -> list[Any]:
    return [view.score, view.opponents[0], view.pot, *[view.seat] * (view.rules.ending == "round")]


def _varied_field(rules: CoinsRules) -> list[str]:
    pot = min(rules.break_even_pot, rules.target)
    limits = {8} | {max(1, round(pot * share)) for share in (1 / 3, 1, 5 / 4)}
    if rules.target <= 2 * pot:  # So near, it can be best to go all the way.
        limits.add(rules.target)
    turns = max(2, round(rules.target / pot * 0.8))
    return [
        *(f"hold-at:{limit}" for limit in sorted(limits)),
        *("never-hold", "flips:5", "random", f"scoring-turns:{turns}", "keep-pace", "optimal"),
    ]


def _most_turns(rules: CoinsRules) -> int:
    """The slowest players hold after every flip, or wait for one lucky turn."""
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


COINS = Coins("coins", CoinsRules())
PIG = Coins("pig", CoinsRules(100, *ONE_DIE))
TWO_DICE_PIG = Coins("two-dice-pig", CoinsRules(100, *TWO_DICE))
