"""Entering a user's workspace, and seeing which files its code goes to while it runs."""

import builtins
import os
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from functools import cache, wraps
from typing import Any

from greedy_sim.core.code import importing
from greedy_sim.core.code.workspace import PACKAGES, Workspace, owner_of, unwatched

_LISTS = {"os.listdir", "os.scandir"}
_TOUCHES = {
    *("open", "sqlite3.connect", "os.chdir", "os.chmod", "os.mkdir", "os.remove", "os.rename"),
    *("os.rmdir", "os.truncate", "os.utime", "os.link"),
}
_UNSEEN = {
    "subprocess.Popen",
    "os.system",
    "os.exec",
    "os.spawn",
    "os.posix_spawn",
    "ctypes.dlopen",
}
# Python announces all of the above to an audit hook, but none of these.
_UNANNOUNCED = [
    *((os, name) for name in ("stat", "lstat", "access", "getcwd")),
    *((os.path, name) for name in ("exists", "lexists", "isfile", "isdir")),
]
_lock = threading.RLock()  # A process has one working folder.
_entered: list[Workspace] = []
_working: list[Workspace] = []
"""Whose working folder the process is in, for each that is entered."""


def running(thing: object) -> AbstractContextManager[object]:
    """For calling a class that may be from a user's file, or the methods of one of its objects."""
    workspace = owner_of((thing if isinstance(thing, type) else type(thing)).__module__)
    return entered(workspace) if workspace and _entered[-1:] != [workspace] else nullcontext()


@contextmanager
def entered(workspace: Workspace) -> Iterator[None]:
    with _lock:
        replaced = [] if _entered else _replace_functions()
        with unwatched():
            folder, path = os.getcwd(), sys.path
            with suppress(OSError):  # It may have been deleted since.
                os.chdir(workspace.working_folder)
        sys.path = workspace.path
        for one in _entered[-1:]:
            one.has_sys_path = False
        workspace.has_sys_path = True
        importing.forget_aliases()
        _entered.append(workspace)
        _working.append(workspace)
        try:
            yield
        finally:
            with unwatched():
                _working.pop().working_folder = os.getcwd()
                os.chdir(folder)
            _entered.pop().has_sys_path = False
            for one in _entered[-1:]:
                one.has_sys_path = True
            workspace.path, sys.path = sys.path, path
            importing.forget_aliases()
            for module, name, usual in replaced:
                setattr(module, name, usual)


def _replace_functions() -> list[tuple[Any, str, Any]]:
    _install_hooks()
    replaced = [
        (m, name, getattr(m, name)) for m, name in [*_UNANNOUNCED, (builtins, "__import__")]
    ]
    for module, name, usual in replaced:
        setattr(module, name, importing.import_ if module is builtins else _watched(usual))
    return replaced


@cache
def _install_hooks() -> None:
    sys.meta_path.insert(0, importing.Finder)
    sys.addaudithook(_audit)


@cache
def _watched(function: Callable[..., Any]) -> Callable[..., Any]:
    @wraps(function)
    def watched(*arguments: Any, **keywords: Any) -> Any:
        _goes_to("", arguments[:1])
        return function(*arguments, **keywords)

    return watched


def _audit(event: str, arguments: tuple[Any, ...]) -> None:
    if _entered and (event in _TOUCHES or event in _LISTS or event in _UNSEEN):
        _goes_to(event, arguments)


def _goes_to(event: str, arguments: tuple[Any, ...]) -> None:
    if unwatched.now() or not _entered or _is_an_import():
        return
    workspace = PACKAGES.get(importing.caller())
    if not workspace:
        is_its_thread = threading.current_thread() is not threading.main_thread()
        if not (is_its_thread and (workspace := _working[-1]).owns_the_process):
            return
    assert workspace
    with unwatched():
        if (other := _working[-1]) is not workspace:  # An adapter and an entry call each other.
            other.working_folder, _working[-1] = os.getcwd(), workspace
            os.chdir(workspace.working_folder)
        if event in _UNSEEN or (event == "sqlite3.connect" and "file:" in str(arguments[0])):
            workspace.use_everything()
            return
        for given in arguments[: 2 if event in ("os.rename", "os.link") else 1]:
            given = "." if given is None else given
            if isinstance(given, str | bytes | os.PathLike):
                _note(workspace, os.fsdecode(given), event, arguments)


def _note(workspace: Workspace, given: str, event: str, arguments: tuple[Any, ...]) -> None:
    if "\0" in given or (path := workspace.inside(os.path.abspath(given))) is None:
        return
    if ".." in given:  # The folder that it passes through must be there too.
        _note(workspace, given[: given.rindex("..")] or ".", "", ())
    if event == "os.rename":
        workspace.use_all_in(path)
    if event == "open" and arguments[2] & os.O_TRUNC:
        workspace.overwrite(path)
    else:
        workspace.use(f"{path}/" if event in _LISTS else path)


def _is_an_import() -> bool:
    """What Python lists for an import, or a library reads as it loads, says nothing of the code."""
    frame, outermost = sys._getframe(2).f_back, ""
    while frame and not owner_of(frame.f_globals.get("__name__")):
        if "importlib._bootstrap" in frame.f_code.co_filename:
            outermost = frame.f_code.co_name
        frame = frame.f_back
    # The code itself names the file for either of the last two.
    return outermost not in ("", "exec_module", "load_module")
