"""What the private copy of an entry's folder holds, and what its results depend on.

The copy has the folder's files, nearest first, as far as a limit. Beyond that, and in the folders
above, it has only what the code names.
"""

import hashlib
import os
import posixpath
import re
import shutil
from collections.abc import Container, Iterable, Iterator, Mapping
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from greedy_sim.core.code.folders import Folder, is_hidden
from greedy_sim.core.code.sources import Source, python_text
from greedy_sim.core.code.syntax import mentioned_names
from greedy_sim.errors import BadInput

EVERYTHING = "*"
"""In place of a path that code has used: all the files that it may have read unseen."""
WRITTEN = "written"
"""In place of the stamp of a file outside the copy that the code itself changes."""
_LOOKS_ABOVE = re.compile(r"\.\.|parent|dirname|pardir")


class Limit(NamedTuple):
    files: int
    megabytes: int


NEARBY = Limit(1_000, 20)
"""For what merely lies around an entry, which is copied for each of its processes."""
OWN = Limit(10_000, 100)
"""For a student's own folder, for a folder that code names, and for a cluster."""


def make_copy(source: Source, top: Path) -> None:
    (top / source.within).mkdir(parents=True)
    if not (folder := source.folder):
        return
    made = {source.within}
    for path in dict.fromkeys([*_nearest(source), *named(source)]):
        # Plain strings, as this is done for hundreds of files in each of hundreds of processes.
        original, copy = os.path.join(folder.top, path), os.path.join(top, path)
        with suppress(OSError):  # The entry will find that it cannot open it.
            if not (is_file := os.path.isfile(original)) and not os.path.isdir(original):
                continue
            if (parent := posixpath.dirname(path) if is_file else path) not in made:
                os.makedirs(os.path.join(top, parent), exist_ok=True)
                made.add(parent)
            if is_file:
                with open(original, "rb") as file, open(copy, "wb", opener=_runnable) as new:
                    shutil.copyfileobj(file, new)


def _runnable(path: str, flags: int) -> int:
    """An archive may have lost the permission to run a program."""
    return os.open(path, flags, 0o755)


def _nearest(source: Source) -> list[str]:
    assert source.folder
    if source.own is None:
        return _as_far_as(NEARBY, source.folder, source.within, source.folder.strategies)
    return _as_far_as(OWN, source.folder, source.own)


def _as_far_as(limit: Limit, folder: Folder, start: str, without: Container[str] = ()) -> list[str]:
    """A file that is too large for the room that is left is passed over."""
    room, paths = limit.megabytes * 2**20, []
    for path in islice((one for one in folder.walk(start) if one not in without), limit.files):
        size = os.path.getsize(os.path.join(folder.top, path)) if folder.is_file(path) else 0
        if size <= room:
            room -= size
            paths.append(path)
    return paths


def named(source: Source) -> list[str]:
    """The file, and all near it that it names in an import or a string. So too for its helpers."""
    folder = source.folder
    assert folder
    found = {source.path: None}
    texts = [(source.within, source.text)]
    for home, text in texts:
        for path in _named_in(text, folder, {home, source.within}):
            if path not in found and path.endswith(".py"):
                with suppress(BadInput, OSError):
                    helper = python_text(path, (folder.top / path).read_bytes())
                    texts.append((posixpath.dirname(path), helper))
            found[path] = None
    return list(found)


def _named_in(text: str, folder: Folder, homes: set[str]) -> Iterator[str]:
    names = mentioned_names(text)
    above = {parent.as_posix().strip(".") for home in homes for parent in Path(home).parents}
    waiting = sorted(homes | above if _LOOKS_ABOVE.search(text) else homes)
    for place in waiting:
        for path in folder.paths_in(place):
            name = posixpath.basename(path)
            module = name.partition(".")[0] if name.endswith((".py", ".so", ".pyd")) else name
            if (name in names or module in names) and path not in homes | above:
                yield path
                yield from _as_far_as(OWN, folder, path)


def stamp_of(source: Source, path: str) -> str:
    """`path` is as `Used` has it."""
    assert source.folder
    if path != EVERYTHING:
        return source.folder.stamp(source.in_folder(path))
    if source.own is None:  # A script that it names may be a classmate's, and is seen if imported.
        paths: Iterable[str] = (one for one in named(source) if not one.endswith(".py"))
    else:
        paths = _nearest(source)
    files = (one for one in paths if one != source.path and not is_hidden(one))
    stamps = sorted((source.as_used(one), source.folder.stamp(one)) for one in files)
    return hashlib.sha256(ascii(stamps).encode()).hexdigest()


def changed_files(source: Source, used: Mapping[str, str]) -> list[str]:
    """Those that are not as they were, with any that has a name first."""
    paths = sorted(used, key=lambda path: path == EVERYTHING) if source.folder else ()
    return [path for path in paths if used[path] not in (WRITTEN, stamp_of(source, path))]
