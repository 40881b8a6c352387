"""Making `import` in a user's code find that code's own modules."""

import builtins
import importlib
import importlib.util
import os
import sys
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, nullcontext
from importlib.machinery import ModuleSpec
from pathlib import Path
from types import FrameType, ModuleType, SimpleNamespace
from typing import Any

from greedy_sim.core.code.sources import WELL_KNOWN
from greedy_sim.core.code.workspace import PACKAGES, Workspace, owner_of, unwatched

_usual_import = builtins.__import__
_aliases: list[str] = []

around_import: Callable[[str], AbstractContextManager[object]] = nullcontext
"""What a process does around the first import of the named module."""


def caller() -> str:
    """The package of the innermost user's code that is running, or ""."""
    frame: FrameType | None = sys._getframe(1)
    while frame:
        if (package := str(frame.f_globals.get("__name__")).partition(".")[0]) in PACKAGES:
            return package
        frame = frame.f_back
    return ""


def import_(
    name: str, globals: Any = None, locals: Any = None, fromlist: Any = (), level: int = 0
) -> ModuleType:
    """In place of `__import__`."""
    importer = str(globals.get("__name__")) if isinstance(globals, dict) else ""
    workspace = owner_of(importer)
    if level and workspace:
        package = importlib.util.resolve_name("." * level, globals["__package__"])
        _start(package, importer)
    # pickle gives a list, and then expects the plain name in sys.modules; the finder sees to it.
    elif workspace and type(fromlist) is not list:
        top, dot, rest = name.partition(".")
        if own := _own_name(importer.partition(".")[0], top):
            module = _start(own, importer)
            if dot or fromlist:
                found = _usual_import(own + dot + rest, globals, locals, fromlist)
            return found if fromlist else module
    if level and isinstance(globals, dict) and globals.get("__package__"):
        full_name = importlib.util.resolve_name("." * level + name, globals["__package__"])
    else:
        full_name = name
    known = getattr(sys.modules.get(full_name), "__dict__", None)
    if owner_of(full_name) or (known and all(n in known or n == "*" for n in fromlist or ())):
        return _usual_import(name, globals, locals, fromlist, level)
    try:
        with around_import(full_name):
            return _usual_import(name, globals, locals, fromlist, level)
    except ModuleNotFoundError as error:
        if workspace and error.name == name.partition(".")[0]:
            workspace.looked_for(name.partition(".")[0])
        raise


def _own_name(package: str, module: str) -> str | None:
    workspace = PACKAGES[package]
    imported = workspace.imported.setdefault(package, {})
    if imported.get(module) not in sys.modules:
        if (path := workspace.find(module)) is None:
            return workspace.shared_module(module, None)
        imported[module] = workspace.name_in(package, path)
    return imported[module]


def _start(name: str, importer: str) -> ModuleType:
    """The module. If it is a package around the importer, its __init__.py runs now."""
    module = sys.modules.get(name) or importlib.import_module(name)
    workspace = owner_of(name)
    if workspace and name in workspace.unstarted:
        workspace.unstarted.remove(name)
        # As under `python -m`, a package that imports the running file gets a second, whole copy.
        running = sys.modules.pop(importer, None)
        try:
            _Loader.run(module)
        finally:
            sys.modules.update({importer: running} if running else {})
    return module


def forget_aliases() -> None:
    """Before other code runs, to which the same plain names mean other modules."""
    while _aliases:
        sys.modules.pop(_aliases.pop(), None)


def take_modules(package: str) -> dict[str, ModuleType]:
    """Remove the modules of each package whose name starts so."""
    forget_aliases()
    return {name: sys.modules.pop(name) for name in list(sys.modules) if name.startswith(package)}


class _Loader:
    """`loader_state` is the module's file in the folder."""

    @staticmethod
    def create_module(spec: ModuleSpec) -> None:
        return None

    @staticmethod
    def exec_module(module: ModuleType) -> None:
        workspace = owner_of(module.__name__)
        assert workspace
        package = module.__name__.partition(".")[0]
        if workspace.name_in(package, workspace.main_path).startswith(module.__name__ + "."):
            workspace.unstarted.add(module.__name__)
        else:
            _Loader.run(module)

    @staticmethod
    def get_data(place: str) -> bytes:
        return Path(place).read_bytes()

    @staticmethod
    def get_resource_reader(name: str) -> Any:
        module = sys.modules[name]
        folder = getattr(module, "__path__", None) or [os.path.dirname(module.__file__ or "")]
        return SimpleNamespace(files=lambda: Path(folder[0]))

    @staticmethod
    def run(module: ModuleType) -> None:
        workspace, spec = owner_of(module.__name__), module.__spec__
        if workspace and spec and spec.loader_state:
            with around_import(module.__name__):
                exec(workspace.code_of(spec.loader_state), vars(module))


class _Alias:
    get_data = staticmethod(_Loader.get_data)

    def __init__(self, real_name: str) -> None:
        self._real_name = real_name

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        sys.modules[module.__name__] = _start(self._real_name, "")
        if not owner_of(module.__name__):
            _aliases.append(module.__name__)


class Finder:
    """Finds a user's modules by their full names, and by plain ones for `importlib` and pickle."""

    @staticmethod
    def find_spec(name: str, path: Sequence[str] | None, target: Any = None) -> ModuleSpec | None:
        if workspace := owner_of(name):
            with unwatched():
                return _spec_of(name, workspace)
        if not (package := caller()):
            return None
        top, dot, rest = name.partition(".")
        if top in WELL_KNOWN:  # A library wants the real one, whatever lies beside the user's file.
            is_built_in = dot or name in sys.builtin_module_names
            return None if is_built_in else PACKAGES[package].library_spec(name)
        own = _own_name(package, top)
        return ModuleSpec(name, _Alias(own + dot + rest)) if own else None  # type: ignore[arg-type]


def _spec_of(name: str, workspace: Workspace) -> ModuleSpec | None:
    path = "/".join(part.replace("/", ".") for part in name.split(".")[1:])
    file, place = workspace.file_for(path), os.path.normpath(os.path.join(workspace.top, path))
    is_around = f"{workspace.source.within}/".startswith(f"{path}/") or not path
    if file and is_around and not file.endswith("__init__.py"):
        file = None  # A file beside the code's folder has that folder's name.
    if file and (shared := workspace.shared_module(name.rpartition(".")[2], file)):
        return ModuleSpec(name, _Alias(shared))  # type: ignore[arg-type]
    if file and not file.endswith(".py"):
        workspace.use(file)
        return importlib.util.spec_from_file_location(name, os.path.join(workspace.top, file))
    if not (file or is_around or workspace.has_folder(path)):
        return None
    origin = file and os.path.normpath(os.path.join(workspace.top, file))
    spec = ModuleSpec(name, _Loader, origin=origin, loader_state=file)  # type: ignore[arg-type]
    spec.has_location = bool(file)
    if not file or file.endswith("__init__.py"):
        spec.submodule_search_locations = [place]
    return spec
