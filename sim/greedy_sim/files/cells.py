"""Changing some cells of a CSV file, and no other byte of it."""

import codecs
import re
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from greedy_sim.errors import BadInput
from greedy_sim.files.text import decode, detected, read_bytes

_MOST_MEGABYTES = 50
# A byte-order mark is kept apart, so that it is written back just as it came.
_MARKS = {
    codecs.BOM_UTF8: "utf-8",
    codecs.BOM_UTF16_LE: "utf-16-le",
    codecs.BOM_UTF16_BE: "utf-16-be",
}


class Cell(NamedTuple):
    text: str
    start: int
    end: int


class Editable:
    """The csv module does not say where a cell lies, so it could not keep a file's own quoting."""

    def __init__(self, path: Path) -> None:
        data = read_bytes(path, _MOST_MEGABYTES)
        self._mark = next(filter(data.startswith, _MARKS), b"")
        self._encoding = _MARKS.get(self._mark) or detected(str(path), data).encoding
        data = data.removeprefix(self._mark)
        start = decode(str(path), data, self._encoding)[:10_000]
        self._text = data.decode(self._encoding, "surrogateescape")
        unquoted = re.sub(r'"[^"]*"', "", start).splitlines()
        heading = next((line for line in unquoted if len(re.findall("[,;\t]", line)) > 2), "")
        self.separator = max(",;\t", key=heading.count)
        self.rows: list[list[Cell]] = [[]]
        cell = re.compile(
            rf'( *"(?:[^"]|"")*" *|(?! *")[^{self.separator}\r\n]*)({self.separator}|\r\n|\r|\n|\Z)'
        )
        at, after = 0, "\n"
        while after:
            if not (found := cell.match(self._text, at)):
                raise BadInput(f"{path} row {len(self.rows)}: a quote is not closed properly.")
            text, after, at = found[1].strip(), found[2], found.end()
            text = text[1:-1].replace('""', '"').strip() if text.startswith('"') else text
            self.rows[-1].append(Cell(text, *found.span(1)))
            if after not in (self.separator, ""):
                self.rows.append([])

    def with_cells(self, changes: Mapping[Cell, str]) -> bytes:
        """The new texts hold no quote."""
        parts, at = [], 0
        for cell in sorted(changes, key=lambda cell: cell.start):
            text = changes[cell]
            parts += [self._text[at : cell.start], f'"{text}"' if self.separator in text else text]
            at = cell.end
        text = "".join([*parts, self._text[at:]])
        return self._mark + text.encode(self._encoding, "surrogateescape")
