"""Finding the strategies among the names that an entry defines, inside its own process."""

import sys
from contextlib import suppress
from typing import Any, NamedTuple

from greedy_sim.core.code.sources import Source
from greedy_sim.core.parameters import Parameter, parameters_of


class Definition(NamedTuple):
    """A strategy class or plain function."""

    name: str
    role: str
    """Which of the game's plain functions it is; "" for a class."""
    parameters: list[Parameter]
    line: int = 0
    """Of a function that the file itself defines."""
    lacks: tuple[str, ...] = ()
    adapter: Source | None = None
    """Where it is defined, if not in the entry."""
    adapts: str = ""
    """The function that an adapter gets as `entry`, in place of the whole module."""
    part: str = ""
    """Which of the source's parts the line is in."""

    def place(self, filename: str) -> str:
        if not self.role:
            return f"{filename} class {self.name}"
        return f"{filename}{self.part} line {self.line}" if self.line else filename


def strategies_in(
    names: dict[str, Any], base: tuple[str, str], roles: list[str], wanted: str, source: Source
) -> list[Definition]:
    """The classes derived from `base`, then the functions in `roles`, likeliest first.

    A function that is `wanted` by another name comes last, in the first of the roles.
    """
    base_class = getattr(sys.modules.get(base[0]), base[1], ())  # Unused, if never imported.
    found, pickled = [], bool(source.pickled)
    for name, thing in names.items():
        if isinstance(thing, type) and issubclass(thing, base_class):
            if pickled or (
                thing.__module__ == names["__name__"] and name == thing.__name__.lstrip("_")
            ):
                lacks = tuple(sorted(getattr(thing, "__abstractmethods__", ())))
                found.append(Definition(name, "", parameters_of(thing), lacks=lacks))
        elif pickled and isinstance(thing, base_class):
            found.append(Definition(name, "", []))
    defined = [_function(name, name, names, source) for name in roles if callable(names.get(name))]
    # A die's roll() or an imported hold() is more likely a helper than the strategy.
    found += sorted(defined, key=lambda one: (not one.line, not one.parameters))
    if callable(names.get(wanted)) and wanted not in [one.name for one in found]:
        found.append(_function(wanted, roles[0], names, source))
    return found


def _function(name: str, role: str, names: dict[str, Any], source: Source) -> Definition:
    function = names[name]
    for cell in getattr(function, "__closure__", None) or ():
        with suppress(ValueError):  # A decorator without functools.wraps hides the parameters.
            if not parameters_of(function) and getattr(cell.cell_contents, "__name__", "") == name:
                function = cell.cell_contents
    code = getattr(function, "__code__", None)
    line = code.co_firstlineno if code and function.__module__ == names["__name__"] else 0
    part = code.co_filename.removeprefix(source.filename) if code else ""
    return Definition(
        name, role, parameters_of(function), line, part=part if part in source.parts else ""
    )
