"""Stationary strategies for a `TurnGame` as tables."""

import hashlib
from collections.abc import Collection, Iterable
from typing import Any

import numpy as np

from greedy_sim.core.arrays import Array, Ints
from greedy_sim.core.strategy import Table, view_of
from greedy_sim.core.sweep import Sweep
from greedy_sim.kinds.turn.explored import Explored
from greedy_sim.kinds.turn.strategy import TurnAsking, TurnStrategy, TurnView, column

_ROWS_AT_ONCE = 20_000


class TurnTable(TurnStrategy, Table):
    def __init__(self, explored: Explored, places: Ints) -> None:
        """`places` has the place of its move among the legal ones, for each position in order."""
        self.explored, self.rules = explored, explored.rules
        self.places: Array | None = places.astype(np.min_scalar_type(int(places.max())))

    def move(self, view: TurnView) -> Ints:
        assert self.places is not None
        number_of = self.explored.graph.number_of
        return self.places[[number_of[position] for position in view.position]].astype(np.int64)

    def places_at(self, at: Ints, rng: np.random.Generator) -> Array:
        assert self.places is not None
        return self.places.take(at)

    def behaviour(self) -> str:
        assert self.places is not None
        met = self.explored.layers.positions_met(self)
        return hashlib.sha256(np.where(met, self.places.astype(np.int32), -1).tobytes()).hexdigest()


class TurnSweep(Sweep):
    """Positions count as one if they have the same moves and agree in the facts that are named."""

    def __init__(self, explored: Explored, asking: TurnAsking, facts: Collection[str]) -> None:
        self._explored, self._graph = explored, explored.graph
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
        return view_of(TurnView, rules=self._explored.rules, position=position, moves=moves)

    def table(self, answers: Iterable[Array]) -> TurnTable:
        return TurnTable(self._explored, np.concatenate(list(answers))[self._kind])
