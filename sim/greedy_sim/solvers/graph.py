"""Every reachable position of a game, as arrays."""

from functools import cached_property
from itertools import chain
from typing import Any

import numpy as np

from greedy_sim.core.arrays import Array, Floats, Ints
from greedy_sim.core.lottery import Lottery


def objects(items: Any) -> Array:
    """numpy would otherwise take tuples apart."""
    return np.fromiter(items, object, len(items))


def starts_of(counts: Array) -> Ints:
    return np.concatenate([[0], np.cumsum(counts)]).astype(np.int32)


class Graph:
    """Position 0 is the start. A choice is one move in one position, numbered in order.

    `leads_to` has a code for each outcome of each choice: twice the next position, plus 1 if the
    turn passes; or below 0, minus an ending. Most choices share a few lists of moves and weights.
    """

    def __init__(
        self,
        positions: list[Any],
        move_lists: list[tuple[Any, ...]],
        list_of: Ints,
        patterns: list[tuple[Any, ...]],
        pattern_of: Ints,
        leads_to: Ints,
    ) -> None:
        """`list_of` numbers each position's moves, and `pattern_of` each choice's weights."""
        self.positions, self.move_lists = objects(positions), objects(move_lists)
        self.list_of, self.pattern_of, self.leads_to = list_of, pattern_of, leads_to
        self.move_counts = np.array([len(moves) for moves in self.move_lists], np.int32)[
            self.list_of
        ]
        self.first_choice = starts_of(self.move_counts)
        self._widths = np.array([len(weights) for weights in patterns], np.int32)
        self._first_chance = starts_of(self._widths)
        weights = np.fromiter(chain.from_iterable(patterns), float)
        sums = np.add.reduceat(weights, self._first_chance[:-1])
        self._chances = weights / sums.repeat(self._widths)
        self.first_outcome = starts_of(self._widths[self.pattern_of])

    def __len__(self) -> int:
        return len(self.positions)

    @cached_property
    def number_of(self) -> dict[Any, int]:
        return {position: number for number, position in enumerate(self.positions)}

    def moves_at(self, at: Any) -> Any:
        return self.move_lists[self.list_of[at]]

    def chances(self) -> Floats:
        """Of each outcome."""
        shift = self._first_chance[self.pattern_of] - self.first_outcome[:-1]
        places = shift.repeat(np.diff(self.first_outcome))
        places += np.arange(len(places), dtype=np.int32)
        return np.asarray(self._chances.take(places))

    @cached_property
    def _lottery(self) -> Lottery:
        places = np.arange(len(self._chances)) - self._first_chance[:-1].repeat(self._widths)
        return Lottery(places, self._chances, self._widths)

    def draw(self, choices: Ints, chance: np.random.Generator) -> Ints:
        """The code of one outcome of each choice."""
        outcomes = self.first_outcome.take(choices)
        outcomes += self._lottery.draw(self.pattern_of.take(choices), chance)
        return self.leads_to.take(outcomes)
