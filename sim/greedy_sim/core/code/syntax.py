"""A user's Python as a tree, even if it is broken."""

import ast
import re
import warnings
from functools import lru_cache

from greedy_sim.core.code.notebooks import without_magics


@lru_cache(maxsize=64)
def parse(text: str) -> ast.Module:
    """If the text is not Python, just its imports: the entry's own process reports why."""
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            return without_magics(text)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        imports = re.findall(r"^(?:import|from) .*", text, re.MULTILINE) if "\n" in text else []
        return ast.Module([node for line in imports for node in parse(line).body], [])


def imported_names(text: str) -> set[str]:
    """Every word of its import statements that could be the name of a file."""
    names = set[str]()
    for node in ast.walk(parse(text)):
        if isinstance(node, ast.Import | ast.ImportFrom):
            for dotted in [getattr(node, "module", None) or "", *(one.name for one in node.names)]:
                names.update(dotted.split("."))
    return names


def strings_in(text: str) -> set[str]:
    constants = (node.value for node in ast.walk(parse(text)) if isinstance(node, ast.Constant))
    return {value for value in constants if isinstance(value, str)}


def mentioned_names(text: str) -> set[str]:
    """Its imported names, and each part of each string that could be a path."""
    return imported_names(text).union(*(re.split(r"[/\\]", one) for one in strings_in(text)))
