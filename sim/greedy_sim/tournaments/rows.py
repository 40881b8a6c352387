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
_ROWS_AT_ONCE = 5_000
TEXT_COLUMNS = dict.fromkeys(["word", *(f"{seat}_strategy" for seat in ORDINALS)], "str")
"""A label or a word may look like a number."""
_READ_AS_MISSING = {"nan", "null", "n/a"}
_NOT_PLAINLY_TEXT = re.compile(r"(?i)|[\W\d].*|n/?a|nan|null|none|true|false|inf(inity)?")
_QUOTED = re.compile(rb'"(?:[^"]|"")*"')
_MARKED = re.compile(r"^\x01('(?=\s*[-=+@#]))?")  # With any guard against a spreadsheet.


@dataclass(frozen=True)
class Logs:
    """The columns of each of the two files that a run writes. All its games share them."""

    columns: dict[str, list[str]]

    @classmethod
    def of(cls, games: Sequence[Game], per_game: bool, per_move: bool) -> "Logs":
        seats = ORDINALS[: max(2, *(len(game.seats) for game in games))]
        more = [f"{seat}_{what}" for seat in seats[2:] for what in ("strategy", "total")]
        extra = [name for game in games for name in game.about.extra_columns]
        facts = dict.fromkeys(_fact_column(name) for g in games for name in g.asking.logged)
        who = [f"{seat}_strategy" for seat in seats]
        columns = {
            GAMES: ([*GAME_COLUMNS, *extra, *more] if per_game else []),
            MOVES: (
                ["game", "game_number", *who, "round", "seat", *facts, "move"] if per_move else []
            ),
        }
        return cls({file: names for file, names in columns.items() if names})

    @property
    def per_move(self) -> bool:
        return MOVES in self.columns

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
                cells = _games(game, board) if file == GAMES else _moves(game, steps[batch])
                cells["game_number"] = cells["game_number"] + first_game + 1
                text.writelines(_text(self.columns[file], fixed, cells))
            first_game += board.games
        return {file: text.getvalue() for file, text in texts.items()}


def _games(game: Game, board: Scoreboard) -> dict[str, Array]:
    names = [*game.seats, HOUSE]
    winners = [_winner(ending, names) for ending in range(2 ** len(board.totals))]
    figures: Any = board.totals if game.ready().has_totals else ()
    if board.points is not None:
        figures = [_whole_if_so(points.round(9)) for points in board.points]
    totals = zip(ORDINALS, figures, strict=False)
    return {
        "game_number": np.arange(board.games),
        "winner": np.array(winners, object)[board.ending],
        "rounds": board.rounds,
        **{f"{seat}_total": total for seat, total in totals},
        **{name: _cells(_not_missing(column.tolist())) for name, column in board.extra.items()},
    }


def _whole_if_so(points: Array) -> Array:
    return np.array([int(one) if one.is_integer() else one for one in points.tolist()], object)


def _winner(ending: int, names: Sequence[str]) -> str:
    if ending == UNFINISHED:
        return "unfinished"
    return "draw" if ending.bit_count() > 1 else names[ending.bit_length() - 1]


def _moves(game: Game, steps: Sequence[Step]) -> dict[str, Array]:
    """Game by game, and each game's moves in order."""
    asking = game.asking
    names = ["game_number", "round", "seat", *map(_fact_column, asking.logged), "move"]
    columns: dict[str, list[Any]] = {name: [] for name in names}
    for (seat, view, number), moves in steps:
        rounds = np.broadcast_to(number, len(view)).tolist()
        facts = asking.values(view, asking.logged)
        values = (
            view.games.tolist(),
            rounds,
            game.seats[seat],
            *facts,
            asking.move_names(view, moves),
        )
        for column, value in zip(columns.values(), values, strict=True):
            column += value if type(value) is list else [value] * len(view)
    numbers = np.array(columns.pop("game_number"), np.int64)
    order = numbers.argsort(kind="stable")
    return {"game_number": numbers[order]} | {k: _cells(v)[order] for k, v in columns.items()}


def _fact_column(fact: str) -> str:
    """A user's game may have a fact with the name of another column."""
    return f"position_{fact}" if fact in ("game", "game_number", "round", "seat", "move") else fact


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
