"""Users' values, in a form that can pass between processes."""

import re
from typing import Any, NamedTuple

PLAIN = {bool, int, float, str, type(None)}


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
    if not any("__repr__" in vars(kind) for kind in type(answer).__mro__[:-1]):
        return Other(f"{type(answer).__name__}({getattr(answer, '__dict__', '')})")
    return Other(re.sub(r" at 0x\w+", "", repr(answer)[:10_000]))
