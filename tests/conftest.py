import io
from pathlib import Path
from textwrap import dedent
from typing import NamedTuple

import pytest
from hypothesis import HealthCheck, settings

from greedy_sim.cli.main import run
from support import WINE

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


class Ran(NamedTuple):
    status: int
    out: str
    err: str


@pytest.fixture(autouse=True)
def empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(autouse=True)
def one_job_unless_asked(request, monkeypatch):
    """Workers take seconds to start. The tests of tournaments and of whole games keep them."""
    if request.path.parent.name != "tournaments" and "every_command" not in request.node.name:
        monkeypatch.setattr("greedy_sim.tournaments.workers._cores", lambda: 1)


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
