"""The folder that a user's code lies in: on the disk, in a zip, or copied to another machine.

A path in one is relative, with / between its parts. The folder's own is "".
"""

import hashlib
import io
import os
import posixpath
import unicodedata
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping
from functools import cached_property
from typing import IO, Any

from greedy_sim import system
from greedy_sim.core.sending import SentOnce
from greedy_sim.errors import BadInput
from greedy_sim.files.archive_names import is_an_archive

MOST_COPIED_MEGABYTES, MOST_COPIED_FILES = 100, 10_000
MISSING, FOLDER = "", "a folder"
_MOST_ZIPPED_MEGABYTES = 1_000
_TOOLS = {
    *(".git", ".hg", ".idea", ".ipynb_checkpoints", ".mypy_cache", ".pytest_cache", ".ruff_cache"),
    *(".tox", ".venv", "__MACOSX", "__pycache__", "node_modules"),
}
_NOT_CODE_MARKS = ("pyvenv.cfg", "conda-meta", "run.lock")
_RESULTS_MARKS = ("standings.csv", "journal.log")  # Beside run.json.

Files = dict[str, Callable[[int], bytes]]
"""By path: a function of a limit in megabytes that reads the file. A folder's path ends in /."""


class Folder(SentOnce, ABC):
    def __init__(self, name: str, home: str = "") -> None:
        super().__init__()
        self.name, self.home = name, home
        """`home` is the part that a cluster gets. Code may also reach the folders above that."""
        self._also_copied: set[str] = set()

    @abstractmethod
    def is_file(self, path: str) -> bool: ...

    @abstractmethod
    def is_folder(self, path: str) -> bool: ...

    @abstractmethod
    def open(self, path: str) -> IO[bytes]: ...

    @abstractmethod
    def names(self, path: str) -> list[str]:
        """What a folder holds, in order, without what tools and our own runs leave there."""

    def size(self, path: str) -> int:
        with self.open(path) as file:
            return file.seek(0, os.SEEK_END)

    def leads_out(self, path: str) -> bool:
        return False

    def stamp(self, path: str) -> str:
        """It changes if the file does. A path that ends in / stands for a folder's names."""
        if path.endswith("/"):
            names = self.names(path[:-1]) if self.is_folder(path[:-1]) else []
            return hashlib.sha256(ascii(names).encode()).hexdigest()
        if not self.is_file(path):
            return FOLDER if self.is_folder(path) else MISSING
        with self.open(path) as file:
            return hashlib.file_digest(file, "sha256").hexdigest()  # type: ignore[call-overload,no-any-return]

    def contents(self, of: str | None = None) -> Iterator[str]:
        """All that a folder holds, by default `home`, nearest first. BadInput past the cap."""
        waiting, count, size = [self.home if of is None else of], 0, 0
        for folder in waiting:
            for name in self.names(folder):
                path, count = posixpath.join(folder, name), count + 1
                if self.is_file(path):
                    size += self.size(path)
                elif self.is_folder(path) and not (of is None and self.leads_out(path)):
                    waiting.append(path)
                if count > MOST_COPIED_FILES or size > MOST_COPIED_MEGABYTES * 2**20:
                    raise BadInput(
                        f"{self.name} holds more than the {MOST_COPIED_MEGABYTES} MB or "
                        f"{MOST_COPIED_FILES:,} files that can be copied to a cluster; move the "
                        "code and its data to a folder of their own."
                    )
                yield path

    def copy_also(self, path: str) -> bool:
        """Add something above `home` to what a cluster gets. False if it gets that already."""
        is_new = not f"{path}/".startswith(f"{self.home}/") and path not in self._also_copied
        if is_new := is_new and bool(self.home):
            self._also_copied.add(path)
            self.changed()
        return is_new

    def check_can_be_copied(self) -> None:
        for path in self.contents():
            if self.leads_out(path):
                raise BadInput(
                    f"{posixpath.relpath(path, self.home or '.')} is a link that leads out of "
                    f"{self.name}, so a cluster cannot have it; put a copy in its place."
                )

    def for_another_machine(self) -> Any:
        files: dict[str, bytes | None] = {self.home: None}
        above = [path for path in self._also_copied if self.is_folder(path)]
        inside = (path for folder in [self.home, *above] for path in self.contents(folder))
        for path in [*inside, *self._also_copied]:
            if self.is_file(path):
                with self.open(path) as file:
                    files[path] = file.read()
            elif self.is_folder(path):
                files[path] = None
        return _Packed(self.name, self.home, files)


class DiskFolder(Folder):
    def __init__(self, top: str, name: str, home: str = "") -> None:
        super().__init__(name, home)
        self.top = top

    def _at(self, path: str) -> str:
        return os.path.join(self.top, path)

    def is_file(self, path: str) -> bool:
        return os.path.isfile(self._at(path))

    def is_folder(self, path: str) -> bool:
        return os.path.isdir(self._at(path))

    def open(self, path: str) -> IO[bytes]:
        return open(self._at(path), "rb")

    def names(self, path: str) -> list[str]:
        with os.scandir(self._at(path)) as found:
            return sorted(one.name for one in found if not (one.is_dir() and _is_left_over(one)))

    def leads_out(self, path: str) -> bool:
        home = os.path.join(os.path.realpath(self._at(self.home)), "")
        return not os.path.join(os.path.realpath(self._at(path)), "").startswith(home)


def _is_left_over(folder: os.DirEntry[str]) -> bool:
    """A tool's folder, a virtual environment, a results folder, or the place for those."""

    def is_marked(path: str) -> bool:
        def has(*names: str) -> bool:
            return any(os.path.exists(os.path.join(path, name)) for name in names)

        return has(*_NOT_CODE_MARKS) or (has("run.json") and has(*_RESULTS_MARKS))

    if folder.name == "results":
        return all(is_marked(os.path.join(folder, name)) for name in os.listdir(folder))
    return folder.name in _TOOLS or is_marked(folder.path)


def is_a_tools(name: str) -> bool:
    return name in _TOOLS


class ListedFolder(Folder):
    """Files from a zip, or from an export that has changed their names."""

    def __init__(self, files: Files, name: str, spare: Files | None = None) -> None:
        """`spare` has other names by which code can open some files. They are never listed."""
        super().__init__(name)
        # A zip inside is listed as a folder, but code may want it as a file.
        zips = {
            path[:-1]: read
            for path, read in files.items()
            if path.endswith("/") and is_an_archive(path[:-1])
        }
        self._listed = list(files)
        self._files = (spare or {}) | files | zips

    @cached_property
    def _inside(self) -> dict[str, set[str]]:
        inside: dict[str, set[str]] = {"": set()}
        for path in self._listed:
            parts = path.split("/")
            for depth, part in enumerate(parts):
                inside.setdefault("/".join(parts[:depth]), set()).add(part)
        return inside

    def is_file(self, path: str) -> bool:
        return _composed(path) in self._files

    def is_folder(self, path: str) -> bool:
        return _composed(path) in self._inside

    def open(self, path: str) -> IO[bytes]:
        return io.BytesIO(self._files[_composed(path)](_MOST_ZIPPED_MEGABYTES))

    def names(self, path: str) -> list[str]:
        return sorted(filter(None, self._inside[_composed(path)]))


def _composed(path: str) -> str:
    return unicodedata.normalize("NFC", path)


class _Packed:
    """Unpickling it writes the files to a temporary folder, which lasts as long as the result."""

    def __init__(self, *arguments: Any) -> None:
        self._arguments = arguments

    def __reduce__(self) -> tuple[Any, ...]:
        return _unpack, self._arguments


def _unpack(name: str, home: str, files: Mapping[str, bytes | None]) -> DiskFolder:
    import weakref

    from greedy_sim.files.scratch import Scratch

    scratch = Scratch()
    for path, data in files.items():
        if system.can_name_a_file(path):
            place = scratch.path / path
            (place if data is None else place.parent).mkdir(parents=True, exist_ok=True)
            if data is not None:
                place.write_bytes(data)
    folder = DiskFolder(str(scratch.path), name, home)
    weakref.finalize(folder, scratch.close)
    return folder
