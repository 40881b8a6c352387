"""All that differs between Linux, macOS and Windows. It imports little, as entries use it."""

import os
import signal
import sys
import time
from collections.abc import Sequence
from contextlib import suppress
from typing import TYPE_CHECKING, Any, NamedTuple

if TYPE_CHECKING:
    import subprocess

_PR_SET_PDEATHSIG = 1


# In the parent


def start_process(command: Sequence[str], **options: Any) -> "subprocess.Popen[bytes]":
    """Apart from the terminal, because Ctrl-C is for the parent to handle."""
    import subprocess

    return subprocess.Popen(command, start_new_session=True, **options)


def kill_family(process: "subprocess.Popen[bytes]") -> None:
    """End a process from `start_process`, and anything that it started."""
    with suppress(OSError):
        if sys.platform == "win32":
            process.kill()
        else:
            os.killpg(process.pid, signal.SIGKILL)


def remover(folder: str) -> list[str]:
    """A command that removes the folder once its input ends, as it does however its parent dies."""
    if sys.platform == "win32":
        remove = "time.sleep(1); shutil.rmtree(sys.argv[1], True)"
        return [
            sys.executable,
            "-ISc",
            f"import shutil, sys, time; sys.stdin.read(); {remove}",
            folder,
        ]
    return ["/bin/sh", "-c", 'read -r line; rm -rf "$0" || { sleep 1; rm -rf "$0"; }', folder]


class Activity(NamedTuple):
    seconds: float
    """Of processor time, so far."""
    asleep: bool | None
    """Whether it waits by its own choice, not for a processor or a disk; None if unknown."""


def activity(pid: int) -> Activity | None:
    """None if the process is gone."""
    if sys.platform != "linux":
        import psutil

        with suppress(psutil.Error):
            return Activity(sum(psutil.Process(pid).cpu_times()[:2]), None)
        return None
    try:
        figures = _stat(f"/proc/{pid}")
        threads = os.listdir(f"/proc/{pid}/task") if figures[17] != "1" else []
    except (OSError, IndexError):
        return None
    states = {figures[0]}
    for thread in threads:
        with suppress(OSError, IndexError):
            states.add(_stat(f"/proc/{pid}/task/{thread}")[0])
    ticks = int(figures[11]) + int(figures[12])
    return Activity(ticks / os.sysconf("SC_CLK_TCK"), states.isdisjoint("RD"))


def _stat(folder: str) -> list[str]:
    with open(f"{folder}/stat", errors="replace") as file:
        return file.read().rpartition(")")[2].split()


def ask_where_it_is(process: "subprocess.Popen[bytes]") -> None:
    """Make a process that has called `tell_where_when_asked` write out its stack."""
    if sys.platform != "win32":
        process.send_signal(signal.SIGUSR1)


def shell_command(words: Sequence[str]) -> str:
    """As this system's shell reads it."""
    import shlex

    return shlex.join(words)


# In a helper process


def die_with(parent: int) -> None:
    if sys.platform == "linux":
        import ctypes

        # The kernel does it, so it works even if this process never lets go of the GIL.
        ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, int(signal.SIGKILL))
        if os.getppid() != parent:
            os._exit(1)
    elif os.name == "posix":
        import threading

        def watch() -> None:
            while os.getppid() == parent:
                time.sleep(0.5)
            os._exit(1)

        threading.Thread(target=watch, daemon=True).start()


def tell_where_when_asked(trace: int) -> None:
    """Also on a crash. faulthandler needs no GIL, so it works wherever the process is stuck."""
    import faulthandler

    faulthandler.enable(trace, all_threads=False)
    if sys.platform != "win32":
        faulthandler.register(signal.SIGUSR1, trace, all_threads=False)


def memory_used() -> int:
    """Bytes, counted as `cap_memory` counts them."""
    if sys.platform != "linux":
        import psutil

        return int(psutil.Process().memory_info().rss)
    with open("/proc/self/statm") as sizes:
        return int(sizes.read().split()[0]) * os.sysconf("SC_PAGE_SIZE")


def cap_memory(more: int) -> int:
    """Allow this process so many more bytes than it has, and return how many it may have."""
    if sys.platform == "linux":
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        used, limit = memory_used(), resource.getrlimit(resource.RLIMIT_AS)[0]
        if 0 <= limit < used + more:
            return limit - used
        resource.setrlimit(resource.RLIMIT_AS, (used + more, used + more))
    return more
