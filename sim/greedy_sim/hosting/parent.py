"""Starting a helper process and talking to it."""

import os
import pickle
import subprocess
import sys
from contextlib import suppress
from typing import Any

import cloudpickle

from greedy_sim import system

_ENVIRONMENT = {
    "PYTHONHASHSEED": "0",  # Sets iterate in the same order in every run.
    "PYTHONUTF8": "1",
    "PYTHONUNBUFFERED": "",
    "MPLBACKEND": "agg",
    "MALLOC_ARENA_MAX": "1",  # Or each thread would take 64 MB of an entry's memory cap.
    "OMP_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
}


class ChildDied(Exception):
    """The process ended before it answered."""


class Child:
    """A fresh Python that runs `module.main()`. It dies with us; on Linux, with our thread.

    Unlike multiprocessing, this neither forks nor runs the user's main script again, so it works
    in notebooks, in unguarded scripts and inside Dask's workers.
    """

    def __init__(self, module: str, scratch: str, *, cwd: str | None = None, quiet: bool = False):
        # Our path goes last, so that a user's random.py cannot hide the standard one.
        path = [os.path.abspath(folder) for folder in sys.path]
        code = f"import sys; sys.path += {path!a}; from {module} import main; main()"
        self.process = system.start_process(
            [sys.executable, "-P", "-c", code, str(os.getpid()), scratch],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL if quiet else None,
            cwd=cwd,
            env=os.environ | _ENVIRONMENT | {"TMPDIR": scratch},
        )

    def call(self, request: Any) -> Any:
        message = cloudpickle.dumps(request, pickle.HIGHEST_PROTOCOL)
        return system.interruptibly(lambda: self._exchange(message))

    def _exchange(self, message: bytes) -> Any:
        assert self.process.stdin and self.process.stdout
        try:
            self.process.stdin.write(message)
            self.process.stdin.flush()
            return pickle.load(self.process.stdout)
        except (EOFError, OSError, pickle.UnpicklingError) as error:
            raise ChildDied from error

    def kill(self) -> None:
        """End the process and anything that it started. Any thread may call this."""
        system.kill_family(self.process)

    def close(self) -> None:
        self.kill()
        with suppress(OSError), self.process:  # Closes the pipes, and waits.
            pass
