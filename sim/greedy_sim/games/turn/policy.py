"""A `TurnGame`'s policy.csv: a row for each position, with its fields and the move to make."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Any

import numpy as np

from greedy_sim.core.arrays import Array, Ints
from greedy_sim.core.solver import Columns
from greedy_sim.errors import quote
from greedy_sim.files import sheets
from greedy_sim.files.text import printable
from greedy_sim.games.turn.explored import explored
from greedy_sim.games.turn.exploring import TOO_LARGE
from greedy_sim.games.turn.graph import Graph, objects
from greedy_sim.games.turn.protocol import TurnGame, fields_of, spell_position
from greedy_sim.games.turn.strategy import column
from greedy_sim.games.turn.table import TurnTable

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
    texts = (printable(_spelled(value)) for value in values)
    return objects([f"'{t}" if t.startswith(("=", "+", "-", "@")) else t for t in texts])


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


def read(rules: TurnGame, sheet: sheets.Sheet, rows: Iterator[sheets.Sheet]) -> TurnTable:
    if not (graph := explored(rules).graph):
        raise sheet.error(f"this game can have no policy, as {TOO_LARGE}")
    columns = position_columns(graph, np.arange(len(graph)))
    keys = zip(*(map(_key, map(str, cells.tolist())) for cells in columns.values()), strict=True)
    number_of = {key: number for number, key in enumerate(keys)}
    legal = [
        {_key(str(cell)): place for place, cell in enumerate(as_cells(moves).tolist())}
        for moves in graph.move_lists
    ]
    places, lines = np.zeros((2, len(graph)), np.int64)
    for row in rows:
        at = number_of.get(tuple(_key(row.text(name)) for name in columns))
        if at is None:
            position = " ".join(f"{name}={row.text(name)}" for name in columns)
            raise row.error(f"no game reaches {position}; remove the row")
        if lines[at]:
            raise row.error(f"{spell_position(graph.positions[at])} repeats line {lines[at]}")
        if (place := legal[graph.list_of[at]].get(_key(row.text("move")))) is None:
            offered = ", ".join(map(str, graph.moves_at(at)))
            raise row.error(f"{quote(row.text('move'))} is not one of the legal moves, {offered}")
        places[at], lines[at] = place, row.line
    for position in graph.positions[(lines == 0) & (graph.move_counts > 1)]:
        raise sheet.error(f"the row for {spell_position(position)} is missing; add it")
    return TurnTable(rules, places)
