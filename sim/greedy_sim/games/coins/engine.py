"""The Greedy Coins game loop. A table's turn is drawn whole, and any other played flip by flip."""

from collections.abc import Callable, Generator, Sequence
from functools import lru_cache, reduce
from itertools import count
from typing import NamedTuple

import numpy as np

from greedy_sim.core.arrays import Array, Bools, Ints
from greedy_sim.core.lottery import kernel
from greedy_sim.core.match import Conditions, Deal, Match, Question, Seat, Steps
from greedy_sim.core.scoreboard import UNFINISHED, won_by
from greedy_sim.games.coins.rules import WIPE, CoinsRules, end_turn, flip
from greedy_sim.games.coins.strategy import CoinsView
from greedy_sim.games.coins.wording import Chose, Flipped, TurnBegins

# Dropping finished games costs as much as a turn, so they idle until this share is left.
_COMPACT_BELOW = 0.6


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


class CoinsMatch(Match):
    """The games go in step, the first seat starting."""

    def __init__(
        self,
        rules: CoinsRules,
        chance: Chance,
        deal: Deal,
        seats: Sequence[Seat],
        conditions: Conditions,
    ) -> None:
        self.rules, self._chance = rules, chance
        super().__init__(deal, seats, conditions)

    def steps(self) -> Steps:
        board, left = self.board, self.deal.games
        games = np.arange(left, dtype=np.int32)
        scores: list[Ints] = [np.full(left, n, np.int16) for n in self.rules.starting_scores]
        playing = np.ones(left, bool)  # The scores of the other rows mean nothing.
        for turn in range(self.conditions.max_rounds):
            mover = turn % len(scores)
            if table := self.seats[mover].table:
                leader = (
                    reduce(np.maximum, _others(scores, mover)) if table.heeds_opponent else None
                )
                scores[mover] = table.draw_turns(scores[mover], leader, self._chance.generator)
            else:
                scores[mover] = yield from self._flip_by_flip(turn, games, scores, playing)
            won = scores[mover] >= self.rules.target
            won &= playing
            playing ^= won
            left -= board.record(won_by(mover), turn + 1, won, games, scores)
            if not left:
                return
            if left < _COMPACT_BELOW * len(playing):
                games, *scores = self._without_finished([games, *scores], playing)
                playing = np.ones(left, bool)
        board.record(UNFINISHED, self.conditions.max_rounds, playing, games, scores)

    def _without_finished(self, columns: list[Ints], playing: Bools) -> list[Ints]:
        if not all(seat.table for seat in self.seats):
            return [column[playing] for column in columns]
        kept, (games, *scores) = kernel().kept, columns
        games = kept(games, playing) if self.conditions.per_game else games
        return [games, *(kept(score, playing) for score in scores)]

    def _flip_by_flip(
        self, turn: int, games: Ints, scores: list[Ints], playing: Bools
    ) -> Generator[Question, Array, Ints]:
        """The mover's scores after the turn."""
        rules, mover, narrated = self.rules, turn % len(scores), self.conditions.narrated
        if narrated:
            self.events.append(TurnBegins(mover, tuple(int(one[0]) for one in scores)))
        after = scores[mover].astype(np.int16)
        (rows,) = playing.nonzero()  # The games whose turn goes on.
        score, pot, others = after.take(rows), np.zeros(len(rows), np.int16), _others(scores, mover)
        # Strategies get int64, in which their own arithmetic cannot overflow.
        facts = np.array([games, reduce(np.maximum, others), *others[len(others) == 1 :]], np.int64)
        for flips in count(1):
            points = self._chance.throw(len(rows))
            if narrated:
                self.events.append(
                    Flipped(rules, mover, int(points[0]), int(pot[0]), int(score[0]))
                )
            pot, lost, won = flip(rules, score, pot, points)
            after[rows] = end_turn(rules, score, pot, points)
            (choosing,) = (~(lost | won)).nonzero()
            if not len(choosing):
                break
            rows, score, pot = rows.take(choosing), score.take(choosing), pot.take(choosing)
            seen = facts.take(rows, axis=1)
            mine = score.astype(np.int64), seen[1], pot.astype(np.int64), np.full(len(rows), flips)
            view = CoinsView(seen[0], self.seats[mover].rng, rules, *mine, seen[-len(others) :].T)
            holds = yield Question(mover, view, turn + 1)
            if narrated:
                self.events.append(Chose(mover, view, bool(holds[0])))
            if holds.any():
                (flipping,) = (~holds).nonzero()
                rows, score, pot = rows.take(flipping), score.take(flipping), pot.take(flipping)
            if not len(rows):
                break
        return after


def _others(scores: list[Ints], mover: int) -> list[Ints]:
    return scores[mover + 1 :] + scores[:mover]
