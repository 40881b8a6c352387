"""The process in which one user's entry runs. It loads numpy only for an entry that needs it."""

import builtins
import io
import linecache
import mmap
import os
import pickle
import pkgutil
import sys
import time
from contextlib import suppress
from typing import Any, NoReturn

from greedy_sim import system
from greedy_sim.errors import GreedySimError, StrategyError, Unshown, explain, users_lines
from greedy_sim.hosting.batch import Batch, EntryProcess
from greedy_sim.hosting.child import serve
from greedy_sim.hosting.crowding import Allowance, Crowded
from greedy_sim.hosting.definitions import strategies_in
from greedy_sim.hosting.influences import Influences
from greedy_sim.hosting.messages import (
    COPYING,
    GAUGES,
    GAUGES_FILE,
    TRACE_FILE,
    Doubts,
    Order,
    Reply,
)
from greedy_sim.hosting.programs import Copier, Copy, Program

_MOST_PRINTED = 10_000  # Bytes, for each request.
_RELOADING_SECONDS = 1.0


class Server:
    """Each public method but `answer` is a request that the parent can make, as are a `Batch`'s."""

    def __init__(self, gauges: memoryview) -> None:
        self._gauges = gauges
        self._influences = Influences()
        self._unused: Copy | None = None
        self._batch: Batch | None = None
        self._games = 1
        self._printed = _Printed()

    def answer(self, request: tuple[str, tuple[Any, ...]]) -> Reply:
        method, arguments = request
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
        return reply._replace(doubts=doubts, printed=self._printed.take())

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

    def warm_up(self, libraries: list[str], game_code: bytes, listening: bool) -> None:
        """Everything that should not count against the entry's time or memory."""
        for library in ["inspect", *libraries]:
            with suppress(Exception):  # The entry's own import will say why.
                pkgutil.resolve_name(library)
        pickle.loads(game_code)
        self._allowance = Allowance()
        if listening:
            stream = io.TextIOWrapper(io.BufferedWriter(self._printed), "utf-8", "backslashreplace")
            sys.stdout = sys.stderr = stream

    def load(self, program: Program) -> None:
        _show_lines_of(program)
        self._process = EntryProcess(
            Copier(program), self._influences, self._allowance, self._gauges
        )

    def find(self, seed: int, base: tuple[str, str], roles: list[str], wanted: str) -> Any:
        self._unused = self._process.load(seed)
        pickled = bool(self._process.copier.program.pickled)
        return strategies_in(self._unused.names, base, roles, wanted, pickled)

    def start(self, order: Order) -> bool:
        """Begin a batch with a fresh copy. False if old copies cannot be cleared away."""
        had_batch, self._batch, self._games = self._batch is not None, None, order.games
        if had_batch:
            self._process.copier.use(Copy({}, {}))
            if not self._allowance.clear():
                return False
        if order.definition.adapter:
            _show_lines_of(order.definition.adapter)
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


def _show_lines_of(program: Program) -> None:
    lines = program.text.splitlines(keepends=True)
    linecache.cache[program.filename] = len(program.text), None, lines, program.filename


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


def main() -> None:
    scratch = sys.argv[2]
    builtins.input = _no_input
    system.tell_where_when_asked(
        os.open(os.path.join(scratch, TRACE_FILE), os.O_WRONLY | os.O_CREAT)
    )
    with open(os.path.join(scratch, GAUGES_FILE), "r+b") as file:
        server = Server(memoryview(mmap.mmap(file.fileno(), 8 * len(GAUGES))).cast("q"))

    def answer(request: Any) -> Reply:
        del sys.argv[1:]  # An entry's own argparse should find no arguments.
        return server.answer(request)

    serve(answer)
