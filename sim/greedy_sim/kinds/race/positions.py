"""A whole position of a race: the scores and the pot, and then the fields of the turn."""

from collections import namedtuple
from functools import cache
from typing import Any


def position(head: tuple[str, ...], values: tuple[Any, ...], turn: Any) -> Any:
    """`values` are for the names in `head`. Only a NamedTuple is spread out."""
    fields = getattr(turn, "_fields", None)
    turn_kind: Any = type(turn) if fields else None
    kind = _kind(head, turn_kind)
    return tuple.__new__(kind, (*values, *turn) if fields else (*values, turn))


@cache
def _kind(head: tuple[str, ...], turn_kind: Any) -> type[tuple[Any, ...]]:
    size = len(head)
    fields = [*head, *(turn_kind._fields if turn_kind else ["turn"])]
    make: Any = namedtuple
    base: Any = make("Position", fields, rename=True)

    class Position(base):  # type: ignore[misc]
        __slots__ = ()

        @property
        def _turn(self) -> Any:
            return tuple.__new__(turn_kind, self[size:]) if turn_kind else self[size]

        def __reduce__(self) -> tuple[Any, ...]:
            return position, (head, self[:size], self._turn)

    # Positions are told apart by the names of their types.
    Position.__qualname__ = f"Position.{turn_kind.__qualname__}" if turn_kind else "Position"
    return Position
