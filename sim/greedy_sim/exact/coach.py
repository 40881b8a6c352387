"""Splitting a game's result into luck and skill, as GNU Backgammon does.

Every step changes the person's win chance under optimal play. A choice can only lose some of it,
which is skill; the rest of the change is luck. So start + luck - own errors + opponent's errors
is the result.
"""

from dataclasses import dataclass

from greedy_sim.exact.coins.solver import SolvedCoins
from greedy_sim.exact.odd_even.solver import SolvedOddEven
from greedy_sim.games.odd_even.game import describe_mix
from greedy_sim.games.odd_even.rules import SIDES, is_broke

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

    def charge(self, persons: bool, values: dict[object, float], move: object) -> float:
        """What a move gave away, of the values of all the moves."""
        cost = max(values.values()) - values[move]
        cost = cost if cost > _NOTICEABLE else 0.0
        if persons:
            self.own_errors += cost
        else:
            self.opponent_errors += cost
        return cost


class CoinsCoach:
    def __init__(self, solved: SolvedCoins, person_starts: bool) -> None:
        self._solved = solved
        start = solved.wins[0 if person_starts else 1]
        self.account = Account(start, start)

    def judge(
        self, persons: bool, score: int, opponent: int, pot: int, held: bool
    ) -> Mistake | None:
        """Enter a choice by either player; a Mistake if it was the person's and not the best."""
        values = self._solved.move_values(score=score, opponent=opponent, pot=pot)
        cost = self.account.charge(persons, values, "hold" if held else "flip")
        return Mistake("flip" if held else "hold", cost) if persons and cost else None


class OddEvenCoach:
    """Judges a bet against the equilibrium, not against the bet that it happened to meet."""

    def __init__(self, solved: SolvedOddEven, seat: int) -> None:
        self._solved, self._seat = solved, seat
        rules = solved.rules
        self._money = [rules.money, rules.even_money]
        self.account = Account(self._value(), self._value())

    def _value(self) -> float:
        rules, money = self._solved.rules, self._money[self._seat]
        if any(is_broke(rules, purse) for purse in self._money):  # type: ignore[arg-type]
            return float(money == max(self._money))
        return float(self._solved.values[self._seat, money - rules.least_money])

    def judge(self, bets: list[int], money: list[int]) -> Mistake | None:
        """Enter a round: both bets, and both purses after it."""
        costs = [
            self.account.charge(
                seat == self._seat, self._solved.move_values(side=side, money=had), bet
            )
            for seat, (side, had, bet) in enumerate(zip(SIDES, self._money, bets, strict=True))
        ]
        purse = self._money[self._seat] - self._solved.rules.least_money
        better = "bet " + describe_mix(self._solved.table.mixes[self._seat, purse])
        self._money = money
        self.account.now = self._value()
        return Mistake(better, costs[self._seat]) if costs[self._seat] else None
