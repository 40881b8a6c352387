"""An entry's working folder: a copy of its real one, filled in as the entry asks for things.

So it starts at once however large the real folder is, and what it writes changes no original.
"""

import hashlib
import os
import posixpath
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext, suppress

from greedy_sim import system
from greedy_sim.core.code.notebooks import is_notebook
from greedy_sim.core.code.sources import Source, python_text
from greedy_sim.core.code.workspace import Workspace, unwatched
from greedy_sim.errors import BadInput

_CHUNK = 2**20
_MOST_LISTED_BYTES = 20 * 2**20
_MOST_WATCHED = 100


class PrivateFolder(Workspace):
    game: tuple[str, Workspace] | None = None
    """The package and workspace of the game's file, if it has one."""
    unhurried: Callable[[], AbstractContextManager[object]] = staticmethod(nullcontext)
    """Within this, time is not the entry's."""
    owns_the_process = True

    def __init__(self, source: Source, top: str) -> None:
        super().__init__(source, top)
        os.makedirs(self.home, exist_ok=True)
        self._filled: set[str] = set()
        self._has_everything, self._room = False, _MOST_LISTED_BYTES
        self._hollow: set[str] = set()
        """Files that were only listed, and have their size but not yet their contents."""
        self._watched: set[str] = set()
        """Files that something unseen may read, which will show in their times of access."""

    @property
    def name_in_traces(self) -> str:
        """Its bare name, by which its parent finds it."""
        return self.source.filename

    def use(self, path: str) -> None:
        if path in self._filled or not (folder := self.source.folder):
            return
        if path.endswith("/"):
            self._filled.add(path)
            self._fill(listed := path[:-1])
            with self.unhurried():
                for name in folder.names(listed) if folder.is_folder(listed) else ():
                    self._list(posixpath.join(listed, name))
                super().use(path)
        else:
            self._fill(path)

    def _list(self, path: str) -> None:
        folder, place = self.source.folder, os.path.join(self.top, path)
        if not folder or path in self._filled or os.path.exists(place):
            return
        with suppress(OSError, BadInput):
            size = folder.size(path) if folder.is_file(path) else 0
            self._room -= size + 4096
            if self._room > 0 or not size:
                self._fill(path, noted=False)
                return
            with open(place, "wb") as file:
                file.truncate(size)
            self._hollow.add(path)

    def use_all_in(self, path: str) -> None:
        if (folder := self.source.folder) and path not in self._filled and folder.is_folder(path):
            for inside in folder.contents(path):
                self._fill(inside)

    def text_of(self, path: str) -> str:
        """Of its own copy, which it may have written itself."""
        if path not in self._filled:
            with self.unhurried():  # It may lie far into an archive.
                return super().text_of(path)
        with unwatched(), open(os.path.join(self.top, path), "rb") as file:
            return python_text(path, file.read())

    def overwrite(self, path: str) -> None:
        self._code.pop(path, None)
        self._hollow.discard(path)
        self._watched.discard(path)
        self._make_folders(posixpath.dirname(path))
        self._filled.add(path)

    def use_everything(self) -> None:
        """As much as the cap allows. Where reading leaves no trace, all the data counts as used."""
        if not (folder := self.source.folder) or self._has_everything:
            return
        self._has_everything = True
        with self.unhurried(), suppress(BadInput):
            for path in folder.contents(self.source.within):
                self._fill(path, noted=False)
                is_code = path.endswith(".py") or is_notebook(path)
                if folder.is_file(path) and path not in self._filled and not is_code:
                    self._watch(path)

    def _watch(self, path: str) -> None:
        place = os.path.join(self.top, path)
        with suppress(OSError), open(place, "rb", buffering=0) as file:
            os.utime(place, (0, changed := os.path.getmtime(place)))
            file.read(1)
            if os.path.getatime(place) and len(self._watched) < _MOST_WATCHED:
                os.utime(place, (0, changed))
                self._watched.add(path)
                return
        self._fill(path)

    def note_unseen_reading(self) -> None:
        with unwatched():
            for path in sorted(self._watched):
                place = os.path.join(self.top, path)
                if not os.path.exists(place) or os.path.getatime(place):
                    self._watched.remove(path)
                    self._fill(path)

    def _fill(self, path: str, noted: bool = True) -> None:
        """Unless it is `noted` as used now, it is when the entry itself goes to it."""
        folder, place = self.source.folder, os.path.join(self.top, path)
        if not folder or path in self._filled or not system.can_name_a_file(path):
            return
        # An archive inside another is both, and code that names it wants the file.
        self._make_folders(posixpath.dirname(path) if folder.is_file(path) else path)
        stamp = None
        if folder.is_file(path) and (path in self._hollow or not os.path.exists(place)):
            self._hollow.discard(path)
            with (
                self.unhurried(),
                suppress(OSError, BadInput),
            ):  # The entry will find that it cannot open it.
                stamp = self._copy(path, place)
        if noted:
            self._filled.add(path)
            with suppress(OSError, BadInput):
                self.used[self._as_used(path)] = stamp or folder.stamp(path)

    def _make_folders(self, path: str) -> None:
        """Those on the way to the path that the real folder has."""
        while path and self.source.folder and not self.source.folder.is_folder(path):
            path = posixpath.dirname(path)
        with suppress(OSError):
            os.makedirs(os.path.join(self.top, path), exist_ok=True)

    def _copy(self, path: str, place: str) -> str:
        assert self.source.folder
        digest = hashlib.sha256()
        with self.source.folder.open(path) as original, open(place, "wb") as copy:
            while chunk := original.read(_CHUNK):
                digest.update(chunk)
                copy.write(chunk)
        os.chmod(place, 0o755)
        return digest.hexdigest()

    def shared_module(self, module: str, file: str | None) -> str | None:
        """The game's module, unless the entry has a different file of that name."""
        if not self.game:
            return None
        package, game = self.game
        path = posixpath.join(game.source.within, module)
        if path != game.main_path and not game.used.get(f"{module}.py"):
            return None
        text = game.source.text if path == game.main_path else game.text_of(f"{path}.py")
        return game.name_in(package, path) if not file or self.text_of(file) == text else None
