"""Python code as a list of its parts, without what a copier changes first."""

import ast
import builtins
import warnings
from collections.abc import Collection, Iterator
from contextlib import suppress
from typing import NamedTuple

from greedy_sim.core.code.magics import without_magics

PHRASE = 4
"""The parts in a phrase."""
_UNTELLING = ast.expr_context, ast.Module
_UNREADABLE = SyntaxError, ValueError, RecursionError, MemoryError


class Shape(NamedTuple):
    wording: tuple[object, ...] = ()
    """The same for code that differs only in comments, layout and its own names."""
    phrases: frozenset[tuple[str, ...]] = frozenset()
    """Each run of parts, ignoring constants too."""


def shape_of(texts: list[str], fixed_names: Collection[str]) -> Shape:
    """Of an entry and its helper modules. `fixed_names` are those that its author did not pick."""
    own: dict[str, int] = {}
    wording, outline = [], []
    for node in (node for text in texts for node in _in_order(text)):
        kind = type(node).__name__
        exact: object = kind
        names = (getattr(node, field, None) for field in ("id", "arg", "name", "attr"))
        if name := next((name for name in names if isinstance(name, str)), ""):
            if name in fixed_names or hasattr(builtins, name):
                kind = exact = name
            else:
                exact = f"{kind} {own.setdefault(name, len(own))}"
        elif isinstance(node, ast.Constant):
            exact = (node.value,)
        wording.append(exact)
        outline.append(kind)
    phrases = zip(*(outline[start:] for start in range(PHRASE)), strict=False)
    return Shape(tuple(wording), frozenset(phrases))


def _in_order(text: str) -> Iterator[ast.AST]:
    """Without docstrings, imports or magics. Text that is not Python has no parts."""
    waiting: list[ast.AST] = []
    with warnings.catch_warnings(action="ignore"), suppress(*_UNREADABLE):
        waiting.append(without_magics(text))
    while waiting:
        node = waiting.pop()
        is_prose = isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
        if not (is_prose or isinstance(node, ast.Import | ast.ImportFrom)):
            if not isinstance(node, _UNTELLING):
                yield node
            waiting += reversed(list(ast.iter_child_nodes(node)))
