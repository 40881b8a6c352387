"""Entering a user's workspace, and noting the files that its code opens."""

import builtins
import importlib.util
import os
import re
import sys
import threading
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from functools import cache
from types import FrameType
from typing import Any

from greedy_sim.core.code import importing
from greedy_sim.core.code.workspace import Workspace, owner_of, unwatched

_LISTING = ("os.listdir", "os.scandir")
_EVENTS = {"open", "sqlite3.connect", *_LISTING}
_OURS = os.path.dirname(os.path.dirname(os.path.dirname(__file__)))
_INSTALLED = re.compile(
    "|".join(re.escape(folder + os.sep) for folder in (os.path.dirname(os.__file__), _OURS))
    + r"|.*[/\\]((site|dist)-packages|greedy_strategies)[/\\]|/(dev(?!/shm/)|proc|sys)/"
)
_AS_IT_IS = nullcontext()
_lock = threading.RLock()  # A process has one working folder.


class _Entered(threading.local):
    """Each thread has its own, so the hook does nothing in a thread that runs no user's code."""

    workspace: Workspace | None = None


_entered = _Entered()
private_folders: list[Workspace] = []
"""In an entry's own process, where every thread is the entry's. Its own comes first."""


def running(thing: object) -> AbstractContextManager[object]:
    """For calling a class that may be from a user's file, or the methods of one of its objects."""
    workspace = owner_of((thing if isinstance(thing, type) else type(thing)).__module__)
    return entered(workspace) if workspace and _entered.workspace is not workspace else _AS_IT_IS


@contextmanager
def entered(workspace: Workspace) -> Iterator[None]:
    """With its working folder, its `sys.path` and its own modules."""
    with _lock:
        _install_hooks()
        outer, folder, path, usual_import = (
            _entered.workspace,
            os.getcwd(),
            sys.path,
            builtins.__import__,
        )
        with suppress(OSError):  # It may have been deleted since.
            os.chdir(workspace.working_folder)
        _switch(workspace, workspace.path, importing.import_)
        try:
            yield
        finally:
            workspace.working_folder, workspace.path = os.getcwd(), sys.path
            os.chdir(folder)
            _switch(outer, path, usual_import)


def _switch(workspace: Workspace | None, path: list[str], import_: Any) -> None:
    if _entered.workspace:
        _entered.workspace.has_sys_path = False
    if workspace:
        workspace.has_sys_path = True
    _entered.workspace, sys.path, builtins.__import__ = workspace, path, import_
    importing.forget_aliases()


@cache
def _install_hooks() -> None:
    sys.meta_path.insert(0, importing.Finder)
    sys.addaudithook(_audit)


def _audit(event: str, arguments: tuple[Any, ...]) -> None:
    if event not in _EVENTS or not (_entered.workspace or private_folders) or unwatched.now():
        return
    given, caller = "." if arguments[0] is None else arguments[0], sys._getframe(1)
    if not isinstance(given, str | bytes | os.PathLike) or "\0" in (name := os.fsdecode(given)):
        return
    place = os.path.abspath(
        name.removeprefix("file:").partition("?")[0] if "sql" in event else name
    )
    if "importlib._bootstrap" in caller.f_code.co_filename:
        if event in _LISTING or arguments[2] & os.O_CREAT:  # Python's own search, or its cache.
            return
        with suppress(ValueError):
            place = importlib.util.source_from_cache(place)
    if not _INSTALLED.match(place + os.sep) and not _is_a_library_loading(caller):
        _note(place, event, arguments[2] if event == "open" else os.O_RDONLY)


def _note(place: str, event: str, flags: int) -> None:
    current = _entered.workspace or private_folders[0]
    owner = next((one for one in private_folders if one.inside(place) is not None), current)
    path = owner.inside(place)
    # Appending to a file in a copy still depends on the original, which never changes.
    is_a_copy = path is not None and owner in private_folders
    if path is None:
        if private_folders and place.startswith(os.path.dirname(private_folders[0].top)):
            return  # It is a temporary file.
        path = place.replace(os.sep, "/")
    if flags & (os.O_TRUNC if is_a_copy else os.O_WRONLY | os.O_RDWR):
        owner.write(path, is_a_copy)
    else:
        owner.use(f"{path or '.'}/" if event in _LISTING else path)


def _is_a_library_loading(frame: FrameType | None) -> bool:
    """What a library reads as it is imported, such as its settings, says nothing of the code."""
    while frame and not owner_of(frame.f_globals.get("__name__")):
        if frame.f_code.co_name == "<module>" and _INSTALLED.match(frame.f_code.co_filename):
            return frame.f_globals.get("__name__") != "__main__"
        frame = frame.f_back
    return False
