"""Markov chains solved by removing one state at a time (Grassmann, Taksar and Heyman, 1985).

State reduction never subtracts, so it stays accurate where elimination does not: when games
almost never, or never, end.
"""

import numpy as np

from greedy_sim.core.arrays import Floats

ENDLESS, ROUNDS = -2, -1
"""The last two columns of `ends`."""


class Reduction:
    def __init__(self, moves: Floats, ends: Floats, states: int, reach: int, never: float) -> None:
        """`moves` is (from, to), with no step longer than `reach`. Both arrays are used up.

        `ends` is (state, figure): the chance of each way to end at once, then 0, then the rounds
        that a step takes. A way out that is less likely than `never` is none.
        """
        self._moves = moves
        self._bands = [slice(state + 1, state + reach + 1) for state in range(states)]
        self._leaving = np.ones(states)
        self.traps = np.zeros(states, bool)
        """One state in each loop that a game can never leave."""
        for state, above in enumerate(self._bands):
            onward, end, inward = moves[state, above], ends[state], moves[above, state, None]
            leaving = onward.sum() + end[:ROUNDS].sum()
            if leaving <= never:
                end[ENDLESS] = leaving = self.traps[state] = 1
            onward /= leaving
            end /= leaving
            moves[above, above] += inward * onward
            ends[above] += inward * end
            self._leaving[state] = leaving
        self.before_a_later_state = ends
        """The figures from each state, counted only until a later state is reached."""
        self.ends = self.summed(ends)[:states]

    def summed(self, figures: Floats) -> Floats:
        """(state, figure) as in `before_a_later_state`, counted to the end of the game."""
        figures = figures.copy()
        for state, above in reversed(list(enumerate(self._bands))):
            figures[state] += (self._moves[state, above, None] * figures[above]).sum(axis=0)
        return figures

    def visits(self, arrivals: Floats) -> Floats:
        """The mean number of steps from each state. An endless loop is counted once."""
        visits = np.zeros(len(self._moves))
        visits[: len(arrivals)] = arrivals
        for state, above in enumerate(self._bands):
            visits[above] += visits[state] * self._moves[state, above]
        for state, above in reversed(list(enumerate(self._bands))):
            visits[state] += (visits[above] * self._moves[above, state]).sum()
            visits[state] /= self._leaving[state]
        return visits[: len(self._bands)]
