"""Temporary folders that do not outlive their process, even if it is killed."""

import subprocess
import tempfile
from contextlib import suppress
from pathlib import Path

from greedy_sim import system


class Scratch:
    def __init__(self) -> None:
        self._folder = tempfile.TemporaryDirectory(prefix="greedy-sim-", ignore_cleanup_errors=True)
        self.path = Path(self._folder.name)
        quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        command = system.remover(self._folder.name)
        self._remover = system.start_process(command, stdin=subprocess.PIPE, **quiet)

    def close(self) -> None:
        self._folder.cleanup()
        self._remover.kill()
        with suppress(OSError), self._remover:  # Closes its pipe, and waits.
            pass
