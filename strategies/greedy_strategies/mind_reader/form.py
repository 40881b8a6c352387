"""How the game has been going lately."""

import numpy as np

from greedy_sim import Bools, Floats, Ints, OddEvenView
from greedy_strategies.mind_reader.columns import Columns, zeros

FADING = 0.95
FIRST_EDGE = 0.25
PLAYED = (-9.0, -12.0)  # Recent wins less losses at which the fall-back begins, and is complete.
OPENING = 20  # Rounds. Varying the bet costs a little, so it is done only while it shows most.
BOREDOM = 0.04  # The most risk that each repeat of a bet adds to making it once more.


class Form(Columns):
    def __init__(self, games: int) -> None:
        self.lean = zeros(games)  # The last forecast's.
        self.edge = zeros(games) + FIRST_EDGE  # How well leans have done.
        self.record = zeros(games)  # Wins less losses.
        self.bet, self.repeats = np.zeros((2, games), np.int64)  # Our last, in the opening.

    def update(self, view: OddEvenView, odd_chance: Floats) -> None:
        """Learn the last round, and note the forecast for this one."""
        if view.rounds:
            self.edge *= FADING
            self.edge += (1 - FADING) * np.where(view.their_last & 1, self.lean, -self.lean)
            self.record *= FADING
            self.record += view.last_result
        if view.rounds < OPENING:
            self.bet, self.repeats = view.my_last, (self.repeats + 1) * (view.my_last == self.bet)
        self.lean = 2 * odd_chance - 1

    def boredom(self, candidates: Ints, rng: np.random.Generator) -> Floats:
        """(candidate, game) extra risks, which break a run when another bet is nearly as good."""
        extra = BOREDOM * self.repeats * rng.random(len(self.bet))
        return np.asarray((candidates[:, None] == self.bet) * extra)

    def outplayed(self, rng: np.random.Generator) -> Bools:
        """Drawn at random, the likelier the worse the record."""
        begins, complete = PLAYED
        return np.asarray(self.record < begins + (complete - begins) * rng.random(len(self.bet)))
