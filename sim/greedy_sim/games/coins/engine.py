"""The Greedy Coins game loop. A table's turn is drawn whole, and any other played flip by flip."""

from collections.abc import Callable, Generator, Sequence
from typing import NamedTuple

import numpy as np

from greedy_sim.core.arrays import Array, Bools, Ints
from greedy_sim.core.lottery import Lottery
from greedy_sim.core.match import Deal, Match, Question, Seat, Steps, Terms
from greedy_sim.core.scoreboard import UNFINISHED, won_by
from greedy_sim.games.coins.rules import CoinsRules, end_turn, flip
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
    points, weights = np.array([rules.faces]).transpose(2, 0, 1)
    faces = Lottery(points, weights / weights.sum())
    return Chance(generator, lambda flips: faces.draw(np.zeros(flips, np.int32), generator))


class CoinsMatch(Match):
    """The games go in step, the first seat starting."""

    def __init__(
        self, rules: CoinsRules, chance: Chance, deal: Deal, seats: Sequence[Seat], terms: Terms
    ) -> None:
        self.rules, self._chance = rules, chance
        super().__init__(deal, seats, terms)

    def steps(self) -> Steps:
        board, left = self.board, self.deal.games
        games = np.arange(left, dtype=np.int32)
        scores: list[Ints] = [np.zeros(left, np.int16) for _ in self.seats]
        playing = np.ones(left, bool)
        for turn in range(self.terms.max_rounds):
            mover = turn % len(self.seats)
            if table := self.seats[mover].table:
                gain = table.draw_turns(scores[mover], scores[1 - mover], self._chance.generator)
            else:
                gain = yield from self._flip_by_flip(turn, games, scores, playing)
            if left < len(games):
                gain *= playing
            scores[mover], won = end_turn(self.rules, scores[mover], gain)
            won &= playing
            playing ^= won
            left -= board.record(won_by(mover), turn + 1, won, games, scores)
            if not left:
                return
            if left < _COMPACT_BELOW * len(games):
                (rows,) = playing.nonzero()
                games, scores = games.take(rows), [score.take(rows) for score in scores]
                playing = np.ones(left, bool)
        board.record(UNFINISHED, self.terms.max_rounds, playing, games, scores)

    def _flip_by_flip(
        self, turn: int, games: Ints, scores: list[Ints], playing: Bools
    ) -> Generator[Question, Array, Ints]:
        """What each turn banks."""
        rules, mover, narrated = self.rules, turn % len(scores), self.terms.narrated
        score = scores[mover]
        if narrated:
            self.events.append(TurnBegins(mover, tuple(int(one[0]) for one in scores)))
        gain = np.zeros_like(score)
        (rows,) = playing.nonzero()  # The games whose turn goes on.
        pot = np.zeros(len(rows), score.dtype)
        # Strategies get int64, in which their own arithmetic cannot overflow.
        facts = np.array([games, score, scores[1 - mover]], np.int64)
        flips = 0
        while len(rows):
            flips += 1
            points = self._chance.throw(len(rows))
            if narrated:
                self.events.append(
                    Flipped(rules, mover, int(points[0]), int(pot[0]), int(score[0]))
                )
            pot, bust, won = flip(rules, score.take(rows), pot, points)
            gain[rows] = pot
            (choosing,) = (~(bust | won)).nonzero()
            if not len(choosing):
                break
            rows, pot = rows.take(choosing), pot.take(choosing)
            which, mine, theirs = facts.take(rows, axis=1)
            this_turn = pot.astype(np.int64), np.full(len(rows), flips)
            view = CoinsView(which, self.seats[mover].rng, rules, mine, theirs, *this_turn)
            holds = yield Question(mover, view, turn + 1)
            if narrated:
                self.events.append(Chose(mover, view, bool(holds[0])))
            if holds.any():
                (flipping,) = (~holds).nonzero()
                rows, pot = rows.take(flipping), pot.take(flipping)
        return gain
