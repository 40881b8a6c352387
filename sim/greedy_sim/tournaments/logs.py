"""The text of games.csv and moves.csv."""

import codecs
import csv
import io
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import TYPE_CHECKING, Any

import numpy as np

from greedy_sim.core.arrays import Array
from greedy_sim.core.game import ORDINALS, Game
from greedy_sim.core.playing import Step
from greedy_sim.core.scoreboard import UNFINISHED, Scoreboard
from greedy_sim.core.strategy import EXPECTED
from greedy_sim.files.text import AS_TEXT, inert, printable

if TYPE_CHECKING:
    import pandas as pd

GAMES, MOVES = "games.csv", "moves.csv"
HOUSE = "house"
"""The opponent in a game that is played alone."""
GAME_COLUMNS = (
    *("game", "first_strategy", "second_strategy", "game_number"),
    *("winner", "rounds", "first_total", "second_total"),
)
_BEFORE_FACTS, AFTER_FACTS = (
    ("game", "game_number", "round", "seat"),
    ("move", "strategy", "forecast", "change"),
)
_ROWS_AT_ONCE = 5_000
TEXT_COLUMNS = dict.fromkeys(
    ["word", "strategy", *(f"{seat}_strategy" for seat in ORDINALS)], "str"
)
"""A label or a word may look like a number."""
_READ_AS_MISSING = {"nan", "null", "n/a"}
_NOT_PLAINLY_TEXT = re.compile(r"(?i)|[\W\d].*|n/?a|nan|null|none|true|false|inf(inity)?")
_QUOTED = re.compile(rb'"(?:[^"]|"")*"')
_MARKED = re.compile(r"^\x01('(?=\s*[-=+@#]))?")  # With any guard against a spreadsheet.


@dataclass(frozen=True)
class Logs:
    """The columns of each file of rows that a run writes.

    Its games share games.csv. Each has a log of moves to itself, as their facts and moves differ.
    """

    columns: dict[str, list[str]]

    @classmethod
    def of(cls, game: Game, games: Sequence[Game], per_game: bool, per_move: bool) -> "Logs":
        """For one of a run's games."""
        seats = ORDINALS[: max(2, *(len(one.seats) for one in games))]
        more = [f"{seat}_{what}" for seat in seats[2:] for what in ("strategy", "total")]
        extra = [name for one in games for name in one.about.extra_columns]
        columns = {GAMES: [*GAME_COLUMNS, *extra, *more]} if per_game else {}
        if per_move:
            who = [f"{seat}_strategy" for seat in ORDINALS[: max(2, len(game.seats))]]
            facts = map(fact_column, game.asking.logged)
            names = ["game", "game_number", *who, "round", "seat", *facts, *AFTER_FACTS]
            columns[f"moves-{game.name}.csv" if games[1:] else MOVES] = names
        return cls(columns)

    @property
    def per_move(self) -> bool:
        return any(map(is_a_move_log, self.columns))

    def header(self, file: str) -> bytes:
        return f"{_line(self.columns[file])}\n".encode()

    def rows(
        self,
        game: Game,
        labels: Sequence[str],
        first_game: int,
        boards: Sequence[Scoreboard],
        steps: Sequence[Sequence[Step]],
    ) -> dict[str, bytes]:
        """Of one block, which was played in these batches."""
        who = zip(ORDINALS, [*labels, HOUSE][: max(2, len(labels))], strict=False)
        fixed = {"game": game.name} | {f"{seat}_strategy": label for seat, label in who}
        texts = {file: io.BytesIO() for file in self.columns}
        for batch, board in enumerate(boards):
            for file, text in texts.items():
                cells = _games(game, board) if file == GAMES else _moves(game, labels, steps[batch])
                cells["game_number"] = cells["game_number"] + first_game + 1
                text.writelines(_text(self.columns[file], fixed, cells))
            first_game += board.games
        return {file: text.getvalue() for file, text in texts.items()}


def is_a_move_log(name: str) -> bool:
    return bool(re.fullmatch(r"moves(-[\w.-]+)?\.csv", name))


def _games(game: Game, board: Scoreboard) -> dict[str, Array]:
    names = [*game.seats, HOUSE]
    winners = [_winner(ending, names) for ending in range(2 ** len(board.totals))]
    figures: Any = board.totals if game.ready().has_totals else ()
    if board.points is not None:
        figures = [_figures(points) for points in board.points]
    totals = zip(ORDINALS, figures, strict=False)
    return {
        "game_number": np.arange(board.games),
        "winner": np.array(winners, object)[board.ending],
        "rounds": board.rounds,
        **{f"{seat}_total": total for seat, total in totals},
        **{name: _cells(_not_missing(column.tolist())) for name, column in board.extra.items()},
    }


def _figures(figures: Array) -> Array:
    """Whole numbers have no decimal point, and what is unknown is blank."""
    values, places = np.unique(figures.round(9), return_inverse=True)
    cells = ["" if one != one else int(one) if one.is_integer() else one for one in values.tolist()]
    return np.array(cells, object)[places]


def _winner(ending: int, names: Sequence[str]) -> str:
    if ending == UNFINISHED:
        return "unfinished"
    return "draw" if ending.bit_count() > 1 else names[ending.bit_length() - 1]


def _moves(game: Game, labels: Sequence[str], steps: Sequence[Step]) -> dict[str, Array]:
    """Game by game, and each game's moves in order."""
    asking = game.asking
    names = ["game_number", "seat", "round", *map(fact_column, asking.logged), "move"]
    columns: dict[str, list[Any]] = {name: [] for name in names}
    for (seat, view, number), moves, _ in steps:
        where = view.games.tolist(), seat, np.broadcast_to(number, len(view)).tolist()
        values = *where, *asking.values(view, asking.logged), asking.move_names(view, moves)
        for column, value in zip(columns.values(), values, strict=True):
            column += value if type(value) is list else [value] * len(view)
    numbers, seats = (np.array(columns.pop(name), np.int64) for name in names[:2])
    cells = {
        "game_number": numbers,
        "seat": np.array(game.seats, object)[seats],
        "strategy": np.array([_line([label]) for label in labels], object)[seats],
        "forecast": _figures(np.concatenate([[], *_forecasts(game, steps)])),
        "change": _figures(np.concatenate([[], *(step.changes for step in steps)])),
        **{name: _cells(values) for name, values in columns.items()},
    }
    order = numbers.argsort(kind="stable")
    return {name: column[order] for name, column in cells.items()}


def _forecasts(game: Game, steps: Sequence[Step]) -> Iterator[Array]:
    """Where there are any, two seats choose in each round, so their steps come in pairs."""
    for number, (question, moves, _) in enumerate(steps):
        expected = vars(question.view).get(EXPECTED)
        if expected is None or not game.asking.chance_given:
            yield np.full(len(moves), np.nan)
        else:
            yield game.asking.chance_given(expected, steps[number ^ 1].moves)


def fact_column(fact: str) -> str:
    """A user's game may have a fact with the name of another column."""
    return f"position_{fact}" if fact in (*_BEFORE_FACTS, *AFTER_FACTS) else fact


def _text(
    columns: list[str], fixed: Mapping[str, str], cells: Mapping[str, Array]
) -> Iterator[bytes]:
    """Formatting whole rows from one template is several times faster than the csv module."""
    template = _line(
        "%s" if name in cells else fixed.get(name, "").replace("%", "%%") for name in columns
    )
    varying = [cells[name] for name in columns if name in cells]
    for start in range(0, len(varying[0]), _ROWS_AT_ONCE):
        rows = zip(
            *(column[start : start + _ROWS_AT_ONCE].tolist() for column in varying), strict=True
        )
        yield "".join(map(f"{template}\n".__mod__, rows)).encode()


def _not_missing(values: list[Any]) -> list[Any]:
    return [value.capitalize() if value in _READ_AS_MISSING else value for value in values]


def _cells(values: list[Any]) -> Array:
    numbers = int, float, bool
    return np.array(
        [v if type(v) in numbers else _cell(str(v), isinstance(v, str)) for v in values], object
    )


@lru_cache(maxsize=4096)
def _cell(text: str, is_text: bool) -> str:
    """No spreadsheet takes it for a formula. Text that could pass for anything else is quoted."""
    text = AS_TEXT + printable(text) if text.startswith("#") else inert(text, AS_TEXT)
    if is_text and _NOT_PLAINLY_TEXT.fullmatch(text):
        return '"{}"'.format(text.replace('"', '""'))
    return _line([text, ""])[:-1]


def read_moves(data: bytes) -> "pd.DataFrame":
    """pandas pays no heed to quotes, so a quoted cell gets a mark that keeps it text."""
    import pandas as pd

    def text(cell: Any) -> Any:
        return _MARKED.sub("", cell) if isinstance(cell, str) else cell

    marked = _QUOTED.sub(lambda cell: b'"\x01' + cell[0][1:], data.removeprefix(codecs.BOM_UTF8))
    moves = pd.read_csv(io.BytesIO(marked), dtype=TEXT_COLUMNS, low_memory=False)
    for name in moves.select_dtypes(exclude=["number", "bool"]):
        moves[name] = moves[name].map({cell: text(cell) for cell in moves[name].unique()})
    return moves.rename(columns=text)


def _line(cells: Iterable[object]) -> str:
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerow(cells)
    return text.getvalue()[:-1]
