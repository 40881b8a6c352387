"""An explored game's tables: how one is held, asked for, and read by `lessons`."""

import hashlib
from collections.abc import Collection, Iterable, Sequence
from functools import cached_property
from typing import Any

import numpy as np

from greedy_sim.core.arrays import Array, Floats, Ints
from greedy_sim.core.asking import Asking, as_mixes
from greedy_sim.core.lottery import NO_LOTTERY, Lottery
from greedy_sim.core.positions import MOVES, Positions
from greedy_sim.core.strategy import Mover, Sweep, Table
from greedy_sim.core.values import identity
from greedy_sim.errors import BadInput
from greedy_sim.kinds.numbering import Numbering
from greedy_sim.kinds.turn.explored import Explored
from greedy_sim.kinds.turn.view import TurnView
from greedy_sim.solvers.graph import starts_of

_ROWS_AT_ONCE = 20_000


class TurnTable(Mover, Table):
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
            mine, theirs = self.explored.menus, explored.menus
            same_moves = [*map(identity, mine.move_lists)] == [*map(identity, theirs.move_lists)]
            if not (same_moves and mine.positions.tolist() == theirs.positions.tolist()):
                raise BadInput(
                    "the game's positions have changed since it was solved; solve again."
                )
            self.explored = explored

    def move(self, view: TurnView) -> Array:
        at = self.explored.numbers_of(view)
        if self.places is not None:
            return np.asarray(self.places[at], np.int64)
        return self.explored.menus.by_place(self.all_chances(), at)

    def all_chances(self) -> Floats:
        """Of each choice."""
        if self.chances is not None:
            return self.chances
        chances = np.zeros((menus := self.explored.menus).choices)
        chances[menus.first_choice[:-1] + np.asarray(self.places)] = 1
        return chances

    def mixes(self, view: TurnView) -> Floats:
        return as_mixes(self.move(view), max(map(len, view.moves)))

    def places_at(self, at: Ints, rng: np.random.Generator, draw: Any = Lottery.draw) -> Array:
        return draw(self._lottery, at, rng) if self.places is None else self.places.take(at)

    @property
    def arrays(self) -> tuple[Array, tuple[Any, ...]]:
        """For a kernel: its places or else its lottery. With neither, all moves are alike."""
        places = np.asarray(() if self.places is None else self.places, np.uint16)
        return places, NO_LOTTERY if self.chances is None else self._lottery.arrays

    @cached_property
    def _lottery(self) -> Lottery:
        menus = self.explored.menus
        places = np.arange(menus.choices) - menus.first_choice[:-1].repeat(menus.move_counts)
        return Lottery(places, self.all_chances(), menus.move_counts)

    def picks(self) -> Any:
        first, layers = self.explored.graph.first_choice[:-1], self.explored.layers
        return layers.picks(
            np.asarray(self.chances) if self.places is None else first + self.places
        )

    def behaviour(self) -> str:
        met = self.explored.met_by(chances := self.all_chances())
        (made,) = (met.repeat(self.explored.menus.move_counts) & (chances > 0)).nonzero()
        return hashlib.sha256(made.tobytes() + chances[made].round(12).tobytes()).hexdigest()


class TurnSweep(Sweep):
    """Positions count as one if they have the same moves and agree in the facts that are named."""

    def __init__(self, explored: Explored, asking: Asking, facts: Collection[str]) -> None:
        self._explored, self._graph = explored, explored.menus
        self._asked = self._kind = np.arange(len(self._graph))
        fields, all_parts = explored.facts_that_differ()
        named = [name for name in dict.fromkeys(all_parts) if name in facts]
        wholes = {"position", explored.whole, f"whole_{explored.whole}"}
        if not (set(fields) <= set(named) or wholes.intersection(facts)):
            columns = asking.values(explored.view_at(self._asked), named)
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
        return self._explored.view_at(self._asked[part * _ROWS_AT_ONCE :][:_ROWS_AT_ONCE])

    def table(self, answers: Iterable[Array]) -> TurnTable:
        parts, graph = list(answers), self._graph
        if all(part.ndim == 1 for part in parts):
            return TurnTable(self._explored, np.concatenate(parts)[self._kind])
        counts, asked = graph.move_counts[self._asked], []
        for number, part in enumerate(parts):
            own = counts[number * _ROWS_AT_ONCE :][:_ROWS_AT_ONCE, None]
            mixes = as_mixes(part, own.max())
            asked.append(mixes[np.arange(mixes.shape[1]) < own])
        shift = starts_of(counts)[self._kind] - graph.first_choice[:-1]
        choices = np.arange(graph.choices) + shift.repeat(graph.move_counts)
        return TurnTable(self._explored, np.concatenate(asked)[choices])


def numbered(values: Sequence[Any]) -> tuple[list[Any], Ints]:
    """The different values, and the place of each among them."""
    try:
        codes = (numbering := Numbering()).add(values)
    except TypeError:  # A property that is a list, say.
        return [], np.zeros(len(values), np.int32)
    return list(numbering.values), np.array(codes, np.int32)


class TurnPositions(Positions):
    def __init__(self, explored: Explored, asking: Asking) -> None:
        super().__init__(asking)
        self._explored, self._asking = explored, asking
        self.fields, self.names = (
            tuple(dict.fromkeys(one)) for one in explored.facts_that_differ()
        )
        self._columns = {MOVES: (list(explored.menus.move_lists), explored.menus.list_of)}

    def _column(self, name: str) -> tuple[list[Any], Ints]:
        if name not in self._columns:
            self._columns[name] = numbered(self._asking.values(self.spread(()), [name])[0])
        return self._columns[name]

    def values(self, name: str) -> list[Any]:
        return self._column(name)[0]

    def codes(self, view: TurnView, name: str) -> Ints:
        return self._column(name)[1][self._explored.numbers_of(view)]

    def sweep(self, names: Collection[str]) -> TurnSweep:
        return TurnSweep(self._explored, self._asking, ["position"])

    def spread(self, axes: Collection[str]) -> TurnView:
        return self._explored.view_at(np.arange(len(self._explored.menus)))
