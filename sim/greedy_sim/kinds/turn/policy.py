"""A `TurnGame`'s policy.csv: a row for each position, with its fields and the move to make."""

import re
from collections.abc import Sequence
from functools import cached_property, lru_cache
from typing import Any

import numpy as np

from greedy_sim.core.arrays import Array, Ints
from greedy_sim.core.policies import PolicyFormat, Rows
from greedy_sim.core.solver import Columns
from greedy_sim.errors import quote
from greedy_sim.files import sheets
from greedy_sim.files.text import AS_TEXT, inert
from greedy_sim.kinds.protocol import fields_of, spell_position
from greedy_sim.kinds.turn.explored import Explored
from greedy_sim.kinds.turn.exploring import TOO_LARGE
from greedy_sim.kinds.turn.steps import first_position
from greedy_sim.kinds.turn.strategy import column
from greedy_sim.kinds.turn.table import TurnTable
from greedy_sim.solvers.graph import Graph, objects

_OURS = {"rules", "move", "win_chance", "better", "cost", "arises", "given_away", "format_version"}


def column_names(start: Any) -> dict[str, str]:
    """By field, spelled as a sheet's header is read. Without fields, the position is one cell."""
    names = {field: re.sub("_+", "_", field.casefold()) for field in fields_of(start)}
    return {k: f"position_{v}" if v in _OURS else v for k, v in names.items()} or {"": "position"}


def position_columns(graph: Graph, at: Ints) -> Columns:
    positions = graph.positions[at]
    return {
        name: as_cells(column(positions, field) if field else positions)
        for field, name in column_names(graph.positions[0]).items()
    }


def as_cells(values: Sequence[Any] | Array) -> Array:
    """Numbers as they are, and anything else as text that no spreadsheet will run."""
    if (kinds := set(map(type, values))) <= {int, float} or kinds == {bool}:
        return np.array(list(values))
    return objects([inert(_spelled(value), AS_TEXT) for value in values])


def _spelled(value: Any) -> str:
    """A set's own order differs from run to run."""
    is_set = isinstance(value, frozenset)
    return "{" + ", ".join(sorted(map(repr, value))) + "}" if is_set else str(value)


@lru_cache(maxsize=65_536)
def _key(cell: str) -> Any:
    """The same for a value and for what a spreadsheet may make of it."""
    try:
        return float(f"{sheets.number(cell):.12g}")
    except ValueError:
        text = sheets.plain(cell)
    try:
        return float(sheets.yes_or_no(text)) if len(text) > 3 else text
    except ValueError:
        return text


class TurnPolicy(PolicyFormat):
    def __init__(self, explored: Explored) -> None:
        self._explored = explored
        self._names = list(column_names(first_position(explored.rules)).values())
        self.columns = (*self._names, "move")

    @cached_property
    def _number_of(self) -> dict[Any, int]:
        graph = self._explored.graph
        columns = position_columns(graph, np.arange(len(graph))).values()
        keys = zip(*(map(_key, map(str, cells.tolist())) for cells in columns), strict=True)
        return {key: number for number, key in enumerate(keys)}

    @cached_property
    def _places(self) -> list[dict[Any, int]]:
        return [
            {_key(str(cell)): place for place, cell in enumerate(as_cells(moves).tolist())}
            for moves in self._explored.graph.move_lists
        ]

    def read(self, row: sheets.Sheet) -> tuple[int, int, float]:
        if not (graph := self._explored.found):
            raise row.error(f"this game can have no policy, as {TOO_LARGE}")
        at = self._number_of.get(tuple(_key(row.text(name)) for name in self._names))
        if at is None:
            position = " ".join(f"{name}={row.text(name)}" for name in self._names)
            raise row.error(f"no game reaches {position}; remove the row")
        if (place := self._places[graph.list_of[at]].get(_key(row.text("move")))) is None:
            offered = ", ".join(map(str, graph.moves_at(at)))
            raise row.error(f"{quote(row.text('move'))} is not one of the legal moves, {offered}")
        return at, place, 1.0

    def needed(self) -> Ints:
        return np.flatnonzero(self._explored.graph.move_counts > 1)

    def spell(self, position: int, move: int | None = None) -> str:
        return spell_position(self._explored.graph.positions[position])

    def table(self, rows: Rows) -> TurnTable:
        places = np.zeros(len(self._explored.graph), np.int64)
        places[rows.position] = rows.move
        return TurnTable(self._explored, places)
