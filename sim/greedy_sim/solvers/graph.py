"""Every reachable position of a game, as arrays."""

from dataclasses import dataclass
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


def spans(firsts: Ints, counts: Ints) -> tuple[Ints, Ints]:
    """For runs of numbers: the run that each belongs to, and the number."""
    whose = np.arange(len(counts), dtype=np.int32).repeat(counts)
    return whose, np.arange(len(whose), dtype=np.int32) + (firsts - starts_of(counts)[:-1])[whose]


@dataclass(eq=False)
class Menus:
    """Where moves are chosen. A choice is one move in one position, numbered in order."""

    positions: Array
    move_lists: Array
    list_of: Ints
    """The number of each position's list of moves."""

    def __post_init__(self) -> None:
        lengths = np.array([len(moves) for moves in self.move_lists], np.int32)
        self.move_counts = lengths[self.list_of]
        self.first_choice = starts_of(self.move_counts)
        self.choices = int(self.first_choice[-1])

    def __len__(self) -> int:
        return len(self.positions)

    def moves_at(self, at: Any) -> Any:
        return self.move_lists[self.list_of[at]]

    def by_place(self, figures: Floats, at: Ints, padding: float = 0.0) -> Floats:
        """(row, place), from a figure for each choice."""
        places = np.arange(self.move_counts[at].max(initial=1))
        found = figures.take(self.first_choice[at, None] + places, mode="clip")
        return np.where(places < self.move_counts[at, None], found, padding)


@dataclass(eq=False)
class Graph(Menus):
    """After the last choice comes the deal, whose outcomes are the ways that a game begins. Most
    choices share a few lists of weights."""

    patterns: list[list[float]]
    pattern_of: Ints
    """The number of each choice's weights."""
    leads_to: Ints
    """For each outcome of each choice: twice the next position, plus 1 if the turn passes; or
    below 0, minus an ending."""
    payments: Floats | None = None
    """(payment, seat from the mover), in a game for points. The first is nothing."""
    paid: Ints | None = None
    """The number of each outcome's payment."""

    def __post_init__(self) -> None:
        super().__post_init__()
        self.deal = self.choices
        self._widths = np.array([len(weights) for weights in self.patterns], np.int32)
        self._first_chance = starts_of(self._widths)
        weights = np.fromiter(chain.from_iterable(self.patterns), float)
        sums = np.add.reduceat(weights, self._first_chance[:-1])
        self._chances = weights / sums.repeat(self._widths)
        self.first_outcome = starts_of(self._widths[self.pattern_of])

    def outcomes_of(self, choices: Ints) -> tuple[Ints, Ints, Floats]:
        """For all their outcomes: the place of its choice among these, its number and chance."""
        patterns = self.pattern_of[choices]
        widths = self._widths[patterns]
        whose = np.arange(len(choices), dtype=np.int32).repeat(widths)
        within = np.arange(len(whose), dtype=np.int32) - starts_of(widths)[whose]
        chances = self._chances[self._first_chance[patterns][whose] + within]
        return whose, self.first_outcome[choices][whose] + within, chances

    @cached_property
    def _lottery(self) -> Lottery:
        places = np.arange(len(self._chances)) - self._first_chance[:-1].repeat(self._widths)
        return Lottery(places, self._chances, self._widths)

    @property
    def arrays(self) -> tuple[Any, ...]:
        """For a kernel. In a game for wins, the last of the numbers and the payments are empty."""
        paid = () if self.paid is None else self.paid
        numbers = self.first_choice, self.pattern_of, self.first_outcome, self.leads_to, paid
        payments = np.asarray([[]] if self.payments is None else self.payments, float)
        return tuple(np.asarray(one, np.int32) for one in numbers), payments, self._lottery.arrays

    def draw(self, choices: Ints, chance: np.random.Generator) -> Ints:
        """The number of one outcome of each choice."""
        outcomes = self.first_outcome.take(choices)
        outcomes += self._lottery.draw(self.pattern_of.take(choices), chance)
        return outcomes

    def deals(self, games: int, chance: np.random.Generator) -> Ints:
        if self.first_outcome[self.deal] + 1 == len(self.leads_to):
            return np.full(games, self.first_outcome[self.deal])
        return self.draw(np.full(games, self.deal), chance)
