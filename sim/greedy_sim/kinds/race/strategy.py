"""What a strategy for a race sees."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np

from greedy_sim.core.arrays import Array, Ints
from greedy_sim.core.asking import PlainFunction
from greedy_sim.core.strategy import view_of
from greedy_sim.core.values import fields_of
from greedy_sim.kinds.options import fields
from greedy_sim.kinds.race.options import OPTIONS
from greedy_sim.kinds.race.rules import FACTS, Race
from greedy_sim.kinds.turn.strategy import TurnAsking, column, facts_of
from greedy_sim.kinds.turn.view import TurnView
from greedy_sim.solvers.graph import objects


class RaceView(TurnView):
    rules: Race
    score: Ints
    opponents: Ints
    """(game, opponent), from the next to play."""
    pot: Ints
    seat: Ints
    node: Ints

    def in_steps(self) -> tuple[Ints, Ints, Ints, Ints, Ints]:
        """The seat, own score, leader's score, pot and node, as plans take them."""
        unit, leader = self.rules.track.unit, self.opponents.max(axis=1)
        return self.seat, self.score // unit, leader // unit, self.pot // unit, self.node

    @cached_property
    def position(self) -> Array:
        others = map(tuple, self.opponents.tolist())
        parts = (
            self.score.tolist(),
            others,
            self.pot.tolist(),
            self.seat.tolist(),
            self.node.tolist(),
        )
        return objects(list(map(self.rules.position, *parts)))


def race_view(
    race: Race, score: Ints, opponents: Ints, pot: Ints, seat: Ints, node: Ints, **more: Any
) -> RaceView:
    moves = race.move_lists[node, race.is_barren(score, pot) * 1]
    facts = {"score": score, "opponents": opponents, "pot": pot, "seat": seat, "node": node}
    return view_of(RaceView, rules=race, moves=moves, **facts, **more)


def view_at(race: Race, positions: Sequence[Any] | Array, **more: Any) -> RaceView:
    return race_view(race, *map(np.array, zip(*map(race.parts, positions), strict=True)), **more)


class RaceAsking(TurnAsking):
    def __init__(self, race: Race) -> None:
        self._race, start = race, race.first_turn
        self.of_position = tuple(name for name in facts_of(start) if name not in FACTS)
        """Those of the turn."""
        self.whole = "whole_position" if "position" in self.of_position else "position"
        self.legal = "legal_moves" if "moves" in self.of_position else "moves"
        self.fields = ("score", "opponent", "pot", *(fields_of(start) or ["turn"]))
        own = [field.name for field in fields(type(race.game))]
        facts = tuple(
            dict.fromkeys(
                [*FACTS, *self.of_position, self.whole, self.legal, *OPTIONS, *own, "game"]
            )
        )
        self.functions = (PlainFunction("move", facts, (), "a `return` with a legal move"),)

    def facts(self, view: Any, names: Sequence[str]) -> list[Any]:
        race, turns = self._race, self._race.track.states.turns

        def fact(name: str) -> list[Any]:
            if name == "turn" or name in self.of_position:
                nodes, which = np.unique(view.node, return_inverse=True)
                some = [turns[node] for node in nodes]
                return list(objects(some if name == "turn" else column(some, name))[which])
            if name in (self.whole, self.legal):
                return list(view.position if name == self.whole else view.moves)
            if name == "opponents":
                return list(map(tuple, view.opponents.tolist()))
            if name in ("opponent", "last_turn"):
                leader = view.opponents.max(axis=1)
                return list((leader if name == "opponent" else leader >= race.target).tolist())
            if name in FACTS:
                return list(getattr(view, name).tolist())
            if name == "game":
                return [race.game] * len(view)
            return [getattr(race if name in OPTIONS else race.game, name)] * len(view)

        return [fact(name) for name in names]
