"""Stationary strategies for a `TurnGame` as tables."""

import hashlib
from collections.abc import Collection, Iterable
from functools import cached_property
from typing import Any

import numpy as np

from greedy_sim.core.arrays import Array, Floats, Ints
from greedy_sim.core.lottery import Lottery
from greedy_sim.core.strategy import Table, view_of
from greedy_sim.core.sweep import Sweep
from greedy_sim.core.values import identity
from greedy_sim.errors import BadInput
from greedy_sim.kinds.numbering import Numbering
from greedy_sim.kinds.turn.explored import Explored
from greedy_sim.kinds.turn.strategy import TurnAsking, TurnStrategy, TurnView, as_mixes, column
from greedy_sim.solvers.graph import starts_of

_ROWS_AT_ONCE = 20_000


class TurnTable(TurnStrategy, Table):
    needs_every_position = True
    places: Array | None = None
    """For each position in order, the place of its move among the legal ones."""
    chances: Floats | None = None
    """Of each choice instead, if it mixes its moves."""

    def __init__(self, explored: Explored, answers: Array) -> None:
        self.explored, self.rules = explored, explored.rules
        if answers.dtype.kind == "f":
            self.chances = answers
        else:
            self.places = answers.astype(np.min_scalar_type(int(answers.max())))

    def meet(self, explored: Explored) -> None:
        """A solution from another run has that run's positions, which must be this one's."""
        if explored is not self.explored:
            mine, theirs = self.explored.graph, explored.graph
            same_moves = [*map(identity, mine.move_lists)] == [*map(identity, theirs.move_lists)]
            if not (same_moves and mine.positions.tolist() == theirs.positions.tolist()):
                raise BadInput(
                    "the game's positions have changed since it was solved; solve again."
                )
            self.explored = explored

    def move(self, view: TurnView) -> Array:
        at = np.array(self.explored.numbering.find(view.position.tolist()))
        if self.places is not None:
            return np.asarray(self.places[at], np.int64)
        graph, places = self.explored.graph, np.arange(max(map(len, view.moves)))
        assert self.chances is not None
        chances = self.chances.take(graph.first_choice[at, None] + places, mode="clip")
        return np.where(places < graph.move_counts[at, None], chances, 0)

    def mixes(self, view: TurnView) -> Floats:
        return as_mixes(view, self.move(view))

    def places_at(self, at: Ints, rng: np.random.Generator) -> Array:
        return self._lottery.draw(at, rng) if self.places is None else self.places.take(at)

    @cached_property
    def _lottery(self) -> Lottery:
        graph = self.explored.graph
        assert self.chances is not None
        places = np.arange(graph.deal) - graph.first_choice[:-1].repeat(graph.move_counts)
        return Lottery(places, self.chances, graph.move_counts)

    def picks(self) -> Any:
        first, layers = self.explored.graph.first_choice[:-1], self.explored.layers
        return layers.picks(
            np.asarray(self.chances) if self.places is None else first + self.places
        )

    def behaviour(self) -> str:
        met = np.flatnonzero(self.explored.layers.positions_met(picks := self.picks()))
        made = picks[met]
        choices, chances = made.indices.astype(np.int32), made.data.round(12)
        return hashlib.sha256(choices.tobytes() + chances.tobytes()).hexdigest()


class TurnSweep(Sweep):
    """Positions count as one if they have the same moves and agree in the facts that are named."""

    def __init__(self, explored: Explored, asking: TurnAsking, facts: Collection[str]) -> None:
        self._explored, self._graph = explored, explored.graph
        self._asked = self._kind = np.arange(len(self._graph))
        named = [name for name in asking.of_position if name in facts]
        names_all = {"position", asking.whole} & {*facts} or {*(asking.fields or [None])} <= {
            *named
        }
        if not names_all:
            columns = [column(self._graph.positions, name) for name in named]
            try:
                kinds = Numbering().add(
                    list(zip(self._graph.list_of.tolist(), *columns, strict=True))
                )
                _, self._asked, self._kind = np.unique(
                    kinds, return_index=True, return_inverse=True
                )
            except TypeError:  # A property that is a list, say.
                pass
        self.size, self.parts = len(self._asked), -(-len(self._asked) // _ROWS_AT_ONCE)

    def view(self, part: int) -> TurnView:
        graph, at = self._graph, self._asked[part * _ROWS_AT_ONCE :][:_ROWS_AT_ONCE]
        position, moves = graph.positions[at], graph.moves_at(at)
        return view_of(TurnView, rules=self._explored.rules, position=position, moves=moves)

    def table(self, answers: Iterable[Array]) -> TurnTable:
        parts, graph = list(answers), self._graph
        if all(part.ndim == 1 for part in parts):
            return TurnTable(self._explored, np.concatenate(parts)[self._kind])
        counts, asked = graph.move_counts[self._asked], []
        for number, part in enumerate(parts):
            mixes = as_mixes(self.view(number), part)
            own = counts[number * _ROWS_AT_ONCE :][:_ROWS_AT_ONCE, None]
            asked.append(mixes[np.arange(mixes.shape[1]) < own])
        shift = starts_of(counts)[self._kind] - graph.first_choice[:-1]
        choices = np.arange(graph.deal) + shift.repeat(graph.move_counts)
        return TurnTable(self._explored, np.concatenate(asked)[choices])
