"""An entry's process as the parent sees it: under a time limit, and replaceable if it dies."""

import ast
import mmap
import re
import signal
import sys
import tempfile
import threading
import time
from pathlib import Path
from typing import Any

from greedy_sim.entrants import host
from greedy_sim.entrants.sources import Source, parse
from greedy_sim.errors import GreedySimError
from greedy_sim.processes.parent import Child, ChildDied

_TICK = 0.05
_WARM_UP_SECONDS = 120.0


class Watched:
    """Every reply is a `host.Reply`; a death or a hang comes back as a failure."""

    def __init__(self, source: Source, time_limit: float) -> None:
        self.alive = True
        self._source = source
        self._scratch = tempfile.TemporaryDirectory(
            prefix="greedy-sim-", ignore_cleanup_errors=True
        )
        scratch = Path(self._scratch.name)
        folder = scratch / "entry"
        folder.mkdir()
        for path, data in source.beside.items():
            (folder / path).parent.mkdir(parents=True, exist_ok=True)
            (folder / path).write_bytes(data)
        (scratch / host.PROGRESS_FILE).write_bytes(bytes(8))
        with open(scratch / host.PROGRESS_FILE, "r+b") as progress:
            self._progress = mmap.mmap(progress.fileno(), 8)
        self._trace = scratch / host.TRACE_FILE
        self._child = Child(host.__name__, str(scratch), cwd=str(folder), quiet=True)
        self._request: object = None  # A new object for each request, and None between them.
        self._limit = _WARM_UP_SECONDS
        self._timed_out = False
        self._closing = threading.Event()
        self._watchdog = threading.Thread(target=self._watch, daemon=True)
        self._watchdog.start()
        if failure := self.call("warm_up", source.libraries).failure:
            self.close()
            raise GreedySimError(f"A process for an entry could not be started: {failure}.")
        self._limit = time_limit

    @property
    def row(self) -> int:
        """The row that the entry was last asked about."""
        return int.from_bytes(self._progress[:], sys.byteorder, signed=True)

    def call(self, method: str, *arguments: Any) -> host.Reply:
        self._progress[:] = bytes(8)
        self._request = object()
        try:
            reply: host.Reply = self._child.call((method, arguments))
        except ChildDied:
            self.alive = False
            reply = host.Reply(failure=self._cause_of_death())
        finally:
            self._request = None
        return reply

    def _watch(self) -> None:
        seen, waited = None, 0.0
        # Ticks are counted, not the clock, so that a suspended machine is nobody's fault.
        while not self._closing.wait(_TICK):
            now = self._request, self.row
            waited = waited + _TICK if self._request and now == seen else 0.0
            seen = now
            if waited > self._limit:
                self._timed_out = True
                if sys.platform != "win32":
                    self._child.process.send_signal(signal.SIGUSR1)
                    time.sleep(4 * _TICK)
            if self._timed_out or self._child.process.poll() is not None:
                self._child.kill()
                return

    def _cause_of_death(self) -> str:
        if self._timed_out:
            cause = f"took longer than the time limit of {self._limit:g} s (an endless loop?)"
        else:
            self._child.kill()
            status = self._child.process.wait()
            how = signal.strsignal(-status) if status < 0 else f"exit status {status}"
            cause = f"crashed or ended its process ({how})"
        return self._place() + cause

    def _place(self) -> str:
        """The outermost loop that the entry was in, which is the same wherever it was stopped."""
        trace = self._trace.read_text(errors="replace") if self._trace.exists() else ""
        lines = [int(line) for line in re.findall(r'File "[^/<"]*", line (\d+)', trace)][::-1]
        if not lines:
            return ""
        nodes = ast.walk(parse(self._source.program.text))
        loops = [node for node in nodes if isinstance(node, ast.While | ast.For)]
        around = (
            n.lineno for line in lines for n in loops if n.lineno <= line <= (n.end_lineno or 0)
        )
        return f"{self._source.program.filename} line {next(around, lines[0])}: "

    def close(self) -> None:
        self._closing.set()
        self._watchdog.join()
        self._child.close()
        self._progress.close()
        self._scratch.cleanup()
