"""Requests to an entry's process, which is started when needed and once more if it is lost."""

import pickle
from typing import Any

from greedy_sim.core.code.copying import EVERYTHING, stamp_of
from greedy_sim.core.code.sources import ADAPTER, ENTRY, Source
from greedy_sim.core.player import StartOver
from greedy_sim.hosting.limits import Budget, Limits
from greedy_sim.hosting.messages import Reply
from greedy_sim.hosting.supervisor import (
    IMPORT_SECONDS,
    Died,
    Stopped,
    Supervisor,
    TimedOut,
    TooSlow,
)

_MOST_PRINTED = 100_000
_LOOPS = " (an endless loop? if not, raise --time-limit)"
_AWAITS_WORKERS = (
    " waiting for multiprocessing (a new process often cannot import an entry's functions; call "
    "them directly, without a Pool or Process)"
)


class Failure(Exception):
    """What an entry did wrong, before anyone has said where in the game that was."""

    def __init__(
        self, reason: str, trace: tuple[str, ...] = (), row: int = 0, how: Stopped | None = None
    ) -> None:
        self.reason, self.trace, self.row = reason, trace, row
        self.stopped = how is not None
        """Whether its process is gone."""
        self.timed_out = isinstance(how, TimedOut)
        self.overall = isinstance(how, TooSlow)
        """Whether it belongs to no one position."""


class Connection:
    """It is copied and pickled without its process."""

    def __init__(
        self,
        source: Source,
        limits: Limits,
        game_code: object = None,
        listening: bool = False,
        adapter: Source | None = None,
    ) -> None:
        """Unpickling `game_code` must make the game's own types known in the process."""
        self.source, self.limits, self._listening = source, limits, listening
        self._game_code, self._adapter = game_code, adapter
        self.budget: Budget | None = None
        self.lives = 1
        """How many more times a process may die before the entry is blamed."""
        self.row, self.seconds = 0, 0.0
        self._process: Supervisor | None = None
        self._printed = ""
        self.used: dict[str, str] = {}
        """The files that its processes have gone to, each after its owner and a colon."""
        for owner, code in (ENTRY, source), (ADAPTER, adapter):
            if code and code.folder:
                self.used[f"{owner}:{EVERYTHING}"] = stamp_of(code, EVERYTHING)

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_process": None, "budget": None, "_printed": ""}

    def call(self, method: str, *arguments: Any, rows: int = 0, more_time: float = 0) -> Reply:
        """Failure if the process is stopped, or cannot compile the entry."""
        if not self._process:
            self._process, game_code = Supervisor(self.source), pickle.dumps(self._game_code)
            code = game_code, self.source, self._adapter
            reply = self._call(None, IMPORT_SECONDS, "warm_up", *code, self._listening)
            if reply.failure or (reply := self._call(None, self.limits.call, "compile")).failure:
                self.close()
                raise Failure(reply.failure)
        return self._call(self.budget, self.limits.call + more_time, method, *arguments, rows=rows)

    def _call(
        self, budget: Budget | None, limit: float, method: str, *arguments: Any, rows: int = 0
    ) -> Reply:
        process = self._process
        assert process
        process.budget, before = budget, process.seconds
        try:
            reply = process.call(method, *arguments, limit=limit, rows=rows)
        except Stopped as how:
            row, reason = process.row, str(how)
            self.close()
            if budget:
                budget.calls.pending = 0
            if isinstance(how, Died) and self.lives:
                self.lives -= 1
                raise StartOver from None
            if isinstance(how, TimedOut):
                reason += f"took longer than the time limit of {self.limits.call:g} s"
                reason += _AWAITS_WORKERS if how.awaits_workers else _LOOPS
            raise Failure(reason, row=row, how=how) from None
        self.row, self.seconds = process.row, self.seconds + process.seconds - before
        if reply.used:
            self.used = self.used | reply.used  # A new dict, as copies of this share the old.
        self._printed += reply.printed[: _MOST_PRINTED - len(self._printed)]
        return reply

    def take_printed(self) -> str:
        printed, self._printed = self._printed, ""
        return printed

    def close(self) -> None:
        if self._process:
            self._process.close()
            self._process = None
