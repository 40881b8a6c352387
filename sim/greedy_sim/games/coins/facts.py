"""The facts of a decision in Greedy Coins."""

from collections.abc import Collection, Sequence
from typing import Any

import numpy as np

from greedy_sim.core.arrays import Array, Floats, Ints
from greedy_sim.core.facts import MOVES, Facts
from greedy_sim.core.strategy import view_of
from greedy_sim.games.coins.rules import CoinsRules, course_of, verb
from greedy_sim.games.coins.strategy import CoinsView
from greedy_sim.games.coins.sweep import CoinsSweep
from greedy_sim.games.coins.table import CoinsTable
from greedy_sim.solvers.race.spread import SUMS, USUAL_AXES, spread


def coins_view(rules: CoinsRules, seat: Ints, score: Ints, opponent: Ints, pot: Ints) -> CoinsView:
    facts = {"seat": seat, "score": score, "opponent": opponent, "pot": pot}
    return view_of(CoinsView, rules=rules, last_turn=opponent >= rules.target, **facts)


class CoinsFacts(Facts):
    fields, usual_axes, sums = ("pot", "score", "opponent"), USUAL_AXES, SUMS
    function, legal = "hold", None

    def __init__(self, rules: CoinsRules) -> None:
        self._rules, self._course = rules, course_of(rules)
        ours = self._course.facts_of_the_ending
        self.names = *self.fields, *ours

    def values(self, name: str) -> Sequence[Any]:
        go = verb(self._rules)
        special: dict[str, Sequence[Any]] = {"last_turn": (False, True), "seat": (0, 1)}
        special[MOVES] = (go, "hold"), (go,)
        return special.get(name, range(self._course.ceiling + 1))

    def codes(self, view: CoinsView, name: str) -> Ints:
        found = self._course.is_barren(view.score, view.pot) if name == MOVES else vars(view)[name]
        return np.asarray(found, np.int64)

    def mixes(self, table: CoinsTable, view: CoinsView) -> Floats:
        holds = table.hold(view) * 1.0
        return np.column_stack([1 - holds, holds])

    def answer(self, mixes: Floats) -> Array:
        holds = mixes[:, 1]
        return np.asarray(holds == 1 if (holds * (1 - holds) == 0).all() else holds)

    def sweep(self, names: Collection[str]) -> CoinsSweep:
        return CoinsSweep(self._rules, {"pot", *names})

    def used_by(self, table: CoinsTable) -> Collection[str]:
        rows = table.plans.row_of
        varies = {"seat": len(rows) > 1, "opponent": rows.shape[2] > 1, "score": True}
        return [name for name, does in varies.items() if does]

    def spread(self, axes: Collection[str]) -> CoinsView:
        return coins_view(self._rules, *spread(self._course, axes, np.zeros(1, np.int64))[:4])
