"""Finding the `TurnGame` in a user's file, and bringing it to other processes."""

import copyreg
import dataclasses
import hashlib
import inspect
import linecache
import os
import sys
import types
from contextlib import redirect_stdout
from typing import Any, NamedTuple

from greedy_sim.errors import BadInput, choices, explain, listed
from greedy_sim.kinds.protocol import TurnGame


class GameFile(NamedTuple):
    """Unpickling one runs it, so that the game's own types can be unpickled after it."""

    filename: str
    text: str
    folder: str

    @property
    def digest(self) -> str:
        return hashlib.sha256(self.text.encode()).hexdigest()

    def __reduce__(self) -> tuple[Any, ...]:
        return _arrive, tuple(self)

    @staticmethod
    def of(kind: type) -> "GameFile | None":
        """The file that a class came from, if it came from one."""
        return getattr(sys.modules.get(kind.__module__), "__game_file__", None)

    def module(self) -> types.ModuleType:
        name = f"_game_{self.digest[:16]}"
        if name not in sys.modules:
            module = sys.modules[name] = types.ModuleType(name)
            module.__file__ = os.path.join(self.folder, self.filename)
            vars(module)["__game_file__"] = self
            lines = self.text.splitlines(keepends=True)
            linecache.cache[module.__file__] = len(self.text), None, lines, module.__file__
            sys.path.append(self.folder)  # For any helper beside it.
            try:
                with redirect_stdout(sys.stderr):  # Standard output may be JSON.
                    exec(
                        compile(self.text, module.__file__, "exec", dont_inherit=True), vars(module)
                    )
            except (Exception, SystemExit) as error:
                del sys.modules[name]
                raise BadInput(f"{explain(error)}, while loading the game.") from None
            finally:
                sys.path.remove(self.folder)
            for kind in _games_in(module).values():
                copyreg.pickle(
                    kind, lambda rules: (_rebuild, (self, type(rules).__name__, _set(rules)))
                )
        return sys.modules[name]

    def game_class(self, wanted: str) -> type[TurnGame]:
        found = _games_in(self.module())
        whole = [name for name, kind in found.items() if not inspect.isabstract(kind)] or [*found]
        if wanted and wanted not in found and found:
            raise BadInput(
                f"{self.filename} has no game called {wanted!r}; {choices(wanted, found)}"
            )
        if not found:
            raise BadInput(
                f"{self.filename} has no subclass of greedy_sim.TurnGame; "
                "`greedy-sim new game FILE` writes one to start from."
            )
        if not wanted and len(whole) > 1:
            raise BadInput(
                f"{self.filename} has the games {listed(whole)}; name one, as in "
                f"{self.filename}:{whole[0]}."
            )
        return found[wanted or whole[0]]


def _games_in(module: types.ModuleType) -> dict[str, type[TurnGame]]:
    classes = (thing for thing in vars(module).values() if isinstance(thing, type))
    own = (kind for kind in classes if kind.__module__ == module.__name__)
    return {kind.__name__: kind for kind in own if issubclass(kind, TurnGame)}


def _arrive(*parts: str) -> GameFile:
    (file := GameFile(*parts)).module()
    return file


def _set(rules: Any) -> dict[str, Any]:
    fields = dataclasses.fields(rules) if dataclasses.is_dataclass(rules) else ()
    return {field.name: getattr(rules, field.name) for field in fields if field.init}


def _rebuild(file: GameFile, name: str, fields: dict[str, Any]) -> TurnGame:
    return file.game_class(name)(**fields)


def send_by_value(kind: type) -> None:
    """For a game that is a Python object, if another process could not import its module."""
    from importlib.machinery import PathFinder

    import cloudpickle

    module, top = sys.modules.get(kind.__module__), kind.__module__.partition(".")[0]
    installed = top == "greedy_sim" or top.startswith("_game_") or PathFinder.find_spec(top)
    if module and not installed and top != "__main__":
        cloudpickle.register_pickle_by_value(module)
