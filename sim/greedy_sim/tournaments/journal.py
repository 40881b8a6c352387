"""The store of finished blocks, from which a run resumes.

Each has a line, with its key and a checksum. The rows of games.csv and moves.csv go to a second
file, and a line holds the length and checksum of its own.
"""

import json
import os
import time
import zlib
from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from greedy_sim.core.scoreboard import Tally
from greedy_sim.tournaments.blocks import Outcome

_LINES, _ROWS = "journal{}.log", "games{}.part"
_SYNC_SECONDS = 1.0


def journal_files(folder: Path) -> list[Path]:
    """This release's, and any that an earlier one left."""
    tags = "", "-[0-9]*"
    return [
        path for name in (_LINES, _ROWS) for tag in tags for path in folder.glob(name.format(tag))
    ]


class Journal(ExitStack):
    def __init__(self, folder: Path, tag: str) -> None:
        """`tag` keeps it apart from an earlier release's journal."""
        super().__init__()
        self._lines = self.enter_context(open(folder / _LINES.format(tag), "a+b"))  # noqa: SIM115
        self._rows = self.enter_context(open(folder / _ROWS.format(tag), "a+b"))  # noqa: SIM115
        self._synced = time.monotonic()
        self._starts: dict[str, tuple[int, int]] = {}  # By key: where it is in each file.
        self._ends = 0, 0
        self._has_read = True
        self._read_through()

    def _read_through(self) -> None:
        """A torn ending is cut off."""
        self._lines.seek(0)
        self._rows.seek(0)
        for line in self._lines:
            if line != _signed(text := line[9:-1]):
                break
            key, *_, stamps = json.loads(text)
            if _stamps({name: self._rows.read(n) for name, (n, _) in stamps.items()}) != stamps:
                break
            self._enter(key, len(line), stamps)
        for file, end in zip((self._lines, self._rows), self._ends, strict=True):
            file.truncate(end)

    def _enter(self, key: str, length: int, stamps: dict[str, list[int]]) -> None:
        self._starts[key] = lines, rows = self._ends
        self._ends = lines + length, rows + sum(size for size, _ in stamps.values())

    def keys(self) -> frozenset[str]:
        return frozenset(self._starts)

    def outcome(self, key: str) -> Outcome:
        self._has_read = True
        for file, start in zip((self._lines, self._rows), self._starts[key], strict=True):
            file.seek(start)
        _, tallies, failure, unrepeatable, used, stamps = json.loads(self._lines.readline()[9:])
        rows = {name: self._rows.read(size) for name, (size, _) in stamps.items()}
        return Outcome(tallies_from(tallies), failure and tuple(failure), unrepeatable, rows, used)

    def append(self, key: str, outcome: Outcome) -> None:
        tallies, stamps = tallies_to(outcome.tallies), _stamps(outcome.rows)
        fields = key, tallies, outcome.failure, outcome.unrepeatable, outcome.used, stamps
        line = _signed(json.dumps(fields).encode())
        if self._has_read:  # The system adds at the end anyway, but Python's buffer must know it.
            for file in self._lines, self._rows:
                file.seek(0, os.SEEK_END)
            self._has_read = False
        self._rows.writelines(outcome.rows.values())
        self._lines.write(line)
        self._enter(key, len(line), stamps)

    def checkpoint(self) -> None:
        """Hand what was appended to the system, and about once a second to the disk."""
        due = time.monotonic() - self._synced >= _SYNC_SECONDS
        for file in self._rows, self._lines:
            file.flush()
            if due:
                os.fsync(file.fileno())
        if due:
            self._synced = time.monotonic()


def tallies_to(tallies: Sequence[Tally]) -> list[Any]:
    """For JSON, whose keys cannot be numbers."""
    return [(list(endings.items()), *rest) for endings, *rest in tallies]


def tallies_from(stored: list[Any]) -> list[Tally]:
    return [Tally(dict(endings), *rest) for endings, *rest in stored]


def _stamps(rows: dict[str, bytes]) -> dict[str, list[int]]:
    return {name: [len(text), zlib.crc32(text)] for name, text in rows.items()}


def _signed(text: bytes) -> bytes:
    return b"%08x %s\n" % (zlib.crc32(text), text)
