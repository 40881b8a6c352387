"""Users' values: telling apart those that Python calls equal, and passing them between processes.

`False == 0`, and `Roll(0) == Bonus(0)` for two NamedTuples, but a game's author means different
things by them. Numbers of equal value, such as 1 and 1.0, are the same to everyone.
"""

import math
import re
from collections.abc import Hashable, Mapping, Sequence
from enum import Enum
from functools import cache, cached_property
from numbers import Number
from typing import Any, NamedTuple

PLAIN = {bool, int, float, str, type(None)}
_LEAST_SHARE = 1e-300


def fields_of(value: Any) -> tuple[str, ...]:
    """Of a NamedTuple or a dataclass, or of its class."""
    return tuple(getattr(value, "_fields", None) or getattr(value, "__dataclass_fields__", ()))


@cache
def compared_fields(kind: type) -> tuple[str, ...]:
    import dataclasses

    fields = dataclasses.fields(kind) if dataclasses.is_dataclass(kind) else ()
    return tuple(field.name for field in fields if field.compare)


@cache
def name_of(kind: type) -> str:
    """The same for all the types of number, and of text."""
    if kind.__name__ in ("bool", "bool_"):
        return "bool"
    is_basic = issubclass(kind, Number | str) and not issubclass(kind, Enum)
    return "" if is_basic else kind.__qualname__


def kinds_in(value: Any) -> Hashable:
    """What `==` overlooks: the type of the value, and of each of its parts."""
    kind: type = type(value)
    if kind is int or kind is str:
        return ""
    if isinstance(value, tuple):
        return name_of(kind), *map(kinds_in, value)
    if isinstance(value, frozenset):
        return frozenset((plain_value(item), kinds_in(item)) for item in value)
    if names := compared_fields(kind):
        return name_of(kind), *(kinds_in(getattr(value, name)) for name in names)
    return name_of(kind)


def identity(value: Any) -> Hashable:
    """Equal only for values that their author means as one."""
    return value, kinds_in(value)


def spelled(value: Any) -> str:
    """Like `repr`, but the same in every run, and showing what an object without one holds."""
    kind: Any = type(value)
    if isinstance(value, set | frozenset):
        return "{" + ", ".join(sorted(map(spelled, value))) + "}"
    if kind is tuple:
        return f"({', '.join(map(spelled, value))}{',' if len(value) == 1 else ''})"
    if names := getattr(value, "_fields", None) or compared_fields(kind):
        parts = {name: getattr(value, name) for name in names}
    elif kind.__repr__ is object.__repr__:
        slots = {name: getattr(value, name, None) for name in getattr(kind, "__slots__", ())}
        parts = getattr(value, "__dict__", slots)
        parts = {k: v for k, v in parts.items() if type(getattr(kind, k, 0)) is not cached_property}
    else:
        return repr(value)
    return f"{kind.__name__}({', '.join(f'{k}={spelled(v)}' for k, v in parts.items())})"


class Other(NamedTuple):
    """An answer that is not a plain value, and so stays in the entry's process."""

    shown: str


def plain_value(answer: Any) -> Any:
    """A hashable stand-in of built-in types, which is equal for equal answers in any process."""
    if type(answer).__module__ == "numpy" and getattr(answer, "size", 0) == 1:
        answer = answer.item()
    if type(answer) in PLAIN:
        return answer
    for kind in int, float:
        if isinstance(answer, kind):
            return kind(answer)
    if isinstance(answer, str):
        return "".join(answer)
    if isinstance(answer, tuple | frozenset):
        return (tuple if isinstance(answer, tuple) else frozenset)(map(plain_value, answer))
    return Other(re.sub(r" at 0x\w+", "", spelled(answer)[:10_000]))


class Typed(NamedTuple):
    """A move as it leaves an entry's process, if it is not a plain value."""

    value: Any
    kinds: Hashable


class Mix(NamedTuple):
    """The same for `{move: weight}`. A weight that is no number is shown as text."""

    moves: tuple[Typed, ...]
    weights: tuple[Any, ...]


def typed(move: Any) -> Typed:
    return Typed(plain_value(move), kinds_in(move))


def move_or_mix(answer: Any) -> Any:
    if type(answer) in PLAIN:
        return answer
    if not isinstance(answer, Mapping):
        return typed(answer)
    return Mix(tuple(map(typed, answer)), tuple(map(_weight, answer.values())))


def _weight(weight: Any) -> Any:
    return weight if type(weight).__module__ in ("fractions", "decimal") else plain_value(weight)


def as_floats(weights: Sequence[Any]) -> list[float]:
    """In the same proportions, however large or small they are. All must be above 0."""
    try:
        floats = list(map(float, weights))
        if min(floats) > 1e-100 and max(floats) < 1e100:
            return floats
    except OverflowError:
        pass
    from fractions import Fraction  # An entry's process is spared the wait for it.

    exact = [Fraction(one.item() if hasattr(one, "item") else one) for one in weights]
    largest = max(exact)
    return [max(float(one / largest), _LEAST_SHARE) for one in exact]


def is_a_weight(weight: Any) -> bool:
    try:
        return hasattr(weight, "__float__") and bool(0 <= weight < math.inf)
    except (TypeError, ValueError, ArithmeticError):
        return False
