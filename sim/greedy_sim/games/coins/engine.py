"""The Greedy Coins game loop. It asks each seat for a turn, drawn whole or played flip by flip."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from greedy_sim.games.arrays import Bools, Ints
from greedy_sim.games.coins.rules import CoinsRules, end_turn, flip
from greedy_sim.games.coins.strategy import CoinsView
from greedy_sim.games.coins.table import CoinsTable
from greedy_sim.games.lottery import Lottery
from greedy_sim.games.scoreboard import UNFINISHED, Scoreboard
from greedy_sim.games.strategy import Player

# Dropping finished games costs as much as a turn, so they idle until this share is left.
_COMPACT_BELOW = 0.6


class Seat(Protocol):
    def turn(self, games: Ints, score: Ints, opponent: Ints, playing: Bools) -> Ints:
        """What each turn banks: 0 for a bust, and anything where not `playing`."""


class Observer:
    """Hears of each step of a flip-by-flip turn."""

    def turn_begins(self, score: Ints, opponent: Ints) -> None:
        """Before the first flip."""

    def flipped(self, pot_before: Ints, pot: Ints, bust: Bools, won: Bools) -> None:
        """After each flip."""

    def chose(self, holds: Bools) -> None:
        """After each choice."""


@dataclass(frozen=True)
class WholeTurns:
    """A stationary strategy's seat: one draw stands for all the flips of a turn."""

    table: CoinsTable
    chance: np.random.Generator

    def turn(self, games: Ints, score: Ints, opponent: Ints, playing: Bools) -> Ints:
        return self.table.draw_turns(score, opponent, self.chance)


@dataclass(frozen=True)
class FlipByFlip:
    """Any strategy's seat: it is asked after every flip. `throw(n)` gives n flips' points."""

    rules: CoinsRules
    player: Player
    throw: Callable[[int], Ints]
    observer: Observer = Observer()  # noqa: RUF009

    def turn(self, games: Ints, score: Ints, opponent: Ints, playing: Bools) -> Ints:
        self.observer.turn_begins(score, opponent)
        gain = np.zeros_like(score)
        (rows,) = playing.nonzero()  # The games whose turn goes on.
        pot = np.zeros(len(rows), score.dtype)
        # Strategies get int64, in which their own arithmetic cannot overflow.
        facts = np.array([games, score, opponent], np.int64)
        flips = 0
        while len(rows):
            flips += 1
            before = pot
            pot, bust, won = flip(self.rules, score.take(rows), pot, self.throw(len(rows)))
            self.observer.flipped(before, pot, bust, won)
            gain[rows] = pot
            (choosing,) = (~(bust | won)).nonzero()
            if not len(choosing):
                break
            rows, pot = rows.take(choosing), pot.take(choosing)
            which, mine, theirs = facts.take(rows, axis=1)
            this_turn = pot.astype(np.int64), np.full(len(rows), flips)
            holds = self.player.ask(
                CoinsView(which, self.player.rng, self.rules, mine, theirs, *this_turn)
            )
            if holds.dtype != bool:
                holds = self.player.rng.random(len(rows)) < holds
            self.observer.chose(holds)
            if holds.any():
                (flipping,) = (~holds).nonzero()
                rows, pot = rows.take(flipping), pot.take(flipping)
        return gain


def thrower(rules: CoinsRules, chance: np.random.Generator) -> Callable[[int], Ints]:
    points, weights = np.array([rules.faces]).transpose(2, 0, 1)
    faces = Lottery(points, weights / weights.sum())
    return lambda flips: faces.draw(np.zeros(flips, np.int32), chance)


def play(rules: CoinsRules, seats: Sequence[Seat], max_turns: int, board: Scoreboard) -> None:
    """Play `board.games` games in step, the first seat starting."""
    games = np.arange(board.games, dtype=np.int32)
    scores: list[Ints] = [np.zeros(board.games, np.int16) for _ in seats]
    playing = np.ones(board.games, bool)
    left = board.games
    for turn in range(max_turns):
        mover = turn % 2
        gain = seats[mover].turn(games, scores[mover], scores[1 - mover], playing)
        if left < len(games):
            gain *= playing
        scores[mover], won = end_turn(rules, scores[mover], gain)
        won &= playing
        playing ^= won
        left -= board.record(mover, turn + 1, won, games, *scores)
        if not left:
            return
        if left < _COMPACT_BELOW * len(games):
            (rows,) = playing.nonzero()
            games, scores = games.take(rows), [score.take(rows) for score in scores]
            playing = np.ones(left, bool)
    board.record(UNFINISHED, max_turns, playing, games, *scores)
