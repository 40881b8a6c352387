import compileall
import gc
import io
import os
from pathlib import Path
from textwrap import dedent
from typing import NamedTuple

import pytest
from hypothesis import HealthCheck, settings

from greedy_sim.cli.main import run
from greedy_sim.core.compiling import compile_for_workers
from support import ROOT, WINE

if WINE:  # Wine 8 aborts in this function, which shutil can do without.
    import _winapi

    vars(_winapi).pop("CopyFile2", None)

settings.register_profile(
    "quick",
    max_examples=25,
    deadline=None,
    derandomize=True,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("quick")


def pytest_configure(config):
    """As the command sets itself up. Compile once, or each of many processes may have to."""
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    gc.set_threshold(50_000)
    if not hasattr(config, "workerinput"):
        for folder in "sim", "strategies":
            compileall.compile_dir(ROOT / folder, quiet=1)
        for kernel in "core", "solvers.race", "solvers.hidden":
            compile_for_workers(f"greedy_sim.{kernel}.kernel")


class Ran(NamedTuple):
    status: int
    out: str
    err: str


@pytest.fixture(autouse=True)
def empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(autouse=True)
def one_job_unless_asked(request, monkeypatch):
    """Workers take seconds to start. The tests that are about them say how many they want."""
    if "every_command" not in request.node.name:
        monkeypatch.setattr("greedy_sim.tournaments.workers._cores", lambda: 1)


@pytest.fixture(autouse=True)
def no_students_charts_unless_asked(request, monkeypatch):
    """Each takes over a second to draw."""
    if "students_charts" not in request.fixturenames:
        monkeypatch.setattr("greedy_sim.classroom.strength._chart", lambda *_: None)


@pytest.fixture
def students_charts():
    """Lets `feedback` draw them."""


@pytest.fixture
def cli(capsys, monkeypatch):
    """Runs a command line in this process, with `typed` as its standard input."""

    def command(line, *more, typed=""):
        monkeypatch.setattr("sys.stdin", io.StringIO(typed))
        status = run([*line.split(), *map(str, more)])
        return Ran(status, *capsys.readouterr())

    return command


@pytest.fixture
def write():
    def write_file(name, text, encoding="utf-8"):
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_bytes(dedent(text).lstrip("\n").encode(encoding))
        return name

    return write_file
