"""A user's Python as text and as a tree, however it was saved and even if it is broken."""

import ast
import importlib.util
import re
import warnings
from functools import lru_cache

from greedy_sim.files.text import decode

_CODING_LINE = re.compile(r"\A((?:.*\n)?[ \t]*#.*?)coding[:=]")


def python_text(name: str, data: bytes) -> str:
    """Decoded as Python would, else as an editor might have saved it."""
    try:
        text = importlib.util.decode_source(data)
    except (SyntaxError, UnicodeError, LookupError):
        text = "\x00"
    if "\x00" in text:
        text = decode(name, data)
    return _CODING_LINE.sub(r"\1", text)  # From here on it is UTF-8, whatever it declared.


@lru_cache(maxsize=64)
def parse(text: str) -> ast.Module:
    """If the text is not Python, just its imports: the entry's own process reports why."""
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            return ast.parse(text)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        imports = re.findall(r"^(?:import|from) .*", text, re.MULTILINE) if "\n" in text else []
        return ast.Module([node for line in imports for node in parse(line).body], [])
