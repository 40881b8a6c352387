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
_READ_AS_MISSING = {"nan", "null", "n/a"}


def header(games: Sequence[Game[Any]]) -> bytes:
    return (
        _line([*COLUMNS, *(name for game in games for name in game.extra_columns)]).encode() + b"\n"
    )


def game_rows(game: Game[Any], labels: Sequence[str], first_game: int, board: Scoreboard) -> bytes:
    start = _line([game.name, *[*labels, HOUSE][:2]])
    winners = [*[*game.seats, HOUSE][:2], "unfinished"]
    extras = zip(*(board.extra[name].tolist() for name in game.extra_columns), strict=True)
    endings = ["," + _line(map(_cell, row)) for row in extras] or [""] * board.games
    figures = board.winner.tolist(), board.rounds.tolist(), *board.totals.tolist()
    rows = (
        f"{start},{number},{winners[winner]},{rounds},{first},{second}{ending}\n"
        for number, (ending, winner, rounds, first, second) in enumerate(
            zip(endings, *figures, strict=True), first_game + 1
        )
    )
    return "".join(rows).encode()


def _cell(value: object) -> object:
    """A word that pandas and spreadsheets will both keep as text."""
    if value in _READ_AS_MISSING:
        return str(value).capitalize()
    return f"'{value}" if str(value).startswith(("=", "+", "-", "@", "#")) else value


def _line(cells: Iterable[object]) -> str:
    text = io.StringIO()
    csv.writer(text, lineterminator="").writerow(cells)
    return text.getvalue()
