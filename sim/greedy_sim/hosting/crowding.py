"""Keeping our copies of an entry, one for each game, from using up what the entry is allowed."""

import gc
import os
import threading
from collections.abc import Iterator
from contextlib import contextmanager

from greedy_sim import system

MEMORY_CAP = 2**30
_NO_CAP = 2**46
_MOST_FILES = 100
_MOST_THREADS = 32


class Crowded(BaseException):
    """Our copies have taken too much of what the entry is allowed."""


class Allowance:
    """The memory, files and threads that an entry may use. It is made before the entry runs."""

    def __init__(self) -> None:
        self._base = system.memory_used()
        self._allowed = system.cap_memory(self._base + MEMORY_CAP) - self._base
        self._files, self._threads = _open_files(), set(threading.enumerate())
        self._memory = 0
        gc.freeze()  # So that collecting old copies need not look through the libraries.

    @contextmanager
    def lifted(self) -> Iterator[None]:
        """What is taken within this, by a library as it is imported, is not the entry's."""
        memory, files, threads = system.memory_used(), _open_files(), set(threading.enumerate())
        system.cap_memory(_NO_CAP)
        try:
            yield
        finally:
            growth = max(system.memory_used() - memory, 0)
            self._base += growth
            self._memory += growth if self._memory else 0
            system.cap_memory(self._base + MEMORY_CAP)
            self._files += _open_files() - files
            self._threads |= set(threading.enumerate()) - threads

    def before_copies(self) -> None:
        self._memory = self._memory or system.memory_used()

    def is_crowded(self) -> bool:
        return (
            _open_files() - self._files > _MOST_FILES
            or threading.active_count() - len(self._threads) > _MOST_THREADS
            or system.memory_used() - self._memory > self._allowed / 2
        )

    def clear(self) -> bool:
        """Once the copies are dropped: whether their files and threads have gone with them."""
        self.before_copies()
        gc.collect()
        for thread in set(threading.enumerate()) - self._threads:
            thread.join(0.05)
            if thread.is_alive():
                return False
        return _open_files() <= self._files + 1 and not self.is_crowded()


def _open_files() -> int:
    """The system gives out the lowest free number."""
    try:
        os.close(number := os.dup(0))
    except OSError:
        return 2**31
    return number
