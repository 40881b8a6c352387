"""A strategy as a few rules: grown a line at a time, and refitted where the rule itself goes."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from greedy_sim.core.arrays import Floats
from greedy_sim.core.strategy import Table
from greedy_sim.errors import BadInput
from greedy_sim.files import progress
from greedy_sim.lessons.actions import Action, Sheet, by_place, has_few_moves, menus_vary
from greedy_sim.lessons.fitting import Fitter, size
from greedy_sim.lessons.samples import Decisions, Sample
from greedy_sim.lessons.study import Study
from greedy_sim.lessons.trees import Tree, choices, table_of
from greedy_sim.lessons.wording import Rule

_ROWS, _OF_THE_TARGET = 10_000, 0.3
_LIKENESS_TO_BEST, _LIKENESS, _LIKENESS_OF_MIXES = 0.0005, 0.05, 1.0
"""How much it counts to make the very move, beside its worth. Even for best play it counts a
little, as moves that tie in worth can go round for ever."""
_NOTICEABLE, _LAST_REFITS = 1e-6, 4


class Measured(NamedTuple):
    rule: Rule
    table: Table
    score: float


class Learner:
    def __init__(self, study: Study, target: Any, label: str | None = None) -> None:
        """With no `label`, the target is the study's best play."""
        self._study, self._target, facts = study, target, study.facts
        first = study.decisions(target, target, _ROWS)
        if not first:
            raise BadInput(
                "There is never more than one legal move, so there is nothing to explain."
            )
        self.is_mixed = bool(facts.legal) and bool((first.wanted.max(axis=1) < 1 - 1e-6).any())
        self._by_score = label is None and not self.is_mixed
        usual = _LIKENESS_TO_BEST if self._by_score else _LIKENESS
        self._likeness = first.stakes * (_LIKENESS_OF_MIXES if self.is_mixed else usual)
        others = [one for one in study.deferrals if one.words != f"do as {label} does"]
        named = first.commonest_moves()
        always = [*by_place(facts), *others] or named[:1]
        is_few = has_few_moves(facts) and len(named) > 1
        self._actions = [*named, *always * (menus_vary(facts) and not is_few)] if named else always
        self._fallback = self._best_of(always, first)
        self._parts = [self._part(first, _OF_THE_TARGET)]
        if self.is_mixed:  # Mixes are for any opponent, not only for one that makes no mistake.
            anyone = facts.table((), lambda view: _any_move(Sheet(facts, view)))
            self._parts += self._met(target, _OF_THE_TARGET, anyone)

    def _best_of(self, actions: list[Action], first: Decisions) -> Action:
        costs = first.costs(actions, None, self._likeness)[~first.on_the_usual_menu(), :-1]
        return actions[int(costs.sum(axis=0).argmin())]

    def _part(self, decisions: Decisions, share: float) -> tuple[Sheet, Floats]:
        costs = decisions.costs(self._actions, None, self._likeness)
        return decisions.sheet, share * costs

    def _met(self, table: Any, share: float, against: Any = None) -> list[tuple[Sheet, Floats]]:
        decisions = self._study.decisions(table, self._target, _ROWS, against)
        return [self._part(decisions, share)] if decisions else []

    def _fitter(self, table: Table | None) -> Fitter:
        own = self._met(table, 1 - _OF_THE_TARGET) if table else []
        study, fallback = self._study, self._fallback.facts
        return Fitter(
            Sample([*self._parts, *own], self._actions),
            study.readings,
            lambda names: study.fits(names, fallback),
            self.is_mixed,
            tilting=True,
        )

    def _measured(self, tree: Tree) -> Measured:
        table, needed = table_of(self._study.facts, [*choices(tree)], self._fallback)
        rule = Rule(self._study.facts, tree, self._fallback, needed)
        return Measured(rule, table, self._study.score(table))

    def _is_better(self, new: Measured, old: Measured, fitter: Fitter) -> bool:
        if self._by_score:
            return self._study.game.scoring.sign * (new.score - old.score) > _NOTICEABLE
        return fitter.loss(new.rule.tree) < fitter.loss(old.rule.tree) * (1 - _NOTICEABLE) - 1e-13

    def rules(self, most: int) -> Iterator[Measured]:
        """Ever better ones, of at most so many lines."""
        fitter = self._fitter(None)
        tree, best, seen = fitter.polished(fitter.line()), None, set[Tree]()
        with progress.task("Fitting rules", most) as task:
            while tree not in seen and len(seen) < most + _LAST_REFITS:
                seen.add(tree)
                found, task.done = self._measured(tree), size(tree)
                fitter = self._fitter(found.table)
                is_allowed = len(found.rule.words(most)) <= most
                if is_allowed and (not best or self._is_better(found, best, fitter)):
                    yield (best := found)
                tree = fitter.polished(tree, passes=1)
                is_rough = size(tree) < 3 and tree not in seen and len(seen) < 2 * size(tree)
                if not is_rough:  # Even at the limit, as a new line can make an old one needless.
                    grown = fitter.polished(fitter.grown(tree))
                    tree = grown if size(grown) + found.rule.needs_fallback <= most else tree


def _any_move(sheet: Sheet) -> Floats:
    counts = sheet.move_counts[:, None]
    return np.asarray((np.arange(sheet.width) < counts) / counts)
