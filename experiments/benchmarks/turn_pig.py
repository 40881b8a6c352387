"""Pig and two-dice Pig, as a user would write them."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

from greedy_sim import WIN, NextPlayer, TurnGame

WIPE = -1
ONE_DIE = {0: 1, 2: 1, 3: 1, 4: 1, 5: 1, 6: 1}
TWO_DICE = {0: 10, WIPE: 1, 4: 1, 5: 2, 6: 3, 7: 4, 8: 5, 9: 4, 10: 3, 11: 2, 12: 1}


class Position(NamedTuple):
    score: int
    opponent: int
    pot: int

    @property
    def lead(self) -> int:
        return self.score - self.opponent


def hold_at(pot: int, limit: int = 20) -> str:
    return "hold" if pot >= limit else "roll"


@dataclass(frozen=True)
class Pig(TurnGame):
    """Roll, and hold before a 1."""

    target: int = 20
    two_dice: bool = False

    strategies = {"hold-at": hold_at}  # noqa: RUF012

    def start(self) -> Position:
        return Position(0, 0, 0)

    def moves(self, position: Position) -> list[str]:
        return ["roll", "hold"] if position.pot else ["roll"]

    def outcomes(self, position: Position, move: str) -> Iterator[tuple[int, Any]]:
        score, opponent, pot = position
        if move == "hold":
            yield 1, NextPlayer(Position(opponent, score + pot, 0))
            return
        for points, weight in (TWO_DICE if self.two_dice else ONE_DIE).items():
            if points <= 0:
                yield weight, NextPlayer(Position(opponent, 0 if points == WIPE else score, 0))
            elif score + pot + points >= self.target:
                yield weight, WIN
            else:
                yield weight, Position(score, opponent, pot + points)
