"""Snapshots that show whether a strategy has changed its own state or used a global generator."""

import io
import itertools
import pickle
import random
import sys
import types
from collections.abc import Collection, Iterator
from typing import Any

_unique = itertools.count()


class _Snapshotter(pickle.Pickler):
    """Pickles what the user's code can change, and only names everything else. Never loaded."""

    def __init__(self, file: io.BytesIO, own_modules: Collection[str]) -> None:
        super().__init__(file, protocol=4)
        self.own_modules = own_modules

    def reducer_override(self, thing: Any) -> Any:
        # The parts go in as state, which is written after the object, so that cycles end.
        return NotImplemented if thing is object else (object, (), [self.parts(thing)])

    def parts(self, thing: Any) -> Any:
        if isinstance(thing, types.ModuleType):
            return _named(vars(thing)) if thing.__name__ in self.own_modules else thing.__name__
        if isinstance(thing, type | types.FunctionType):
            if thing.__module__ not in self.own_modules:
                return thing.__qualname__
            if isinstance(thing, type):
                return _named(vars(thing))
            scopes = _named(thing.__globals__), thing.__closure__, vars(thing)
            return scopes, thing.__defaults__, thing.__kwdefaults__
        if isinstance(thing, types.CellType):
            return repr(thing) if "empty" in repr(thing) else thing.cell_contents
        if isinstance(thing, types.GeneratorType):
            frame = thing.gi_frame
            return frame and (frame.f_lasti, dict(frame.f_locals))
        if isinstance(thing, itertools.cycle):
            return next(_unique)  # Its place cannot be read, so assume that it has moved.
        if any(thing is generator for generator in _global_generators()):
            return None  # Reached by `from random import randint`; `generators` covers them.
        try:
            parts = repr(thing) if isinstance(thing, itertools.count) else thing.__reduce_ex__(4)
        except Exception:
            return object.__repr__(thing)
        if isinstance(parts, str):
            return parts
        return [list(part) if isinstance(part, Iterator) else part for part in parts]


def _named(namespace: Any) -> dict[str, Any]:
    return {name: value for name, value in namespace.items() if not name.startswith("__")}


def snapshot(thing: object, own_modules: Collection[str]) -> bytes:
    """Everything that `thing` holds, through the globals of `own_modules` too."""
    file = io.BytesIO()
    try:
        _Snapshotter(file, own_modules).dump(thing)
    except RecursionError:
        return b"%d" % next(_unique)
    return file.getvalue()


def _global_generators() -> list[Any]:
    numpy_random = sys.modules.get("numpy.random")
    draws: list[Any] = [random.random, numpy_random.random] if numpy_random else [random.random]
    return [draw.__self__ for draw in draws]


def generators() -> bytes:
    """The state of `random` and, if it is loaded, `numpy.random`."""
    return pickle.dumps(_global_generators())


def seed_generators(seed: int) -> None:
    random.seed(seed)
    if numpy_random := sys.modules.get("numpy.random"):
        numpy_random.seed(seed % 2**32)
