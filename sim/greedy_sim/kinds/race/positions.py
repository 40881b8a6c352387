"""A race's positions as `lessons` reads them."""

from collections.abc import Collection, Sequence
from typing import Any

import numpy as np

from greedy_sim.core.arrays import Ints
from greedy_sim.core.asking import Asking
from greedy_sim.core.positions import MOVES, Positions
from greedy_sim.core.values import fields_of
from greedy_sim.kinds.race.rules import Race
from greedy_sim.kinds.race.sweep import RaceSweep
from greedy_sim.kinds.race.table import RaceTable
from greedy_sim.kinds.race.view import RaceView
from greedy_sim.kinds.turn.table import numbered
from greedy_sim.kinds.turn.view import column, parts_of

_TURNS_CHARTED, _ON_AN_AXIS, _IN_PANELS = 12, 100, 3


class RacePositions(Positions):
    usual_axes, sums = ("score", "pot"), (("score", 1, "pot"), ("opponent", -1, "score"))

    def __init__(self, race: Race, asking: Asking) -> None:
        super().__init__(asking)
        self._race, self._course, turns = race, race.track.course, race.track.states.turns
        own = fields_of(race.first_turn) or (["turn"] if turns[1:] else [])
        self._by_node = {
            name: numbered(turns if name == "turn" else column(turns, name))
            for name in (*own, *parts_of(race.first_turn))
        }
        self._menus = numbered(race.move_lists.ravel().tolist())
        self.fields = "pot", "score", "opponent", *own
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
            return self._menus[1].take(view.menu)
        if name in self._by_node:
            return self._by_node[name][1].take(view.node)
        found, unit = np.asarray(getattr(view, name), np.int64), self._race.track.unit
        return found if unit == 1 or name in ("last_turn", "seat") else found // unit

    def sweep(self, names: Collection[str]) -> RaceSweep:
        return RaceSweep(self._race, {"pot", *names})

    def used_by(self, table: RaceTable) -> Collection[str]:
        if table.facts is None:
            return self.names
        aliases = {"opponents": ["opponent"], "turn": list(self._by_node)}
        named = {one for name in table.facts for one in aliases.get(name, [name])}
        return [name for name in self.names if name in named]

    def spread(self, axes: Collection[str]) -> RaceView:
        """A fact that is off the axes has only a few values."""
        course = self._course

        def some(name: str, values: Ints) -> Ints:
            count = _ON_AN_AXIS if name in axes else _IN_PANELS
            return np.unique(
                values[np.arange(count) * len(values) // count] if len(values) else values
            )

        nodes = np.flatnonzero(course.turn.bank_places >= 0)
        nodes = nodes if len(nodes) else np.arange(course.turn.nodes)
        nodes = nodes if set(axes) & set(self._by_node) else nodes[:_TURNS_CHARTED]
        pots = np.flatnonzero(course.reached[1 : course.target, nodes].any(axis=1)) + 1
        # Small pots are the common ones, so none of them is left out.
        pots = pots[: 2 * _ON_AN_AXIS] if "pot" in axes else some("pot", pots[: -(-len(pots) // 3)])
        scores = (some(name, course.own_scores) for name in ("score", "opponent"))
        own, other, pot, node = np.reshape(np.meshgrid(*scores, pots, nodes), (4, -1))
        met = course.reached[pot, node] & (own + pot < course.ceiling) & ~course.is_barren(own, pot)
        return self._race.view_for_two(*(one[met] for one in (0 * own, own, other, pot, node)))
