"""The game loops of a `HiddenGame`. Every mover is asked before any move is made."""

from collections.abc import Generator, Sequence
from typing import Any, NamedTuple

import numpy as np

from greedy_sim.core.arrays import Array, Ints
from greedy_sim.core.code.running import running
from greedy_sim.core.lottery import random_key
from greedy_sim.core.match import Question, Steps
from greedy_sim.kinds.calls import guarded
from greedy_sim.kinds.hidden.explored import HiddenExplored
from greedy_sim.kinds.protocol import spell_position
from greedy_sim.kinds.turn.engine import LONG_GAME, After, DirectMatch, GraphMatch, Moved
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

    def _moves(self) -> Steps:
        if all(seat.table for seat in self.seats):
            self._between_tables()
        else:
            yield from super()._moves()

    def _if_to_move(self, seat: int, at: Array, mover: Ints) -> TurnView | None:
        seen = self._explored.menus.sight_of[seat, at]
        return self._view(np.arange(1), seen, seat) if seen[0] >= 0 else None

    def _between_tables(self) -> None:
        """The kernel makes many moves at a time. In between, endless games are stopped."""
        games, after, made = np.arange(self.deal.games), self._dealt(), 0
        rounds: Ints = np.ones(len(games), np.int32)
        while True:
            firsts = np.zeros(len(games), np.int8)
            going = ~self._settle(after, games, firsts, rounds)
            most = self.conditions.max_rounds
            if made:
                going &= ~self._stopped(going, made >= most, made, after.at, firsts, games, rounds)
            if not len(games := games[going]):
                return
            moves = min(LONG_GAME, most - made) if made < most else LONG_GAME
            rounds = np.full(len(games), made, np.int32)
            after, made = self._played(after.endings[going], moves, rounds), made + moves

    def _played(self, codes: Ints, most_moves: int, rounds: Ints) -> After:
        from greedy_sim.solvers.hidden.kernel import play

        sights, in_points = self._explored.menus, self._graph.paid is not None
        tables = [seat.table.arrays for seat in self.seats] * 8  # It is compiled once, for eight.
        arrays = (sights.sight_of, sights.strides, sights.move_counts), self._graph.arrays
        points, key = np.zeros((len(codes), sights.seats * in_points)), random_key(self._chance)
        play(tuple(tables[:8]), *arrays, most_moves, key, codes, rounds, points)
        return After(codes >> 1, np.zeros(len(codes), bool), codes, points if in_points else None)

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

    def _if_to_move(self, seat: int, at: Array, mover: Ints) -> TurnView | None:
        movers = self._explored.caller.movers(at[0])
        return self._view(np.arange(1), at, seat) if seat in movers else None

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
