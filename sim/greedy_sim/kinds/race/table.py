"""A stationary strategy for a race as a table."""

from collections.abc import Collection
from typing import Any

import numpy as np

from greedy_sim.core.arrays import Array, Floats
from greedy_sim.core.strategy import Mover, Table
from greedy_sim.errors import BadInput
from greedy_sim.kinds.race.rules import Race, SpelledOut
from greedy_sim.kinds.race.view import RaceView
from greedy_sim.solvers.race.plans import Plans


class RaceTable(Mover, Table):
    def __init__(self, race: Race, plans: Plans, facts: Collection[str] | None = None) -> None:
        """`facts` are those that it may depend on, if that is known."""
        self.race, self.rules, self.plans, self.facts = race, race.rules, plans, facts

    def meet(self, explored: SpelledOut) -> None:
        """A solution from another run has that run's turn, which must be this one's."""
        mine, theirs = self.race.track.states, explored.rules.track.states
        if mine is not theirs and (mine.edges, mine.moves) != (theirs.edges, theirs.moves):
            raise BadInput("the game's turn has changed since it was solved; solve again.")
        self.race, self.rules = explored.rules, explored.rules.rules

    def prepare(self, rules: Any) -> None:
        _ = self.plans.ends  # Worked out once here, to travel with the table.

    def _chances(self, view: RaceView) -> Floats:
        """(row, place among all its node's moves)"""
        return self.plans.chances_at(*self.race.in_steps(view, not self.plans.ignores_seat))

    def move(self, view: RaceView) -> Floats:
        chances, (barren,) = self._chances(view), (view.menu & 1).nonzero()
        places = self.plans.course.turn.places[view.menu[barren] >> 1, 1]
        chances[barren] = np.take_along_axis(chances[barren], places, axis=1) * (places >= 0)
        return chances

    mixes = move

    def hold(self, view: RaceView) -> Array:
        """Whether it banks, or the chance of that, for a strategy that consults a solution."""
        places = self.plans.course.turn.bank_places[view.node]
        banks = self._chances(view)[np.arange(len(places)), places] * (places >= 0)
        return np.asarray(banks == 1 if np.isin(banks, (0, 1)).all() else banks)

    def behaviour(self) -> str:
        return self.plans.behaviour()
