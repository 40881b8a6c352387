"""Measuring a process on Windows."""

import ctypes
import sys
from contextlib import suppress

from greedy_sim.system.windows import api

assert sys.platform == "win32"

_PROCESSES, _TOO_SMALL = 5, 0xC0000004
_UNSTARTED, _ENDED, _WAITING = 0, 4, 5  # States of a thread. In the rest it wants a processor.
_NOT_BY_CHOICE = {1, 2, 8, 9, 18, 19}  # Reasons to wait, which are all for paging.
_TICKS_A_SECOND = 10**7
_listing_size = 2**19


def processor_seconds(pid: int) -> float | None:
    if api.UNDER_WINE:  # It answers psutil's cheaper question with the asking process's time.
        process, _ = _listed(pid)
        return sum(process.user_and_kernel_time) / _TICKS_A_SECOND if process else None
    import psutil

    with suppress(psutil.Error):
        times = psutil.Process(pid).cpu_times()
        return float(times.user + times.system)
    return None


def is_asleep(pid: int) -> bool | None:
    threads = [thread for thread in _listed(pid)[1] if thread.state not in (_UNSTARTED, _ENDED)]
    if not threads:
        return None
    return all(one.state == _WAITING and one.wait_reason not in _NOT_BY_CHOICE for one in threads)


def _listed(pid: int) -> tuple[api.Process | None, list[api.Thread]]:
    """From the list of all processes, which is the documented way to a thread's state."""
    global _listing_size
    while True:
        listing = ctypes.create_string_buffer(_listing_size)
        if (failure := api.read_system(_PROCESSES, listing, len(listing), None)) != _TOO_SMALL:
            break
        _listing_size = 2 * len(listing)
    place = 0
    while not failure:
        process = api.Process.from_buffer(listing, place)
        if process.pid == pid:
            threads = api.Thread * process.threads
            return process, list(threads.from_buffer(listing, place + ctypes.sizeof(process)))
        if not process.to_next:
            break
        place += process.to_next
    return None, []
