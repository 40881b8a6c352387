"""A class of 200 plain functions: coins to 50, 10,000 games a pairing."""

import tempfile
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any
from unittest import mock

import greedy_sim
from benchmarks.measure import Row, run_command, timed
from greedy_sim.tournaments.store import Store

_CONTEST = "tournament", "coins", "--target", 50, "--games", 10_000, "--seed", 1
_ADAPTER = "def hold(entry, score, opponent, pot):\n    return entry.choice(score, opponent, pot)\n"


def _limits(entries: int) -> dict[str, int]:
    """The same spread of play in a class of any size."""
    return {f"student{number:03}": 5 + number % 20 for number in range(entries)}


def _built_ins(entries: int) -> list[str]:
    return [f"{name}=hold-at:{limit}" for name, limit in _limits(entries).items()]


def _write_class(folder: Path, function: str) -> None:
    folder.mkdir(exist_ok=True)
    for name, limit in _limits(200).items():
        code = f"def {function}(score, opponent, pot):\n    return pot >= {limit}\n"
        (folder / f"{name}.py").write_text(code)


def class_of_200() -> Iterator[Row]:
    built_in, _ = run_command(*_CONTEST, *(f"--strategy={spec}" for spec in _built_ins(200)))
    with tempfile.TemporaryDirectory() as folder:
        _write_class(Path(folder), "hold")
        files, megabytes = run_command(*_CONTEST, "-s", folder)
    detail = f"{files:.1f} s against {built_in:.1f} s"
    yield Row("200 plain functions, against built-ins", files / built_in, detail, at_most=2)
    yield Row("  their memory, against 1 GB", megabytes / 1024, f"{megabytes:.0f} MB", at_most=1)


def through_an_adapter() -> Iterator[Row]:
    """The same class, once with our function and once with a course's own."""
    seconds = []
    with tempfile.TemporaryDirectory() as scratch:
        (adapter := Path(scratch, "adapter.py")).write_text(_ADAPTER)
        for function, options in ("hold", ()), ("choice", ("--adapter", adapter)):
            _write_class(folder := Path(scratch, function), function)
            seconds.append(run_command(*_CONTEST, "-s", folder, *options)[0])
    plain, adapted = seconds
    detail = f"{adapted:.1f} s against {plain:.1f} s"
    yield Row("200 through an adapter, against without", adapted / plain, detail, at_most=1.5)


def checkpoints() -> Iterator[Row]:
    """On one job, so that no worker can hide the journal's time."""
    spent = 0.0

    def clocked(method: Callable[..., None]) -> Callable[..., None]:
        def call(*arguments: Any) -> None:
            nonlocal spent
            start = time.perf_counter()
            method(*arguments)
            spent += time.perf_counter() - start

        return call

    contest = partial(greedy_sim.tournament, "coins", target=50, games=10_000, seed=1, jobs=1)
    [(small, _)] = timed(partial(contest, _built_ins(20)))
    with mock.patch.multiple(
        Store, add_outcome=clocked(Store.add_outcome), checkpoint=clocked(Store.checkpoint)
    ):
        [(large, _)] = timed(partial(contest, _built_ins(200)), repeats=1)
    few, many = 1000 * small / 190, 1000 * large / 19_900
    yield Row(
        "a pairing among 200, against among 20",
        many / few,
        f"{many:.2f} ms against {few:.2f} ms",
        at_most=1.25,
    )
    yield Row(
        "checkpoints, against the whole run",
        spent / large,
        f"{spent:.2f} s of {large:.1f} s",
        at_most=0.1,
    )


def the_next_night() -> Iterator[Row]:
    """60 plain functions in Pig, no two alike, of which three then change."""

    def write(folder: Path, numbers: range, more: int) -> None:
        for number in numbers:
            rule = f"pot >= {14 + number % 12 + more} + (opponent - score) / {4 + number // 12}"
            code = f"def hold(score, opponent, pot):\n    return {rule}\n"
            (folder / f"student{number:02}.py").write_text(code)

    for title, options in ("a night with 3 of 60 changed", []), ("  the same, exact", ["--exact"]):
        with tempfile.TemporaryDirectory() as scratch:
            (folder := Path(scratch, "class")).mkdir()
            contest, out = ["tournament", "pig", "-s", folder, *options], Path(scratch, "first")
            write(folder, range(60), 0)
            first, _ = run_command(*contest, "--out", out)
            write(folder, range(0, 60, 20), 20)
            second, _ = run_command(*contest, "--after", out)
        yield Row(title, second / first, f"{second:.1f} s against {first:.1f} s", at_most=0.25)
