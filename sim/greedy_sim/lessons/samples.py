"""Positions to fit a rule to, weighed by how often they arise and by what a wrong move costs."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from greedy_sim.core.arrays import Array, Floats, Ints
from greedy_sim.core.asking import widened
from greedy_sim.core.positions import MOVES, Positions
from greedy_sim.core.solver import Solved
from greedy_sim.core.strategy import View, rows_of
from greedy_sim.core.values import identity
from greedy_sim.lessons.actions import MOST_NAMED, Action, Sheet, named
from greedy_sim.lessons.readings import Plain, Reading
from greedy_sim.solvers.thinning import thinned

_MOST_LEVELS = 256
_COMMON_MENU = 0.25


@dataclass(eq=False)
class Decisions:
    sheet: Sheet
    arises: Floats
    worths: Floats
    """(row, place), all finite."""
    wanted: Floats
    """(row, place): the play to be put into words."""

    @classmethod
    def met(
        cls, facts: Positions, best: Solved, target: Any, met: tuple[View, Floats], most: int
    ) -> "Decisions | None":
        """About `most` of the situations that offer a choice."""
        view, arises = met
        rows, times = thinned(arises * facts.has_a_choice(view), 3 * most)
        if not len(rows):
            return None
        view, arises = rows_of(view, rows), arises[rows] * times
        worths = cls.worths_in(Sheet(facts, view), best)
        spread = np.ptp(worths, axis=1)
        rows, times = thinned(arises * np.sqrt(spread + spread.mean() / 20 + 1e-300), most)
        sheet = Sheet(facts, rows_of(view, rows))
        wanted = sheet.made_by(target)
        return cls(sheet, arises[rows] * times, worths[rows, : sheet.width], wanted)

    @staticmethod
    def worths_in(sheet: Sheet, best: Solved) -> Floats:
        """A move that costs without end is only much worse. The padding is like the first move."""
        worths = widened(best.worths(sheet.view), sheet.width, -np.inf)
        known = worths[np.isfinite(worths)] if np.isfinite(worths).any() else np.zeros(1)
        worths = worths.clip(known.min() - 10 * np.ptp(known) - 1, known.max() + 1)
        return np.where(np.arange(sheet.width) < sheet.move_counts[:, None], worths, worths[:, :1])

    @property
    def stakes(self) -> float:
        """The mean gap between the best move and the worst."""
        return float(np.average(np.ptp(self.worths, axis=1), weights=self.arises)) or 1.0

    def commonest_moves(self) -> list[Action]:
        """Those that are wanted most, in the game's order."""
        facts, codes = self.sheet.facts, self.sheet.codes(MOVES)
        often, moves, menus = Counter[Any](), {}, facts.values(MOVES)
        sums = summed(codes, self.arises[:, None] * (self.wanted + 1e-6), codes.max() + 1)
        for number in np.unique(codes):
            for move, weight in zip(menus[number], sums[number], strict=False):
                moves[key := identity(move)] = move
                often[key] += weight
        kept = dict(often.most_common(MOST_NAMED))
        return [one for key in moves if key in kept and (one := named(facts, moves[key]))]

    def on_the_usual_menu(self) -> Array:
        """Where the legal moves are the same so often that rules should name them."""
        shares = np.bincount(codes := self.sheet.codes(MOVES), self.arises) / self.arises.sum()
        return np.asarray(shares[codes] >= max(shares.max(), _COMMON_MENU))

    def costs(self, actions: Sequence[Action], fallback: Action | None, likeness: float) -> Floats:
        """(row, action), and a last column that is to be added times the sum of squared chances.

        A move costs its distance in worth from what is wanted, and `likeness` times the square of
        its distance in chances. With no `fallback`, an illegal move is as wrong as any can be.
        """
        sheet, wanted = self.sheet, self.wanted
        apart = abs(self.worths - (self.worths * wanted).sum(axis=1, keepdims=True)) * (wanted == 0)
        worst = apart.max(axis=1) + likeness * (wanted**2).sum(axis=1)
        columns = []
        for action in actions:
            mixes = sheet.mixes(action)
            is_legal = np.asarray(mixes.any(axis=1))
            mixes = np.where(is_legal[:, None], mixes, sheet.mixes(fallback or action))
            cost = (mixes * apart + likeness * (mixes - wanted) ** 2).sum(axis=1) - likeness
            if not fallback:
                cost = np.where(is_legal, cost, worst)
            if action.table and action.code:
                cost = np.where(self.on_the_usual_menu(), worst, cost)
            columns.append(cost)
        columns.append(np.full(len(sheet), likeness))
        return np.asarray(np.column_stack(columns) * self.arises[:, None])


def summed(bins: Array, figures: Floats, count: int) -> Floats:
    """(bin, figure)"""
    from scipy import sparse

    rows = len(bins)
    return np.asarray(
        sparse.csc_array((np.ones(rows), bins, np.arange(rows + 1)), (count, rows)) @ figures
    )


class Levels(NamedTuple):
    lowest: Floats
    highest: Floats
    of_row: Ints


class Sample:
    """Sheets together, with the `Decisions.costs` of some actions."""

    def __init__(self, parts: Sequence[tuple[Sheet, Floats]], actions: Sequence[Action]) -> None:
        self._sheets, self.actions = [sheet for sheet, _ in parts], list(actions)
        self.costs = np.vstack([costs for _, costs in parts])
        self._values, self._levels = dict[Reading, Floats](), dict[Reading, Levels]()

    def __len__(self) -> int:
        return len(self.costs)

    def _plain(self, reading: Plain) -> Floats:
        if reading not in self._values:
            self._values[reading] = np.concatenate([one.plain(reading) for one in self._sheets])
        return self._values[reading]

    def read(self, reading: Reading) -> Floats:
        if reading not in self._values:
            self._values[reading] = reading.of(self._plain)
        return self._values[reading]

    def levels(self, reading: Reading) -> Levels:
        """Each of its values, or runs of them if they are many."""
        if reading not in self._levels:
            values, which, counts = np.unique(
                self.read(reading), return_inverse=True, return_counts=True
            )
            run = np.arange(len(values))
            if len(values) > _MOST_LEVELS:
                shares = (counts.cumsum() / len(self) + run / len(values)) / 2
                run = np.unique((shares * _MOST_LEVELS).astype(int), return_inverse=True)[1]
            firsts = np.flatnonzero(np.diff(run, prepend=-1))
            lasts = np.append(firsts[1:], len(values)) - 1
            self._levels[reading] = Levels(values[firsts], values[lasts], run[which])
        return self._levels[reading]
