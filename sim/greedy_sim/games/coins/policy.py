"""A Greedy Coins policy: a row for every position at which there is a choice."""

import numpy as np

from greedy_sim.core.arrays import Array, Ints
from greedy_sim.core.policies import PolicyFormat, Rows
from greedy_sim.files.sheets import Sheet, chance, whole
from greedy_sim.games.coins.rules import (
    CoinsRules,
    legal_positions,
    possible_scores,
    possible_totals,
)
from greedy_sim.games.coins.table import HIGHEST_EXACT_TARGET, CoinsTable


class CoinsPolicy(PolicyFormat):
    columns = ("score", "opponent", "pot", "hold")

    def __init__(self, rules: CoinsRules) -> None:
        self._rules, self._scores = rules, set(possible_scores(rules).tolist())
        self._pots = set(possible_totals(rules)[1:].tolist())

    def _number(self, score: int, opponent: Array | int, pot: Array | int) -> Array | int:
        return (score * self._rules.target + opponent) * self._rules.target + pot

    def read(self, row: Sheet) -> tuple[int, int, float]:
        if self._rules.target > HIGHEST_EXACT_TARGET:
            raise row.error(f"policies go up to a target of {HIGHEST_EXACT_TARGET}")
        score, opponent, pot = (row.cell(column, whole) for column in self.columns[:3])
        possible = pot in self._pots and {score, opponent} <= self._scores
        if not possible or score + pot >= self._rules.target:
            position = f"score={score} opponent={opponent} pot={pot}"
            raise row.error(f"there is never a choice at {position}; remove the row")
        return int(self._number(score, opponent, pot)), 0, row.cell("hold", chance)

    def needed(self) -> Ints:
        rules = self._rules
        # A file with no rows may be for rules whose positions would not fit in memory.
        scores = sorted(self._scores)[: 1 if rules.target > HIGHEST_EXACT_TARGET else None]
        return np.concatenate([self._number(s, *legal_positions(rules, s)) for s in scores])

    def spell(self, position: int, move: int | None = None) -> str:
        facts = np.unravel_index(position, [self._rules.target] * 3)
        return "score={} opponent={} pot={}".format(*facts)

    def table(self, rows: Rows) -> CoinsTable:
        def holds(score: int, opponent: Ints, pot: Ints) -> Array:
            chances = rows.chance[rows.position.searchsorted(self._number(score, opponent, pot))]
            return np.asarray(chances if (chances % 1).any() else chances == 1)

        return CoinsTable.of(self._rules, holds)
