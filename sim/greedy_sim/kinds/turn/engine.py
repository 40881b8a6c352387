"""The game loops of a `TurnGame`: by look-ups if it is explored, and else by its own methods."""

from abc import abstractmethod
from bisect import bisect
from collections.abc import Generator, Sequence
from functools import cached_property
from itertools import accumulate
from typing import Any, NamedTuple

import numpy as np

from greedy_sim.core.arrays import Array, Bools, Ints
from greedy_sim.core.match import Conditions, Deal, Match, Question, Seat, Steps
from greedy_sim.core.scoreboard import UNFINISHED, by_seat
from greedy_sim.kinds.protocol import NextPlayer, TurnGame, Winners
from greedy_sim.kinds.turn import steps
from greedy_sim.kinds.turn.explored import Explored
from greedy_sim.kinds.turn.strategy import TurnView
from greedy_sim.solvers.graph import objects

_MOVES_A_TURN = 10  # On average, before a game that stays in one turn is stopped too.
_LONG_GAME = 500  # Moves.


class Moved(NamedTuple):
    rules: TurnGame
    seat: int
    position: Any
    move: Any
    outcome: Any

    def told(self, names: Sequence[str]) -> str:
        position = steps.guarded(self.rules.describe, self.position)
        move = steps.guarded(self.rules.describe_move, self.position, self.move)
        return f"{names[self.seat]} ({' / '.join(str(position).splitlines())}): {move}"


class TurnMatch(Match):
    """Every game makes one move a step, whoever's it is. `at` holds each game's position."""

    def __init__(
        self,
        rules: TurnGame,
        chance: np.random.Generator,
        deal: Deal,
        seats: Sequence[Seat],
        conditions: Conditions,
    ) -> None:
        self.rules, self._chance = rules, chance
        super().__init__(deal, seats, conditions)

    @abstractmethod
    def _start(self) -> Array: ...

    @abstractmethod
    def _view(self, games: Ints, at: Array, seat: int) -> TurnView: ...

    @abstractmethod
    def _advance(self, at: Array, places: Ints, mover: Ints) -> tuple[Array, Bools, Ints]:
        """The next positions, whether the turn passes, and the endings as numbers below 0."""

    def _from_table(self, games: Ints, at: Array, seat: int) -> Array:
        return np.asarray(self.seats[seat].table.move(self._view(games, at, seat)))

    def _endless(self, at: Array, mover: Ints) -> Bools | bool:
        return False

    def steps(self) -> Steps:
        players, most, board = len(self.seats), self.conditions.max_rounds, self.board
        games, at = np.arange(self.deal.games, dtype=np.int32), self._start()
        mover: Array = np.zeros(len(games), np.int8)
        rounds: Array = np.ones(len(games), np.int32)
        for moves in range(1, _MOVES_A_TURN * most + _LONG_GAME):
            places = yield from self._choose(games, at, mover, rounds)
            at, passes, endings = self._advance(at, places, mover)
            passes = (
                passes if players > 1 else np.ones(len(games), bool)
            )  # A solitaire counts moves.
            over = endings < 0
            if ended := over.any():
                (rows,) = over.nonzero()
                won = by_seat(-endings[rows], mover[rows].astype(np.int32), players)
                for ending in np.unique(won).tolist():
                    board.record(ending, rounds[rows], won == ending, games[rows], ())
            if players > 1:
                mover += passes
                mover *= mover < players
            if moves >= min(most, _LONG_GAME):
                stopped = passes & (rounds >= most)
                if self.conditions.stops_cycles and not moves % _LONG_GAME:
                    stopped |= self._endless(at, mover)
                ended |= bool(board.record(UNFINISHED, rounds, stopped & ~over, games, ()))
                over |= stopped
            rounds += passes
            if ended:
                (rows,) = (~over).nonzero()
                games, at, mover, rounds = (a.take(rows) for a in (games, at, mover, rounds))
                if not len(games):
                    return
        board.record(UNFINISHED, rounds, np.ones(len(games), bool), games, ())

    def _choose(
        self, games: Ints, at: Array, mover: Ints, rounds: Ints
    ) -> Generator[Question, Array, Ints]:
        places = np.empty(len(games), np.int32)
        for seat, (_, table) in enumerate(self.seats):
            (rows,) = (mover == seat).nonzero()
            if not len(rows):
                continue
            if table:
                places[rows] = self._from_table(games.take(rows), at.take(rows), seat)
            else:
                view = self._view(games.take(rows), at.take(rows), seat)
                places[rows] = yield Question(seat, view, rounds.take(rows))
        return places


class GraphMatch(TurnMatch):
    """A position is its number in the graph."""

    def __init__(self, explored: Explored, *arguments: Any) -> None:
        self._explored, self._graph = explored, explored.graph
        self._stuck: Bools | None = None
        super().__init__(*arguments)

    def _start(self) -> Array:
        return np.zeros(self.deal.games, np.int32)

    def _view(self, games: Ints, at: Array, seat: int) -> TurnView:
        graph = self._graph
        return TurnView(
            games, self.seats[seat].rng, self.rules, graph.positions[at], graph.moves_at(at)
        )

    def _from_table(self, games: Ints, at: Array, seat: int) -> Array:
        rng, table = self.seats[seat]
        return np.asarray(table.places_at(at, rng))

    def _choose(
        self, games: Ints, at: Array, mover: Ints, rounds: Ints
    ) -> Generator[Question, Array, Ints]:
        if self._all_places is None:
            return (yield from super()._choose(games, at, mover, rounds))
        # One look-up serves all the seats, with no sorting of games by their mover.
        return np.asarray(self._all_places.take(mover * np.int32(len(self._graph)) + at))

    @cached_property
    def _all_places(self) -> Array | None:
        places: list[Any] = [seat.table.places if seat.table else None for seat in self.seats]
        return None if any(one is None for one in places) else np.concatenate(places)

    def _advance(self, at: Array, places: Ints, mover: Ints) -> tuple[Array, Bools, Ints]:
        codes = self._graph.draw(self._graph.first_choice.take(at) + places, self._chance)
        return codes >> 1, (codes & 1).astype(bool), codes

    def _endless(self, at: Array, mover: Ints) -> Bools:
        """The games that no luck could end, nor any move that a seat might make."""
        if self._stuck is None:
            self._stuck = self._explored.layers.stuck([seat.table for seat in self.seats])
        return np.asarray(self._stuck[mover, np.maximum(at, 0)])


class DirectMatch(TurnMatch):
    """A position is itself, so nothing need be explored first."""

    def _start(self) -> Array:
        steps.check_steady(self.rules, start := steps.first_position(self.rules))
        self._legal: dict[Any, tuple[Any, ...]] = {}
        return objects([start] * self.deal.games)

    def _view(self, games: Ints, at: Array, seat: int) -> TurnView:
        for position in at:
            if position not in self._legal:
                self._legal[position] = steps.legal_moves(self.rules, position)
        moves = objects([self._legal[position] for position in at])
        return TurnView(games, self.seats[seat].rng, self.rules, at, moves)

    def _advance(self, at: Array, places: Ints, mover: Ints) -> tuple[Array, Bools, Ints]:
        rules, legal, luck = self.rules, self._legal, steps.luck_used()
        after, passes, endings = at.copy(), np.zeros(len(at), bool), np.zeros(len(at), np.int32)
        tickets, self._legal = self._chance.random(len(at)).tolist(), {}
        for row, (position, place) in enumerate(zip(at, places.tolist(), strict=True)):
            move = legal[position][place]
            weights, outcomes = steps.weighted_outcomes(rules, position, move)
            ends = list(accumulate(weights))
            outcome = outcomes[bisect(ends, tickets[row] * ends[-1], hi=len(ends) - 1)]
            if self.conditions.narrated:
                self.events.append(Moved(rules, int(mover[row]), position, move, outcome))
            if isinstance(outcome, Winners):
                endings[row] = -steps.ending_of(rules, outcome)
            elif isinstance(outcome, NextPlayer):
                after[row], passes[row] = outcome.position, True
            else:
                after[row] = outcome
        for position in at if steps.luck_used() != luck else ():
            steps.check_steady(rules, position)
        return after, passes, endings
