"""What one game's decisions have to teach, in the words of advice."""

from collections.abc import Sequence

import numpy as np

from greedy_sim.core.positions import MOVES
from greedy_sim.core.strategy import View
from greedy_sim.lessons.actions import Action, Sheet, following
from greedy_sim.lessons.advice import Change, Idea, actions_for, next_idea
from greedy_sim.lessons.samples import Decisions, Sample
from greedy_sim.lessons.study import Study
from greedy_sim.lessons.trees import inside

_MOST_CHANGES = 2
_OF_BEST_PLAY = 10.0
"""One game says little, so a change must also be right in the games that best play has."""
_LIKENESS = 1e-3  # Among moves of equal worth, this picks one that best play makes.


def lessons_of(study: Study, made: Sequence[tuple[View, int]]) -> list[Change]:
    """From views of one game, each with the place of its move. A gain is what would be saved."""
    facts, usual = study.facts, study.usual
    if not usual:
        return []
    keep = following(study.best.table, facts)
    actions = actions_for(facts, keep, usual, [])
    own = []
    for view, place in made:
        sheet = Sheet(facts, view)
        wanted = sheet.made_by(keep.table)
        decision = Decisions(sheet, np.ones(1), Decisions.worths_in(sheet, study.best), wanted)
        did = Action("", "", places=np.full(len(facts.values(MOVES)), place))
        own.append((sheet, decision.costs([did, *actions[1:]], did, 0)))
    parts = [
        *own,
        (usual.sheet, _OF_BEST_PLAY * usual.costs(actions, keep, _LIKENESS * usual.stakes)),
    ]
    found = dict[Idea, Change]()
    while own and len(found) < _MOST_CHANGES:
        idea = next_idea(Sample(parts, actions), study.readings, lambda _: True, [*found], splits=2)
        if not idea:
            break
        game, action = Sample(own, actions), idea.choice.action
        rows = inside(idea.region, game)
        saved = (game.costs[rows, 0] - game.costs[rows, actions.index(action)]).sum()
        found[idea] = idea.said(float(saved))
    return sorted(found.values(), key=lambda change: -change.gain)
