"""The sequence form (Koller, Megiddo and von Stengel), for players who forget nothing.

Such a player's sight tells it all the options that it has taken, so the last of them stands for the
whole sequence. The number after the last option is the empty sequence.
"""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

from greedy_sim.core.arrays import Floats, Ints
from greedy_sim.errors import BadInput
from greedy_sim.solvers.graph import spans
from greedy_sim.solvers.hidden.sights import Reply, Sights
from greedy_sim.solvers.layers import Layers
from greedy_sim.solvers.matrix_games import linear_program

MOST_OPTIONS, MOST_HISTORIES = 300_000, 30_000_000
_TREMBLE = 1e-13  # The others may slip, so that a reply makes sense even where they never go.


class Forgets(Exception):
    """Two histories bring a seat to one sight, after different sights or moves of its own."""

    def __init__(self, sight: int, histories: list[list[int]]) -> None:
        """A history is its choices, and last of all its position."""
        self.sight, self.histories = sight, histories


class _Level(NamedTuple):
    """The histories of one length. Those that nobody could tell apart are one."""

    at: Ints
    before: Ints
    """(seat, history): its sequence so far."""
    reach: Floats
    origin: Ints
    """The row of the level before that led to it."""
    history: Ints
    """This and the rest have a row for each choice in each history."""
    choices: Ints
    after: Ints
    made: Floats


def _levels(layers: Layers, sights: Sights, seats: list[int], weights: Floats) -> Iterator[_Level]:
    """`weights` are by choice. Only the sequences of these seats are followed."""
    onward, made, empty = layers.deal.onward, np.ones(1), sights.choices
    after, options, total = np.full((len(seats), 1), empty), sights.option_of[seats], 0
    while (steps := onward.tocoo()).nnz:
        which = steps.col.astype(np.int64)
        for own in after:
            keys = which * (empty + 1) + own[steps.row]
            _, first, which = np.unique(keys, return_index=True, return_inverse=True)
        at, origin = steps.col[first], steps.row[first]
        reach = np.bincount(which, made[steps.row] * steps.data).astype(float)
        before = after[:, origin]
        counts = layers.graph.move_counts[at]
        if (total := total + int(counts.sum())) > MOST_HISTORIES:
            raise BadInput(
                f"The game is too large to solve, with over {MOST_HISTORIES:,} histories; try "
                "smaller rules. Its tournaments can still be --exact."
            )
        history, choices = spans(layers.first_choice[at], counts)
        after = np.where(options[:, choices] == empty, before[:, history], options[:, choices])
        made, onward = reach[history] * weights[choices], layers.choices.onward[choices]
        yield _Level(at, before, reach, origin, history, choices, after, made)


class Tree:
    """One seat's sights, each below the option that leads to it. Forgets if they make no tree."""

    def __init__(self, layers: Layers, sights: Sights, seat: int) -> None:
        self._layers, self._sights, self._seat = layers, sights, seat
        self.parents = np.full(len(sights), -1)
        self.depths: list[Ints] = []
        """The sights at which it decides, with each parent's before its children."""
        first_seen, levels = np.zeros((len(sights), 2), np.int64), list[_Level]()
        for level in _levels(layers, sights, [seat], np.ones(layers.graph.choices)):
            levels.append(level)
            (rows,) = (sights.widths[seat, level.at] > 1).nonzero()
            seen = sights.sight_of[seat, level.at[rows]]
            new, first = np.unique(seen, return_index=True)
            new, first = new[self.parents[new] < 0], rows[first[self.parents[new] < 0]]
            self.parents[new] = level.before[0, first]
            first_seen[new, 0], first_seen[new, 1] = len(levels), first
            self.depths.append(new)
            for odd in np.flatnonzero(self.parents[seen] != level.before[0, rows]):
                ends = first_seen[seen[odd]], (len(levels), rows[odd])
                raise Forgets(int(seen[odd]), [_history(levels[:n], row) for n, row in ends])
        self.deciding = np.concatenate(self.depths)

    def _options(self, some: Ints) -> tuple[Ints, Ints]:
        return spans(self._sights.first_choice[some], self._sights.move_counts[some])

    def reply(self, seating: Sequence[Floats], aim: Floats) -> Reply:
        layers, sights, seat = self._layers, self._sights, self._seat
        others = [None if n == seat else one + _TREMBLE for n, one in enumerate(seating)]
        rewards, reach = layers.choices.rewards(0, aim), np.zeros(len(sights))
        sums, places = np.zeros(sights.choices + 1), np.zeros(len(sights), np.int32)
        for level in _levels(layers, sights, [seat], sights.joint(others)):
            np.add.at(sums, level.after[0], level.made * rewards[level.choices])
            moves = (seen := sights.sight_of[seat, level.at]) >= 0
            np.add.at(reach, seen[moves], level.reach[moves])
        for some in reversed(self.depths):
            worths = sights.by_place(sums, some, -np.inf)
            places[some] = worths.argmax(axis=1)
            np.add.at(sums, self.parents[some], worths.max(axis=1))
        worths = sums[:-1] / np.maximum(reach, 1e-300)[sights.owners]
        return Reply(float(sums[-1] + layers.deal.rewards(0, aim)[0]), places, worths)

    def constraints(self) -> tuple[Ints, Any]:
        """Its sequences, and a row for each sight: its options add up to their parent. The empty
        sequence and its row come last."""
        whose, options = self._options(self.deciding)
        count, empty = len(self.deciding), self._sights.choices
        rows = np.concatenate([whose, np.arange(count + 1)])
        columns = np.concatenate([options, self.parents[self.deciding], [empty]])
        signs = np.repeat([1.0, -1.0, 1.0], [len(whose), count, 1])
        sequences = np.append(options, empty)
        return sequences, sparse.csc_array((signs, (rows, columns)))[:, sequences]


def _history(levels: list[_Level], row: int) -> list[int]:
    backwards = [int(levels[-1].at[row])]
    for later, earlier in zip(levels[:0:-1], levels[-2::-1], strict=True):
        backwards.append(int(earlier.choices[later.origin[row]]))
        row = earlier.history[later.origin[row]]
    return backwards[::-1]


def equilibrium(
    layers: Layers, sights: Sights, trees: Sequence[Tree], aim: Floats
) -> tuple[Floats, float]:
    """Both seats' chance of each option, and the most that a best response gains."""
    plans = np.zeros(sights.choices + 1)
    (mine, my_rows), (theirs, their_rows) = (tree.constraints() for tree in trees)
    payoffs = _payoffs(layers, sights, aim)[mine][:, theirs]
    # The first seat's plan, and then the worth that it can hold each of the second's sights to.
    held = their_rows.shape[0]
    result = linear_program(
        np.append(np.zeros(len(mine) + held - 1), -1.0),
        presolve=True,
        A_ub=sparse.hstack([-payoffs.T / (abs(payoffs).max() or 1.0), their_rows.T], "csc"),
        b_ub=np.zeros(len(theirs)),
        A_eq=sparse.hstack([my_rows, sparse.csc_array((my_rows.shape[0], held))], "csc"),
        b_eq=np.append(np.zeros(my_rows.shape[0] - 1), 1.0),
        bounds=np.repeat([[0, np.inf], [-np.inf, np.inf]], [len(mine), held], axis=0),
    )
    plans[mine], plans[theirs] = result.x[: len(mine)], -result.ineqlin.marginals
    plans = np.where(plans < 1e-12, 0, plans)[:-1]
    totals = np.bincount(sights.owners, plans)[sights.owners]
    chances = np.where(totals > 0, plans / np.maximum(totals, 1e-300), sights.evenly())
    # Where a seat's own plan never goes, any move is an equilibrium's. Let it be the best there.
    for seat, sign in enumerate((1, -1)):
        best = sights.surely(trees[seat].reply([chances] * 2, sign * aim).places)
        chances = np.where((totals == 0) & (sights.seat_of[sights.owners] == seat), best, chances)
    gap = sum(trees[n].reply([chances] * 2, sign * aim).worth for n, sign in enumerate((1, -1)))
    return chances, max(gap, 0.0)


def _payoffs(layers: Layers, sights: Sights, aim: Floats) -> Any:
    """(first's sequence, second's): what is paid there, times the chance of the luck for it."""
    rewards = layers.choices.rewards(0, aim)
    levels = _levels(layers, sights, [0, 1], np.ones(len(rewards)))
    paid, cells = zip(
        *((one.made * rewards[one.choices], one.after) for one in levels), strict=True
    )
    shape, (rows, columns) = (sights.choices + 1,) * 2, np.hstack(cells)
    payoffs = sparse.csr_array((np.concatenate(paid), (rows, columns)), shape)
    payoffs.eliminate_zeros()
    return payoffs
