"""Reading a finished results folder."""

from __future__ import annotations

import math
import os
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar, get_type_hints

import numpy as np

from greedy_sim.core.arrays import Ints
from greedy_sim.core.game import ORDINALS
from greedy_sim.core.match import MOST_ROUNDS
from greedy_sim.core.scoring import Scoring
from greedy_sim.errors import BadInput
from greedy_sim.files import sheets
from greedy_sim.files.notebook import as_html
from greedy_sim.files.text import detected, read_text
from greedy_sim.games.registry import find_game
from greedy_sim.system import shell_command
from greedy_sim.tournaments import folder as results_folder
from greedy_sim.tournaments.logs import (
    AFTER_FACTS,
    GAME_COLUMNS,
    GAMES,
    TEXT_COLUMNS,
    fact_column,
    is_a_move_log,
    read_moves,
)
from greedy_sim.tournaments.summaries import (
    Matchup,
    MoveShare,
    Standing,
    Verdict,
    columns_of,
    duels,
    pairings_won,
    records,
)

if TYPE_CHECKING:
    import pandas as pd

Row = TypeVar("Row", Standing, Matchup, Verdict, MoveShare)

_MOST_MEGABYTES = 2_000
_GAMES_AT_ONCE = 500_000
_NO_NUMBERS = "inf", "-inf", "nan", ""
_READERS: dict[type, Callable[[str], Any]] = {
    str: str,
    int: sheets.whole,
    bool: sheets.yes_or_no,
    float: lambda cell: (
        float(cell or "nan") if cell.lower() in _NO_NUMBERS else sheets.number(cell)
    ),
}


@dataclass(frozen=True, eq=False, repr=False)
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
    moves: pd.DataFrame | None = None
    """Only from a run with `per_move`."""
    move_shares: pd.DataFrame | None = None
    """Only from a repeated game."""

    def __repr__(self) -> str:
        standings = self.standings[["game", "place", "strategy", "score", "ci_low", "ci_high"]]
        return f"Results, with seed {self.seed}:\n{standings.to_string(index=False, max_rows=40)}"

    def _repr_html_(self) -> str:
        out = self.entrants[self.entrants.status != "ok"]
        tables = [self.standings, *([out] if not out.empty else [])]
        return as_html(f"Standings, with seed {self.seed}", *tables, notes=self.notes)


class Described(NamedTuple):
    """What a folder says of one of its games."""

    name: str
    rules: str
    seats: tuple[str, ...]
    round_name: str


class Finished:
    """A folder whose run is complete. Each table is checked as it is read."""

    def __init__(self, folder: Path, run: dict[str, Any] | None = None) -> None:
        """`run` is for one whose run.json is about to be written."""
        self.folder = folder
        self.run = (
            {**run, "format_version": results_folder.FORMAT_VERSION}
            if run
            else results_folder.read_run(folder)
        )
        if not self.run["complete"]:
            raise BadInput(
                f"{folder} is unfinished; finish it with: greedy-sim tournament --resume "
                + shell_command([str(folder)])
            )
        if not isinstance(self.run.get("rows"), dict):
            raise results_folder.damaged(
                folder, f"{results_folder.RUN} does not describe a finished run"
            )

    @property
    def rank_by(self) -> str:
        options = self.run.get("options")
        return str(options.get("rank_by", "score")) if isinstance(options, dict) else "score"

    @property
    def in_points(self) -> bool:
        games = [one for one in self.run.get("games", {}).values() if isinstance(one, dict)]
        return any(game.get("scoring", Scoring.WINS) != Scoring.WINS for game in games)

    def described(self) -> list[Described]:
        found = []
        for name, rules in self.run["rules"].items():
            try:
                if self.run["format_version"] == 1:  # Its games were all built in.
                    seats, unit = find_game(name).seats, find_game(name).about.round_name
                else:
                    seats, unit = (self.run["games"][name][key] for key in ("seats", "round_name"))
                found.append(Described(name, rules, tuple(seats), unit))
            except (KeyError, TypeError):
                raise results_folder.damaged(
                    self.folder, f"{results_folder.RUN} does not describe {name}"
                ) from None
        return found

    def standings(self) -> list[Standing]:
        order = {game: number for number, game in enumerate(self.run["rules"])}
        rows = self._read(results_folder.STANDINGS, Standing)
        if self.run["format_version"] == 1:
            rows = self._with_records(rows)
        return sorted(rows, key=lambda row: (order[row.game], row.place, row.strategy))

    def _with_records(self, rows: list[Standing]) -> list[Standing]:
        """Format 1 has no `pairings_won` or `worst_score`, but has all that they come from."""
        matchups, found = self.matchups(), []
        for game in self.described():
            met, seats = [row for row in matchups if row.game == game.name], len(game.seats)
            against, shares = duels(met, seats), records(met, seats)
            for row in (row for row in rows if row.game == game.name):
                # Only the opponent of --against meets itself, and it is ranked by that alone.
                label, scores = row.strategy, against[row.strategy]
                others = [label] if label in scores else scores
                worst = round(min(scores[other] for other in others), 12)
                won = pairings_won(shares, label, others)
                found.append(row._replace(pairings_won=won, worst_score=worst))
        return found

    def matchups(self) -> list[Matchup]:
        return self._read(results_folder.MATCHUPS, Matchup)

    def verdicts(self) -> list[Verdict]:
        return self._read(results_folder.ENTRANTS, Verdict)

    def move_shares(self) -> list[MoveShare]:
        name = results_folder.SHARES
        return self._read(name, MoveShare) if name in self.run["rows"] else []

    def games(self) -> Iterator[pd.DataFrame]:
        """games.csv a part at a time, as it can be larger than memory; nothing if not recorded."""
        import pandas as pd

        expected, path = self.run["rows"].get(GAMES), self.folder / GAMES
        if expected is None:
            return
        if not path.is_file():
            raise results_folder.damaged(self.folder, f"{GAMES} is missing")
        with open(path, "rb") as file:
            start = b"".join(file.readlines(4096))  # Whole lines, so that no letter is cut.
        encoding = detected(str(path), start).encoding
        encoding = "utf-8" if encoding == "ascii" else encoding  # The rest may not be ASCII.
        sheet = sheets.Sheet(str(path), start.decode(encoding, "ignore"), GAME_COLUMNS)
        kinds = TEXT_COLUMNS | {"rounds": "int64"}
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
            raise results_folder.damaged(self.folder, f"{GAMES} cannot be read") from None
        if expected:
            raise results_folder.damaged(self.folder, f"{GAMES} has the wrong number of rows")

    def moves(self) -> pd.DataFrame | None:
        import pandas as pd

        logs = [self._moves_in(name) for name in self.run["rows"] if is_a_move_log(name)]
        if not logs:
            return None
        moves = pd.concat(logs, ignore_index=True) if logs[1:] else logs[0]
        if logs[0].columns[-1] == "move":
            moves = self._with_movers(moves)
        return moves[[*moves.columns.drop(list(AFTER_FACTS)), *AFTER_FACTS]]

    def _moves_in(self, name: str) -> pd.DataFrame:
        try:
            moves = read_moves((self.folder / name).read_bytes())
        except (ValueError, OSError):
            raise results_folder.damaged(self.folder, f"{name} cannot be read") from None
        if len(moves) != self.run["rows"][name]:
            raise results_folder.damaged(self.folder, f"{name} has the wrong number of rows")
        if "move" not in moves or (moves.columns[-1] != "move" and {*AFTER_FACTS} - {*moves}):
            raise results_folder.damaged(self.folder, f"{name} has lost a column")
        return moves

    def _with_movers(self, moves: pd.DataFrame) -> pd.DataFrame:
        """An older log ends with the move. Who made it follows from the rest."""
        moves = moves.rename(columns={name: fact_column(name) for name in AFTER_FACTS[1:]})
        movers = np.empty(len(moves), object)
        for game in self.described():
            for seat, ordinal in zip(game.seats, ORDINALS, strict=False):
                own = (moves["game"].astype(str) == game.name) & (moves["seat"] == seat)
                movers[own] = moves[f"{ordinal}_strategy"][own]
        return moves.assign(strategy=movers, forecast=math.nan, change=math.nan)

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
            raise results_folder.damaged(self.folder, f"{name} is missing")
        hints = get_type_hints(kind)
        readers = {column: _READERS[hints[column]] for column in columns_of(kind, self.in_points)}
        for column in kind._field_defaults if self.run["format_version"] == 1 else ():
            readers.pop(column, None)
        known = {(row.get("game"), row.get("strategy")) for row in self.run["entrants"]}
        rows = []
        for line in sheets.Sheet(str(path), read_text(path, _MOST_MEGABYTES), readers):
            row = kind(**{column: line.cell(column, read) for column, read in readers.items()})
            if (row.game, row.strategy) not in known or not _adds_up(row):
                raise results_folder.damaged(
                    self.folder, f"{name} line {line.line} does not fit the run"
                )
            rows.append(row)
        expected = self.run["rows"].get(name)
        if len(rows) != expected or max(Counter(rows).values(), default=1) > 1:
            raise results_folder.damaged(
                self.folder, f"{name} should have {expected} different rows"
            )
        return rows


def _adds_up(row: Standing | Matchup | Verdict | MoveShare) -> bool:
    if isinstance(row, MoveShare):
        return 0 <= row.share <= 1
    if isinstance(row, Verdict):
        return row.status in ("ok", "disqualified")
    counted = row.games == row.wins + row.losses + row.unfinished + row.draws
    is_in_range = row.scoring != Scoring.WINS or 0 <= row.ci_low <= row.ci_high <= 1
    is_ordered = row.ci_low <= row.score <= row.ci_high or (
        math.isnan(row.score) and row.unfinished > 0
    )
    return counted and row.scoring in list(Scoring) and is_in_range and is_ordered


def read_results(folder: str | os.PathLike[str]) -> Results:
    """The tables of a finished results folder. BadInput if it is unfinished or damaged."""
    import pandas as pd

    finished = Finished(Path(folder))
    games = list(finished.games())
    return Results(
        pd.DataFrame(finished.standings())[columns_of(Standing, finished.in_points)],
        pd.DataFrame(finished.matchups())[columns_of(Matchup, finished.in_points)],
        pd.DataFrame(finished.verdicts()),
        pd.concat(games) if games else None,
        finished.run["seed"],
        finished.run["notes"],
        finished.folder,
        finished.moves(),
        pd.DataFrame(shares) if (shares := finished.move_shares()) else None,
    )
