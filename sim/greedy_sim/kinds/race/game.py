"""A `RaceGame`, as the rest of the package sees it."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import cached_property
from typing import Any, Self

import numpy as np

from greedy_sim.core.encoding import Encoding
from greedy_sim.core.game import Game
from greedy_sim.core.match import Conditions, Deal, Match, Seat
from greedy_sim.core.parameters import show
from greedy_sim.core.player import Player
from greedy_sim.core.policies import PolicyFormat
from greedy_sim.core.scoring import Scoring
from greedy_sim.kinds.files import GameFile
from greedy_sim.kinds.options import converted, fields, made, turn_options
from greedy_sim.kinds.race.any_game import STRATEGIES
from greedy_sim.kinds.race.engine import RaceMatch
from greedy_sim.kinds.race.facts import RaceFacts
from greedy_sim.kinds.race.options import OPTIONS, unbanked_win
from greedy_sim.kinds.race.policy import PositionsPolicy, ScoresPolicy, has_a_row_for_each_position
from greedy_sim.kinds.race.rules import Race
from greedy_sim.kinds.race.solver import RaceSolver
from greedy_sim.kinds.race.strategy import RaceAsking, RaceView, view_at
from greedy_sim.kinds.race.table import RaceSweep
from greedy_sim.kinds.steadiness import Watch
from greedy_sim.kinds.turn.explored import Explored
from greedy_sim.kinds.turn.game import Turns


class _Trust(Watch):
    """The turn was watched as it was explored, and the rest of a race is our own code."""

    def __init__(self) -> None:
        self._batches = 0

    def check(self, position: Any) -> None:
        pass

    def review(self, positions: Sequence[Any]) -> None:
        pass


class _SpelledOut(Explored):
    watch = _Trust()
    scoring = Scoring.WINS
    rules: Race

    def has_at_most(self, positions: int, outcomes: int) -> bool:
        is_near = self.rules.track.course.positions < 2 * positions
        return is_near and super().has_at_most(positions, outcomes)


class Races(Turns):
    rules: Race
    asking: RaceAsking
    any_game = STRATEGIES
    is_explored = True
    has_totals = True
    kernels = ("greedy_sim.core.kernel", "greedy_sim.solvers.race.kernel")

    def __init__(
        self,
        name: str,
        rules: Race,
        file: GameFile | None = None,
        most_positions: int | None = None,
    ) -> None:
        self._begin(name, rules, file, most_positions)
        self.asking, self.explored = RaceAsking(rules), _SpelledOut(rules, most_positions)
        self._fields = {"target": OPTIONS["target"], **turn_options(rules.game), **OPTIONS}

    # Rules

    @property
    def author(self) -> Any:
        return self.rules.game

    def _set(self, rules: Any) -> dict[str, Any]:
        return {k: getattr(rules if k in OPTIONS else rules.game, k) for k in self._fields}

    def _with(self, given: Mapping[str, Any], most_positions: int | None) -> Self:
        game, options = self.rules.game, self._set(self.rules) | dict(given)
        race = Race(game, {name: options[name] for name in OPTIONS})
        options |= converted(game, {k: v for k, v in given.items() if k not in OPTIONS})
        settings = {name: getattr(race, name) for name in OPTIONS}
        own = {field.name: (options | settings)[field.name] for field in fields(type(game))}
        rules = Race(made(type(game), own), settings, self._file)
        return type(self)(self.name, rules, self._file, most_positions)

    def with_rules(self, rules: Any) -> Self:
        """With nothing explored yet."""
        race = Race(rules.game, file=self._file)
        return type(self)(self.name, race, self._file, self._most_positions)

    @cached_property
    def spelled_rules(self) -> str:
        kind, values = type(self.rules.game), self._set(self.rules)
        usual = {name: getattr(kind, name) for name, option in OPTIONS.items() if option.quiet}
        said = {k: value for k, value in values.items() if k not in usual or value != usual[k]}
        return " ".join(f"{k}={show(self.options[k].typed(value))}" for k, value in said.items())

    def head_starts(self) -> list[dict[str, str]]:
        target, unit = self.rules.target, self.rules.track.unit
        steps = range(0, target, unit) if self.rules.players == 2 else range(0)
        return [
            {"head_start": text}
            for text in [*(f"{n},0" for n in steps[:0:-1]), *(f"0,{n}" for n in steps)]
        ]

    # Play

    def expect(self, games: float | None, exact: bool = False) -> None:
        Game.expect(self, games, exact)

    @property
    def is_slow_to_set_up(self) -> bool:
        return False

    def set_up(self, strategies: Iterable[Any]) -> None:
        _ = self.rules.track.course.ceiling

    @property
    def usual_opponent(self) -> str:  # type: ignore[override]
        return "search" if self.rules.track.course.why_unsolvable else "optimal"

    def start(
        self, deal: Deal, seats: Sequence[Seat], chance: np.random.Generator, conditions: Conditions
    ) -> Match:
        return RaceMatch(self.rules, chance, deal, seats, conditions)

    def default_max_rounds(self) -> int:
        """Enough for a race in which every turn gains, however little."""
        return max(
            super().default_max_rounds(), self.rules.players * (self.rules.track.course.target + 1)
        )

    def _encoding(self) -> Encoding:
        from greedy_sim.kinds.race.encoding import RaceEncoding

        return RaceEncoding(self.explored)

    def _moves_for_always(self) -> list[Any]:
        return []

    def _first_view(self, **more: Any) -> RaceView:
        return view_at(self.rules, [self.rules.start_position()], **more)

    def warnings(self, player: Player, rng: np.random.Generator, code: str) -> list[str]:
        """Asks about pots that win, from the highest score below the target."""
        race, course = self.rules, self.rules.track.course
        if race.ending == "first" or not course.ceiling:
            return []
        turn, score, unit = course.turn, int(course.own_scores[-1]), race.track.unit
        offers = np.isin(np.arange(turn.nodes), turn.node_of[turn.only_banks])
        other = course.target * (race.ending != "bank")  # In the last turn of all.
        least = max(course.target - score, other + 1 - score, 0 if score else course.opening)
        others, seat = (unit * other,) + (0,) * (race.players - 2), (race.players - 1) * bool(other)
        player.start(1, rng)
        for pot, node in np.argwhere(course.reached[least:] & offers)[:3].tolist():
            whole = race.position(unit * score, others, unit * (least + pot), seat, node)
            view = view_at(race, [whole], games=np.zeros(1, np.int64), rng=rng)
            if not turn.only_banks[
                turn.first_choice[node] + self.asking.draw(player.ask(view), rng)[0]
            ]:
                return [unbanked_win(self.asking.position(view, 0), race.ending)]
        return []

    # Exact answers

    def position_facts(self, move_for_move: bool) -> Collection[str]:
        facts = {*self.asking.functions[0].facts, "moves", "node"}
        return facts - {"opponents", self.asking.whole} if self.rules.players > 2 else facts

    def sweep(self, facts: Collection[str]) -> RaceSweep:  # type: ignore[override]
        return RaceSweep(self.rules, self.asking, facts)

    def solver(self) -> RaceSolver:  # type: ignore[override]
        return RaceSolver(self.explored)

    def facts(self) -> RaceFacts:
        return RaceFacts(self.rules, self.asking)

    def policy_format(self) -> PolicyFormat | None:
        if self.rules.track.course.why_unsolvable:
            return None
        return (
            PositionsPolicy(self.explored)
            if has_a_row_for_each_position(self.rules)
            else ScoresPolicy(self.rules)
        )
