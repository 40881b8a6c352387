"""The `history` that a plain function is given, in time and memory that stay linear.

Pairs of functions often loop until `--max-rounds`, so a copy for each call would take hours.
"""

from collections.abc import Callable
from typing import Any

Pair = tuple[int, int]
_MUTATORS = (
    "append extend insert remove pop clear sort reverse __setitem__ __delitem__ __iadd__ __imul__"
)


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
    """One for each game of a batch."""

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
