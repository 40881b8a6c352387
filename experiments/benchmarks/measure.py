"""Timing, peak memory, and the rows that report them."""

import importlib
import math
import os
import platform
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from typing import Any, NamedTuple

import greedy_sim

COMMAND = [sys.executable, "-m", "greedy_sim"]


class Skipped(Exception):
    """A peer or a file that the measure needs is not installed."""


def processor() -> str:
    """Ratios differ between processors, so every run names its own."""
    with suppress(OSError), open("/proc/cpuinfo") as file:
        facts = {key.strip(): value.strip() for key, _, value in (x.partition(":") for x in file)}
        if "model name" in facts:
            return f"{facts['model name']} (family {facts['cpu family']}, model {facts['model']})"
    return platform.processor()


def need(module: str) -> Any:
    try:
        return importlib.import_module(module)
    except ImportError as error:
        raise Skipped(f"{error.name} is not installed; it is in the extra `benchmark`") from None


@dataclass(frozen=True)
class Row:
    title: str
    ratio: float
    detail: str
    at_least: float = 0
    at_most: float = math.inf

    @property
    def met(self) -> bool:
        return self.at_least <= self.ratio <= self.at_most

    def __str__(self) -> str:
        target = f">= {self.at_least:g}" if self.at_least else f"<= {self.at_most:g}"
        verdict = f"{target:<8} {'met' if self.met else 'MISSED'}"
        if not self.at_least and self.at_most == math.inf:
            verdict = "no target"
        return f"{self.title:<52}{self.ratio:>9.3f}x  {verdict:<16}{self.detail}"


class Played(NamedTuple):
    """From the first seat's side."""

    games: int
    wins: int
    rounds: float = 0


@contextmanager
def one_core() -> Iterator[None]:
    if not hasattr(os, "sched_setaffinity"):
        yield
        return
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {min(cores)})
    try:
        yield
    finally:
        os.sched_setaffinity(0, cores)


def timed(*jobs: Callable[[], Any], repeats: int = 3) -> list[tuple[float, Any]]:
    """Each job's best time and its result. They take turns, so that noise falls on all alike."""
    best = [(math.inf, None)] * len(jobs)
    for _ in range(repeats):
        for number, job in enumerate(jobs):
            start = time.perf_counter()
            result = job()
            best[number] = min(best[number][0], time.perf_counter() - start), result
    return best


def processor_seconds(*jobs: Callable[[], Any], repeats: int = 2) -> list[float]:
    """Each job's least, with that of the processes which it starts."""
    best = [math.inf] * len(jobs)
    for _ in range(repeats):
        for number, job in enumerate(jobs):
            start = sum(os.times()[:4])
            job()
            best[number] = min(best[number], sum(os.times()[:4]) - start)
    return best


def ours(game: Any, first: str, second: str, games: int, **rules: Any) -> Played:
    """A whole tournament on one job: loading, playing and writing all count.

    Every seating is played, so the baselines swap seats too and count `first`'s wins. A strategy
    against itself counts the first seat's, in a game for two.
    """
    options: dict[str, Any] = {"against": second, "games": games, "seed": 1, "jobs": 1} | rules
    matchups = greedy_sim.tournament(game, first, **options).matchups
    rows = matchups[matchups.strategy == first]
    wins = rows.wins.iloc[0] + rows.losses.iloc[-1] if first == second else rows.wins.sum()
    return Played(int(rows.games.sum()), int(wins), (rows.games * rows.mean_rounds).sum())


def race(
    title: str,
    mine: Callable[[], Played],
    theirs: Callable[[], Played],
    at_least: float,
    unit: str = "games",
) -> Row:
    """Our speed over theirs, once both are seen to play the same game."""
    with one_core():
        (my_time, my), (their_time, their) = timed(mine, theirs)
    rate = (my.wins + their.wins) / (my.games + their.games)
    noise = math.sqrt(rate * (1 - rate) * (1 / my.games + 1 / their.games))
    rates = f"win rates {my.wins / my.games:.4f} and {their.wins / their.games:.4f}"
    if abs(my.wins / my.games - their.wins / their.games) > 4 * noise:
        raise SystemExit(f"{title}: the two sides disagree, with {rates}")
    speeds = getattr(my, unit) / my_time, getattr(their, unit) / their_time
    detail = f"{speeds[0]:,.0f} against {speeds[1]:,.0f} {unit} a second; {rates}"
    return Row(title, speeds[0] / speeds[1], detail, at_least)


def run_command(*arguments: object, watch: bool = True) -> tuple[float, float]:
    """The seconds that greedy-sim takes, and the peak megabytes of all its processes together.

    Only if we `watch` it, which takes processor time of our own, is its memory known.
    """
    psutil = need("psutil")
    with tempfile.TemporaryDirectory() as folder:
        start, peak = time.perf_counter(), 0
        process = psutil.Popen(
            [*COMMAND, *map(str, arguments)], cwd=folder, stdout=subprocess.DEVNULL
        )
        while (process.poll() if watch else process.wait()) is None:
            with suppress(psutil.Error):
                # Until a child has begun its own program, it shows its parent's memory.
                family = [
                    member
                    for member in [process, *process.children(recursive=True)]
                    if member.cmdline() != psutil.Process(member.ppid()).cmdline()
                ]
                peak = max(peak, sum(member.memory_info().rss for member in family))
            time.sleep(0.03)
        if process.returncode:
            raise SystemExit(f"greedy-sim {arguments[0]} failed")
        return time.perf_counter() - start, peak / 2**20
