"""Stationary Greedy Coins strategies as tables."""

from collections.abc import Iterable

import numpy as np

from greedy_sim.core.arrays import Array, Ints
from greedy_sim.core.strategy import Table
from greedy_sim.games.coins.rules import CoinsRules, course_of
from greedy_sim.games.coins.strategy import CoinsStrategy, CoinsView
from greedy_sim.solvers.race.plans import Listed, Picks, rows_for

HIGHEST_EXACT_TARGET = 400
_FLIP_OR_HOLD = np.eye(2)


class Holds(Listed):
    """Its rows are (row, pot): whether it holds, or the chance of that."""

    def __init__(self, rules: CoinsRules, row_of: Ints, holds: Array) -> None:
        super().__init__(course_of(rules), row_of, np.zeros(1, np.int64), holds, _FLIP_OR_HOLD)
        self.row_of, self.holds = row_of, holds

    def picks(self, seat: Ints, own: Ints, other: Ints) -> Picks:
        holds, lanes = self.holds[self.row_of[seat, own, other], :, None], np.arange(len(own))
        if holds.dtype == bool:
            return Picks(holds.astype(np.int16), lanes, _FLIP_OR_HOLD)
        chances, picks = np.unique(holds, return_inverse=True)
        mixes = np.column_stack([1 - chances, chances])
        return Picks(picks.reshape(holds.shape).astype(np.int16), lanes, mixes)


class CoinsTable(CoinsStrategy, Table):
    def __init__(
        self, rules: CoinsRules, scores: Ints, others: Ints, grids: Iterable[Array]
    ) -> None:
        """A (seat, other, pot) grid for each of the `scores`. Any score that is left out, of its
        own or the other's, is played as the next below."""
        self.rules, course = rules, course_of(rules)
        seen: dict[tuple[str, bytes], int] = {}
        numbers, opening = [], max(rules.opening, 1)
        for score, grid in zip(scores.tolist(), grids, strict=True):
            grid[..., : 1 if score else opening] = 0
            rows = grid.reshape(-1, course.ceiling)
            # Neighbours are mostly alike, and comparing them is quicker than looking each up.
            is_new = np.append(True, (rows[1:] != rows[:-1]).any(axis=1))
            new = [seen.setdefault((rows.dtype.str, r.tobytes()), len(seen)) for r in rows[is_new]]
            numbers.append(np.array(new, np.int32)[is_new.cumsum() - 1].reshape(grid.shape[:2]))
        by_seat = np.stack(numbers, axis=1)
        by_seat = by_seat[:1] if (by_seat == by_seat[0]).all() else by_seat
        if (by_seat == by_seat[..., :1]).all():
            by_seat, others = by_seat[..., :1], others[:1]
        row_of = by_seat.ravel()[rows_for(course, len(by_seat), scores, others)]
        self.plans = Holds(
            rules, row_of, np.array([np.frombuffer(row, kind) for kind, row in seen])
        )

    def prepare(self, rules: CoinsRules) -> None:
        _ = self.plans.ends  # Worked out once here, to travel with the table.

    def hold(self, view: CoinsView) -> Array:
        row_of, holds = self.plans.row_of, self.plans.holds
        seat = np.minimum(view.seat, len(row_of) - 1) if len(row_of) > 1 else 0
        rows = row_of[seat, view.score, np.minimum(view.opponent, row_of.shape[2] - 1)]
        return np.asarray(holds[rows, np.minimum(view.pot, holds.shape[1] - 1)])

    def behaviour(self) -> str:
        return self.plans.behaviour()
