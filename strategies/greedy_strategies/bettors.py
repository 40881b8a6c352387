"""Ways to bet that predict nobody. The betting systems play both odd/even and bankroll."""

from abc import abstractmethod
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from greedy_sim import (
    BankrollRules,
    BankrollStrategy,
    BankrollView,
    Floats,
    Ints,
    OddEvenRules,
    OddEvenStrategy,
    OddEvenView,
)
from greedy_strategies.limits import span, within

Rules = OddEvenRules | BankrollRules
View = OddEvenView | BankrollView


class _System(OddEvenStrategy, BankrollStrategy):
    @abstractmethod
    def bet(self, view: View) -> ArrayLike: ...


class RandomBet(OddEvenStrategy):
    """Bets anything from 1 to the maximum, all alike."""

    name = "random"

    def bet(self, view: OddEvenView) -> Floats:
        return np.full((len(view), view.rules.max_bet), 1 / view.rules.max_bet)


@dataclass
class Fixed(_System):
    """Always bets N."""

    name = "fixed"
    n: int = 1

    def prepare(self, rules: Rules) -> None:
        within("N", self.n, 1, rules.largest_bet)

    @staticmethod
    def ranges_to_tune(rules: Rules) -> dict[str, str]:
        return {"n": span(1, rules.largest_bet)}

    def bet(self, view: View) -> int:
        return self.n


class Cycle(OddEvenStrategy):
    """Bets 1, 2, 3 and so on up to the maximum, and then starts again."""

    name = "cycle"

    def bet(self, view: OddEvenView) -> int:
        return view.rounds % view.rules.max_bet + 1


class Martingale(_System):
    """Doubles its bet after a loss, up to the maximum, and goes back to 1 after a win."""

    name = "martingale"

    def bet(self, view: View) -> Ints:
        doubled = view.my_last * (2 * (view.last_result < 0))
        return np.asarray(doubled.clip(1, view.rules.largest_bet))


class Dalembert(_System):
    """Bets 1 more after a loss, and 1 less after a win."""

    name = "dalembert"

    def bet(self, view: View) -> Ints:
        return np.asarray((view.my_last - view.last_result).clip(1, view.rules.largest_bet))


@dataclass
class Paroli(_System):
    """Doubles its bet after a win, and goes back to 1 after a loss or this many wins in a row."""

    name = "paroli"
    wins: int = 3

    def __post_init__(self) -> None:
        within("wins", self.wins, 1, 30)

    @staticmethod
    def ranges_to_tune(rules: Rules) -> dict[str, str]:
        return {"wins": span(1, min(rules.largest_bet.bit_length() + 2, 30))}

    def start(self, rules: Rules, games: int) -> None:
        self.streak = np.zeros(games, np.int64)

    def bet(self, view: View) -> Ints:
        streak = (self.streak[view.games] + 1) % self.wins * (view.last_result > 0)
        self.streak[view.games] = streak
        return np.asarray(np.minimum(1 << streak, view.rules.largest_bet))


@dataclass
class Proportional(_System):
    """Bets a share of its money, rounded and kept within the limits."""

    name = "proportional"
    share: float = 0.1

    def __post_init__(self) -> None:
        within("share", self.share, 0, 1)

    @staticmethod
    def ranges_to_tune(rules: Rules) -> dict[str, str]:
        # Up to the share that bets the maximum from the least money that can play.
        return {"share": f"0..{min(1, rules.largest_bet / rules.least_money)}..0.01"}

    def bet(self, view: View) -> Ints:
        return np.clip((view.money * self.share + 0.5).astype(np.int64), 1, view.rules.largest_bet)


@dataclass
class Habit(OddEvenStrategy):
    """A simulated person: likes odd bets, keeps a parity that won, and bets more after a win.

    With chance `stay` it keeps its parity after a win and changes it after a loss. Otherwise it
    picks afresh, odd with chance `odd`. Its bet is from the upper half after a win, else the lower.
    """

    name = "habit"
    odd: float = 0.6
    stay: float = 0.7

    def __post_init__(self) -> None:
        within("odd", self.odd, 0, 1)
        within("stay", self.stay, 0, 1)

    @staticmethod
    def ranges_to_tune(rules: OddEvenRules) -> dict[str, str]:
        return {"odd": "0..1..0.1", "stay": "0..1..0.1"}

    def bet(self, view: OddEvenView) -> Ints:
        follows, fresh, size = view.rng.random((3, len(view)), np.float32)
        won = view.last_result > 0
        by_habit = (view.my_last & 1) == won
        habitual = (follows < self.stay) & (view.rounds > 0)
        odd = habitual & by_habit | ~habitual & (fresh < self.odd)
        bets_of_parity = (view.rules.max_bet + odd) >> 1
        rank = ((size + won) / 2 * bets_of_parity).astype(np.int64)
        return np.asarray(np.minimum(2 * rank + 2 - odd, view.rules.max_bet))


class OptimalBet(OddEvenStrategy):
    """Plays the equilibrium mix for its money: nothing beats it, and it exploits nobody."""

    name = "optimal"

    def prepare(self, rules: OddEvenRules) -> None:
        from greedy_sim import solve

        self.solution: OddEvenStrategy = solve(rules).strategy

    def bet(self, view: OddEvenView) -> Floats:
        return np.asarray(self.solution.bet(view))


class RandomStake(BankrollStrategy):
    """Stakes anything from 0 to all that it may, all alike."""

    name = "random"

    def bet(self, view: BankrollView) -> Ints:
        return view.rng.integers(np.minimum(view.money, view.rules.largest_bet) + 1)


class Kelly(BankrollStrategy):
    """Stakes the share of its money that makes it grow fastest, and sits out with no edge."""

    name = "kelly"

    def bet(self, view: BankrollView) -> ArrayLike:
        chance, payout = view.rules.chance, view.rules.payout
        share = round(chance - (1 - chance) / payout, 12)  # Or fair odds might seem an edge.
        return Proportional(share).bet(view) if share > 0 else 0


class Bold(BankrollStrategy):
    """Stakes all that it has, or just enough to reach the goal."""

    name = "bold"

    def bet(self, view: BankrollView) -> Ints:
        return -((view.money - view.rules.goal) // view.rules.payout)


class OptimalStake(BankrollStrategy):
    """Makes the stake that leads to the most money, on average, by solving the game."""

    name = "optimal"

    def prepare(self, rules: BankrollRules) -> None:
        from greedy_sim import solve

        self.solution: BankrollStrategy = solve(rules).strategy

    def bet(self, view: BankrollView) -> ArrayLike:
        return self.solution.bet(view)
