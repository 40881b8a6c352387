"""Keeping classmates' names out of what a student is told."""

import re
from collections import Counter
from collections.abc import Mapping
from posixpath import basename


def without_classmates(text: str, label: str, entry_of: Mapping[str, str]) -> str:
    """A reason may name another entry, such as one that this entry imports.

    A file's name that several entries share, such as strategy.py, names nobody.
    """
    mine = entry_of[label]
    files = Counter(basename(entry) for entry in set(entry_of.values()))
    own, others = {label, mine, basename(mine)}, set()
    for other, entry in entry_of.items():
        if entry != mine:
            others |= {other, entry}
            if entry.endswith((".py", ".ipynb")) and files[file := basename(entry)] == 1:
                others |= {file, f"'{file.removesuffix('.py')}'"}
    # A label such as 7 is also a line's number, or a score.
    others = {name for name in others - own if name in text and not name.isdigit()}
    if not others:
        return text
    names = "|".join(map(re.escape, sorted(filter(None, own | others), key=len, reverse=True)))
    return re.sub(
        rf"(?<!\w)({names})(?!\w)", lambda m: m[0] if m[0] in own else "another entry", text
    )
