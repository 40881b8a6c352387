"""The `tournament` command."""

from __future__ import annotations

import math
from itertools import groupby, pairwise
from typing import TYPE_CHECKING, Any

import click

from greedy_sim.cli import options
from greedy_sim.cli.game_command import GameCommand
from greedy_sim.core.scoring import Scoring
from greedy_sim.errors import beside, plural
from greedy_sim.files.names import short_names
from greedy_sim.files.terminal import BAD, print_table, say, warn
from greedy_sim.system import shell_command

if TYPE_CHECKING:
    from greedy_sim.tournaments.results import Finished
    from greedy_sim.tournaments.summaries import Matchup, Standing


@click.command(
    cls=GameCommand,
    epilog=options.examples(
        "tournament",
        "tournament coins --target 50 -s hold-at:5..15 -s alice.py",
        "tournament pig -s submissions/ --exact --out contest",
    ),
)
@click.argument("game", required=False)
@options.strategies(
    "An entrant: a name, a range, a .py file, a notebook, a policy, a folder or a zip. Repeatable."
)
@click.option("--against", metavar="SPEC", help="Each entrant meets only this opponent.")
@click.option("--self-play", is_flag=True, help="Each entrant also meets a copy of itself.")
@click.option(
    "--games",
    type=int,
    metavar="N",
    help="For each pairing, shared among the seats.  [the game's own number]",
)
@click.option("--exact", is_flag=True, help="Solve stationary pairings instead of playing them.")
@options.seed
@click.option("--out", metavar="DIR", help="The results folder.  [a new one under results/]")
@click.option("--per-game", is_flag=True, help="Also write games.csv, with a row for each game.")
@click.option("--per-move", is_flag=True, help="Also write moves.csv, with a row for each move.")
@click.option(
    "--rank-by",
    metavar="score|pairings",
    help="Order by the mean score, or by the number of opponents beaten.  [score]",
)
@options.max_rounds
@options.for_entries
@options.for_folders
@options.jobs
@click.option("--scheduler", metavar="ADDRESS", help="Run on this Dask cluster.")
@click.option("--resume", metavar="DIR", help="Go on with a run that was cut short.")
@click.option(
    "--after", metavar="DIR", help="Follow this run, and reuse its results that still hold."
)
def tournament(
    game: str | None,
    strategies: tuple[str, ...],
    out: str | None,
    jobs: int | None,
    scheduler: str | None,
    resume: str | None,
    after: str | None,
    **given: Any,
) -> None:
    """Rank strategies in a round robin.

    GAME is a name (`greedy-sim play` lists them) or a .py file. Without it, two games are played.
    Without -s, a varied built-in field is entered.
    """
    from greedy_sim.tournaments.options import Options
    from greedy_sim.tournaments.results import Finished
    from greedy_sim.tournaments.run import Tournament
    from greedy_sim.tournaments.starting import start_or_resume

    chosen = Options.asked(game, strategies, given)
    contest = Tournament(jobs, scheduler)
    try:
        folder = start_or_resume(contest, chosen, out, resume, after)
    finally:
        if contest.resumable:
            where = shell_command([str(contest.resumable)])
            warn(f"The run is unfinished. To go on: greedy-sim tournament --resume {where}")
    _print_results(Finished(folder))


def _print_results(finished: Finished) -> None:
    verdicts, matchups = finished.verdicts(), finished.matchups()
    seats = {game.name: len(game.seats) for game in finished.described()}
    for game, rows in groupby(finished.standings(), lambda row: row.game):
        _print_standings(list(rows), [row for row in matchups if row.game == game], seats[game])
        if out := [row for row in verdicts if row.game == game and row.reason]:
            total = sum(row.game == game for row in verdicts)
            say()
            say(f"{len(out)} of {plural(total, 'entrant')} disqualified:", BAD)
            for row in out:
                say(f"  {row.strategy}: {beside(row.strategy, row.reason)}")
        say()
    for note in finished.run["notes"]:
        say(note)
    if "series" in finished.run:
        reused = plural(finished.run["reused_pairings"], "pairing")
        say(f"This is run {finished.run['series']['run']} of its series. It reused {reused}.")
    say(f"Seed: {finished.run['seed']}")
    say(f"Results: {finished.folder}")


def _print_standings(rows: list[Standing], matchups: list[Matchup], seats: int) -> None:
    from greedy_sim.tournaments.summaries import counts_caveat, upset, why_optimal_trails

    scoring = Scoring(rows[0].scoring)
    say(f"{rows[0].game} ({rows[0].rules})")
    close = [not row.lead_is_clear and row.place != chaser.place for row, chaser in pairwise(rows)]
    short = short_names(row.strategy for row in rows)
    columns = {
        "place": [str(row.place) for row in rows],
        "strategy": [short[row.strategy] for row in rows],
        "score": [scoring.show(row.score) for row in rows],
    }
    if not (is_exact := all(row.is_exact for row in rows)):
        columns["95% interval"] = [_interval(row, scoring) for row in rows]
    if seats > 1:
        columns["pairings_won"] = [str(row.pairings_won) for row in rows]
    for count in "games", "unfinished":
        if any(getattr(row, count) for row in rows):
            columns[count] = [f"{getattr(row, count):,}" for row in rows]
    columns[""] = ["~" if unclear else "" for unclear in [*close, False]]
    table, leaders = list(zip(*columns.values(), strict=True)), sum(r.place == 1 for r in rows)
    print_table(list(columns), table, "><" + ">" * (len(columns) - 2), leaders)
    if any(close):
        say("~ The lead over the next row could be noise.")
    fair = f"With {seats} seats, a fair share is {1 / seats:.2%}." if seats > 2 else ""
    for line in filter(
        None,
        [
            scoring.meaning if scoring.in_points else fair,
            ("Every score is exact." if is_exact else ""),
            counts_caveat(matchups),
            upset(rows, matchups, seats),
            why_optimal_trails(rows, seats),
        ],
    ):
        say(line)


def _interval(row: Standing, scoring: Scoring) -> str:
    if math.isnan(row.score):
        return ""
    return "exact" if row.is_exact else f"{scoring.show(row.ci_low)} to {scoring.show(row.ci_high)}"


COMMANDS = [tournament]
