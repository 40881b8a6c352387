"""The `history` that a plain function is given, in time and memory that stay linear.

Pairs of functions often loop until `--max-rounds`, so a copy for each call would take hours.
"""

from collections.abc import Callable, Iterator
from typing import Any

Pair = tuple[int, int]
_MUTATORS = (
    "append extend insert remove pop clear sort reverse __setitem__ __delitem__ __iadd__ __imul__"
)


class History(list[Pair]):
    """A list that sets its true contents aside before a function first changes it."""

    original: list[Pair] | None = None

    def restored(self) -> "History":
        return self if self.original is None else History(self.original)


def _guarded(method: Callable[..., Any]) -> Callable[..., Any]:
    def mutate(self: History, *arguments: Any, **keywords: Any) -> Any:
        if self.original is None:
            self.original = list(self)
        return method(self, *arguments, **keywords)

    return mutate


for _name in _MUTATORS.split():
    setattr(History, _name, _guarded(getattr(list, _name)))


class Histories:
    """One history for a whole batch while its games go alike, and then one each."""

    def __init__(self) -> None:
        self._shared = History()
        self._own: dict[int, History] = {}
        self._pairs: dict[Pair, Pair] = {}  # One object for equal pairs.

    @property
    def rounds_alike(self) -> int:
        """How long all the games have been the same; 0 once they differ."""
        return 0 if self._own else len(self._shared.restored())

    def advance(self, games: list[int], last: list[Pair] | None) -> Iterator[History]:
        """Add each game's last round, and give the histories one by one."""
        if last and not self._own and len(set(last)) > 1:
            self._own = {game: History(self._shared.restored()) for game in games}
        if last and self._own:
            for game, pair in zip(games, last, strict=True):
                self._own[game] = history = self._own[game].restored()
                list.append(history, self._pairs.setdefault(pair, pair))
        elif last:
            self._shared = self._shared.restored()
            list.append(self._shared, last[0])
        return (self._own[game] if self._own else self._shared.restored() for game in games)
