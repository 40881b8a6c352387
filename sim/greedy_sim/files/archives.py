"""Unpacking a zip or a .tar.gz. Its members get numbers for names, so none can land elsewhere."""

import errno
import gzip
import re
import shutil
import tarfile
import weakref
import zipfile
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import IO, Any, NamedTuple

from greedy_sim.errors import BadInput
from greedy_sim.files.scratch import new_folder
from greedy_sim.files.text import MEGABYTE, check_size

_ENDING = re.compile(r"\.(zip|tar\.gz|tgz)$", re.IGNORECASE)
_MOST_UNPACKED_MEGABYTES = 1_000
_MOST_LISTED = 200_000  # With the clutter, which a reader does not count.
_SAYS_UTF_8 = 0x800
_GZIP_START = b"\x1f\x8b"


def is_an_archive(name: str) -> bool:
    return bool(_ENDING.search(name))


def without_ending(name: str) -> str:
    return _ENDING.sub("", name) or name


class Member(NamedTuple):
    name: str | bytes
    """Bytes, if the archive does not say how they are encoded. A folder's ends in /."""
    read: Callable[[str, int], bytes]
    """It takes a name for its errors, and a limit in megabytes."""


def members_of(name: str, file: IO[bytes], is_wanted: Callable[[str], bool]) -> list[Member]:
    """Only those whose names are wanted are unpacked."""
    is_a_zip = name.lower().endswith(".zip")
    archive = _Unpacked(name, is_wanted)
    try:
        return list(archive.from_zip(file) if is_a_zip else archive.from_tar(file))
    except BadInput:
        raise
    except Exception as error:  # The libraries let through the errors of every decompressor.
        _raise_if_ours(error)
        kind = "zip" if is_a_zip else ".tar.gz"
        raise BadInput(f"{name} cannot be opened as a {kind}; make it again.") from None


def _raise_if_ours(error: Exception) -> None:
    """A full disk is no fault of an archive."""
    if isinstance(error, OSError) and error.errno == errno.ENOSPC:
        raise error


class _Unpacked:
    """Its files last as long as any member does."""

    def __init__(self, name: str, is_wanted: Callable[[str], bool]) -> None:
        self._name, self._is_wanted, self._count, self._size = name, is_wanted, 0, 0
        self._folder, remove = new_folder()
        weakref.finalize(self, remove)

    def from_zip(self, file: IO[bytes]) -> Iterator[Member]:
        with zipfile.ZipFile(file) as zipped:
            for info in zipped.infolist():
                # `filename` will not do: on Windows, a byte that may be a backslash is changed.
                is_known = info.flag_bits & _SAYS_UTF_8 or info.orig_filename.isascii()
                name = info.filename if is_known else info.orig_filename.encode("cp437")
                try:
                    read = self._keep(info.filename, info.file_size, partial(zipped.open, info))
                except BadInput:
                    raise
                except Exception as error:
                    _raise_if_ours(error)
                    read = partial(_refuse, f"is damaged or locked in {self._name}")
                yield Member(name, read)

    def from_tar(self, file: IO[bytes]) -> Iterator[Member]:
        is_compressed = file.read(len(_GZIP_START)) == _GZIP_START  # Whatever its name says.
        file.seek(0)
        capped: Any = _Capped(self._name, gzip.GzipFile(fileobj=file) if is_compressed else file)
        special = f"is a link or a special file in {self._name}; pack the file itself"
        reads: dict[str, Callable[[str, int], bytes]] = {}
        with tarfile.open(fileobj=capped, mode="r:", encoding="utf-8") as tar:
            for info in tar:
                read: Callable[[str, int], bytes] = partial(_refuse, special)
                if info.isfile() and not info.issparse():
                    capped.allowed = info.size + MEGABYTE
                    read = reads[info.name] = self._keep(
                        info.name, info.size, partial(tar.extractfile, info)
                    )
                else:
                    self._add_up(0)
                    if info.islnk():  # A second name for an earlier file.
                        read = reads.get(info.linkname, read)
                capped.allowed = MEGABYTE
                name = info.name + ("/" if info.isdir() else "")
                raw = name.encode(errors="surrogateescape")
                yield Member(name if name == raw.decode(errors="replace") else raw, read)
        # The checksum is at the very end, and tarfile stops in silence at a bad header.
        while rest := capped.take(MEGABYTE):
            if rest.strip(b"\0"):
                raise tarfile.ReadError

    def _add_up(self, size: int) -> None:
        self._count, self._size = self._count + 1, self._size + size
        if self._count > _MOST_LISTED:
            raise BadInput(f"{self._name} holds more than {_MOST_LISTED:,} files.")
        check_size(f"{self._name}, when unpacked,", self._size, _MOST_UNPACKED_MEGABYTES)

    def _keep(
        self, name: str, size: int, open_it: Callable[[], Any]
    ) -> Callable[[str, int], bytes]:
        is_wanted = self._is_wanted(name)
        self._add_up(size if is_wanted else 0)
        place = self._folder / str(self._count)
        if not is_wanted:
            return partial(_refuse, f"was not unpacked from {self._name}")
        with open_it() as member, open(place, "wb") as file:
            shutil.copyfileobj(member, file)
        return partial(self._read, place)

    def _read(self, place: Path, name: str, most_megabytes: int) -> bytes:
        check_size(name, place.stat().st_size, most_megabytes)
        return place.read_bytes()


def _refuse(why: str, name: str, most_megabytes: int) -> bytes:
    raise BadInput(f"{name} {why}.")


class _Capped:
    """A file that a small archive cannot make us unpack for ever, or hold in memory."""

    def __init__(self, name: str, file: IO[bytes] | gzip.GzipFile) -> None:
        self._name, self._file, self.tell = f"{name}, when unpacked,", file, file.tell
        self.allowed = MEGABYTE
        """Bytes for the next member. tarfile reads as much as a header claims to hold."""

    def read(self, size: int) -> bytes:
        self.allowed -= size
        if size < 0 or self.allowed < 0:
            raise tarfile.ReadError
        return self.take(size)

    def take(self, size: int) -> bytes:
        data = self._file.read(size)
        check_size(self._name, self.tell(), _MOST_UNPACKED_MEGABYTES)
        return data

    def seek(self, offset: int) -> int:
        check_size(self._name, offset, _MOST_UNPACKED_MEGABYTES)
        if offset < self.tell():  # A negative size would lead round in a circle.
            raise tarfile.ReadError
        return self._file.seek(offset)
