"""What a strategy for a `HiddenGame` sees, and the strategies that play any of them."""

from typing import Any

from greedy_sim.kinds.hidden.explored import HiddenExplored, spell_sight
from greedy_sim.kinds.turn.any_game import Always
from greedy_sim.kinds.turn.explored import Explored
from greedy_sim.kinds.turn.strategy import TurnAsking
from greedy_sim.kinds.turn.table import TurnTable


class HiddenAsking(TurnAsking):
    whole, ours = "sight", ("seat",)

    def position(self, view: Any, row: int) -> str:
        return spell_sight(view.seat[row], view.position[row])[:300]


class AlwaysAtASight(Always):
    """Makes this move wherever it is legal, and elsewhere the first legal move."""

    explored_class = HiddenExplored


class Equilibrium(TurnTable):
    """Mixes its moves so that no opponent can exploit it, by solving the game."""

    def __init__(self) -> None:
        pass

    def meet(self, explored: Explored) -> None:
        from greedy_sim.kinds.hidden.solver import HiddenSolver

        vars(self).update(vars(HiddenSolver(explored).solve().table))
