from enum import Enum
from functools import cache
from typing import NamedTuple

from greedy_sim import LOSS, WIN, Chance, Points, TurnGame

CARDS = {**dict.fromkeys(range(2, 10), 1), 10: 4, 11: 1}


class Hand(NamedTuple):
    total: int
    dealer: int
    soft: bool


def add(total, soft, card):
    total, aces = total + card, soft + (card == 11)
    while total > 21 and aces:
        total, aces = total - 10, aces - 1
    return total, bool(aces)


@cache
def dealer_ends(total, soft):
    if total >= 17:
        return [(1, total)]
    return [
        (weight / 13 * chance, end)
        for card, weight in CARDS.items()
        for chance, end in dealer_ends(*add(total, soft, card))
    ]


class Blackjack(TurnGame):
    players = 1

    def start(self):
        return Chance(
            (CARDS[a] * CARDS[b] * CARDS[up], Hand(total, up, soft))
            for a in CARDS
            for b in CARDS
            for total, soft in [add(a, a == 11, b)]
            for up in CARDS
        )

    def moves(self, hand):
        return ["hit", "stand", "walk out"]

    def outcomes(self, hand, move):
        if move == "walk out":
            return [(1, Points(-2))]
        if move == "hit":
            drawn = [(weight, *add(hand.total, hand.soft, card)) for card, weight in CARDS.items()]
            return [(w, Points(-1) if t > 21 else Hand(t, hand.dealer, s)) for w, t, s in drawn]
        chances = dict.fromkeys([-1, 0, 1], 0)
        for chance, end in dealer_ends(hand.dealer, hand.dealer == 11):
            chances[1 if end > 21 else (hand.total > end) - (hand.total < end)] += chance
        return [(chance, Points(points)) for points, chance in chances.items()]


class Door(Enum):
    LEFT = 1
    RIGHT = 2


class Hall(NamedTuple):
    max: int
    legal: tuple
    sign: Door


ODD_MOVES = ['a"b\n# $x$ \x1b[31m', Door.RIGHT, frozenset("xy"), 0, False]


class OddNames(TurnGame):
    """Its facts hide names that a written rule might use, and its moves are hard to spell."""

    players = 1

    def start(self):
        return Chance((1, Hall(n, (n % 2,) * (n % 3), door)) for n in range(10) for door in Door)

    def moves(self, hall):
        return ODD_MOVES[hall.max == 7 :]

    def outcomes(self, hall, move):
        right = ODD_MOVES[1 if hall.sign is Door.RIGHT or hall.max == 7 else hall.max // 2]
        yield 1, WIN if (type(move), move) == (type(right), right) else LOSS
