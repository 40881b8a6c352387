"""Rock-paper-scissors as a `HiddenGame`: a long game in which every step is small."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

from greedy_sim import HiddenGame, Points

Position = tuple[int, str, str]


class Sight(NamedTuple):
    step: int
    theirs: str


@dataclass(frozen=True)
class Throws(HiddenGame):
    """Each player sees the other's last throw."""

    throws: int = 1000

    def start(self) -> Position:
        return 0, "", ""

    def movers(self, position: Position) -> list[int]:
        return [0, 1]

    def sees(self, position: Position, seat: int) -> Sight:
        return Sight(position[0], position[1] if seat else position[2])

    def moves(self, sight: Sight) -> list[str]:
        return ["R", "P", "S"]

    def outcomes(self, position: Position, first: str, second: str) -> Iterator[tuple[int, Any]]:
        won = 0 if first == second else 1 if first + second in ("RS", "SP", "PR") else -1
        step = position[0] + 1
        yield 1, Points(won, -won, then=None if step == self.throws else (step, first, second))
