"""The real folder that a user's code lies in.

A path in one is relative, with / between its parts. The folder's own is "".
"""

import hashlib
import os
import posixpath
import weakref
from collections.abc import Collection, Iterable, Iterator
from pathlib import Path
from typing import Any

from greedy_sim import system
from greedy_sim.core.sending import SentOnce
from greedy_sim.errors import BadInput

MISSING, FOLDER = "", "a folder"
"""The stamps of what is no file."""
_TOOLS = {
    *(".git", ".hg", ".idea", ".ipynb_checkpoints", ".mypy_cache", ".pytest_cache", ".ruff_cache"),
    *(".tox", ".venv", "__MACOSX", "__pycache__", "node_modules"),
}
_NOT_CODE_MARKS = ("pyvenv.cfg", "conda-meta", "run.lock")
_RESULTS_MARKS = ("standings.csv", "journal.log")  # Beside run.json.


class Folder(SentOnce):
    def __init__(self, top: str | Path, name: str, is_handed_in: bool = False) -> None:
        super().__init__()
        self.top, self.name = Path(top), name
        self.is_handed_in = is_handed_in
        """Whether it was itself named as the entries, and does not just lie around a lone file."""
        self.strategies: Collection[str] = ()
        """In a class's folder. An entry's copy has a classmate's only if it names it."""
        self.for_a_cluster: set[str] = set()
        """The paths that another machine gets."""
        self._listings: dict[str, str] = {}  # On that machine: the stamps of the original's.

    @classmethod
    def made_of(cls, files: Iterable[tuple[str, bytes | None]], name: str) -> "Folder":
        """A temporary one, which lasts as long as this object. None makes a path a folder."""
        from greedy_sim.files.scratch import new_folder

        top, remove = new_folder()
        folder = cls(top, name, is_handed_in=True)
        weakref.finalize(folder, remove)
        for path, data in files:
            if system.can_name_a_file(path):
                folder._add(path, data)
        return folder

    def _add(self, path: str, data: bytes | None) -> None:
        place = self.top / path
        try:
            (place if data is None else place.parent).mkdir(parents=True, exist_ok=True)
            if data is not None:
                with open(place, "xb") as file:
                    file.write(data)
        except (FileExistsError, NotADirectoryError):
            raise BadInput(
                f"{self.name} has two things that this computer would both call {path}; rename one."
            ) from None

    def is_file(self, path: str) -> bool:
        return os.path.isfile(os.path.join(self.top, path))

    def is_folder(self, path: str) -> bool:
        return os.path.isdir(os.path.join(self.top, path))

    def paths_in(self, folder: str) -> list[str]:
        """In order, without what tools and our own runs leave there."""
        try:
            with os.scandir(self.top / folder) as found:
                names = [one.name for one in found if not (one.is_dir() and _is_left_over(one))]
        except OSError:
            return []
        return [posixpath.join(folder, name) for name in sorted(names)]

    def walk(self, folder: str) -> Iterator[str]:
        """All that a folder holds, nearest first. Links can make it endless, so stop somewhere."""
        waiting = [folder]
        for folder in waiting:
            for path in self.paths_in(folder):
                if self.is_folder(path):
                    waiting.append(path)
                yield path

    def stamp(self, path: str) -> str:
        """It changes if the file does. A path that ends in / stands for a folder's names."""
        if path.endswith("/"):
            folder = posixpath.dirname(path) if path != "./" else ""
            names = [posixpath.basename(one) for one in self.paths_in(folder)]
            return self._listings.get(folder) or hashlib.sha256(ascii(names).encode()).hexdigest()
        if not self.is_file(path):
            return FOLDER if self.is_folder(path) else MISSING
        try:
            with open(self.top / path, "rb") as file:
                return hashlib.file_digest(file, "sha256").hexdigest()
        except OSError:
            return MISSING

    def for_another_machine(self) -> Any:
        paths = sorted(self.for_a_cluster)
        files = {p: (self.top / p).read_bytes() if self.is_file(p) else None for p in paths}
        folders = {*filter(self.is_folder, paths), *map(posixpath.dirname, paths)}
        listings = {folder: self.stamp(f"{folder or '.'}/") for folder in folders}
        return _Packed(self.name, files, listings)


def is_hidden(path: str) -> bool:
    parts = (part for part in path.split("/") if part not in (".", ".."))
    return any(part.startswith((".", "~$")) or part.endswith("~") for part in parts)


def is_a_tools(name: str) -> bool:
    return name in _TOOLS


def _is_left_over(folder: os.DirEntry[str]) -> bool:
    """A tool's folder, a virtual environment, a results folder, or the place for those."""

    def is_marked(path: str) -> bool:
        def has(*names: str) -> bool:
            return any(os.path.exists(os.path.join(path, name)) for name in names)

        return has(*_NOT_CODE_MARKS) or (has("run.json") and has(*_RESULTS_MARKS))

    if folder.name == "results":
        return all(is_marked(os.path.join(folder, name)) for name in os.listdir(folder))
    return folder.name in _TOOLS or is_marked(folder.path)


class _Packed:
    """Unpickling it makes the folder."""

    def __init__(self, *arguments: Any) -> None:
        self._arguments = arguments

    def __reduce__(self) -> tuple[Any, ...]:
        return _unpack, self._arguments


def _unpack(name: str, files: dict[str, bytes | None], listings: dict[str, str]) -> Folder:
    folder = Folder.made_of(files.items(), name)
    folder._listings = listings
    return folder
