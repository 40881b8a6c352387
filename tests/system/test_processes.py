"""Entries' processes, on whichever system this is."""

import faulthandler
import os
import pickle
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

import psutil
import pytest

from greedy_sim import check, system
from greedy_sim.files.scratch import Scratch
from greedy_sim.hosting import supervisor
from greedy_sim.hosting.parent import Child
from support import COMMAND, WINDOWS, gone, in_own_terminal, needs_posix, press_ctrl_c, wait_for

PIPES = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
STUCK = {
    "calling": "def f(n):\n    return n and f(n - 1)\ndef hold():\n    while 1: f(9)",
    "dozing": "import time\ndef hold():\n    pass\n    while 1:\n        time.sleep(0.02)",
    "asleep": "import time\ndef hold():\n    pass\n    time.sleep(999)",
    "in_c": "def hold():\n    x = 9\n    pass\n    return x ** x ** x ** x",
}


@pytest.fixture
def temporary(monkeypatch):
    """The folder for temporary files."""
    (folder := Path("temporary").absolute()).mkdir()
    monkeypatch.setenv("TMPDIR", str(folder))
    monkeypatch.setattr(tempfile, "tempdir", str(folder))
    return folder


@pytest.fixture
def stuck_run(write, temporary):
    """Starts a run, and returns it and its family once its entry will never answer."""

    def start(jobs):
        flag = Path("stuck").absolute()
        write("a.py", f"import time\nopen({str(flag)!r}, 'w').close()\ntime.sleep(999)")
        line = f"tournament coins -s a.py -s hold-at:3..4 --time-limit 999 --jobs {jobs}"
        process = in_own_terminal([*COMMAND, *line.split()], **PIPES)
        wait_for(flag.exists)
        assert any(temporary.iterdir())
        return process, psutil.Process(process.pid).children(recursive=True)

    return start


@pytest.mark.parametrize("jobs", [1, 2])
def test_a_killed_run_leaves_no_process_or_folder(stuck_run, temporary, jobs):
    process, family = stuck_run(jobs)
    with process:
        process.kill()
    wait_for(lambda: all(map(gone, family)) and not any(temporary.iterdir()))


@pytest.mark.parametrize("jobs", [1, 2])
def test_ctrl_c_ends_a_wait_for_an_entry_and_only_the_parent_hears(stuck_run, temporary, jobs):
    process, family = stuck_run(jobs)
    press_ctrl_c(process)
    assert process.communicate(timeout=60)[1].strip() == b"Interrupted."
    assert process.returncode == 130 and not any(temporary.iterdir())
    wait_for(lambda: all(map(gone, family)))


@pytest.mark.parametrize("how", STUCK)
def test_a_time_out_names_the_line(write, how):
    reason = check("coins", write("f.py", STUCK[how]), time_limit=0.5).reason[0]
    assert reason.startswith("f.py line 4: took longer than the time limit")


def test_a_helper_is_the_process_that_we_measure_and_keeps_every_byte(temporary):
    helper, data = Child("greedy_sim.hosting.pool", str(temporary)), bytes(range(256)) * 4000

    def call(job):
        answer, error = helper.call((pickle.dumps(job), {}))
        return pickle.loads(answer)[0], error

    try:
        assert call(os.getpid) == (helper.process.pid, None)
        assert call(partial(eval, "__import__('sys').prefix")) == (sys.prefix, None)
        assert call(partial(bytes, data)) == (data, None)
        before = system.processor_seconds(helper.process.pid)
        work = "import time\nend = time.process_time() + 0.5\nwhile time.process_time() < end: pass"
        call(partial(exec, work))
        assert system.processor_seconds(helper.process.pid) - before > 0.4
        wait_for(lambda: system.is_asleep(helper.process.pid) is not False)
        used = call(system.memory_used)[0]
        call(partial(exec, "import sys; sys.kept = b'x' * 10**8"))
        assert call(system.memory_used)[0] - used > 0.9 * 10**8
    finally:
        helper.close()


def test_what_an_entry_starts_ends_with_it(write, temporary):
    code = f"""
        import subprocess, sys
        started = subprocess.Popen([sys.executable, "-c", "import time; time.sleep(999)"])
        open({str(Path("pids").absolute())!r}, "a").write(f"{{started.pid}} ")
        raise ValueError
    """
    check("coins", write("f.py", code))
    pids = [int(pid) for pid in Path("pids").read_text().split()]
    wait_for(lambda: all(gone(one) for one in psutil.process_iter() if one.pid in pids))
    assert pids and not any(temporary.iterdir())


def test_a_folder_goes_with_its_read_only_files(temporary):
    for close in Scratch.close, lambda scratch: scratch._remover.communicate():
        scratch = Scratch()
        (scratch.path / "kept").touch(0o400)
        close(scratch)
        assert not any(temporary.iterdir())


@pytest.mark.parametrize(("share", "counted"), [(0.1, 0.1), (0.01, 1)])
def test_where_the_system_cannot_say_hardly_running_is_sleeping(monkeypatch, share, counted):
    seconds = (share * (tick - tick % 2) * supervisor._TICK for tick in range(1, 201))
    monkeypatch.setattr(system, "processor_seconds", lambda pid: next(seconds))
    monkeypatch.setattr(system, "is_asleep", lambda pid: None)
    clock = supervisor._OwnTime(0)
    own_time = sum(clock.since_last(True) for _ in range(200))
    assert own_time == pytest.approx(counted * 200 * supervisor._TICK, rel=0.1)


@pytest.mark.skipif(not WINDOWS, reason="It needs Windows's list of threads.")
def test_windows_lists_our_threads_and_accepts_a_memory_cap():
    import threading

    from greedy_sim.system.windows import activity

    threads = activity._listed(os.getpid())[1]
    assert {thread.pid for thread in threads} == {os.getpid()}
    assert threading.get_native_id() in {thread.id for thread in threads}
    code = (
        "from greedy_sim.system.windows import processes as p; "
        "assert p._limit(p._own_job(), p._CAP_MEMORY, 2**30)"
    )
    with system.start_process([sys.executable, "-c", code], **PIPES) as process:
        assert process.communicate()[1] == b"" and process.returncode == 0


@pytest.mark.skipif(not WINDOWS, reason="It needs Windows's list of threads.")
def test_on_windows_only_a_wait_by_choice_is_sleep(monkeypatch):
    from greedy_sim.system.windows import activity, api

    def asleep(*threads):
        listed = [api.Thread(state=state, wait_reason=reason) for state, reason in threads]
        monkeypatch.setattr(activity, "_listed", lambda pid: (None, listed))
        return activity.is_asleep(0)

    ready, running, sleeping, paging = (1, 0), (2, 0), (5, 4), (5, 2)
    assert asleep(sleeping, sleeping)
    assert [asleep(sleeping, other) for other in (ready, running, paging)] == [False] * 3


def test_a_crash_is_named(write):
    crash = "_read_null" if hasattr(faulthandler, "_read_null") else "_sigsegv"  # Until 3.15.
    code = f"import faulthandler\ndef hold():\n    faulthandler.{crash}()"
    reason = check("coins", write("f.py", code)).reason[0]
    assert reason.startswith("f.py line 3: crashed")
    assert ("(Access violation)" if WINDOWS else "(Segmentation fault") in reason


@needs_posix("a new parent for an orphan")
def test_the_way_that_macos_ends_an_orphan():
    code = "from greedy_sim.system import macos; import time; macos.die_with(0); time.sleep(999)"
    assert subprocess.run([sys.executable, "-c", code], timeout=60).returncode == 1
