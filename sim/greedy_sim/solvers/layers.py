"""A game's graph as sparse matrices, with one layer of positions for each seat that can move."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from scipy import sparse

from greedy_sim.core.arrays import Array, Bools, Floats
from greedy_sim.core.scoreboard import UNFINISHED, Tally, by_seat
from greedy_sim.solvers.chains import Chain, reached
from greedy_sim.solvers.graph import Graph

Picks = Any
"""A sparse (position, choice) matrix with the chance that a seat makes each choice."""


class Layers:
    """State `layer * size + position` is that position with that layer's seat to move."""

    def __init__(self, graph: Graph, players: int) -> None:
        self.graph, self.players, self.size = graph, players, len(graph)
        codes, chances, choices = graph.leads_to, graph.chances(), len(graph.pattern_of)
        over = codes < 0
        ended = np.concatenate([[0], over.cumsum(dtype=np.int32)])[graph.first_outcome].astype(
            np.int32
        )
        self.endings, kind = np.unique(-codes[over], return_inverse=True)
        shape = choices, len(self.endings)
        self.ends = sparse.csr_array((chances[over], kind.astype(np.int32), ended), shape)
        """(choice, ending): its chance of ending the game in each way."""
        codes = codes[~over]
        columns = (codes >> 1) + (codes & 1) * np.int32(self.size)
        shape = choices, 2 * self.size
        self.onward = sparse.csr_array(
            (chances[~over], columns, graph.first_outcome - ended), shape
        )
        """(choice, position): in the mover's own layer, and then in the next."""
        self.onward.sum_duplicates()
        self.ending = self.ends @ np.ones(len(self.endings))
        self.passing = self.onward @ np.repeat([0.0, 1.0], self.size)
        self.position_of = np.arange(self.size, dtype=np.int32).repeat(graph.move_counts)

    def picks(self, chosen: Array) -> Picks:
        """From one choice for each position, or from a mask of choices, all made alike."""
        choices = np.flatnonzero(chosen) if chosen.dtype == bool else chosen
        counts = np.bincount(self.position_of[choices], minlength=self.size)
        parts = (
            1 / counts.repeat(counts),
            choices.astype(np.int32),
            np.append(0, counts.cumsum()).astype(np.int32),
        )
        return sparse.csr_array(parts, (self.size, len(self.position_of)))

    def picks_of(self, table: Any) -> Picks:
        """Without a table, or for `random`, every choice."""
        if table is None or table.places is None:
            return self.picks(np.ones(len(self.position_of), bool))
        return self.picks(self.graph.first_choice[:-1] + table.places)

    def moves(self, picks: Sequence[Picks]) -> Any:
        """(state, state), with these picks in each layer."""
        states, parts = self.players * self.size, []
        for layer, one in enumerate(picks):
            rows = self.onward[one.indices] if one.nnz == self.size else one @ self.onward
            rows.indices += layer * self.size
            if layer == self.players - 1:  # The turn passes to the first layer again.
                rows.indices -= (rows.indices >= states) * np.int32(states)
            parts.append(
                sparse.csr_array((rows.data, rows.indices, rows.indptr), (self.size, states))
            )
        return sparse.vstack(parts, format="csr")

    def chain(self, picks: Sequence[Picks]) -> Chain:
        return Chain(self.moves(picks), np.concatenate([one @ self.ending for one in picks]))

    def stuck(self, tables: Sequence[Any]) -> Bools:
        """(seat, position): where a game between these can never end."""
        return self.chain([self.picks_of(table) for table in tables]).stuck.reshape(-1, self.size)

    def positions_met(self, table: Any) -> Bools:
        """Where the table can come to move, from any seat and against anyone."""
        moves = self.moves([self.picks_of(table), *[self.picks_of(None)] * (self.players - 1)])
        met = np.zeros(moves.shape[0], bool)
        met[reached(moves, np.arange(self.players) * self.size)] = True
        return met[: self.size]

    def visits(self, picks: Sequence[Picks], first_layers: Sequence[int]) -> tuple[Floats, Floats]:
        """(layer, position): the moves made in a game, and its chance of getting stuck there.

        The game starts in any of the `first_layers` alike.
        """
        moves, starts = self.moves(picks), np.array(first_layers) * self.size
        ending = np.concatenate([one @ self.ending for one in picks])
        met = np.sort(reached(moves, starts))
        number, rows = np.zeros(len(ending), np.int32), moves[met]  # Often a small part.
        number[met] = np.arange(len(met))
        inner = rows.data, number.take(rows.indices), rows.indptr
        chain = Chain(sparse.csr_array(inner, (len(met),) * 2), ending[met])
        blocks, found = (
            met.searchsorted(np.arange(self.players + 1) * self.size),
            np.zeros((2, len(ending))),
        )
        found[:, met] = chain.visits(np.isin(met, starts) / len(starts), blocks.tolist())
        return found[0].reshape(-1, self.size), found[1].reshape(-1, self.size)

    def tally(self, tables: Sequence[Any]) -> Tally:
        picks = [self.picks_of(table) for table in tables]
        visits, stuck = self.visits(picks, [0])
        endings, turns = {UNFINISHED: min(float(stuck.sum()), 1.0)}, 1.0
        for seat, (one, often) in enumerate(zip(picks, visits, strict=True)):
            made = often @ one
            turns += float(made @ self.passing)
            seen = by_seat(self.endings, seat, self.players).tolist()
            for ending, chance in zip(seen, (made @ self.ends).tolist(), strict=True):
                endings[ending] = min(endings.get(ending, 0) + chance, 1.0)
        rounds = turns if self.players > 1 else float(visits.sum())
        return Tally(endings, np.inf if endings[UNFINISHED] else rounds)
