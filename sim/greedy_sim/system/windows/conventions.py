"""Shells, streams and files on Windows."""

import ctypes
import os
import re
import sys
import time
from collections.abc import Sequence

from greedy_sim.system.windows import api

assert sys.platform == "win32"

_TO_READ, _UNSHARED, _EXISTING = 0x80000000, 0, 3
_NO_HANDLE, _SHARING_VIOLATION = ctypes.c_void_p(-1).value, 32
_DEVICE = r"(con|prn|aux|nul|(com|lpt)[1-9¹²³]|conin\$|conout\$) *(\.|/|$)"


def shell_command(words: Sequence[str]) -> str:
    """For both PowerShell and Command Prompt where that can be, else for the one in use."""
    quoted = _for_command_prompt if "PROMPT" in os.environ else _for_powershell
    return " ".join(
        word if re.fullmatch(r"[\w+=:./\\-]+", word) else quoted(word) for word in words
    )


def _in_quotes(text: str) -> str:
    """Backslashes are special only before a quote."""
    return '"' + re.sub(r'(\\+)(?="|\Z)', r"\1\1", text).replace('"', '""') + '"'


def _for_command_prompt(word: str) -> str:
    """It fills in %NAME% even within quotes, but no variable is called "NAME" with its quotes."""
    return "%".join(map(_in_quotes, word.split("%") if word.count("%") > 1 else [word]))


def _for_powershell(word: str) -> str:
    """Double quotes do not stop it from filling in $name. It takes curly quotes for plain ones."""
    if re.search("[$`\u201c-\u201e]", word):
        return "'" + re.sub("['\u2018-\u201b]", r"\g<0>\g<0>", word) + "'"
    return _in_quotes(word)


def stream_encoding() -> str | None:
    """A pipe or a file would get the local code page, which lacks most of the world's names."""
    return None if os.environ.get("PYTHONIOENCODING") else "utf-8"


def without_drive(path: str) -> str:
    return re.sub(r"^(\\\\\?\\)?[A-Za-z]:(?=[\\/])", "", path)


def can_name_a_file(path: str) -> bool:
    return not re.search(rf'[\x00-\x1f<>:"|?*]|(^|/){_DEVICE}', path, re.IGNORECASE)


def is_held_open(path: str | os.PathLike[str]) -> bool:
    """For a second on end, as virus scanners hold a new file for a moment."""
    for _ in range(10):
        file = api.create_file(os.fspath(path), _TO_READ, _UNSHARED, None, _EXISTING, 0, None)
        if file != _NO_HANDLE:
            api.close_handle(file)
            return False
        if ctypes.get_last_error() != _SHARING_VIOLATION:
            return False
        time.sleep(0.1)
    return True
