"""The game loops of a `TurnGame` or a `HiddenGame`: by look-ups if it is explored, and else by its
own methods. Where several move at once, all are asked before any move is made."""

from abc import abstractmethod
from collections.abc import Generator, Iterable, Sequence
from functools import cached_property
from itertools import count
from typing import Any, NamedTuple

import numpy as np

from greedy_sim.core.arrays import Array, Bools, Floats, Ints
from greedy_sim.core.asking import drawn
from greedy_sim.core.code.running import running
from greedy_sim.core.match import Conditions, Deal, Event, Match, Question, Seat, Steps
from greedy_sim.core.scoreboard import UNFINISHED, best_totals, by_seat, shares_of
from greedy_sim.errors import listed
from greedy_sim.kinds.calls import Step, guarded
from greedy_sim.kinds.numbering import Numbering
from greedy_sim.kinds.protocol import HiddenGame, TurnGame, spell_position
from greedy_sim.kinds.steadiness import noticing_draws
from greedy_sim.kinds.turn.explored import Explored
from greedy_sim.kinds.turn.view import TurnView
from greedy_sim.solvers.graph import objects

_MOVES_A_TURN = 10  # On average, before a game that stays in one turn is stopped too.
LONG_GAME = 500  # Moves.
_REVIEWED = 200  # Positions of a batch.


class Moved(NamedTuple):
    rules: TurnGame
    seat: int
    view: Any
    place: int
    was_asked: bool = True

    def in_words(self, place: int) -> str:
        move = self.view.moves[0][place]
        return str(guarded(self.rules.describe_move, self.view.position[0], move))

    def told(self, names: Sequence[str]) -> str:
        position = " / ".join(str(guarded(self.rules.describe, self.view.position[0])).splitlines())
        return f"{names[self.seat]} ({position}): {self.in_words(self.place)}"


class Revealed(NamedTuple):
    """The whole position of a `HiddenGame`, which only a spectator may be told."""

    position: Any

    def told(self, names: Sequence[str]) -> str:
        return f"[{spell_position(self.position)}]"


class Announced(NamedTuple):
    """What such a game tells everyone."""

    text: str

    def told(self, names: Sequence[str]) -> str:
        return " / ".join(self.text.splitlines())


class Paid(NamedTuple):
    points: list[float]
    totals: list[float]
    """Both are by seat."""

    def told(self, names: Sequence[str]) -> str:
        figures = zip(names, self.points, self.totals, strict=True)
        return "  Points: " + listed(
            f"{who} {n:+g} (now {total:g})" for who, n, total in figures if n
        )


class After(NamedTuple):
    """How a move has turned out in each game."""

    at: Array
    passes: Bools
    endings: Ints
    """Counted from the mover, and below 0; anything else means that the game goes on."""
    points: Floats | None
    """(game, seat from the mover)"""


class TurnMatch(Match):
    """Every game makes one move a step, whoever's it is. `at` holds each game's position."""

    def __init__(
        self,
        explored: Explored,
        chance: np.random.Generator,
        deal: Deal,
        seats: Sequence[Seat],
        conditions: Conditions,
    ) -> None:
        self._explored, self.rules, self._chance = explored, explored.rules, chance
        super().__init__(deal, seats, conditions)

    @abstractmethod
    def _dealt(self) -> After: ...

    @abstractmethod
    def _move(
        self, games: Ints, at: Array, mover: Ints, rounds: Ints
    ) -> Generator[Question, Array, After]:
        """One in every game."""

    @abstractmethod
    def _if_to_move(self, seat: int, at: Array, mover: Ints) -> TurnView | None:
        """In a batch of one game."""

    def _endless(self, at: Array, mover: Ints) -> Bools | bool:
        return False

    def steps(self) -> Steps:
        yield from self._moves()
        if self._explored.scoring.in_points:  # Even if no game got as far as a payment.
            self._points()

    def last_view(self, seat: int) -> TurnView | None:
        """An outcome that ends the game holds no position, and only a mover has a view of one."""
        return self._if_to_move(seat, *self._latest) if self.board.tally.unfinished else None

    def _points(self) -> Floats:
        if self.board.points is None:
            self.board.points = np.zeros((len(self.seats), self.deal.games))
        return self.board.points

    def _moves(self) -> Steps:
        players, most = len(self.seats), self.conditions.max_rounds
        games = np.arange(self.deal.games, dtype=np.int32)
        mover: Array = np.zeros(len(games), np.int8)
        rounds: Array = np.ones(len(games), np.int32)
        after = self._dealt()
        for moves in count():
            if moves:
                after = yield from self._move(games, after.at, mover, rounds)
            over = self._settle(after, games, mover, rounds)
            if self.board.ledger and self._explored.scoring.in_points:
                self._enter(games, rounds if moves else 0, self._points()[:, games])
            if players > 1:
                mover += after.passes
                mover *= mover < players
            self._latest = after.at, mover
            # Without turns the moves are counted, and the deal is nobody's turn.
            passes = (
                after.passes
                if self._explored.has_turns and moves
                else np.full(len(games), moves > 0)
            )
            if moves >= min(most, LONG_GAME):
                at_limit = (passes & (rounds >= most)) | (moves >= _MOVES_A_TURN * most + LONG_GAME)
                over |= self._stopped(~over, at_limit, moves, after.at, mover, games, rounds)
            rounds += passes
            if over.any():
                (rows,) = (~over).nonzero()
                games, mover, rounds = (one.take(rows) for one in (games, mover, rounds))
                after = after._replace(at=after.at.take(rows))
                if not len(games):
                    return

    def _stopped(
        self,
        going: Bools,
        at_limit: Any,
        moves: int,
        at: Array,
        mover: Ints,
        games: Ints,
        rounds: Ints,
    ) -> Bools:
        """Enter as unfinished the games that have met the limit, or that are sure never to end."""
        stopped, is_ours = going & at_limit, self.conditions.is_our_limit
        if is_ours and going.any() and (stopped.any() or not moves % LONG_GAME):
            if self._explored.must_end:
                return np.zeros(len(games), bool)
            if not moves % LONG_GAME:
                stopped[going] |= self._endless(at[going], mover[going])
        if (
            self.board.record(UNFINISHED, rounds, stopped, games, ())
            and self._explored.scoring.in_points
        ):
            ahead = best_totals(self._explored.scoring.sign * self._points()[:, games[stopped]])
            self.board.leading += shares_of(ahead, len(self.seats))
            self.board.has_no_mean |= is_ours
        return np.asarray(stopped)

    def _settle(self, after: After, games: Ints, mover: Ints, rounds: Ints) -> Bools:
        """Pay what is due, and enter the games that are over."""
        players, points = len(self.seats), self.board.points
        if after.points is not None:
            points = self._points()
            for step, paid in enumerate(after.points.T):
                points[(mover + step) % players, games] += paid
            if self.conditions.narrated and after.points.any():
                by_seats = np.roll(after.points[0], mover[0])
                self.events.append(Paid(by_seats.tolist(), points[:, 0].tolist()))
        over = after.endings < 0
        if over.any():
            rows = slice(None) if over.all() else over.nonzero()[0]
            if points is None:
                won = by_seat(-after.endings[rows], mover[rows].astype(np.int32), players)
            else:
                won = best_totals(self._explored.scoring.sign * points[:, games[rows]])
            self.board.add(np.bincount(won), int(rounds[rows].sum()))
            if self.board.per_game:
                self.board.ending[games[rows]], self.board.rounds[games[rows]] = won, rounds[rows]
        return over


class GraphMatch(TurnMatch):
    """A position is its number in the graph."""

    def _dealt(self) -> After:
        self._graph = self._explored.graph
        return self._after(self._graph.deals(self.deal.games, self._chance))

    def _after(self, outcomes: Ints) -> After:
        graph, codes, points = self._graph, self._graph.leads_to.take(outcomes), None
        if graph.payments is not None and graph.paid is not None:
            points = graph.payments.take(graph.paid.take(outcomes), axis=0)
        return After(codes >> 1, (codes & 1).astype(bool), codes, points)

    def _if_to_move(self, seat: int, at: Array, mover: Ints) -> TurnView | None:
        rows, seen, _ = self._explored.to_move(seat, at, mover)
        return self._explored.view_at(seen) if len(rows) else None

    def _move(
        self, games: Ints, at: Array, mover: Ints, rounds: Ints
    ) -> Generator[Question, Array, After]:
        choices = self._graph.first_choice.take(at)
        if self._all_places is not None:
            # One look-up serves all the seats, with no sorting of games by their mover.
            choices += self._all_places.take(mover * np.int32(len(self._graph)) + at)
            return self._after(self._graph.draw(choices, self._chance))
        for seat, (rng, table) in enumerate(self.seats):
            rows, seen, strides = self._explored.to_move(seat, at, mover)
            if not len(rows):
                continue
            if table:
                places = table.places_at(seen, rng)
            else:
                view = self._explored.view_at(seen, games=games.take(rows), rng=rng)
                places = yield Question(seat, view, rounds.take(rows))
            choices[rows] += places * strides
        return self._after(self._graph.draw(choices, self._chance))

    @cached_property
    def _all_places(self) -> Array | None:
        places: list[Any] = [seat.table.places if seat.table else None for seat in self.seats]
        return None if any(one is None for one in places) else np.concatenate(places)

    def _endless(self, at: Array, mover: Ints) -> Bools:
        return np.asarray(self._stuck[mover, at])

    @cached_property
    def _stuck(self) -> Bools:
        """Where no luck could end a game, nor any move that a seat might make."""
        return self._explored.layers.stuck(self._explored.picks([s.table for s in self.seats]))


class DirectMatch(TurnMatch):
    """A position is itself, so nothing need be explored first."""

    def steps(self) -> Steps:
        self._caller, self._met = self._explored.caller, list[Any]()
        self._lists = Numbering()  # So that equal lists of moves are one object.
        yield from super().steps()
        self._explored.watch.after_batch(self._met)

    def _dealt(self) -> After:
        weights, steps = self._caller.start()
        tickets = self._chance.random(self.deal.games) if steps[1:] else np.zeros(self.deal.games)
        ends = np.cumsum(weights)
        return self._after([steps[n] for n in ends[:-1].searchsorted(tickets * ends[-1], "right")])

    def _after(self, steps: list[Step]) -> After:
        at, passes, winners, paid = zip(*steps, strict=True)
        nothing = (0.0,) * len(self.seats)
        points = np.array([one or nothing for one in paid]) if any(paid) else None
        return After(objects(at), np.array(passes), -np.array(winners), points)

    def _view(self, games: Ints, at: Array, seat: int) -> TurnView:
        with running(self.rules):
            sights = [self._caller.sees(position, seat) for position in at]
            numbers = self._lists.add(list(map(self._caller.moves, sights)))
        moves = objects([self._lists.values[number] for number in numbers])
        rng = self.seats[seat].rng
        return self._explored.view_of(objects(sights), moves, seat, games=games, rng=rng)

    def _if_to_move(self, seat: int, at: Array, mover: Ints) -> TurnView | None:
        is_to_move = seat in self._caller.movers(at[0], int(mover[0]))
        return self._view(np.arange(1), at, seat) if is_to_move else None

    def _move(
        self, games: Ints, at: Array, mover: Ints, rounds: Ints
    ) -> Generator[Question, Array, After]:
        with running(self.rules):
            movers = list(map(self._caller.movers, at, mover.tolist()))
        made, told = [dict.fromkeys(seats) for seats in movers], list[Event]()
        for seat, (rng, table) in enumerate(self.seats):
            if rows := [row for row, seats in enumerate(movers) if seat in seats]:
                view = self._view(games[rows], at[rows], seat)
                asked = Question(seat, view, rounds[rows])
                places = drawn(table.move(view), rng) if table else (yield asked)
                for row, moves, place in zip(rows, view.moves, places.tolist(), strict=True):
                    made[row][seat] = moves[place]
                told.append(Moved(self.rules, seat, view, places[0]))
        if self.conditions.narrated and isinstance(self.rules, HiddenGame):
            text = guarded(self.rules.announce, at[0], *made[0].values())
            told = [Revealed(at[0]), *told, *([Announced(str(text))] if text else [])]
        if self.conditions.narrated:
            self.events += told
        return self._made(at, [one.values() for one in made])

    def _made(self, at: Array, moves: Sequence[Iterable[Any]]) -> After:
        steps = []
        tickets, hashes = self._chance.random(len(at)).tolist(), list(map(hash, at))
        with running(self.rules), noticing_draws() as draws:
            before = draws()
            for position, made, ticket in zip(at, moves, tickets, strict=True):
                steps.append(self._caller.outcome_at(ticket, position, *made))
            stirred = draws() != before or hashes != list(map(hash, at))
        for position in at if stirred else ():
            self._explored.watch.check(position)
        self._met += at[: max(1, _REVIEWED - len(self._met))].tolist()
        return self._after(steps)
