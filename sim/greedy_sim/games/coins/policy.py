"""A Greedy Coins policy: a row for every position below the target at which there is a choice.

Where scores can pass the target, a position with no row holds if that would put it ahead.
"""

from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np

from greedy_sim.core.arrays import Array, Bools, Ints
from greedy_sim.core.policies import PolicyFormat, Rows
from greedy_sim.core.solver import Columns
from greedy_sim.files.sheets import Sheet, chance, whole
from greedy_sim.games.coins.rules import (
    HIGHEST_EXACT_TARGET,
    CoinsRules,
    choices_at,
    possible_scores,
    race_of,
)
from greedy_sim.kinds.race.solver import SolvedRace
from greedy_sim.kinds.race.table import RaceTable
from greedy_sim.solvers.race.plans import Listed, Mixes, batches

_NEGLIGIBLE = 1e-12


def holds_with_no_row(score: int, opponent: Ints, pot: Ints) -> Bools:
    return np.asarray(score + pot > opponent)


def _ceiling(rules: CoinsRules) -> int:
    """In points: the score plus pot at which a turn stops."""
    track = race_of(rules).track
    return rules.target if rules.ending == "first" else track.course.ceiling * track.unit


def others_scores(rules: CoinsRules) -> Ints:
    track = race_of(rules).track
    return possible_scores(rules, track.course.far_ahead * track.unit + 1)


def coins_table(rules: CoinsRules, scores: Ints, others: Ints, holds: Iterable[Array]) -> RaceTable:
    """From the (seat, opponent, pot) chances of holding at each score, all counted in points."""
    race = race_of(rules)
    course, unit, mixes = race.track.course, race.track.unit, Mixes(race.track.course)

    def grids() -> Iterator[Ints]:
        for score, by_points in zip(scores.tolist(), holds, strict=True):
            grid = (
                by_points[..., ::unit, None]
                * ~course.is_barren(score, np.arange(course.ceiling))[:, None]
            )
            yield grid * 1 if grid.dtype == bool else mixes.picks(np.stack([1 - grid, grid], -1))

    plans = Listed(course, scores // unit, others // unit, grids(), np.zeros(1, np.int64), mixes)
    return RaceTable(race, plans)


class SolvedCoins(SolvedRace):
    """A solved race, with the columns of this policy."""

    def move_values(self, **position: Any) -> dict[Any, float]:
        values = super().move_values(**position).items()
        return {"hold" if move == "hold" else "flip": value for move, value in reversed(values)}

    def policy(self) -> Iterator[Columns]:
        rules, course, unit = self._race.rules, self.course, self._race.track.unit
        seats = 1 if self.best.ignores_seat and rules.ending != "round" else 2
        near, others = rules.target + int(rules.points[-1]), others_scores(rules)
        for score in possible_scores(rules, rules.target).tolist():
            pots = choices_at(rules, score, _ceiling(rules))
            values, holds = self._at_score(seats, score // unit, others // unit, pots // unit)
            is_unusual = holds != holds_with_no_row(score, others[:, None], pots)
            is_unusual &= abs(values[..., 0] - values[..., 1]) > _NEGLIGIBLE
            wanted = is_unusual | (np.maximum(score + pots, others[:, None]) < near)
            wanted[0] &= (others[:, None] < rules.target) | course.has_last_turn(0)
            seat, other, pot = wanted.nonzero()
            opponent = others[other]
            columns = {"score": np.full(len(pot), score), "opponent": opponent, "pot": pots[pot]}
            columns |= {"hold": holds[wanted], "win_chance": values[wanted].max(axis=1).clip(0, 1)}
            columns |= {"last_turn": opponent >= rules.target} if course.has_last_turn(1) else {}
            yield columns | ({"seat": seat} if seats > 1 else {})

    def _at_score(self, seats: int, own: int, others: Ints, pots: Ints) -> tuple[Array, Array]:
        """By (seat, opponent, pot): what each move scores, and whether it holds."""
        turns = np.reshape(np.meshgrid(range(seats), own, others, indexing="ij"), (3, -1))
        values, holds = [], []
        for some in batches(self.course, turns.shape[1]):
            worths, bust = self.best.worths(*turns[:, some])
            values.append(worths[:, pots] + bust[:, None, None])
            holds.append(self.best.picks(*turns[:, some]).picks[:, pots, 0] == 1)
        shape = seats, len(others), len(pots)
        return np.concatenate(values).reshape(*shape, 2), np.concatenate(holds).reshape(shape)


class CoinsPolicy(PolicyFormat):
    columns = ("score", "opponent", "pot", "hold")

    def __init__(self, rules: CoinsRules) -> None:
        self._rules, self._seats, self._size = rules, 1, _ceiling(rules) + 1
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

    def table(self, rows: Rows) -> RaceTable:
        scores, others = (
            possible_scores(self._rules, self._rules.target),
            others_scores(self._rules),
        )
        return coins_table(self._rules, scores, others, self._grids(rows, scores, others))

    def _grids(self, rows: Rows, scores: Ints, others: Ints) -> Iterator[Array]:
        kind, size = float if (rows.chance % 1).any() else bool, self._size
        for score in scores.tolist():
            usual = holds_with_no_row(score, others[:, None], np.arange(size - 1))
            grid = np.array([usual] * self._seats, kind)
            own = slice(*rows.position.searchsorted(np.array([score, score + 1]) * 2 * size**2))
            _, seat, other, pot = np.unravel_index(rows.position[own], (size, 2, size, size))
            grid[seat, others.searchsorted(other), pot] = rows.chance[own]
            yield grid
