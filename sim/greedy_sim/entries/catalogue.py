"""The strategies that installed packages offer by name, the built-in ones among them."""

import hashlib
import inspect
import os
import sys
import warnings
from dataclasses import dataclass
from functools import cache
from importlib.metadata import entry_points
from types import ModuleType
from typing import TYPE_CHECKING, Any

from greedy_sim.core.game import Game
from greedy_sim.core.parameters import Parameter, parameters_of, usage
from greedy_sim.errors import BadInput, explain
from greedy_sim.games.registry import all_games, find_game

if TYPE_CHECKING:
    import pandas as pd

GROUP = "greedy_sim.strategies"


@dataclass(frozen=True)
class Listing:
    """A named strategy class or plain function."""

    name: str
    maker: Any
    parameters: list[Parameter]

    @property
    def summary(self) -> str:
        return " ".join(inspect.cleandoc(self.maker.__doc__ or "").partition("\n\n")[0].split())

    @property
    def digest(self) -> str:
        """A hash of the module that defines it."""
        path = getattr(sys.modules[self.maker.__module__], "__file__", None)
        return _file_digest(path) if path and os.path.isfile(path) else ""


@cache
def _file_digest(path: str) -> str:
    with open(path, "rb") as file:
        return hashlib.sha256(file.read()).hexdigest()


@cache
def _offered() -> list[tuple[str, Any]]:
    """An entry point names a class, a plain function, or a module of classes that have names."""
    offered: list[tuple[str, Any]] = []
    for point in entry_points(group=GROUP):
        try:
            target = point.load()
        except Exception as error:
            warnings.warn(f"The plug-in {point.name} is skipped: {explain(error)}", stacklevel=1)
            continue
        if isinstance(target, ModuleType):
            classes = (member for member in vars(target).values() if isinstance(member, type))
            offered += [(cls.name, cls) for cls in classes if vars(cls).get("name")]  # type: ignore[attr-defined]
        else:
            offered.append((point.name, target))
    return list(dict.fromkeys(offered))


def listings(game: Game) -> list[Listing]:
    functions = {function.name: function for function in game.asking.functions}
    own, found = game.strategies.own, []
    for name, maker in [*own.items(), *(pair for pair in _offered() if pair[0] not in own)]:
        function = functions.get(getattr(maker, "__name__", ""))
        if isinstance(maker, type):
            if name in own or (game.asking.batch and issubclass(maker, game.asking.batch.base)):
                found.append(Listing(name, maker, _parameters(maker)))
        elif function := function or (game.asking.functions[0] if name in own else None):
            tunable = [p for p in _parameters(maker) if p.name not in function.facts]
            found.append(Listing(name, maker, tunable))
    return sorted(found, key=lambda listing: listing.name)


_parameters = cache(parameters_of)


def find(game: Game, name: str) -> Listing | None:
    matches = [listing for listing in listings(game) if listing.name.lower() == name.lower()]
    if len(matches) > 1:
        modules = " and ".join(listing.maker.__module__ for listing in matches)
        raise BadInput(f"Both {modules} offer a strategy called {name}; rename or uninstall one.")
    return matches[0] if matches else None


def listed(game: str | None) -> list[dict[str, str]]:
    return [
        {
            "game": one.name,
            "name": listing.name,
            "spec": usage(listing.name, listing.parameters),
            "description": listing.summary,
        }
        for one in ([find_game(game)] if game else all_games())
        for listing in listings(one)
    ]


def strategies(game: str | None = None) -> "pd.DataFrame":
    """What can be entered by name: `game`, `name`, `spec` (with its defaults), `description`."""
    import pandas as pd

    return pd.DataFrame(listed(game))
