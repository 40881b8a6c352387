"""The process in which one user's entry runs. It loads numpy only for an entry that needs it."""

import builtins
import gc
import io
import linecache
import mmap
import os
import pickle
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext, suppress
from types import ModuleType
from typing import Any, NoReturn

from greedy_sim import system
from greedy_sim.core.code import importing
from greedy_sim.core.code.sources import Source
from greedy_sim.core.code.workspace import PACKAGES, owner_of
from greedy_sim.errors import GreedySimError, StrategyError, Unshown, explain, users_lines
from greedy_sim.hosting.batch import Batch, EntryProcess
from greedy_sim.hosting.child import serve
from greedy_sim.hosting.copies import Copier
from greedy_sim.hosting.crowding import Allowance, Crowded
from greedy_sim.hosting.definitions import Search, strategies_in
from greedy_sim.hosting.influences import Influences
from greedy_sim.hosting.messages import (
    COPYING,
    GAUGES,
    GAUGES_FILE,
    IMPORTING,
    TRACE_FILE,
    Doubts,
    Order,
    Reply,
)

_MOST_PRINTED = 10_000  # Bytes, for each request.
_RELOADING_SECONDS = 1.0


class Server:
    """Each public method but `answer` is a request that the parent can make, as are a `Batch`'s."""

    def __init__(self, gauges: memoryview, scratch: str) -> None:
        self._gauges, self._scratch = gauges, scratch
        self._copier: Copier | None = None
        self._influences = Influences(scratch, gauges)
        self._unused: ModuleType | None = None
        self._batch: Batch | None = None
        self._games = 1
        self._printed = _Printed()

    def answer(self, request: tuple[str, tuple[Any, ...]]) -> Reply:
        method, arguments = request
        self._influences.requests += 1
        try:
            reply = Reply(
                getattr(self if hasattr(self, method) else self._batch, method)(*arguments)
            )
        except Unshown as fact:
            reply = Reply(unshown=str(fact))
        except BaseException as error:
            reply = self._failed(error)
        self._gauges[COPYING] = 0
        doubts = self._batch.doubts if self._batch else Doubts()
        used = self._copier.newly_used() if self._copier else {}
        return reply._replace(doubts=doubts, printed=self._printed.take(), used=used)

    def _failed(self, error: BaseException) -> Reply:
        cause = (error.__cause__ or error) if isinstance(error, StrategyError) else error
        copies = self._batch.copies if self._batch else {}
        short = isinstance(cause, Crowded | MemoryError)
        short = short or (len(copies) > 1 and self._allowance.is_crowded())
        crowded = (len(copies) or self._games) * short
        copies.clear()
        reason = error.reason if isinstance(error, StrategyError) else explain(error)
        trace = tuple(
            f"{os.path.basename(file)} line {line}, in {function}: "
            + linecache.getline(file, line).strip()[:200]
            for file, line, function in users_lines(cause)[-8:]
        )
        return Reply(failure=reason, trace=trace, crowded=crowded)

    def warm_up(
        self, game_code: bytes, source: Source, adapter: Source | None, listening: bool
    ) -> None:
        """Everything that should not count against the entry's time or memory."""
        pickle.loads(game_code)
        self._influences.folders += tuple(one.home + os.sep for one in PACKAGES.values())
        self._copier = copier = Copier(source, adapter, self._scratch)
        self._influences.is_loading = lambda: copier.is_loading
        self._allowance = Allowance()
        self._process = EntryProcess(self._copier, self._influences, self._allowance, self._gauges)
        importing.around_import = self._importing
        if listening:
            stream = io.TextIOWrapper(io.BufferedWriter(self._printed), "utf-8", "backslashreplace")
            sys.stdout = sys.stderr = stream

    def compile(self) -> None:
        self._process.copier.compile()

    @contextmanager
    def _unhurried(self) -> Iterator[None]:
        before, self._gauges[IMPORTING] = self._gauges[IMPORTING], 1
        try:
            yield
        finally:
            self._gauges[IMPORTING] = before

    @contextmanager
    def _importing(self, module: str) -> Iterator[None]:
        """A library's import costs the entry no time or memory, and is no sign of chance."""
        if self._gauges[IMPORTING]:
            yield
            return
        with self._batch.importing(module) if self._batch else nullcontext():
            if owner_of(module):
                yield
                return
            with self._unhurried(), self._allowance.lifted(), self._influences.ignored():
                yield

    def find(self, seed: int, search: Search) -> Any:
        """Its strategies, and all the names that it defines."""
        self._unused = self._process.load(seed)
        names = vars(self._unused)
        return strategies_in(names, search, self._process.copier.source), [*map(str, names)]

    def start(self, order: Order) -> bool:
        """Begin a batch with a fresh copy. False if old copies cannot be cleared away."""
        had_batch, self._batch, self._games = self._batch is not None, None, order.games
        if had_batch:
            self._process.copier.take()
            if not self._allowance.clear():
                return False
        copy, self._unused = self._unused or self._process.load(order.seed), None
        self._batch = Batch(self._process, order, copy)
        return True

    def draws_as_it_loads(self) -> bool:
        assert self._batch
        printed, ran, began = self._printed.take(), time.process_time(), time.monotonic()

        def more() -> bool:
            return (
                max(time.process_time() - ran, (time.monotonic() - began) / 5) < _RELOADING_SECONDS
            )

        draws = self._batch.draws_as_it_loads(more)
        self._printed.take()
        self._printed.kept = printed.encode()
        return draws


class _Printed(io.RawIOBase):
    """Below the text layer, so that an entry finds an ordinary `sys.stdout`."""

    def __init__(self) -> None:
        self.kept = b""

    def writable(self) -> bool:
        return True

    def fileno(self) -> int:
        return 1

    def write(self, data: Any) -> int:
        self.kept += bytes(data[: max(0, _MOST_PRINTED - len(self.kept))])
        return len(data)

    def take(self) -> str:
        with suppress(Exception):  # The entry may have closed or replaced it.
            sys.stdout.flush()
        text, self.kept = self.kept.decode(errors="replace"), b""
        return text


def _no_input(prompt: object = "") -> NoReturn:
    raise GreedySimError("called input(), but nobody can type during a game; remove it")


def _display(*things: object, **options: object) -> None:
    """Code from a notebook expects this without an import."""


def main() -> None:
    scratch = sys.argv[2]
    gc.set_threshold(50_000)  # Each request makes many small objects, and little garbage.
    builtins.input = _no_input
    vars(builtins)["display"] = _display
    system.tell_where_when_asked(
        os.open(os.path.join(scratch, TRACE_FILE), os.O_WRONLY | os.O_CREAT)
    )
    with open(os.path.join(scratch, GAUGES_FILE), "r+b") as file:
        server = Server(memoryview(mmap.mmap(file.fileno(), 8 * len(GAUGES))).cast("q"), scratch)

    def answer(request: Any) -> Reply:
        del sys.argv[1:]  # An entry's own argparse should find no arguments.
        return server.answer(request)

    serve(answer)
