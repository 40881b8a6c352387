"""Whether a strategy remembers anything from one call to the next.

Code can be swayed only by what it can reach. So follow the names that it uses, write down all that
they lead to, and compare later. Whatever cannot be written down is taken to change.
"""

import copyreg
import dis
import functools
import gc
import io
import pickle
import random
import sys
import types
from collections.abc import Callable, Collection, Iterator, Mapping
from typing import Any

CHANGES = "it changes its own variables"
# With these, code can reach a variable without naming it.
_BACK_DOORS = {"globals", "vars", "eval", "exec", "getattr", "setattr", "__dict__", "__globals__"}
_MACHINERY = {
    *("__builtins__", "__loader__", "__spec__", "__warningregistry__", "_abc_impl"),
    *("__annotate__", "__annotate_func__"),  # From Python 3.14. They hold their whole class.
}
_SEE_THROUGH: tuple[type, ...] = (
    *(property, staticmethod, classmethod, types.CellType, types.MappingProxyType),
    *(types.MethodType, type({}.keys()), type({}.values()), type({}.items())),
)
_CACHED: Any = type(functools.cache(len))
_FIXED = (bool, int, float, str, bytes, tuple, frozenset, type(None), type, types.FunctionType)
_DATA = (bool, int, float, str, list, set, Mapping)


class Memory:
    """What `root` could reach when this was made. `own` says if a module is the user's."""

    def __init__(
        self,
        root: object,
        own: Callable[[str], bool],
        ignored: Collection[object] = (),
        lists_generators: bool = False,
    ) -> None:
        self.generators: dict[int, object] = {}
        """By id, if `lists_generators`. Their draws are then chance, and not a change."""
        self._lists_generators = lists_generators
        self._root, self._own, self._ignored = root, own, {id(thing) for thing in ignored}
        self.names: set[str] = set()
        """The variables and attributes that its code mentions."""
        self.caches = False
        """Whether it uses `functools.cache`, whose answers are not counted as memory."""
        self._doubt, self._work = "", 0
        self._results: dict[int, tuple[object, bytes]] = {}  # Cached ones that could be changed.
        self._late: list[object] = []
        self.snapshot = self._write(root)

    @property
    def cost(self) -> int:
        """Of the last look, in rough units of a byte."""
        return self._work

    def sign_of_change(self) -> str:
        """Why it must be taken to have a memory; "" if nothing has changed."""
        self._work = 0
        if not self._doubt and self._write(self._root) != self.snapshot:
            self._doubt = self._doubt or CHANGES
        return self._doubt

    def add(self, module: object) -> None:
        """A module has been imported since the last look, which is no change."""
        self._late.append(module)
        self.snapshot = self._write(self._root)

    def _write(self, thing: object) -> bytes:
        while True:  # Again, for as long as code turns up with new names to follow.
            file, names = io.BytesIO(), len(self.names)
            pickler = _Pickler(file, protocol=4)
            pickler.parts = self._parts
            try:
                pickler.dump([thing, self._imported() if thing is self._root else None])
            except RecursionError:
                self._doubt = self._doubt or "its variables are nested too deeply to check"
            if len(self.names) == names:
                self._work += file.tell()
                return file.getvalue()

    def _imported(self) -> list[Any]:
        """A function may import a module as it runs."""
        modules = [*(sys.modules.get(name) for name in sorted(self.names)), *self._late]
        return list(filter(None, (self._parts(module) for module in modules if module)))

    def _named(self, namespace: Mapping[str, Any], methods: bool = False) -> dict[str, Any]:
        anything = not _BACK_DOORS.isdisjoint(self.names)
        return {
            name: value
            for name, value in namespace.items()
            if name not in _MACHINERY
            and (
                name in self.names
                or (anything and not name.endswith("__"))
                or (methods and (callable(value) or not name.endswith("__")))
            )
        }

    def _parts(self, thing: Any) -> Any:
        """What stands for anything but a plain value or container."""
        if id(thing) in self._ignored:
            return None
        if self._lists_generators and _is_a_generator(thing):
            self.generators[id(thing)] = thing
            return {k: v for k, v in getattr(thing, "__dict__", {}).items() if k != "gauss_next"}
        if isinstance(thing, types.ModuleType):
            if self._own(str(vars(thing).get("__name__"))):
                return self._named(vars(thing))
            named = ((name, vars(thing).get(name)) for name in sorted(self.names - _MACHINERY))
            return {name: value for name, value in named if isinstance(value, _DATA)}
        if isinstance(thing, type):
            own = self._own(str(thing.__module__))
            return (self._named(vars(thing), True), thing.__bases__) if own else thing.__qualname__
        if isinstance(thing, types.FunctionType):
            return self._function(thing)
        if isinstance(thing, _CACHED):
            return self._cache(thing)
        if isinstance(thing, _SEE_THROUGH):
            return gc.get_referents(thing)
        if isinstance(thing, functools.cached_property):
            return thing.func
        if isinstance(thing, io.IOBase) and (thing.closed or not thing.readable()):
            return None
        return self._object(thing)

    def _function(self, function: types.FunctionType) -> Any:
        scope = None
        if self._own(str(function.__globals__.get("__name__"))):
            names, assigns = _read_code(function.__code__)
            self.names |= names
            if assigns:  # It may well have put the old value back by the time that we look.
                self._doubt = self._doubt or CHANGES
            scope = self._named(function.__globals__)
        defaults = function.__defaults__, function.__kwdefaults__
        return function.__qualname__, scope, function.__closure__, vars(function), defaults

    def _cache(self, cached: Any) -> Any:
        """A cache may fill, but what it holds may not change."""
        if not self._own(str(getattr(cached, "__module__", ""))):
            return None
        self.caches = True
        parts = [part for part in gc.get_referents(cached) if part is not vars(cached)]
        if cached.cache_parameters()["maxsize"] is None:
            parts = [result for part in parts if type(part) is dict for result in part.values()]
        self._work += 20 * len(parts)
        for result in (part for part in parts if not isinstance(part, _FIXED)):
            if type(result) is dict and any(_is_link(one) for one in result.values()):
                continue
            now = self._write(result)
            if self._results.setdefault(id(result), (result, now))[1] != now:
                self._doubt = self._doubt or CHANGES
        return cached.__wrapped__

    def _object(self, thing: Any) -> Any:
        kind = type(thing)
        try:
            if isinstance(thing, Iterator):  # Which of them show their place varies with Python.
                raise TypeError
            reduce = copyreg.dispatch_table.get(kind)
            parts = reduce(thing) if reduce else thing.__reduce_ex__(4)
        except Exception:
            self._doubt = self._doubt or f"it uses an object that may change ({kind.__name__})"
            return None
        if isinstance(parts, str):
            return parts
        hidden = getattr(thing, "__dict__", None) if self._own(str(kind.__module__)) else None
        return [hidden, *(list(part) if isinstance(part, Iterator) else part for part in parts)]


def _is_a_generator(thing: object) -> bool:
    if isinstance(thing, random.Random):
        return not isinstance(thing, random.SystemRandom)
    numpys = sys.modules.get("numpy.random")
    return bool(
        numpys and isinstance(thing, numpys.Generator | numpys.RandomState | numpys.BitGenerator)
    )


def _is_link(thing: object) -> bool:
    """A bounded cache keeps its order in these."""
    return type(thing).__name__ == "_lru_list_elem"


class _Pickler(pickle.Pickler):
    """Its output is only ever compared, never loaded."""

    parts: Callable[[Any], Any]

    def reducer_override(self, thing: Any) -> Any:
        # The parts go in as state, which is written after the object, so that cycles end.
        return NotImplemented if thing is object else (object, (), [self.parts(thing)])


@functools.lru_cache(maxsize=1024)
def _read_code(code: types.CodeType) -> tuple[frozenset[str], bool]:
    """The names that code mentions, and whether it assigns to a global variable."""
    inner = [_read_code(const) for const in code.co_consts if isinstance(const, types.CodeType)]
    assigns = any(step.opname.endswith("E_GLOBAL") for step in dis.get_instructions(code))
    texts = (const for const in code.co_consts if isinstance(const, str) and const.isidentifier())
    quoted = texts if _BACK_DOORS.intersection(code.co_names) else ()
    names = frozenset(code.co_names).union(quoted, *(names for names, _ in inner))
    return names, assigns or any(assigns for _, assigns in inner)
