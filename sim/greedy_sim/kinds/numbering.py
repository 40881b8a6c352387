"""Numbering users' values quickly, without taking two that merely compare equal for one."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from enum import Enum
from functools import cache
from itertools import chain, count, islice
from numbers import Number
from operator import attrgetter
from typing import Any

from greedy_sim.core.values import compared_fields, identity, name_of
from greedy_sim.kinds.protocol import Winners

_MOST_COLUMNS = 8  # A longer tuple is a board, whose places all hold the same types.


class Numbering:
    """Each new value gets the next number.

    A dict does that without leaving C. It is right for as long as no place within the values has
    held two types that can be equal, and only after that is each value's `identity` worked out.
    """

    def __init__(self) -> None:
        self.values: list[Any] = []
        self.types = _Types()
        self._numbers: dict[Any, int] = defaultdict(count().__next__)
        self._by_identity = False

    def __len__(self) -> int:
        return len(self.values)

    def add(self, values: Sequence[Any]) -> list[int]:
        self._look_at(values)
        numbers = list(map(self._numbers.__getitem__, self._keys(values)))
        newest = list(islice(reversed(self._numbers), len(self._numbers) - len(self.values)))[::-1]
        self.values += [value for value, _ in newest] if self._by_identity else newest
        return numbers

    def find(self, values: Sequence[Any]) -> list[int | None]:
        self._look_at(values)
        return list(map(self._numbers.get, self._keys(values)))

    def _keys(self, values: Sequence[Any]) -> Iterator[Any]:
        return map(identity, values) if self._by_identity else iter(values)

    def _look_at(self, values: Sequence[Any]) -> None:
        if self.types.add(values) and not self._by_identity:
            self._by_identity, known = True, enumerate(self.values)
            self._numbers = defaultdict(count(len(self.values)).__next__)
            self._numbers.update((identity(value), number) for number, value in known)


class _Types:
    """The types that have been seen at one place within values, and at each place within those."""

    def __init__(self) -> None:
        self._seen: set[type] = set()
        self._inner: dict[object, _Types] = defaultdict(_Types)

    @property
    def can_change(self) -> bool:
        changes = any(map(_can_change, self._seen))
        return changes or any(inner.can_change for inner in self._inner.values())

    def add(self, values: Sequence[Any]) -> bool:
        """Whether two different values could now be equal."""
        kinds: set[type] = set(map(type, values))
        self._seen |= kinds
        confusable = _are_confusable(frozenset(self._seen))
        for kind in filter(_has_parts, kinds):
            own = values if len(kinds) == 1 else [one for one in values if type(one) is kind]
            for place, parts in self._parts(kind, own):
                confusable |= self._inner[kind, place].add(parts)
        return confusable

    def _parts(self, kind: type, values: Sequence[Any]) -> Iterator[tuple[object, Sequence[Any]]]:
        if names := compared_fields(kind):
            yield from ((name, list(map(attrgetter(name), values))) for name in names)
        elif hasattr(kind, "_fields"):
            yield from enumerate(zip(*values, strict=True))
        elif kind is tuple:  # Only tuples of one length can be equal.
            for width in (widths := set(map(len, values))):
                own = values if len(widths) == 1 else [one for one in values if len(one) == width]
                if width > _MOST_COLUMNS:
                    yield width, list(chain.from_iterable(own))
                else:
                    yield from (((width, n), one) for n, one in enumerate(zip(*own, strict=True)))
        else:
            yield None, list(chain.from_iterable(values))


@cache
def _has_parts(kind: Any) -> bool:
    return issubclass(kind, tuple | frozenset) or bool(compared_fields(kind))


@cache
def _are_confusable(kinds: frozenset[Any]) -> bool:
    def names(*family: type) -> set[str]:
        return {name_of(kind) for kind in kinds if issubclass(kind, family)}

    truths = {"bool"} & set(map(name_of, kinds))
    tuples = {kind for kind in kinds if issubclass(kind, tuple)}
    return len(names(Number) | truths) > 1 or len(names(str)) > 1 or len(tuples) > 1


@cache
def _can_change(kind: Any) -> bool:
    is_frozen = getattr(getattr(kind, "__dataclass_params__", None), "frozen", False)
    fixed = Number, str, bytes, tuple, frozenset, Enum, Winners, type(None)
    return not (is_frozen or issubclass(kind, fixed) or name_of(kind) == "bool")
