"""Which method a `HiddenGame`'s sights allow, or why they allow none."""

from collections.abc import Sequence

from greedy_sim.core.arrays import Floats
from greedy_sim.errors import BadInput, quote
from greedy_sim.files import progress
from greedy_sim.kinds.calls import slip
from greedy_sim.kinds.hidden.explored import HiddenExplored
from greedy_sim.kinds.protocol import spell_position
from greedy_sim.solvers.hidden import sequences, stages
from greedy_sim.solvers.hidden.sequences import MOST_OPTIONS, Forgets, Tree
from greedy_sim.solvers.hidden.sights import Reply
from greedy_sim.solvers.matrix_games import CERTIFIED

_STILL = "It can still be played, and its tournaments can be --exact"
_STEPS_SHOWN = 12


class Replies:
    """BadInput at once, if some seat has no best response that can be found."""

    def __init__(self, explored: HiddenExplored) -> None:
        self._explored, self._layers, self._sights = explored, explored.layers, explored.menus
        self._is_open = all(map(self._sights.shows_the_position, range(self._sights.seats)))
        if not self._is_open and self._layers.has_circles():
            raise BadInput(
                "This game has no equilibrium or best response that we can find, as it hides part "
                f"of the position and can go on for ever; give it a limit. {_STILL}."
            )
        self._trees = [] if self._is_open else list(map(self._tree, range(self._sights.seats)))

    def _tree(self, seat: int) -> Tree:
        try:
            return Tree(self._layers, self._sights, seat)
        except Forgets as forgets:
            sight = spell_position(self._sights.positions[forgets.sight], "sight")[:300]
            first, second = map(self._told, forgets.histories)
        raise slip(
            self._explored.rules,
            "sees",
            f"lets seat {seat} forget what it saw or did, so no equilibrium or best response can "
            f"be found; it sees {sight} both after [{first}] and after [{second}]. Keep all that "
            f"a player has seen and done in its sight. {_STILL}",
        )

    def _told(self, history: list[int]) -> str:
        graph, steps = self._explored.graph, []
        for choice in history[:-1]:
            position = graph.positions[at := self._layers.position_of[choice]]
            moves = graph.moves_at(at)[choice - graph.first_choice[at]]
            made = zip(self._explored.caller.movers(position), moves, strict=True)
            plays = " and ".join(f"seat {seat} plays {quote(move)}" for seat, move in made)
            steps.append(f"at {spell_position(position)[:200]}, {plays}")
        steps = steps if len(steps) <= _STEPS_SHOWN else [*steps[:6], "...", *steps[-6:]]
        return "; ".join([*steps, f"now at {spell_position(graph.positions[history[-1]])[:200]}"])

    def reply(self, seat: int, seating: Sequence[Floats], aim: Floats) -> Reply:
        """`seating` has each seat's chances, and `aim` counts each seat's payoff."""
        if self._is_open:
            return stages.reply(self._layers, self._sights, seat, seating, aim)
        return self._trees[seat].reply(seating, aim)

    @property
    def has_an_equilibrium(self) -> bool:
        return self._is_open or self._sights.seats == 1 or self._sights.choices <= MOST_OPTIONS

    def equilibrium(self, aim: Floats) -> tuple[Floats, float]:
        if self._is_open:
            return stages.equilibrium(self._layers, self._sights, aim)
        if not self.has_an_equilibrium:
            raise BadInput(
                f"The game is too large to solve, as its sights have {self._sights.choices:,} "
                f"moves in all, and the limit is {MOST_OPTIONS:,}; try smaller rules. {_STILL}."
            )
        with progress.task("Solving"):
            chances, gap = sequences.equilibrium(self._layers, self._sights, self._trees, aim)
        if gap > CERTIFIED * max(1.0, float(abs(self._layers.choices.pays).max())):
            raise BadInput(f"No equilibrium could be certified: a best response gains {gap:.1g}.")
        return chances, gap
