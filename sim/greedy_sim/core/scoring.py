"""What a game pays in, and so how its scores are ranked and shown."""

import math
from enum import StrEnum


class Scoring(StrEnum):
    WINS = "wins"
    MOST = "most points"
    FEWEST = "fewest points"

    @property
    def in_points(self) -> bool:
        return self is not Scoring.WINS

    @property
    def sign(self) -> int:
        """A score times this is larger where it is better."""
        return -1 if self is Scoring.FEWEST else 1

    @property
    def meaning(self) -> str:
        if not self.in_points:
            return "A score is the share of games won."
        better = "more" if self.sign > 0 else "fewer"
        return f"A score is the mean points in a game, and {better} are better."

    def show(self, score: float, digits: int = 2, signed: bool = False) -> str:
        """A share of wins is a percentage with so many decimals. Points have two more."""
        plus = "+" if signed else ""
        if math.isnan(score):
            return ""
        if not self.in_points:
            return f"{score:{plus}.{digits}%}"
        if math.isinf(score):
            return "infinite" if score > 0 else "minus infinity"
        return f"{round(score, digits + 2) + 0.0:{plus},.{digits + 2}f}"

    def gap(self, difference: float) -> str:
        """Between two scores."""
        return (
            f"{self.show(difference)} points"
            if self.in_points
            else f"{100 * difference:.2f} points"
        )
