"""The game loop of every race. A table's turn is drawn whole, and any other played move by move."""

from abc import abstractmethod
from collections.abc import Generator, Sequence
from typing import Any

import numpy as np

from greedy_sim.core.arrays import Array, Ints
from greedy_sim.core.lottery import kernel, random_key
from greedy_sim.core.match import Conditions, Deal, Match, Question, Seat, Steps
from greedy_sim.core.scoreboard import UNFINISHED, best_totals, won_by
from greedy_sim.solvers.race.course import Course

ENDLESS = -1
"""In place of the score after a turn that would not end."""
_TURNS_AT_ONCE = 20_000  # Ctrl-C is not heard inside the kernel.
_NO_ROWS = np.zeros((0, 0), np.int32)


class RaceLoop(Match):
    """The games go in step, the first seat starting. Scores are counted in units."""

    def __init__(
        self,
        course: Course,
        unit: int,
        chance: np.random.Generator,
        deal: Deal,
        seats: Sequence[Seat],
        conditions: Conditions,
    ) -> None:
        self._course, self._unit, self._chance = course, unit, chance
        super().__init__(deal, seats, conditions)

    @abstractmethod
    def _move_by_move(
        self, turn: int, games: Ints, scores: Ints, /
    ) -> Generator[Question, Array, Ints]:
        """The mover's scores after the turn. `scores` is (seat, game), from the mover on."""

    @abstractmethod
    def _between_turns(self, seat: Ints, score: Ints, opponents: Ints, /) -> Any:
        """A view of one game, with nothing in the pot."""

    def last_view(self, seat: int) -> Any:
        if (self._latest == ENDLESS).any():
            return None
        scores = self._unit * np.roll(self._latest, -seat, axis=0).astype(np.int64)
        return self._between_turns(np.array([seat]), scores[0], scores[1:].T)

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
            over = course.is_over(scores, mover) | (scores[mover] == ENDLESS)
            if over.any():
                self._record(turn, games[over], scores.compress(over, axis=1))
                games, scores = games[~over], scores.compress(~over, axis=1)
                if not len(games):
                    return
        self.board.record(UNFINISHED, turn + 1, games >= 0, games, self._totals(scores))

    def _totals(self, scores: Ints) -> list[Ints]:
        return list(self._unit * scores.clip(0).astype(np.int64))

    def _record(self, turn: int, games: Ints, scores: Ints) -> None:
        mover = turn % len(scores)
        won = best_totals(scores) if self._course.has_last_turn(1) else won_by(mover)
        endings, totals = np.where(scores[mover] == ENDLESS, UNFINISHED, won), self._totals(scores)
        for ending in np.flatnonzero(np.bincount(endings)).tolist():
            self.board.record(ending, turn + 1, endings == ending, games, totals)

    def _between_tables(self) -> None:
        course, board, loops = self._course, self.board, kernel()
        ends = [seat.table.plans.ends for seat in self.seats]
        rows = [_NO_ROWS if e.is_by_score_alone else e.row_of(seat) for seat, e in enumerate(ends)]
        # The kernel is compiled once, for eight seats.
        tables = tuple((rows * 4)[:8]), tuple(([one.lottery.arrays for one in ends] * 4)[:8])
        rules = np.array(course.starting_scores, np.int32), course.deciders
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
