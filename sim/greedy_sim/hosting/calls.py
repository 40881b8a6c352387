"""Calling a user's plain function quickly, and making its answers fit to send."""

from collections.abc import Callable, Sequence
from functools import partial
from types import MethodType
from typing import Any

from greedy_sim.core.parameters import Parameter
from greedy_sim.core.values import PLAIN, move_or_mix, plain_value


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


def plain(answers: list[Any], any_move: bool) -> list[Any]:
    if set(map(type, answers)) <= PLAIN:
        return answers
    return list(map(move_or_mix if any_move else plain_value, answers))
