"""Greedy Coins solved: the policy, its summary, and where another strategy falls short."""

from collections.abc import Iterator, Sequence
from functools import lru_cache, partial
from typing import Any

import numpy as np

from greedy_sim.core.arrays import Ints
from greedy_sim.core.scoreboard import Tally
from greedy_sim.core.solver import (
    Columns,
    Solved,
    Solver,
    joined,
    mistakes_among,
    position_of,
)
from greedy_sim.errors import BadInput, whole_number
from greedy_sim.games.coins.rules import (
    CoinsRules,
    legal_positions,
    one_turn_chance,
    possible_scores,
    verb,
)
from greedy_sim.games.coins.table import HIGHEST_EXACT_TARGET, CoinsTable
from greedy_sim.solvers import races as pairings
from greedy_sim.solvers.race_play import TIE, best_play

_LEAST_CHANCE = 1e-250
_SUMMARY_SCORES = 10


class SolvedCoins(Solved):
    def __init__(self, rules: CoinsRules, against: CoinsTable | None) -> None:
        self.rules = rules
        self.best = best_play(rules, against, partial(CoinsTable.of, rules))
        self.table: CoinsTable = self.best.table
        start = rules.starting_scores
        worths = self.best.my_turn[start], self.best.their_turn[start]
        self.wins = self.scores = tuple(
            min(max(float(w - self.best.after.loss), 0), 1.0) for w in worths
        )

    def _positions(self) -> Iterator[tuple[int, Ints, Ints]]:
        for score in possible_scores(self.rules).tolist():
            yield score, *legal_positions(self.rules, score)

    def first_holds(self) -> Ints:
        """(score, opponent): the smallest pot that it holds, or 0 if it flips for the win."""
        return np.asarray(self.table.plans.argmax(axis=1)[self.table.plan_of])

    def summary(self) -> list[str]:
        first_holds, totals = self.first_holds(), possible_scores(self.rules)
        go = verb(self.rules)
        if not first_holds.any():
            return [f"Never hold: {go} until you win or go bust."]
        step = -(-self.rules.target // _SUMMARY_SCORES)
        nearest = totals.searchsorted(np.arange(0, self.rules.target, step), "right") - 1
        shown = np.unique(totals[np.maximum(nearest, 0)]).tolist()
        if not first_holds[np.ix_(shown, shown)].any():  # Holding is rare: show where it pays.
            shown = np.unique(np.argwhere(first_holds)[:_SUMMARY_SCORES]).tolist()
        lines = [
            f"Hold once the pot reaches this, or {go} for the win where there is a dash:",
            "",
            " " * 13 + "opponent's score",
            "your score" + "".join(f"{opponent:>5}" for opponent in shown),
        ]
        for score in shown:
            pots = first_holds[score, shown].tolist()
            lines.append(f"{score:>10}" + "".join(f"{pot or '-':>5}" for pot in pots))
        return [*lines, "", f"Close to the target, a pot beyond this can be worth another {go}."]

    def move_values(self, **position: Any) -> dict[Any, float]:
        score, opponent, pot = position_of({"pot": 0} | position, "score", "opponent", "pot")
        score = whole_number("score", score, 0, self.rules.target - 1 - bool(pot))
        opponent = whole_number("opponent", opponent, 0, self.rules.target - 1)
        pot = whole_number("pot", pot, 0, self.rules.target - 1 - score)
        holding, flipping = (float(values[opponent, pot]) for values in self.best.choices(score))
        if not pot:  # A turn begins with a flip.
            return {"flip": flipping}
        return {"hold": holding, "flip": flipping}

    def policy(self) -> Iterator[Columns]:
        for score, opponent, pot in self._positions():
            yield {
                "score": np.full(len(pot), score),
                "opponent": opponent,
                "pot": pot,
                "hold": self.table.plans[self.table.plan_of[score, opponent], pot],
                "win_chance": np.maximum(*self.best.choices(score))[opponent, pot],
            }

    def picture(self, title: str) -> bytes:
        from greedy_sim.games.coins.picture import picture

        return picture(self.rules, self.first_holds(), title)

    def mistakes(self, table: CoinsTable, opponent: CoinsTable) -> Columns:
        begun = pairings.turns_begun(table, opponent)
        parts = []
        for score, other, pot in self._positions():
            holding, flipping = (values[other, pot] for values in self.best.choices(score))
            holds = table.plans[table.plan_of[score, other], pot]
            cost = np.maximum(holding, flipping) - (holds * holding + (1.0 - holds) * flipping)
            plans, plan = np.unique(table.plan_of[score], return_inverse=True)
            arises = begun[score, other] * table.pot_chances(plans)[0][pot, plan[other]]
            positions = {
                "score": np.full(len(pot), score),
                "opponent": other,
                "pot": pot,
                "better": np.where(holding > flipping, "hold", verb(self.rules)),
            }
            parts.append(mistakes_among(positions, cost, arises, cost > TIE))
        return joined(parts)


class CoinsSolver(Solver):
    def __init__(self, rules: CoinsRules) -> None:
        self.rules = rules
        if rules.players > 2:
            raise BadInput(
                f"There are exact answers for two seats, not {rules.players}; simulate it with a "
                "plain `greedy-sim tournament`."
            )
        if rules.target > HIGHEST_EXACT_TARGET:
            raise BadInput(
                f"A target of {rules.target:,} is too large to solve; the limit is "
                f"{HIGHEST_EXACT_TARGET}."
            )
        if one_turn_chance(rules) < _LEAST_CHANCE:
            raise BadInput(
                "These faces bust too often to solve: the chance of reaching the target in one "
                f"turn is below the limit of {_LEAST_CHANCE:g}; lower --target."
            )

    def evaluate(self, seatings: Sequence[Sequence[CoinsTable]]) -> list[Tally]:
        return pairings.evaluate(seatings)

    def solve(self, against: CoinsTable | None = None) -> SolvedCoins:
        return SolvedCoins(self.rules, against) if against else _optimal(self.rules)


@lru_cache(maxsize=4)
def _optimal(rules: CoinsRules) -> SolvedCoins:
    return SolvedCoins(rules, None)
