"""Leduc poker (Southey and others, 2005), with the suits told apart as they are in OpenSpiel."""

from collections.abc import Iterator
from itertools import permutations
from typing import Any, NamedTuple

from greedy_sim import Chance, HiddenGame, Points

PACK = range(6)  # Two suits of three ranks. A card's rank is half its number.
RAISES = 2, 4  # In each round.
MOST_RAISES = 2


class Position(NamedTuple):
    hands: tuple[int, ...]
    board: int | None = None
    rounds: tuple[str, ...] = ("",)
    """The betting, with a letter for each move."""


class Sight(NamedTuple):
    card: int
    board: int | None
    rounds: tuple[str, ...]


class Leduc(HiddenGame):
    """Each antes 1 and gets a card. They bet, a shared card is turned, and they bet again."""

    def start(self) -> Chance:
        return Chance((1, Position(hands)) for hands in permutations(PACK, 2))

    def movers(self, position: Position) -> list[int]:
        return [len(position.rounds[-1]) % 2]

    def sees(self, position: Position, seat: int) -> Sight:
        return Sight(position.hands[seat], position.board, position.rounds)

    def moves(self, sight: Sight) -> list[str]:
        raises = sight.rounds[-1].count("r")
        return ["fold"] * (raises > 0) + ["call"] + ["raise"] * (raises < MOST_RAISES)

    def outcomes(self, position: Position, move: str) -> Iterator[tuple[int, Any]]:
        hands, board, (*earlier, before) = position
        rounds = (*earlier, before + move[0])
        if move == "raise" or not before:
            yield 1, Position(hands, board, rounds)
        elif move == "fold":
            stake = staked(rounds) - RAISES[len(earlier)]
            yield 1, Points(stake, -stake) if len(before) % 2 else Points(-stake, stake)
        elif board is None:
            yield from ((1, Position(hands, n, (*rounds, ""))) for n in PACK if n not in hands)
        else:
            first, second = ((card // 2 == board // 2, card // 2) for card in hands)
            won = staked(rounds) * ((first > second) - (first < second))
            yield 1, Points(won, -won)


def staked(rounds: tuple[str, ...]) -> int:
    """By a player who has met every raise."""
    return 1 + sum(size * bets.count("r") for size, bets in zip(RAISES, rounds, strict=False))
