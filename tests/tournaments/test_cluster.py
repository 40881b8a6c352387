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
from support import csv_bytes, hold_at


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


def test_the_same_bytes_even_when_a_worker_is_lost(cli, write, dask):
    import distributed

    address = free_address()
    dask("scheduler", f"--port={address.rpartition(':')[2]}")
    workers = [dask("worker", address, "--no-nanny", "--nthreads=1") for _ in range(2)]
    with distributed.Client(address, timeout=60) as client:
        client.wait_for_workers(2, timeout=60)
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


def test_no_scheduler_there(cli):
    ran = cli("tournament coins --scheduler", free_address())
    assert ran.status == 2 and "No Dask scheduler answers" in ran.err and not list(Path().iterdir())


def test_without_the_extra(cli, monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    ran = cli("tournament coins --scheduler", free_address())
    assert ran.status == 2 and "the extra `cluster`" in ran.err


def test_a_worker_with_other_versions_refuses_its_task():
    parcel = cluster._Parcel(list)
    parcel.versions = parcel.versions | {"numpy": "1.0"}
    with pytest.raises(GreedySimError, match=r"numpy 1\.0"):
        cluster._run(parcel)
