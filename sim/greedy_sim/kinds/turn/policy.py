"""A `TurnGame`'s policy.csv: a row for each position, with its fields and the move to make."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np

from greedy_sim.core.arrays import Ints
from greedy_sim.core.policies import PolicyFormat, Rows
from greedy_sim.errors import quote
from greedy_sim.files.sheets import Sheet
from greedy_sim.files.text import printable
from greedy_sim.kinds.protocol import spell_position
from greedy_sim.kinds.turn.cells import WHOLE, Cells, column_names, key, usual_cell
from greedy_sim.kinds.turn.explored import Explored
from greedy_sim.kinds.turn.table import TurnTable
from greedy_sim.solvers.graph import Menus


class TurnPolicy(PolicyFormat):
    """A row that is not as `solve` now writes it still counts, if it can mean only one thing."""

    def __init__(self, explored: Explored) -> None:
        self._explored, self._in_points = explored, explored.scoring.in_points
        self._names = list(column_names(self._first_position(), self._in_points).values())
        self.columns = (*self._names, "move")
        self._shares_a_row: dict[int, int] = {}
        """Positions that Python calls equal had one row between them in earlier policies."""

    def _first_position(self) -> Any:
        return self._explored.caller.first_position()

    @property
    def _menus(self) -> Menus:
        return self._explored.graph

    @cached_property
    def _cells(self) -> Cells:
        return Cells(self._menus, self._in_points)

    @cached_property
    def _number_of(self) -> dict[Any, int]:
        columns = (map(key, map(str, cells.tolist())) for cells in self._cells.positions.values())
        return {keys: number for number, keys in enumerate(zip(*columns, strict=True))}

    @cached_property
    def _alike(self) -> dict[Any, list[tuple[int, Sequence[Any]]]]:
        """The positions, with their fields, by the keys of their plainest spellings."""
        alike: dict[Any, list[tuple[int, Sequence[Any]]]] = defaultdict(list)
        rows = zip(*(values for _, values in self._cells.values()), strict=True)
        for number, values in enumerate(rows):
            for keys in _keys_of(values):
                alike[keys].append((number, values))
        return alike

    @cached_property
    def _places(self) -> list[dict[Any, int]]:
        return [{key(str(c)): n for n, c in enumerate(cells)} for cells in self._cells.move_lists]

    def read(self, row: Sheet) -> tuple[int, int, float]:
        graph, names = self._menus, self._cells.positions
        at = self._number_of.get(tuple(key(row.text(n)) for n in names if n in row.columns))
        at = self._plainly_spelled(row) if at is None else at
        place = self._places[graph.list_of[at]].get(key(text := row.text("move")))
        if place is None:
            moves = [(n, [move]) for n, move in enumerate(graph.moves_at(at))]
            alike = [move for move in moves if (key(text),) in _keys_of(move[1])]
            if len(alike := _spelled_just_so(alike, [text])) != 1:
                offered = ", ".join(map(str, self._cells.move_lists[graph.list_of[at]]))
                raise row.error(f"{quote(text)} is not one of the legal moves, {offered}")
            place = alike[0][0]
        return at, place, 1.0

    def _plainly_spelled(self, row: Sheet) -> int:
        texts, positions = [row.text(name) for name in self._names], self._menus.positions
        alike = self._alike.get(tuple(map(key, texts)), [])
        found: list[int] = [number for number, _ in _spelled_just_so(alike, texts)]
        shown = " ".join(f"{name}={text}" for name, text in zip(self._names, texts, strict=True))
        if not found:
            raise row.error(f"no game reaches {shown}; remove the row")
        if WHOLE in row.columns or any(positions[other] != positions[found[0]] for other in found):
            raise row.error(f"{shown} could be more than one position; solve again")
        self._shares_a_row |= {n: found[0] for n, _ in alike if positions[n] == positions[found[0]]}
        return found[0]

    def needed(self) -> Ints:
        graph = self._menus
        lists = graph.list_of
        shared = [n for n, other in self._shares_a_row.items() if lists[n] == lists[other]]
        return np.setdiff1d(np.flatnonzero(graph.move_counts > 1), shared)

    def spell(self, position: int, move: int | None = None) -> str:
        return spell_position(self._menus.positions[position])

    def table(self, rows: Rows) -> TurnTable:
        graph, places = self._menus, np.zeros(len(self._menus), np.int64)
        places[rows.position] = rows.move
        for number, other in self._shares_a_row.items():
            if graph.list_of[number] == graph.list_of[other]:
                places[number] = places[other]
        places[rows.position] = rows.move
        return TurnTable(self._explored, places)


def _keys_of(values: Sequence[Any]) -> set[tuple[Any, ...]]:
    return {tuple(key(str(spell(one))) for one in values) for spell in (usual_cell, _as_at_first)}


def _as_at_first(value: Any) -> str:
    """As format 2 spelled it."""
    is_set = isinstance(value, frozenset)
    return printable("{" + ", ".join(sorted(map(repr, value))) + "}" if is_set else str(value))


def _spelled_just_so(alike: list[Any], texts: list[str]) -> list[Any]:
    """Of several that match, those whose values are written exactly as these texts, if any are."""
    exact = [one for one in alike if [str(usual_cell(value)) for value in one[1]] == texts]
    return exact or alike
