"""The facts of an explored game's decisions."""

from collections.abc import Collection, Sequence
from typing import Any

import numpy as np

from greedy_sim.core.arrays import Floats, Ints
from greedy_sim.core.facts import MOVES, Facts
from greedy_sim.kinds.numbering import Numbering
from greedy_sim.kinds.turn.explored import Explored
from greedy_sim.kinds.turn.strategy import TurnAsking
from greedy_sim.kinds.turn.table import TurnSweep, TurnTable
from greedy_sim.kinds.turn.view import TurnView


def numbered(values: Sequence[Any]) -> tuple[list[Any], Ints]:
    """The different values, and the place of each among them."""
    try:
        codes = (numbering := Numbering()).add(values)
    except TypeError:  # A property that is a list, say.
        return [], np.zeros(len(values), np.int32)
    return list(numbering.values), np.array(codes, np.int32)


class TurnFacts(Facts):
    def __init__(self, explored: Explored, asking: TurnAsking) -> None:
        self._explored, self._asking, self.legal = explored, asking, asking.legal
        self.fields = tuple(dict.fromkeys([*(asking.fields or [asking.whole]), *asking.ours]))
        self.names = tuple(dict.fromkeys([*self.fields, *asking.of_position]))
        self._columns = {MOVES: (list(explored.menus.move_lists), explored.menus.list_of)}

    def _column(self, name: str) -> tuple[list[Any], Ints]:
        if name not in self._columns:
            self._columns[name] = numbered(self._asking.facts(self.spread(()), [name])[0])
        return self._columns[name]

    def values(self, name: str) -> list[Any]:
        return self._column(name)[0]

    def codes(self, view: TurnView, name: str) -> Ints:
        return self._column(name)[1][self._explored.numbers_of(view)]

    def mixes(self, table: TurnTable, view: TurnView) -> Floats:
        return table.mixes(view)

    def sweep(self, names: Collection[str]) -> TurnSweep:
        return TurnSweep(self._explored, self._asking, ["position"])

    def spread(self, axes: Collection[str]) -> TurnView:
        return self._explored.view_at(np.arange(len(self._explored.menus)))
