"""Calling a user's plain function quickly, and making its answers fit to send."""

import re
from collections.abc import Callable, Sequence
from functools import partial
from types import MethodType
from typing import Any

from greedy_sim.core.parameters import Parameter
from greedy_sim.hosting.messages import Other

_PLAIN = {bool, int, float, str, type(None)}


def by_position(
    function: Callable[..., Any],
    parameters: Sequence[Parameter],
    facts: list[str],
    given: dict[str, Any],
) -> Callable[..., Any]:
    """The function as one of just these facts, in order. Calls by keyword are much slower."""
    given = {p.name: given[p.name] for p in parameters if p.name in given}
    leading = [p.name for p in parameters if not p.keyword_only]
    if leading and leading[0] in given and given[leading[0]] is not None:  # An adapter's `entry`.
        function = MethodType(function, given.pop(leading.pop(0)))
    if leading[: len(facts)] == facts:
        return partial(function, **given) if given else function
    return lambda *values: function(**dict(zip(facts, values, strict=True)), **given)


def plain(answers: list[Any]) -> list[Any]:
    return answers if set(map(type, answers)) <= _PLAIN else list(map(plain_value, answers))


def plain_value(answer: Any) -> Any:
    """A hashable stand-in of built-in types, which is equal for equal answers in any process."""
    if type(answer).__module__ == "numpy" and getattr(answer, "size", 0) == 1:
        answer = answer.item()
    if type(answer) in _PLAIN:
        return answer
    for kind in int, float:
        if isinstance(answer, kind):
            return kind(answer)
    if isinstance(answer, str):
        return "".join(answer)
    if isinstance(answer, tuple | frozenset):
        return (tuple if isinstance(answer, tuple) else frozenset)(map(plain_value, answer))
    if not any("__repr__" in vars(kind) for kind in type(answer).__mro__[:-1]):
        return Other(f"{type(answer).__name__}({getattr(answer, '__dict__', '')})")
    return Other(re.sub(r" at 0x\w+", "", repr(answer)[:10_000]))
