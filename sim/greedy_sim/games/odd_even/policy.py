"""An odd/even policy: the probability of each bet, for each side and amount of money."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from greedy_sim.files.sheets import Sheet, chance, plain, whole
from greedy_sim.games.odd_even.rules import SIDES, OddEvenRules
from greedy_sim.games.odd_even.table import MOST_TABLE_CELLS, OddEvenTable

COLUMNS = ("side", "money", "bet", "probability")


class _Row(NamedTuple):
    line: int
    probability: float
    decimals: int


def read(rules: OddEvenRules, sheet: Sheet, rows: Iterator[Sheet]) -> OddEvenTable:
    purses = rules.purses
    listed: dict[tuple[str, int], dict[int, _Row]] = defaultdict(dict)
    for row in rows:
        if len(purses) * rules.max_bet > MOST_TABLE_CELLS:
            raise row.error(f"policies go up to {MOST_TABLE_CELLS:,} purses times bets")
        side, money, bet = row.cell("side", _side), row.cell("money", whole), row.cell("bet", whole)
        position = f"side={side} money={money} bet={bet}"
        if not (purses[0] <= money <= purses[-1] and 1 <= bet <= rules.max_bet):
            raise row.error(f"{position} cannot happen under these rules; remove the row")
        if earlier := listed[side, money].get(bet):
            raise row.error(f"{position} repeats line {earlier.line}; remove one")
        digits = re.search(r"[.,](\d*)", row.text("probability"))
        decimals = len(digits[1]) if digits else 0
        listed[side, money][bet] = _Row(row.line, row.cell("probability", chance), decimals)
    mixes = np.zeros((len(SIDES), len(purses), rules.max_bet))
    for seat, side in enumerate(SIDES):
        for purse, money in enumerate(purses.tolist()):
            bets = listed[side, money]
            _check(sheet, bets, f"side={side} money={money}", rules.max_bet)
            mixes[seat, purse, [bet - 1 for bet in bets]] = [r.probability for r in bets.values()]
    return OddEvenTable(rules, mixes)


def _check(sheet: Sheet, bets: dict[int, _Row], purse: str, max_bet: int) -> None:
    if not bets:
        raise sheet.error(f"the rows for {purse} are missing near here; add them")
    sheet.line = max(row.line for row in bets.values())
    # A purse may leave out the bets that it never makes, but not just some of them.
    if len(bets) < max_bet and not all(row.probability for row in bets.values()):
        bet = min(set(range(1, max_bet + 1)) - set(bets))
        raise sheet.error(f"the row for {purse} bet={bet} is missing near here; add it")
    total = sum(row.probability for row in bets.values())
    # Spreadsheets save the digits that they show, so allow for that much rounding.
    rounding = 0.5 * 10.0 ** -max(2, *(row.decimals for row in bets.values()))
    if abs(total - 1) > min(0.05, len(bets) * rounding + 1e-9):
        raise sheet.error(
            f"the probabilities for {purse} add up to {total:.9g}, not 1; "
            "correct them, or add the row that is missing"
        )


def _side(cell: str) -> str:
    if (side := plain(cell).lower()) not in SIDES:
        raise ValueError("odd or even")
    return side
