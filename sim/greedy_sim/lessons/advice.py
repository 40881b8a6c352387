"""The changes that would help a strategy most: small trees in which a leaf may change nothing."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from greedy_sim.core.arrays import Floats
from greedy_sim.core.facts import Facts
from greedy_sim.files.text import printable
from greedy_sim.lessons.actions import Action, Sheet, by_place, following, has_few_moves, menus_vary
from greedy_sim.lessons.fitting import Fits, Fitter
from greedy_sim.lessons.readings import Reading
from greedy_sim.lessons.samples import Decisions, Sample
from greedy_sim.lessons.study import Study
from greedy_sim.lessons.trees import Choice, Region, choices, facts_in, inside, table_of
from greedy_sim.lessons.wording import condition

MOST_CHANGES, _MOST_TRIES, _ROWS = 5, 8, 3_000
_OF_BEST_PLAY = 0.3
"""The weight of where best play goes. Without it a change would know of no pot too large."""
_TOO_HOPEFUL, _NEGLIGIBLE = 0.2, 0.005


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


def actions_for(facts: Facts, keep: Action, best: Decisions, others: list[Action]) -> list[Action]:
    are_many = menus_vary(facts) and not has_few_moves(facts)
    return [keep, *best.commonest_moves(), *[*by_place(facts), *others] * are_many]


def next_idea(
    sample: Sample, readings: Sequence[Reading], fits: Fits, taken: Sequence[Idea], splits: int
) -> Idea | None:
    """The sample's first action is to change nothing."""
    costs, column = sample.costs, sample.actions.index
    for region, choice, _ in reversed(taken):
        rows = inside(region, sample)
        costs[rows, 0] = costs[rows, column(choice.action)]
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


def advise(study: Study, table: Any) -> Advice:
    facts, target, sign = study.facts, study.best.table, study.game.scoring.sign
    keep = following(table, facts)
    own = study.decisions(table, target, _ROWS)
    if not own or not study.usual or not study.fits(frozenset(keep.facts)):
        return Advice()
    actions = actions_for(facts, keep, study.usual, study.deferrals)

    def part(decisions: Decisions, share: float) -> tuple[Sheet, Floats]:
        return decisions.sheet, share * decisions.costs(actions, keep, 0)

    def changed(ideas: Sequence[Idea]) -> tuple[Any, bool]:
        parts = [(idea.region, idea.choice) for idea in ideas]
        return table_of(facts, [*parts, ((), Choice(((keep, 1),)))], keep)

    def fits(names: frozenset[str]) -> bool:
        return study.fits(names.union(keep.facts, facts_in([one[:2] for one in found])))

    parts = [part(own, 1 - _OF_BEST_PLAY), part(study.usual, _OF_BEST_PLAY)]
    score, found = study.score(table), dict[Idea, Change]()
    for _ in range(_MOST_TRIES):
        idea = next_idea(Sample(parts, actions), study.readings, fits, list(found), splits=2)
        if not idea or idea.hope < _NEGLIGIBLE * max((one.hope for one in found), default=0):
            break
        other, may_be_illegal = changed([idea])
        gain = sign * (study.score(other) - score)
        if gain > max(1e-12, _TOO_HOPEFUL * idea.hope * (len(parts) < 4)):
            found[idea] = idea.said(gain, may_be_illegal)
        elif len(parts) < 5 and (met := study.decisions(other, target, _ROWS)):
            parts.append(part(met, 1 - _OF_BEST_PLAY))  # See where the change went wrong.
        else:
            break
        if len(found) == MOST_CHANGES:
            break
    ranked = sorted(found, key=lambda idea: -found[idea].gain)
    together = sign * (study.score(changed(ranked)[0]) - score) if ranked else 0.0
    return Advice([found[idea] for idea in ranked], together)
