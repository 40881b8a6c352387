"""Hog, in the form that any user's game takes. Copy this file to start your own."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from typing import Any, NamedTuple

from greedy_sim import WIN, NextPlayer, TurnGame


class Position(NamedTuple):
    score: int
    opponent: int


@cache
def sums(dice: int) -> Counter[int]:
    """How many throws of this many dice show no 1 and add up to each total."""
    if not dice:
        return Counter([0])
    ways: Counter[int] = Counter()
    for total, count in sums(dice - 1).items():
        ways.update({total + face: count for face in range(2, 7)})
    return ways


def steady(score: int, target: int, most_dice: int, dice: int = 6) -> int:
    """Throws the same number of dice, but no more than it needs to win."""
    return max(1, min(dice, most_dice, round((target - score) / 4 + 0.5)))


def chase(score: int, opponent: int, target: int, most_dice: int, per_die: int = 15) -> int:
    """Throws five dice, one more for every PER_DIE points behind, and one fewer if as far ahead."""
    return steady(score, target, most_dice, 5 + round((opponent - score) / per_die))


@dataclass(frozen=True)
class Hog(TurnGame):
    """Throw as many dice as you dare, and hope for no 1.

    A turn is one throw. It scores the sum of the dice, unless any of them shows a 1.
    The first to reach the target wins.
    """

    target: int = 100  # The score that wins.
    most_dice: int = 10  # The most dice in one throw.
    pig_out: int = 1  # What a throw with a 1 scores.

    strategies = {"steady": steady, "chase": chase}  # noqa: RUF012

    def __post_init__(self) -> None:
        if self.target < 1 or not 1 <= self.most_dice <= 100 or self.pig_out < 0:
            raise ValueError("it needs a target above 0, 1 to 100 dice, and a pig out of 0 or more")

    def start(self) -> Position:
        return Position(0, 0)

    def moves(self, position: Position) -> range:
        return range(1, self.most_dice + 1)

    def outcomes(self, position: Position, dice: int) -> Iterator[tuple[int, Any]]:
        for points, ways in [(self.pig_out, 6**dice - 5**dice), *sums(dice).items()]:
            score = position.score + points
            yield (
                ways,
                WIN if score >= self.target else NextPlayer(Position(position.opponent, score)),
            )

    def least_size(self) -> tuple[float, float]:
        """So that rules which are too large to solve are refused at once."""
        dice = self.most_dice
        too_lopsided = min(self.pig_out, 2) / (6 * dice)  # For two who have had as many turns.
        positions = max(self.target - 12, 0) ** 2 * (1 - too_lopsided)
        return positions, positions * (2 * dice**2 + 4 * dice)

    def ranges_to_tune(self) -> dict[str, str]:
        """Where `tune` looks for the parameters of `strategies`, unless it is told."""
        return {"dice": f"1..{self.most_dice}", "per_die": "5..100..5"}

    def describe(self, position: Position) -> str:
        return f"score {position.score}, opponent {position.opponent}"

    def describe_move(self, position: Position, dice: int) -> str:
        return "roll 1 die" if dice == 1 else f"roll {dice} dice"
