"""The changes that would help a strategy most: small trees in which a leaf may change nothing."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from greedy_sim.core.arrays import Floats
from greedy_sim.core.positions import Positions
from greedy_sim.files.text import printable
from greedy_sim.lessons.actions import Action, Sheet, by_place, following, has_few_moves, menus_vary
from greedy_sim.lessons.fitting import Fits, Fitter
from greedy_sim.lessons.readings import Reading
from greedy_sim.lessons.samples import Decisions, Sample
from greedy_sim.lessons.study import Study
from greedy_sim.lessons.trees import Choice, Region, choices, facts_in, inside, table_of
from greedy_sim.lessons.wording import condition

MOST_CHANGES, _MOST_TRIES, _ROWS = 5, 7, 3_000
_AS_HOPED, _NEGLIGIBLE, _NOISE = 0.8, 0.02, 1e-11
_OF_HARM = 6.0
"""Best play meets only the first of a run of wrong moves, so that one counts for several."""


class Change(NamedTuple):
    when: str
    move: str
    gain: float
    """In score, from this change alone; where fewer points are better, in points saved."""
    condition: str
    """`when` as Python."""


class Advice(NamedTuple):
    changes: Sequence[Change] = ()
    together: float = 0.0
    """The gain from them all, where the first that applies is used."""


class Idea(NamedTuple):
    region: Region
    choice: Choice
    hope: float
    """The gain, if best play were to follow."""

    def said(self, gain: float, may_be_illegal: bool = False) -> Change:
        action, (code, when) = self.choice.action, condition(self.region)
        move = str(action.move) if action.is_named else action.words
        when += f" and {move} is allowed" * may_be_illegal
        return Change(printable(when.removeprefix("always and ")), printable(move), gain, code)


class _Trial(NamedTuple):
    gain: float
    table: Any
    may_be_illegal: bool


def actions_for(
    facts: Positions, keep: Action, best: Decisions, others: list[Action]
) -> list[Action]:
    are_many = menus_vary(facts) and not has_few_moves(facts)
    return [keep, *best.commonest_moves(), *[*by_place(facts), *others] * are_many]


def next_idea(
    sample: Sample, readings: Sequence[Reading], fits: Fits, taken: Sequence[Idea], splits: int
) -> Idea | None:
    """The sample's first action is to change nothing."""
    costs, column = sample.costs, sample.actions.index
    for region, choice, _ in reversed(taken):
        rows = inside(region, sample)
        made = costs[rows, column(choice.action)][:, None]
        costs[rows, :-1] = np.maximum(costs[rows, :-1], made)  # No other can gain there now.
        costs[rows, :1] = made
    fitter = Fitter(sample, readings, fits)
    tree = fitter.line()
    for _ in range(splits):
        tree = fitter.grown(tree)
    ideas = []
    for region, choice in choices(fitter.polished(tree, passes=1)):
        gains = costs[:, 0] - costs[:, column(choice.action)]
        idea = Idea(region, choice, float(gains[inside(region, sample)].sum()))
        for test in reversed(region):  # It may only have served to set another leaf apart.
            wider = tuple(one for one in idea.region if one != test)
            if (hope := float(gains[inside(wider, sample)].sum())) >= 0.97 * idea.hope:
                idea = Idea(wider, choice, hope)
        ideas.append(idea)
    best = max(ideas, key=lambda idea: idea.hope)
    return best if best.hope > 1e-9 * abs(costs[:, 0]).sum() + 1e-13 else None


class _Adviser:
    def __init__(self, study: Study, table: Any, own: Decisions, usual: Decisions) -> None:
        self._study, self._keep = study, following(table, study.facts)
        self._actions = actions_for(study.facts, self._keep, usual, study.deferrals)
        self._own, self._warnings = self._part(own), [self._warning(usual, _OF_HARM)]
        self._start, self._gained = study.score(table), 0.0
        self.found = dict[Idea, Change]()

    def _part(self, decisions: Decisions) -> tuple[Sheet, Floats]:
        return decisions.sheet, decisions.costs(self._actions, self._keep, 0)

    def _warning(self, decisions: Decisions, weight: float = 1) -> tuple[Sheet, Floats]:
        """Where the strategy does not go yet, only the harm of a change counts."""
        sheet, costs = self._part(decisions)
        return sheet, weight * (costs - costs[:, :1]).clip(0)

    def _fits(self, names: frozenset[str]) -> bool:
        taken = facts_in([idea[:2] for idea in self.found])
        return self._study.fits(names | taken, self._keep.facts)

    def tried(self, ideas: Sequence[Idea]) -> _Trial:
        study, parts = self._study, [idea[:2] for idea in ideas]
        table, illegal = table_of(
            study.facts, [*parts, ((), Choice(((self._keep, 1),)))], self._keep
        )
        return _Trial(study.game.scoring.sign * (study.score(table) - self._start), table, illegal)

    def _next(self, spent: list[Idea], splits: int) -> Idea | None:
        sample = Sample([self._own, *self._warnings], self._actions)
        idea = next_idea(sample, self._study.readings, self._fits, [*self.found, *spent], splits)
        return idea if idea and idea.hope > _NEGLIGIBLE * self._gained else None

    def _judged(self, idea: Idea) -> tuple[float, Idea, Decisions | None]:
        """Its gain with those found already. Where it leads is a warning to later ideas."""
        gain, table, _ = self.tried([*self.found, idea])
        met = self._study.decisions(table, self._study.best.table, _ROWS)
        self._warnings += [self._warning(met)] if met else []
        return gain, idea, met

    def _takes(self, gain: float, idea: Idea, met: Decisions | None) -> bool:
        if not met or gain <= self._gained * (1 + _NEGLIGIBLE) + _NOISE:
            return False
        if (alone := self.tried([idea])).gain <= _NOISE:
            return False
        self._own, self._gained = self._part(met), gain
        outside = ~inside(idea.region, met.sheet)
        for old in [old for old in self.found if old.choice == idea.choice]:
            if not inside(old.region, met.sheet)[outside].any():  # The new one covers it.
                del self.found[old]
        self.found[idea] = idea.said(alone.gain, alone.may_be_illegal)
        return True

    def search(self) -> None:
        """A hope counts on best play afterwards, so only an exact gain makes an idea advice."""
        spent: dict[int, list[Idea]] = {2: [], 0: []}  # By the splits in the tree.
        for _ in range(_MOST_TRIES):
            if not spent or len(self.found) == MOST_CHANGES:
                return
            if not (idea := self._next(spent[splits := next(iter(spent))], splits)):
                del spent[splits]
                continue
            tries = [self._judged(idea)]
            is_short = 0 < tries[0][0] - self._gained < _AS_HOPED * idea.hope
            if is_short and (again := self._next(spent[splits], splits)) and again[:2] != idea[:2]:
                tries.append(self._judged(again))
            if not self._takes(*max(tries, key=lambda one: one[0])):
                nothing = idea._replace(choice=Choice(((self._keep, 1),)))
                spent[splits] = [*spent.pop(splits), nothing]  # The other size has the next turn.


def advise(study: Study, table: Any) -> Advice:
    own = study.decisions(table, study.best.table, _ROWS)
    if not own or not study.usual or not study.fits((), study.facts.used_by(table)):
        return Advice()
    (adviser := _Adviser(study, table, own, study.usual)).search()
    ranked = sorted(adviser.found, key=lambda idea: -adviser.found[idea].gain)
    together = adviser.tried(ranked).gain if ranked else 0.0
    return Advice([adviser.found[idea] for idea in ranked], together)
