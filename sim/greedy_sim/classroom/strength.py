"""Each entrant against optimal play: its score, and the decisions that cost it most."""

import copy
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from statistics import fmean
from typing import Any, NamedTuple

from greedy_sim.classroom.rereading import Reread
from greedy_sim.core.game import Game
from greedy_sim.core.sending import SentOnce
from greedy_sim.core.solver import ranked_mistakes
from greedy_sim.core.strategy import Table
from greedy_sim.entries.checking import slips_in
from greedy_sim.entries.entry import Entrant
from greedy_sim.entries.loading import Loading
from greedy_sim.entries.specs import Spec
from greedy_sim.errors import BadInput
from greedy_sim.files import progress
from greedy_sim.hosting.local import Local
from greedy_sim.lessons.advice import Advice, advise
from greedy_sim.lessons.study import Study
from greedy_sim.tournaments import runner, tables
from greedy_sim.tournaments.fields import Field
from greedy_sim.tournaments.options import Options
from greedy_sim.tournaments.planning import schedule_for
from greedy_sim.tournaments.rows import Logs
from greedy_sim.tournaments.workers import Workers

_MISTAKES_SHOWN = 8


class MistakesShown(NamedTuple):
    costliest: list[dict[str, Any]]
    given_away: float
    """By all of them, in a game."""
    against: str
    advice: Advice
    chart: bytes | None
    """The strategy beside optimal play."""
    warnings: list[str]


@dataclass
class Strengths:
    """By label."""

    optimal_score: float
    """What optimal play gets in an entrant's place."""
    scores: dict[str, tables.Standing] = field(default_factory=dict)
    mistakes: dict[str, MistakesShown] = field(default_factory=dict)
    failures: dict[str, str] = field(default_factory=dict)


def strengths(again: Reread, options: Options, workers: Workers) -> Strengths | None:
    """None if optimal play is not known. It is a small exact contest with --against optimal."""
    if not (home := again.home):
        return None
    game, entrants = home.game, again.playing
    try:
        solved = game.exact.solver().solve()
    except BadInput:
        return None
    scores, failures = scores_against(home, optimal_entrant(game), entrants, options, workers)
    mistakes = dict(_all_mistakes(game, entrants, workers))
    return Strengths(fmean(solved.scores), scores, mistakes, failures)


def optimal_entrant(game: Game) -> Entrant:
    player = Local("optimal", game, game.exact.solver().solve().table)
    return Entrant("optimal", "optimal", "optimal", player=player)


def scores_against(
    home: Field,
    opponent: Entrant | None,
    entrants: Mapping[str, Entrant],
    options: Options,
    workers: Workers,
) -> tuple[dict[str, tables.Standing], dict[str, str]]:
    """Exact where they can be; and the reason of each entrant that failed.

    Every entrant gets the same luck in every run, so one file always earns one mark.
    """
    game = home.game
    if opponent and opponent.player and len(game.seats) > 1:
        label, player = opponent.label, copy.copy(opponent.player)
        while label in entrants:
            label += "'"
        player.label = label
        opponent = replace(opponent, label=label, player=player)
    else:
        opponent = None
    contest = replace(home, entrants=list(entrants.values()), opponent=opponent)
    options = replace(options, exact=game.exact.is_possible, per_game=False, seed=0)
    schedule = schedule_for(contest, options, Logs({})).with_the_same_luck()
    totals = runner.play(schedule, workers, title="Measuring the entries")
    if opponent and opponent.label in totals.failures:
        raise BadInput(contest.shortage(totals.failures))
    rows = tables.matchups(game, totals.results())
    ranked = tables.standings(contest, rows, (), False, "score") if rows else ()
    return {row.strategy: row for row in ranked}, totals.failures


def opponent_for_marks(loading: Loading, against: Spec | None) -> Entrant | None:
    game = loading.game
    if len(game.seats) == 1:
        if against is not None:
            raise BadInput(f"{game.name} is played alone, so it takes no --against.")
        return None
    if against is not None:
        return loading.one(against)
    try:
        return optimal_entrant(game)
    except BadInput as why:
        raise BadInput(f"Marks need an opponent, so name one with --against SPEC. {why}") from None


def _all_mistakes(
    game: Game, entrants: Mapping[str, Entrant], workers: Workers
) -> Iterator[tuple[str, MistakesShown]]:
    tabled = [(label, one.table) for label, one in entrants.items() if one.table]
    with progress.task("Finding costly decisions", len(tabled)) as bar:
        found = workers.in_order(
            partial(_mistakes, _Studies(game)), tabled, bar, lambda one: one[0]
        )
        for (label, _), mistakes in found:
            bar.done += 1
            yield label, mistakes


class _Studies(SentOnce):
    """A worker studies the game once, for all its entrants."""

    def __init__(self, game: Game) -> None:
        super().__init__()
        self.game = game

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "study"}

    @cached_property
    def study(self) -> Study | None:
        facts = self.game.exact.positions()
        return Study(self.game, facts, self.game.exact.solver().solve()) if facts else None


def _chart(study: Study, table: Table) -> bytes | None:
    from greedy_sim.lessons.charts import NoChart, chart

    try:
        both = {"Your strategy": table, "Optimal play": study.best.table}
        return chart(study.facts, both, "", best=study.best)
    except NoChart:
        return None


def _mistakes(studies: _Studies, entrant: tuple[str, Table]) -> MistakesShown:
    """As `analyse` finds them. A solver keeps its optimal play, so each worker solves once."""
    solver, study, (_, table) = studies.game.exact.solver(), studies.study, entrant
    mistakes = ranked_mistakes(solver, solver.solve(), table)
    against = "the opponent that exploits it best" if mistakes.punished else "optimal play"
    costliest = mistakes.costliest(_MISTAKES_SHOWN)
    advice = advise(study, table) if study and costliest else Advice()
    chart, slips = _chart(study, table) if study else None, slips_in(studies.game, table)
    return MistakesShown(costliest, mistakes.given_away, against, advice, chart, slips)
