"""Finding the game in a user's file, and bringing it to other processes."""

import copyreg
import hashlib
import inspect
import io
import os
import sys
import types
from contextlib import redirect_stdout
from importlib.machinery import PathFinder
from pathlib import Path
from typing import Any

from greedy_sim.core.code.copying import changed_files
from greedy_sim.core.code.running import entered, running
from greedy_sim.core.code.sources import Source, Used, source_at
from greedy_sim.core.code.workspace import PACKAGES, Workspace, owner_of
from greedy_sim.errors import BadInput, choices, explain, listed
from greedy_sim.kinds.options import values_in
from greedy_sim.kinds.protocol import KINDS


class GameFile(Workspace):
    """A file that has been run. Unpickling one runs it, so that its types can be unpickled too."""

    def __init__(self, source: Source, package: str = "", quietly: bool = False) -> None:
        assert source.folder
        super().__init__(source, source.folder.top)
        self.package, self.filename = package or f"_game_{os.urandom(8).hex()}", source.filename
        self._is_a_spare = quietly
        try:  # Its prints cannot go to standard output, which may be JSON.
            with entered(self), redirect_stdout(io.StringIO() if quietly else sys.stderr):
                self.module = self.run(self.package)
        except (Exception, SystemExit) as error:
            del PACKAGES[self.package]
            raise BadInput(f"{explain(error)}, while loading the game.") from None
        for kind in _games_in(self.module).values():
            copyreg.pickle(
                kind, lambda rules: (_rebuild, (self, type(rules).__name__, values_in(rules)))
            )

    @classmethod
    def at(cls, path: Path) -> "GameFile":
        """It is run again only if it has changed, so that its classes stay the same."""
        source = source_at(path, lambda text: not _looks_like_a_strategy(text))
        source = source._replace(digest=hashlib.sha256(source.text.encode()).hexdigest())
        place = str(path.parent.resolve()), source.filename, source.digest
        for known in reversed([one for one in PACKAGES.values() if isinstance(one, GameFile)]):
            is_same = (known.home, known.filename, known.source.digest) == place
            if is_same and not known._is_a_spare and not changed_files(source, known.used):
                return known
        return cls(source)

    @staticmethod
    def of(kind: type) -> "GameFile | None":
        """The file that a class came from, if it came from one."""
        owner = owner_of(kind.__module__)
        return owner if isinstance(owner, GameFile) else None

    def __reduce__(self) -> tuple[Any, ...]:
        return _arrive, (self.source, self.package, dict(self.used))

    def __deepcopy__(self, memo: dict[int, Any]) -> "GameFile":
        return self

    def afresh(self, rules: Any) -> Any:
        """The same game, from running the file once more."""
        spare = GameFile(self.source, f"{self.package}_{len(PACKAGES)}", quietly=True)
        kind = spare.game_class(type(rules).__name__)
        with running(kind):
            return kind(**values_in(rules))

    def game_class(self, wanted: str) -> Any:
        found = _games_in(self.module)
        whole = [name for name, kind in found.items() if not inspect.isabstract(kind)] or [*found]
        if wanted and wanted not in found and found:
            raise BadInput(
                f"{self.filename} has no game called {wanted!r}; {choices(wanted, found)}"
            )
        if not found:
            raise BadInput(
                f"{self.filename} has no subclass of greedy_sim.TurnGame, RaceGame, HiddenGame or "
                "RepeatedGame. If it is a strategy, name the game first, as in `greedy-sim check "
                f"GAME {self.filename}`. `greedy-sim new game FILE` writes a game to start from."
            )
        if not wanted and len(whole) > 1:
            raise BadInput(
                f"{self.filename} has the games {listed(whole)}; name one, as in "
                f"{self.filename}:{whole[0]}."
            )
        return found[wanted or whole[0]]


def _games_in(module: types.ModuleType) -> dict[str, Any]:
    classes = (thing for thing in vars(module).values() if isinstance(thing, type))
    own = (kind for kind in classes if kind.__module__ == module.__name__)
    return {kind.__name__: kind for kind in own if issubclass(kind, KINDS)}


def _looks_like_a_strategy(text: str) -> bool:
    return any(line.startswith("def move(") for line in text.splitlines())


def _arrive(source: Source, package: str, used: Used) -> Workspace:
    known = PACKAGES.get(package) or GameFile(source, package)
    known.used = used | known.used
    return known


def _rebuild(file: GameFile, name: str, fields: dict[str, Any]) -> Any:
    with running(kind := file.game_class(name)):
        return kind(**fields)


def send_by_value(kind: type) -> None:
    """For a game that is a Python object, if another process could not import its module."""
    import cloudpickle

    module, top = sys.modules.get(kind.__module__), kind.__module__.partition(".")[0]
    installed = top == "greedy_sim" or top.startswith("_game_") or _can_be_found(kind.__module__)
    if module and not installed and top != "__main__":
        cloudpickle.register_pickle_by_value(module)


def _can_be_found(module: str) -> bool:
    """All the way down, as another package may share the first part of its name."""
    path = sys.path
    for part in module.split("."):
        if not (spec := PathFinder.find_spec(part, path)):
            return False
        path = list(spec.submodule_search_locations or ())
    return True
