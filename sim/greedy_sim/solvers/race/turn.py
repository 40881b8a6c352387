"""One turn of a race as arrays, and what can be told from it alone."""

import graphlib
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from greedy_sim.core.arrays import Array, Bools, Floats, Ints
from greedy_sim.core.lottery import Lottery
from greedy_sim.solvers.graph import starts_of

BANK, WIPE, BUST = -1, -2, -3
"""In place of the node that an edge leads to."""
NEGLIGIBLE = 1e-12
_MOST_IDLE_MOVES = 5_000


@dataclass(eq=False)
class Turn:
    """A node is a state of the turn, a choice one of its moves, and an edge one outcome of that."""

    starts: Ints
    start_chances: Floats
    first_choice: Ints
    first_edge: Ints
    leads_to: Ints
    gains: Ints
    chances: Floats

    def __post_init__(self) -> None:
        self.nodes = len(self.first_choice) - 1
        self.node_of = np.arange(self.nodes).repeat(np.diff(self.first_choice))
        self._origin = self.node_of.repeat(np.diff(self.first_edge))
        self._goes_on = self.leads_to >= 0
        self._is_idle = self._goes_on & (self.gains == 0)
        banks = self._all((self.leads_to == BANK) & (self.gains == 0))
        self.only_banks = (
            banks & np.logical_or.reduceat(~banks, self.first_choice[:-1])[self.node_of]
        )
        """By choice: whether it is withheld while the pot would score nothing."""

    @cached_property
    def places(self) -> Ints:
        """(node, whether the pot is barren, n): the place of the nth move on offer, or else -1."""
        places = np.full((self.nodes, 2, np.diff(self.first_choice).max()), -1)
        for node, withheld in enumerate(np.split(self.only_banks, self.first_choice[1:-1])):
            places[node, 0, : len(withheld)] = range(len(withheld))
            places[node, 1, : (~withheld).sum()] = np.flatnonzero(~withheld)
        return places

    def _all(self, edges: Bools) -> Bools:
        return np.asarray(np.logical_and.reduceat(edges, self.first_edge[:-1]))

    def _most(self, after: Floats) -> Floats:
        """By node: the highest mean of a figure for each edge."""
        means = np.add.reduceat(self.chances * after, self.first_edge[:-1])
        return np.asarray(np.maximum.reduceat(means, self.first_choice[:-1]))

    @cached_property
    def lottery(self) -> Lottery:
        """By choice: one of its edges."""
        return Lottery(np.arange(len(self.chances)), self.chances, np.diff(self.first_edge))

    @cached_property
    def choices(self) -> Ints:
        """Like `places`, but numbered through the whole turn."""
        return (self.first_choice[:-1, None, None] + self.places).astype(np.int32)

    @cached_property
    def has_a_choice(self) -> Bools:
        """(node, whether the pot is barren)"""
        return np.asarray((self.places >= 0).sum(axis=2) > 1)

    def begin(self, turns: int, rng: np.random.Generator) -> Ints:
        if len(self.starts) == 1:
            return self.starts.repeat(turns)
        return rng.choice(self.starts, turns, p=self.start_chances)

    @cached_property
    def bank_places(self) -> Ints:
        """By node: the place of a move that does nothing but bank, or else -1."""
        places, (banks,) = np.full(self.nodes, -1), self.only_banks.nonzero()
        places[self.node_of[banks]] = banks - self.first_choice[self.node_of[banks]]
        return places

    def stalling_choice(self) -> int | None:
        """One that can be part of going round for ever with no gain."""
        stays = np.ones(self.nodes, bool)
        while True:
            choices = self._all(self._is_idle & stays[np.maximum(self.leads_to, 0)])
            if (stays == (stays := np.logical_or.reduceat(choices, self.first_choice[:-1]))).all():
                return int(choices.argmax()) if stays.any() else None

    @cached_property
    def idle_moves(self) -> int | None:
        """So many in a row cannot all gain nothing, to any precision; None if that is too many."""
        stays: Floats = np.ones(self.nodes)
        for moves in range(_MOST_IDLE_MOVES):
            stays = self._most(self._is_idle * stays[np.maximum(self.leads_to, 0)])
            if stays.max() < 1e-16:
                return moves + 1
        return None

    def pot_chances(self, most: int) -> Floats:
        """By pot: the best chance of reaching it. It stops at the first that is negligible."""
        chance = np.ones((most + 1, self.nodes + 1))  # Of so much more. The last is for an ending.
        chance[1:], after = 0, np.where(self._goes_on, self.leads_to, self.nodes)
        for pot in range(1, most + 1 if self.idle_moves else 0):
            cells = np.maximum(pot - self.gains, 0) * (self.nodes + 1) + after
            for _ in range(self.idle_moves or 0):
                before, chance[pot, :-1] = chance[pot, :-1].copy(), self._most(chance.take(cells))
                if (chance[pot, :-1] <= before * (1 + 1e-9)).all():
                    break
            if self.start_chances @ chance[pot, self.starts] < NEGLIGIBLE:
                return chance[: pot + 1, self.starts] @ self.start_chances
        return np.ones(1)

    def reached(self, highest: int) -> Bools:
        """(pot, node): what a turn can come to. The last row is for that pot or more."""
        met = np.zeros((highest + 1, self.nodes), bool)
        met[0, self.starts] = True
        for pot, row in enumerate(met):
            new = row.copy()
            while new.any():
                before, edges = row.copy(), np.flatnonzero(self._goes_on & new[self._origin])
                met[np.minimum(pot + self.gains[edges], highest), self.leads_to[edges]] = True
                new = row & ~before
        return met

    def onward(self, ceiling: int) -> Any:
        """A sparse matrix: the chance of coming to each (pot, node) by each (pot, node, place)."""
        from scipy import sparse

        choices, width = np.arange(len(self.node_of)), self.places.shape[2]
        places = (choices - self.first_choice[self.node_of]).repeat(np.diff(self.first_edge))
        pots, edges = (
            self._goes_on & (np.arange(ceiling)[:, None] + self.gains < ceiling)
        ).nonzero()
        after = (pots + self.gains[edges]) * self.nodes + self.leads_to[edges]
        before = (pots * self.nodes + self._origin[edges]) * width + places[edges]
        shape = ceiling * self.nodes, ceiling * self.nodes * width
        return sparse.csr_array((self.chances[edges], (after, before)), shape)

    def banked(self, reached: Bools) -> Ints:
        """The pots that can be banked from there."""
        edges = np.flatnonzero(self.leads_to == BANK)
        pots, edge = reached[:, self._origin[edges]].nonzero()
        return np.unique(pots + self.gains[edges][edge])

    @cached_property
    def arrays(self) -> tuple[tuple[Ints, ...], tuple[Floats, Floats]]:
        """For the kernels, which have no use for busts."""
        kept = self.leads_to != BUST
        first_edge = starts_of(np.add.reduceat(kept * 1, self.first_edge[:-1]))
        whole = self.starts, self.first_choice, first_edge, self.leads_to[kept], self.gains[kept]
        numbers = (*whole, self.only_banks, *self._groups())
        return tuple(one.astype(np.int32) for one in numbers), (
            self.start_chances,
            self.chances[kept],
        )

    def _groups(self) -> tuple[Array, Array, Array]:
        """The nodes in order, where each group of them starts, and whether it is a cycle.

        A move that gains nothing leads to its own group or to an earlier one.
        """
        from scipy.sparse import coo_array, csgraph

        steps = self._origin[self._is_idle], self.leads_to[self._is_idle]
        matrix = coo_array((np.ones(len(steps[0])), steps), (self.nodes,) * 2)
        count, group_of = csgraph.connected_components(matrix, connection="strong")
        sorter, cycles = (
            graphlib.TopologicalSorter(dict.fromkeys(range(count), ())),
            np.zeros(count, bool),
        )
        for origin, after in np.unique(group_of[np.array(steps)], axis=1).T.tolist():
            if origin == after:
                cycles[origin] = True
            else:
                sorter.add(origin, after)
        rank = np.argsort(groups := list(sorter.static_order()))[group_of]
        return rank.argsort(kind="stable"), starts_of(np.bincount(rank)), cycles[groups]
