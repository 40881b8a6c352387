"""The record of finished blocks from which a run resumes.

One line a block, in schedule order, each with a checksum. The rows of games.csv go to a second
file, and a line holds the length and checksum of its own.
"""

import json
import os
import time
import zlib
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path

from greedy_sim.exact.solver import Chances
from greedy_sim.games.scoreboard import Tally
from greedy_sim.tournaments.blocks import Outcome

JOURNAL, ROWS = "journal.log", "games.part"
_SYNC_SECONDS = 1.0


class Journal(ExitStack):
    def __init__(self, folder: Path) -> None:
        super().__init__()
        self._lines = self.enter_context(open(folder / JOURNAL, "a+b"))  # noqa: SIM115
        self._rows = self.enter_context(open(folder / ROWS, "a+b"))  # noqa: SIM115
        self._synced = time.monotonic()

    def replay(self) -> Iterator[tuple[int, Outcome]]:
        """Each finished block's place and outcome. A torn or damaged ending is cut off."""
        self._lines.seek(0)
        self._rows.seek(0)
        good_lines = good_rows = 0
        for line in self._lines:
            text = line[9:-1]
            if line != _signed(text):
                break
            place, tally, exact, failure, size, checksum = json.loads(text)
            rows = self._rows.read(size)
            if (len(rows), zlib.crc32(rows)) != (size, checksum):
                break
            good_lines, good_rows = good_lines + len(line), good_rows + size
            pairing = exact and (Chances(*exact[0]), Chances(*exact[1]))
            yield place, Outcome(tally and Tally(*tally), pairing, failure and tuple(failure), rows)
        for file, size in (self._lines, good_lines), (self._rows, good_rows):
            file.seek(size)
            file.truncate()

    def append(self, place: int, outcome: Outcome) -> None:
        *result, rows = outcome
        self._rows.write(rows)
        self._lines.write(
            _signed(json.dumps([place, *result, len(rows), zlib.crc32(rows)]).encode())
        )

    def checkpoint(self) -> None:
        """Hand what was appended to the system, and about once a second to the disk."""
        due = time.monotonic() - self._synced >= _SYNC_SECONDS
        for file in self._rows, self._lines:
            file.flush()
            if due:
                os.fsync(file.fileno())
        if due:
            self._synced = time.monotonic()


def _signed(text: bytes) -> bytes:
    return b"%08x %s\n" % (zlib.crc32(text), text)
