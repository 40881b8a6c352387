"""The strategies that play any `HiddenGame`."""

from greedy_sim.kinds.hidden.explored import HiddenExplored
from greedy_sim.kinds.turn.any_game import Always, TurnRandom
from greedy_sim.kinds.turn.explored import Explored
from greedy_sim.kinds.turn.table import TurnTable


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
