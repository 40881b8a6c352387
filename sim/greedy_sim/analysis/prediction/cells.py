"""What the cells of a file of choices mean: numbers, labels, payoffs and missed trials."""

import re
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from functools import lru_cache

from greedy_sim.errors import BadInput, listed, quote
from greedy_sim.files.sheets import Sheet, number, plain, whole, yes_or_no

_NO_VALUE = re.compile(r"#?n/a|nan|null|-?inf(inity)?|#[a-z/0]+[!?]")  # Left by a failed export.
_MISSED = re.compile(r"|[-.?]|<?#?n/?a>?|nan|null|none|miss(ed|ing)?|timed?.?out|no.?response")


@lru_cache(maxsize=4096)
def value_of(cell: str) -> str:
    """One spelling for each value, and "" for none."""
    with suppress(ValueError):
        return str(number(cell)).removesuffix(".0")
    return "" if _MISSED.fullmatch(word := plain(cell).casefold()) else word


def round_readers(
    sheet: Sheet, columns: dict[str, str]
) -> tuple[dict[str, Callable[[str], int]], list[str]]:
    """A reader for each field of a round, which depends on all that its column holds."""
    cells = {ours: Counter[str]() for ours in ("choice", "opponent_choice", "won")}
    for row in sheet:
        for ours in cells.keys() & columns:
            if value_of(cell := row.text(columns[ours])):
                cells[ours][cell] += 1
    sequences = [cell for cell in cells["choice"].elements() if _is_sequence(cell)]
    if len(sequences) * 2 > cells["choice"].total():
        raise BadInput(
            f"{sheet.name} seems to have a whole sequence of choices in one cell, such as "
            f"{quote(sequences[0])}; give each choice a row of its own."
        )
    seen = {ours: Counter(map(value_of, some.elements())) for ours, some in cells.items()}
    readers: dict[str, Callable[[str], int]] = {}
    notes, both = [], seen["choice"] + seen["opponent_choice"]
    for ours in "choice", "opponent_choice":
        # The two sides share their labels, even if one of them kept to a single choice.
        labels = _two_labels(both if len(both) == 2 else seen[ours]) if seen[ours] else []
        readers[ours] = _reader_of(labels) if labels else whole
        if labels:
            codes = listed(f"{quote(label)} is {code}" for code, label in enumerate(labels))
            notes.append(f"In the column {columns[ours]}, {codes}.")
    has_ties = {"-1", "0"} <= seen["won"].keys()
    if has_ties:
        notes.append(f"In the column {columns['won']}, -1 is a loss, so 0 is neither won nor lost.")
    return readers | {"won": lambda cell: _result(cell, has_ties)}, notes


@lru_cache(maxsize=4096)
def _is_sequence(cell: str) -> bool:
    """Such as HTTHT, 0 1 1 0 1 or 38172946, but not a round sum such as 10000."""
    words = re.findall(r"\w+", cell)
    steps = words[0] if len(words) == 1 else words
    is_long = len(steps) >= 8 and "".join(steps).isdecimal()
    is_spaced = len(words) >= 3 and all(len(word) == 1 for word in words)
    has_two_labels = len(steps) >= 5 and len({*steps}) <= 2
    return (is_long or is_spaced or has_two_labels) and not cell.endswith("000")


def _two_labels(seen: Counter[str]) -> list[str]:
    """The commonest two, in order, if the column holds words, or only 1 and -1."""
    if "-1" in seen and seen.keys() <= {"-1", "1"}:
        return ["-1", "1"]
    words = [word for word, _ in seen.most_common() if not re.fullmatch(r"[-+\d.,e ]*\d", word)]
    if sum(seen[word] for word in words) * 2 <= seen.total():
        return []
    return sorted([word for word in words if not _NO_VALUE.fullmatch(word)][:2])


def _reader_of(labels: list[str]) -> Callable[[str], int]:
    def read(cell: str) -> int:
        if value_of(cell) not in labels:
            raise ValueError(f"{', '.join(map(quote, labels))} or an empty cell for a missed trial")
        return labels.index(value_of(cell))

    return read


def _result(cell: str, has_ties: bool) -> int:
    if (label := value_of(cell)) == "-1" or (label == "0" and has_ties):
        return int(label)
    try:
        return 2 * yes_or_no(cell) - 1
    except ValueError:
        raise ValueError("1 or TRUE for a win, or 0, -1 or FALSE for a loss") from None


def player_name(cell: str) -> str:
    """A spreadsheet may have turned some of player 1's rows into 1.0."""
    name = plain(cell).casefold()
    if not name or _NO_VALUE.fullmatch(name):
        raise ValueError("a player's name or number")
    whole_part, mark, decimals = name.replace(",", ".").partition(".")
    return whole_part if whole_part.isdecimal() and mark and not decimals.strip("0") else name
