"""The files in a folder or an archive, without the clutter that systems and tools leave."""

import io
import os
import posixpath
import re
import unicodedata
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import IO

from greedy_sim.core.code.folders import is_a_tools, is_hidden
from greedy_sim.core.code.sources import MOST_SOURCE_MEGABYTES
from greedy_sim.entries.folders.zip_names import ZipNames
from greedy_sim.errors import BadInput
from greedy_sim.files.archives import is_an_archive, members_of
from greedy_sim.files.text import read_bytes

Files = dict[str, Callable[[int], bytes]]
"""By path: a function of a limit in megabytes that reads the file. A folder's path ends in /."""
MOST_FILES = 50_000
_DEEPEST_ZIP = 3
_CLUTTER = {"__macosx", "__pycache__", "thumbs.db", "desktop.ini", "node_modules", "site-packages"}
_VENV = {"bin", "etc", "include", "lib", "lib64", "scripts", "share", "pyvenv.cfg"}


def files_in(path: Path, names: ZipNames) -> tuple[Files, str]:
    """Also the name of the folder that was zipped, if any, which the paths leave out.

    Hidden files are among them, as an entry may read one. They are never entries themselves.
    """
    top = ""
    if path.is_dir():
        files = _walk(path)
    else:
        with open(path, "rb") as file:
            files = _unzip(str(path), file, names)
        shown = visible(files)
        tops = {name.partition("/")[0] + "/" for name in shown}
        if len(tops) == 1 and all("/" in name for name in shown):
            [top] = tops
            files = {n.removeprefix(top): f for n, f in files.items() if n.startswith(top)}
            files.pop("", None)
    files = _open_zips(files, _DEEPEST_ZIP, names)
    for marker in [name for name in files if posixpath.basename(name) == "pyvenv.cfg"]:
        venv = marker.removesuffix("pyvenv.cfg")
        for name in [name for name in files if name.startswith(venv)]:
            if name == venv or name.removeprefix(venv).partition("/")[0].lower() in _VENV:
                del files[name]
    return files, top


def visible(files: Files) -> Files:
    return {path: read for path, read in files.items() if not is_hidden(path)}


def _is_clutter(part: str) -> bool:
    return part.lower() in _CLUTTER or is_a_tools(part)


def _walk(root: Path) -> Files:
    files: Files = {}
    seen, absolute = set(), root.absolute()
    for folder, folders, filenames in os.walk(absolute, followlinks=True):
        real = os.path.realpath(folder)
        if real in seen:
            folders.clear()
            continue
        seen.add(real)
        folders[:] = sorted(name for name in folders if not _is_clutter(name))
        for name in [*folders, *filenames]:
            path = Path(folder, name)
            if not _is_clutter(name):
                inside = unicodedata.normalize("NFC", path.relative_to(absolute).as_posix())
                inside += "/" if name in folders else ""
                _add(files, inside, partial(read_bytes, str(path)), str(root))
    return files


def _add(files: Files, name: str, reader: Callable[[int], bytes], owner: str) -> None:
    if name in files and not name.endswith("/"):
        raise BadInput(f"{owner} holds two files called {name}; rename one.")
    if len(files) >= MOST_FILES:
        raise BadInput(f"{owner} holds more than the limit of {MOST_FILES:,} files.")
    files[name] = reader


def _is_wanted(path: str) -> bool:
    return not any(map(_is_clutter, re.split(r"[/\\]", path)))


def _unzip(archive: str, file: IO[bytes], names: ZipNames) -> Files:
    files: Files = {}
    members = members_of(archive, file, _is_wanted)
    for member, name in zip(members, names.of([one.name for one in members]), strict=True):
        name = unicodedata.normalize("NFC", name).replace("\\", "/")
        parts = [part for part in name.split("/") if part not in ("", ".", "..")]
        clean = next((i for i, part in enumerate(parts) if _is_clutter(part)), len(parts))
        for depth in range(1, clean + 1):
            slash = "/" if depth < len(parts) or name.endswith("/") else ""
            read = partial(member.read, name)
            _add(files, "/".join(parts[:depth]) + slash, read, archive)
    return files


def _open_zips(files: Files, depth: int, names: ZipNames) -> Files:
    """A student's own archive counts as a folder."""
    opened: Files = {}
    for name, reader in files.items():
        inner = {"": reader}
        if depth and is_an_archive(name):
            with suppress(BadInput):
                members = _unzip(name, io.BytesIO(reader(MOST_SOURCE_MEGABYTES)), names)
                members = _open_zips(members, depth - 1, names)
                inner = {"/": reader} | {"/" + path: read for path, read in members.items()}
        for path, read in inner.items():
            _add(opened, name + path, read, "The folder")
    return opened
