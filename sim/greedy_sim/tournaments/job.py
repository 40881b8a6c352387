"""`greedy_sim.tournament`."""

import os
import tempfile
from dataclasses import replace
from pathlib import Path
from typing import Any

from greedy_sim.entrants.loading import TIME_LIMIT
from greedy_sim.entrants.specs import Spec, Specs, named_specs
from greedy_sim.errors import BadInput
from greedy_sim.games.coins.rules import read_faces
from greedy_sim.tournaments.options import Options
from greedy_sim.tournaments.results import Results, read_results
from greedy_sim.tournaments.run import Runner

Folder = str | os.PathLike[str]


def tournament(
    game: str | None = None,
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
    **rules: Any,
) -> Results:
    """Run `greedy-sim tournament`, and return its tables. Rule options are keywords too.

    `strategies` may mix specs, strategy classes and instances, and plain functions; a dict gives
    them labels. Files are kept only if `out` names a folder.
    """
    options = Options(
        game,
        named_specs(strategies),
        against,
        rules,
        games,
        max_rounds,
        time_limit,
        per_game,
        exact,
        seed,
    )
    runner = Runner(jobs, scheduler, progress)
    if out is not None or resume is not None:
        return read_results(start_or_resume(runner, options, out, resume))
    with tempfile.TemporaryDirectory(prefix="greedy-sim-") as folder:
        return replace(read_results(start_or_resume(runner, options, folder, None)), folder=None)


def start_or_resume(
    runner: Runner, options: Options, out: Folder | None, resume: Folder | None
) -> Path:
    """The finished folder."""
    plain = {name: _plain(value) for name, value in vars(options).items() if name != "strategies"}
    rules = {name: _plain(value) for name, value in options.rules.items() if value is not None}
    if "faces" in rules:
        rules["faces"] = ",".join(f"{points}:{n}" for points, n in read_faces(rules["faces"]))
    options = replace(replace(options, **plain), rules=rules)
    if resume is None:
        return runner.start(options, None if out is None else Path(out))
    if out is not None and Path(out).resolve() != Path(resume).resolve():
        raise BadInput("--resume goes on in the run's own folder; leave out --out.")
    return runner.resume(Path(resume), options)


def _plain(value: Any) -> Any:
    """Paths and numpy's numbers as run.json can hold them."""
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    return value.item() if getattr(value, "ndim", None) == 0 else value
