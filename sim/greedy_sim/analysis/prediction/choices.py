"""Reading a file of recorded choices, as `--record` or a researcher saved it."""

import warnings
from collections import defaultdict
from itertools import pairwise
from typing import NamedTuple

from greedy_sim.analysis.prediction.cells import player_name, round_readers, value_of
from greedy_sim.analysis.prediction.columns import Renames, open_sheet, unread_column
from greedy_sim.errors import BadInput
from greedy_sim.files.sheets import whole

MOST_MEGABYTES = 200


class Round(NamedTuple):
    choice: int
    opponent_choice: int = 0
    result: int = 0
    """1 if the person won, -1 if they lost, and 0 if neither was recorded."""


class Choices(NamedTuple):
    people: list[list[Round]]
    """Each person's rounds in order. The people are sorted, so the file's order changes nothing."""
    skipped_people: int
    skipped_rounds: int
    notes: list[str]
    """How anything was read that could have been read another way."""
    labels: list[str]
    """If there are more than two. A choice is then a place among them, counted from 1."""


class _Row(NamedTuple):
    number: int
    line: int
    round: Round | None
    """None for a missed trial."""
    rest: int
    """A hash of the cells that are not read, such as a game's number."""


def read_choices(name: str, text: str, renames: Renames = None, as_labels: bool = False) -> Choices:
    sheet, columns = open_sheet(name, text, renames)
    readers, labels, notes = round_readers(sheet, columns, as_labels)
    recorded: dict[str, list[_Row]] = defaultdict(list)
    skipped, unread = 0, [name for name in sheet.columns if name not in columns.values()]
    for row in sheet:
        given = {ours for ours, theirs in columns.items() if value_of(row.text(theirs))}
        if "choice" not in given:
            skipped += 1
            if "player" in columns and "player" not in given:
                continue
        rows = recorded[row.cell(columns["player"], player_name) if "player" in columns else ""]
        if "choice" in given or "round" in given:
            place = row.cell(columns["round"], whole) if "round" in columns else len(rows)
            cells = (row.cell(columns[k], read) if k in given else 0 for k, read in readers.items())
            rows.append(
                _Row(
                    place,
                    row.line,
                    Round(*cells) if "choice" in given else None,
                    hash(tuple(map(row.text, unread))),
                )
            )
    if len(sheet.header) == 1:  # There an empty cell is an empty line.
        skipped += sheet.gaps
    sittings = [_sittings(name, rows) for rows in recorded.values()]
    people = [[row.round for one in some for row in sorted(one) if row.round] for some in sittings]
    if not any(people):
        raise BadInput(f"{name} has a header but no choices.")
    if again := [some[1][0].line for some in sittings if len(some) > 1]:
        notes.append(
            f"Rounds start again for {len(again):,} of the people, first at line {min(again)}; "
            "each person's sittings are joined in the file's order."
        )
    if doubt := unread_column(sheet, columns):
        warnings.warn(doubt, stacklevel=1)
    elif len(recorded) > 1 and not skipped and all(len(rows) < 2 for rows in recorded.values()):
        warnings.warn(
            f"Nobody in {name} has more than one row, so there is nothing to predict from. If a "
            "row or a cell holds several rounds, give each choice a row of its own.",
            stacklevel=1,
        )
    return Choices(sorted(filter(None, people)), people.count([]), skipped, notes, labels)


def _sittings(name: str, rows: list[_Row]) -> list[list[_Row]]:
    """Rows may be in any order, so only a number that comes twice shows a new sitting."""
    starts, fell = [0], 0
    lines: dict[int, int] = {}  # Of this sitting's rounds.
    for index, row in enumerate(rows):
        before = rows[index - 1]
        follows_one_round = list(lines) == [row.number] and row.rest != before.rest
        if (index and row.number < before.number) or follows_one_round:
            fell = index
        if row.number in lines:
            repeats = [later.number in lines for later in rows[index + 1 : index + 2]]
            if fell <= starts[-1] or not (rows[fell].number <= min(lines) or any(repeats)):
                raise BadInput(
                    f"{name} line {row.line}: round {row.number} repeats line {lines[row.number]}; "
                    "give each person's sittings one after another, and name a column of people "
                    "with --column player=NAME."
                )
            starts.append(fell)
            lines = {earlier.number: earlier.line for earlier in rows[fell:index]}
        lines[row.number] = row.line
    return [rows[start:end] for start, end in pairwise([*starts, len(rows)])]
