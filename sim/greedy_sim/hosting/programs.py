"""A user's code as it is shipped to its process, and the fresh copies that are made of it there."""

import importlib
import os
import pickle
import sys
import traceback
import types
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

ENTRY, ADAPTER = "_entry_folder.entry", "_entry_folder.adapter"
_PACKAGE = ENTRY.partition(".")[0]


class Program(NamedTuple):
    """A file's text, or a pickled Python object."""

    filename: str
    text: str = ""
    helpers: tuple[str, ...] = ()
    """The top-level names of the modules that lie in the working folder."""
    pickled: bytes = b""
    within: str = ""
    """The path down to the working folder, if the entry has helpers above that."""


class Source(NamedTuple):
    program: Program
    digest: str
    beside: Mapping[str, bytes] = {}
    """Helper modules and data files, by path from the entry's folder."""
    libraries: tuple[str, ...] = ()
    """The installed modules that it imports. Loading them counts against no limit."""
    earlier_digest: str = ""
    """As format 1 stored it: without what is reached through `sys.path`."""


class Copy(NamedTuple):
    """An entry that shares no state with another copy, not even in its helper modules."""

    names: dict[str, Any]
    modules: dict[str, types.ModuleType]


class Copier:
    def __init__(self, program: Program) -> None:
        self.program = program
        self.own_modules = {ENTRY, ADAPTER}
        """The names of all the modules that have been seen to be the user's."""
        self._code: dict[Program, types.CodeType] = {}
        self._compiled(program)
        self.folder = os.getcwd()
        self._top = self.folder.removesuffix(os.sep + os.path.normpath(program.within))
        self._path = [self.folder, *sys.path]
        sys.dont_write_bytecode = False  # Helpers may be imported once for every game.
        importlib.invalidate_caches()
        # A helper called statistics.py hides the standard module only while its entry loads.
        self._hidden = {n: m for n, m in sys.modules.items() if n.split(".")[0] in program.helpers}
        self._current = Copy({}, {})
        self._known = len(sys.modules)

    def _compiled(self, program: Program) -> types.CodeType:
        if program not in self._code:
            self._code[program] = compile(program.text, program.filename, "exec", dont_inherit=True)
        return self._code[program]

    def fresh(self) -> Copy:
        if self.program.pickled:
            thing = pickle.loads(self.program.pickled)
            self.own_modules.add(thing.__module__)
            return Copy({self.program.filename: thing}, {})
        package = types.ModuleType(_PACKAGE)  # Lets `from . import helper` work.
        package.__path__ = [self.folder]
        self.use(copy := Copy({}, {_PACKAGE: package}))
        sys.path[:] = self._path
        for name in self._hidden:
            del sys.modules[name]
        self._known = len(sys.modules)
        try:
            names = self.run(self.program, ENTRY)
        finally:
            self._collect()
            sys.modules.update(self._hidden)
            self._known = len(sys.modules)
        self._current = Copy(names, copy.modules)
        return self._current

    def run(self, program: Program, name: str) -> dict[str, Any]:
        """The names that a program defines, as a module of the copy in use."""
        module = sys.modules[name] = types.ModuleType(name)
        module.__package__, module.__file__ = _PACKAGE, os.path.join(self.folder, program.filename)
        try:
            exec(self._compiled(program), vars(module))
        except SystemExit as stop:
            *_, (frame, _) = traceback.walk_tb(stop.__traceback__)
            if frame.f_globals["__name__"] != "unittest.main":  # Test code, not the entry's exit.
                raise
        return vars(module)

    def use(self, copy: Copy) -> None:
        """Make `import` find this copy's helpers."""
        self._collect()
        for name in self._current.modules:
            sys.modules.pop(name, None)
        sys.modules.update(copy.modules)
        self._current, self._known = copy, len(sys.modules)

    def _collect(self) -> None:
        """Give the copy in use any helpers that have been imported since the last look."""
        for name in list(sys.modules)[self._known :] if len(sys.modules) > self._known else ():
            spec = getattr(sys.modules[name], "__dict__", {})
            place = spec.get("__file__") or next(iter(spec.get("__path__", ())), "")
            if place and os.path.abspath(place).startswith(self._top + os.sep):
                self.own_modules.add(name)
                if name not in self._hidden:
                    self._current.modules[name] = sys.modules[name]
        self._known = len(sys.modules)

    def own(self) -> set[str]:
        self._collect()
        return self.own_modules

    def apart(self, copy: Copy, function: Callable[..., Any]) -> Callable[..., Any]:
        """The copy's function, safe to call among others even if it imports a helper as it runs."""
        if not self.program.helpers:
            return function

        def call(*arguments: Any) -> Any:
            self.use(copy)
            return function(*arguments)

        return call
