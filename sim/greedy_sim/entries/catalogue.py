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
from typing import Any, NamedTuple

from greedy_sim.core.game import Game
from greedy_sim.core.parameters import Parameter, parameters_of
from greedy_sim.core.strategy import Strategy
from greedy_sim.errors import BadInput, explain, listed
from greedy_sim.games.registry import plain_functions

GROUP = "greedy_sim.strategies"


@dataclass(frozen=True)
class Listing:
    """A named strategy class or plain function."""

    name: str
    maker: Any
    parameters: list[Parameter]

    @property
    def is_trusted(self) -> bool:
        """A batch class runs in our own process. Plain code gets one to itself."""
        return isinstance(self.maker, type) and issubclass(self.maker, Strategy)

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


class _Unusable(NamedTuple):
    why: str


@cache
def offered() -> list[tuple[str, Any]]:
    """An entry point names a class, a plain function, or a module of classes that have names."""
    found: list[tuple[str, Any]] = []
    for point in entry_points(group=GROUP):
        try:
            target = point.load()
        except Exception as error:
            warnings.warn(f"The plug-in {point.name} is skipped: {explain(error)}", stacklevel=1)
            continue
        if isinstance(target, ModuleType):
            classes = (member for member in vars(target).values() if isinstance(member, type))
            named: list[Any] = [
                (vars(cls)["name"], cls) for cls in classes if vars(cls).get("name")
            ]
            found += named or [(point.name, _Unusable("none of its module's classes has a `name`"))]
        elif callable(target):
            found.append((point.name, target))
        else:
            found.append((point.name, _Unusable("it is not a class, a function or a module")))
    return list(dict.fromkeys(found))


def listings(game: Game) -> list[Listing]:
    """The game's own, and each plug-in that asks only for facts that the game has."""
    own = game.strategies.own
    others = [(k, one) for k, one in offered() if k not in own and not _misfit(game, one)]
    found = []
    for name, maker in [*own.items(), *others]:
        facts = () if isinstance(maker, type) else game.asking.facts
        found.append(Listing(name, maker, [p for p in _parameters(maker) if p.name not in facts]))
    return sorted(found, key=lambda listing: listing.name)


def _misfit(game: Game, maker: Any) -> str:
    """Why it is not for this game, as far as can be told without running it."""
    asking, roles = game.asking, [function.name for function in game.asking.functions]
    if isinstance(maker, _Unusable):
        return maker.why
    if isinstance(maker, type) and issubclass(maker, Strategy):
        if not (asking.batch and issubclass(maker, asking.batch.base)):
            return "it is a batch class for another game"
        return "".join(f"it lacks the method {k}" for k in sorted(maker.__abstractmethods__)[:1])
    if isinstance(maker, type):
        methods = [getattr(maker, role) for role in roles if callable(getattr(maker, role, None))]
        if not methods:
            return f"it has no method called {listed(roles, 'or')}"
        parameters = [p for p in _parameters(methods[0]) if p.name != "self"]
    elif (name := getattr(maker, "__name__", "")) not in roles and name in plain_functions():
        return f"{name}() is another game's function"
    else:
        parameters = _parameters(maker)
    unknown = [p.name for p in parameters if p.default is None and p.name not in asking.facts]
    return f"it asks for {unknown[0]}, which is not one of the facts" if unknown else ""


def why_not(game: Game, name: str) -> str:
    """Why the plug-in of this name is not offered in the game; "" if there is no such plug-in."""
    return next((_misfit(game, one) for k, one in offered() if k.lower() == name.lower()), "")


_parameters = cache(parameters_of)


def find(game: Game, name: str) -> Listing | None:
    matches = [listing for listing in listings(game) if listing.name.lower() == name.lower()]
    if len(matches) > 1:
        modules = " and ".join(listing.maker.__module__ for listing in matches)
        raise BadInput(f"Both {modules} offer a strategy called {name}; rename or uninstall one.")
    return matches[0] if matches else None
