"""Text in and out: any common encoding, and users' words kept harmless."""

import os
import re
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple, TextIO

from greedy_sim import system
from greedy_sim.errors import BadInput

MEGABYTE = 2**20
AS_TEXT = "'"
_FORMULA_STARTS = ("=", "+", "-", "@")
_NOT_TEXT = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"%PDF", b"{\\rtf")
_HIDDEN = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def read_bytes(path: str | Path, most_megabytes: int) -> bytes:
    try:
        check_size(str(path), os.stat(path).st_size, most_megabytes)
        data = bytearray()
        with open(path, "rb") as file:
            while more := file.read(MEGABYTE):  # A pipe has no size to check first.
                data += more
                check_size(str(path), len(data), most_megabytes)
    except FileNotFoundError:
        raise BadInput(f"There is no file {path}; check its name and folder.") from None
    except OSError as error:
        if os.path.isdir(path):
            raise BadInput(f"{path} is a folder; name a file.") from None
        _check_not_held(path)
        raise BadInput(f"{path} cannot be read: {error.strerror}.") from None
    return bytes(data)


def check_size(name: str, size: int, most_megabytes: int) -> None:
    if size > most_megabytes * MEGABYTE:
        raise BadInput(f"{name} is larger than the limit of {most_megabytes:,} MB.")


def read_text(path: str | Path, most_megabytes: int) -> str:
    return decode(str(path), read_bytes(path, most_megabytes))


def decode(name: str, data: bytes, encoding: str | None = None) -> str:
    """Text with plain newlines and no byte-order mark."""
    encoding = encoding or detected(name, data).encoding
    text = data.decode(encoding, errors="replace").rstrip("\x00\x1a")
    if data.startswith(_NOT_TEXT) or "\x00" in text:
        raise _not_text(name)
    return text.replace("\ufeff", "").replace("\r\n", "\n").replace("\r", "\n")


class Detected(NamedTuple):
    encoding: str
    confidence: float

    @property
    def is_unicode(self) -> bool:
        return self.encoding.lower().startswith(("ascii", "utf"))


def detected(name: str, data: bytes) -> Detected:
    import chardet

    found = chardet.detect(data, max_bytes=len(data) + 1)
    if not found["encoding"]:
        raise _not_text(name)
    return Detected(found["encoding"], found["confidence"])


def _not_text(name: str) -> BadInput:
    return BadInput(f"{name} is not a plain text file; save it as text or CSV, in UTF-8.")


def printable(text: str) -> str:
    """One line that cannot drive a terminal: control characters are spelled out."""
    return _HIDDEN.sub(lambda match: ascii(match[0])[1:-1], unicodedata.normalize("NFC", text))


def inert(text: str, guard: str = "./") -> str:
    """Text that no spreadsheet takes for a formula, and that cannot drive a terminal.

    The usual `guard` suits text that begins with a file's name. `AS_TEXT` suits any other.
    """
    text = printable(text)
    return guard + text if text.lstrip().startswith(_FORMULA_STARTS) else text


def check_folder(folder: Path) -> None:
    """BadInput unless files can go into `folder`, once it is made. Nothing is written."""
    nearest = next(filter(os.path.lexists, [folder, *folder.absolute().parents]), None)
    if not nearest:
        raise BadInput(f"There is no drive {folder.anchor}; choose another folder.")
    if not nearest.is_dir():
        raise BadInput(f"{nearest} is a file, where a folder is needed; choose another name.")
    if not os.access(nearest, os.W_OK):
        raise BadInput(f"The folder {nearest} cannot be written to; choose another.")


def check_ordinary(path: Path) -> None:
    """BadInput if writing there would replace a folder, a device, a pipe or a file in use."""
    if path.exists() and not path.is_file():
        kind = "a folder" if path.is_dir() else "not an ordinary file"
        raise BadInput(f"{path} is {kind}; name a file to write to.")
    _check_not_held(path)


def _check_not_held(path: str | Path) -> None:
    if system.is_held_open(path):
        raise BadInput(
            f"{path} is open in another program, such as Excel; close it there, and try again."
        ) from None


@contextmanager
def replacing(path: Path) -> Iterator[TextIO]:
    """Write a file that appears whole or not at all."""
    check_ordinary(path)
    path = path.resolve()  # Write through a link, rather than over it.
    draft = path.with_name(f".{path.name}.{os.getpid()}.draft")
    try:
        with open(draft, "w", encoding="utf-8", newline="") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        if path.exists():
            draft.chmod(path.stat().st_mode)
        for written in draft, path:  # Either may have been opened meanwhile.
            _check_not_held(written)
        draft.replace(path)
    finally:
        with suppress(OSError):
            draft.chmod(0o600)  # Windows will not delete a file that is read-only.
        draft.unlink(missing_ok=True)


def write_bytes(path: Path, data: bytes) -> None:
    with replacing(path) as file:
        file.buffer.write(data)
