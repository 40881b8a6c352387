"""A `HiddenGame`, as the rest of the package sees it."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from greedy_sim.core.encoding import Encoding
from greedy_sim.core.game import Game
from greedy_sim.core.match import Conditions, Deal, Match, Seat
from greedy_sim.core.player import Player
from greedy_sim.core.scoreboard import Tally
from greedy_sim.errors import BadInput
from greedy_sim.kinds.hidden.any_game import STRATEGIES
from greedy_sim.kinds.hidden.engine import HiddenDirectMatch, HiddenGraphMatch
from greedy_sim.kinds.hidden.explored import HiddenExplored, spell_sight
from greedy_sim.kinds.turn.game import Turns
from greedy_sim.kinds.turn.strategy import TurnAsking

if TYPE_CHECKING:
    from greedy_sim.core.policies import PolicyFormat
    from greedy_sim.kinds.hidden.solver import HiddenSolver


class HiddenAsking(TurnAsking):
    whole, ours = "sight", ("seat",)

    def position(self, view: Any, row: int) -> str:
        return spell_sight(view.seat[row], view.position[row])[:300]


class Hidden(Turns):
    explored: HiddenExplored
    explored_class, asking_class = HiddenExplored, HiddenAsking
    any_game = STRATEGIES
    usual_outcomes = 4_000_000  # Sights and joint moves make each slower to explore.
    kernels = ("greedy_sim.core.kernel", "greedy_sim.solvers.hidden.kernel")
    refused_strategies = {"search": "it would peek at what is hidden"}  # noqa: RUF012

    def _begin(self, *arguments: Any) -> None:
        super()._begin(*arguments)
        self.round_name = "moves"

    def expect(self, games: float | None, exact: bool = False) -> None:
        super().expect(math.inf if exact else games)
        if exact:
            self.solver()

    @property
    def usual_opponent(self) -> str:  # type: ignore[override]
        from greedy_sim.kinds.hidden.solver import replies_of

        try:
            if super().usual_opponent == "optimal" and replies_of(self.explored).has_an_equilibrium:
                return "optimal"
        except BadInput:
            if not self.explored.known:  # It is a slip in the game.
                raise
        return [*self.named_strategies(), "random"][0]

    @property
    def is_costly(self) -> bool:  # type: ignore[override]
        """With no tables, every seat of every line-up needs a process of its own."""
        return not self.is_explored

    def _strong_entrant(self) -> str:
        return self.usual_opponent if self.is_explored else "random"

    def start(
        self, deal: Deal, seats: Sequence[Seat], chance: np.random.Generator, conditions: Conditions
    ) -> Match:
        is_direct = conditions.narrated or not self.is_explored
        engine = HiddenDirectMatch if is_direct else HiddenGraphMatch
        return engine(self.explored, chance, deal, seats, conditions)

    def _encoding(self) -> Encoding:
        from greedy_sim.kinds.hidden.encoding import HiddenEncoding

        return HiddenEncoding(self.explored)

    def solver(self) -> HiddenSolver:
        from greedy_sim.kinds.hidden.solver import HiddenSolver

        _ = self.explored.graph
        return HiddenSolver(self.explored)

    def evaluate(self, seatings: Sequence[Sequence[Player]]) -> list[Tally]:
        return Game.evaluate(self, seatings)

    def policy_format(self) -> PolicyFormat | None:
        from greedy_sim.kinds.hidden.policy import HiddenPolicy

        return HiddenPolicy(self.explored)
