"""Fresh copies of an entry and its adapter, inside the entry's process."""

import os
import pickle
import sys
import traceback
from contextlib import ExitStack
from types import ModuleType

from greedy_sim.core.code.importing import take_modules
from greedy_sim.core.code.running import entered
from greedy_sim.core.code.sources import ADAPTER, ENTRY, GAME, Source
from greedy_sim.core.code.workspace import Workspace, unwatched
from greedy_sim.hosting.private_folder import PrivateFolder

_PACKAGE = "_entry_"


class Copier:
    """A copy shares no state with another, not even in its helper modules."""

    def __init__(self, source: Source, scratch: str) -> None:
        self.source, self._scratch = source, scratch
        self._folders = {ENTRY: PrivateFolder(source, os.path.join(scratch, ENTRY))}
        self._pickled_modules: set[str] = set()
        game = self._owners.get(GAME)
        self._reported = {f"{GAME}:{path}" for path in game.used} if game else set()
        self.is_loading = False
        self._for_good = ExitStack()
        self._for_good.enter_context(entered(self._folders[ENTRY]))
        self._folders[ENTRY].main_code()

    @property
    def _owners(self) -> dict[str, Workspace]:
        return {**self._folders, **({GAME: PrivateFolder.game[1]} if PrivateFolder.game else {})}

    def fresh(self, number: int = 0) -> ModuleType:
        """Number 0 is the copy that games share. It replaces all earlier copies."""
        if not number:
            self.take()
        if self.source.pickled:
            thing, module = pickle.loads(self.source.pickled), ModuleType("")
            self._pickled_modules.add(thing.__module__)
            setattr(module, self.source.filename, thing)
            return module
        folder, package = self._folders[ENTRY], f"{_PACKAGE}{number}"
        # A file that the entry pickled when run as a script names its classes as __main__'s.
        name = folder.name_in(package, folder.main_path)
        vars(sys.modules["__main__"])["__getattr__"] = lambda k: getattr(sys.modules.get(name), k)
        return self._run(folder, package)

    def adapter(self, source: Source, number: int) -> ModuleType:
        if ADAPTER not in self._folders:
            with unwatched():
                self._folders[ADAPTER] = PrivateFolder(source, os.path.join(self._scratch, ADAPTER))
        with entered(self._folders[ADAPTER]):
            return self._run(self._folders[ADAPTER], f"{_PACKAGE}{number}_{ADAPTER}")

    def take(self) -> dict[str, ModuleType]:
        """Remove every copy's modules. `sys.modules.update` would put them back."""
        return take_modules(_PACKAGE)

    def is_own(self, module: str) -> bool:
        return module.startswith(_PACKAGE) or module in self._pickled_modules

    def newly_used(self) -> dict[str, str]:
        """Each path follows its owner and a colon."""
        for folder in self._folders.values():
            folder.note_unseen_reading()
        if sum(len(folder.used) for folder in self._owners.values()) == len(self._reported):
            return {}
        used = {f"{k}:{p}": s for k, one in self._owners.items() for p, s in one.used.items()}
        new = {path: stamp for path, stamp in used.items() if path not in self._reported}
        self._reported.update(new)
        return new

    def _run(self, folder: PrivateFolder, package: str) -> ModuleType:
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
