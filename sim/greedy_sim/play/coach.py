"""Splitting a game's result into luck and skill, as GNU Backgammon does.

Every step changes the person's win chance under optimal play. A choice can only lose some of it,
which is skill; the rest of the change is luck. So start + luck - own errors + opponent's errors
is the result.
"""

from dataclasses import dataclass
from typing import Any

from greedy_sim.files.terminal import say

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


def point_out(mistake: Mistake | None) -> None:
    if mistake:
        cost = f"{mistake.cost:.2%}" if mistake.cost >= 5e-5 else "under 0.01%"
        say(f"Coach: better to {mistake.better}; that cost you {cost} of win chance.")


def sum_up(account: Account) -> None:
    say(f"Coach: your win chance went from {account.start:.2%} to {account.now:.2%}.")
    say(
        f"Coach: luck {account.luck:+.2%}, skill {account.skill:+.2%} (your mistakes cost "
        f"{account.own_errors:.2%}, the computer's {account.opponent_errors:.2%})."
    )
