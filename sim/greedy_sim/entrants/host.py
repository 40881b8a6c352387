"""The process in which one user's entry runs. It loads numpy only for an entry that needs it."""

import builtins
import faulthandler
import importlib
import mmap
import os
import signal
import sys
from collections.abc import Callable, Iterable
from itertools import islice, repeat
from typing import Any, NamedTuple, NoReturn

from greedy_sim.entrants import state
from greedy_sim.entrants.copies import Loader, Program
from greedy_sim.entrants.found import Found, strategies_in
from greedy_sim.entrants.histories import Histories
from greedy_sim.entrants.parameters import Parameter
from greedy_sim.errors import GreedySimError, NotStationary, StrategyError, explain, quote
from greedy_sim.processes.child import serve

MEMORY_CAP = 2**30
PROGRESS_FILE, TRACE_FILE = "progress", "trace"
KEEPS_STATE = "it changes its own variables"
_CHEAP_SNAPSHOT = 20_000  # Bytes; a larger state is compared less often.
_PROVEN_ALIKE = 20  # Rounds, by which chance from outside our generators would have shown.
_PLAIN = {bool, int, float, str, type(None)}


class Reply(NamedTuple):
    value: Any = None
    failure: str = ""
    not_stationary: str = ""
    memory: str = ""
    """Why the entry cannot be tabulated, if the calls since `start` have shown that."""


class Other(NamedTuple):
    """An answer that is not a plain value, and so stays in this process."""

    shown: str


class Host:
    """Each public method is a request that the parent can make."""

    def __init__(self, progress: memoryview) -> None:
        self._progress = progress  # The row being worked on, which the parent watches.
        self._unused: dict[str, Any] | None = None
        self._memory = ""

    def answer(self, request: tuple[str, tuple[Any, ...]]) -> Reply:
        method, arguments = request
        try:
            return Reply(getattr(self, method)(*arguments), memory=self._memory)
        except NotStationary as why:
            return Reply(not_stationary=str(why))
        except StrategyError as error:
            return Reply(failure=error.reason)
        except BaseException as error:
            return Reply(failure=explain(error), memory=self._memory)

    def warm_up(self, libraries: list[str]) -> None:
        """Everything that should not count against the entry's time or memory."""
        for library in libraries:
            importlib.import_module(library)
        importlib.import_module("inspect")
        _cap_memory()

    def load(self, program: Program) -> None:
        self._loader = Loader(program)

    def find(self, seed: int, base: tuple[str, str], functions: list[str]) -> list[Found]:
        state.seed_generators(seed)
        self._unused = self._loader.fresh()
        return strategies_in(self._unused, base, functions, bool(self._loader.program.pickled))

    def start(
        self, seed: int, found: Found, setting: dict[str, Any], rules: Any, games: int
    ) -> int:
        """Begin a batch with a fresh copy, and return the size of its state."""
        self._seed, self._found, self._setting = seed, found, setting
        self._own: dict[int, Callable[..., Any]] = {}
        self._histories = Histories()
        self._memory, self._requests = "", 0
        self._reseed()
        names, self._unused = self._unused or self._loader.fresh(), None
        self._shared = names[found.name]
        if found.is_class:
            import numpy as np

            self._rng = np.random.default_rng(seed)
            if isinstance(self._shared, type):
                self._shared = self._shared(**setting)
            self._shared.prepare(rules)
            self._shared.start(rules, games)
        self._reseed()
        self._state, self._generators = self._snapshot(), state.generators()
        return len(self._state)

    def ask_class(self, view: Any) -> Any:
        from greedy_sim.games.strategy import ask

        sweeping = "rng" not in vars(view)
        answer = ask(
            self._shared, view if sweeping else view._of(**vars(view) | {"rng": self._rng})
        )
        if sweeping:
            self._note_memory(sweeping)
        return answer

    def ask_function(
        self, rows: int, facts: dict[str, Any], games: list[int] | None, apart: bool
    ) -> list[Any]:
        """Call the function for each row. With `apart`, each game has a copy of its own."""
        functions: Iterable[Any] = self._copies(games) if games and apart else repeat(self._shared)
        columns: dict[str, Any] = {k: v if type(v) is list else repeat(v) for k, v in facts.items()}
        if games and "history" in facts:
            columns["history"] = self._histories.advance(games, facts["history"])
        call = _caller(self._found.parameters, list(columns), self._setting)
        calls = zip(range(rows), functions, *columns.values(), strict=False)
        progress, answers = self._progress, []

        def make_calls(count: int) -> None:
            for row, function, *values in islice(calls, count):
                progress[0] = row
                answer = call(function, values) if call else function(*values)
                answers.append(answer if type(answer) in _PLAIN else _plain(answer))

        self._requests += 1
        watch = not apart and (not games or not self._requests % self._watch_every())
        alike = not apart and self._histories.rounds_alike > _PROVEN_ALIKE
        generators = alike and state.generators()
        try:
            make_calls(1)
            if watch and len(self._state) < _CHEAP_SNAPSHOT:
                self._note_memory(not games)  # A toggle may be back in place by the last row.
            make_calls(1)
            if alike and answers[0] == answers[-1] and generators == state.generators():
                return answers[:1] * rows  # No state, no chance and the same facts in every game.
            make_calls(rows)
        finally:
            if watch:
                self._note_memory(not games)
        return answers

    def _watch_every(self) -> int:
        return min(self._requests, 1 + len(self._state) // _CHEAP_SNAPSHOT)

    def _copies(self, games: list[int]) -> list[Callable[..., Any]]:
        new = [(row, game) for row, game in enumerate(games) if game not in self._own]
        for row, game in new:
            self._progress[0] = row
            self._own[game] = self._loader.fresh()[self._found.name]
        if new:
            self._reseed()  # Or a `random.seed` at import would give every batch the same draws.
        return [self._own[game] for game in games]

    def _reseed(self) -> None:
        self._seed += 1
        state.seed_generators(self._seed)

    def _snapshot(self) -> bytes:
        roots = self._shared, self._loader.helper_modules()
        return state.snapshot(roots, self._loader.own_modules)

    def _note_memory(self, sweeping: bool) -> None:
        if self._memory != KEEPS_STATE and self._snapshot() != self._state:
            self._memory = KEEPS_STATE
        elif sweeping and not self._memory and state.generators() != self._generators:
            self._memory = "it uses random numbers"


def _caller(
    parameters: list[Parameter], facts: list[str], setting: dict[str, Any]
) -> Callable[[Any, list[Any]], Any] | None:
    """A call by keyword, or None where the much faster call by position will do."""
    leading = parameters[: len(facts)]
    if not setting and [p.name for p in leading if not p.keyword_only] == facts:
        return None
    return lambda function, values: function(**dict(zip(facts, values, strict=True)), **setting)


def _plain(answer: Any) -> Any:
    if type(answer).__module__ == "numpy" and getattr(answer, "size", 0) == 1:
        answer = answer.item()
    if type(answer) in _PLAIN:
        return answer
    kind = next((kind for kind in (int, float, str) if isinstance(answer, kind)), None)
    return kind(answer) if kind else Other(quote(answer))


def _cap_memory() -> None:
    if sys.platform == "linux":
        import resource

        with open("/proc/self/statm") as sizes:
            cap = int(sizes.read().split()[0]) * mmap.PAGESIZE + MEMORY_CAP
        if not 0 <= resource.getrlimit(resource.RLIMIT_AS)[0] < cap:
            resource.setrlimit(resource.RLIMIT_AS, (cap, cap))
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))


def _no_input(prompt: object = "") -> NoReturn:
    raise GreedySimError("called input(), but nobody can type during a game; remove it")


def main() -> None:
    scratch = sys.argv[2]
    builtins.input = _no_input
    # faulthandler needs no GIL, so it can say where a stuck or crashed entry was.
    trace = os.open(os.path.join(scratch, TRACE_FILE), os.O_WRONLY | os.O_CREAT)
    faulthandler.enable(trace, all_threads=False)
    if sys.platform != "win32":
        faulthandler.register(signal.SIGUSR1, trace, all_threads=False)
    with open(os.path.join(scratch, PROGRESS_FILE), "r+b") as progress:
        host = Host(memoryview(mmap.mmap(progress.fileno(), 8)).cast("q"))

    def answer(request: Any) -> Reply:
        del sys.argv[1:]  # An entry's own argparse should find no arguments.
        return host.answer(request)

    serve(answer)
