"""A game of your own, to change as you like. Try it with:

greedy-sim play FILE
greedy-sim solve FILE --cards 4
greedy-sim tournament FILE
"""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import permutations
from typing import Any, NamedTuple

from greedy_sim import Chance, HiddenGame, Points


class Position(NamedTuple):
    """Everything, hidden or not. Seats count from 0."""

    hands: tuple[int, ...]
    bets: str = ""


class Sight(NamedTuple):
    """All that one player knows, which must include all that they have seen and done."""

    card: int
    bets: str


@dataclass(frozen=True)
class KuhnPoker(HiddenGame):
    """Each antes 1 and gets one card. You may bet 1 more, and the other then folds or calls.

    Unless somebody folds, the higher card takes the pot.
    """

    # Each field is a rule option, such as --cards 4. The comment beside it is its help.
    cards: int = 3  # The size of the pack.

    def start(self) -> Chance:
        return Chance([(1, Position(hands)) for hands in permutations(range(1, self.cards + 1), 2)])

    def movers(self, position: Position) -> list[int]:
        """The seat that moves. Name several, and they move at once."""
        return [len(position.bets.split()) % 2]

    def sees(self, position: Position, seat: int) -> Sight:
        return Sight(position.hands[seat], position.bets)

    def moves(self, sight: Sight) -> list[str]:
        return ["fold", "call"] if sight.bets.endswith("bet") else ["pass", "bet"]

    def outcomes(self, position: Position, move: str) -> Iterator[tuple[int, Any]]:
        """It takes a move for each mover, and gives each way that they turn out, with its weight.

        An outcome is a position, Points with a number for each seat, Winners(seat) or DRAW.
        """
        bets = f"{position.bets} {move}".strip()
        showdown = 1 if position.hands[0] > position.hands[1] else -1
        won = {"bet fold": 1, "pass bet fold": -1, "pass pass": showdown}
        won |= {"bet call": 2 * showdown, "pass bet call": 2 * showdown}
        yield 1, Points(won[bets], -won[bets]) if bets in won else Position(position.hands, bets)

    def announce(self, position: Position, move: str) -> str:
        """Optional: what a person at the table is told once a move is made."""
        if move == "call" or position.bets == move == "pass":
            return f"At the showdown, the {max(position.hands)} beats the {min(position.hands)}."
        return "The bet is not called." if move == "fold" else ""
