"""Which names are archives'. Every entry's process asks, and most need no library to open one."""

import re

_ENDING = re.compile(r"\.(zip|tar\.gz|tgz)$", re.IGNORECASE)


def is_an_archive(name: str) -> bool:
    return bool(_ENDING.search(name))


def without_ending(name: str) -> str:
    return _ENDING.sub("", name) or name
