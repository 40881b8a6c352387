"""Calling a user's plain function quickly, and making its answers fit to send."""

from collections.abc import Callable, Sequence
from functools import partial
from types import MethodType
from typing import Any

from greedy_sim.core.parameters import Parameter
from greedy_sim.core.values import PLAIN, move_or_mix, plain_value

Pair = tuple[int, int]
_MUTATORS = (
    "append extend insert remove pop clear sort reverse __setitem__ __delitem__ __iadd__ __imul__"
)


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


class History(list[Pair]):
    """A list that sets its true contents aside before a function first changes it."""

    original: list[Pair] | None = None


def _guarded(method: Callable[..., Any]) -> Callable[..., Any]:
    def mutate(self: History, *arguments: Any, **keywords: Any) -> Any:
        if self.original is None:
            self.original = list(self)
        return method(self, *arguments, **keywords)

    return mutate


for _name in _MUTATORS.split():
    setattr(History, _name, _guarded(getattr(list, _name)))


class Histories:
    """One for each game of a batch. A game can be very long, so no call gets a copy."""

    def __init__(self) -> None:
        self._own: dict[int, History] = {}
        self._pairs: dict[Pair, Pair] = {}  # One object for equal pairs.

    def advance(self, games: list[int], last: list[Pair] | None) -> list[History]:
        """Add each game's last round, if there has been one."""
        own, shared, append = self._own, self._pairs.setdefault, list.append
        if last is None:
            own.update((game, History()) for game in games)
        for game, pair in zip(games, last or (), strict=False):
            if (history := own[game]).original is not None:
                own[game] = history = History(history.original or ())
            append(history, shared(pair, pair))
        return [own[game] for game in games]
