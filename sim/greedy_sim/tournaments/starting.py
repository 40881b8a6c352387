"""Starting or resuming a tournament, from Python or from the command line."""

import os
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from typing import Any

from greedy_sim.entries.specs import Specs
from greedy_sim.errors import BadInput
from greedy_sim.files.progress import shown
from greedy_sim.files.scratch import Scratch
from greedy_sim.tournaments.options import Options
from greedy_sim.tournaments.results import Results, read_results
from greedy_sim.tournaments.run import Tournament

Folder = str | os.PathLike[str]


@Options.shown_in_help
def tournament(
    game: Any = None,
    strategies: Specs | None = None,
    *,
    out: Folder | None = None,
    jobs: int | None = None,
    scheduler: str | None = None,
    resume: Folder | None = None,
    after: Folder | None = None,
    progress: bool = False,
    **options: Any,
) -> Results:
    """Run `greedy-sim tournament`, and return its tables. Rule options are keywords too.

    `game` is a name, a file, or the rules that `solve` takes.
    `strategies` may mix specs, strategy classes and instances, and plain functions; a dict gives
    them labels. Files are kept only if `out` names a folder. `after` is the folder of an
    earlier run, whose results are used wherever they still hold.
    """
    asked = Options.asked(game, strategies, options)
    contest = Tournament(jobs, scheduler, is_kept=out is not None or resume is not None)
    with shown(progress):
        if out is not None or resume is not None:
            return read_results(start_or_resume(contest, asked, out, resume, after))
        with closing(Scratch()) as scratch:
            folder = start_or_resume(contest, asked, scratch.path, None, after)
            return replace(read_results(folder), folder=None)


def start_or_resume(
    contest: Tournament,
    options: Options,
    out: Folder | None,
    resume: Folder | None,
    after: Folder | None,
) -> Path:
    """Run the tournament to its end, and return its folder."""
    if resume is None:
        return contest.start(
            options, None if out is None else Path(out), None if after is None else Path(after)
        )
    if after is not None:
        raise BadInput("--resume remembers the run that it came after; leave out --after.")
    if out is not None and Path(out).resolve() != Path(resume).resolve():
        raise BadInput("--resume goes on in the run's own folder; leave out --out.")
    return contest.resume(Path(resume), options)
