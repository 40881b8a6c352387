"""The record of finished blocks from which a run resumes.

One line a block, in schedule order, each with a checksum. The rows of games.csv and moves.csv
go to a second file, and a line holds the length and checksum of its own.
"""

import json
import os
import time
import zlib
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path

from greedy_sim.core.scoreboard import Tally
from greedy_sim.errors import GreedySimError
from greedy_sim.tournaments.blocks import Block, Outcome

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

    def replay(self, blocks: Iterator[Block]) -> Iterator[tuple[Block, Outcome]]:
        """Each finished block. A torn ending is cut off, and `blocks` is left at the next."""
        self._lines.seek(0)
        self._rows.seek(0)
        good_lines = good_rows = 0
        for line in self._lines:
            text = line[9:-1]
            if line != _signed(text):
                break
            place, tallies, failure, unrepeatable, stamps = json.loads(text)
            rows = {name: self._rows.read(size) for name, (size, _) in stamps.items()}
            if _stamps(rows) != stamps:
                break
            good_lines, good_rows = good_lines + len(line), self._rows.tell()
            if not (block := next((block for block in blocks if block.place == place), None)):
                name = Path(self._lines.name).name
                raise GreedySimError(f"{name} is not this run's; delete it to play from the start.")
            tallies = [Tally(dict(endings), rounds) for endings, rounds in tallies]
            yield block, Outcome(tallies, failure and tuple(failure), unrepeatable, rows)
        self._cut(good_lines, good_rows)

    def clear(self) -> None:
        self._cut(0, 0)
        os.fsync(self._lines.fileno())

    def _cut(self, lines: int, rows: int) -> None:
        for file, size in (self._lines, lines), (self._rows, rows):
            file.seek(size)
            file.truncate()

    def append(self, place: int, outcome: Outcome) -> None:
        self._rows.writelines(outcome.rows.values())
        tallies = [(list(tally.endings.items()), tally.rounds) for tally in outcome.tallies]
        line = place, tallies, outcome.failure, outcome.unrepeatable, _stamps(outcome.rows)
        self._lines.write(_signed(json.dumps(line).encode()))

    def checkpoint(self) -> None:
        """Hand what was appended to the system, and about once a second to the disk."""
        due = time.monotonic() - self._synced >= _SYNC_SECONDS
        for file in self._rows, self._lines:
            file.flush()
            if due:
                os.fsync(file.fileno())
        if due:
            self._synced = time.monotonic()


def _stamps(rows: dict[str, bytes]) -> dict[str, list[int]]:
    return {name: [len(text), zlib.crc32(text)] for name, text in rows.items()}


def _signed(text: bytes) -> bytes:
    return b"%08x %s\n" % (zlib.crc32(text), text)
