"""A game's positions under one set of rules. A run makes one of these, and passes it on."""

from functools import cached_property
from typing import TYPE_CHECKING, Any

from greedy_sim.core.sending import SentOnce
from greedy_sim.kinds.protocol import TurnGame
from greedy_sim.kinds.turn.exploring import explore
from greedy_sim.solvers.graph import Graph

if TYPE_CHECKING:
    from greedy_sim.solvers.layers import Layers


class Explored(SentOnce):
    """Nothing is explored until it is needed."""

    def __init__(self, rules: TurnGame) -> None:
        super().__init__()
        self.rules = rules
        self.optimal: Any = None
        """Its solution, once there is one."""

    def __getstate__(self) -> dict[str, Any]:
        return {k: v for k, v in vars(self).items() if k != "layers"} | {"optimal": None}

    @cached_property
    def found(self) -> Graph | None:
        """None if the game is too large."""
        self.changed()
        return explore(self.rules)

    @property
    def graph(self) -> Graph:
        """For callers that know the game to be within the limits."""
        assert self.found
        return self.found

    @cached_property
    def layers(self) -> "Layers":
        from greedy_sim.solvers.layers import Layers

        return Layers(self.graph, self.rules.players)
