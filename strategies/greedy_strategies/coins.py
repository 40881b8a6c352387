"""Strategies for Greedy Coins and Pig."""

from abc import abstractmethod
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from greedy_sim import Bools, CoinsRules, CoinsStrategy, CoinsView
from greedy_strategies.limits import span, within

_MOST = 1_000_000


class _BanksToWin(CoinsStrategy):
    """Where only banking wins, it banks at the target. In its last turn it plays to get ahead."""

    @abstractmethod
    def _usually(self, view: CoinsView) -> ArrayLike: ...

    def hold(self, view: CoinsView) -> Any:
        if (ending := view.rules.ending) == "first":
            return self._usually(view)
        total = view.score + view.pot
        holds = np.where(total >= view.rules.target, True, self._usually(view))
        return holds if ending == "bank" else np.where(view.last_turn, total > view.opponent, holds)


@dataclass
class HoldAt(_BanksToWin):
    """Holds once the pot is N or more."""

    name = "hold-at"
    n: int

    def __post_init__(self) -> None:
        within("N", self.n, 1, _MOST)

    @staticmethod
    def ranges_to_tune(rules: CoinsRules) -> dict[str, str]:
        return {"n": span(1, min(rules.target, 3 * rules.break_even_pot))}

    def _usually(self, view: CoinsView) -> Bools:
        return view.pot >= self.n


class NeverHold(_BanksToWin):
    """Flips until it wins or goes bust."""

    name = "never-hold"

    def _usually(self, view: CoinsView) -> bool:
        return False


@dataclass
class Flips(_BanksToWin):
    """Holds after N flips, whatever the pot."""

    name = "flips"
    n: int

    def __post_init__(self) -> None:
        within("N", self.n, 1, _MOST)

    @staticmethod
    def ranges_to_tune(rules: CoinsRules) -> dict[str, str]:
        return {"n": span(1, min(rules.target, 3 / (1 - rules.chances.sum())))}

    def _usually(self, view: CoinsView) -> Bools:
        return view.flips >= self.n


@dataclass
class RandomHold(_BanksToWin):
    """Holds with the same chance after every flip."""

    name = "random"
    chance: float = 0.5

    def __post_init__(self) -> None:
        within("chance", self.chance, 0, 1)

    @staticmethod
    def ranges_to_tune(rules: CoinsRules) -> dict[str, str]:
        return {"chance": "0..1..0.01"}

    def _usually(self, view: CoinsView) -> float:
        return self.chance


@dataclass
class ScoringTurns(_BanksToWin):
    """Plans to win in N scoring turns, and shares what it still needs over those that are left.

    It tells how many turns it has scored from its score, as the number of whole Nths of the
    target that it has, and so needs no memory.
    """

    name = "scoring-turns"
    n: int

    def __post_init__(self) -> None:
        within("N", self.n, 1, _MOST)

    @staticmethod
    def ranges_to_tune(rules: CoinsRules) -> dict[str, str]:
        return {"n": span(1, 2 + 3 * rules.target / rules.break_even_pot)}

    def _usually(self, view: CoinsView) -> Bools:
        target = view.rules.target
        turns_left = self.n - view.score * self.n // target
        return view.pot * turns_left >= target - view.score


@dataclass
class KeepPace(_BanksToWin):
    """Holds at BASE plus 1 for every PACE points behind, and never once anyone needs RACE or less.

    Neller and Presser's "keep pace and end race" for Pig, where the three are 21, 8 and 29. Left to
    themselves, BASE and RACE scale with the pot at which a flip breaks even, which is 20 in Pig.
    """

    name = "keep-pace"
    base: float | None = None
    pace: float | None = None
    race: float | None = None

    def __post_init__(self) -> None:
        for name, least in ("base", 0), ("pace", 1), ("race", 0):
            if (value := getattr(self, name)) is not None:
                within(name, value, least, _MOST)

    @staticmethod
    def ranges_to_tune(rules: CoinsRules) -> dict[str, str]:
        pot = min(rules.break_even_pot, rules.target)
        race = span(0.4 * pot, min(2.5 * pot, rules.target))
        return {"base": span(0.65 * pot, 1.45 * pot), "pace": "2..14", "race": race}

    def in_words(self, rules: CoinsRules) -> str:
        base, pace, race = self._constants(rules)
        if (near := np.ceil(rules.target - race)) <= 0:
            return "Never hold."
        return (
            f"Hold at {base:g}, plus 1 for every {pace:g} points that you are behind, or minus 1 "
            f"for every {pace:g} ahead. Once anyone has {near:g}, never hold."
        )

    def _constants(self, rules: CoinsRules) -> tuple[float, float, float]:
        scale = rules.break_even_pot / 20
        return (
            21 * scale if self.base is None else self.base,
            8 if self.pace is None else self.pace,
            29 * scale if self.race is None else self.race,
        )

    def _usually(self, view: CoinsView) -> Bools:
        base, pace, race = self._constants(view.rules)
        racing = view.rules.target - np.maximum(view.score, view.opponent) <= race
        goal = np.floor(base + (view.opponent - view.score) / pace + 0.5)
        return ~racing & (view.pot >= goal)
