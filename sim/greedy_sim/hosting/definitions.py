"""Finding the strategies among the names that an entry defines, inside its own process."""

import inspect
import sys
from contextlib import suppress
from typing import Any, NamedTuple

from greedy_sim.core.code.sources import Source
from greedy_sim.core.parameters import Parameter, parameters_of

_ANY_BATCH_CLASS = "greedy_sim.core.strategy", "Strategy"


class Definition(NamedTuple):
    """A plain function, a plain class or a batch class."""

    name: str
    role: str
    """Which of the game's functions it is, or has as a method; "" for a batch class."""
    parameters: list[Parameter]
    """Of that function or method."""
    settings: list[Parameter] | None = None
    """Of its constructor, if it is a class."""
    line: int = 0
    """Of a function or method that the file itself defines."""
    flaw: str = ""
    """Why it could not play, whatever the facts of the game."""
    adapter: Source | None = None
    """Where it is defined, if not in the entry."""
    adapts: str = ""
    """What an adapter gets as `entry`, in place of the whole module."""
    part: str = ""
    """Which of the source's parts the line is in."""

    @property
    def is_a_class(self) -> bool:
        return self.settings is not None

    @property
    def is_a_plain_class(self) -> bool:
        return self.is_a_class and bool(self.role)

    @property
    def called(self) -> str:
        return f"{self.name}.{self.role}" if self.is_a_plain_class else self.name

    def place(self, filename: str) -> str:
        if not self.role:
            return f"{filename} class {self.name}"
        return f"{filename}{self.part} line {self.line}" if self.line else filename


class Search(NamedTuple):
    """What a game's strategies look like."""

    base: tuple[str, str]
    """The module and name of its batch class."""
    roles: list[str]
    facts: list[str]
    wanted: str
    """A name that the spec gives."""


def strategies_in(names: dict[str, Any], search: Search, source: Source) -> list[Definition]:
    """The classes, then the functions with the game's names, likeliest first.

    A function that is wanted by another name comes last, in the first of the roles.
    """
    batch_class, any_batch_class = map(_if_imported, (search.base, _ANY_BATCH_CLASS))
    found, roles, wanted = [], search.roles, search.wanted
    for name, thing in names.items():
        is_a_class = isinstance(thing, type)
        kind = thing if is_a_class else type(thing)
        is_own = is_a_class and kind.__module__ == names["__name__"]
        is_sent = bool(source.pickled) and name == source.filename
        if not (is_sent or name == wanted or (is_own and name == kind.__name__.lstrip("_"))):
            continue
        if issubclass(kind, batch_class):
            lacks = sorted(getattr(kind, "__abstractmethods__", ()))
            flaw = f"lacks the method {lacks[0]}(self, view)" if lacks else ""
            for role in (role for role in roles if callable(getattr(kind, role, None))):
                if sum(p.default is None for p in parameters_of(getattr(kind, role))) > 2:
                    flaw = f"is given one view of many games; for facts by name in {role}(), "
                    flaw += "take out its base class"
            found.append(Definition(name, "", [], _settings(thing), flaw=flaw))
        elif not issubclass(kind, any_batch_class):
            own = [role for role in roles if callable(getattr(kind, role, None))]
            found += _likeliest([_method(name, thing, role, search, source) for role in own])[:1]
    taken = {one.name for one in found}
    functions = [name for name in roles if callable(names.get(name)) and name not in taken]
    found += _likeliest([_function(name, name, names, source) for name in functions])
    if callable(names.get(wanted)) and wanted not in [one.name for one in found]:
        found.append(_function(wanted, roles[0], names, source))
    return found


def _if_imported(place: tuple[str, str]) -> Any:
    """Otherwise nothing can be derived from that class."""
    return getattr(sys.modules.get(place[0]), place[1], ())


def _likeliest(found: list[Definition]) -> list[Definition]:
    """A die's roll() or an imported hold() is more likely a helper than the strategy."""
    return sorted(found, key=lambda one: (not one.line, not one.parameters))


def _settings(thing: Any) -> list[Parameter]:
    """An instance is made already."""
    with suppress(ValueError):  # A class that is derived from one written in C.
        return parameters_of(thing) if isinstance(thing, type) else []
    return []


def _method(name: str, thing: Any, role: str, search: Search, source: Source) -> Definition:
    kind = thing if isinstance(thing, type) else type(thing)
    method, flaw = getattr(kind, role), ""
    parameters = parameters_of(method)
    if not isinstance(inspect.getattr_static(kind, role), staticmethod | classmethod):
        if not inspect.signature(method).parameters or (
            parameters[:1] and parameters[0].name in search.facts
        ):
            flaw = f"{name}.{role}() needs `self` as its first parameter"
        parameters = parameters[1:]
    constructor = inspect.getattr_static(kind, "__init__")
    made_with = parameters_of(constructor) if inspect.isfunction(constructor) else []
    if made_with and made_with[0].default is not None:
        flaw = f"{name}.__init__() needs `self` as its first parameter"
    if lacks := sorted(getattr(kind, "__abstractmethods__", ())):
        flaw = f"{name} lacks the method {lacks[0]}()"
    line, part = _line_of(method, kind.__module__, source)
    return Definition(name, role, parameters, _settings(thing), line, flaw, part=part)


def _function(name: str, role: str, names: dict[str, Any], source: Source) -> Definition:
    function, flaw = names[name], ""
    if isinstance(function, type):
        flaw = f"{name} is a class with no method called {role}()"
        return Definition(name, role, [], flaw=flaw)
    for cell in getattr(function, "__closure__", None) or ():
        with suppress(ValueError):  # A decorator without functools.wraps hides the parameters.
            if not parameters_of(function) and getattr(cell.cell_contents, "__name__", "") == name:
                function = cell.cell_contents
    if [one.name for one in parameters_of(function)][:1] == ["self"]:
        flaw = f"{name}() takes `self` but is in no class; indent it, or take `self` out"
    line, part = _line_of(function, names["__name__"], source)
    return Definition(name, role, parameters_of(function), line=line, flaw=flaw, part=part)


def _line_of(function: Any, module: str, source: Source) -> tuple[int, str]:
    """And its part of the source. The line is 0 if it was imported from another file."""
    code = getattr(function, "__code__", None)
    if not code or function.__module__ != module or source.pickled:
        return 0, ""
    part = code.co_filename.removeprefix(source.filename)
    return code.co_firstlineno, part if part in source.parts else ""
