"""Optimal play and best responses in a `TurnGame`.

A worth is our score less that of an endless game, and we are the seat of layer 0. Value iteration
makes a good guess. It can be wrong where play may circle, so policy iteration on exact values
(Hoffman and Karp's, for two players) then improves the guess until nothing can.
"""

from typing import Any

import numpy as np
from scipy import sparse
from scipy.sparse import csgraph

from greedy_sim.core.arrays import Bools, Floats, Ints
from greedy_sim.files import progress
from greedy_sim.solvers.layers import Layers, Picks

TIE = 1e-12
_MOST_SWEEPS = 3_000
_SETTLED = 1e-15


class BestPlay:
    def __init__(self, layers: Layers, against: Any, if_endless: float) -> None:
        self._layers, self.if_endless = layers, if_endless
        players, endings = layers.players, layers.endings
        self._first = layers.graph.first_choice[:-1]
        self._duel = players == 2 and against is None  # The opponent then plays its best too.
        shares = [
            (endings >> -layer % players & 1) / np.bitwise_count(endings)
            for layer in range(players)
        ]
        self._rewards = [layers.ends @ (share - if_endless) for share in shares]
        self._others = layers.picks_of(against)
        with progress.task("Solving"):
            self.worths = self._guess()
            """(layer, position)"""
            self.choices = [self._best(self.choice_worths(0))] * (1 + self._duel)
            """Ours for each position, and then in a duel the opponent's."""
            self._chain = layers.chain(self._picks())
            if self._chain.stuck.any():
                self._make_progress(np.ones(layers.size, bool), len(self.choices))
            self._evaluate()
            self._improve(0)
            if self._chain.stuck.any():
                self._make_progress(abs(self.worths[0]) <= TIE, 1)

    def choice_worths(self, layer: int) -> Floats:
        both = self.worths[[layer, (layer + 1) % len(self.worths)]].ravel()
        return np.asarray(self._rewards[layer] + self._layers.onward @ both)

    def _guess(self) -> Floats:
        layers = self._layers
        self.worths = worths = np.zeros((layers.players, layers.size))
        for sweep in range(_MOST_SWEEPS):
            for layer in reversed(range(1, 1 if self._duel else layers.players)):
                worths[layer] = self._others @ self.choice_worths(layer)
            best = np.maximum.reduceat(self.choice_worths(0), self._first)
            settled = (
                not sweep % 8 and sweep > layers.players and abs(best - worths[0]).max() < _SETTLED
            )
            worths[0] = best
            if self._duel:
                worths[1] = -best
            if settled:
                break
        return worths

    def _best(self, worths: Floats) -> Ints:
        """The first choice in each position that is worth most."""
        most = np.maximum.reduceat(worths, self._first)[self._layers.position_of]
        numbers = np.where(worths >= most, np.arange(len(worths)), len(worths))
        return np.asarray(np.minimum.reduceat(numbers, self._first))

    def _picks(self) -> list[Picks]:
        picks = [self._layers.picks(choices) for choices in self.choices]
        return picks + [self._others] * (self._layers.players - len(picks))

    def _evaluate(self) -> None:
        rewards = np.concatenate([p @ r for p, r in zip(self._picks(), self._rewards, strict=True)])
        self.worths = self._chain.totals(rewards, self.worths.ravel()).reshape(self.worths.shape)

    def _switch(self, layer: int, choices: Ints) -> None:
        self.choices[layer] = choices
        self._chain = self._layers.chain(self._picks())

    def _gains(self, layer: int) -> Floats:
        """What each choice would gain for the seat that makes it."""
        gains = self.choice_worths(layer) - self.worths[layer][self._layers.position_of]
        return np.asarray(-gains if layer else gains)

    def _improve(self, layer: int) -> None:
        """Make a seat's choices the best. Ours are judged against the best reply to them."""
        tried = set()
        while (key := hash(self.choices[layer].tobytes())) not in tried:  # Rounding could circle.
            tried.add(key)
            if self._duel and not layer:
                self._improve(1)
            gains = self._gains(layer)
            best = self._best(gains)
            if not (better := gains[best] > TIE).any():
                better, best = self._stalls(layer, gains)
            if not better.any():
                return
            self._switch(layer, np.where(better, best, self.choices[layer]))
            self._evaluate()

    def _stalls(self, layer: int, gains: Floats) -> tuple[Bools, Ints]:
        """Where a seat that is behind can keep the game going for ever, and by which choices.

        No single move shows that gain. The other seats are held to their own choices, or if they
        will reply, to those that cost them nothing.
        """
        layers, replying = self._layers, self._duel and not layer
        behind = self.worths * (-1 if layer else 1) < -TIE
        others = self._picks()
        if replying:
            others[1] = layers.picks((self._gains(1) >= -TIE) | self._is(self.choices[1]))

        def leaving(mover: int) -> Floats:
            outside = ~behind[[mover, (mover + 1) % len(behind)]].ravel()
            return np.asarray(layers.ending + layers.onward @ outside.astype(float))

        while True:
            before, stays = behind.sum(), (leaving(layer) == 0) & (gains >= -TIE)
            behind[layer] &= np.logical_or.reduceat(stays, self._first)
            for other in set(range(layers.players)) - {layer}:
                behind[other] &= others[other] @ leaving(other) == 0
            if not behind.any() or behind.sum() == before:
                return behind[layer], self._best(stays * 1.0)

    def _is(self, choices: Ints) -> Bools:
        chosen = np.zeros(len(self._layers.position_of), bool)
        chosen[choices] = True
        return chosen

    def _make_progress(self, where: Bools, seats: int) -> None:
        """Among choices of equal worth, take one on a shortest way to an end of the game."""
        layers, picks = self._layers, self._picks()
        equal: list[Any] = [
            (self._gains(layer) >= -TIE) & where[layers.position_of] | self._is(choices)
            for layer, choices in enumerate(self.choices)
        ]
        picks[: len(equal)] = map(layers.picks, equal)
        last = np.flatnonzero(np.concatenate([one @ layers.ending for one in picks]))
        if not len(last):
            return
        backwards = sparse.csr_array(layers.moves(picks).T)
        far: Any = csgraph.dijkstra(backwards, indices=last, unweighted=True, min_only=True)
        far = np.minimum(far, len(far)).reshape(-1, layers.size)
        for layer in range(seats):
            after = far[[layer, (layer + 1) % len(far)]].ravel()[layers.onward.indices]
            nearest = np.minimum.reduceat(np.append(after, far.size), layers.onward.indptr[:-1])
            steps = np.where(np.asarray(layers.ending) > 0, -1, nearest)
            self._switch(layer, self._best(np.where(equal[layer], -steps, -np.inf)))
