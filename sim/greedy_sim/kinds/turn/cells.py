"""A game's positions and moves as the cells of a policy, so that each reads back as itself.

A spreadsheet may turn 01 into 1, or drop digits, so a cell is matched by what survives that. Where
two values would then be one, each is written in full between < and >, which nothing changes.
"""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cached_property, lru_cache
from typing import Any

import numpy as np

from greedy_sim.core.arrays import Array, Ints
from greedy_sim.core.solver import Columns
from greedy_sim.core.values import fields_of, spelled
from greedy_sim.files import sheets
from greedy_sim.files.text import AS_TEXT, inert
from greedy_sim.kinds.numbering import Numbering
from greedy_sim.kinds.turn.view import column
from greedy_sim.solvers.graph import Menus, objects

WHOLE = "whole_position"
"""The column that tells positions apart where their fields do not."""
_OURS = {"rules", "move", "win_chance", "better", "cost", "arises", "given_away", "format_version"}
_NEWER = {"mean_points", "mean_lead"}
_MISSING = {"None", "NA", "N/A", "n/a", "NULL", "null", "NaN", "nan", "<NA>"}  # To pandas.


def column_names(start: Any, in_points: bool = False) -> dict[str, str]:
    """By field, spelled as a sheet's header is read. Without fields, the position is one cell."""
    names: dict[str, str] = {}
    for field in fields_of(start):
        name = sheets.column_name(field)
        name = f"position_{name}" if name in _OURS or (in_points and name in _NEWER) else name
        while name in names.values():
            name += "_2"
        names[field] = name
    return names or {"": "position"}


def usual_cell(value: Any) -> Any:
    """A number as it is, and anything else as text that no spreadsheet will run."""
    if type(value) in (float, bool) or (type(value) is int and abs(value) < 2**53):
        return value
    text = str(value)
    if not isinstance(value, str) and re.search(r"frozenset\(| at 0x", text):
        text = spelled(value)  # Its own text differs from run to run.
    return text if type(value) is int else inert(text, AS_TEXT)


@lru_cache(maxsize=65_536)
def key(cell: str) -> Any:
    """The same for a cell and for what a spreadsheet may make of it."""
    try:
        return float(f"{sheets.number(cell):.12g}")
    except ValueError:
        text = sheets.plain(cell)
    try:
        return float(sheets.yes_or_no(text)) if len(text) > 3 else _unless_missing(text)
    except ValueError:
        return _unless_missing(text)


def _unless_missing(text: str) -> str:
    return "" if text in _MISSING else text


def cells_apart(values: Sequence[Any]) -> list[Any]:
    """For different values, cells whose keys are different too."""
    cells = list(map(usual_cell, values))
    uses = Counter(keys := [key(str(cell)) for cell in cells])
    taken = {one for one, count in uses.items() if count == 1}
    for number, (value, own) in enumerate(zip(values, keys, strict=True)):
        if uses[own] > 1:
            text = spelled(value).encode("ascii", "backslashreplace").decode()
            cells[number] = inert(f"<{text}>")
            while key(cells[number]) in taken:
                cells[number] += "+"
            taken.add(key(cells[number]))
    return cells


def _as_array(cells: Sequence[Any]) -> Array:
    kinds = set(map(type, cells))
    return np.array(cells) if kinds <= {int, float} or kinds == {bool} else objects(cells)


class Cells:
    def __init__(self, graph: Menus, in_points: bool) -> None:
        self._graph, self._names = graph, column_names(graph.positions[0], in_points)

    def values(self) -> Iterable[tuple[str, list[Any]]]:
        for field, name in self._names.items():
            positions = self._graph.positions
            yield name, column(positions, field) if field else positions.tolist()

    @cached_property
    def positions(self) -> Columns:
        columns, rows = {}, []
        for name, values in self.values():
            numbering = Numbering()
            try:
                numbers = numbering.add(values)
            except TypeError:  # A field that is left out of the hash may hold a list.
                numbers = (numbering := Numbering()).add(list(map(spelled, values)))
            columns[name] = _as_array(cells_apart(numbering.values))[numbers]
            rows.append(np.array(numbers, np.int32))
        if np.unique(rows, axis=1).shape[1] < len(self._graph):
            columns[WHOLE] = objects(cells_apart(self._graph.positions.tolist()))
        return columns

    @cached_property
    def move_lists(self) -> list[list[Any]]:
        return [cells_apart(moves) for moves in self._graph.move_lists]

    def at(self, at: Ints) -> Columns:
        return {name: cells[at] for name, cells in self.positions.items()}

    def moves(self, at: Ints, places: Array) -> Array:
        pairs = zip(self._graph.list_of[at].tolist(), places.tolist(), strict=True)
        return _as_array([self.move_lists[number][place] for number, place in pairs])
