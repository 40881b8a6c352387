"""A Greedy Coins policy: a row for every position below the target at which there is a choice.

Where scores can pass the target, a position with no row holds if that would put it ahead.
"""

from collections.abc import Iterator

import numpy as np

from greedy_sim.core.arrays import Array, Bools, Ints
from greedy_sim.core.policies import PolicyFormat, Rows
from greedy_sim.files.sheets import Sheet, chance, whole
from greedy_sim.games.coins.rules import CoinsRules, choices_at, course_of, possible_scores
from greedy_sim.games.coins.table import HIGHEST_EXACT_TARGET, CoinsTable


def holds_with_no_row(score: int, opponent: Ints, pot: Ints) -> Bools:
    return np.asarray(score + pot > opponent)


def others_scores(rules: CoinsRules) -> Ints:
    return possible_scores(rules, course_of(rules).far_ahead + 1)


class CoinsPolicy(PolicyFormat):
    columns = ("score", "opponent", "pot", "hold")

    def __init__(self, rules: CoinsRules) -> None:
        self._rules, self._seats, self._size = rules, 1, course_of(rules).ceiling + 1
        self._scores = set(possible_scores(rules, rules.target).tolist())
        self._others = set(others_scores(rules).tolist())
        self._pots = set(choices_at(rules, 0, self._size).tolist())
        self._later_pots = set(choices_at(rules, 1, self._size + 1).tolist())

    def _number(
        self, seat: int, score: int, opponent: Array | int, pot: Array | int
    ) -> Array | int:
        return ((score * 2 + seat) * self._size + opponent) * self._size + pot

    def read(self, row: Sheet) -> tuple[int, int, float]:
        if self._rules.target > HIGHEST_EXACT_TARGET:
            raise row.error(f"policies go up to a target of {HIGHEST_EXACT_TARGET}")
        score, opponent, pot = (row.cell(column, whole) for column in self.columns[:3])
        self._seats = 1 + ("seat" in row.columns)
        seat = row.cell("seat", whole) if self._seats > 1 else 0
        possible = score in self._scores and opponent in self._others and seat in (0, 1)
        possible &= pot in (self._later_pots if score else self._pots)
        if not possible or score + pot >= self._size - 1:
            position = f"score={score} opponent={opponent} pot={pot}" + (
                f" seat={seat}" if seat else ""
            )
            raise row.error(f"there is never a choice at {position}; remove the row")
        return int(self._number(seat, score, opponent, pot)), 0, row.cell("hold", chance)

    def needed(self) -> Ints:
        rules, scores = self._rules, possible_scores(self._rules, self._rules.target)
        # A file with no rows may be for rules whose positions would not fit in memory.
        own = scores[: 1 if rules.target > HIGHEST_EXACT_TARGET else None].tolist()
        grids = (
            self._number(seat, score, scores[:, None], choices_at(rules, score, rules.target))
            for score in own
            for seat in range(self._seats)
        )
        return np.concatenate([np.ravel(grid) for grid in grids])

    def spell(self, position: int, move: int | None = None) -> str:
        score, seat, *rest = np.unravel_index(position, (self._size, 2, self._size, self._size))
        return "score={} opponent={} pot={}".format(score, *rest) + (
            f" seat={seat}" if self._seats > 1 else ""
        )

    def table(self, rows: Rows) -> CoinsTable:
        scores, others = (
            possible_scores(self._rules, self._rules.target),
            others_scores(self._rules),
        )
        return CoinsTable(self._rules, scores, others, self._grids(rows, scores, others))

    def _grids(self, rows: Rows, scores: Ints, others: Ints) -> Iterator[Array]:
        kind, size = float if (rows.chance % 1).any() else bool, self._size
        for score in scores.tolist():
            usual = holds_with_no_row(score, others[:, None], np.arange(size - 1))
            grid = np.array([usual] * self._seats, kind)
            own = slice(*rows.position.searchsorted(np.array([score, score + 1]) * 2 * size**2))
            _, seat, other, pot = np.unravel_index(rows.position[own], (size, 2, size, size))
            grid[seat, others.searchsorted(other), pot] = rows.chance[own]
            yield grid
