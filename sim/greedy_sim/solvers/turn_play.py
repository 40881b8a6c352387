"""Optimal play and best responses in a graph of turns.

A worth is what is still to be paid, counted by an aim, less the payoff of an endless game. Value
iteration makes a good guess. It can be wrong where play may circle, so policy iteration on exact
values (Hoffman and Karp's, for two sides) then improves the guess until nothing can. A circle that
pays has a drift, and any difference in drift outweighs every difference in worth.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
from scipy import sparse
from scipy.sparse import csgraph

from greedy_sim.core.arrays import Bools, Floats, Ints
from greedy_sim.files import progress
from greedy_sim.solvers.layers import Choices, Layers, Picks

TIE = 1e-12
_MOST_SWEEPS = 3_000
_SETTLED = 1e-15


class BestPlay:
    def __init__(
        self,
        layers: Layers,
        aim: Floats,
        sides: Sequence[int],
        fixed: Picks = None,
        guess: Floats | float = 0.0,
    ) -> None:
        """`aim` counts each layer's payoff. A layer's side is 1 if it plays for the aim, -1 if it
        plays against it, and 0 if it makes the `fixed` picks."""
        self._layers, self._sides, self._fixed, self._aim = layers, sides, fixed, aim
        self._first = layers.first_choice
        rewards = [layers.choices.rewards(layer, aim) for layer in range(layers.players)]
        self._unit = max(float(abs(one).max()) for one in rewards) or 1.0
        self._rewards = [one / self._unit for one in rewards]
        self._drift, self._worths = np.zeros((2, layers.players, layers.size))
        self._worths += guess / self._unit
        with progress.task("Solving"):
            self._guess()
            self.choices = {
                layer: _first_best(self._layers, side * self._choice_worths(layer))
                for layer, side in enumerate(sides)
                if side
            }
            """By layer, for each position."""
            if -1 in sides:  # The game is the same from either side.
                self.choices[1] = self.choices[0]
            self._chain = layers.chain(self.picks())
            if self._chain.stuck.any():
                self._make_progress(np.ones(self._worths.shape, bool), list(self.choices))
            self._evaluate()
            self._improve(1)
            if self._chain.stuck.any():
                level = (abs(self._worths) <= self._tie) & (self._drift == 0)
                self._make_progress(level, self._layers_of(1))

    @property
    def _tie(self) -> float:
        return TIE * max(1.0, float(abs(self._worths).max()))

    @property
    def tie(self) -> float:
        """Worths that differ by no more than this are equal."""
        return self._tie * self._unit

    @property
    def worths(self) -> Floats:
        """(layer, position)"""
        return _with_drift(self._drift, self._worths * self._unit)

    def worths_of(self, choices: Choices, layer: int) -> Floats:
        worths = choices.rewards(layer, self._aim) + choices.after(layer, self._worths) * self._unit
        return (
            _with_drift(choices.after(layer, self._drift), worths) if self._drift.any() else worths
        )

    def has_no_value(self) -> bool:
        """For two sides: whether they would pay each other round a circle, or gain by trying to."""
        pays = abs(self._layers.choices.pays).sum(axis=1)
        circles = np.concatenate([one @ pays for one in self.picks()])[self._chain.stuck].any()
        gain = max(self._gains(layer).max() for layer in self.choices)
        unlike = abs(self._worths.sum(axis=0)).max()  # The game is the same from either side.
        return bool(circles or max(gain, unlike) > 1_000 * self._tie)

    def picks(self) -> list[Picks]:
        layers = range(self._layers.players)
        return [
            self._layers.picks(self.choices[n]) if self._sides[n] else self._fixed for n in layers
        ]

    def _layers_of(self, side: int) -> list[int]:
        return [layer for layer, its in enumerate(self._sides) if its == side]

    def _choice_worths(self, layer: int) -> Floats:
        return self._rewards[layer] + self._layers.choices.after(layer, self._worths)

    def _guess(self) -> None:
        worths = self._worths
        for sweep in range(_MOST_SWEEPS):
            before = worths.copy() if not sweep % 8 else None
            for layer, side in reversed(list(enumerate(self._sides))):
                if side > 0:
                    worths[layer] = np.maximum.reduceat(self._choice_worths(layer), self._first)
                elif not side:
                    worths[layer] = self._fixed @ self._choice_worths(layer)
            if -1 in self._sides:
                worths[1] = -worths[0]
            change = (
                np.inf if before is None or sweep <= len(worths) else abs(worths - before).max()
            )
            if change < np.inf and change < _SETTLED * max(1.0, abs(worths).max()):
                return

    def _evaluate(self) -> None:
        rewards = np.concatenate([p @ r for p, r in zip(self.picks(), self._rewards, strict=True)])
        found: Any = self._chain.worths(rewards, self._worths.ravel())
        self._drift, self._worths = (one.reshape(self._worths.shape) for one in found)

    def _switch(self, layer: int, choices: Ints) -> None:
        self.choices[layer] = choices
        self._chain = self._layers.chain(self.picks())

    def _gains(self, layer: int) -> Floats:
        """What each choice would gain for the side that makes it."""
        position = self._layers.position_of
        gains = self._choice_worths(layer) - self._worths[layer][position]
        if self._drift.any():
            drift = self._drift[layer][position]
            more_drift = self._layers.choices.after(layer, self._drift) - drift
            gains = _with_drift(more_drift, gains - drift)
        return np.asarray(self._sides[layer] * gains)

    def _improve(self, side: int) -> None:
        """Make a side's choices the best. The first side's are judged against the best reply."""
        own, tried = self._layers_of(side), set()
        # Rounding could lead round in a circle.
        while own and (key := hash(b"".join(self.choices[n].tobytes() for n in own))) not in tried:
            tried.add(key)
            if side > 0:
                self._improve(-1)
            gains = {layer: self._gains(layer) for layer in own}
            best = {layer: _first_best(self._layers, gains[layer]) for layer in own}
            better = {layer: gains[layer][best[layer]] > self._tie for layer in own}
            if not any(one.any() for one in better.values()):
                better, best = self._stalls(side, gains)
            if not any(one.any() for one in better.values()):
                return
            for layer in own:
                self._switch(layer, np.where(better[layer], best[layer], self.choices[layer]))
            self._evaluate()

    def _stalls(
        self, side: int, gains: dict[int, Floats]
    ) -> tuple[dict[int, Bools], dict[int, Ints]]:
        """Where a side that is behind can keep the game going for ever, and by which choices.

        No single move shows that gain. The other seats are held to their own choices, or if they
        will reply, to those that cost them nothing.
        """
        layers, tie, picks = self._layers, self._tie, self.picks()
        behind = side * self._worths < -tie
        for layer in self._layers_of(-1) if side > 0 else ():
            picks[layer] = layers.picks(
                (self._gains(layer) >= -tie) | self._is(self.choices[layer])
            )

        def leaving(layer: int) -> Floats:
            return np.asarray(layers.ending + layers.choices.after(layer, 1.0 - behind))

        while True:
            before = behind.sum()
            stays = {layer: (leaving(layer) == 0) & (gains[layer] >= -tie) for layer in gains}
            for layer in range(layers.players):
                if layer in stays:
                    behind[layer] &= np.logical_or.reduceat(stays[layer], self._first)
                else:
                    behind[layer] &= picks[layer] @ leaving(layer) == 0
            if not behind.any() or behind.sum() == before:
                return {n: behind[n] for n in stays}, {
                    n: _first_best(self._layers, stays[n] * 1.0) for n in stays
                }

    def _is(self, choices: Ints) -> Bools:
        chosen = np.zeros(len(self._layers.position_of), bool)
        chosen[choices] = True
        return chosen

    def _make_progress(self, where: Bools, changing: list[int]) -> None:
        """Among choices of equal worth, take one on a shortest way to an end of the game."""
        layers, picks, onward = self._layers, self.picks(), self._layers.choices.onward
        equal = {}
        for layer, choices in self.choices.items():
            as_good = (self._gains(layer) >= -self._tie) & where[layer][layers.position_of]
            equal[layer] = as_good | self._is(choices)
            picks[layer] = layers.picks(equal[layer])
        last = np.flatnonzero(np.concatenate([one @ layers.ending for one in picks]))
        if not len(last):
            return
        backwards = sparse.csr_array(layers.moves(picks).T)
        far: Any = csgraph.dijkstra(backwards, indices=last, unweighted=True, min_only=True)
        far = np.minimum(far, len(far)).reshape(-1, layers.size)
        for layer in changing:
            after = far[[layer, (layer + 1) % len(far)]].ravel()[onward.indices]
            nearest = np.minimum.reduceat(np.append(after, far.size), onward.indptr[:-1])
            steps = np.where(np.asarray(layers.ending) > 0, -1, nearest)
            nearer = _first_best(self._layers, np.where(equal[layer], -steps, -np.inf))
            self._switch(layer, np.where(far[layer] < far.size, nearer, self.choices[layer]))


def equilibrium_for_both(layers: Layers) -> Ints:
    """A choice for each position, where each of two movers plays for its own points.

    Of equal choices it makes one that gives the other the most. In a game with circles the answer
    may be wrong.
    """
    aim, first, worths = layers.sign * np.eye(2)[0], layers.first_choice, np.zeros((2, layers.size))
    rewards = [layers.choices.rewards(layer, aim) for layer in range(2)]
    with progress.task("Solving"):
        for _ in range(_MOST_SWEEPS if layers.has_circles() else layers.size + 1):
            # What a seat gets from the other's choice is what the other would get from its own.
            own, others = (rewards[n] + layers.choices.after(n, worths) for n in range(2))
            tie = TIE * max(float(abs(own).max()), float(abs(others).max()))
            is_best = own >= np.maximum.reduceat(own, first)[layers.position_of] - tie
            choices = _first_best(layers, np.where(is_best, others, -np.inf))
            before, worths = worths, np.array([own[choices], others[choices]])
            if abs(worths - before).max() <= tie / 100:
                break
    return choices


def _first_best(layers: Layers, worths: Floats) -> Ints:
    """The first choice in each position that is worth most."""
    most = np.maximum.reduceat(worths, layers.first_choice)[layers.position_of]
    numbers = np.where(worths >= most, np.arange(len(worths)), len(worths))
    return np.asarray(np.minimum.reduceat(numbers, layers.first_choice))


def _with_drift(drift: Floats, worths: Floats) -> Floats:
    return np.where(abs(drift) > TIE, np.copysign(np.inf, drift), worths)
