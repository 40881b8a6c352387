"""The game loops of a `HiddenGame`. Every mover is asked before any move is made."""

from collections.abc import Generator, Sequence
from typing import Any, NamedTuple

import numpy as np

from greedy_sim.core.arrays import Array, Ints
from greedy_sim.core.code.running import running
from greedy_sim.core.match import Question
from greedy_sim.kinds.calls import guarded
from greedy_sim.kinds.hidden.explored import HiddenExplored
from greedy_sim.kinds.protocol import spell_position
from greedy_sim.kinds.turn.engine import After, DirectMatch, GraphMatch, Moved
from greedy_sim.kinds.turn.view import TurnView


class Revealed(NamedTuple):
    """The whole position, which only a spectator may be told."""

    position: Any

    def told(self, names: Sequence[str]) -> str:
        return f"[{spell_position(self.position)}]"


class Announced(NamedTuple):
    """What the game tells everyone."""

    text: str

    def told(self, names: Sequence[str]) -> str:
        return " / ".join(self.text.splitlines())


class HiddenGraphMatch(GraphMatch):
    """A seat's `at` is the number of its sight."""

    _explored: HiddenExplored
    _has_turns = False

    def _choose(
        self, games: Ints, at: Array, mover: Ints, rounds: Ints
    ) -> Generator[Question, Array, Ints]:
        sights, joint = self._explored.menus, np.zeros(len(games), np.int32)
        for seat, (rng, table) in enumerate(self.seats):
            seen = sights.sight_of[seat].take(at)
            if not len(rows := (seen >= 0).nonzero()[0]):
                continue
            some = rows if len(rows) < len(at) else slice(None)
            if table:
                places = table.places_at(seen[some], rng)
            else:
                view = self._view(games[rows], seen[rows], seat)
                places = yield Question(seat, view, rounds[rows])  # A log keeps it, so no slice.
            joint[some] += places * sights.strides[seat].take(at[some])
        return joint


class HiddenDirectMatch(DirectMatch):
    _explored: HiddenExplored
    _has_turns = False

    def _view(self, games: Ints, at: Array, seat: int) -> TurnView:
        caller = self._explored.caller
        with running(self.rules):
            sights = [caller.sees(position, seat) for position in at]
            numbers = self._lists.add(list(map(caller.moves, sights)))
        moves = [self._lists.values[number] for number in numbers]
        return self._explored.view_of(
            sights, seat, moves=moves, games=games, rng=self.seats[seat].rng
        )

    def _choose(
        self, games: Ints, at: Array, mover: Ints, rounds: Ints
    ) -> Generator[Question, Array, Ints]:
        with running(self.rules):
            movers = list(map(self._explored.caller.movers, at))
        made: list[dict[int, Any]] = [{} for _ in movers]
        told: list[Any] = [Revealed(at[0])]
        for seat, (_, table) in enumerate(self.seats):
            if rows := [row for row, seats in enumerate(movers) if seat in seats]:
                view = self._view(games[rows], at[rows], seat)
                asked = Question(seat, view, rounds[rows])
                places = self._looked_up(view, seat) if table else (yield asked)
                for row, moves, place in zip(rows, view.moves, places.tolist(), strict=True):
                    made[row][seat] = moves[place]
                told.append(Moved(self.rules, seat, view, places[0]))
        self._joint = [[own[n] for n in seats] for own, seats in zip(made, movers, strict=True)]
        if self.conditions.narrated:
            self.events += told
            if text := guarded(self.rules.announce, at[0], *self._joint[0]):
                self.events.append(Announced(str(text)))
        return mover

    def _advance(self, at: Array, places: Ints, mover: Ints) -> After:
        return self._made(at, self._joint)
