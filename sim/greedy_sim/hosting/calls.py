"""Calling a user's plain function quickly, and making its answers fit to send."""

from collections.abc import Callable, Sequence
from functools import partial
from types import MethodType
from typing import Any

from greedy_sim.core.parameters import Parameter
from greedy_sim.errors import quote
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
    return answers if set(map(type, answers)) <= _PLAIN else [_plain(one) for one in answers]


def _plain(answer: Any) -> Any:
    if type(answer).__module__ == "numpy" and getattr(answer, "size", 0) == 1:
        answer = answer.item()
    if type(answer) in _PLAIN:
        return answer
    kind = next((kind for kind in (int, float, str) if isinstance(answer, kind)), None)
    return kind(answer) if kind else Other(quote(answer))
