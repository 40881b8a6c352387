"""On Windows, Ctrl-C ends no wait for a pipe or a lock. So another thread does the waiting."""

import queue
import threading
from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeVar

Result = TypeVar("Result")

_idle: list["_StandIn"] = []  # One that was interrupted is left to its wait, and never returns.


def interruptibly(wait: Callable[[], Result]) -> Result:
    if threading.current_thread() is not threading.main_thread():
        return wait()
    stand_in = _idle.pop() if _idle else _StandIn()
    result: Result
    result, error = stand_in.outcome_of(wait)
    _idle.append(stand_in)
    if error:
        raise error
    return result


class _StandIn:
    """Not an executor's thread, for which Python would wait as it exits."""

    def __init__(self) -> None:
        self._waits: queue.SimpleQueue[Callable[[], Any]] = queue.SimpleQueue()
        self._outcomes: queue.SimpleQueue[tuple[Any, BaseException | None]] = queue.SimpleQueue()
        threading.Thread(target=self._serve, daemon=True).start()

    def _serve(self) -> None:
        while True:
            try:
                self._outcomes.put((self._waits.get()(), None))
            except BaseException as error:
                self._outcomes.put((None, error))

    def outcome_of(self, wait: Callable[[], Any]) -> tuple[Any, BaseException | None]:
        self._waits.put(wait)
        while True:
            with suppress(queue.Empty):
                return self._outcomes.get(timeout=0.1)
