"""More jobs, more games, and the time to start."""

import subprocess
import sys
import tempfile
from collections.abc import Iterator
from functools import partial

from benchmarks.measure import COMMAND, Row, run_command, timed

_PAIR = "tournament", "pig", "-s", "hold-at:20", "-s", "hold-at:25", "--seed", 1


def _long_run(jobs: int) -> None:
    """Not through `run_command`, whose watch on memory would take part of the second core."""
    with tempfile.TemporaryDirectory() as folder:
        command = [*COMMAND, *map(str, _PAIR), "--games=200000000", f"--jobs={jobs}"]
        subprocess.run(command, cwd=folder, stdout=subprocess.DEVNULL, check=True)


def two_jobs() -> Iterator[Row]:
    runs = (partial(_long_run, jobs) for jobs in (1, 2))
    (one, _), (two, _) = timed(*runs, repeats=2)
    yield Row("--jobs 2 against one job", one / two, f"{two:.1f} s against {one:.1f} s", 1.7)


def flat_memory() -> Iterator[Row]:
    for flags, millions in ([], 10), (["--per-game"], 1):
        few, many = (
            run_command(*_PAIR, *flags, "--jobs", 1, "--games", games * 10**6)[1]
            for games in (millions, 10 * millions)
        )
        title = f"memory, {10 * millions} against {millions} million games {' '.join(flags)}"
        yield Row(title, many / few, f"{many:.0f} MB against {few:.0f} MB", at_most=1.1)


def _until(prompt: bytes, command: list[str]) -> None:
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen(command, **pipes) as process:  # type: ignore[call-overload]
        seen = b""
        while prompt not in seen:
            if not (more := process.stdout.read1()):
                raise SystemExit(f"{command} never printed {prompt!r}")
            seen += more
        process.kill()


def start_up() -> Iterator[Row]:
    prompts = {"--help": b"To play", "play coins": b"continue", "play odd-even": b"odd or even?"}
    numpy = partial(_until, b"ready", [sys.executable, "-uc", "import numpy; print('ready')"])
    ours = (
        partial(_until, prompt, [*COMMAND, *words.split()]) for words, prompt in prompts.items()
    )
    (baseline, _), *times = timed(numpy, *ours, repeats=10)
    for words, (seconds, _) in zip(prompts, times, strict=True):
        detail = f"{seconds:.3f} s against {baseline:.3f} s"
        yield Row(f"start of {words}, against import numpy", seconds / baseline, detail, at_most=2)
