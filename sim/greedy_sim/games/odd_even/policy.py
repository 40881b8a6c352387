"""An odd/even policy: the probability of each bet, for each side and amount of money."""

import numpy as np

from greedy_sim.core.arrays import Ints
from greedy_sim.core.policies import PROBABILITY, PolicyFormat, Rows
from greedy_sim.files.sheets import Sheet, chance, plain, whole
from greedy_sim.games.odd_even.rules import SIDES, OddEvenRules
from greedy_sim.games.odd_even.table import MOST_TABLE_CELLS, OddEvenTable


class OddEvenPolicy(PolicyFormat):
    columns = ("side", "money", "bet", PROBABILITY)

    def __init__(self, rules: OddEvenRules) -> None:
        self._rules, self._purses, self.moves = rules, rules.purses, rules.max_bet

    def read(self, row: Sheet) -> tuple[int, int, float]:
        purses = self._purses
        if len(purses) * self.moves > MOST_TABLE_CELLS:
            raise row.error(f"policies go up to {MOST_TABLE_CELLS:,} purses times bets")
        side, money, bet = row.cell("side", _side), row.cell("money", whole), row.cell("bet", whole)
        if not (purses[0] <= money <= purses[-1] and 1 <= bet <= self.moves):
            position = f"side={side} money={money} bet={bet}"
            raise row.error(f"{position} cannot happen under these rules; remove the row")
        number = SIDES.index(side) * len(purses) + money - int(purses[0])
        return number, bet - 1, row.cell(PROBABILITY, chance)

    def needed(self) -> Ints:
        return np.arange(len(SIDES) * len(self._purses))

    def spell(self, position: int, move: int | None = None) -> str:
        seat, purse = divmod(position, len(self._purses))
        bet = "" if move is None else f" bet={move + 1}"
        return f"side={SIDES[seat]} money={self._purses[purse]}{bet}"

    def table(self, rows: Rows) -> OddEvenTable:
        mixes = np.zeros((len(SIDES) * len(self._purses), self.moves))
        mixes[rows.position, rows.move] = rows.chance
        return OddEvenTable(self._rules, mixes.reshape(len(SIDES), -1, self.moves))


def _side(cell: str) -> str:
    if (side := plain(cell).lower()) not in SIDES:
        raise ValueError("odd or even")
    return side
