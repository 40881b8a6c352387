"""The iterated prisoner's dilemma, with the points of Axelrod's tournaments, and its classics."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np

from greedy_sim.core.arrays import Bools, Floats
from greedy_sim.core.rules import chance_of
from greedy_sim.kinds.protocol import RepeatedGame
from greedy_sim.kinds.repeated.rules import RepeatedRules
from greedy_sim.kinds.repeated.view import RepeatedStrategy, RepeatedView

C, D = range(2)


class _Defector(RepeatedStrategy):
    """It answers whether to play D, which is that move's place."""

    by_place = True


class TitForTat(_Defector):
    """Opens with C, and then copies the other's last move."""

    def move(self, view: RepeatedView) -> Bools:
        return np.asarray(view.their_place == D)


class WinStay(_Defector):
    """Plays C at first, and after a round in which both moves came out alike."""

    def move(self, view: RepeatedView) -> Bools:
        return np.asarray(view.my_place != view.their_place)


class _Grudge(_Defector):
    def start(self, rules: RepeatedRules, games: int) -> None:
        self._grudges = np.zeros(games, bool)

    def _own(self, view: RepeatedView) -> Any:
        """The rows of its memory. While no game has ended, a slice is much quicker."""
        return slice(None) if len(view.games) == len(self._grudges) else view.games


class Grim(_Grudge):
    """Plays C until a D of the other's has come out, and never again."""

    def move(self, view: RepeatedView) -> Bools:
        self._grudges[self._own(view)] |= view.their_place == D
        return np.asarray(self._grudges[self._own(view)])


class TitForTwoTats(_Grudge):
    """Plays D only when the other's last two moves were D."""

    def move(self, view: RepeatedView) -> Bools:
        twice = self._grudges[self._own(view)] & (view.their_place == D)
        self._grudges[self._own(view)] = view.their_place == D
        return np.asarray(twice)


class MemoryOne(RepeatedStrategy):
    """Opens with C. Then it plays C with these chances, after its own last move and the other's."""

    def __init__(self, cc: float, cd: float, dc: float, dd: float) -> None:
        self.cc, self.cd, self.dc, self.dd = map(
            chance_of, ("CC", "CD", "DC", "DD"), (cc, cd, dc, dd)
        )

    @staticmethod
    def ranges_to_tune(rules: RepeatedRules) -> dict[str, str]:
        return dict.fromkeys(["cc", "cd", "dc", "dd"], "0..1..0.1")

    def move(self, view: RepeatedView) -> Floats:
        after = np.array([[self.cc, self.cd], [self.dc, self.dd]])[view.my_place, view.their_place]
        chances = np.where(view.my_place < 0, 1.0, after)
        return np.column_stack([chances, 1 - chances])


class Generous(MemoryOne):
    """Tit for tat that forgives a D one time in three."""

    def __init__(self) -> None:
        super().__init__(1, 1 / 3, 1, 1 / 3)


class Extort(MemoryOne):
    """Press and Dyson's extortioner, which takes three times the other's gain over punishment."""

    def __init__(self) -> None:
        super().__init__(11 / 13, 1 / 2, 7 / 26, 0)


@dataclass(frozen=True)
class Dilemma(RepeatedGame):
    """The prisoner's dilemma: cooperate (C) or defect (D), round after round.

    D pays more whatever the other does, yet two who both play C get more than two who play D.
    """

    rounds = 200
    reward: float = 3  # The points each for C against C.
    sucker: float = 0  # For C against D.
    temptation: float = 5  # For D against C.
    punishment: float = 1  # Each for D against D.
    strategies: ClassVar[Mapping[str, Callable[..., Any]]] = {
        "tit-for-tat": TitForTat,
        "generous": Generous,
        "tit-for-two-tats": TitForTwoTats,
        "grim": Grim,
        "win-stay": WinStay,
        "memory-one": MemoryOne,
        "extort": Extort,
    }

    def moves(self, seat: int) -> list[str]:
        return ["C", "D"]

    def payoffs(self, first: str, second: str) -> tuple[float, float]:
        points = {
            "CC": self.reward,
            "CD": self.sucker,
            "DC": self.temptation,
            "DD": self.punishment,
        }
        return points[first + second], points[second + first]
