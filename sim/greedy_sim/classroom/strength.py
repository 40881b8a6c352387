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
from greedy_sim.core.solver import NO_YARDSTICK, Solved, ranked_mistakes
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
from greedy_sim.tournaments import runner, summaries
from greedy_sim.tournaments.fields import Field
from greedy_sim.tournaments.logs import Logs
from greedy_sim.tournaments.options import Options
from greedy_sim.tournaments.planning import schedule_for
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
    """What the best play gets in an entrant's place."""
    rival: str
    """Where both players can gain: the opponent that stands in for optimal play."""
    scores: dict[str, summaries.Standing] = field(default_factory=dict)
    mistakes: dict[str, MistakesShown] = field(default_factory=dict)
    failures: dict[str, str] = field(default_factory=dict)


def both_can_gain(game: Game) -> bool:
    return game.exact.is_possible and game.exact.solver().both_can_gain


def strengths(
    again: Reread, against: Spec | None, options: Options, workers: Workers
) -> Strengths | None:
    """None if there is nothing exact to measure by. It is a small contest with --against."""
    if not (home := again.home):
        return None
    game, entrants, rival = home.game, again.playing, None
    if both_can_gain(game):
        rival = None if against is None else home.loading.of_opponents.one(against)
        if not (rival and rival.table):
            return None
    studies = _Studies(game, rival.table if rival else None)
    try:
        best = fmean(studies.best.scores)
    except BadInput:
        return None
    opponent = rival or optimal_entrant(game)
    scores, failures = scores_against(home, opponent, entrants, options, workers)
    mistakes = dict(_all_mistakes(studies, entrants, workers))
    return Strengths(best, rival.label if rival else "", scores, mistakes, failures)


def optimal_entrant(game: Game) -> Entrant:
    player = Local("optimal", game, game.exact.solver().solve().table)
    return Entrant("optimal", "optimal", "optimal", player=player)


def scores_against(
    home: Field,
    opponent: Entrant | None,
    entrants: Mapping[str, Entrant],
    options: Options,
    workers: Workers,
) -> tuple[dict[str, summaries.Standing], dict[str, str]]:
    """Exact where they can be; and the reason of each entrant that failed.

    Every entrant gets the same games and luck in every run, so one file always earns one mark.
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
    contest = replace(home, entrants=list(entrants.values()), opponent=opponent, self_play=False)
    options = replace(options, exact=game.exact.is_possible, games=None, per_game=False, seed=0)
    schedule = schedule_for(contest, options, Logs({})).with_the_same_luck()
    totals = runner.play_schedule(schedule, workers, title="Measuring the entries")
    if opponent and opponent.label in totals.failures:
        raise BadInput(contest.shortage(totals.failures))
    rows = summaries.matchups(game, totals.results())
    ranked = summaries.standings(contest, rows, (), False, "score") if rows else ()
    return {row.strategy: row for row in ranked}, totals.failures


def opponent_for_marks(loading: Loading, against: Spec | None) -> Entrant | None:
    game = loading.game
    if len(game.seats) == 1:
        if against is not None:
            raise BadInput(f"{game.name} is played alone, so it takes no --against.")
        return None
    if against is not None:
        return loading.of_opponents.one(against)
    if both_can_gain(game):
        raise BadInput(f"Marks need an opponent, so name one with --against SPEC: {NO_YARDSTICK}.")
    try:
        return optimal_entrant(game)
    except BadInput as why:
        raise BadInput(f"Marks need an opponent, so name one with --against SPEC. {why}") from None


def _all_mistakes(
    studies: "_Studies", entrants: Mapping[str, Entrant], workers: Workers
) -> Iterator[tuple[str, MistakesShown]]:
    tabled = [(label, one.table) for label, one in entrants.items() if one.table]
    with progress.task("Finding costly decisions", len(tabled)) as bar:
        found = workers.in_order(partial(_mistakes, studies), tabled, bar, lambda one: one[0])
        for (label, _), mistakes in found:
            bar.done += 1
            yield label, mistakes


class _Studies(SentOnce):
    """A worker studies the game once, for all its entrants."""

    def __init__(self, game: Game, rival: Table | None) -> None:
        super().__init__()
        self.game, self.rival = game, rival

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name not in ("best", "study")}

    @cached_property
    def best(self) -> Solved:
        return self.game.exact.solver().solve(self.rival)

    @cached_property
    def study(self) -> Study | None:
        facts = self.game.exact.positions()
        return Study(self.game, facts, self.best, self.rival) if facts else None


def _chart(study: Study, table: Table) -> bytes | None:
    from greedy_sim.lessons.charts import NoChart, chart

    try:
        both = {"Your strategy": table, "The best play": study.best.table}
        return chart(study.facts, both, "", best=study.best)
    except NoChart:
        return None


def _mistakes(studies: _Studies, entrant: tuple[str, Table]) -> MistakesShown:
    """As `analyse` finds them."""
    solver, study, (_, table) = studies.game.exact.solver(), studies.study, entrant
    mistakes = ranked_mistakes(solver, studies.best, table, studies.rival)
    against = "the opponent that exploits it best" if mistakes.punished else "optimal play"
    against = "that opponent" if studies.rival else against
    costliest = mistakes.costliest(_MISTAKES_SHOWN)
    advice = advise(study, table) if study and costliest else Advice()
    chart, slips = _chart(study, table) if study else None, slips_in(studies.game, table)
    return MistakesShown(costliest, mistakes.given_away, against, advice, chart, slips)
