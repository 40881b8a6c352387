"""The strategies that play any `TurnGame`."""

import re
from functools import lru_cache
from typing import Any

import numpy as np

from greedy_sim.core.arrays import Array, Ints
from greedy_sim.errors import BadInput, choices
from greedy_sim.kinds.protocol import TurnGame
from greedy_sim.kinds.turn.explored import Explored
from greedy_sim.kinds.turn.steps import first_position, legal_moves
from greedy_sim.kinds.turn.strategy import TurnStrategy, TurnView
from greedy_sim.kinds.turn.table import TurnTable

_MOVES_LISTED = 30


class RandomMove(TurnTable):
    """Makes any legal move, all alike."""

    def __init__(self) -> None:
        self.places = None

    def meet(self, explored: Explored) -> None:
        self.explored, self.rules = explored, explored.rules

    def move(self, view: TurnView) -> Ints:
        return view.rng.integers([len(moves) for moves in view.moves])

    def places_at(self, at: Ints, rng: np.random.Generator) -> Array:
        return np.asarray(rng.random(len(at)) * self.explored.graph.move_counts.take(at), np.int32)

    def behaviour(self) -> str:
        return "random"


class Always(TurnStrategy):
    """Makes this move wherever it is legal, and elsewhere the first legal move."""

    def __init__(self, move: Any) -> None:
        self._wanted = str(move)

    @staticmethod
    def ranges_to_tune(rules: TurnGame) -> dict[str, list[Any]]:
        """The opening moves that a spec can spell as they are."""
        moves = legal_moves(rules, first_position(rules))
        plain = [move for move in moves if re.fullmatch(r"[\w -]+", str(move))]
        return {"move": [*map(str, plain)]} if plain else {}

    def meet(self, explored: Explored) -> None:
        if graph := vars(explored).get("found"):
            names = {str(move): loosely(move) for moves in graph.move_lists for move in moves}
            if loosely(self._wanted) not in names.values():
                offered = choices(self._wanted, list(names)[:_MOVES_LISTED])
                raise BadInput(f"that is never a legal move; {offered}")

    def move(self, view: TurnView) -> Ints:
        return np.array([_place_of(self._wanted, moves) for moves in view.moves])


def loosely(move: Any) -> str:
    """A move as a person might type it: without case, spaces, quotes or brackets."""
    return re.sub(r"""[\s'"()\[\]]|,(?=\))|(?<=\d)\.0\b""", "", str(move)).casefold()


@lru_cache(maxsize=4096)
def _place_of(wanted: str, moves: tuple[Any, ...]) -> int:
    exact = [place for place, move in enumerate(moves) if str(move) == wanted]
    close = [place for place, move in enumerate(moves) if loosely(move) == loosely(wanted)]
    return [*exact, *close, 0][0]


class OptimalMove(TurnStrategy):
    """Plays perfectly, by solving the game."""

    def meet(self, explored: Explored) -> None:
        from greedy_sim.kinds.turn.solver import TurnSolver

        self.table = TurnSolver(explored).solve().table

    def move(self, view: TurnView) -> Ints:
        return np.asarray(self.table.move(view))
