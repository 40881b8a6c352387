"""Real processes, killed at several points of a run."""

import json
import signal
import subprocess
import sys
from pathlib import Path

import psutil
import pytest

from support import (
    COMMAND,
    csv_bytes,
    gone,
    hold_at,
    in_own_terminal,
    needs_posix,
    press_ctrl_c,
    wait_for,
)

RUN = "tournament coins -s class -s hold-at:3..8 --games 30000 --seed 1 --per-game"


@pytest.fixture(autouse=True)
def submissions(empty_folder, write):
    write("class/a.py", hold_at(9))
    write("class/b.py", "oops(")


def start(*more, line=RUN, how=in_own_terminal, **options):
    command = [*COMMAND, *line.split(), *more]
    return how(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True, **options)


def blocks_done():
    journal = Path("run/journal.log")
    return journal.read_bytes().count(b"\n") if journal.exists() else -1


def stop(process, blocks, how=subprocess.Popen.kill):
    wait_for(lambda: blocks_done() >= blocks)
    family = psutil.Process(process.pid).children(recursive=True)
    how(process)
    message = process.communicate()[1]
    wait_for(lambda: all(map(gone, family)))
    return message


UNBROKEN = {}


def assert_resumes_to_an_unbroken_run(cli):
    assert not json.loads(Path("run/run.json").read_text())["complete"]
    assert not Path("run/standings.csv").exists() and "unfinished" in cli("report run").err
    assert cli("tournament --resume run").status == 0
    if not UNBROKEN:
        assert cli(RUN, "--out", "whole", "--jobs", 1).status == 0
        UNBROKEN.update(csv_bytes("whole"), run=undated("whole"))
    assert csv_bytes("run") | {"run": undated("run")} == UNBROKEN


def undated(folder):
    return json.loads(Path(folder, "run.json").read_text()) | {"date": None}


@pytest.mark.parametrize(("blocks", "jobs"), [(0, 2), (5, 1), (20, 2)])
@pytest.mark.slow
def test_after_kill_9(cli, blocks, jobs):
    stop(start("--out=run", f"--jobs={jobs}"), blocks)
    assert_resumes_to_an_unbroken_run(cli)


def test_after_ctrl_c_and_then_a_kill(cli):
    process = start("--out=run", "--jobs=2")
    message = stop(process, 3, press_ctrl_c)
    assert process.returncode == 130 and "--resume run" in message and "Traceback" not in message
    stop(start(line="tournament --resume run"), blocks_done() + 2)
    assert_resumes_to_an_unbroken_run(cli)


@needs_posix("a limit on a file's size")
@pytest.mark.slow
def test_after_a_full_disk(cli):
    import resource

    process = start(
        "--out=run",
        how=subprocess.Popen,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (3 * 10**6,) * 2),
    )
    message = process.communicate()[1]
    assert process.returncode == 1 and "--resume run" in message and "Traceback" not in message
    assert_resumes_to_an_unbroken_run(cli)


@pytest.mark.parametrize("torn", ["journal.log", "games.part"])
@pytest.mark.slow
def test_a_torn_last_write_is_redone(cli, torn):
    stop(start("--out=run"), 6)
    data = Path("run", torn).read_bytes()
    Path("run", torn).write_bytes(data[: len(data) * 2 // 3] + bytes(40))
    assert_resumes_to_an_unbroken_run(cli)


def test_finished_blocks_are_not_played_again(cli, monkeypatch):
    from greedy_sim.tournaments import blocks

    stop(start("--out=run"), 10)
    done, played, play_block = blocks_done(), [], blocks.play_block
    monkeypatch.setattr(blocks, "play_block", lambda *a: played.append(a[1].key) or play_block(*a))
    cli("tournament --resume run --jobs 1")
    assert len(set(played)) == len(played) == 42 - (done - 1)  # One line is a table.


@needs_posix("SIGSTOP")
def test_what_resume_refuses(cli, write, monkeypatch):
    def refusal(*more):
        ran = cli("tournament --resume run", *more)
        assert ran.status == 2
        return ran.err

    process = start("--out=run")
    wait_for(lambda: blocks_done() >= 1)
    process.send_signal(signal.SIGSTOP)
    assert "Another run is using" in refusal()
    stop(process, 1)
    assert "leave out --games" in refusal("--games", 10)
    write("class/a.py", hold_at(10))
    assert "The source of a.py has changed" in refusal()
    write("class/a.py", hold_at(9))
    stored = Path("run/run.json").read_text()
    Path("run/run.json").write_text(stored.replace('"numpy": "', '"numpy": "0.'))
    assert "started with numpy 0." in refusal()
    Path("run/run.json").write_text(stored)
    write("class/late arrival.py", hold_at(2))
    monkeypatch.chdir("class")
    ran = cli("tournament --resume ../run")
    assert ran.status == 0 and "late arrival" not in ran.out


@pytest.mark.skipif(sys.platform == "darwin", reason="On macOS it must first let go of the GIL.")
def test_an_entry_stuck_in_c_code_dies_with_the_run(write):
    flag = Path("stuck").absolute()
    write("class/c.py", f"open({str(flag)!r}, 'w').close()\nx = 9\nx ** x ** x ** x\n")
    process = start("--out=run", "--jobs=2", "--time-limit=100")
    wait_for(flag.exists)
    assert len(psutil.Process(process.pid).children(recursive=True)) >= 3
    stop(process, -1)


@pytest.mark.parametrize("how", [subprocess.Popen.terminate, subprocess.Popen.kill])
@pytest.mark.slow
def test_no_folder_of_ours_outlives_a_run(how, monkeypatch):
    Path("temporary").mkdir()
    monkeypatch.setenv("TMPDIR", str(Path("temporary").absolute()))
    process = start("--out=run", "--jobs=2")
    wait_for(lambda: list(Path("temporary").glob("greedy-sim-*")))
    stop(process, 3, how)
    wait_for(lambda: not list(Path("temporary").iterdir()))


@pytest.mark.slow
def test_three_seats_resume_to_the_same_bytes(cli):
    line = "tournament pig --players 3 -s hold-at:15..20 --games 30000 --seed 1"
    stop(start("--out=run", line=line), 2)
    assert not Path("run/standings.csv").exists()
    assert cli("tournament --resume run").status == cli(line, "--out", "whole").status == 0
    assert csv_bytes("run") == csv_bytes("whole")
