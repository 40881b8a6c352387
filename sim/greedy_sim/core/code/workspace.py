"""Where a user's code runs: its working folder, its `sys.path`, and the modules that are its own.

Those modules are named by their paths, under a package that stands for the top of the folder. So
two folders can each have a helper.py in one process, and a new package is a fresh copy of them all.
"""

import __future__

import importlib.machinery
import importlib.util
import linecache
import os
import posixpath
import sys
import threading
from collections.abc import Iterable
from itertools import takewhile
from pathlib import Path
from types import CodeType, ModuleType

from greedy_sim.core.code.copying import WRITTEN, stamp_of
from greedy_sim.core.code.folders import MISSING
from greedy_sim.core.code.notebooks import without_magics
from greedy_sim.core.code.sources import NEVER_HIDDEN, WELL_KNOWN, Source, Used, python_text
from greedy_sim.core.code.syntax import strings_in

PACKAGES: dict[str, "Workspace"] = {}


def owner_of(module_name: object) -> "Workspace | None":
    return PACKAGES.get(str(module_name).partition(".")[0])


def _compiled(text: str, filename: str, flags: int = 0) -> CodeType:
    linecache.cache[filename] = len(text), None, text.splitlines(keepends=True), filename
    # Python compiles deeper expressions from text than from a tree.
    source = without_magics(text, filename) if "get_ipython" in text else text
    code: CodeType = compile(source, filename, "exec", flags, dont_inherit=True)
    return code


class unwatched:
    """Within this, going to a file is our doing, and not the user's."""

    _thread = threading.local()

    @classmethod
    def now(cls) -> bool:
        return getattr(cls._thread, "is_within", False)

    def __enter__(self) -> None:
        self._before, self._thread.is_within = self.now(), True

    def __exit__(self, *_: object) -> None:
        self._thread.is_within = self._before


class Workspace:
    """`top` is the source's folder, or for an entry a private copy of it."""

    def __init__(self, source: Source, top: str | Path) -> None:
        self.source, self.top = source, os.path.realpath(top)
        self.home = self.working_folder = os.path.normpath(os.path.join(self.top, source.within))
        self._libraries = list(sys.path)
        self.path = [self.home, *sys.path]
        self.used: Used = {}
        self._written: set[str] = set()
        self.unstarted: set[str] = set()
        """Packages around the file, whose __init__.py runs only if an import asks for them."""
        self._code: dict[str, CodeType] = {}
        self._main_code: list[CodeType] = []
        self._found: dict[tuple[str, ...], str | None] = {}
        self.imported: dict[str, dict[str, str]] = {}
        """By package and plain name: the full name that it has come to mean."""
        self.has_sys_path = False
        # Asking whether a file exists opens nothing, yet it matters if one appears there later.
        for path in sorted(strings_in(source.text)):
            if (
                os.path.isabs(path)
                and os.path.isdir(os.path.dirname(path))
                and not os.path.lexists(path)
            ):
                self.used[path.replace(os.sep, "/")] = MISSING

    # Files

    def inside(self, place: str) -> str | None:
        """The path in the folder of a place on the disk, if it lies there."""
        if not os.path.join(place, "").startswith(os.path.join(self.top, "")):
            return None
        return place[len(self.top) :].strip(os.sep).replace(os.sep, "/")

    def use(self, path: str) -> None:
        """The code is about to read this, or to list it if it ends in /. It may be absolute."""
        name = self._as_used(path)
        if name not in self.used and name not in self._written and self.source.folder:
            with unwatched():
                self.used[name] = stamp_of(self.source, name)

    def write(self, path: str, is_a_copy: bool) -> None:
        """What it writes itself is nothing that it depends on."""
        self._code.pop(path, None)
        self._written.add(name := self._as_used(path))
        if name in self.used and not is_a_copy:  # The original is no longer as it was read.
            self.used[name] = WRITTEN

    def _as_used(self, path: str) -> str:
        return path if os.path.isabs(path) else self.source.as_used(path)

    def text_of(self, path: str) -> str:
        with unwatched():
            return python_text(path, Path(self.top, path).read_bytes())

    # Modules

    @property
    def main_path(self) -> str:
        return posixpath.join(self.source.within, self.source.module)

    def name_in(self, package: str, path: str) -> str:
        return ".".join([package, *(part.replace(".", "/") for part in path.split("/") if part)])

    def run(self, package: str) -> ModuleType:
        """A fresh copy of the file, and so of all that it imports."""
        PACKAGES[package], self.path[:] = self, [self.home, *self._libraries]
        name, self.imported[package] = self.name_in(package, self.main_path), {}
        module = sys.modules[name] = ModuleType(name)
        module.__package__ = name.rpartition(".")[0]
        module.__file__ = os.path.join(self.home, self.source.filename)
        if self.source.cells:  # IPython's own answer when it is not running.
            vars(module)["get_ipython"] = lambda: None
        for code in self.main_code():
            exec(code, vars(module))
        return module

    @property
    def name_in_traces(self) -> str:
        return os.path.join(self.home, self.source.filename)

    def main_code(self) -> list[CodeType]:
        if not self._main_code:
            codes, flags = [], 0
            for part, text in self.source.parts.items():
                codes.append(_compiled(text, self.name_in_traces + part, flags))
                flags |= codes[-1].co_flags & __future__.annotations.compiler_flag
            self._main_code = codes
        return self._main_code

    def code_of(self, path: str) -> CodeType:
        if path not in self._code:
            self.use(path)
            self._code[path] = _compiled(self.text_of(path), os.path.normpath(f"{self.top}/{path}"))
        return self._code[path]

    def file_for(self, path: str) -> str | None:
        """Of the module at this path, which has no ending."""
        endings = importlib.machinery.EXTENSION_SUFFIXES
        files = [posixpath.join(path, "__init__.py"), *(path + end for end in [*endings, ".py"])]
        return next((file for file in files if os.path.isfile(os.path.join(self.top, file))), None)

    def has_folder(self, path: str) -> bool:
        return os.path.isdir(os.path.join(self.top, path))

    def find(self, module: str) -> str | None:
        """The path of the module of its own, if any, that a plain `import` means."""
        if module in NEVER_HIDDEN:
            return None
        self.path = sys.path if self.has_sys_path else self.path  # The code may have made another.
        if (key := (module, *map(str, self.path))) not in self._found:
            with unwatched():
                self._found[key] = self._search(module)
        return self._found[key]

    def _search(self, module: str) -> str | None:
        searched = self.searched()
        if module in WELL_KNOWN and module not in self.source.hides:
            # Beside the file it may be a classmate's. Elsewhere it must come before the real one.
            first = takewhile(lambda one: one not in self._libraries, self.path)
            searched = [path for path in self.searched(first) if path != self.source.within]
        paths = [posixpath.join(folder, module) for folder in searched]
        if found := next(filter(self.file_for, paths), None):
            return found
        installed = module in sys.modules or self.library_spec(module)
        return None if installed else next(filter(self.has_folder, paths), None)

    def searched(self, part: Iterable[str] | None = None) -> list[str]:
        """The folders of its own that are on its path, or on a part of it, in order."""
        named = self.path if part is None else part
        own = [str(one) for one in named if one == self.home or one not in self._libraries]
        here = os.getcwd() if self.has_sys_path else self.working_folder
        places = (os.path.normpath(os.path.join(here, one)) for one in own)
        return [path for place in places if (path := self.inside(place)) is not None]

    def library_spec(self, module: str) -> importlib.machinery.ModuleSpec | None:
        return importlib.machinery.PathFinder.find_spec(module, self._libraries)

    def looked_for(self, module: str) -> None:
        """An import has failed, and might not if the file were added."""
        for folder in self.searched():
            for path in module, f"{module}.py":
                self.use(posixpath.join(folder, path))

    def shared_module(self, module: str, file: str | None) -> str | None:
        """The full name of another's module that stands in for this one."""
        return None
