"""Liar's Dice with one die each, in the form that any user's hidden game takes."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from itertools import product
from typing import Any, NamedTuple

from greedy_sim import Chance, HiddenGame, Winners

Claim = tuple[int, int]
"""At least so many dice show this face."""


class Position(NamedTuple):
    dice: tuple[int, ...]
    claims: tuple[Claim, ...] = ()


class Sight(NamedTuple):
    die: int
    claims: tuple[Claim, ...]

    @property
    def claimed(self) -> int:
        """The number of dice in the last claim, or 0 before the first."""
        return self.claims[-1][0] if self.claims else 0

    @property
    def face(self) -> int:
        return self.claims[-1][1] if self.claims else 0


def matching(dice: tuple[int, ...], face: int, sides: int) -> int:
    return dice.count(face) + dice.count(sides) * (face != sides)


@cache
def claims_above(last: Claim, sides: int) -> list[Claim]:
    return [claim for claim in product((1, 2), range(1, sides + 1)) if claim > last]


def honest(die: int, moves: Any, sides: int) -> Any:
    """Makes the lowest claim that its own die proves, and otherwise calls."""
    sure = (
        move for move in moves if move != "call" and matching((die,), move[1], sides) >= move[0]
    )
    return next(sure, "call")


def hopeful(die: int, moves: Any, sides: int) -> Any:
    """Makes the lowest claim that its own die helps, and otherwise calls."""
    return next((m for m in moves if m != "call" and matching((die,), m[1], sides)), "call")


def bluffer(die: int, moves: Any, sides: int, often: float = 0.3) -> Any:
    """Plays as `honest` does, but so OFTEN makes the lowest claim that it can instead."""
    usual = honest(die, moves, sides)
    return usual if usual == moves[0] else {usual: 1 - often, moves[0]: often}


@dataclass(frozen=True)
class LiarsDice(HiddenGame):
    """Each hides a die, and in turn you claim that the two show at least so many of a face.

    The highest face is wild. Claims rise by number, and then by face. Instead of claiming, you may
    call the last claim a lie, and whoever is wrong loses.
    """

    sides: int = 6  # The faces of a die.

    strategies = {"honest": honest, "hopeful": hopeful, "bluffer": bluffer}  # noqa: RUF012

    def __post_init__(self) -> None:
        if not 2 <= self.sides <= 20:
            raise ValueError("a die must have from 2 to 20 sides")

    def least_size(self) -> tuple[int, int, int]:
        """Each pair of dice comes with any set of claims, which a move makes and a call ends."""
        claims = 4**self.sides
        return self.sides**2 * claims, self.sides**2 * claims, 2 * self.sides * (claims - 1)

    def ranges_to_tune(self) -> dict[str, str]:
        return {"often": "0..1..0.1"}

    def start(self) -> Chance:
        return Chance((1, Position(dice)) for dice in product(range(1, self.sides + 1), repeat=2))

    def movers(self, position: Position) -> list[int]:
        return [len(position.claims) % 2]

    def sees(self, position: Position, seat: int) -> Sight:
        return Sight(position.dice[seat], position.claims)

    def moves(self, sight: Sight) -> list[Any]:
        higher = claims_above((sight.claimed, sight.face), self.sides)
        return [*higher, "call"] if sight.claims else higher

    def outcomes(self, position: Position, move: Any) -> Iterator[tuple[int, Any]]:
        dice, claims = position
        if move == "call":
            (number, face), caller = claims[-1], len(claims) % 2
            yield 1, Winners(1 - caller if matching(dice, face, self.sides) >= number else caller)
        else:
            yield 1, Position(dice, (*claims, move))

    def describe(self, sight: Sight) -> str:
        claims = ", ".join(map(spoken, sight.claims))
        return f"holding a {sight.die}" + (f", after {claims}" if claims else "")

    def describe_move(self, sight: Sight, move: Any) -> str:
        return "call" if move == "call" else f"claim {spoken(move)}"

    def announce(self, position: Position, move: Any) -> str:
        if move != "call":
            return ""
        shown = " and ".join(map(str, position.dice))
        return f"The claim of {spoken(position.claims[-1])} is called. The dice show {shown}."


def spoken(claim: Claim) -> str:
    return f"one {claim[1]}" if claim[0] == 1 else f"two {claim[1]}s"
