"""A turn of Greedy Coins, played flip by flip."""

from collections.abc import Callable, Generator, Sequence
from functools import lru_cache
from itertools import count
from typing import NamedTuple

import numpy as np

from greedy_sim.core.arrays import Array, Ints
from greedy_sim.core.match import Conditions, Deal, Question, Seat
from greedy_sim.games.coins.rules import WIPE, CoinsRules, course_of, end_turn, flip
from greedy_sim.games.coins.strategy import CoinsView
from greedy_sim.games.coins.wording import Chose, Flipped, TurnBegins
from greedy_sim.kinds.race.loop import RaceLoop


class Chance(NamedTuple):
    generator: np.random.Generator
    """For whole turns."""
    throw: Callable[[int], Ints]
    """The points of that many flips."""


def fair_chance(rules: CoinsRules, generator: np.random.Generator) -> Chance:
    def throw(flips: int) -> Ints:
        faces = _faces(rules)
        tickets = generator.integers(len(faces), size=flips, dtype=np.uint32)
        return np.asarray(faces.take(tickets))

    return Chance(generator, throw)


@lru_cache(maxsize=8)
def _faces(rules: CoinsRules) -> Ints:
    """Each as often as its weight."""
    points, weights = np.array([(WIPE, rules.wipe), *rules.faces]).T
    return np.asarray(points.astype(np.int16).repeat(weights))


class CoinsMatch(RaceLoop):
    def __init__(
        self,
        rules: CoinsRules,
        chance: Chance,
        deal: Deal,
        seats: Sequence[Seat],
        conditions: Conditions,
    ) -> None:
        self.rules, self._throw = rules, chance.throw
        super().__init__(course_of(rules), 1, chance.generator, deal, seats, conditions)

    def _between_turns(self, seat: Ints, score: Ints, opponents: Ints, /) -> CoinsView:
        zero, rng, leader = np.zeros(1, np.int64), self.seats[seat[0]].rng, opponents.max(axis=1)
        return CoinsView(zero, rng, self.rules, score, leader, zero, zero, opponents, seat)

    def _move_by_move(
        self, turn: int, games: Ints, scores: Ints, /
    ) -> Generator[Question, Array, Ints]:
        rules, mover, narrated = self.rules, turn % len(scores), self.conditions.narrated
        if narrated:
            self.events.append(TurnBegins(mover, tuple(np.roll(scores[:, 0], mover).tolist())))
        after, others = scores[0].copy(), scores[1:]
        rows = np.arange(len(games))  # The games whose turn goes on.
        score, pot = scores[0], np.zeros(len(rows), np.int32)
        # Strategies get int64, in which their own arithmetic cannot overflow.
        facts = np.array([games, *others], np.int64)
        for flips in count(1):
            points = self._throw(len(rows))
            if narrated:
                self.events.append(
                    Flipped(rules, mover, int(points[0]), int(pot[0]), int(score[0]))
                )
            pot, lost, won = flip(rules, score, pot, points)
            after[rows] = end_turn(rules, score, pot, points)
            (going,) = (~(lost | won)).nonzero()
            rows, score, pot = rows.take(going), score.take(going), pot.take(going)
            asked = ~self._course.is_barren(score, pot) if rules.opening else slice(None)
            if len(choosing := rows[asked]):
                seen, rng = facts.take(choosing, axis=1), self.seats[mover].rng
                leader = seen[1] if len(others) == 1 else seen[1:].max(axis=0)
                mine = score[asked].astype(np.int64), leader, pot[asked].astype(np.int64)
                counts, seat = np.full(len(choosing), flips), np.full(len(choosing), mover)
                view = CoinsView(seen[0], rng, rules, *mine, counts, seen[1:].T, seat)
                holds = np.zeros(len(rows), bool)
                holds[asked] = answer = yield Question(mover, view, turn + 1)
                if narrated:
                    self.events.append(Chose(mover, view, bool(answer[0])))
                if holds.any():
                    (flipping,) = (~holds).nonzero()
                    rows, score, pot = rows.take(flipping), score.take(flipping), pot.take(flipping)
            if not len(rows):
                break
        return np.asarray(after)
