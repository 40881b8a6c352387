"""The store of what a run has worked out, from which it resumes and the next run reuses.

It has a line for each block and each table: a checksum, a key and plain data. A key covers all that
decides the result, except the files that code went on to use, which the data lists. A line only
points to its rows of games.csv and moves.csv, which wait in parts until the run is finished.
"""

import base64
import json
import os
import time
import zlib
from collections.abc import Callable, Iterable
from contextlib import ExitStack
from pathlib import Path
from typing import IO, Any

from greedy_sim.core.scoreboard import Tally
from greedy_sim.entries.answers import Answers, Tabled
from greedy_sim.files.text import replacing
from greedy_sim.tournaments.blocks import Outcome

KEPT = "reuse.log"
_JOURNAL, _PART = "journal{}.log", "{}{}.part"
_SYNC_SECONDS = 1.0

Places = dict[str, tuple[int, int, int]]
"""By file: where some rows start, their length and their checksum."""


def journal_files(folder: Path) -> list[Path]:
    """Those of an unfinished run, with any that an earlier release left."""
    tags, logs = ("", "-[0-9]*"), ("games", "moves", "moves-*")
    parts = [_PART.format(log, tag) for log in logs for tag in tags]
    return [path for name in [*map(_JOURNAL.format, tags), *parts] for path in folder.glob(name)]


class Store(ExitStack):
    def __init__(self, lines: Path, path_of: Callable[[str], Path], mode: str) -> None:
        """`path_of` says where the rows of a file are."""
        super().__init__()
        self._lines, self._path_of, self._mode = self._open(lines, mode), path_of, mode
        self._row_files: dict[str, IO[bytes]] = {}
        self._starts: dict[str, int] = {}  # Of each key's line.
        self._synced, end = time.monotonic(), 0
        self._lines.seek(0)
        for line in self._lines:
            if line != _signed(line[9:-1]):  # The run was cut off as it wrote this.
                break
            key, _, places = json.loads(line[9:])
            if self._read_rows(places) is not None:
                self._starts[key] = end
            end += len(line)
        if self._lines.writable():
            self._lines.truncate(end)

    @classmethod
    def of_a_run(cls, folder: Path, tag: str) -> "Store":
        """`tag` keeps it apart from an earlier release's."""

        def part(name: str) -> Path:
            return folder / _PART.format(Path(name).stem, tag)

        return cls(folder / _JOURNAL.format(tag), part, "a+b")

    @classmethod
    def kept_in(cls, folder: Path) -> "Store":
        """A finished run's, which is only read. Whatever is lost from it is just played again."""
        return cls(folder / KEPT, lambda name: folder / Path(name).name, "rb")

    def _open(self, path: Path, mode: str) -> IO[bytes]:
        is_missing = mode == "rb" and not path.is_file()
        return self.enter_context(open(os.devnull if is_missing else path, mode))

    def _rows(self, name: str) -> IO[bytes]:
        if name not in self._row_files:
            self._row_files[name] = self._open(self._path_of(name), self._mode)
        return self._row_files[name]

    def __contains__(self, key: str) -> bool:
        return key in self._starts

    def keys(self) -> frozenset[str]:
        return frozenset(self._starts)

    def outcome(self, key: str) -> Outcome:
        (tallies, failure, unrepeatable, used), places = self._get(key)
        tallies = [Tally(dict(endings), *rest) for endings, *rest in tallies]
        rows = self._read_rows(places) or {}
        return Outcome(tallies, failure and tuple(failure), unrepeatable, rows, used)

    def table(self, key: str) -> Tabled:
        (label, adapted, used, (facts, data), game_files), _ = self._get(key)
        return Tabled(label, adapted, used, Answers(facts, base64.b64decode(data)), game_files)

    def add_outcome(self, key: str, outcome: Outcome) -> None:
        tallies = [(list(endings.items()), *rest) for endings, *rest in outcome.tallies]
        places = {}
        for name, text in outcome.rows.items():
            places[name] = self._rows(name).seek(0, os.SEEK_END), len(text), zlib.crc32(text)
            self._rows(name).write(text)
        self._put(key, (tallies, outcome.failure, outcome.unrepeatable, outcome.used), places)

    def add_table(self, key: str, tabled: Tabled) -> None:
        answers = tabled.answers.facts, base64.b64encode(tabled.answers.data).decode()
        self._put(key, (*tabled[:3], answers, tabled.game_files), {})

    def checkpoint(self) -> None:
        """Hand what was added to the system, and about once a second to the disk."""
        is_due = time.monotonic() - self._synced >= _SYNC_SECONDS
        for file in *self._row_files.values(), self._lines:
            file.flush()
            if is_due:
                os.fsync(file.fileno())
        if is_due:
            self._synced = time.monotonic()

    def keep(self, folder: Path, keys: Iterable[str], headers: dict[str, bytes]) -> None:
        """For the next run. The keys are in the order that their rows were written out."""
        ends = {name: len(header) for name, header in headers.items()}
        with replacing(folder / KEPT) as file:
            for key in keys:
                value, places = self._get(key)
                for name, (_, size, checksum) in places.items():
                    places[name] = ends[name], size, checksum
                    ends[name] += size
                file.buffer.write(_line(key, value, places))

    def _get(self, key: str) -> tuple[Any, Places]:
        self._lines.seek(self._starts[key])
        _, value, places = json.loads(self._lines.readline()[9:])
        return value, places

    def _put(self, key: str, value: Any, places: Places) -> None:
        self._starts[key] = self._lines.seek(0, os.SEEK_END)
        self._lines.write(_line(key, value, places))

    def _read_rows(self, places: Places) -> dict[str, bytes] | None:
        """None if they were cut off, or their file has been saved again."""
        rows = {}
        for name, (start, size, checksum) in places.items():
            self._rows(name).seek(start)
            rows[name] = self._rows(name).read(size)
            if zlib.crc32(rows[name]) != checksum:
                return None
        return rows


def _line(key: str, value: Any, places: Places) -> bytes:
    return _signed(json.dumps([key, value, places], sort_keys=True).encode())


def _signed(text: bytes) -> bytes:
    return b"%08x %s\n" % (zlib.crc32(text), text)
