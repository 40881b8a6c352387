"""A `TurnGame`, as the rest of the package sees it. Its rules are the author's own object."""

from __future__ import annotations

import math
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from statistics import fmean
from typing import TYPE_CHECKING, Any, ClassVar, Self

import numpy as np

from greedy_sim.core.asking import Asking
from greedy_sim.core.encoding import Encoding
from greedy_sim.core.game import ORDINALS, About, Exact, Game, Need, Remark, Roster, Setup
from greedy_sim.core.match import Conditions, Deal, Match, Seat
from greedy_sim.core.player import Player
from greedy_sim.core.playing import first_move
from greedy_sim.core.scoreboard import Tally
from greedy_sim.core.scoring import Scoring
from greedy_sim.errors import BadInput, TooManyPositions
from greedy_sim.kinds.files import GameFile
from greedy_sim.kinds.options import (
    about_author,
    converted,
    limit_among,
    made,
    options_in,
    values_in,
)
from greedy_sim.kinds.turn.any_game import STRATEGIES, always_specs, authors_roster
from greedy_sim.kinds.turn.engine import DirectMatch, GraphMatch
from greedy_sim.kinds.turn.explored import Explored
from greedy_sim.kinds.turn.table import TurnPositions, TurnSweep
from greedy_sim.kinds.turn.view import turn_asking

if TYPE_CHECKING:
    from greedy_sim.core.policies import PolicyFormat
    from greedy_sim.kinds.turn.solver import TurnSolver

MOST_ROUNDS = 10_000
_MOST_ALWAYS, _FEW_ALWAYS = 10, 3  # In a default field.
_FEWEST_OUTCOMES = 5_000  # What is explored for a run of very few games.
_OUTCOMES_A_STEP = 200  # What each step of a batch costs without tables, however few its games.


@dataclass(eq=False)
class Turns(Game):
    file: GameFile | None = None
    most_positions: int | None = None
    our_rules: Any = None
    """The rules again, if we made them from their class, and so can make them once more."""

    _usual_outcomes: ClassVar[int] = 10_000_000
    """What is explored for a run that names no number of games."""
    _explored_class: ClassVar[type[Explored]] = Explored
    _graph_match: ClassVar[type[GraphMatch]] = GraphMatch

    def __post_init__(self) -> None:
        afresh: Callable[[], Any] = partial(made, type(self.rules), values_in(self.rules))
        if self.file:
            afresh = partial(self.file.afresh, self.rules)
        is_ours = self.rules is self.our_rules
        self.explored = self._explored_class(
            self.rules, self.most_positions, afresh if is_ours else None
        )
        self.explored.first_view()  # So that a slip in how it starts is named at once.
        self._setup: Setup | None = None

    @property
    def seats(self) -> tuple[str, ...]:
        return ORDINALS[: self.rules.players] if self.rules.players > 1 else ("solo",)

    @property
    def scoring(self) -> Scoring:
        return self.explored.scoring

    @cached_property
    def about(self) -> About:
        return about_author(
            self.rules,
            options_in(self.rules),
            round_name="turns" if self.explored.has_turns else "moves",
            max_rounds=MOST_ROUNDS,
            code=self.file,
            kernels=self.explored.kernels,
        )

    @cached_property
    def asking(self) -> Asking:
        return turn_asking(self.rules, self.explored.first_view().position[0])

    @cached_property
    def strategies(self) -> Roster:
        def opponent() -> str:
            """Even for a few games, exploring costs far less than `search` would."""
            return "optimal" if self._is_in_reach() else "search"

        roster = authors_roster(self.rules, self.asking, self.explored, STRATEGIES, opponent)
        return roster._replace(field=lambda: self._field(roster.authors, opponent()))

    def _is_in_reach(self) -> bool:
        if self.rules.players > 2 or not self.explored.is_cheap(self._usual_outcomes):
            return False
        try:
            return not self.explored.both_can_gain or bool(self.exact.solver().solve())
        except BadInput:
            return False

    def _field(self, authors: Sequence[str], strong: str) -> list[str]:
        is_small = self.ready().is_explored
        lists = self.explored.menus.move_lists if is_small else self.explored.first_view().moves
        always = always_specs(lists, _MOST_ALWAYS if is_small else _FEW_ALWAYS)
        if authors and not is_small:  # Each pairing is slow, and there is a field without them.
            always = []
        return list(dict.fromkeys(["random", *authors, *always, strong]))

    @cached_property
    def exact(self) -> Exact:
        return TurnExact(self)

    def with_options(self, options: Mapping[str, Any]) -> Self:
        given, most = limit_among(options, self.most_positions)
        if not given:
            return replace(self, most_positions=most) if options else self
        rules = made(type(self.rules), values_in(self.rules) | converted(self.rules, given))
        return replace(self, rules=rules, most_positions=most, our_rules=rules)

    def ready(self, need: Need = Need()) -> Setup:  # noqa: B008
        if not self._setup:
            if need.first and not self.explored.is_cheap(_FEWEST_OUTCOMES):
                need.first()
            if self.rules.players < 3 and any(
                getattr(one, "needs_every_position", False) for one in need.strategies
            ):
                self.explored.found()
            self._setup = self._set_up(self.explored.is_cheap(self._budget(need)), need.exact)
        return self._setup

    def _budget(self, need: Need) -> float:
        """In outcomes: for play, only as many as the games would ask of it anyway."""
        if need.games == math.inf:
            return math.inf
        if need.games is None or need.exact:
            return self._usual_outcomes
        outcomes = max(1.0, fmean(game.outcomes for game in self.explored.sample))
        overhead = _OUTCOMES_A_STEP * fmean(len(game.positions) for game in self.explored.sample)
        return max(need.games * outcomes + overhead, _FEWEST_OUTCOMES)

    def _set_up(self, is_explored: bool, exact: bool) -> Setup:
        note = f"{self.name} is played move by move, as these games would not repay exploring it."
        if exact:
            note = f"{self.name} is large, so each exact pairing followed only its own positions."
        in_points, games = self.scoring.in_points, 100_000 if is_explored else 500
        assert self.explored.known or self.explored.sample  # Its caller has then met some payments.
        return Setup(
            games,
            fewer_games=min(games, 4_000),
            batch_games=50_000,
            is_explored=is_explored,
            has_totals=in_points,
            largest_swing=self.explored.caller.largest_swing,
            notes=() if is_explored else (note,),
        )

    def start(
        self, deal: Deal, seats: Sequence[Seat], chance: np.random.Generator, conditions: Conditions
    ) -> Match:
        is_direct = conditions.narrated or not self.ready().is_explored
        engine = DirectMatch if is_direct else self._graph_match
        return engine(self.explored, chance, deal, seats, conditions)

    def encoding(self) -> Encoding:
        encoding = self._encoding()
        self._setup = self._setup or self._set_up(bool(self.explored.known), exact=False)
        return encoding

    def _encoding(self) -> Encoding:
        from greedy_sim.kinds.turn.encoding import TurnEncoding

        return TurnEncoding(self.explored)

    def review(self, player: Player, rng: np.random.Generator, code: str) -> Iterator[Remark]:
        view = self.explored.first_view(games=np.zeros(1, np.int64), rng=rng)
        yield Remark(f"At the start {first_move(self.asking, player, view)}.")


class TurnExact(Exact):
    game: Turns

    def sweep(self, facts: Collection[str], move_for_move: bool = False) -> TurnSweep:
        if not self.game.ready().is_explored:
            raise TooManyPositions(f"{self.game.name} has too many positions for a table")
        return TurnSweep(self.game.explored, self.game.asking, facts)

    def solver(self) -> TurnSolver:
        from greedy_sim.kinds.turn.solver import TurnSolver

        _ = self.game.explored.graph
        return TurnSolver(self.game.explored)

    def require_pairings(self) -> None:
        """At any size, a pairing can follow its own positions."""

    def evaluate(self, seatings: Sequence[Sequence[Player]]) -> list[Tally]:
        from greedy_sim.kinds.turn.following import followed
        from greedy_sim.kinds.turn.solver import require_bounded

        if self.game.ready().is_explored:
            return super().evaluate(seatings)
        explored, sign = self.game.explored, self.game.scoring.sign
        return [require_bounded(followed(explored, one), sign) for one in seatings]

    def positions(self) -> TurnPositions:
        return TurnPositions(self.game.explored, self.game.asking)

    def policy_format(self) -> PolicyFormat | None:
        from greedy_sim.kinds.turn.policy import TurnPolicy

        return TurnPolicy(self.game.explored)
