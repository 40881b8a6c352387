"""A `HiddenGame`'s positions, and the sights at which its strategies choose."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from greedy_sim.core.arrays import Array, Bools, Floats, Ints
from greedy_sim.core.values import fields_of
from greedy_sim.kinds.hidden.calls import HiddenCaller
from greedy_sim.kinds.hidden.exploring import MOST_JOINT_MOVES, HiddenWalk, TooWide
from greedy_sim.kinds.protocol import spell_position
from greedy_sim.kinds.turn.explored import Explored
from greedy_sim.kinds.turn.exploring import Walk
from greedy_sim.kinds.turn.view import TurnView
from greedy_sim.solvers.graph import Graph
from greedy_sim.solvers.hidden.sights import Sights

if TYPE_CHECKING:
    from greedy_sim.solvers.layers import Layers


def spell_sight(seat: int, sight: Any) -> str:
    return (f"seat={seat} " if "seat" not in fields_of(sight) else "") + spell_position(
        sight, "sight"
    )


class HiddenExplored(Explored):
    """Its views have a `seat`, and their `position` is only the sight."""

    caller: HiddenCaller
    caller_class, walk_class = HiddenCaller, HiddenWalk
    kernels = (*Explored.kernels, "greedy_sim.solvers.hidden.kernel")
    whole, ours, has_turns = "sight", ("seat",), False
    replies: Any = None
    """The solver's account of its sights, once there is one."""
    still_works = "Plain tournaments and `play` work at any size."

    def _explore(self, until: Callable[[Walk], bool], positions: int) -> None:
        try:
            super()._explore(until, positions)
        except TooWide:
            self._limit_reached = f"{MOST_JOINT_MOVES:,} joint moves in one position"

    def _keep(self, walk: Walk) -> None:
        assert isinstance(walk, HiddenWalk)
        self.known = walk.graph()
        self._sights = walk.sights(self.known)

    @property
    def menus(self) -> Sights:
        _ = self.graph
        return self._sights

    def view_at(self, at: Ints, **more: Any) -> TurnView:
        return super().view_at(at, seat=self.menus.seat_of[at], **more)

    def view_of(self, sights: Array, moves: Array, seat: int, /, **more: Any) -> TurnView:
        return super().view_of(sights, moves, seat, seat=np.full(len(sights), seat), **more)

    def to_move(self, seat: int, at: Ints, mover: Ints) -> tuple[Ints, Ints, Ints]:
        seen = self.menus.sight_of[seat].take(at)
        (rows,) = (seen >= 0).nonzero()
        return rows, seen.take(rows), self.menus.strides[seat].take(at.take(rows))

    def keys_of(self, view: Any) -> list[Any]:
        return list(zip(view.seat.tolist(), view.position.tolist(), strict=True))

    def layers_of(self, graph: Graph) -> "Layers":
        from greedy_sim.solvers.layers import Layers

        return Layers(graph, 1, self.if_endless, self.scoring.sign, self.rules.players)

    def picks(self, tables: Sequence[Any]) -> list[Any]:
        return [self.layers.picks(self.menus.joint([one and one.all_chances() for one in tables]))]

    def met_by(self, chances: Floats) -> Bools:
        sights, met = self.menus, np.zeros(len(self.menus), bool)
        for seat, own in enumerate(sights.sight_of):
            joint = sights.joint([chances if n == seat else None for n in range(sights.seats)])
            met[own[self.layers.positions_met(self.layers.picks(joint)) & (own >= 0)]] = True
        return met
