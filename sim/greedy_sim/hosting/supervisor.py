"""An entry's process as its parent sees it: timed, and stopped if it takes too long."""

import ast
import mmap
import re
import threading
import time
from contextlib import suppress
from itertools import takewhile
from typing import Any

from greedy_sim import system
from greedy_sim.core.code.sources import Source
from greedy_sim.errors import GreedySimError
from greedy_sim.files.scratch import Scratch
from greedy_sim.hosting.limits import Budget
from greedy_sim.hosting.messages import (
    COPIES,
    COPYING,
    GAUGES,
    GAUGES_FILE,
    IMPORTING,
    ROW,
    TRACE_FILE,
    Reply,
)
from greedy_sim.hosting.parent import Child, ChildDied

IMPORT_SECONDS = 120.0
"""For all the libraries that a process imports, beyond its own limits."""
_TICK = 0.05
_IDLE_SHARE = 0.05


class Stopped(Exception):
    """The process has ended without answering. The message says why, and where if known."""


class Died(Stopped):
    """It crashed, or was killed from outside."""


class TimedOut(Stopped):
    def __init__(self, place: str, awaits_workers: bool) -> None:
        super().__init__(place)
        self.awaits_workers = awaits_workers
        """Whether it was waiting in `multiprocessing`, and not running its own code."""


class TooSlow(Stopped):
    pass


class Supervisor:
    def __init__(self, source: Source) -> None:
        self._source = source
        self.budget: Budget | None = None
        self.seconds = 0.0
        """Of the entry's own time, in all its calls."""
        try:
            self._start()
        except OSError as error:  # Such as a full disk, which is not the entry's fault.
            raise GreedySimError(f"No process could be started for an entry: {error}.") from error
        self._request: tuple[int, float] | None = None  # Its number, and its time limit.
        self._requests = self._rows = 0
        self._stopped: Stopped | None = None
        self._fault: Exception | None = None  # Of the watchdog.
        self._closing = threading.Event()
        self._watchdog = threading.Thread(target=self._watch_or_stop, daemon=True)
        self._watchdog.start()

    def _start(self) -> None:
        self._scratch = Scratch()
        scratch = self._scratch.path
        (scratch / GAUGES_FILE).write_bytes(bytes(8 * len(GAUGES)))
        with open(scratch / GAUGES_FILE, "r+b") as file:
            self._shared = mmap.mmap(file.fileno(), 0)
        self._gauges = memoryview(self._shared).cast("q")
        self._child = Child("greedy_sim.hosting.server", str(scratch), cwd=str(scratch), quiet=True)

    @property
    def row(self) -> int:
        """The row that the entry was last asked about."""
        return int(self._gauges[ROW])

    def call(self, method: str, *arguments: Any, limit: float, rows: int = 0) -> Reply:
        """`limit` is for each row that the entry reports, and so for each call of a function."""
        self._gauges[ROW] = 0
        self._requests += 1
        self._request = self._requests, limit
        try:
            reply: Reply = self._child.call((method, arguments))
        except ChildDied:
            self._child.kill()
            self._watchdog.join()  # It may be reading the answer that ended the process.
            if self._fault:
                raise GreedySimError(
                    f"The timer of {self._source.filename} failed ({self._fault!r}), so its time "
                    "limit could not be kept; run it again."
                ) from self._fault
            raise self._stopped or self._death() from None
        finally:
            self._request = None
        self._rows += rows
        return reply

    def _watch_or_stop(self) -> None:
        """An entry must never run on without its time limit."""
        try:
            self._watch()
        except Exception as fault:
            self._fault = fault
            self._child.kill()

    def _watch(self) -> None:
        clock, seen, stalled = _OwnTime(self._child.process.pid), None, 0.0
        rows, copies, importing = 0, 0, 0.0
        while not self._closing.wait(_TICK):
            done, request, seconds = self._rows, self._request, clock.since_last(self._request)
            if self._gauges[IMPORTING] and (importing := importing + seconds) < IMPORT_SECONDS:
                seconds = 0.0
            now = request, self.row, self._gauges[COPIES]
            stalled, seen = stalled + seconds if request and now == seen else 0.0, now
            self.seconds += seconds
            more_rows = max(done + self.row * bool(request) - rows, 0)
            rows, more_copies, copies = rows + more_rows, now[2] - copies, now[2]
            if budget := self.budget:
                copying = self._gauges[COPYING]
                budget.calls.add(more_rows, seconds * (1 - copying))
                budget.copies.add(more_copies, seconds * copying)
            if request and stalled > request[1]:
                self._stopped = TimedOut(self._place_now(), self._awaits_workers())
            elif request and budget and (verdict := budget.verdict()):
                self._stopped = TooSlow(verdict)
            if self._stopped or self._child.process.poll() is not None:
                self._child.kill()  # Its own children could hold the pipe open.
                return

    def _place_now(self) -> str:
        system.ask_where_it_is(self._child.process)
        for _ in range(40):  # On a busy machine it may wait for its turn to answer.
            before = self._trace()
            time.sleep(_TICK)
            if before and before == self._trace():
                break
        return self._place()

    def _awaits_workers(self) -> bool:
        files = re.findall(r'File "(.*)", line', self._trace())  # The innermost first.
        libraries = takewhile(lambda file: not file.startswith(self._source.filename), files)
        return any(re.search(r"[/\\]multiprocessing[/\\]", file) for file in libraries)

    def _death(self) -> Died:
        how = system.how_it_ended(self._child.process.wait())
        return Died(f"{self._place()}crashed or ended its process ({how})")

    def _trace(self) -> str:
        trace = self._scratch.path / TRACE_FILE
        return trace.read_text(errors="replace") if trace.exists() else ""

    def _place(self) -> str:
        """The outermost loop that the entry was in, which is the same wherever it was stopped."""
        # faulthandler spells a name as `ascii` does.
        name = re.escape(self._source.filename.encode("ascii", "backslashreplace").decode())
        found = re.findall(rf'File "{name}(.*)", line (\d+)', self._trace())
        parts = self._source.parts
        steps = [(part, int(line)) for part, line in reversed(found) if part in parts]
        if not steps:
            return ""
        loops = {part: _loops(parts[part]) for part in dict(steps)}
        around = (
            (part, loop.lineno)
            for part, line in steps
            for loop in loops[part]
            if loop.lineno <= line <= (loop.end_lineno or 0)
        )
        part, line = next(around, steps[0])
        return f"{self._source.filename}{part} line {line}: "

    def close(self) -> None:
        self._closing.set()
        self._watchdog.join()
        self._child.close()
        self._gauges.release()
        self._shared.close()
        self._scratch.close()


def _loops(text: str) -> list[ast.While | ast.For]:
    """The outermost first."""
    with suppress(SyntaxError, ValueError, RecursionError):
        return [node for node in ast.walk(ast.parse(text)) if isinstance(node, ast.While | ast.For)]
    return []


class _OwnTime:
    """The time that a process runs or sleeps, and not the time that it waits for a processor."""

    def __init__(self, pid: int) -> None:
        self._pid, self._ran = pid, 0.0
        self._share = 1.0  # Of a processor, in the last few ticks of work.

    def since_last(self, working: object) -> float:
        """For one tick. Ticks are counted, not the clock, so a suspended machine costs nothing."""
        if (now := system.processor_seconds(self._pid)) is None:
            return 0.0
        ran, self._ran = now - self._ran, now
        if not working:
            return ran
        self._share += (ran / _TICK - self._share) / 5
        asleep = ran < 0.9 * _TICK and system.is_asleep(self._pid)
        if asleep is None:  # Even on a busy machine, a process that wants a processor gets some.
            asleep = self._share < _IDLE_SHARE
        return _TICK if asleep else ran
