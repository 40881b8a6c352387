"""Splitting a game's result into luck and skill, as GNU Backgammon does.

Every step changes the person's win chance, or points, under optimal play. A choice can only lose
some, which is skill; the rest of the change is luck. So start + luck - own errors + opponent's
errors is the result.
"""

from dataclasses import dataclass, field
from typing import Any

from greedy_sim.core.game import Game
from greedy_sim.core.scoring import Scoring
from greedy_sim.core.strategy import View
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
    scoring: Scoring = Scoring.WINS
    of: str = "win chance"
    """What `start` and `now` measure."""
    made: list[tuple[View, int]] = field(default_factory=list)
    """The person's decisions, each with the place of the move."""

    @property
    def skill(self) -> float:
        return self.opponent_errors - self.own_errors

    @property
    def luck(self) -> float:
        return self.scoring.sign * (self.now - self.start) - self.skill

    def charge(self, persons: bool, values: dict[Any, float], move: object) -> float:
        """What a move gave away, of the values of all the moves."""
        cost = max(self.scoring.sign * (value - values[move]) for value in values.values())
        cost = cost if cost > _NOTICEABLE else 0.0
        if persons:
            self.own_errors += cost
        else:
            self.opponent_errors += cost
        return cost


def point_out(
    mistake: Mistake | None, scoring: Scoring = Scoring.WINS, of_lead: bool = False
) -> None:
    if mistake and scoring.in_points:
        cost = scoring.gap(mistake.cost) + " of your lead" * of_lead
        say(f"Coach: better to {mistake.better}; that cost you {cost}.")
    elif mistake:
        cost = f"{mistake.cost:.2%}" if mistake.cost >= 5e-5 else "under 0.01%"
        say(f"Coach: better to {mistake.better}; that cost you {cost} of win chance.")


def sum_up(account: Account, alone: bool = False) -> None:
    show = account.scoring.show
    others = "" if alone else f", the computer's {show(account.opponent_errors)}"
    say(f"Coach: your {account.of} went from {show(account.start)} to {show(account.now)}.")
    say(
        f"Coach: luck {show(account.luck, signed=True)}, skill {show(account.skill, signed=True)} "
        f"(your mistakes cost {show(account.own_errors)}{others})."
    )


def advise(game: Game, account: Account) -> None:
    from greedy_sim.lessons.hindsight import lessons_of
    from greedy_sim.lessons.study import Study

    if account.own_errors and (facts := game.exact.positions()):
        for change in lessons_of(Study(game, facts, game.exact.solver().solve()), account.made):
            when = f" when {change.when}" if change.when != "always" else ""
            saved = account.scoring.show(change.gain)
            say(f"Advice: the better move is {change.move}{when}. That would have saved {saved}.")
