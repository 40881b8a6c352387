"""A sparse Markov chain, solved to 1e-9 by the cheapest method that can show it is."""

from collections.abc import Callable, Sequence
from functools import cached_property
from itertools import pairwise
from typing import Any

import numpy as np
from scipy import sparse
from scipy.sparse import csgraph

from greedy_sim.core.arrays import Array, Bools, Floats, Ints
from greedy_sim.core.solver import CERTIFIED
from greedy_sim.errors import GreedySimError
from greedy_sim.solvers.reduction import Reduction

_AIM = 1e-12
_QUICK_STEPS, _MOST_STEPS = 100, 3_000
_MOST_DENSE = 3_000  # States.


def reached(moves: Any, sources: Array) -> Ints:
    """The states that some path leads to from these, themselves included."""
    size = moves.shape[0]
    # One more state, which leads to all the sources, makes it a single search.
    indices = np.concatenate([moves.indices, sources], dtype=np.int32)
    starts = np.append(moves.indptr, len(indices)).astype(np.int32)
    widened = sparse.csr_array(
        (np.broadcast_to(1.0, len(indices)), indices, starts), (size + 1, size + 1)
    )
    return np.asarray(csgraph.breadth_first_order(widened, size, return_predecessors=False)[1:])


def _flowing(moves: Any, arrivals: Floats, blocks: Sequence[int], sweeps: int) -> Floats | None:
    """Visits, by following the games until next to none is left; None if that takes too long."""
    visits, flow, parts = np.zeros(len(arrivals)), arrivals.copy(), []
    for first, last in pairwise(blocks):
        starts, cells = moves.indptr[first : last + 1], slice(*moves.indptr[[first, last]])
        columns = moves.data[cells], moves.indices[cells], starts - starts[0]
        parts.append((slice(first, last), sparse.csc_array(columns, (len(flow), last - first))))
    for _ in range(sweeps):
        for block, forwards in parts:
            visits[block] += flow[block]
            onward, flow[block] = forwards @ flow[block], 0
            flow += onward
        if flow.sum() < _AIM:
            return visits
    return None


class Chain:
    def __init__(self, moves: Any, ending: Floats) -> None:
        """`moves` is (from, to), and `ending` the chance of each state that the game ends there."""
        self._moves, self._ending = moves, ending

    @cached_property
    def stuck(self) -> Bools:
        """The states from which a game can never end. To enter one is to stop, unfinished."""
        stuck = np.ones(len(self._ending), bool)
        stuck[reached(self._moves.T.tocsr(), np.flatnonzero(self._ending))] = False
        return stuck

    @cached_property
    def _live(self) -> Any:
        return (
            (sparse.diags_array(1.0 - self.stuck) @ self._moves).tocsr()
            if self.stuck.any()
            else self._moves
        )

    def visits(self, arrivals: Floats, blocks: Sequence[int]) -> tuple[Floats, Floats]:
        """How often each state is met, and the chance of getting stuck there.

        `blocks` are the bounds of runs of states. What leaves one moves on from the next in the
        same sweep, so if they are the seats, a sweep is a whole round.
        """
        if (visits := _flowing(self._moves, arrivals, blocks, _QUICK_STEPS)) is not None:
            return visits, 0 * visits  # All games end, so none is stuck.
        if (visits := _flowing(self._live, arrivals, blocks, _MOST_STEPS)) is None:
            visits = self._direct(arrivals, True)
        return visits * ~self.stuck, visits * self.stuck

    def totals(self, rewards: Floats, guess: Floats) -> Floats:
        """From each state, the sum of the rewards to come. A stuck state has none."""
        rewards, totals = rewards * ~self.stuck, guess * ~self.stuck
        for _ in range(_MOST_STEPS if self._most_moves else 0):
            before, totals = totals, rewards + self._live @ totals
            scale = max(1.0, abs(totals).max())
            if abs(totals - before).max() <= scale * max(_AIM / 10 / self._most_moves, 2e-16):
                return np.asarray(totals)
        return self._direct(rewards, False)

    def worths(self, rewards: Floats, guess: Floats) -> tuple[Floats, Floats]:
        """Like `totals`, where endless loops may pay: the drift, and the sum of rewards beyond it.

        The drift is the mean reward of a step in the long run. Where it is not 0, the true total
        is infinite, and the second figure only compares one state with another.
        """
        if not rewards[self.stuck].any():
            return np.zeros(len(rewards)), self.totals(rewards, guess)
        (looping,) = (in_a_loop := self._loops >= 0).nonzero()
        drift: Floats = np.zeros(len(rewards))
        sums = np.zeros(len(rewards))
        drift[looping], sums[looping] = self._in_loops(looping, rewards[looping])
        onward = (sparse.diags_array(1.0 - in_a_loop) @ self._moves).tocsr()
        before = Chain(onward, self._ending + in_a_loop)
        drift = before.totals(drift, drift)
        drift[abs(drift) < _AIM * abs(rewards).max()] = 0
        return drift, before.totals(np.where(in_a_loop, sums, rewards - drift), guess)

    @cached_property
    def _loops(self) -> Ints:
        """For each state, the number of the loop that can never be left, or -1."""
        part = csgraph.connected_components(self._moves, connection="strong")[1]
        origin, after = self._moves.nonzero()
        is_left = np.zeros(len(part), bool)
        is_left[part[origin[part[origin] != part[after]]]] = True
        return np.where(self.stuck & ~is_left[part], part, -1)

    def _in_loops(self, states: Ints, rewards: Floats) -> tuple[Floats, Floats]:
        """Solve sums + drift = rewards + moves @ sums, with the long-run mean of `sums` at 0.

        In each loop one state's sum is held at 0, and its column stands for the drift instead.
        """
        from scipy.sparse.linalg import splu

        _, first, loop = np.unique(self._loops[states], return_index=True, return_inverse=True)
        size, is_free = len(states), np.ones(len(states))
        is_free[first] = 0
        staying = sparse.eye_array(size) - self._moves[states][:, states]
        drifts = sparse.csc_array((np.ones(size), (np.arange(size), first[loop])), (size, size))
        factors: Any = splu((staying @ sparse.diags_array(is_free) + drifts).tocsc())
        solved, shares = factors.solve(rewards), factors.solve(1 - is_free, "T")
        sums = solved * is_free
        return solved[first[loop]], sums - np.bincount(loop, shares * sums)[loop]

    @cached_property
    def _most_moves(self) -> int:
        """A bound on the mean length of a game from any state; 0 if it is long."""
        going = np.ones(len(self._ending))
        for step in range(1, _MOST_STEPS // 4):
            going = self._live @ going
            if (most := going.max()) < 0.75:
                return int(step / (1 - most)) + 1
        return 0

    def _direct(self, known: Floats, transposed: bool) -> Floats:
        return np.asarray(self._solver(known, transposed))

    @cached_property
    def _solver(self) -> Callable[[Floats, bool], Any]:
        from scipy.sparse.linalg import splu

        size, stopping = len(self._ending), np.where(self.stuck, 1.0, self._ending)
        others = self._live - sparse.diags_array(self._live.diagonal())
        leaving = sparse.diags_array(others.sum(axis=1) + stopping)
        try:
            factors: Any = splu((leaving - others).tocsc())
            if abs(factors.solve(stopping) - 1).max() < CERTIFIED / 10:  # Every game stops.
                return lambda known, transposed: factors.solve(known, "T" if transposed else "N")
        except RuntimeError:  # As good as singular.
            pass
        if size > _MOST_DENSE:
            raise GreedySimError(
                f"These games last too long to be solved to {CERTIFIED:g}; simulate them instead."
            )

        def reduce(known: Floats, transposed: bool) -> Floats:
            ends = np.column_stack([stopping, 0 * known, known])
            chain = Reduction(self._live.toarray(), ends, size, size, 0.0)
            return chain.visits(known) if transposed else chain.ends[:, -1]

        return reduce
