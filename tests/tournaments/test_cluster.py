"""A real Dask cluster of processes, on the loopback address."""

import socket
import subprocess
import sys
import threading
import time
from pathlib import Path

import pytest

from greedy_sim import GreedySimError
from greedy_sim.tournaments import cluster
from support import COMMAND, FOLDER_GAME, csv_bytes, hold_at, wait_for


def free_address():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return f"tcp://127.0.0.1:{probe.getsockname()[1]}"


@pytest.fixture
def dask(tmp_path_factory):
    started, elsewhere = [], tmp_path_factory.mktemp("elsewhere")

    def start(*arguments):
        loopback = ["--host=127.0.0.1", "--no-dashboard", "--dashboard-address=127.0.0.1:0"]
        command = [sys.executable, "-m", "dask", *arguments, *loopback]
        started.append(subprocess.Popen(command, cwd=elsewhere, stderr=subprocess.DEVNULL))
        return started[-1]

    yield start
    for process in started:
        process.kill()
        process.wait()


def start_cluster(dask, size):
    import distributed

    address = free_address()
    scheduler = dask("scheduler", f"--port={address.rpartition(':')[2]}")
    workers = [dask("worker", address, "--no-nanny", "--nthreads=1") for _ in range(size)]
    with distributed.Client(address, timeout=60) as client:
        client.wait_for_workers(size, timeout=60)
    return address, scheduler, workers


@pytest.mark.slow
def test_a_game_in_one_file_and_three_seats(cli, write, dask):
    address, *_ = start_cluster(dask, 1)
    cli("new game climb.py")
    write("jumper.py", "def move():\n    return 'jump'\n")
    for number, run in enumerate(
        [
            "tournament climb.py -s optimal -s random -s jumper.py",
            "tournament pig --players 3 -s hold-at:18..21",
        ]
    ):
        run += " --games 300 --seed 1 --per-game"
        assert cli(run, "--scheduler", address, "--out", f"cluster{number}").status == 0
        assert "disqualified" not in cli(run, "--out", f"here{number}").out
        assert csv_bytes(f"cluster{number}") == csv_bytes(f"here{number}")


@pytest.mark.slow
def test_folders_are_copied_and_a_missing_module_is_named(cli, write, dask, monkeypatch):
    address, *_ = start_cluster(dask, 1)
    for name, text in FOLDER_GAME.items():
        write(f"call/{name}", text)
    write("bots/lib/aid.py", "CALL = 'heads'\n")
    write("bots/a/s.py", "import sys\nsys.path += ['../lib']\nimport aid\nmove = lambda: aid.CALL")
    run = f"tournament call/game.py -s call/bot.py -s bots/a/s.py --exact --scheduler {address}"
    assert cli(run).out.count("75.00%") == 2
    write("site/only_here.py", "")
    monkeypatch.syspath_prepend("site")
    for file in "bots/a/s.py", "call/game.py":
        write(file, "import only_here\n" + Path(file).read_text())
        ran = cli(run)
        assert ran.err.count("\n") == 1 and "A worker has no module called only_here" in ran.err


@pytest.mark.slow
def test_a_lost_scheduler_gets_one_message(dask):
    address, scheduler, _ = start_cluster(dask, 1)
    run = f"tournament pig -s hold-at:10..40 --games 1000000 --out run --scheduler {address}"
    with subprocess.Popen([*COMMAND, *run.split()], stderr=subprocess.PIPE, text=True) as process:
        journal = Path("run/journal.log")
        wait_for(lambda: journal.exists() and journal.stat().st_size)
        scheduler.kill()
        message = process.communicate(timeout=120)[1]
    assert process.returncode == 1 and "--resume run" in message and "Traceback" not in message


@pytest.mark.slow
def test_the_same_bytes_even_when_a_worker_is_lost(cli, write, dask):
    address, _, workers = start_cluster(dask, 2)
    write("class/a.py", "import helper\n" + hold_at("helper.LIMIT"))
    write("class/helper.py", "LIMIT = 7\n")
    write("class/b.py", "import random\ndef hold():\n    return random.random() < 0.2\n")
    write("class/c.py", "def hold():\n    exit()\n")
    run = "tournament coins -s class -s hold-at:3..7 --games 4000 --seed 1 --per-game"

    def lose_a_worker():
        journal, deadline = Path("cluster/journal.log").absolute(), time.monotonic() + 60
        while time.monotonic() < deadline and not (journal.exists() and journal.stat().st_size):
            time.sleep(0.005)
        workers[0].kill()

    killer = threading.Thread(target=lose_a_worker)
    killer.start()
    assert cli(run, "--scheduler", address, "--out", "cluster").status == 0
    assert workers[0].poll() is not None
    killer.join()
    cli(run, "--out", "here")
    assert csv_bytes("cluster") == csv_bytes("here")


@pytest.mark.slow
def test_no_scheduler_there(cli):
    ran = cli("tournament coins --scheduler", free_address())
    assert ran.status == 2 and "No Dask scheduler answers" in ran.err and not list(Path().iterdir())


def test_without_the_extra(cli, monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    ran = cli("tournament coins --scheduler", free_address())
    assert ran.status == 2 and "the extra `cluster`" in ran.err


@pytest.mark.parametrize("package", ["numpy", "Python"])
def test_a_worker_with_other_versions_refuses_its_task(package):
    parcel = cluster._Job(b"", [])
    parcel.versions = parcel.versions | {package: "1.0"}
    with pytest.raises(GreedySimError, match=rf"{package} 1\.0"):
        cluster._run(parcel)
