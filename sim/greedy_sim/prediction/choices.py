"""Reading a file of recorded choices."""

import re
from collections import defaultdict
from typing import NamedTuple

from greedy_sim.errors import BadInput
from greedy_sim.files.sheets import Sheet, plain, whole, yes_or_no

MOST_MEGABYTES = 200
COLUMNS = ("player", "round", "choice", "opponent_choice", "won")
_NO_VALUE = re.compile(r"#?n/a|nan|null|-?inf(inity)?|#[a-z/0]+[!?]")  # Left by a failed export.


class Round(NamedTuple):
    choice: int
    opponent_choice: int = 0
    result: int = 0
    """1 if the person won, -1 if they lost, and 0 if that was not recorded."""


def read_people(name: str, text: str) -> list[list[Round]]:
    """Each person's rounds in order. The people are sorted, so the file's order changes nothing."""
    sheet = Sheet(name, text, ["choice"])
    sheet.require_once(*COLUMNS)
    people: dict[str, dict[int, tuple[int, Round]]] = defaultdict(dict)
    for row in sheet:
        given = {column for column in COLUMNS if column in row.columns and row.text(column)}
        rounds = people[row.cell("player", player_name) if "player" in row.columns else ""]
        number = row.cell("round", whole) if "round" in row.columns else len(rounds)
        if number in rounds:
            raise row.error(
                f"round {number} repeats line {rounds[number][0]}; number a player's rounds "
                "straight through, or give each game its own player"
            )
        other = row.cell("opponent_choice", whole) if "opponent_choice" in given else 0
        result = 2 * row.cell("won", yes_or_no) - 1 if "won" in given else 0
        rounds[number] = row.line, Round(row.cell("choice", whole), other, result)
    if not people:
        raise BadInput(f"{name} has a header but no choices.")
    return sorted([rounds[number][1] for number in sorted(rounds)] for rounds in people.values())


def player_name(cell: str) -> str:
    """A spreadsheet may have turned some of player 1's rows into 1.0."""
    name = plain(cell).casefold()
    if not name or _NO_VALUE.fullmatch(name):
        raise ValueError("a player's name or number")
    whole_part, mark, decimals = name.replace(",", ".").partition(".")
    return whole_part if whole_part.isdecimal() and mark and not decimals.strip("0") else name
