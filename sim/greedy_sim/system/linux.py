"""Measuring and confining a process on Linux."""

import os
import signal
import sys
from contextlib import suppress

assert sys.platform == "linux"

_PR_SET_PDEATHSIG = 1


def processor_seconds(pid: int) -> float | None:
    """So far. None if the process is gone."""
    with suppress(OSError, IndexError):
        figures = _stat(f"/proc/{pid}")
        return (int(figures[11]) + int(figures[12])) / os.sysconf("SC_CLK_TCK")
    return None


def is_asleep(pid: int) -> bool | None:
    """Whether it waits by its own choice, not for a processor or a disk. None if unknown."""
    states = set()
    with suppress(OSError):
        for thread in os.listdir(f"/proc/{pid}/task"):
            with suppress(OSError, IndexError):
                states.add(_stat(f"/proc/{pid}/task/{thread}")[0])
    return states.isdisjoint("RD") if states else None


def _stat(folder: str) -> list[str]:
    with open(f"{folder}/stat", errors="replace") as file:
        return file.read().rpartition(")")[2].split()


def die_with(parent: int) -> None:
    import ctypes

    # The kernel does it, so it works even if this process never lets go of the GIL.
    ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, int(signal.SIGKILL))
    if os.getppid() != parent:
        os._exit(1)


def memory_used() -> int:
    """Bytes, counted as `cap_memory` counts them."""
    with open("/proc/self/statm") as sizes:
        return int(sizes.read().split()[0]) * os.sysconf("SC_PAGE_SIZE")


def cap_memory(most: int) -> int:
    """Allow this process so many bytes, and return how many it may have. It can be raised again."""
    import resource

    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    hard = resource.getrlimit(resource.RLIMIT_AS)[1]
    most = min(most, hard) if hard >= 0 else most
    resource.setrlimit(resource.RLIMIT_AS, (most, hard))
    return most
