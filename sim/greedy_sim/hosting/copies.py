"""Fresh copies of an entry and its adapter, inside the entry's process."""

import pickle
import posixpath
import sys
import traceback
from contextlib import ExitStack
from pathlib import Path
from types import ModuleType

from greedy_sim.core.code.copying import make_copy
from greedy_sim.core.code.importing import take_modules
from greedy_sim.core.code.running import entered, private_folders
from greedy_sim.core.code.sources import ADAPTER, ENTRY, GAME, Source
from greedy_sim.core.code.workspace import PACKAGES, Workspace, owner_of, unwatched
from greedy_sim.errors import GreedySimError

_PACKAGE = "_entry_"


class PrivateFolder(Workspace):
    """An entry's or an adapter's copy of its folder, so that what it writes changes no original."""

    def __init__(self, source: Source, top: Path, game: tuple[str, Workspace] | None) -> None:
        """`game` is the package and workspace of the game's file, if it has one."""
        with unwatched():
            make_copy(source, top)
        super().__init__(source, top)
        self._game = game
        private_folders.append(self)

    @property
    def name_in_traces(self) -> str:
        """Its bare name, by which its parent finds it."""
        return self.source.filename

    def use(self, path: str) -> None:
        """A missing file must not pass for one that the student never had."""
        folder, is_new = self.source.folder, self._as_used(path) not in self.used
        if is_new and folder and folder.is_file(path) and not Path(self.top, path).exists():
            raise GreedySimError(
                f"cannot open {self._as_used(path)}, which is left out of its private copy; write "
                "that name whole in the code, or move both to a small folder of their own"
            )
        super().use(path)

    def shared_module(self, module: str, file: str | None) -> str | None:
        """The game's module, unless the entry has a different file of that name."""
        if not self._game:
            return None
        package, game = self._game
        path = posixpath.join(game.source.within, module)
        if path != game.main_path and not game.used.get(f"{module}.py"):
            return None
        text = game.source.text if path == game.main_path else game.text_of(f"{path}.py")
        return game.name_in(package, path) if not file or self.text_of(file) == text else None


class Copier:
    """A copy shares no state with another, not even in its helper modules."""

    def __init__(self, source: Source, adapter: Source | None, scratch: str) -> None:
        game = next(iter(PACKAGES.items()), None)
        self.source, self.is_loading = source, False
        self._folders: dict[str, Workspace] = {
            owner: PrivateFolder(code, Path(scratch, owner), game)
            for owner, code in ((ENTRY, source), (ADAPTER, adapter))
            if code
        }
        if game:
            self._folders[GAME] = game[1]
        self._pickled_modules: set[str] = set()
        self._reported = {k: v for k, v in self._used().items() if k.startswith(f"{GAME}:")}
        self._last_seen: list[dict[str, str]] = []
        self._for_good = ExitStack()
        self._for_good.enter_context(entered(self._folders[ENTRY]))

    def compile(self) -> None:
        self._folders[ENTRY].main_code()

    def fresh(self, number: int = 0) -> ModuleType:
        """Number 0 is the copy that games share. It replaces all earlier copies."""
        if not number:
            self.take()
        if self.source.pickled:
            thing, module = pickle.loads(self.source.pickled), ModuleType("")
            if (game := owner_of(thing.__module__)) and not self._pickled_modules:
                self._for_good.enter_context(entered(game))  # It is the game's own strategy.
            self._pickled_modules.add(thing.__module__)
            setattr(module, self.source.filename, thing)
            return module
        folder, package = self._folders[ENTRY], f"{_PACKAGE}{number}"
        # A file that the entry pickled when run as a script names its classes as __main__'s.
        name = folder.name_in(package, folder.main_path)
        vars(sys.modules["__main__"])["__getattr__"] = lambda k: getattr(sys.modules.get(name), k)
        return self._run(folder, package)

    def adapter(self, number: int) -> ModuleType:
        with entered(self._folders[ADAPTER]):
            return self._run(self._folders[ADAPTER], f"{_PACKAGE}{number}_{ADAPTER}")

    def take(self) -> dict[str, ModuleType]:
        """Remove every copy's modules. `sys.modules.update` would put them back."""
        return take_modules(_PACKAGE)

    def is_own(self, module: str) -> bool:
        return module.startswith(_PACKAGE) or module in self._pickled_modules

    def _used(self) -> dict[str, str]:
        """Each path follows its owner and a colon."""
        return {
            f"{owner}:{path}": stamp
            for owner, folder in self._folders.items()
            for path, stamp in folder.used.items()
        }

    def newly_used(self) -> dict[str, str]:
        now = [folder.used for folder in self._folders.values()]
        if now == self._last_seen:  # As after nearly every call.
            return {}
        self._last_seen = [used.copy() for used in now]
        before, self._reported = self._reported, self._used()
        return dict(self._reported.items() - before.items())

    def _run(self, folder: Workspace, package: str) -> ModuleType:
        self.is_loading = True
        try:
            return folder.run(package)
        except SystemExit as stop:
            *_, (frame, _) = traceback.walk_tb(stop.__traceback__)
            if frame.f_globals["__name__"] != "unittest.main":  # Test code, not the entry's exit.
                raise
            return sys.modules[folder.name_in(package, folder.main_path)]
        finally:
            self.is_loading = False
