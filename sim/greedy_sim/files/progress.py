"""One progress bar for whatever is going on: on standard error, and only if that is a terminal.

Slow work announces itself with `task`, wherever it is. A thread refreshes tqdm, so that it keeps
moving through a long step, and a job that is soon over shows nothing.
"""

import os
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass, field
from typing import Any

from greedy_sim.files.text import printable

_TICK = 0.4
# The title goes last, where tqdm cuts a line that is too long.
_SIZED = "{percentage:3.0f}% |{bar:12}| {elapsed} gone, {remaining} left  {desc}"
_UNSIZED = "{elapsed} gone  {desc}"


@dataclass
class Activity:
    title: str
    total: float = 0
    """0 if it is not known."""
    done: float = 0
    on: str = ""
    """The part that is being worked on."""
    began: float = field(default_factory=time.time)  # tqdm's clock.

    def __post_init__(self) -> None:
        self.done_before = self.done


class _Bar:
    def __init__(self) -> None:
        self.tasks: list[Activity] = []  # Outermost first.
        self._lock, self._ended = threading.RLock(), threading.Event()
        self._meter: Any = None
        threading.Thread(target=self._run, daemon=True).start()

    def _run(self) -> None:
        while not self._ended.wait(_TICK):
            with self._lock:
                if self.tasks and time.time() - self.tasks[0].began > _TICK:
                    self._show(list(self.tasks))

    def _show(self, tasks: list[Activity]) -> None:
        from tqdm import tqdm

        if self._meter is None:
            tqdm.set_lock(self._lock)  # Its own would start a process on macOS.
            self._meter = tqdm(bar_format="{desc}", leave=False, nrows=20)
        meter, lead = self._meter, next((task for task in tasks if task.total > 1), tasks[0])
        titles = dict.fromkeys(words for task in tasks for words in (task.title, task.on) if words)
        meter.ncols = _columns() - 1
        meter.bar_format = _SIZED if lead.total > 1 else _UNSIZED
        meter.total, meter.n = lead.total, min(lead.done, lead.total)
        meter.start_t, meter.initial = lead.began, lead.done_before
        meter.set_description_str(printable(": ".join(titles)))

    def finish(self, task: Activity) -> None:
        with self._lock:
            self.tasks[:] = [other for other in self.tasks if other is not task]
            if not self.tasks:
                self._clear()

    @contextmanager
    def cleared(self) -> Iterator[None]:
        with self._lock:
            self._clear()
            yield

    def _clear(self) -> None:
        if self._meter is not None:
            self._meter.clear()  # `close` skips this once the clock has been set forward.
            self._meter.close()
            self._meter = None

    def close(self) -> None:
        self._ended.set()
        for task in list(self.tasks):
            self.finish(task)


def _columns() -> int:
    """A terminal may give its size as 0 by 0, and tqdm would then draw nothing."""
    try:
        return os.get_terminal_size(sys.stderr.fileno()).columns or 80
    except (OSError, ValueError):
        return 80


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
