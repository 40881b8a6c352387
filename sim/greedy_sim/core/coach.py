"""Splitting a game's result into luck and skill, as GNU Backgammon does.

Every step changes the person's win chance under optimal play. A choice can only lose some of it,
which is skill; the rest of the change is luck. So start + luck - own errors + opponent's errors
is the result.
"""

from dataclasses import dataclass
from typing import Any

_NOTICEABLE = 1e-7


@dataclass(frozen=True)
class Mistake:
    better: str
    cost: float


@dataclass
class Account:
    start: float
    now: float
    own_errors: float = 0.0
    opponent_errors: float = 0.0

    @property
    def skill(self) -> float:
        return self.opponent_errors - self.own_errors

    @property
    def luck(self) -> float:
        return self.now - self.start - self.skill

    def charge(self, persons: bool, values: dict[Any, float], move: object) -> float:
        """What a move gave away, of the values of all the moves."""
        cost = max(values.values()) - values[move]
        cost = cost if cost > _NOTICEABLE else 0.0
        if persons:
            self.own_errors += cost
        else:
            self.opponent_errors += cost
        return cost
