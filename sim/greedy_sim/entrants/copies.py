"""Running a user's code afresh, as often as needed, inside its own process."""

import importlib
import os
import pickle
import sys
import traceback
import types
from typing import Any, NamedTuple

ENTRY = "_entry_folder.entry"


class Program(NamedTuple):
    """What the process needs to run an entry: a file's text, or a pickled Python object."""

    filename: str
    text: str = ""
    helpers: tuple[str, ...] = ()
    """The top-level names of the modules that lie in the working folder."""
    pickled: bytes = b""


class Loader:
    """Makes copies of an entry that share no state, not even in their helper modules."""

    def __init__(self, program: Program) -> None:
        self.program = program
        self.own_modules = {ENTRY}
        self._code = compile(program.text, program.filename, "exec", dont_inherit=True)
        self._folder = os.getcwd()
        sys.path.insert(0, self._folder)
        sys.dont_write_bytecode = False  # Helpers may be imported once for every game.
        importlib.invalidate_caches()
        self._tops = {*program.helpers, ENTRY.partition(".")[0]}
        self._imported = [name for name in sys.modules if name.partition(".")[0] in self._tops]
        self._standard = {name: sys.modules[name] for name in self._imported}

    def fresh(self) -> dict[str, Any]:
        """The names that a new copy defines."""
        if self.program.pickled:
            thing = pickle.loads(self.program.pickled)
            self.own_modules.add(thing.__module__)
            return {self.program.filename: thing}
        for name in self._imported:
            sys.modules.pop(name, None)
        before = len(sys.modules)
        package = types.ModuleType(ENTRY.partition(".")[0])  # Lets `from . import helper` work.
        package.__path__ = [self._folder]
        module = types.ModuleType(ENTRY)
        module.__package__ = package.__name__
        module.__file__ = os.path.join(self._folder, self.program.filename)
        sys.modules.update({package.__name__: package, ENTRY: module})
        try:
            exec(self._code, vars(module))
        except SystemExit as stop:
            *_, (frame, _) = traceback.walk_tb(stop.__traceback__)
            if frame.f_globals["__name__"] != "unittest.main":  # Test code, not the entry's exit.
                raise
        self._imported = [n for n in list(sys.modules)[before:] if n.split(".")[0] in self._tops]
        self.own_modules.update(self._imported)
        sys.modules.update(self._standard)
        return vars(module)

    def helper_modules(self) -> list[types.ModuleType]:
        """Includes any that a function has imported since the copy was made."""
        late = [name for name in self.program.helpers if name in sys.modules]
        late = [name for name in late if name not in self._standard]
        self._imported += [name for name in late if name not in self._imported]
        self.own_modules.update(late)
        return [sys.modules[name] for name in late]
