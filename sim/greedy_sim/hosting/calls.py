"""Calling a user's plain function quickly, and making its answers fit to send."""

from collections import deque
from collections.abc import Callable, Sequence
from functools import partial
from types import MethodType
from typing import Any

from greedy_sim.core.parameters import Parameter
from greedy_sim.core.values import PLAIN, move_or_mix, plain_value

Pair = tuple[Any, Any]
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

    __slots__ = ("game", "originals")
    game: int
    originals: dict[int, list[Pair]]

    def __reduce_ex__(self, protocol: object) -> tuple[Any, ...]:
        """A copy is the function's own."""
        return list, (list(self),)


def _guarded(method: Callable[..., Any]) -> Callable[..., Any]:
    def mutate(self: History, *arguments: Any, **keywords: Any) -> Any:
        if self.game not in self.originals:
            self.originals[self.game] = list(self)
        return method(self, *arguments, **keywords)

    return mutate


for _name in _MUTATORS.split():
    setattr(History, _name, _guarded(getattr(list, _name)))


class _Pairs(dict[Pair, Pair]):
    """One object for equal pairs."""

    def __missing__(self, pair: Pair) -> Pair:
        return self.setdefault(pair, pair)


class Histories:
    """One for each game of a batch. A game can be very long, so no call gets a copy."""

    def __init__(self) -> None:
        self._own: dict[int, History] = {}
        self._originals: dict[int, list[Pair]] = {}  # Of those that were changed.
        self._pairs = _Pairs()

    def advance(self, games: list[int], last: tuple[list[Any], list[Any]] | None) -> list[History]:
        """Add each game's last round, if there has been one. It comes as two columns."""
        if last is None:
            self._originals.update((game, []) for game in games)
        while self._originals:
            game, pairs = self._originals.popitem()
            self._own[game] = history = History(pairs)
            history.game, history.originals = game, self._originals
        histories = list(map(self._own.__getitem__, games))
        if last:  # These loops stay in C, which is several times as quick.
            newest = map(self._pairs.__getitem__, zip(*last, strict=True))
            deque(map(list.append, histories, newest), maxlen=0)
        return histories
