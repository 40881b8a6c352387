"""A strategy's parameters: reading `odd=0.6,stay=0.7` or `5..15`, and writing them canonically."""

import math
from collections.abc import Callable, Collection, Sequence
from itertools import product
from typing import Any, NamedTuple

from greedy_sim.core.ranges import has_dots, read_range, size_of
from greedy_sim.errors import BadInput, choices, quote

MOST_ENTRANTS = 2_000
_AUTO = "auto"  # How a spec spells None, which leaves a number for the strategy to choose.
_ANY = "Any"  # Such as a move, for which 1-2 is no mistyped range.
_KINDS = {"int": "a whole number", "float": "a number", "bool": "true or false", "str": "text"}


class Parameter(NamedTuple):
    name: str
    kind: str
    """The name of its type, or "" if that is not known."""
    default: str | None
    """In canonical form; None if it must be given."""
    keyword_only: bool = False


def parameters_of(maker: Callable[..., Any]) -> list[Parameter]:
    """The named parameters of a class or function."""
    import inspect

    found = []
    for parameter in inspect.signature(maker).parameters.values():
        if parameter.kind in (parameter.VAR_POSITIONAL, parameter.VAR_KEYWORD):
            continue
        required = parameter.default is parameter.empty
        hint = parameter.annotation
        kind = hint.__name__ if isinstance(hint, type) else str(hint).removeprefix("typing.")
        kind = kind.removesuffix(" | None")
        if kind not in _KINDS and not (kind == _ANY and required):
            # Not int: a default of 1 does not rule out 0.5.
            kind = {float: "float", bool: "bool", str: "str"}.get(type(parameter.default), "")
        default = None if required else show(parameter.default)
        keyword_only = parameter.kind is parameter.KEYWORD_ONLY
        found.append(Parameter(parameter.name, kind, default, keyword_only))
    return found


def show(value: object) -> str:
    if value is None:
        return _AUTO
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, float):
        return str(value).removesuffix(".0")
    return str(value) if isinstance(value, int | str) else quote(value)


def settings(owner: str, parameters: Sequence[Parameter], text: str) -> list[dict[str, Any]]:
    """The keyword arguments that `text` stands for, in declared order: one set for each entrant."""
    values = given_values(owner, parameters, text)
    require_values(owner, parameters, values)
    names = [parameter.name for parameter in parameters if parameter.name in values]
    if math.prod(map(size_of, values.values())) > MOST_ENTRANTS:
        raise BadInput(f"{owner}:{text} is more than the limit of {MOST_ENTRANTS:,} entrants.")
    return [dict(zip(names, row, strict=True)) for row in product(*(values[n] for n in names))]


def given_values(
    owner: str, parameters: Sequence[Parameter], text: str
) -> dict[str, Sequence[Any]]:
    """The values of each parameter that `text` sets. No range is written out."""
    by_name = {parameter.name: parameter for parameter in parameters}
    values: dict[str, Sequence[Any]] = {}
    for position, item in enumerate(_items(text) if text.strip() else []):
        name, named, value = (part.strip() for part in item.rpartition("="))
        if not parameters:
            raise BadInput(f"{owner} takes no parameters; remove ':{text}'.")
        if not named:
            if position >= len(parameters):
                raise BadInput(f"{owner} takes only {', '.join(by_name)}, not {quote(text)}.")
            name = parameters[position].name
        if name not in by_name:
            name = name.lower().replace("-", "_")
        if name not in by_name:
            raise BadInput(f"{owner} has no parameter {quote(name)}; {choices(name, by_name)}")
        if name in values:
            raise BadInput(f"{owner} is given {name} twice; remove one.")
        values[name] = read_values(f"{owner}'s {name}", by_name[name], value)
    return values


def _items(text: str) -> list[str]:
    """What lies between commas. One within brackets is part of a value, such as `(roll,2)`."""
    items: list[str] = []
    for part in text.split(","):
        if items and items[-1].count("(") > items[-1].count(")"):
            items[-1] += f",{part}"
        else:
            items.append(part)
    return items


def require_values(owner: str, parameters: Sequence[Parameter], given: Collection[str]) -> None:
    if any(parameter.default is None and parameter.name not in given for parameter in parameters):
        raise BadInput(f"{owner} needs a value, as in {usage(owner, parameters)}.")


def read_values(title: str, parameter: Parameter, text: str) -> Sequence[Any]:
    """A range's values, or the one value. `title` is what an error calls the parameter."""
    may_be_range = has_dots(text) if parameter.kind == _ANY else parameter.kind != "str"
    if may_be_range and (numbers := read_range(title, text)) is not None:
        if parameter.kind in ("int", "bool") and not numbers.is_whole:
            raise BadInput(f"{title} must be {_KINDS[parameter.kind]}, unlike the range {text}.")
        return numbers
    if parameter.kind in ("int", "float") and text == parameter.default == _AUTO:
        return [None]
    readers: dict[str, Callable[[str], Any]] = {
        "int": int,
        "float": finite_number if parameter.kind == "float" else _finite,
        "bool": lambda word: {"true": True, "false": False, "1": True, "0": False}[word.lower()],
        "str": str,
    }
    for kind in [parameter.kind] if parameter.kind in readers else readers:
        try:
            return [readers[kind](text)]
        except (ValueError, KeyError):
            continue
    raise BadInput(f"{title} must be {_KINDS[kind]}, not {quote(text)}.")


def _finite(text: str) -> float:
    if not math.isfinite(float(text)):
        raise ValueError(text)
    return float(text)


def finite_number(text: str) -> float:
    """It may be a fraction, such as 18/38."""
    above, is_a_fraction, below = text.partition("/")
    if not (divisor := _finite(below) if is_a_fraction else 1):
        raise ValueError(text)
    return _finite(above) / divisor


def suffix(parameters: Sequence[Parameter], setting: dict[str, Any]) -> str:
    """The end of a label: `:8` for a sole parameter, else `:odd=0.6,stay=0.7`."""
    setting = {name: value for name, value in setting.items() if value is not None}
    if len(parameters) == 1 and setting:
        return ":" + show(*setting.values())
    return (":" if setting else "") + ",".join(f"{k}={show(v)}" for k, v in setting.items())


def in_full(parameters: Sequence[Parameter], setting: dict[str, Any]) -> str:
    """Every value, defaults too: equal for two spellings of one entrant."""
    return ",".join(show(setting.get(p.name, p.default)) for p in parameters)


def usage(owner: str, parameters: Sequence[Parameter]) -> str:
    """Such as `hold-at:N` or `habit:odd=0.6,stay=0.7`."""
    values = {p.name: p.name.upper() if p.default is None else p.default for p in parameters}
    return owner + suffix(parameters, values)
