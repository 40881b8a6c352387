"""Odd/even solved: the policy, its summary, and where another strategy falls short."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Any

import numpy as np

from greedy_sim.core.scoreboard import Tally
from greedy_sim.core.solver import (
    Columns,
    Solved,
    Solver,
    joined,
    mistakes_among,
    position_of,
)
from greedy_sim.errors import BadInput, quote, whole_number
from greedy_sim.files import progress
from greedy_sim.games.odd_even.rules import SIDES, OddEvenRules, settle
from greedy_sim.games.odd_even.table import OddEvenTable, describe_mix
from greedy_sim.solvers.walk_play import best_response, bet_values, equilibrium
from greedy_sim.solvers.walks import Stakes, Walk

MOST_PURSES = 4_000
MOST_PAYOFFS = 2_000_000
_TIE = 1e-9


def stakes_of(rules: OddEvenRules) -> Stakes:
    bets = np.arange(1, rules.max_bet + 1)
    return Stakes(settle(bets[:, None], bets), len(rules.purses))


def _walks(table: OddEvenTable, opponent: OddEvenTable) -> list[Walk]:
    stakes = stakes_of(table.rules)
    return [Walk(stakes, seat, table.mixes[seat], opponent.mixes[1 - seat]) for seat in (0, 1)]


def _starts(rules: OddEvenRules) -> tuple[int, int]:
    """Each side's first purse, as an index into `rules.purses`."""
    return rules.money - rules.least_money, rules.even_money - rules.least_money


class SolvedOddEven(Solved):
    def __init__(self, rules: OddEvenRules, against: OddEvenTable | None) -> None:
        self.rules, self._stakes = rules, stakes_of(rules)
        self.gap: float | None = None
        if against:
            replies = enumerate(against.mixes[::-1])
            mixes = np.array([best_response(self._stakes, *reply)[0] for reply in replies])
        else:
            mixes, self.gap = equilibrium(self._stakes)
        self.table = OddEvenTable(rules, mixes)
        self._opponent = against or self.table
        walks = _walks(self.table, self._opponent)
        self.values = np.array([walk.scores for walk in walks])  # (side, purse)
        starts = list(enumerate(_starts(rules)))
        self.wins = tuple(walks[seat].tally(start).wins(seat) for seat, start in starts)
        self.scores = tuple(float(self.values[seat, start]) for seat, start in starts)

    def summary(self) -> list[str]:
        purses = self.rules.purses
        lines = []
        for side, mixes, start in zip(SIDES, self.table.mixes, _starts(self.rules), strict=True):
            lines.append(f"As {side.title()}, bet:")
            spread = np.linspace(0, len(purses) - 1, 5).round().astype(int).tolist()
            for purse in sorted({start, *spread}):
                lines.append(f"  with {purses[purse]:>{len(str(purses[-1]))}}: ")
                lines[-1] += describe_mix(mixes[purse])
        if self.gap is not None:
            lines += [
                "",
                f"Certified: no best response gains more than {max(self.gap, 1e-12):.0e}.",
            ]
        return lines

    def move_values(self, **position: Any) -> dict[Any, float]:
        side, money = position_of(position, "side", "money")
        if side not in SIDES:
            raise BadInput(f"side must be odd or even, not {quote(side)}.")
        seat, purses = SIDES.index(side), self.rules.purses
        purse = whole_number("money", money, purses[0], purses[-1]) - purses[0]
        worth = bet_values(self._stakes, seat, self.values[seat], self._opponent.mixes[1 - seat])
        return dict(enumerate(worth[purse].tolist(), 1))

    def policy(self) -> Iterator[Columns]:
        purses, max_bet = self.rules.purses, self.rules.max_bet
        for side, mixes, values in zip(SIDES, self.table.mixes, self.values, strict=True):
            yield {
                "side": np.full(mixes.size, side),
                "money": purses.repeat(max_bet),
                "bet": np.tile(np.arange(1, max_bet + 1), len(purses)),
                "probability": mixes.ravel(),
                "win_chance": values.repeat(max_bet),
            }

    def picture(self, title: str) -> bytes:
        from greedy_sim.games.odd_even.picture import picture

        return picture(self.table, title)

    def never_best(self) -> list[int]:
        sides = enumerate(zip(self.values, self._opponent.mixes[::-1], strict=True))
        worths = np.vstack([bet_values(self._stakes, seat, *both) for seat, both in sides])
        is_best = worths >= worths.max(axis=1, keepdims=True) - 1e-7
        return list((np.flatnonzero(~is_best.any(axis=0)) + 1).tolist())

    def mistakes(self, table: OddEvenTable, opponent: OddEvenTable) -> Columns:
        parts = []
        walks, starts = _walks(table, opponent), _starts(self.rules)
        for seat, side in enumerate(SIDES):
            worth = bet_values(self._stakes, seat, self.values[seat], opponent.mixes[1 - seat])
            cost = self.values[seat] - (worth * table.mixes[seat]).sum(axis=1)
            # No one round of an endless loop gives anything away, but staying in it does.
            traps = walks[seat].traps
            cost[traps] = self.values[seat, traps] - 0.5
            better = [f"bet {describe_mix(mix)}" for mix in self.table.mixes[seat]]
            arises = walks[seat].visits(starts[seat]) / 2
            positions = {
                "side": np.full(len(cost), side),
                "money": self.rules.purses,
                "better": np.where(traps, "leave this endless loop", better),
            }
            parts.append(mistakes_among(positions, cost, arises, abs(cost) > _TIE))
        return joined(parts)


class OddEvenSolver(Solver):
    # An equilibrium is indifferent between the bets that it mixes, so it punishes none of them.
    mistakes_need_punishing = True

    def __init__(self, rules: OddEvenRules) -> None:
        self.rules = rules
        purses = len(rules.purses)
        if purses > MOST_PURSES or purses * rules.max_bet**2 > MOST_PAYOFFS:
            raise BadInput(
                f"The rules {rules} are too large to solve; the limit is {MOST_PURSES:,} amounts "
                f"of money, and {MOST_PAYOFFS:,} for that count times the maximum bet squared."
            )

    def evaluate(self, seatings: Sequence[Sequence[OddEvenTable]]) -> list[Tally]:
        start, stakes = _starts(self.rules)[0], stakes_of(self.rules)
        walks = (Walk(stakes, 0, odd.mixes[0], even.mixes[1]) for odd, even in seatings)
        return [walk.tally(start) for walk in walks]

    def rounds(self, seating: Sequence[OddEvenTable]) -> Iterator[tuple[float, float]]:
        walk = Walk(stakes_of(self.rules), 0, seating[0].mixes[0], seating[1].mixes[1])
        return walk.rounds(_starts(self.rules)[0])

    def solve(self, against: OddEvenTable | None = None) -> SolvedOddEven:
        with progress.task("Solving"):
            return SolvedOddEven(self.rules, against) if against else _optimal(self.rules)


@lru_cache(maxsize=4)
def _optimal(rules: OddEvenRules) -> SolvedOddEven:
    return SolvedOddEven(rules, None)
