"""Strategies for Greedy Coins and Pig."""

from dataclasses import dataclass

import numpy as np

from greedy_sim import Bools, CoinsRules, CoinsStrategy, CoinsView
from greedy_strategies.limits import within

_MOST = 1_000_000


@dataclass
class HoldAt(CoinsStrategy):
    """Holds once the pot is N or more."""

    name = "hold-at"
    n: int

    def __post_init__(self) -> None:
        within("N", self.n, 1, _MOST)

    def hold(self, view: CoinsView) -> Bools:
        return view.pot >= self.n


class NeverHold(CoinsStrategy):
    """Flips until it wins or goes bust."""

    name = "never-hold"

    def hold(self, view: CoinsView) -> bool:
        return False


@dataclass
class Flips(CoinsStrategy):
    """Holds after N flips, whatever the pot."""

    name = "flips"
    n: int

    def __post_init__(self) -> None:
        within("N", self.n, 1, _MOST)

    def hold(self, view: CoinsView) -> Bools:
        return view.flips >= self.n


@dataclass
class RandomHold(CoinsStrategy):
    """Holds with the same chance after every flip."""

    name = "random"
    chance: float = 0.5

    def __post_init__(self) -> None:
        within("chance", self.chance, 0, 1)

    def hold(self, view: CoinsView) -> float:
        return self.chance


@dataclass
class ScoringTurns(CoinsStrategy):
    """Plans to win in N scoring turns, and shares what it still needs over those that are left.

    It tells how many turns it has scored from its score, as the number of whole Nths of the
    target that it has, and so needs no memory.
    """

    name = "scoring-turns"
    n: int

    def __post_init__(self) -> None:
        within("N", self.n, 1, _MOST)

    def hold(self, view: CoinsView) -> Bools:
        target = view.rules.target
        turns_left = self.n - view.score * self.n // target
        return view.pot * turns_left >= target - view.score


class KeepPace(CoinsStrategy):
    """Holds sooner when ahead and later when behind, and goes for the win near the end.

    Neller and Presser's "keep pace and end race" for Pig: hold at 21 plus an eighth of the deficit,
    and never once either player is within 29 of the target. Under other rules 21 and 29 scale with
    the pot at which a flip breaks even, which is 20 in Pig.
    """

    name = "keep-pace"

    def hold(self, view: CoinsView) -> Bools:
        scale = view.rules.break_even_pot / 20
        racing = view.rules.target - np.maximum(view.score, view.opponent) <= 29 * scale
        goal = np.floor(21 * scale + (view.opponent - view.score) / 8 + 0.5)
        return ~racing & (view.pot >= goal)


class OptimalHold(CoinsStrategy):
    """Plays perfectly, by solving the rules: nothing beats it over both seats."""

    name = "optimal"

    def prepare(self, rules: CoinsRules) -> None:
        from greedy_sim import solve

        self.solution: CoinsStrategy = solve(rules).strategy

    def hold(self, view: CoinsView) -> Bools:
        return np.asarray(self.solution.hold(view))
