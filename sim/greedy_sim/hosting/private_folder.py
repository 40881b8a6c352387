"""An entry's working folder: a copy of its real one, filled in as the entry asks for things.

So it starts at once however large the real folder is, and what it writes changes no original.
"""

import hashlib
import os
import posixpath
from contextlib import suppress
from types import CodeType

from greedy_sim import system
from greedy_sim.core.code.sources import Source
from greedy_sim.core.code.workspace import Workspace
from greedy_sim.errors import BadInput

_CHUNK = 2**20


class PrivateFolder(Workspace):
    game: tuple[str, Workspace] | None = None
    """The package and workspace of the game's file, if it has one."""

    def __init__(self, source: Source, top: str) -> None:
        super().__init__(source, top)
        os.makedirs(self.home, exist_ok=True)
        self._filled: set[str] = set()
        self._has_everything = False

    def main_code(self) -> CodeType:
        """Under its bare name, by which its parent finds it in a trace."""
        if "" not in self._code:
            self._compile("", self.source.text, self.source.filename)
        return self._code[""]

    def use(self, path: str) -> None:
        if path in self._filled or not (folder := self.source.folder):
            return
        if path.endswith("/"):
            self._filled.add(path)
            self._fill(listed := path[:-1])
            for name in folder.names(listed) if folder.is_folder(listed) else ():
                self._fill(posixpath.join(listed, name), noted=False)
            super().use(path)
        else:
            self._fill(path)

    def overwrite(self, path: str) -> None:
        self._make_folders(posixpath.dirname(path))
        self._filled.add(path)

    def use_everything(self) -> None:
        """As much as the cap allows. Which files it then reads is not known, so all data counts."""
        if self.source.folder and not self._has_everything:
            self._has_everything = True
            with suppress(BadInput):
                for path in self.source.folder.contents(self.source.within):
                    self._fill(path, noted=not path.endswith(".py"))

    def _fill(self, path: str, noted: bool = True) -> None:
        """Unless it is `noted` as used now, it is when the entry itself goes to it."""
        folder, place = self.source.folder, os.path.join(self.top, path)
        if not folder or path in self._filled or not system.can_name_a_file(path):
            return
        self._make_folders(path)
        stamp = None
        if folder.is_file(path) and not os.path.exists(place):
            with suppress(OSError, BadInput):  # The entry will find that it cannot open it.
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
