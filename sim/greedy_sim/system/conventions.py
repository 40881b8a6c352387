"""Shells, streams and files on Linux and macOS."""

import os
from collections.abc import Sequence


def shell_command(words: Sequence[str]) -> str:
    """As this system's shell reads it."""
    import shlex

    return shlex.join(words)


def stream_encoding() -> str | None:
    """What the standard streams should use instead of Python's choice, if anything."""
    return None


def without_drive(path: str) -> str:
    """With no drive's colon, which could be taken for the one in `file.py:name`."""
    return path


def can_name_a_file(path: str) -> bool:
    """Whether a relative path, with / between its parts, could be an ordinary file's."""
    return True


def is_held_open(path: str | os.PathLike[str]) -> bool:
    """Whether another program has a file open, so that it cannot be replaced."""
    return False
