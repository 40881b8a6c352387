"""Measuring and confining a process on macOS, and on any other Unix but Linux."""

import os
import struct
import sys
import time
from contextlib import suppress
from functools import cache
from typing import Any

_PROC_PIDTASKINFO = 4
_RUNNABLE_THREADS = struct.Struct("88xi4x")  # pti_numrunning, in a struct proc_taskinfo.


def processor_seconds(pid: int) -> float | None:
    import psutil

    with suppress(psutil.Error):
        return float(sum(psutil.Process(pid).cpu_times()[:2]))
    return None


def is_asleep(pid: int) -> bool | None:
    """psutil's status will not do, as macOS calls a process running even while it sleeps."""
    if sys.platform == "darwin":
        import ctypes

        task = ctypes.create_string_buffer(size := _RUNNABLE_THREADS.size)
        ask = ctypes.CDLL(None).proc_pidinfo
        if ask(pid, _PROC_PIDTASKINFO, ctypes.c_uint64(0), task, size) == size:
            return not _RUNNABLE_THREADS.unpack(task.raw)[0]
    return None


def die_with(parent: int) -> None:
    """By a thread, which has to wait for any C code that holds the GIL."""
    import threading

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(0.5)
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()


@cache
def _this_process() -> Any:
    import psutil

    return psutil.Process()


def memory_used() -> int:
    return int(_this_process().memory_info().rss)


def cap_memory(most: int) -> int:
    """There is no cap that macOS can be relied on to enforce."""
    _this_process()  # Now, or psutil's look at the process's number would be taken for the entry's.
    return most
