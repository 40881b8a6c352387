"""Adding a person's rounds to a CSV file as they happen."""

import csv
import io
import os
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from greedy_sim.analysis.prediction.cells import player_name, value_of
from greedy_sim.analysis.prediction.choices import MOST_MEGABYTES
from greedy_sim.analysis.prediction.columns import COLUMNS
from greedy_sim.errors import BadInput, quote
from greedy_sim.files.sheets import Sheet
from greedy_sim.files.text import (
    AS_TEXT,
    check_folder,
    check_ordinary,
    decode,
    inert,
    read_bytes,
    replacing,
)

_HEADER = (*COLUMNS, "side", "money", "opponent", "rules")


class Recorder:
    """Each game is a new `player`, because predictors start every game from scratch."""

    def __init__(self, path: str, moves: Iterable[Any] = ()) -> None:
        """Without `moves`, the choices are bets."""
        self._path, self._labels = Path(path), {value_of(str(move)) for move in moves}
        self._player: int | None = None
        check_ordinary(self._path)
        check_folder(self._path.absolute().parent)
        if self._path.exists() and not os.access(self._path, os.W_OK):
            raise BadInput(f"{path} cannot be written to; choose another file.")
        self._read()

    def _read(self) -> tuple[bytes, str, int]:
        """The file's bytes, the text to go on from, and its highest player number."""
        name = str(self._path)
        data = read_bytes(name, MOST_MEGABYTES) if self._path.exists() else b""
        text = decode(name, data)
        if not text.strip():
            text = ",".join(_HEADER)
        try:
            self._sheet = Sheet(name, text, COLUMNS)
        except BadInput:
            raise BadInput(f"{name} is not a record of games; choose another file.") from None
        for choice in filter(None, (value_of(row.text("choice")) for row in self._sheet)):
            if not (choice in self._labels if self._labels else choice.isdecimal()):
                raise BadInput(
                    f"{name} is of another game, as it has {quote(choice)}; choose another file."
                )
        names = {row.cell("player", player_name) for row in self._sheet}
        highest = max((int(name) for name in names if name.isdecimal()), default=0)
        return data, text.removesuffix("\n") + "\n", highest

    def new_game(self) -> None:
        self._player = None

    def add(self, **cells: object) -> None:
        """The row is on the disk when this returns."""
        if self._player is None:  # Only now, in case another game has been recorded meanwhile.
            data, text, highest = self._read()
            self._player = highest + 1
            if text.encode() != data.replace(b"\r\n", b"\n").removeprefix(b"\xef\xbb\xbf"):
                self._path.parent.mkdir(parents=True, exist_ok=True)
                with replacing(self._path) as file:  # New, or not in a form to append to.
                    file.write(text)
        cells["player"] = self._player
        line = io.StringIO()
        writer = csv.writer(line, delimiter=self._sheet.separator, lineterminator="\n")
        row = (cells.get(column, "") for column in self._sheet.header)
        writer.writerow(inert(cell, AS_TEXT) if isinstance(cell, str) else cell for cell in row)
        check_ordinary(self._path)
        with open(self._path, "ab") as log:
            log.write(line.getvalue().encode())
            log.flush()
            os.fsync(log.fileno())
