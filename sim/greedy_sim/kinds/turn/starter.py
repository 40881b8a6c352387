"""A game of your own, to change as you like. Try it with:

greedy-sim play FILE
greedy-sim solve FILE --target 20
greedy-sim tournament FILE
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

from greedy_sim import WIN, NextPlayer, TurnGame


class Position(NamedTuple):
    """All that matters to the rest of the game, from the side of the player to move."""

    score: int
    opponent: int


@dataclass(frozen=True)
class Climb(TurnGame):
    """Step up one rung, or jump and risk a fall. The first to the top wins.

    A jump gains four rungs two times in three, and otherwise you fall to half your height.
    """

    # Each field is a rule option, such as --target 20. The comment beside it is its help.
    target: int = 15  # The height that wins.

    def start(self) -> Position:
        return Position(0, 0)

    def moves(self, position: Position) -> list[str]:
        """The legal moves. They may be words, numbers or tuples."""
        return ["step", "jump"]

    def outcomes(self, position: Position, move: str) -> Iterator[tuple[int, Any]]:
        """Each way that the move can turn out, with its weight. Do not use `random` here.

        An outcome is WIN, LOSS or DRAW; or NextPlayer(position), with the position turned round
        to the next player's side; or just a position, if the same player is to move again.
        """
        if move == "step":
            yield 1, self.arrive(position, position.score + 1)
        else:
            yield 2, self.arrive(position, position.score + 4)
            yield 1, self.arrive(position, position.score // 2)

    def arrive(self, position: Position, height: int) -> Any:
        if height >= self.target:
            return WIN
        return NextPlayer(Position(score=position.opponent, opponent=height))
