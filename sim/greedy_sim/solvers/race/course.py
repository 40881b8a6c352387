"""How a race is scored and ended, and which scores it can come to."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from greedy_sim.core.arrays import Bools, Floats, Ints
from greedy_sim.solvers.race.turn import NEGLIGIBLE, WIPE, Turn

ENDINGS = ("first", "bank", "round", "chase")
HIGHEST_CEILING, _HIGHEST_WITH_WIPES = 2_000, 500
_MOST_WORK = 3e11  # Pairs of scores, times pots, times outcomes.


@dataclass(eq=False)
class Course:
    turn: Turn
    target: int
    opening: int
    ending: str
    starting_scores: tuple[int, ...]

    @cached_property
    def _pot_chances(self) -> Floats:
        return self.turn.pot_chances(max(HIGHEST_CEILING - self.target, 0))

    @cached_property
    def ceiling(self) -> int:
        """The score plus pot at which a turn stops; 0 if that would be too high to work with.

        Under `first` it is the target, and wins. Otherwise it is a bust, and is so far beyond the
        target that no turn gets there with a chance of 1e-12, which bounds the error of a turn.
        """
        if self.ending == "first":
            return self.target
        if self._pot_chances[-1] >= NEGLIGIBLE:
            return 0
        return self.target + len(self._pot_chances) - 1

    @cached_property
    def far_ahead(self) -> int:
        """A table plays alike against all scores from here up. To get here and then be caught takes
        two turns that each have a chance below 1e-6, so that too is an error below 1e-12."""
        if not self.has_last_turn(1):
            return self.target - 1
        return self.target + int((self._pot_chances**2 < NEGLIGIBLE).argmax())

    @cached_property
    def deciders(self) -> Ints:
        """By mover: the seat whose reaching the target ends the game after that turn. It is -1 if
        there is none, and the number of seats if it may be anyone."""
        seats = np.arange(count := len(self.starting_scores), dtype=np.int32)
        if self.ending == "round":
            return np.where(seats == count - 1, np.int32(count), np.int32(-1))
        return np.roll(seats, -1) if self.ending == "chase" else seats

    def is_over(self, scores: Any, mover: int) -> Any:
        """After a turn, from the scores by seat, each a number or an array."""
        decider = self.deciders[mover]
        score = np.max(scores, axis=0) if decider == len(scores) else scores[decider]
        return (score >= self.target) & (decider >= 0)

    @property
    def facts_of_the_ending(self) -> tuple[str, ...]:
        """What a choice depends on under this ending, besides the scores and the turn."""
        return {"round": ("last_turn", "seat"), "chase": ("last_turn",)}.get(self.ending, ())

    def scores_to_tell_apart(self, scores: Ints) -> Ints:
        """For a strategy that ignores its score. With an opening, it matters if that is 0."""
        return np.union1d(scores[:1], scores[scores > 0][:1]) if self.opening else scores[:1]

    def kind_of_score(self, scores: Ints) -> Ints:
        """Turns that are played alike from scores of one kind gain the same, to within 1e-12."""
        if self.ending == "first":
            return scores
        return np.minimum(scores, int(bool(self.opening) or self.has_wipes))

    def others_to_tell_apart(self, scores: Ints, sees_last_turn: bool) -> Ints:
        """For a strategy that ignores the others' scores."""
        past_the_target = scores[scores >= self.target][:1]
        return np.union1d(scores[:1], past_the_target) if sees_last_turn else scores[:1]

    def is_barren(self, score: Any, pot: Any) -> Any:
        """Whether the pot would score nothing. Numbers or arrays."""
        return (pot == 0) | ((score == 0) & (pot < self.opening))

    @cached_property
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
    def onward(self) -> Any:
        return self.turn.onward(self.ceiling)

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
    def others_scores(self) -> Ints:
        """Those that a table tells apart."""
        return self.scores[: self.scores.searchsorted(self.far_ahead) + 1]

    @property
    def why_unsolvable(self) -> str:
        """Or "" if it has exact answers."""
        if (seats := len(self.starting_scores)) > 2:
            return f"a race has them for two seats, not {seats}"
        if not self.ceiling or not self.turn.idle_moves:
            return "a turn can go on too long with too little risk"
        if self.has_wipes and self.target > _HIGHEST_WITH_WIPES:
            return "the race is too large to solve with its wipes; lower --target"
        others = self.ceiling + 1 if self.has_last_turn(1) else self.target
        work = self.target * others * self.ceiling * len(self.turn.chances)
        if self.ceiling > HIGHEST_CEILING or work * (1 + 10 * self.has_wipes) > _MOST_WORK:
            return "the race is too large to solve; lower --target"
        return ""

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

    @cached_property
    def layout(self) -> Ints:
        """For the kernel: a node's values at a total are in the row `first + (total & mask)`.

        Only a node that a gain leads to needs more than the one total that is being worked on.
        """
        turn, masks = self.turn, np.zeros(self.turn.nodes + 1, np.int64)
        span = 2 ** int(min(turn.gains.max(), self.ceiling)).bit_length()
        masks[turn.leads_to[(turn.leads_to >= 0) & (turn.gains > 0)]] = span - 1
        return np.array([self.ceiling + 2 + np.append(0, np.cumsum(masks[:-1] + 1)), masks])

    @property
    def limits(self) -> tuple[int, int, int]:
        """For the kernels."""
        return self.ceiling, self.opening, int(self.ending == "first")
