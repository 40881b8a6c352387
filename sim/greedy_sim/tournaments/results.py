"""Reading a finished results folder."""

from __future__ import annotations

import os
import shlex
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar, get_type_hints

import numpy as np

from greedy_sim.errors import BadInput
from greedy_sim.files import sheets
from greedy_sim.files.text import encoding_of, read_text
from greedy_sim.games.arrays import Ints
from greedy_sim.games.game import MOST_ROUNDS
from greedy_sim.tournaments import folder as files
from greedy_sim.tournaments.game_rows import COLUMNS
from greedy_sim.tournaments.tables import Matchup, Standing, Verdict

if TYPE_CHECKING:
    import pandas as pd

Row = TypeVar("Row", Standing, Matchup, Verdict)

_MOST_MEGABYTES = 2_000
_GAMES_AT_ONCE = 500_000
_READERS: dict[type, Callable[[str], Any]] = {
    str: str,
    int: sheets.whole,
    bool: sheets.yes_or_no,
    float: lambda cell: float("inf") if cell.lower() == "inf" else sheets.number(cell),
}


@dataclass(frozen=True, eq=False)
class Results:
    """A tournament's tables, with the columns of the CSV files of the same names."""

    standings: pd.DataFrame
    matchups: pd.DataFrame
    entrants: pd.DataFrame
    games: pd.DataFrame | None
    """Only from a run with `per_game`."""
    seed: int
    notes: list[str]
    folder: Path | None


class Finished:
    """A folder whose run is complete. Each table is checked as it is read."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.run = files.read_run(folder)
        if not self.run["complete"]:
            raise BadInput(
                f"{folder} is unfinished; finish it with: greedy-sim tournament --resume "
                + shlex.quote(str(folder))
            )
        if not isinstance(self.run.get("rows"), dict):
            raise files.damaged(folder, f"{files.RUN} does not describe a finished run")

    def standings(self) -> list[Standing]:
        order = {game: number for number, game in enumerate(self.run["rules"])}
        rows = self._read(files.STANDINGS, Standing)
        return sorted(rows, key=lambda row: (order[row.game], row.place, row.strategy))

    def matchups(self) -> list[Matchup]:
        return self._read(files.MATCHUPS, Matchup)

    def verdicts(self) -> list[Verdict]:
        return self._read(files.ENTRANTS, Verdict)

    def games(self) -> Iterator[pd.DataFrame]:
        """games.csv a part at a time, as it can be larger than memory; nothing if not recorded."""
        import pandas as pd

        expected, path = self.run["rows"].get(files.GAMES), self.folder / files.GAMES
        if expected is None:
            return
        if not path.is_file():
            raise files.damaged(self.folder, f"{files.GAMES} is missing")
        with open(path, "rb") as file:
            start = file.read(4096)
        encoding = encoding_of(start)
        sheet = sheets.Sheet(str(path), start.decode(encoding, "ignore"), COLUMNS)
        kinds = dict.fromkeys(["first_strategy", "second_strategy", "word"], "str")
        kinds |= dict.fromkeys(["rounds", "first_total", "second_total"], "int64")
        try:
            with pd.read_csv(
                path, sep=sheet.separator, encoding=encoding, dtype=kinds, chunksize=_GAMES_AT_ONCE
            ) as parts:
                for part in parts:
                    expected -= len(part)
                    if not part["rounds"].between(1, MOST_ROUNDS).all():
                        raise ValueError
                    yield part
        except (ValueError, KeyError):
            raise files.damaged(self.folder, f"{files.GAMES} cannot be read") from None
        if expected:
            raise files.damaged(self.folder, f"{files.GAMES} has the wrong number of rows")

    def lengths(self) -> dict[str, Ints]:
        """For each game, how many of the recorded games had each length."""
        counts: dict[str, Ints] = {}
        for part in self.games():
            for game, rounds in part.groupby("game")["rounds"]:
                before = counts.get(str(game), np.zeros(0, np.int64))
                counts[str(game)] = np.bincount(rounds, minlength=len(before))
                counts[str(game)][: len(before)] += before
        return counts

    def _read(self, name: str, kind: type[Row]) -> list[Row]:
        path = self.folder / name
        if not path.is_file():
            raise files.damaged(self.folder, f"{name} is missing")
        readers = {column: _READERS[hint] for column, hint in get_type_hints(kind).items()}
        known = {(row.get("game"), row.get("strategy")) for row in self.run["entrants"]}
        rows = []
        for line in sheets.Sheet(str(path), read_text(path, _MOST_MEGABYTES), readers):
            row = kind._make(line.cell(column, read) for column, read in readers.items())
            if (row.game, row.strategy) not in known or not _adds_up(row):
                raise files.damaged(self.folder, f"{name} line {line.line} does not fit the run")
            rows.append(row)
        expected = self.run["rows"].get(name)
        if len(rows) != expected or max(Counter(rows).values(), default=1) > 1:
            raise files.damaged(self.folder, f"{name} should have {expected} different rows")
        return rows


def _adds_up(row: Standing | Matchup | Verdict) -> bool:
    if isinstance(row, Verdict):
        return row.status in ("ok", "disqualified")
    counted = row.games == row.wins + row.losses + row.unfinished
    return counted and 0 <= row.ci_low <= row.score <= row.ci_high <= 1


def read_results(folder: str | os.PathLike[str]) -> Results:
    """The tables of a finished results folder. BadInput if it is unfinished or damaged."""
    import pandas as pd

    finished = Finished(Path(folder))
    games = list(finished.games())
    return Results(
        pd.DataFrame(finished.standings()),
        pd.DataFrame(finished.matchups()),
        pd.DataFrame(finished.verdicts()),
        pd.concat(games) if games else None,
        finished.run["seed"],
        finished.run["notes"],
        finished.folder,
    )
