"""A game's graph as sparse matrices, with one layer of positions for each seat that can move."""

import copy
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple, Self

import numpy as np
from scipy import sparse
from scipy.sparse import csgraph

from greedy_sim.core.arrays import Array, Bools, Floats
from greedy_sim.core.scoreboard import UNFINISHED, Tally, best_totals, by_seat, shares_of
from greedy_sim.solvers.chains import Chain, reached
from greedy_sim.solvers.graph import Graph, starts_of
from greedy_sim.solvers.leads import endings_by_points

_OUTCOMES_AT_ONCE = 2_000_000

Picks = Any
"""A sparse (position, choice) matrix with the chance that a seat makes each choice."""


class Choices(NamedTuple):
    """What follows each of some choices."""

    onward: Any
    """(choice, position): in the mover's own layer, and then in the next."""
    ends: Any
    """(choice, ending): its chance of ending the game in each way."""
    pays: Floats
    """(choice, seat from the mover): the mean payoff, less that of an endless game."""

    def rewards(self, layer: int, aim: Floats) -> Floats:
        """To someone who counts each layer's payoff by its number in `aim`."""
        return np.asarray((self.pays * np.roll(aim, -layer)).sum(axis=1))

    def after(self, layer: int, values: Floats) -> Floats:
        """The mean of (layer, position) values, one move on."""
        return np.asarray(self.onward @ values[[layer, (layer + 1) % len(values)]].ravel())


class Layers:
    """State `layer * size + position` is that position with that layer's seat to move."""

    def __init__(
        self, graph: Graph, players: int, if_endless: float, sign: int = 1, seats: int = 0
    ) -> None:
        """`sign` is -1 if the fewest points win. If no turn ever passes, as when positions say who
        moves, one layer serves any number of `seats`."""
        self.graph, self.players, self.size = graph, players, len(graph)
        self.seats = seats or players
        self.if_endless, self.sign = if_endless, sign
        self.endings = -np.unique(graph.leads_to[graph.leads_to < 0])[::-1]
        self.deal = self._choices(graph.deal, graph.deal + 1)
        self._offer(self._choices(0, graph.deal), graph.move_counts)

    def _offer(self, choices: Choices, counts: Array) -> None:
        self.choices, self.first_choice = choices, starts_of(counts)[:-1]
        self.ending = self.choices.ends @ np.ones(len(self.endings))
        self.passing = self.choices.onward @ np.repeat([0.0, 1.0], self.size)
        self.position_of = np.arange(self.size, dtype=np.int32).repeat(counts)

    def narrowed(self, mixing: Any, counts: Array) -> Self:
        """With so many new choices in each position. `mixing` is (new choice, old)."""
        layers = copy.copy(self)
        layers._offer(Choices._make(mixing @ one for one in self.choices), counts)
        return layers

    def _choices(self, first: int, last: int) -> Choices:
        """A part at a time, into arrays of the final size, which is most of the memory needed."""
        graph, bounds = self.graph, self.graph.first_outcome[first : last + 1]
        going_on = int(np.count_nonzero(graph.leads_to[bounds[0] : bounds[-1]] >= 0))
        chances, columns = np.empty(going_on), np.empty(going_on, np.int32)
        widths, ends = np.zeros(last - first, np.int32), []
        pays, filled = np.zeros((last - first, self.seats)), 0
        cuts = bounds.searchsorted(np.arange(bounds[0], bounds[-1], _OUTCOMES_AT_ONCE)[1:])
        for rows in filter(len, np.split(np.arange(last - first), cuts)):
            whose, outcomes, chance = graph.outcomes_of(first + rows)
            codes = graph.leads_to[outcomes]
            over, on = codes < 0, codes[codes >= 0]
            part = slice(filled, filled := filled + len(on))
            chances[part], columns[part] = chance[~over], (on >> 1) + (on & 1) * self.size
            widths[rows] = np.bincount(whose[~over], minlength=len(rows))
            cells = whose[over], self.endings.searchsorted(-codes[over])
            ends.append(sparse.csr_array((chance[over], cells), (len(rows), len(self.endings))))
            if graph.payments is not None and graph.paid is not None:
                for seat, points in enumerate(graph.payments.T):
                    paid = chance * points[graph.paid[outcomes]]
                    pays[rows, seat] = np.bincount(whose, paid, len(rows))
        onward = sparse.csr_array(
            (chances, columns, starts_of(widths)), (len(widths), 2 * self.size)
        )
        onward.sum_duplicates()
        all_ends = sparse.vstack(ends, format="csr")
        if graph.payments is None:
            winners = self.endings[:, None] >> np.arange(self.seats) & 1
            pays = all_ends @ (winners / np.bitwise_count(self.endings)[:, None] - self.if_endless)
        return Choices(onward, all_ends, pays)

    def picks(self, chosen: Array) -> Picks:
        """From one choice for each position, or from a weight or a mask for each choice."""
        by_weight = chosen.dtype.kind in "bf"
        choices = np.flatnonzero(chosen) if by_weight else chosen
        weights = chosen[choices].astype(float) if by_weight else np.ones(len(choices))
        whose = self.position_of[choices]
        chances = weights / np.bincount(whose, weights, self.size)[whose]
        starts = starts_of(np.bincount(whose, minlength=self.size))
        shape = self.size, len(self.position_of)
        return sparse.csr_array((chances, choices.astype(np.int32), starts), shape)

    def any_choice(self) -> Picks:
        return self.picks(np.ones(len(self.position_of), bool))

    def moves(self, picks: Sequence[Picks]) -> Any:
        """(state, state), with these picks in each layer."""
        states, parts, onward = self.players * self.size, [], self.choices.onward
        for layer, one in enumerate(picks):
            rows = onward[one.indices] if one.nnz == self.size else one @ onward
            rows.indices += layer * self.size
            if layer == self.players - 1:  # The turn passes to the first layer again.
                rows.indices -= (rows.indices >= states) * np.int32(states)
            parts.append(
                sparse.csr_array((rows.data, rows.indices, rows.indptr), (self.size, states))
            )
        return sparse.vstack(parts, format="csr")

    def chain(self, picks: Sequence[Picks]) -> Chain:
        return Chain(self.moves(picks), np.concatenate([one @ self.ending for one in picks]))

    def has_circles(self) -> bool:
        """Whether a position can come round again."""
        moves = self.moves([self.any_choice()] * self.players)
        parts = csgraph.connected_components(moves, connection="strong")[0]
        return bool(parts < moves.shape[0] or moves.diagonal().any())

    def stuck(self, picks: Sequence[Picks]) -> Bools:
        """(layer, position): where a game can never end."""
        return self.chain(picks).stuck.reshape(-1, self.size)

    def arrivals(self, first_layers: Sequence[int]) -> Floats:
        """By state: the chance of starting there, if these layers take turns to be first."""
        arrivals, dealt = np.zeros((self.players, self.size)), self.deal.onward.toarray()
        for layer in first_layers:
            arrivals[layer] += dealt[0, : self.size]
            arrivals[(layer + 1) % self.players] += dealt[0, self.size :]
        return arrivals.ravel() / len(first_layers)

    def positions_met(self, picks: Picks) -> Bools:
        """Where a player can come to move, from any seat and against anyone."""
        moves = self.moves([picks, *[self.any_choice()] * (self.players - 1)])
        met = np.zeros(moves.shape[0], bool)
        met[reached(moves, np.flatnonzero(self.arrivals(range(self.players))))] = True
        return met[: self.size]

    def visits(self, picks: Sequence[Picks], first_layers: Sequence[int]) -> tuple[Floats, Floats]:
        """(layer, position): the moves made in a game, and its chance of getting stuck there."""
        moves, arrivals = self.moves(picks), self.arrivals(first_layers)
        ending = np.concatenate([one @ self.ending for one in picks])
        met = np.sort(reached(moves, np.flatnonzero(arrivals)))
        number, rows = np.zeros(len(ending), np.int32), moves[met]  # Often a small part.
        number[met] = np.arange(len(met))
        inner = rows.data, number.take(rows.indices), rows.indptr
        chain = Chain(sparse.csr_array(inner, (len(met),) * 2), ending[met])
        blocks = met.searchsorted(np.arange(self.players + 1) * self.size).tolist()
        found = np.zeros((2, len(ending)))
        found[:, met] = chain.visits(arrivals[met], blocks)
        return found[0].reshape(-1, self.size), found[1].reshape(-1, self.size)

    def rounds(self, picks: Sequence[Picks]) -> Iterator[tuple[float, float]]:
        """For each turn, or alone each move: the chance of ending then, and of ending later."""
        from scipy.sparse.linalg import splu

        moves, arrivals = self.moves(picks), self.arrivals([0])
        met = np.sort(reached(moves, np.flatnonzero(arrivals)))
        met = met[~self.stuck(picks).ravel()[met]]
        ending = np.concatenate([one @ self.ending for one in picks])[met]
        onward, begun, ended = moves[met][:, met].T.tocoo(), arrivals[met], self.deal.ends.sum()
        stays = (met[onward.row] // self.size == met[onward.col] // self.size) & (self.players > 1)
        within, passing = (
            sparse.csc_array((onward.data[one], (onward.row[one], onward.col[one])), onward.shape)
            for one in (stays, ~stays)
        )
        turn = splu(sparse.identity(len(met), format="csc") - within) if stays.any() else None
        while True:
            visits = turn.solve(begun) if turn else begun
            begun = passing @ visits
            yield float(visits @ ending + ended), float(begun.sum())
            ended = 0.0

    def totals(self, picks: Sequence[Picks], aim: Floats) -> tuple[Floats, Floats]:
        """By state, as `Chain.worths` has them."""
        rewards = [one @ self.choices.rewards(layer, aim) for layer, one in enumerate(picks)]
        return self.chain(picks).worths(np.concatenate(rewards), np.zeros(self.players * self.size))

    def tally(self, picks: Sequence[Picks]) -> Tally:
        visits, stuck = self.visits(picks, [0])
        made = [often @ one for one, often in zip(picks, visits, strict=True)]
        endless, dealt_out = min(float(stuck.sum()), 1.0), float(self.deal.ends.sum())
        turns = 1 + sum(float(some @ self.passing) for some in made)
        rounds = (
            np.inf if endless else turns if self.players > 1 else float(visits.sum()) + dealt_out
        )
        if self.graph.payments is not None:
            payoffs = [self._points(picks, made, stuck, aim) for aim in np.eye(self.seats)]
            endings = endings_by_points(self.graph, picks, visits, self.sign)
            drifts = np.array([[self.sign * np.sign(one) * np.isinf(one)] for one in payoffs])
            leading = endless * shares_of(best_totals(drifts), self.seats)
            return Tally({UNFINISHED: endless, **endings}, rounds, payoffs, (), leading.tolist())
        endings = {UNFINISHED: endless}
        made[0] = made[0] @ self.choices.ends + self.deal.ends.toarray()[0]
        for seat, ends in enumerate([made[0], *(some @ self.choices.ends for some in made[1:])]):
            seen = by_seat(self.endings, seat, self.players).tolist()
            for ending, chance in zip(seen, ends.tolist(), strict=True):
                endings[ending] = min(endings.get(ending, 0) + chance, 1.0)
        return Tally.of_wins(endings, rounds, self.seats)

    def _points(
        self, picks: Sequence[Picks], made: list[Floats], stuck: Floats, aim: Floats
    ) -> float:
        paid = self.deal.rewards(0, aim)[0]
        paid += sum(some @ self.choices.rewards(layer, aim) for layer, some in enumerate(made))
        if not stuck.any():
            return float(paid)
        drift, later = (stuck.ravel() @ figures for figures in self.totals(picks, aim))
        return float(np.copysign(np.inf, drift) if drift else paid + later)
