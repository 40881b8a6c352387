"""Walking every position of a `HiddenGame`, and numbering the sights that its movers have."""

import math
from array import array
from collections.abc import Sequence
from itertools import islice, product
from typing import Any

import numpy as np

from greedy_sim.kinds.calls import Caller, in_order
from greedy_sim.kinds.hidden.calls import HiddenCaller
from greedy_sim.kinds.numbering import Numbering
from greedy_sim.kinds.protocol import NextPlayer
from greedy_sim.kinds.steadiness import Watch
from greedy_sim.kinds.turn.exploring import Walk
from greedy_sim.solvers.graph import Graph, objects
from greedy_sim.solvers.hidden.sights import Sights

MOST_JOINT_MOVES = 50_000


class TooWide(BaseException):
    """A position has too many joint moves to list. It is no slip, so it passes by those checks."""


class HiddenWalk(Walk):
    """A position's moves are joint ones: a move for each mover, in the order that `movers` gave."""

    _caller: HiddenCaller

    def __init__(self, caller: Caller, watch: Watch) -> None:
        self._movers: dict[Any, tuple[int, ...]] = {}
        self._sights = Numbering()  # Each with its seat.
        self._own_lists: list[tuple[Any, ...]] = []
        self._own_list_of, self._seen = array("i"), array("i")
        self._joint_lists: dict[Any, int] = {}
        self._movers_of_list: list[tuple[int, ...]] = []
        super().__init__(caller, watch)

    def _look_closely(self, positions: Sequence[Any]) -> None:
        super()._look_closely(positions)
        for position in positions:
            for moves in islice(product(*self._caller.move_lists(position)), MOST_JOINT_MOVES):
                self._caller.outcomes(position, *moves)

    def _choices(self, some: list[Any]) -> tuple[list[Any], list[int]]:
        movers = list(map(self._movers_at, some))
        own_lists, outcomes_of = iter(self._look(some, movers)), self._rules.outcomes
        pairs: list[Any] = []
        ends: list[int] = []
        for position, seats in zip(some, movers, strict=True):
            key: Any = seats, *islice(own_lists, len(seats))
            if (number := self._joint_lists.get(key)) is None:
                number = self._joint_lists[key] = self._list_joint_moves(*key)
            self._list_of.append(number)
            for moves in self._legal[number]:
                found = outcomes_of(position, *moves)
                pairs += in_order(found) if type(found) is set else found
                ends.append(len(pairs))
        return pairs, ends

    def _movers_at(self, position: Any) -> tuple[int, ...]:
        found = self._rules.movers(position)
        given = tuple(found) if type(found) is list else in_order(found)
        return self._movers.get(given) or self._movers.setdefault(
            given, self._caller.movers(position)
        )

    def _look(self, some: list[Any], movers: list[tuple[int, ...]]) -> list[int]:
        """For each mover in each position: the number of its list of moves."""
        sees, before = self._rules.sees, len(self._sights)
        pairs = zip(some, movers, strict=True)
        seen = self._sights.add([(n, sees(one, n)) for one, seats in pairs for n in seats])
        self._seen.fromlist(seen)
        new = [sight for _, sight in self._sights.values[before:]]
        lists = map(self._rules.moves, new)
        numbers = self._lists.add([tuple(m) if type(m) is list else in_order(m) for m in lists])
        for sight, number in zip(new, numbers, strict=True):
            if number == len(self._own_lists):
                self._own_lists.append(self._caller.moves(sight))
        self._own_list_of.fromlist(numbers)
        return list(map(self._own_list_of.__getitem__, seen))

    def _list_joint_moves(self, seats: tuple[int, ...], *own_lists: int) -> int:
        by_seat = [
            self._own_lists[number] for _, number in sorted(zip(seats, own_lists, strict=True))
        ]
        if math.prod(map(len, by_seat)) > MOST_JOINT_MOVES:
            raise TooWide
        order = [sorted(seats).index(seat) for seat in seats]
        self._legal.append(tuple(tuple(moves[n] for n in order) for moves in product(*by_seat)))
        self._movers_of_list.append(seats)
        return len(self._legal) - 1

    def _enter_positions(self, outcomes: Sequence[Any]) -> None:
        if NextPlayer in set(map(type, outcomes)):
            raise ValueError("an outcome is wrong")
        super()._enter_positions(outcomes)

    def sights(self, graph: Graph) -> Sights:
        seats, sights = zip(*self._sights.values, strict=True)
        seen, counts = np.asarray(self._seen), np.array(list(map(len, self._movers_of_list)))
        sight_of = np.full((self._rules.players, len(graph)), -1, np.int32)
        sight_of[np.array(seats)[seen], np.arange(len(graph)).repeat(counts[graph.list_of])] = seen
        lists = objects(self._own_lists), np.array(self._own_list_of)
        return Sights(graph, sight_of, objects(sights), *lists)
