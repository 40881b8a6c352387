"""Files in a zip or a .tar.gz, which can be read from any process. Nothing is extracted."""

import gzip
import io
import tarfile
import zipfile
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cached_property, partial
from typing import IO, Any, NamedTuple

from greedy_sim.errors import BadInput
from greedy_sim.files.text import MEGABYTE, check_size

_MOST_UNPACKED_MEGABYTES = 1_000
_SAYS_UTF_8 = 0x800
_GZIP_START = b"\x1f\x8b"
_MOST_LISTED = 200_000  # With the clutter, which a reader does not count.
_MOST_KEPT_BYTES = 200 * MEGABYTE


class Member(NamedTuple):
    name: str | bytes
    """Bytes, if the archive does not say how they are encoded. A folder's ends in /."""
    read: Callable[[str, int], bytes]
    """It takes a name for its errors, and a limit in megabytes."""


def archive(name: str, source: str | Callable[[], bytes]) -> "Archive":
    """`source` is a path, or for an archive inside another, a function that reads it."""
    return (_Zip if name.lower().endswith(".zip") else _Tar)(name, source)


class Archive(ABC):
    def __init__(self, name: str, source: str | Callable[[], bytes]) -> None:
        self.name, self._source = name, source

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.name, self._source)

    @abstractmethod
    def members(self) -> Iterator[Member]: ...

    @cached_property
    def _content(self) -> str | bytes:
        return self._source if isinstance(self._source, str) else self._source()


@contextmanager
def _failing_as(message: str) -> Iterator[None]:
    try:
        yield
    except BadInput:
        raise
    except Exception:  # The libraries let through the errors of every codec and decompressor.
        raise BadInput(message) from None


class _Zip(Archive):
    @cached_property
    def _zip(self) -> zipfile.ZipFile:
        content = self._content
        with _failing_as(f"{self.name} cannot be opened as a zip; make it again."):
            return zipfile.ZipFile(content if isinstance(content, str) else io.BytesIO(content))

    def members(self) -> Iterator[Member]:
        for number, info in enumerate(self._zip.infolist()):
            # `filename` will not do: on Windows, each byte that could be a backslash is changed.
            is_known = info.flag_bits & _SAYS_UTF_8 or info.orig_filename.isascii()
            name = info.filename if is_known else info.orig_filename.encode("cp437")
            yield Member(name, partial(self._read, number))

    def _read(self, number: int, name: str, most_megabytes: int) -> bytes:
        info = self._zip.infolist()[number]
        check_size(name, info.file_size, most_megabytes)
        with _failing_as(f"{name} is damaged or locked in {self.name}."):
            return self._zip.read(info)


class _Tar(Archive):
    """It has no index, so reaching a file means unpacking all that lies before it."""

    @cached_property
    def _kept(self) -> dict[int, bytes]:
        """By offset: files met while listing, to spare a class a pass for each student."""
        return {}

    @contextmanager
    def _unpacked(self) -> Iterator[IO[bytes] | gzip.GzipFile]:
        """`tar cf work.tar.gz` compresses nothing, so the name is not trusted."""
        content = self._content
        with open(content, "rb") if isinstance(content, str) else io.BytesIO(content) as file:
            is_compressed = file.read(len(_GZIP_START)) == _GZIP_START
            file.seek(0)
            yield gzip.GzipFile(fileobj=file) if is_compressed else file

    def members(self) -> Iterator[Member]:
        room = _MOST_KEPT_BYTES if isinstance(self._source, str) else 0
        reads: dict[str, Callable[[str, int], bytes]] = {}
        broken = f"{self.name} cannot be opened as a .tar.gz; make it again."
        with _failing_as(broken), self._unpacked() as file:
            capped: Any = _Capped(self.name, file)
            with tarfile.open(fileobj=capped, mode="r:", encoding="utf-8") as tar:
                for number, info in enumerate(tar):
                    capped.header_bytes = 0
                    if number == _MOST_LISTED:
                        raise BadInput(f"{self.name} holds more than {_MOST_LISTED:,} files.")
                    read: Callable[[str, int], bytes] = self._refuse
                    if info.isfile() and not info.issparse():
                        read = reads[info.name] = partial(self._read, info.offset_data, info.size)
                        if 0 <= info.size <= room:
                            room -= info.size
                            self._kept[info.offset_data] = capped.take(info.size)
                    elif info.islnk():  # A second name for an earlier file.
                        read = reads.get(info.linkname, read)
                    name = info.name + "/" * info.isdir()
                    raw = name.encode(errors="surrogateescape")
                    yield Member(name if name == raw.decode(errors="replace") else raw, read)
            # The checksum is at the very end, and tarfile stops in silence at a bad header.
            while rest := capped.take(MEGABYTE):
                if rest.strip(b"\0"):
                    raise tarfile.ReadError

    def _read(self, offset: int, size: int, name: str, most_megabytes: int) -> bytes:
        check_size(name, size, most_megabytes)
        if offset in self._kept:
            return self._kept[offset]
        with _failing_as(f"{name} is damaged in {self.name}."), self._unpacked() as file:
            file.seek(offset)
            if len(data := file.read(size)) != size:
                raise EOFError
            return data

    def _refuse(self, name: str, most_megabytes: int) -> bytes:
        raise BadInput(f"{name} is a link or a special file in {self.name}; pack the file itself.")


class _Capped:
    """A file that a small archive cannot make us unpack for ever, or hold in memory."""

    def __init__(self, name: str, file: IO[bytes] | gzip.GzipFile) -> None:
        self._name, self._file, self.tell = f"{name}, when unpacked,", file, file.tell
        self.header_bytes = 0
        """Read for the next member. Some Pythons read a long header in pieces."""

    def read(self, size: int) -> bytes:
        """tarfile asks only for headers, but for as much as one claims to hold."""
        self.header_bytes += size
        if size < 0 or self.header_bytes > MEGABYTE:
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
