"""A `HiddenGame`'s policy.csv: a row for each seat, sight and move, with its probability."""

from collections import namedtuple
from functools import cache, cached_property
from typing import Any

import numpy as np

from greedy_sim.core.policies import PROBABILITY, Rows
from greedy_sim.core.values import fields_of
from greedy_sim.files.sheets import Sheet, chance, column_name
from greedy_sim.kinds.hidden.explored import HiddenExplored, spell_sight
from greedy_sim.kinds.turn.policy import TurnPolicy
from greedy_sim.kinds.turn.table import TurnTable
from greedy_sim.solvers.graph import Menus, objects
from greedy_sim.solvers.hidden.sights import Sights


def seated(seat: int, sight: Any) -> Any:
    """One value with the seat and the sight's fields, as the cells of a row."""
    names = fields_of(sight)
    values = [getattr(sight, name) for name in names] or [sight]
    return _row_type(type(sight).__qualname__ if names else "", names)(seat, *values)


@cache
def _row_type(kind: str, names: tuple[str, ...]) -> Any:
    own = [
        ("sight_" if column_name(name) in ("seat", PROBABILITY) else "") + name for name in names
    ]
    make: Any = namedtuple
    made = make("Seen", ["seat", *(own or ["sight"])], rename=True)
    made.__name__ = made.__qualname__ = kind or "Seen"
    return made


def seated_menus(sights: Sights) -> Menus:
    rows = objects(list(map(seated, sights.seat_of.tolist(), sights.positions)))
    return Menus(rows, sights.move_lists, sights.list_of)


class HiddenPolicy(TurnPolicy):
    _explored: HiddenExplored

    def __init__(self, explored: HiddenExplored) -> None:
        super().__init__(explored)
        self.columns = (*self.columns, PROBABILITY)

    def _first_position(self) -> Any:
        return seated(0, self._explored.first_view().position[0])

    @cached_property
    def _menus(self) -> Menus:
        return seated_menus(self._explored.menus)

    def read(self, row: Sheet) -> tuple[int, int, float]:
        return *super().read(row)[:2], row.cell(PROBABILITY, chance)

    def spell(self, position: int, move: int | None = None) -> str:
        sights = self._explored.menus
        sight = spell_sight(sights.seat_of[position], sights.positions[position])
        return sight if move is None else f"{sight} move={sights.moves_at(position)[move]!r}"

    def table(self, rows: Rows) -> TurnTable:
        sights = self._explored.menus
        chances = 1.0 * (sights.move_counts == 1)[sights.owners]
        chances[sights.first_choice[rows.position] + rows.move] = rows.chance
        totals = np.bincount(sights.owners, chances)[sights.owners]
        return TurnTable(self._explored, chances / totals)
