"""Who sees what in each position, and so how the seats' own moves make up a joint choice."""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from greedy_sim.core.arrays import Array, Floats, Ints
from greedy_sim.solvers.graph import Graph, Menus


class Reply(NamedTuple):
    """One seat's best play against the others'. Only that seat's entries mean anything."""

    worth: float
    """At the start of a game."""
    places: Ints
    """By sight: the place of the best move."""
    worths: Floats
    """By option: what is still to come after it, given that the sight has arisen."""


class Sights(Menus):
    """Its positions are sights, each of one seat. An option is one of a sight's moves.

    The graph's choices in a position run through its movers' moves, the last seat's fastest.
    """

    def __init__(
        self, graph: Graph, sight_of: Ints, sights: Array, move_lists: Array, list_of: Ints
    ) -> None:
        """`sight_of` is (seat, position), and -1 where the seat does not move."""
        super().__init__(sights, move_lists, list_of)
        self.graph, self.sight_of, self.seats = graph, sight_of, len(sight_of)
        self.seat_of = np.zeros(len(sights), np.int8)
        for seat, own in enumerate(sight_of):
            self.seat_of[own[own >= 0]] = seat
        self.widths = np.where(sight_of < 0, 1, self.move_counts[sight_of]).astype(np.int32)
        """(seat, position): how many moves it has."""
        self.strides = (self.widths[::-1].cumprod(axis=0)[::-1] // self.widths).astype(np.int32)

    @cached_property
    def owners(self) -> Ints:
        """By option: its sight."""
        return np.arange(len(self), dtype=np.int32).repeat(self.move_counts)

    @cached_property
    def option_of(self) -> Ints:
        """(seat, choice). Where it has nothing to decide, that is one past the last option."""
        at = np.arange(len(self.graph), dtype=np.int32).repeat(self.graph.move_counts)
        within = np.arange(len(at), dtype=np.int32) - self.graph.first_choice[at]
        return np.array(
            [
                np.where(
                    widths[at] > 1,
                    self.first_choice[sights[at]] + within // strides[at] % widths[at],
                    self.choices,
                )
                for sights, widths, strides in zip(
                    self.sight_of, self.widths, self.strides, strict=True
                )
            ],
            np.int32,
        )

    def joint(self, seating: Sequence[Floats | None]) -> Floats:
        """By choice, from each seat's chance of each option. A seat with None is left out."""
        joint = np.ones(self.graph.choices)
        for chances, options in zip(seating, self.option_of, strict=True):
            if chances is not None:
                joint *= np.append(chances, 1.0)[options]
        return joint

    def shows_the_position(self, seat: int) -> bool:
        """Wherever the seat has something to decide."""
        deciding = self.sight_of[seat, self.widths[seat] > 1]
        return bool(np.bincount(deciding).max(initial=0) <= 1)

    def evenly(self) -> Floats:
        return 1 / self.move_counts[self.owners]

    def surely(self, places: Ints) -> Floats:
        chances = np.zeros(self.choices)
        chances[self.first_choice[:-1] + places] = 1
        return chances
