"""The game loop of a race. A table's turn is drawn whole, and any other played move by move."""

from collections.abc import Generator, Sequence
from typing import NamedTuple

import numpy as np

from greedy_sim.core.arrays import Array, Ints
from greedy_sim.core.match import Conditions, Deal, Match, Question, Seat, Steps
from greedy_sim.core.scoreboard import UNFINISHED, best_totals
from greedy_sim.kinds.race.rules import Race
from greedy_sim.kinds.race.strategy import race_view
from greedy_sim.kinds.turn.engine import Moved
from greedy_sim.solvers.race.turn import BANK, BUST, WIPE

_MOST_MOVES = 100_000  # In a turn, before its game is stopped as unfinished.
_ENDLESS = -1


class TurnOver(NamedTuple):
    seat: int
    end: int
    pot: int
    score: int

    def told(self, names: Sequence[str]) -> str:
        ends = {BANK: f"a pot of {self.pot} is banked", BUST: "a bust", WIPE: "a wipe"}
        return f"  {names[self.seat]}: {ends[self.end]}, for a score of {self.score}."


class RaceMatch(Match):
    """The games go in step, the first seat starting. Scores are in the track's unit."""

    def __init__(
        self,
        race: Race,
        chance: np.random.Generator,
        deal: Deal,
        seats: Sequence[Seat],
        conditions: Conditions,
    ) -> None:
        self.rules, self._chance, self._course = race, chance, race.track.course
        super().__init__(deal, seats, conditions)

    def steps(self) -> Steps:
        race, unit, games = self.rules, self.rules.track.unit, np.arange(self.deal.games)
        scores = np.array(self._course.starting_scores)[:, None].repeat(len(games), axis=1)
        for turn in range(self.conditions.max_rounds):
            mover = turn % race.players
            others = [(mover + step) % race.players for step in range(1, race.players)]
            if table := self.seats[mover].table:
                leader = scores[others].max(axis=0)
                scores[mover] = table.plans.draw_turns(mover, scores[mover], leader, self._chance)
            else:
                scores[mover] = yield from self._move_by_move(
                    turn, games, scores[mover], scores[others].T
                )
            over = race.is_over(
                unit * scores[mover], unit * scores[others[0]], unit * scores.max(axis=0), mover
            )
            if (over := over | (scores[mover] == _ENDLESS)).any():
                final = unit * scores[:, over]
                endings = np.where(final[mover] < 0, UNFINISHED, best_totals(final))
                for ending in np.unique(endings).tolist():
                    self.board.record(
                        ending, turn + 1, endings == ending, games[over], final.clip(0)
                    )
                games, scores = games[~over], scores.compress(~over, axis=1)
                if not len(games):
                    return
        self.board.record(
            UNFINISHED, self.conditions.max_rounds, games >= 0, games, list(unit * scores)
        )

    def _move_by_move(
        self, number: int, games: Ints, scores: Ints, others: Ints
    ) -> Generator[Question, Array, Ints]:
        """The mover's scores after the turn."""
        race, course, turn, unit = (
            self.rules,
            self._course,
            self._course.turn,
            self.rules.track.unit,
        )
        mover, after, rows = (
            number % race.players,
            np.full(len(games), _ENDLESS),
            np.arange(len(games)),
        )
        pot, node = 0 * rows, self._chance.choice(turn.starts, len(rows), p=turn.start_chances)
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
            after[rows[node < 0]] = total[node < 0]
            if self.conditions.narrated:
                self.events.append(Moved(race, mover, view.position[0], view.moves[0], answer[0]))
                if node[0] < 0:
                    end = BUST if node[0] == BANK and not banks[0] else node[0]
                    self.events.append(TurnOver(mover, end, unit * pot[0], unit * total[0]))
            rows, pot, node = (one[node >= 0] for one in (rows, pot, node))
            if not len(rows):
                break
        return after
