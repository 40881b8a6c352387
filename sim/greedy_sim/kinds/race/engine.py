"""A `RaceGame`'s turn, played move by move."""

from collections.abc import Generator, Sequence
from typing import NamedTuple

import numpy as np

from greedy_sim.core.arrays import Array, Ints
from greedy_sim.core.match import Conditions, Deal, Question, Seat
from greedy_sim.kinds.race.loop import ENDLESS, RaceLoop
from greedy_sim.kinds.race.rules import Race
from greedy_sim.kinds.race.strategy import RaceView, race_view
from greedy_sim.kinds.turn.engine import Moved
from greedy_sim.solvers.race.turn import BANK, BUST, WIPE

_MOST_MOVES = 100_000  # In a turn, before its game is stopped as unfinished.


class TurnOver(NamedTuple):
    seat: int
    end: int
    pot: int
    score: int

    def told(self, names: Sequence[str]) -> str:
        ends = {BANK: f"a pot of {self.pot} is banked", BUST: "a bust", WIPE: "a wipe"}
        return f"  {names[self.seat]}: {ends[self.end]}, for a score of {self.score}."


class RaceMatch(RaceLoop):
    def __init__(
        self,
        race: Race,
        chance: np.random.Generator,
        deal: Deal,
        seats: Sequence[Seat],
        conditions: Conditions,
    ) -> None:
        self.rules = race
        super().__init__(race.track.course, race.track.unit, chance, deal, seats, conditions)

    def _between_turns(self, seat: Ints, score: Ints, opponents: Ints, /) -> RaceView:
        return race_view(
            self.rules, score, opponents, 0 * score, seat, self._course.turn.starts[:1]
        )

    def _move_by_move(
        self, number: int, games: Ints, seen: Ints, /
    ) -> Generator[Question, Array, Ints]:
        race, course, turn, unit = self.rules, self._course, self._course.turn, self._unit
        scores, others = seen[0].astype(np.int64), seen[1:].T.astype(np.int64)
        mover, after = number % race.players, np.full(len(games), ENDLESS)
        rows, pot = np.arange(len(games)), np.zeros(len(games), np.int64)
        node = self._chance.choice(turn.starts, len(rows), p=turn.start_chances)
        for _ in range(_MOST_MOVES):
            score, seat = scores[rows], np.full(len(rows), mover)
            facts = unit * score, unit * others[rows], unit * pot, seat, node
            view = race_view(race, *facts, games=games[rows], rng=self.seats[mover].rng)
            answer = yield Question(mover, view, number + 1)
            place = race.places[node, race.is_barren(view.score, view.pot) * 1, answer]
            edge = turn.draw(turn.first_choice[node] + place, self._chance)
            pot, node = pot + turn.gains[edge], turn.leads_to[edge]
            if course.ceiling:
                stopped = BANK if race.ending == "first" else BUST
                node = np.where((node >= 0) & (score + pot >= course.ceiling), stopped, node)
            banks = (node == BANK) & ~race.is_barren(score, unit * pot)
            total = np.where(banks, score + pot, score * (node != WIPE))
            after[rows[node < 0]] = np.minimum(total[node < 0], 2**31 - 1)
            if self.conditions.narrated:
                self.events.append(Moved(race, mover, view, answer[0]))
                if node[0] < 0:
                    end = BUST if node[0] == BANK and not banks[0] else node[0]
                    self.events.append(TurnOver(mover, end, unit * pot[0], unit * total[0]))
            rows, pot, node = (one[node >= 0] for one in (rows, pot, node))
            if not len(rows):
                break
        return after
