"""Chance and the outside world, as an entry's process meets them.

The system's random bytes are replaced by seeded ones, so every generator repeats, however it was
made. The clock and files cannot be seeded, but reading them is noticed.
"""

import os
import pickle
import random
import sys
import time
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import contextmanager
from importlib import import_module
from typing import Any

from greedy_sim.core.code.workspace import unwatched
from greedy_sim.hosting.messages import IMPORTING, ROW

RANDOM = "it uses random numbers"
_CLOCKS = (
    *("time", "perf_counter", "monotonic", "process_time", "thread_time", "clock_gettime"),
    *("localtime", "gmtime", "ctime", "asctime", "strftime"),
)
_CLOCKS_IN_C = {"now", "utcnow", "today", "datetime64"}  # Known only by being mentioned.
_OUTSIDE = (
    "socket.",
    "subprocess.",
    "sqlite3.",
    "ctypes.",
    "os.system",
    "os.fork",
    "os.posix_spawn",
)
# They read the clock or files for their own ends, which cannot change an answer.
_BYSTANDERS = ("greedy_sim", "importlib", "_frozen_importlib", "zipimport", "logging", "linecache",
               "tokenize", "threading", "queue", "concurrent")  # fmt: skip


class Influences:
    def __init__(self, scratch: str, gauges: memoryview) -> None:
        self.doubt = ""
        """The first sign, since `seed`, that answers may depend on more than the facts."""
        self.unseeded = ""
        """The first of those doubts that no seed controls."""
        self.own_generators: list[Any] = []
        """Those of the entry's that are seeded and listened to along with the shared ones."""
        self.written: dict[str, tuple[int, int]] = {}
        """Each file that has been written in play, with the request and row of that call."""
        self.read_back = self.reopened = ""
        """The name of one that a later call has read; and of one that it may have."""
        self.requests, self._gauges = 0, gauges
        self.is_loading: Callable[[], bool] = bool
        self._bytes = random.Random(0)
        self._generators = b""
        self.folders: tuple[str, ...] = (os.path.realpath(scratch) + os.sep,)
        """Those whose files a run is held to."""
        self._seed = 0
        self._install()

    def _install(self) -> None:
        def urandom(size: int, flags: int = 0) -> bytes:
            self.doubt = self.doubt or RANDOM
            return self._bytes.randbytes(size)

        def seed(generator: random.Random, a: Any = None, version: int = 2) -> None:
            usual_seed(generator, urandom(16) if a is None else a, version)

        usual_seed = random.Random.seed
        random.Random.seed = seed  # type: ignore[assignment, method-assign]
        random.seed = seed.__get__(random.random.__self__)  # type: ignore[attr-defined]
        for module, name in (os, "urandom"), (os, "getrandom"), (random, "_urandom"):
            if hasattr(module, name):
                setattr(module, name, urandom)
        clocks = [(time, name + unit) for name in _CLOCKS for unit in ("", "_ns")]
        for module, name in [*clocks, (os, "times")]:
            if hasattr(module, name):
                setattr(module, name, _Noticed(getattr(module, name), "it reads the clock"))
        setattr(os, "getpid", _Noticed(os.getpid, "it reads its process's number"))  # noqa: B010
        _Noticed.notice = self._notice
        sys.addaudithook(self._audit)

    def _notice(self, why: str, seeded: bool = False) -> None:
        caller = sys._getframe(2).f_globals.get("__name__", "")
        if str(caller).partition(".")[0] not in _BYSTANDERS and not unwatched.now():
            self.doubt = self.doubt or why
            self.unseeded = self.unseeded or ("" if seeded else why)

    def _audit(self, event: str, arguments: tuple[Any, ...]) -> None:
        if event == "open" and not isinstance(arguments[0], int):
            path, flags = os.path.abspath(os.fsdecode(arguments[0])), arguments[2]
            self._note_file(path, flags)
            if not flags & os.O_WRONLY:
                inside = path.startswith(self.folders)
                self._notice("it reads a file" + " outside its folder" * (not inside), inside)
        elif event.startswith(_OUTSIDE):
            self._notice("it reaches outside its process")

    def _note_file(self, path: str, flags: int) -> None:
        if self._gauges[IMPORTING] or unwatched.now() or path == os.devnull:
            return
        call = self.requests, self._gauges[ROW]
        if self.written.get(path, call) != call and not flags & (os.O_WRONLY | os.O_TRUNC):
            if flags & os.O_APPEND:  # Logs are opened with "a+" too.
                self.reopened = os.path.basename(path)
            else:
                self.read_back = os.path.basename(path)
        if not self.is_loading() and flags & (os.O_WRONLY | os.O_RDWR):
            self.written[path] = call
        elif flags & os.O_TRUNC:  # What loading writes is the same for every game.
            self.written.pop(path, None)

    @staticmethod
    def generators() -> list[Any]:
        """The shared ones: of `random` and, if it is loaded, `numpy.random`."""
        modules = random, sys.modules.get("numpy.random")
        return [module.random.__self__ for module in modules if module]

    def seed(self, seed: int) -> None:
        self._seed = seed
        self._bytes.seed(seed + 1)
        random.seed(seed)
        if numpy_random := sys.modules.get("numpy.random"):
            numpy_random.seed(seed % 2**32)
        self.reseed(self.own_generators)

    def reseed(self, generators: Iterable[Any]) -> None:
        """Each gets luck that no other has."""
        for generator in generators:
            seed = self._bytes.getrandbits(64)
            if isinstance(generator, random.Random):
                random.Random.seed(generator, seed)
            else:
                bits = getattr(generator, "_bit_generator", generator)
                bits.state = type(bits)(seed).state

    def _states(self) -> bytes:
        own = [
            random.Random.getstate(one) if isinstance(one, random.Random) else one
            for one in self.own_generators
        ]
        return pickle.dumps([self.generators(), own])

    @contextmanager
    def ignored(self) -> Iterator[None]:
        """For importing a library, after which all must be as if it had been there all along."""
        had_numpy = "numpy.random" in sys.modules
        heard = self.look(), self.unseeded
        own_state, shared_state = self._bytes.getstate(), random.getstate()
        try:
            yield
        finally:
            if not had_numpy and "numpy" in sys.modules:
                import_module("numpy.random").seed(self._seed % 2**32)
            self._bytes.setstate(own_state)
            random.setstate(shared_state)
            self.listen()
            self.doubt, self.unseeded = heard

    def listen(self) -> None:
        """Forget what has been noticed so far."""
        self.doubt = self.unseeded = ""
        self._generators = self._states()

    def look(self, names: Collection[str] = ()) -> str:
        """Bring `doubt` up to date, given the names that the entry's code mentions."""
        if not _CLOCKS_IN_C.isdisjoint(names) and "datetime" in sys.modules:
            self.doubt = self.doubt or "it reads the clock"
            self.unseeded = self.unseeded or "it reads the clock"
        if not self.doubt and self._states() != self._generators:
            self.doubt = RANDOM
        return self.doubt


class _Noticed:
    """Not a function, so that like the built-in it does not bind when a class holds it."""

    notice: Callable[[str], None]

    def __init__(self, function: Callable[..., Any], why: str) -> None:
        self._function, self._why = function, why
        self.__name__ = self.__qualname__ = function.__name__

    def __call__(self, *arguments: Any) -> Any:
        _Noticed.notice(self._why)
        return self._function(*arguments)

    def __reduce__(self) -> str:
        return self.__name__
