"""Small hidden games, as users would write them."""

import random
from dataclasses import dataclass
from itertools import permutations
from typing import NamedTuple

from greedy_sim import DRAW, Chance, HiddenGame, Points, Winners


class Card(NamedTuple):
    card: int


class Dare(HiddenGame):
    def start(self):
        return Chance([(1, cards) for cards in permutations((1, 2, 3), 2)])

    def movers(self, cards):
        return [0, 1]

    def sees(self, cards, seat):
        return Card(cards[seat])

    def moves(self, sight):
        return [1, 2]

    def outcomes(self, cards, first, second):
        won = second if cards[0] > cards[1] else -first
        yield 1, Points(won, -won)


@dataclass(frozen=True)
class Hands(HiddenGame):
    """Rock, paper, scissors, again after a tie. A win with rock counts for `rock` wins."""

    wins: int = 1
    rock: int = 1

    def start(self):
        return 0, 0

    def movers(self, wins):
        return [0, 1]

    def sees(self, wins, seat):
        return wins[seat], wins[1 - seat]

    def moves(self, sight):
        return ["rock", "paper", "scissors"]

    def outcomes(self, wins, *hands):
        first, second = map(self.moves(None).index, hands)
        after = list(wins)
        if first != second:
            winner = (first - second) % 3 - 1
            after[winner] += self.rock if hands[winner] == "rock" else 1
        yield 1, Winners(after.index(max(after))) if max(after) >= self.wins else tuple(after)


@dataclass(frozen=True)
class Dilemma(HiddenGame):
    rounds: int = 3

    def start(self):
        return ()

    def movers(self, past):
        return [0, 1]

    def sees(self, past, seat):
        return tuple(pair[::-1] if seat else pair for pair in past)

    def moves(self, sight):
        return ["share", "steal"]

    def outcomes(self, past, *pair):
        paid = {"share": {"share": 3, "steal": 0}, "steal": {"share": 5, "steal": 1}}
        points = paid[pair[0]][pair[1]], paid[pair[1]][pair[0]]
        is_last = len(past) + 1 == self.rounds
        yield 1, Points(*points) if is_last else Points(*points, then=(*past, pair))


@dataclass(frozen=True)
class Drawn(HiddenGame):
    """A game drawn by lot: two secret cards, then two moves, which may be hidden or at once."""

    number: int = 0

    def _lot(self, *about):
        return random.Random(repr((self.number, about)))

    def start(self):
        pairs = (0, 0), (0, 1), (1, 0), (1, 1)
        return Chance([(self._lot(cards).randint(1, 4), (cards, ())) for cards in pairs])

    def movers(self, position):
        return [1, 0] if self.number % 3 == 0 else [len(position[1])]

    def sees(self, position, seat):
        return position[0][seat], position[1] if self.number % 3 == 1 else ()

    def moves(self, sight):
        return ["a", "b"]

    def outcomes(self, position, *moves):
        cards, made = position[0], position[1] + moves
        lot = self._lot(cards, made)
        if len(made) < 2:
            yield 1, (cards, made)
        elif self.number % 2:
            yield 1, Points(lot.randint(-3, 3), lot.randint(-3, 3))
        else:
            yield from ((lot.randint(1, 5), end) for end in (Winners(0), Winners(1), DRAW))
