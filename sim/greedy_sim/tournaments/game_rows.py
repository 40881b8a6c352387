"""The text of games.csv."""

import csv
import io
from collections.abc import Iterable, Sequence
from typing import Any

from greedy_sim.games.game import Game
from greedy_sim.games.scoreboard import Scoreboard

HOUSE = "house"
"""The opponent in a game that is played alone."""

COLUMNS = (
    *("game", "first_strategy", "second_strategy", "game_number"),
    *("winner", "rounds", "first_total", "second_total"),
)
_ROWS_AT_ONCE = 10_000
_READ_AS_MISSING = {"nan", "null", "n/a"}


def header(games: Sequence[Game[Any]]) -> bytes:
    return (
        _line([*COLUMNS, *(name for game in games for name in game.extra_columns)]).encode() + b"\n"
    )


def game_rows(game: Game[Any], labels: Sequence[str], first_game: int, board: Scoreboard) -> bytes:
    start = _line([game.name, *[*labels, HOUSE][:2]])
    winners = [*[*game.seats, HOUSE][:2], "unfinished"]
    text = io.BytesIO()
    for first in range(0, board.games, _ROWS_AT_ONCE):
        part = slice(first, first + _ROWS_AT_ONCE)
        figures = (column[part].tolist() for column in (board.winner, board.rounds, *board.totals))
        rows = [
            f"{start},{number},{winners[winner]},{rounds},{total},{other_total}"
            for number, (winner, rounds, total, other_total) in enumerate(
                zip(*figures, strict=True), first_game + first + 1
            )
        ]
        for name in game.extra_columns:
            cells = board.extra[name][part].tolist()
            rows = [f"{row},{_line([_cell(cell)])}" for row, cell in zip(rows, cells, strict=True)]
        text.write("\n".join([*rows, ""]).encode())
    return text.getvalue()


def _cell(value: object) -> object:
    """A word that pandas and spreadsheets will both keep as text."""
    if value in _READ_AS_MISSING:
        return str(value).capitalize()
    return f"'{value}" if str(value).startswith(("=", "+", "-", "@", "#")) else value


def _line(cells: Iterable[object]) -> str:
    text = io.StringIO()
    csv.writer(text, lineterminator="").writerow(cells)
    return text.getvalue()
