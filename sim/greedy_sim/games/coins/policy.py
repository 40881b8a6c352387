"""A Greedy Coins policy: a row for every position at which there is a choice."""

from collections.abc import Iterator

import numpy as np

from greedy_sim.core.arrays import Array, Ints
from greedy_sim.files.sheets import Sheet, chance, whole
from greedy_sim.games.coins.rules import CoinsRules, possible_scores, possible_totals
from greedy_sim.games.coins.table import HIGHEST_EXACT_TARGET, CoinsTable

COLUMNS = ("score", "opponent", "pot", "hold")


def read(rules: CoinsRules, sheet: Sheet, rows: Iterator[Sheet]) -> CoinsTable:
    scores, pots = set(possible_scores(rules).tolist()), set(possible_totals(rules)[1:].tolist())
    lines: dict[int, Ints] = {}  # By score: (opponent, pot), and 0 where there is no row.
    holds: dict[int, Array] = {}
    grid = rules.target, rules.target
    for row in rows:
        if rules.target > HIGHEST_EXACT_TARGET:
            raise row.error(f"policies go up to a target of {HIGHEST_EXACT_TARGET}")
        score, opponent, pot = (row.cell(column, whole) for column in COLUMNS[:3])
        if not (pot in pots and score + pot < rules.target and {score, opponent} <= scores):
            raise row.error(
                f"there is never a choice at {_position(score, opponent, pot)}; remove the row"
            )
        if score not in lines:
            lines[score], holds[score] = np.zeros(grid, np.int32), np.zeros(grid)
        if earlier := lines[score][opponent, pot]:
            raise row.error(f"{_position(score, opponent, pot)} repeats line {earlier}; remove one")
        lines[score][opponent, pot] = row.line
        holds[score][opponent, pot] = row.cell("hold", chance)

    def answers(score: int, opponent: Ints, pot: Ints) -> Array:
        found = lines.get(score, np.zeros(grid, np.int32))[opponent, pot]
        if not found.all():
            gap = int(found.argmin())
            sheet.line = (
                int(found[gap - 1] if gap else found[found.astype(bool).argmax()]) or sheet.line
            )
            missing = _position(score, opponent[gap], pot[gap])
            raise sheet.error(f"the row for {missing} is missing near here; add it")
        chances = holds[score][opponent, pot]
        return np.asarray(chances if (chances % 1).any() else chances == 1)

    return CoinsTable.of(rules, answers)


def _position(score: int, opponent: int, pot: int) -> str:
    return f"score={score} opponent={opponent} pot={pot}"
