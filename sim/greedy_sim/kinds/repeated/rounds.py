"""The loop of every game of rounds. Its games go in step, and no seat sees a pending move."""

from abc import abstractmethod
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np

from greedy_sim.core.arrays import Array, Bools, Ints
from greedy_sim.core.match import Conditions, Deal, Event, Match, Question, Seat, Steps
from greedy_sim.core.scoreboard import UNFINISHED, best_totals, shares_of
from greedy_sim.core.scoring import Scoring


class Now(NamedTuple):
    """How the games that go on stand."""

    games: Ints
    rounds: int
    """Those played so far."""
    amounts: list[Array]
    """Each seat's money, or its points."""
    last: list[Array]
    """Whatever the game keeps of the last round."""

    def rows(self, rows: Ints) -> "Now":
        amounts, last = ([one.take(rows) for one in some] for some in (self.amounts, self.last))
        return Now(self.games.take(rows), self.rounds, amounts, last)


class RoundsMatch(Match):
    scoring = Scoring.MOST

    def __init__(
        self,
        rules: Any,
        chance: np.random.Generator,
        deal: Deal,
        seats: Sequence[Seat],
        conditions: Conditions,
        asked_first: int = 0,
    ) -> None:
        self.rules, self.chance, self._asked_first = rules, chance, asked_first
        super().__init__(deal, seats, conditions)

    @abstractmethod
    def _opening(self, games: Ints) -> Now: ...

    @abstractmethod
    def _view(self, seat: int, now: Now) -> Any: ...

    @abstractmethod
    def _looked_up(self, seat: int, now: Now) -> Ints:
        """The places of the moves that the seat's table makes."""

    @abstractmethod
    def _after(self, now: Now, places: list[Ints]) -> Now:
        """Once each seat has made these moves."""

    @abstractmethod
    def _are_over(self, now: Now) -> Bools | bool: ...

    @abstractmethod
    def _event(self, now: Now) -> Event:
        """The last round of one game."""

    def _endings(self, amounts: Array) -> Ints:
        """Of games that are over, from their (seat, game) amounts."""
        return best_totals(self.scoring.sign * amounts)

    def last_view(self, seat: int) -> Any:
        return self._view(seat, self._now)

    def steps(self) -> Steps:
        seats, board = len(self.seats), self.board
        order = [(self._asked_first + step) % seats for step in range(seats)]
        now = self._opening(np.arange(self.deal.games))
        if self.scoring.in_points:
            board.points = np.array(now.amounts, float)
        self._enter(now.games, 0, now.amounts)
        while now.rounds < self.conditions.max_rounds:
            places = [now.games] * seats
            for seat in order:
                if self.seats[seat].table:
                    places[seat] = self._looked_up(seat, now)
                else:
                    places[seat] = yield Question(seat, self._view(seat, now), now.rounds + 1)
            self._now = now = self._after(now, places)
            self._enter(now.games, now.rounds, now.amounts)
            if self.conditions.narrated:
                self.events.append(self._event(now))
            if board.games == 1 and board.points is not None:  # An agent is paid as it goes.
                board.points[:] = now.amounts
            if (over := self._are_over(now)) is True:
                return self._record(now, now.amounts)
            if over is not False and len(rows := over.nonzero()[0]):
                ended = now._replace(games=now.games.take(rows))
                self._record(ended, (one.take(rows) for one in now.amounts))
                if len(rows) == len(over):
                    return None
                now = now.rows((~over).nonzero()[0])
        return self._record(now, now.amounts, is_stopped=True)

    def _record(self, now: Now, amounts: Iterable[Array], is_stopped: bool = False) -> None:
        board, totals = self.board, np.array([*amounts])
        endings = self._endings(totals)
        if board.points is not None:
            board.points[:, now.games] = totals
        elif board.per_game:
            board.totals[:, now.games] = totals
        if is_stopped:
            if board.points is not None:
                board.leading += shares_of(endings, len(totals))
            endings[:] = UNFINISHED
        board.add(np.bincount(endings), now.rounds * len(endings))
        if board.per_game:
            board.ending[now.games], board.rounds[now.games] = endings, now.rounds
