"""Greedy Coins solved: the policy, its summary, and where another strategy falls short."""

from collections.abc import Iterator
from functools import lru_cache
from typing import Any

import numpy as np

from greedy_sim.core.arrays import Array, Floats, Ints
from greedy_sim.core.solver import Columns, position_of
from greedy_sim.errors import BadInput, whole_number
from greedy_sim.games.coins.facts import coins_view
from greedy_sim.games.coins.policy import holds_with_no_row, others_scores
from greedy_sim.games.coins.rules import (
    CoinsRules,
    choices_at,
    course_of,
    one_turn_chance,
    possible_scores,
    verb,
)
from greedy_sim.games.coins.strategy import CoinsView
from greedy_sim.games.coins.table import HIGHEST_EXACT_TARGET, CoinsTable
from greedy_sim.solvers.race.plans import batches
from greedy_sim.solvers.race.solver import CourseSolver, SolvedCourse

_LEAST_CHANCE = 1e-250
_SUMMARY_SCORES = 10
_NEGLIGIBLE = 1e-12


class SolvedCoins(SolvedCourse):
    def __init__(self, rules: CoinsRules, against: CoinsTable | None) -> None:
        super().__init__(course_of(rules), against)
        self.rules, self._seats = rules, 2 - (self.best.ignores_seat and rules.ending != "round")
        self._scores, self._others = possible_scores(rules, rules.target), others_scores(rules)
        grids = map(self._holds, self._scores.tolist())
        self.table: CoinsTable = CoinsTable(rules, self._scores, self._others, grids)

    def _turns(self, score: int) -> Iterator[Ints]:
        """Batches of (seat, own score, other's score)."""
        turns = np.array(np.meshgrid(range(self._seats), score, self._others, indexing="ij"))
        turns = turns.reshape(3, -1)
        return (turns[:, some] for some in batches(self.course, turns.shape[1]))

    def _holds(self, score: int) -> Array:
        """(seat, opponent, pot)"""
        holds = np.concatenate([self.best.picks(*some).picks for some in self._turns(score)]) == 1
        return np.reshape(holds[:, :-1, 0], (self._seats, len(self._others), -1))

    def _values(self, score: int) -> Floats:
        """(seat, opponent, pot, whether it holds): the score to expect, if best play follows."""
        found = (self.best.worths(*some) for some in self._turns(score))
        values = np.concatenate([worths + bust[:, None, None] for worths, bust in found])
        return values.reshape(self._seats, len(self._others), -1, 2)

    def first_holds(self) -> Ints:
        """(score, opponent): the smallest pot that the first seat holds, or else 0."""
        rules, plans, ceiling = self.rules, self.table.plans, self.course.ceiling
        first = np.zeros((rules.target, rules.target), int)
        for score in self._scores.tolist():
            pots = np.append(0, choices_at(rules, score, ceiling))
            rows = plans.row_of[0, score].take(np.arange(rules.target), mode="clip")
            first[score] = pots[plans.holds[rows][:, pots].argmax(axis=1)]
        return first

    def summary(self) -> list[str]:
        first_holds, totals = self.first_holds(), self._scores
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
        lines += ["", f"Close to the target, a pot beyond this can be worth another {go}."]
        return lines + (
            ["This is for the first seat; the policy has both."] if self._seats > 1 else []
        )

    def move_values(self, **position: Any) -> dict[Any, float]:
        position.pop("last_turn", None)  # The opponent's score says it.
        seat = whole_number("seat", position.pop("seat", 0), 0, 1)
        score, opponent, pot = position_of({"pot": 0} | position, "score", "opponent", "pot")
        course = self.course
        score = whole_number("score", score, 0, min(course.target, course.ceiling - bool(pot)) - 1)
        highest = course.ceiling if course.has_last_turn(1) else course.target - 1
        opponent = whole_number("opponent", opponent, 0, highest)
        pot = whole_number("pot", pot, 0, course.ceiling - 1 - score)
        flipping, holding = self.best.scores_at(*np.array([[seat, score, opponent, pot, 0]]).T)[0]
        values = {"hold": float(holding), "flip": float(flipping)}
        return {move: value for move, value in values.items() if value >= 0}

    def policy(self) -> Iterator[Columns]:
        rules, course = self.rules, self.course
        near = rules.target + int(rules.points[-1])
        for score in self._scores.tolist():
            pots = choices_at(rules, score, course.ceiling)
            values, holds = self._values(score)[:, :, pots], self._holds(score)[:, :, pots]
            others = self._others[:, None]
            is_unusual = holds != holds_with_no_row(score, others, pots)
            is_unusual &= abs(values[..., 0] - values[..., 1]) > _NEGLIGIBLE
            wanted = is_unusual | (np.maximum(score + pots, others) < near)
            wanted[0] &= (others < rules.target) | course.has_last_turn(0)
            seat, other, pot = wanted.nonzero()
            opponent = self._others[other]
            columns = {"score": np.full(len(pot), score), "opponent": opponent, "pot": pots[pot]}
            columns |= {"hold": holds[wanted], "win_chance": values[wanted].max(axis=1).clip(0, 1)}
            columns |= {"last_turn": opponent >= rules.target} if course.has_last_turn(1) else {}
            yield columns | ({"seat": seat} if self._seats > 1 else {})

    def picture(self, title: str) -> bytes:
        from greedy_sim.kinds.race.picture import picture

        scores = possible_scores(self.rules, self.rules.target)
        pots = self.first_holds()[np.ix_(scores, scores)]
        never = f"never hold: {verb(self.rules)} for the win"
        return picture(scores, pots, title, "the smallest pot to hold", never)

    def worths(self, view: CoinsView) -> Floats:
        return self.best.scores_at(view.seat, view.score, view.opponent, view.pot, 0 * view.pot)

    def view_of(self, seat: Ints, own: Ints, other: Ints, pot: Ints, node: Ints) -> CoinsView:
        return coins_view(self.rules, seat, own, other, pot)

    def moves(self) -> list[str]:
        return [verb(self.rules), "hold"]

    def in_words(self, found: Columns) -> Columns:
        _, holds = found.pop("node"), found.pop("place")
        return found | {"better": np.where(holds, "hold", verb(self.rules))}


class CoinsSolver(CourseSolver):
    def __init__(self, rules: CoinsRules) -> None:
        super().__init__(course_of(rules))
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
        if why := self.course.why_unsolvable:
            raise BadInput(f"There are no exact answers, as {why}.")

    def solve(self, against: CoinsTable | None = None) -> SolvedCoins:
        return SolvedCoins(self.rules, against) if against else _optimal(self.rules)


@lru_cache(maxsize=4)
def _optimal(rules: CoinsRules) -> SolvedCoins:
    return SolvedCoins(rules, None)
