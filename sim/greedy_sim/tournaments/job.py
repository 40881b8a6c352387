"""`greedy_sim.tournament`."""

import os
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from typing import Any

from greedy_sim.core.rules import Option
from greedy_sim.entries.specs import Spec, Specs, named_specs, plain_spec
from greedy_sim.errors import BadInput
from greedy_sim.files.progress import shown
from greedy_sim.files.scratch import Scratch
from greedy_sim.games.registry import all_games, as_named, find_game
from greedy_sim.hosting.limits import TIME_LIMIT
from greedy_sim.tournaments.options import Options
from greedy_sim.tournaments.results import Results, read_results
from greedy_sim.tournaments.run import Tournament

Folder = str | os.PathLike[str]


def tournament(
    game: Any = None,
    strategies: Specs | None = None,
    *,
    games: int | None = None,
    seed: int | None = None,
    out: Folder | None = None,
    jobs: int | None = None,
    per_game: bool = False,
    against: Spec | None = None,
    max_rounds: int | None = None,
    exact: bool = False,
    time_limit: float = TIME_LIMIT,
    resume: Folder | None = None,
    scheduler: str | None = None,
    progress: bool = False,
    time_budget: float | None = None,
    adapter: Folder | None = None,
    per_move: bool = False,
    rank_by: str = "score",
    entry: str | None = None,
    by_student: bool | None = None,
    zip_encoding: str | None = None,
    stationary: bool | None = None,
    after: Folder | None = None,
    **rules: Any,
) -> Results:
    """Run `greedy-sim tournament`, and return its tables. Rule options are keywords too.

    `game` is a name, a file, or the rules that `solve` takes.
    `strategies` may mix specs, strategy classes and instances, and plain functions; a dict gives
    them labels. Files are kept only if `out` names a folder. `after` is the folder of an
    earlier run, whose results are used wherever they still hold.
    """
    options = Options(
        game=game,
        strategies=named_specs(strategies),
        against=against,
        rules=rules,
        games=games,
        max_rounds=max_rounds,
        time_limit=time_limit,
        per_game=per_game,
        exact=exact,
        seed=seed,
        time_budget=time_budget,
        adapter=None if adapter is None else os.fspath(adapter),
        per_move=per_move,
        rank_by=rank_by,
        entry=entry,
        by_student=by_student,
        zip_encoding=zip_encoding,
        stationary=bool(stationary),
    )
    contest = Tournament(jobs, scheduler, is_kept=out is not None or resume is not None)
    with shown(progress):
        if out is not None or resume is not None:
            return read_results(start_or_resume(contest, options, out, resume, after))
        with closing(Scratch()) as scratch:
            folder = start_or_resume(contest, options, scratch.path, None, after)
            return replace(read_results(folder), folder=None)


def start_or_resume(
    contest: Tournament,
    options: Options,
    out: Folder | None,
    resume: Folder | None,
    after: Folder | None,
) -> Path:
    """The finished folder."""
    plain = {name: _plain(value) for name, value in vars(options).items()}
    game, rules = as_named(plain["game"], options.rules)
    games = [find_game(game)] if game and rules else all_games() if rules else []
    known = {name: option for one in games for name, option in one.options.items()}
    rules = {name: known.get(name, Option()).typed(value) for name, value in rules.items()}
    options = replace(Options(**plain), game=game, rules=rules)
    if resume is None:
        return contest.start(
            options, None if out is None else Path(out), None if after is None else Path(after)
        )
    if after is not None:
        raise BadInput("--resume remembers the run that it came after; leave out --after.")
    if out is not None and Path(out).resolve() != Path(resume).resolve():
        raise BadInput("--resume goes on in the run's own folder; leave out --out.")
    return contest.resume(Path(resume), options)


def _plain(value: Any) -> Any:
    """Paths and numpy's numbers as run.json can hold them."""
    return value.item() if getattr(value, "ndim", None) == 0 else plain_spec(value)
