"""Asking a Greedy Coins strategy about the facts that it names, and about no others."""

from collections.abc import Collection, Iterable
from itertools import pairwise, repeat

import numpy as np

from greedy_sim.core.arrays import Array, Floats, Ints
from greedy_sim.core.strategy import view_of
from greedy_sim.core.sweep import Sweep
from greedy_sim.errors import NotStationary
from greedy_sim.games.coins.rules import CoinsRules, possible_scores
from greedy_sim.games.coins.strategy import CoinsView
from greedy_sim.games.coins.table import CoinsTable

HIGHEST_TABLE_TARGET = 2_000
MOST_POSITIONS = 35_000_000  # Every score, opponent and pot, to a target of 400.


class CoinsSweep(Sweep):
    """A part for each score. A fact that is not named stays at its lowest legal value."""

    def __init__(self, rules: CoinsRules, facts: Collection[str]) -> None:
        if rules.target > HIGHEST_TABLE_TARGET:
            raise NotStationary(f"tables go up to a target of {HIGHEST_TABLE_TARGET:,}")
        self._rules, self._facts = rules, facts
        scores = possible_scores(rules)
        self._opponents = scores if {"opponent", "opponents"} & {*facts} else scores[:1]
        self._pots, self._flips = _turns(rules, facts)
        self._scores = scores if "score" in facts else scores[:1]
        self._choices = self._pots.searchsorted(rules.target - self._scores)  # At each score.
        self.parts = int(np.count_nonzero(self._choices))
        self.size = int(self._choices.sum()) * len(self._opponents)
        if self.size > MOST_POSITIONS:
            raise NotStationary(f"tables go up to {MOST_POSITIONS:,} positions")

    def view(self, part: int) -> CoinsView:
        choices, opponents = self._choices[part], self._opponents
        return view_of(
            CoinsView,
            rules=self._rules,
            score=np.full(choices * len(opponents), self._scores[part]),
            opponent=(opponent := opponents.repeat(choices)),
            opponents=opponent[:, None].repeat(self._rules.players - 1, axis=1),
            pot=np.tile(self._pots[:choices], len(opponents)),
            flips=np.tile(self._flips[:choices], len(opponents)),
        )

    def table(self, answers: Iterable[Array]) -> CoinsTable:
        def grids() -> Iterable[Array]:
            grid = np.zeros((1, self._rules.target), bool)
            for answer in answers:
                yield (grid := self._grid(answer.reshape(len(self._opponents), -1)))
            # What is left has no choice to make, or is answered by the one score that was asked.
            yield from repeat(grid[:1] if "score" in self._facts else grid)

        return CoinsTable(self._rules, grids())

    def _grid(self, answer: Array) -> Array:
        """From (opponent, choice) to (opponent, pot)."""
        target, choices = self._rules.target, answer.shape[1]
        pots = self._pots[:choices] if "pot" in self._facts else slice(None)
        if "flips" in self._facts:
            ways, way_of = np.unique(answer, axis=0, return_inverse=True)
            flips = self._flips[:choices] - 1
            holds = np.zeros((flips.max() + 1, target, len(ways)), ways.dtype)
            holds[flips, pots] = ways.T if "pot" in self._facts else ways.T[:, None]
            rows = _by_pot_alone(self._rules, holds).T[way_of.ravel()]
        else:
            rows = np.zeros((len(answer), target), answer.dtype)
            rows[:, pots] = answer
        if len(rows) == 1:
            return rows
        grid = np.zeros((target, target), rows.dtype)
        grid[self._opponents] = rows
        return grid


def _turns(rules: CoinsRules, facts: Collection[str]) -> tuple[Ints, Ints]:
    """The pots and counts of flips to ask about, in order of pot."""
    possible = np.zeros((rules.target // rules.points[0] + 1, rules.target), bool)  # (flips, pot)
    possible[0, 0] = True
    for before, after in pairwise(possible):
        for points in rules.points[rules.points < rules.target]:
            after[points:] |= before[:-points]
    possible[0, 0] = False
    pots, flips = possible.T.nonzero()
    named = pots * ("pot" in facts) * len(possible) + flips * ("flips" in facts)
    first = np.sort(np.unique(named, return_index=True)[1])
    return pots[first], flips[first]


def _by_pot_alone(rules: CoinsRules, holds: Array) -> Floats:
    """(flips - 1, pot, way) answers, as the (pot, way) chance of holding a pot once it is reached.

    A turn that holds with these chances ends on each pot exactly as often, and only how turns end
    matters. So a table has no need to count flips.
    """
    going, reached, held = np.zeros((3, *holds.shape[1:]))
    going[0] = 1
    for holding in holds:
        arriving = np.zeros_like(going)
        for points, chance in zip(rules.points, rules.chances, strict=True):
            arriving[points:] += chance * going[:-points]
        reached += arriving
        held += arriving * holding
        if not (going := arriving * (1.0 - holding)).any():
            break
    return np.asarray(np.divide(held, reached, out=np.ones_like(held), where=reached > 0))
