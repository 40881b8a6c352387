"""A game of your own, to change as you like. Try it with:

greedy-sim play FILE
greedy-sim solve FILE --target 40 --ending round
greedy-sim tournament FILE
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

from greedy_sim import BANK, BUST, Gain, RaceGame


class Turn(NamedTuple):
    """What a turn has to remember. The pot and the scores are kept for you."""

    lives: int


@dataclass(frozen=True)
class SecondChance(RaceGame):
    """Roll a die into your pot, or bank the pot. A 1 or a 2 costs a life, and your last the pot."""

    # Each field is a rule option, such as --lives 3. The comment beside it is its help.
    lives: int = 2  # The lives in each turn.
    target: int = 50

    def start(self) -> Turn:
        """How every turn begins."""
        return Turn(self.lives)

    def moves(self, turn: Turn) -> list[str]:
        return ["roll", "bank"]

    def outcomes(self, turn: Turn, move: str) -> Iterator[tuple[int, Any]]:
        """Each way that the move can turn out, with its weight. Do not use `random` here.

        An outcome is a turn to go on from, Gain(points, then), BANK, BUST or WIPE.
        """
        if move == "bank":
            yield 1, BANK
            return
        yield 2, Turn(turn.lives - 1) if turn.lives > 1 else BUST
        for face in range(3, 7):
            yield 1, Gain(face, turn)
