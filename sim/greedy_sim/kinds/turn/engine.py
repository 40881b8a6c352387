"""The game loops of a `TurnGame`: by look-ups if it is explored, and else by its own methods."""

from abc import abstractmethod
from bisect import bisect
from collections.abc import Generator, Sequence
from functools import cached_property
from itertools import accumulate, count
from typing import Any, NamedTuple

import numpy as np

from greedy_sim.core.arrays import Array, Bools, Floats, Ints
from greedy_sim.core.code.running import running
from greedy_sim.core.match import Conditions, Deal, Match, Question, Seat, Steps
from greedy_sim.core.scoreboard import UNFINISHED, best_totals, by_seat, shares_of
from greedy_sim.core.strategy import view_of
from greedy_sim.errors import listed
from greedy_sim.kinds.calls import Step, guarded
from greedy_sim.kinds.numbering import Numbering
from greedy_sim.kinds.protocol import TurnGame
from greedy_sim.kinds.steadiness import noticing_draws
from greedy_sim.kinds.turn.explored import Explored
from greedy_sim.kinds.turn.strategy import draw_places
from greedy_sim.kinds.turn.view import TurnView
from greedy_sim.solvers.graph import objects

_MOVES_A_TURN = 10  # On average, before a game that stays in one turn is stopped too.
LONG_GAME = 500  # Moves.
_REVIEWED = 200  # Positions of a batch.


class Moved(NamedTuple):
    rules: TurnGame
    seat: int
    view: TurnView
    place: int

    def in_words(self, place: int) -> str:
        move = self.view.moves[0][place]
        return str(guarded(self.rules.describe_move, self.view.position[0], move))

    def told(self, names: Sequence[str]) -> str:
        position = " / ".join(str(guarded(self.rules.describe, self.view.position[0])).splitlines())
        return f"{names[self.seat]} ({position}): {self.in_words(self.place)}"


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

    @property
    def if_unfinished(self) -> float:
        return 1 / self.rules.players if self.rules.players > 1 else 0.0

    @property
    def _has_turns(self) -> bool:
        return len(self.seats) > 1

    @abstractmethod
    def _dealt(self) -> After: ...

    @abstractmethod
    def _view(self, games: Ints, at: Array, seat: int) -> TurnView: ...

    @abstractmethod
    def _advance(self, at: Array, places: Ints, mover: Ints) -> After: ...

    def _from_table(self, games: Ints, at: Array, seat: int) -> Array:
        return self._looked_up(self._view(games, at, seat), seat)

    def _looked_up(self, view: TurnView, seat: int) -> Array:
        rng, table = self.seats[seat]
        answer = table.move(view)
        return draw_places(answer, rng) if answer.ndim > 1 else np.asarray(answer)

    def _endless(self, at: Array, mover: Ints) -> Bools | bool:
        return False

    def steps(self) -> Steps:
        yield from self._moves()
        if self._explored.scoring.in_points:  # Even if no game got as far as a payment.
            self._points()

    def last_view(self, seat: int) -> TurnView | None:
        """An outcome that ends the game holds no position, and only a mover has a view of one."""
        return self._if_to_move(seat, *self._latest) if self.board.tally.unfinished else None

    def _if_to_move(self, seat: int, at: Array, mover: Ints) -> TurnView | None:
        return self._view(np.arange(1), at, seat) if mover[0] == seat else None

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
                places = yield from self._choose(games, after.at, mover, rounds)
                after = self._advance(after.at, places, mover)
            over = self._settle(after, games, mover, rounds)
            if players > 1:
                mover += after.passes
                mover *= mover < players
            self._latest = after.at, mover
            # Without turns the moves are counted, and the deal is nobody's turn.
            passes = after.passes if self._has_turns and moves else np.full(len(games), moves > 0)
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

    def _dealt(self) -> After:
        self._graph = self._explored.graph
        return self._after(self._graph.deals(self.deal.games, self._chance))

    def _after(self, outcomes: Ints) -> After:
        graph, codes, points = self._graph, self._graph.leads_to.take(outcomes), None
        if graph.payments is not None and graph.paid is not None:
            points = graph.payments.take(graph.paid.take(outcomes), axis=0)
        return After(codes >> 1, (codes & 1).astype(bool), codes, points)

    def _view(self, games: Ints, at: Array, seat: int) -> TurnView:
        return self._explored.view_at(at, games=games, rng=self.seats[seat].rng)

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

    def _advance(self, at: Array, places: Ints, mover: Ints) -> After:
        return self._after(
            self._graph.draw(self._graph.first_choice.take(at) + places, self._chance)
        )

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
        self._legal: dict[int, tuple[Any, ...]] = {}  # By the id of a position.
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
            numbers = self._lists.add([self._caller.moves(position) for position in at])
        moves = [self._lists.values[number] for number in numbers]
        self._legal.update(zip(map(id, at), moves, strict=True))
        return TurnView(games, self.seats[seat].rng, self.rules, at, objects(moves))

    def _advance(self, at: Array, places: Ints, mover: Ints) -> After:
        legal, self._legal = self._legal, {}
        if self.conditions.narrated:
            view = view_of(TurnView, position=at, moves=objects([legal[id(at[0])]]))
            self.events.append(Moved(self.rules, int(mover[0]), view, places[0]))
        pairs = zip(at, places.tolist(), strict=True)
        return self._made(at, [[legal[id(position)][place]] for position, place in pairs])

    def _made(self, at: Array, moves: Sequence[Sequence[Any]]) -> After:
        steps = []
        tickets, hashes = self._chance.random(len(at)).tolist(), list(map(hash, at))
        with running(self.rules), noticing_draws() as draws:
            before = draws()
            for position, made, ticket in zip(at, moves, tickets, strict=True):
                weights, possible = self._caller.outcomes(position, *made)
                ends = list(accumulate(weights))
                steps.append(possible[bisect(ends, ticket * ends[-1], hi=len(ends) - 1)])
            stirred = draws() != before or hashes != list(map(hash, at))
        for position in at if stirred else ():
            self._explored.watch.check(position)
        self._met += at[: max(1, _REVIEWED - len(self._met))].tolist()
        return self._after(steps)
