"""Finding the strategies among the names that an entry defines, inside its own process."""

import sys
from contextlib import suppress
from typing import Any, NamedTuple

from greedy_sim.entrants.copies import ENTRY
from greedy_sim.entrants.parameters import Parameter, parameters_of


class Found(NamedTuple):
    """A strategy class or plain function in the entry."""

    name: str
    is_class: bool
    parameters: list[Parameter]
    line: int = 0
    """Of a function that the entry's own file defines."""
    lacks: tuple[str, ...] = ()

    def place(self, filename: str) -> str:
        if self.is_class:
            return f"{filename} class {self.name}"
        return f"{filename} line {self.line}" if self.line else filename


def strategies_in(
    names: dict[str, Any], base: tuple[str, str], functions: list[str], pickled: bool
) -> list[Found]:
    """The classes derived from `base`, then the `functions` that exist, likeliest first."""
    base_class = getattr(sys.modules.get(base[0]), base[1], ())  # Unused, if never imported.
    found = []
    for name, thing in names.items():
        if isinstance(thing, type) and issubclass(thing, base_class):
            if pickled or (thing.__module__ == ENTRY and name == thing.__name__.lstrip("_")):
                lacks = tuple(sorted(getattr(thing, "__abstractmethods__", ())))
                found.append(Found(name, True, parameters_of(thing), lacks=lacks))
        elif pickled and isinstance(thing, base_class):
            found.append(Found(name, True, []))
    defined = [_function(name, names[name]) for name in functions if callable(names.get(name))]
    # A die's roll() or an imported hold() is more likely a helper than the strategy.
    return found + sorted(defined, key=lambda one: (not one.line, not one.parameters))


def _function(name: str, function: Any) -> Found:
    for cell in getattr(function, "__closure__", None) or ():
        with suppress(ValueError):  # A decorator without functools.wraps hides the parameters.
            if not parameters_of(function) and getattr(cell.cell_contents, "__name__", "") == name:
                function = cell.cell_contents
    code = getattr(function, "__code__", None)
    line = code.co_firstlineno if code and function.__module__ == ENTRY else 0
    return Found(name, False, parameters_of(function), line)
