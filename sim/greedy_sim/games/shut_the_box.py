"""Shut the Box: a game for points, played alone. Copy this file to start one of your own."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from itertools import combinations
from typing import Any, NamedTuple

from greedy_sim import Chance, Points, TurnGame

Tiles = tuple[int, ...]
THROWS = {total: 6 - abs(total - 7) for total in range(2, 13)}
"""The ways that two dice make each total."""


class Position(NamedTuple):
    tiles: Tiles
    """Those that are still open."""
    roll: int


@cache
def ways_to_make(roll: int, tiles: Tiles) -> list[Tiles]:
    some = (chosen for size in range(1, 5) for chosen in combinations(tiles, size))
    return [chosen for chosen in some if sum(chosen) == roll]


def throw(tiles: Tiles) -> Iterator[tuple[int, Any]]:
    """If no open tiles add up to the roll, the game ends, and they are the score."""
    for roll, ways in THROWS.items():
        yield ways, Position(tiles, roll) if ways_to_make(roll, tiles) else Points(sum(tiles))


def highest(moves: list[Tiles]) -> Tiles:
    """Shuts the highest tiles that it can."""
    return max(moves, key=lambda chosen: chosen[::-1])


def most_tiles(moves: list[Tiles]) -> Tiles:
    """Shuts as many tiles as it can."""
    return max(moves, key=len)


@dataclass(frozen=True)
class ShutTheBox(TurnGame):
    """Throw two dice, and shut open tiles that add up to them.

    The game ends when no tiles do. The open ones are then added up, and less is better.
    """

    highest_tile: int = 9  # The tiles run from 1 to this.

    players = 1
    aim = "fewest"
    strategies = {"highest": highest, "most-tiles": most_tiles}  # noqa: RUF012

    def __post_init__(self) -> None:
        if not 2 <= self.highest_tile <= 12:
            raise ValueError("the highest tile must be from 2 to 12")

    def start(self) -> Chance:
        return Chance(throw(tuple(range(1, self.highest_tile + 1))))

    def moves(self, position: Position) -> list[Tiles]:
        return ways_to_make(position.roll, position.tiles)

    def outcomes(self, position: Position, shut: Tiles) -> Iterator[tuple[int, Any]]:
        return throw(tuple(tile for tile in position.tiles if tile not in shut))

    def describe(self, position: Position) -> str:
        return f"a roll of {position.roll}, with {' '.join(map(str, position.tiles))} open"

    def describe_move(self, position: Position, shut: Tiles) -> str:
        return f"shut {' '.join(map(str, shut))}"
