"""A race's policy.csv. A small one has a row for each position, as any `TurnGame`'s does.

A large one has only the win chance after each score that a turn can end with, as the best moves
follow from those.
"""

import numpy as np

from greedy_sim.core.arrays import Ints
from greedy_sim.core.policies import PolicyFormat, Rows
from greedy_sim.core.solver import Columns
from greedy_sim.files.sheets import Sheet, chance, whole
from greedy_sim.kinds.race.rules import Race
from greedy_sim.kinds.race.table import RaceTable
from greedy_sim.kinds.turn.policy import TurnPolicy
from greedy_sim.solvers.race.plans import Best, Listed, Mixes

_MOST_ROWS = 1_500_000


def has_a_row_for_each_position(race: Race) -> bool:
    return race.track.course.positions <= _MOST_ROWS


def _shape(race: Race) -> tuple[int, int, int]:
    """(seat, the other's score, the total that the turn ends with)"""
    course = race.track.course
    return 2, course.target, course.ceiling + 1


def rows_by_scores(race: Race, best: Best) -> Columns:
    """Against a score past the target, the game is over and needs no row."""
    seat, other, total = cells = np.indices(_shape(race)).reshape(3, -1)
    unit, chances = race.track.unit, (best.after[*cells] - np.array(best.losses)[seat]).clip(0, 1)
    return {"seat": seat, "opponent": unit * other, "banked": unit * total, "win_chance": chances}


class ScoresPolicy(PolicyFormat):
    columns = ("seat", "opponent", "banked", "win_chance")

    def __init__(self, race: Race) -> None:
        self._race, self._unit, self._shape = race, race.track.unit, _shape(race)

    def read(self, row: Sheet) -> tuple[int, int, float]:
        seat, other, total = (row.cell(column, whole) for column in self.columns[:3])
        cell = seat, other // self._unit, total // self._unit
        fits = all(0 <= n < size for n, size in zip(cell, self._shape, strict=True))
        if not fits or other % self._unit or total % self._unit:
            raise row.error(
                f"no turn ends at seat={seat} opponent={other} banked={total}; remove the row"
            )
        number = (cell[0] * self._shape[1] + cell[1]) * self._shape[2] + cell[2]
        return number, 0, row.cell("win_chance", chance)

    def needed(self) -> Ints:
        return np.arange(np.prod(self._shape))

    def spell(self, position: int, move: int | None = None) -> str:
        seat, other, total = np.unravel_index(position, self._shape)
        return f"seat={seat} opponent={other * self._unit} banked={total * self._unit}"

    def table(self, rows: Rows) -> RaceTable:
        scores = np.arange(self._shape[2])
        after = np.array([np.sign(scores - scores[:, None]) / 2] * 2)
        after[:, : self._shape[1]] = rows.chance.reshape(self._shape) - 0.5
        return RaceTable(self._race, Best(self._race.track.course, after))


class PositionsPolicy(TurnPolicy):
    def table(self, rows: Rows) -> RaceTable:  # type: ignore[override]
        race = self._explored.rules
        assert isinstance(race, Race)
        course, view = race.track.course, race.view_at(self._explored.graph.positions)
        scores, others = course.own_scores, course.scores
        shape = len(scores), 1 + (race.ending == "round"), len(others), course.ceiling
        grids = np.zeros((*shape, course.turn.nodes), np.int16)
        seat, own, other, pot, node = race.in_steps(view)
        picks = course.turn.places[node, view.menu & 1, super().table(rows).places]
        grids[scores.searchsorted(own), seat, others.searchsorted(other), pot, node] = picks
        nodes = np.arange(course.turn.nodes)
        return RaceTable(race, Listed(course, scores, others, grids, nodes, Mixes(course)))
