"""A `HiddenGame`, as the rest of the package sees it, and the strategies that play any."""

from __future__ import annotations

import math
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

from greedy_sim.core.asking import Asking
from greedy_sim.core.encoding import Encoding
from greedy_sim.core.game import Exact, Need, Roster, Setup
from greedy_sim.errors import BadInput
from greedy_sim.kinds.hidden.engine import HiddenMatch
from greedy_sim.kinds.hidden.explored import HiddenExplored, spell_sight
from greedy_sim.kinds.turn.any_game import Always, TurnRandom, authors_roster
from greedy_sim.kinds.turn.explored import Explored
from greedy_sim.kinds.turn.game import TurnExact, Turns
from greedy_sim.kinds.turn.table import TurnTable
from greedy_sim.kinds.turn.view import turn_asking

if TYPE_CHECKING:
    from greedy_sim.core.policies import PolicyFormat
    from greedy_sim.kinds.hidden.solver import HiddenSolver


class HiddenAlways(Always):
    """Makes this move wherever it is legal, and elsewhere the first legal move."""

    explored_class = HiddenExplored


class HiddenOptimal(TurnTable):
    """Mixes its moves so that no opponent can exploit it, by solving the game."""

    def __init__(self) -> None:
        pass

    def meet(self, explored: Explored) -> None:
        from greedy_sim.kinds.hidden.solver import HiddenSolver

        vars(self).update(vars(HiddenSolver(explored).solve().table))


STRATEGIES = {"random": TurnRandom, "always": HiddenAlways, "optimal": HiddenOptimal}


@dataclass(eq=False)
class Hidden(Turns):
    _usual_outcomes = 4_000_000  # Sights and joint moves make each slower to explore.
    _explored_class, _graph_match = HiddenExplored, HiddenMatch

    @cached_property
    def asking(self) -> Asking:
        def spell(view: Any, row: int) -> str:
            return spell_sight(view.seat[row], view.position[row])

        explored = self.explored
        start = explored.first_view().position[0]
        return turn_asking(self.rules, start, explored.whole, explored.ours, spell=spell)

    @cached_property
    def strategies(self) -> Roster:
        def opponent() -> str:
            return "optimal" if self._has_an_equilibrium() else [*roster.authors, "random"][0]

        def field() -> list[str]:
            return self._field(roster.authors, opponent() if self.ready().is_explored else "random")

        roster = authors_roster(self.rules, self.asking, self.explored, STRATEGIES, opponent)
        return roster._replace(field=field, refused={"search": "it would peek at what is hidden"})

    def _has_an_equilibrium(self) -> bool:
        from greedy_sim.kinds.hidden.solver import replies_of

        try:
            return self._is_in_reach() and replies_of(self.explored).has_an_equilibrium
        except BadInput:
            if not self.explored.known:  # It is a slip in the game.
                raise
            return False

    @cached_property
    def exact(self) -> Exact:
        return HiddenExact(self)

    def ready(self, need: Need = Need()) -> Setup:  # noqa: B008
        if not self._setup and any(isinstance(one, HiddenOptimal) for one in need.strategies):
            self.exact.require_optimal()
        return super().ready(need)

    def _budget(self, need: Need) -> float:
        """An exact pairing cannot follow only its own positions."""
        return math.inf if need.exact else super()._budget(need)

    def _set_up(self, is_explored: bool, exact: bool) -> Setup:
        """With no tables, every seat of every line-up needs a process of its own."""
        return super()._set_up(is_explored, exact)._replace(is_costly=not is_explored)

    def _encoding(self) -> Encoding:
        from greedy_sim.kinds.hidden.encoding import HiddenEncoding

        assert isinstance(self.explored, HiddenExplored)
        return HiddenEncoding(self.explored)


class HiddenExact(TurnExact):
    require_pairings, evaluate = Exact.require_pairings, Exact.evaluate

    def require_optimal(self) -> None:
        from greedy_sim.kinds.hidden.solver import require_few_options

        positions, _, *options = self.game.explored.least_size
        if options and positions <= self.game.explored.most_positions:  # Or that is the cause.
            require_few_options(options[0])

    def solver(self) -> HiddenSolver:
        from greedy_sim.kinds.hidden.solver import HiddenSolver

        _ = self.game.explored.graph
        return HiddenSolver(self.game.explored)

    def policy_format(self) -> PolicyFormat | None:
        from greedy_sim.kinds.hidden.policy import HiddenPolicy

        assert isinstance(self.game.explored, HiddenExplored)
        return HiddenPolicy(self.game.explored)
