"""How a race is scored and ended, and which scores it can come to."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from greedy_sim.core.arrays import Bools, Ints
from greedy_sim.solvers.race.turn import WIPE, Turn

ENDINGS = ("first", "bank", "round", "chase")
HIGHEST_CEILING = 2_000


@dataclass(eq=False)
class Course:
    turn: Turn
    target: int
    opening: int
    ending: str
    starting_scores: tuple[int, ...]

    @cached_property
    def ceiling(self) -> int:
        """The score plus pot at which a turn stops; 0 if that would be too high to work with.

        Under `first` it is the target, and wins. Otherwise it is a bust, and is so far beyond the
        target that no turn gets there with a chance of 1e-12, which bounds the error of a turn.
        """
        if self.ending == "first":
            return self.target
        pot = self.turn.unreachable_pot(max(HIGHEST_CEILING - self.target, 0))
        return self.target + pot if pot else 0

    @property
    def has_wipes(self) -> bool:
        return bool((self.turn.leads_to == WIPE).any())

    def has_last_turn(self, seat: int) -> bool:
        """Whether it can move once another has banked the target."""
        return self.ending == "chase" or (self.ending == "round" and seat > 0)

    def like_last_turn(self, own: Ints, other: Ints) -> tuple[Ints, Ints]:
        """The lowest scores with the same gap, which is all that matters to the best last turn."""
        drop = np.clip(np.minimum(own - bool(self.opening), other - self.target), 0, None)
        return own - drop * (other >= self.target), other - drop * (other >= self.target)

    def can_score(self) -> bool:
        least = 1 if all(self.starting_scores) else max(self.opening, 1)
        if (self.turn.banked(self.turn.reached(least)) >= least).any():
            return True
        return self.ending == "first" and bool(self.turn.reached(self.target)[-1].any())

    @cached_property
    def reached(self) -> Bools:
        """(pot, node), below the ceiling."""
        return self.turn.reached(self.ceiling)[:-1]

    @cached_property
    def scores(self) -> Ints:
        """All that a player can have while a game goes on."""
        possible, pots = np.zeros(self.ceiling + 1, bool), self.turn.banked(self.reached)
        possible[[*self.starting_scores, *([0] if self.has_wipes else [])]] = True
        for score in range(self.target):
            if possible[score]:
                possible[
                    np.minimum(score + pots[pots >= self.opening * (not score)], self.ceiling)
                ] = True
        return np.flatnonzero(possible[: None if self.has_last_turn(1) else self.target])

    @property
    def own_scores(self) -> Ints:
        """Of a player who is to move."""
        return self.scores[self.scores < self.target]

    @property
    def positions(self) -> float:
        """At most, and not many more than, a whole game has."""
        if not self.ceiling:
            return np.inf
        seats, below = len(self.starting_scores), self.reached.sum(axis=1).cumsum()
        own = float(below[self.ceiling - 1 - self.own_scores].sum())
        return (
            own * float(len(self.scores) ** (seats - 1)) * (seats if self.ending == "round" else 1)
        )

    @property
    def limits(self) -> tuple[int, int, int]:
        """For the kernels."""
        return self.ceiling, self.opening, int(self.ending == "first")
