"""The strategies that play any `RaceGame`."""

from greedy_sim.core.arrays import Floats
from greedy_sim.kinds.race.solver import RaceSolver
from greedy_sim.kinds.race.table import RaceTable
from greedy_sim.kinds.turn.any_game import Always, Search
from greedy_sim.kinds.turn.explored import Explored
from greedy_sim.kinds.turn.strategy import TurnStrategy, even_mixes
from greedy_sim.kinds.turn.view import TurnView


class RaceRandom(TurnStrategy):
    """Makes any legal move, all alike."""

    def move(self, view: TurnView) -> Floats:
        return even_mixes(view)


class RaceAlways(Always):
    """Makes this move wherever it is legal, and elsewhere the first legal move."""

    def meet(self, explored: Explored) -> None:
        self._require_among(explored.rules.track.states.moves)


class RaceOptimal(RaceTable):
    """Plays perfectly, by solving the game."""

    def __init__(self) -> None:
        pass

    def meet(self, explored: Explored) -> None:
        vars(self).update(vars(RaceSolver(explored).solve().table))


STRATEGIES = {"random": RaceRandom, "always": RaceAlways, "optimal": RaceOptimal, "search": Search}
