"""Temporary folders that do not outlive their process, even if it is killed."""

import atexit
import shutil
import subprocess
import tempfile
from collections.abc import Callable
from contextlib import suppress
from functools import cache, partial
from pathlib import Path

from greedy_sim import system


def new_folder() -> tuple[Path, Callable[[], None]]:
    """One of many, and the function that removes it. They share one remover."""
    path = Path(tempfile.mkdtemp(dir=_shared().path))
    return path, partial(shutil.rmtree, path, ignore_errors=True)


@cache
def _shared() -> "Scratch":
    scratch = Scratch()
    atexit.register(scratch.close)
    return scratch


class Scratch:
    def __init__(self) -> None:
        self._folder = tempfile.TemporaryDirectory(prefix="greedy-sim-", ignore_cleanup_errors=True)
        self.path = Path(self._folder.name)
        quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        self._remover = system.start_remover(self._folder.name, stdin=subprocess.PIPE, **quiet)

    def close(self) -> None:
        with suppress(RecursionError):  # How early Python 3.11 meets a folder in use on Windows.
            self._folder.cleanup()
        if not self.path.exists():  # Otherwise it is still in use, and the remover keeps trying.
            self._remover.kill()
        with suppress(OSError), self._remover:  # Closes its pipe, and waits.
            pass
