"""One progress bar for whatever is going on: on standard error, and only if that is a terminal.

Slow work announces itself with `task`, wherever it is. A thread draws the bar, so that it keeps
moving through a long step, and a job that is soon over shows nothing.
"""

import os
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass, field

from greedy_sim.files.text import printable

_TICK = 0.4
_SWEEP = 8  # Ticks in which the bar of a task of unknown size fills.


@dataclass
class Activity:
    title: str
    total: float = 0
    """0 if it is not known."""
    done: float = 0
    on: str = ""
    """The part that is being worked on."""
    began: float = field(default_factory=time.monotonic)

    def __post_init__(self) -> None:
        self.done_before = self.done


class _Bar:
    def __init__(self) -> None:
        self.tasks: list[Activity] = []  # Outermost first.
        self._lock, self._ended = threading.Lock(), threading.Event()
        self._drawn = 0
        threading.Thread(target=self._run, daemon=True).start()

    def _run(self) -> None:
        while not self._ended.wait(_TICK):
            with self._lock:
                if self.tasks and time.monotonic() - self.tasks[0].began > _TICK:
                    self._write(_line(list(self.tasks), _columns() - 1))

    def _write(self, line: str) -> None:
        sys.stderr.write(f"\r{line.ljust(self._drawn)}" + "\r" * (not line))
        sys.stderr.flush()
        self._drawn = _columns() - 1 if line else 0

    def finish(self, task: Activity) -> None:
        with self._lock:
            self.tasks[:] = [other for other in self.tasks if other is not task]
            if self._drawn and not self.tasks:
                self._write("")

    @contextmanager
    def cleared(self) -> Iterator[None]:
        with self._lock:
            if self._drawn:
                self._write("")
            yield

    def close(self) -> None:
        self._ended.set()
        for task in list(self.tasks):
            self.finish(task)


def _columns() -> int:
    try:
        return os.get_terminal_size(sys.stderr.fileno()).columns or 80
    except (OSError, ValueError):
        return 80


def _line(tasks: list[Activity], width: int) -> str:
    from tqdm import tqdm

    title = printable(": ".join(dict.fromkeys(w for t in tasks for w in (t.title, t.on) if w)))
    room = max(width - 42, 12)
    title = title if len(title) <= room else f"{title[: room // 3]}...{title[-2 * room // 3 + 3 :]}"
    sized = next((task for task in tasks if task.total > 1), None)
    elapsed = time.monotonic() - (sized or tasks[0]).began
    if sized and sized.done > sized.done_before:
        done, total, before = min(sized.done, sized.total), sized.total, sized.done_before
        layout = "{desc} {percentage:3.0f}% |{bar}| {elapsed} gone, {remaining} left"
    else:
        done, total, before = elapsed / _TICK % _SWEEP, _SWEEP, 0
        layout = "{desc} |{bar}| {elapsed} gone"
    plain = "utf" not in (sys.stderr.encoding or "").lower()
    return str(
        tqdm.format_meter(
            done, total, elapsed, width, title, plain, bar_format=layout, initial=before
        )
    )


_bar: _Bar | None = None


@contextmanager
def shown(wanted: bool = True) -> Iterator[None]:
    """Draw the tasks of the work inside."""
    global _bar
    if _bar or not wanted or not (sys.stderr and sys.stderr.isatty()):
        yield
        return
    _bar = bar = _Bar()
    try:
        yield
    finally:
        _bar = None
        bar.close()


@contextmanager
def paused() -> Iterator[None]:
    """Clear the bar, so that something else can be printed."""
    with _bar.cleared() if _bar else nullcontext():
        yield


@contextmanager
def task(title: str, total: float = 0, done: float = 0) -> Iterator[Activity]:
    """Add to `done` as the work goes on. To print inside, use `paused`."""
    bar, work = _bar, Activity(title, total, done)
    if bar:
        bar.tasks.append(work)
    try:
        yield work
    finally:
        if bar:
            bar.finish(work)
