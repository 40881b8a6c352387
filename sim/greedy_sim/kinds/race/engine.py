"""The game loop of every race. A table's turn is drawn whole, and any other played move by move."""

from collections.abc import Callable, Generator, Iterator, Sequence
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from greedy_sim.core.arrays import Array, Ints, repeated
from greedy_sim.core.lottery import Lottery, kernel, random_key
from greedy_sim.core.match import Conditions, Deal, Event, Match, Question, Seat, Steps
from greedy_sim.core.scoreboard import UNFINISHED, best_totals, won_by
from greedy_sim.kinds.race.rules import Race
from greedy_sim.kinds.race.view import RaceView
from greedy_sim.kinds.turn.engine import Moved
from greedy_sim.solvers.race.stepping import MENU, ROW, step
from greedy_sim.solvers.race.turn import BANK, BUST, WIPE

_ENDLESS = -1  # In place of the score after a turn that would not end.
_MOST_MOVES = 100_000  # In a turn, before its game is stopped as unfinished.
_FEW_GAMES = 200  # So few are played sooner than compiled code is loaded.
_TURNS_AT_ONCE = 20_000  # Ctrl-C is not heard inside the kernel.
_NO_ROWS = np.zeros((0, 0), np.int32)


class Step(NamedTuple):
    """One move of a narrated game, and what came of it in points."""

    moved: Moved
    gain: int
    then: int
    """A state of the turn, or else BANK, BUST or WIPE."""
    score: int
    """After the turn, if it is over."""

    def told(self, names: Sequence[str]) -> str:
        pot = self.moved.view.pot[0] + self.gain
        ends = {BANK: f"a pot of {pot} is banked", BUST: "a bust", WIPE: "a wipe"}
        return f"  {names[self.moved.seat]}: {ends[self.then]}, for a score of {self.score}."


def _narrate(one: Step) -> Iterator[Event]:
    yield one.moved
    if one.then < 0:
        yield one


class RaceMatch(Match):
    """The games go in step, the first seat starting. Scores are counted in the race's steps."""

    def __init__(
        self,
        race: Race,
        chance: np.random.Generator,
        deal: Deal,
        seats: Sequence[Seat],
        conditions: Conditions,
        narrate: Callable[[Step], Iterator[Event]] = _narrate,
        throw: Callable[[Ints], Ints] | None = None,
    ) -> None:
        """`throw` gives an edge for each of the turn's choices, if `chance` is not to."""
        self._race, self._course, self._unit = race, race.track.course, race.track.unit
        self._chance, self._narrate = chance, narrate
        self._step, draw = step, Lottery.draw_in_numpy
        if deal.games > _FEW_GAMES and not all(seat.table for seat in seats):
            from greedy_sim.solvers.race import kernel as compiled

            self._step, draw = compiled.step, Lottery.draw
        self._throw = throw or partial(draw, self._course.turn.lottery, rng=chance)
        super().__init__(deal, seats, conditions)

    def last_view(self, seat: int) -> RaceView | None:
        if (self._latest == _ENDLESS).any():
            return None
        scores = np.roll(self._latest, -seat, axis=0).astype(np.int64)
        menu = 2 * self._course.turn.starts[:1] + 1
        return self._race.view(scores[0], scores[1:], 0 * menu, np.array([seat]), menu)

    def steps(self) -> Steps:
        if all(seat.table for seat in self.seats):
            self._between_tables()
            return
        course, games, seats = self._course, np.arange(self.deal.games), len(self.seats)
        scores = np.array(course.starting_scores, np.int32)[:, None].repeat(len(games), axis=1)
        for turn in range(self.conditions.max_rounds):
            mover = turn % seats
            seen = np.roll(scores, -mover, axis=0) if mover else scores
            if table := self.seats[mover].table:
                own, leader = seen[0], seen[1:].max(axis=0)
                scores[mover] = table.plans.ends.draw(mover, own, leader, self._chance)
            else:
                scores[mover] = yield from self._move_by_move(turn, games, seen)
            self._latest = scores
            over = course.is_over(scores, mover) | (scores[mover] == _ENDLESS)
            if over.any():
                self._record(turn, games[over], scores.compress(over, axis=1))
                games, scores = games[~over], scores.compress(~over, axis=1)
                if not len(games):
                    return
        self.board.record(UNFINISHED, turn + 1, games >= 0, games, self._totals(scores))

    def _move_by_move(
        self, number: int, games: Ints, seen: Ints
    ) -> Generator[Question, Array, Ints]:
        """The mover's scores after the turn. `seen` is (seat, game), from the mover on."""
        course, turn, mover = self._course, self._course.turn, number % len(seen)
        # Strategies get int64, in which their own arithmetic cannot overflow.
        after, others = seen[0].astype(np.int64), seen[1:].astype(np.int64)
        menu = 2 * turn.begin(len(games), self._chance) + 1
        turns, count = np.array([np.arange(len(games)), after, 0 * after, menu]), len(games)

        def view_of(some: Ints | slice) -> RaceView:
            (rows, score, pot, menu), rng = turns[:, some], self.seats[mover].rng
            seat, flips = (repeated(one, len(rows)) for one in (mover, moves))
            facts = score, others.take(rows, axis=1), pot, seat, menu
            return self._race.view(*facts, flips=flips, games=games.take(rows), rng=rng)

        for moves in range(_MOST_MOVES):  # noqa: B007
            menu = turns[MENU, :count]
            self._enter_turns(number, games, after, turns[:, :count])
            has_a_choice, places = turn.has_a_choice.take(menu), np.zeros(count, np.int8)
            if has_a_choice.all():
                places = yield Question(mover, view_of(slice(count)), number + 1)
            elif has_a_choice.any():
                (some,) = has_a_choice.nonzero()
                places = np.zeros(count, np.int64)
                places[some] = yield Question(mover, view_of(some), number + 1)
            edges = self._throw(turn.choices.take(menu * turn.choices.shape[2] + places))
            going = np.empty((len(turns), count), np.int64)  # A view may still hold the old ones.
            arrays = edges.astype(np.int32, copy=False), turn.gains, turn.leads_to, course.limits
            count = self._step(turns, *arrays, going, after)
            if self.conditions.narrated:
                view = view_of(slice(1))
                moved = Moved(self._race, mover, view, int(places[0]), bool(has_a_choice[0]))
                self._tell(moved, int(edges[0]), self._unit * int(after[0]), is_over=not count)
            if not count:
                break
            turns = going
        self._enter_turns(number, games, after, turns[:, :0])
        after[turns[ROW, :count]] = _ENDLESS
        return np.asarray(np.minimum(after, 2**31 - 1))

    def _enter_turns(self, number: int, games: Ints, scores: Ints, going: Ints) -> None:
        """The mover's score in each game, with its pot where the turn goes on."""
        if ledger := self.board.ledger:
            (rows, score, pot, _), amounts = going, scores.copy()
            amounts[rows] = score + pot
            ledger.enter(number % len(self.seats), games, number + 1, self._unit * amounts)

    def _tell(self, moved: Moved, edge: int, score: int, is_over: bool) -> None:
        turn = self._course.turn
        then = int(turn.leads_to[edge])
        if is_over and then != WIPE:
            then = BANK if score > moved.view.score[0] else BUST
        self.events += self._narrate(Step(moved, self._unit * int(turn.gains[edge]), then, score))

    def _totals(self, scores: Ints) -> list[Ints]:
        return list(self._unit * scores.clip(0).astype(np.int64))

    def _record(self, turn: int, games: Ints, scores: Ints) -> None:
        mover = turn % len(scores)
        won = best_totals(scores) if self._course.has_last_turn(1) else won_by(mover)
        endings, totals = np.where(scores[mover] == _ENDLESS, UNFINISHED, won), self._totals(scores)
        for ending in np.flatnonzero(np.bincount(endings)).tolist():
            self.board.record(ending, turn + 1, endings == ending, games, totals)

    def _between_tables(self) -> None:
        """Every seat is a table, so `race` in core/kernel.py plays whole games, many at a time."""
        course, board, loops = self._course, self.board, kernel()
        ends = [seat.table.plans.ends for seat in self.seats]
        rows = [_NO_ROWS if e.is_by_score_alone else e.row_of(seat) for seat, e in enumerate(ends)]
        tables = _for_eight_seats(rows), _for_eight_seats([one.lottery.arrays for one in ends])
        rules = np.array(course.starting_scores, np.int32), course.deciders
        # Each game in play has a lane. All this lasts from one call of the kernel to the next.
        lanes, live = np.zeros((len(ends) + 2, loops.LANES), "i4"), np.zeros(loops.LANES, "u1")
        counters, endings = np.zeros(5, np.int64), np.zeros(2 ** len(ends), np.int64)
        state = random_key(self._chance), lanes, live, counters, endings
        counters[loops.IN_USE] = min(loops.LANES, board.games)
        while counters[loops.IN_USE]:
            last_turn = int(counters[loops.TURN]) + _TURNS_AT_ONCE
            limits = board.games, course.target, self.conditions.max_rounds, last_turn
            loops.race(*tables, *rules, limits, *state, (board.ending, board.rounds, board.totals))
        board.totals *= self._unit
        board.add(endings, int(counters[loops.TURNS_PLAYED]))


def _for_eight_seats(by_seat: list[Any]) -> tuple[Any, ...]:
    """Padded by repeating, so that the kernel is compiled once for any number of seats."""
    return tuple((by_seat * 4)[:8])
