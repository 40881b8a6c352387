"""Stationary strategies for a `TurnGame` as tables, and the three that play any game."""

import hashlib
import re
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np

from greedy_sim.core.arrays import Array, Ints
from greedy_sim.core.strategy import Table, view_of
from greedy_sim.core.sweep import Sweep
from greedy_sim.errors import BadInput, choices
from greedy_sim.games.turn.explored import graph_of, known
from greedy_sim.games.turn.graph import Graph
from greedy_sim.games.turn.protocol import TurnGame
from greedy_sim.games.turn.steps import first_position, legal_moves
from greedy_sim.games.turn.strategy import TurnAsking, TurnStrategy, TurnView, column

_ROWS_AT_ONCE = 20_000
_MOVES_LISTED = 30


class TurnTable(TurnStrategy, Table):
    def __init__(self, rules: TurnGame, places: Ints) -> None:
        """`places` has the place of its move among the legal ones, for each position in order."""
        self.rules = rules
        self.places: Array | None = places.astype(np.min_scalar_type(int(places.max())))

    def move(self, view: TurnView) -> Ints:
        assert self.places is not None
        number_of = graph_of(self.rules).number_of
        return self.places[[number_of[position] for position in view.position]].astype(np.int64)

    def places_at(self, graph: Graph, at: Ints, rng: np.random.Generator) -> Array:
        assert self.places is not None
        return self.places.take(at)

    def behaviour(self) -> str:
        from greedy_sim.games.turn.layers import layers_of

        assert self.places is not None
        met = layers_of(self.rules).positions_met(self)
        return hashlib.sha256(np.where(met, self.places.astype(np.int32), -1).tobytes()).hexdigest()


class RandomMove(TurnTable):
    """Makes any legal move, all alike."""

    def __init__(self) -> None:
        self.places = None

    def prepare(self, rules: TurnGame) -> None:
        self.rules = rules

    def move(self, view: TurnView) -> Ints:
        return view.rng.integers([len(moves) for moves in view.moves])

    def places_at(self, graph: Graph, at: Ints, rng: np.random.Generator) -> Array:
        return np.asarray(rng.random(len(at)) * graph.move_counts.take(at), np.int32)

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

    def prepare(self, rules: TurnGame) -> None:
        if (found := known(rules)) and found.graph:
            names = {str(move): loosely(move) for moves in found.graph.move_lists for move in moves}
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


@dataclass
class OptimalMove(TurnStrategy):
    """Plays perfectly, by solving the game."""

    def prepare(self, rules: TurnGame) -> None:
        from greedy_sim.games.turn.solver import TurnSolver

        self.table = TurnSolver(rules).solve().table

    def move(self, view: TurnView) -> Ints:
        return np.asarray(self.table.move(view))


class TurnSweep(Sweep):
    """Positions count as one if they have the same moves and agree in the facts that are named."""

    def __init__(self, rules: TurnGame, asking: TurnAsking, facts: Collection[str]) -> None:
        self._rules, self._graph = rules, graph_of(rules)
        self._asked = self._kind = np.arange(len(self._graph))
        named = [name for name in asking.of_position if name in facts]
        if "position" not in facts and not (asking.fields and {*asking.fields} <= {*named}):
            columns = [column(self._graph.positions, name) for name in named]
            first: dict[Any, int] = {}
            keys = zip(self._graph.list_of.tolist(), *columns, strict=True)
            try:
                firsts = [first.setdefault(key, number) for number, key in enumerate(keys)]
                self._asked, self._kind = np.unique(firsts, return_inverse=True)
            except TypeError:  # A property that is a list, say.
                pass
        self.size, self.parts = len(self._asked), -(-len(self._asked) // _ROWS_AT_ONCE)

    def view(self, part: int) -> TurnView:
        graph, at = self._graph, self._asked[part * _ROWS_AT_ONCE :][:_ROWS_AT_ONCE]
        position, moves = graph.positions[at], graph.moves_at(at)
        return view_of(TurnView, rules=self._rules, position=position, moves=moves)

    def table(self, answers: Iterable[Array]) -> TurnTable:
        return TurnTable(self._rules, np.concatenate(list(answers))[self._kind])
