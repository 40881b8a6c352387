"""Starting, confining and stopping processes on Windows, where a Job Object holds each family."""

import ctypes
import os
import signal
import sys
import weakref
from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from typing import TYPE_CHECKING, Any

from greedy_sim.system.windows import api

if TYPE_CHECKING:
    from subprocess import Popen

assert sys.platform == "win32"

_EXTENDED_LIMITS = 9
_CAP_MEMORY, _NO_CRASH_DIALOG, _KILL_ON_CLOSE = 0x100, 0x400, 0x2000
_MAY_JOIN_A_JOB = 0x101
_FOR_EVER, _ONLY_ONCE = 0xFFFFFFFF, 8
_FIRST_CRASH_STATUS = 0xC0000000
_CRASHES = {0xC0000005: "Access violation", 0xC00000FD: "Stack overflow", 0xC0000409: "Aborted"}
_ANSWERING_SECONDS = 2.0
_REMOVER = """
import os, shutil, sys, time
sys.stdin.buffer.read()
for attempt in range(50):  # A folder cannot go until the processes that use it have.
    shutil.rmtree(sys.argv[1], ignore_errors=True)
    if not os.path.exists(sys.argv[1]):
        break
    time.sleep(0.1)
    for folder, folders, files in os.walk(sys.argv[1]):  # Nor can anything that is read-only.
        for name in folders + files:
            try:
                os.chmod(os.path.join(folder, name), 0o700)
            except OSError:
                pass
"""

_REAL_PYTHON: str = getattr(sys, "_base_executable", sys.executable)
_jobs: "weakref.WeakKeyDictionary[Popen[bytes], int]" = weakref.WeakKeyDictionary()
_callbacks: list[object] = []  # Kept alive for Windows to call.


def start_process(command: Sequence[str], **options: Any) -> "Popen[bytes]":
    """Only we hold its job, so Windows ends the whole family when we end, however that is."""
    import subprocess

    if command[0] == sys.executable != _REAL_PYTHON:
        # A virtual environment's python.exe only launches the real one, which would then be
        # outside the job and unmeasured. This goes round it, as multiprocessing does.
        command = [_REAL_PYTHON, *command[1:]]
        options["env"] = {**options.get("env", os.environ), "__PYVENV_LAUNCHER__": sys.executable}
    flags = subprocess.CREATE_NEW_PROCESS_GROUP  # Which Ctrl-C does not reach.
    if options.get("stderr") == subprocess.DEVNULL:
        flags |= subprocess.CREATE_NO_WINDOW  # A console of its own, for os.system("cls").
    process = subprocess.Popen(command, creationflags=flags, **options)
    handle = api.open_process(_MAY_JOIN_A_JOB, False, process.pid)
    if job := _new_job(handle, _KILL_ON_CLOSE | _NO_CRASH_DIALOG):
        _jobs[process] = job
        weakref.finalize(process, api.close_handle, job)
    api.close_handle(handle)
    return process


def _new_job(process: int, flags: int) -> int:
    """0 if Windows refuses, as it may inside another program's job. We then do without."""
    job: int = api.create_job(None, None)
    if _limit(job, flags) and api.join_job(job, process):
        return job
    api.close_handle(job)
    return 0


def _limit(job: int, flags: int, memory: int = 0) -> bool:
    limits = api.JobLimits(process_memory=memory)
    limits.basic.flags = flags
    return bool(api.limit_job(job, _EXTENDED_LIMITS, ctypes.byref(limits), ctypes.sizeof(limits)))


def start_remover(folder: str, **options: Any) -> "Popen[bytes]":
    """In no job and on no console, so that it outlives both us and our window."""
    import subprocess

    command = [_REAL_PYTHON, "-ISc", _REMOVER, folder]
    return subprocess.Popen(command, creationflags=subprocess.DETACHED_PROCESS, **options)


def kill_family(process: "Popen[bytes]") -> None:
    if job := _jobs.get(process):
        api.end_job(job, 1)
    else:
        with suppress(OSError):
            process.kill()


def how_it_ended(status: int) -> str:
    if status < _FIRST_CRASH_STATUS:
        return f"exit status {status}"
    return _CRASHES.get(status, f"exit status 0x{status:X}")


def _question(pid: int, urgent: bool) -> int:
    """An event that both sides know by name, in place of a signal."""
    return int(api.create_event(None, True, False, f"greedy-sim-where-{pid}-{urgent}") or 0)


def ask_where_it_is(process: "Popen[bytes]") -> None:
    import subprocess

    for urgent in False, True:
        api.set_event(event := _question(process.pid, urgent))
        with suppress(subprocess.TimeoutExpired):
            process.wait(_ANSWERING_SECONDS)
        api.close_handle(event)


def tell_where_when_asked(trace: int) -> None:
    """Another thread answers, and it can safely read the stack only while that stands still.

    So the first question is answered with the GIL. If C code will not give that up, the stack is
    still anyway, and the urgent question raises a signal for faulthandler without any Python.
    """
    import faulthandler

    def answer(*_: object) -> None:
        faulthandler.dump_traceback(trace)
        os._exit(1)

    faulthandler.enable(trace)
    _callbacks.append(with_the_gil := api.Callback(answer))
    for urgent, callback in (False, with_the_gil), (True, api.raise_signal):
        event, wait = _question(os.getpid(), urgent), ctypes.byref(ctypes.c_void_p())
        api.call_on_event(wait, event, callback, int(signal.SIGABRT), _FOR_EVER, _ONLY_ONCE)


def die_with(parent: int) -> None:
    """The parent's job sees to it."""


def memory_used() -> int:
    memory = api.Memory()
    api.read_memory(api.this_process(), ctypes.byref(memory), ctypes.sizeof(memory))
    return int(memory.committed)


@cache
def _own_job() -> int:
    """Inside the parent's."""
    return _new_job(api.this_process(), _NO_CRASH_DIALOG)


def cap_memory(most: int) -> int:
    _limit(_own_job(), _CAP_MEMORY | _NO_CRASH_DIALOG, most)
    return most
