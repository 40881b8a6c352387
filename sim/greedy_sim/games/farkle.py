"""Basic Farkle, in the form that any user's race takes."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from itertools import combinations, combinations_with_replacement
from math import factorial, prod
from typing import Any, NamedTuple

from greedy_sim import BANK, BUST, Gain, RaceGame

Dice = tuple[int, ...]
SINGLES = {1: 100, 5: 50}


class Turn(NamedTuple):
    dice: int = 6
    """Those that have not been set aside."""
    showing: Dice = ()
    """Just after a throw: the dice that could score."""


@cache
def points(kept: Dice) -> int:
    """0 unless every die is part of a scoring group."""
    total = 0
    for face, count in Counter(kept).items():
        threes, spare = divmod(count, 3)
        if spare and face not in SINGLES:
            return 0
        total += threes * (1000 if face == 1 else 100 * face) + spare * SINGLES.get(face, 0)
    return total


@cache
def keeps(showing: Dice) -> list[Dice]:
    """Every way to set scoring dice aside, the most points first."""
    some = {kept for size in range(1, len(showing) + 1) for kept in combinations(showing, size)}
    return sorted(filter(points, some), key=lambda kept: (-points(kept), kept))


@cache
def throws(dice: int) -> Counter[Dice]:
    """How many throws show each set of scoring dice. The empty set is a farkle."""
    ways: Counter[Dice] = Counter()
    for throw in combinations_with_replacement(range(1, 7), dice):
        orders = factorial(dice) // prod(map(factorial, Counter(throw).values()))
        ways[max(keeps(throw), key=len, default=())] += orders
    return ways


def bank_at(pot: int, showing: Dice, moves: Any, limit: int = 350) -> Any:
    """Sets aside all that scores, and banks once the pot is LIMIT or more."""
    return moves[0] if showing else moves[-1] if pot >= limit else "throw"


def count_dice(dice: int, showing: Dice, moves: Any, fewest: int = 3) -> Any:
    """Sets aside all that scores, and throws again while it has FEWEST dice or more."""
    return moves[0] if showing else moves[-1] if dice < fewest else "throw"


def thrifty(pot: int, dice: int, showing: Dice, moves: Any, die: int = 75) -> Any:
    """Counts each die that it can throw again as DIE points, and risks more with more dice."""
    if showing:
        return max(moves, key=lambda kept: points(kept) + die * ((dice - len(kept)) or 6))
    return moves[-1] if pot >= (250, 250, 400, 1000, 3000, 10_000)[dice - 1] else "throw"


@dataclass(frozen=True)
class Farkle(RaceGame):
    """Throw six dice, set aside some that score, then bank or throw the rest.

    A 1 scores 100 and a 5 scores 50. Three 1s score 1,000, and any other three alike 100 times
    the face. A throw with nothing to score loses the pot. Once all six dice are set aside, they
    may be thrown again.
    """

    target: int = 10_000

    strategies = {"bank-at": bank_at, "count-dice": count_dice, "thrifty": thrifty}  # noqa: RUF012

    def ranges_to_tune(self) -> dict[str, str]:
        return {"limit": "100..1000..50", "fewest": "1..6", "die": "0..200..25"}

    def start(self) -> Turn:
        return Turn()

    def moves(self, turn: Turn) -> list[Any]:
        return keeps(turn.showing) if turn.showing else ["throw", "bank"]

    def outcomes(self, turn: Turn, move: Any) -> Iterator[tuple[int, Any]]:
        if move == "bank":
            yield 1, BANK
        elif move == "throw":
            for showing, ways in throws(turn.dice).items():
                yield ways, Turn(turn.dice, showing) if showing else BUST
        else:
            yield 1, Gain(points(move), Turn(turn.dice - len(move) or 6))

    def describe(self, turn: Turn) -> str:
        dice, showing = turn
        return f"of {dice} dice, these score: {spaced(showing)}" if showing else f"{dice} to throw"

    def describe_move(self, turn: Turn, move: Any) -> str:
        return f"set aside {spaced(move)} for {points(move)}" if turn.showing else move


def spaced(dice: Dice) -> str:
    return " ".join(map(str, dice))
