"""The facts of a race's decisions."""

from collections.abc import Collection, Sequence
from typing import Any

import numpy as np

from greedy_sim.core.arrays import Floats, Ints
from greedy_sim.core.facts import MOVES, Facts
from greedy_sim.core.values import fields_of
from greedy_sim.kinds.race.rules import Race
from greedy_sim.kinds.race.strategy import RaceAsking, RaceView, race_view
from greedy_sim.kinds.race.table import RaceSweep, RaceTable
from greedy_sim.kinds.turn.facts import numbered
from greedy_sim.kinds.turn.strategy import column
from greedy_sim.solvers.race.spread import SUMS, USUAL_AXES, spread

_TURNS_CHARTED = 12


class RaceFacts(Facts):
    usual_axes, sums = USUAL_AXES, SUMS

    def __init__(self, race: Race, asking: RaceAsking) -> None:
        self._race, self._asking, self.legal = race, asking, asking.legal
        turns, self._course = race.track.states.turns, race.track.course
        self._by_node = {name: numbered(column(turns, name)) for name in asking.of_position}
        self._by_node |= {} if fields_of(race.first_turn) else {"turn": numbered(turns)}
        self._menus = numbered(race.move_lists.ravel().tolist())
        self.fields = "pot", "score", "opponent", *(fields_of(race.first_turn) or ["turn"])
        ours = self._course.facts_of_the_ending
        self.names = tuple(dict.fromkeys([*self.fields, *self._by_node, *ours]))

    def values(self, name: str) -> Sequence[Any]:
        if name in self._by_node or name == MOVES:
            return self._by_node.get(name, self._menus)[0]
        unit = self._race.track.unit
        steps = range(0, (self._course.ceiling + 1) * unit, unit)
        return {"last_turn": (False, True), "seat": (0, 1)}.get(name, steps)

    def codes(self, view: RaceView, name: str) -> Ints:
        if name == MOVES:
            barren = self._race.is_barren(view.score, view.pot)
            return np.asarray(self._menus[1][2 * view.node + barren])
        if name in self._by_node:
            return self._by_node[name][1][view.node]
        if name == "last_turn":
            return np.asarray((view.opponents[:, 0] >= self._race.target) * 1)
        points = view.opponents[:, 0] if name == "opponent" else getattr(view, name)
        return np.asarray(points if name == "seat" else points // self._race.track.unit)

    def mixes(self, table: RaceTable, view: RaceView) -> Floats:
        return table.move(view)

    def sweep(self, names: Collection[str]) -> RaceSweep:
        return RaceSweep(self._race, self._asking, names)

    def used_by(self, table: RaceTable) -> Collection[str]:
        return self.names if table.facts is None else table.facts

    def spread(self, axes: Collection[str]) -> RaceView:
        turn, unit = self._course.turn, self._race.track.unit
        nodes = np.unique(turn.node_of[turn.only_banks])
        nodes = nodes if len(nodes) else np.arange(turn.nodes)
        nodes = nodes if set(axes) & set(self._by_node) else nodes[:_TURNS_CHARTED]
        seat, own, other, pot, node = spread(self._course, axes, nodes)
        return race_view(self._race, unit * own, unit * other[:, None], unit * pot, seat, node)
