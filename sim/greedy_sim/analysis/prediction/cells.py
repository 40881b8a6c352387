"""What the cells of a file of choices mean: numbers, labels, payoffs and missed trials."""

import re
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from functools import lru_cache
from typing import NamedTuple

from greedy_sim.errors import BadInput, listed, quote, some_of
from greedy_sim.files.sheets import Sheet, number, plain, whole, yes_or_no

MOST_LABELS = 16
_NO_VALUE = re.compile(r"#?n/a|nan|null|-?inf(inity)?|#[a-z/0]+[!?]")  # Left by a failed export.
_MISSED = re.compile(r"|[-.?]|<?#?n/?a>?|nan|null|none|miss(ed|ing)?|timed?.?out|no.?response")


@lru_cache(maxsize=4096)
def value_of(cell: str) -> str:
    """One spelling for each value, and "" for none."""
    with suppress(ValueError):
        return str(number(cell)).removesuffix(".0")
    return "" if _MISSED.fullmatch(word := plain(cell).casefold()) else word


class Readers(NamedTuple):
    of: dict[str, Callable[[str], int]]
    """For each field of a round."""
    labels: list[str]
    """If there are more than two. A choice is then a place among them, counted from 1."""
    notes: list[str]


def round_readers(sheet: Sheet, columns: dict[str, str], as_labels: bool) -> Readers:
    """How a field is read depends on all that its column holds."""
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
    if len(labels := _labels(seen["choice"], as_labels)) > MOST_LABELS:
        raise BadInput(
            f"The column {columns['choice']} has {len(labels):,} different labels, and the limit "
            f"is {MOST_LABELS}: {some_of([*map(quote, labels)], MOST_LABELS + 1)}."
        )
    # The two sides share their labels, even if one of them kept to fewer.
    shared = _labels(seen["choice"] + seen["opponent_choice"], as_labels)
    is_shared = len(shared) == 2 or seen["choice"].keys() & seen["opponent_choice"].keys()
    labels = shared if labels and is_shared and len(shared) <= MOST_LABELS else labels
    readers, notes = (_many_labels if labels[2:] else _parities)(columns, seen, labels, as_labels)
    has_ties = {"-1", "0"} <= seen["won"].keys()
    if has_ties:
        notes.append(f"In the column {columns['won']}, -1 is a loss, so 0 is neither won nor lost.")
    readers["won"] = lambda cell: _result(cell, has_ties)
    return Readers(readers, labels if labels[2:] else [], notes)


def _parities(
    columns: dict[str, str], seen: dict[str, Counter[str]], labels: list[str], as_labels: bool
) -> tuple[dict[str, Callable[[str], int]], list[str]]:
    readers: dict[str, Callable[[str], int]] = {}
    notes, theirs = [], seen["opponent_choice"]
    faced = labels if theirs.keys() <= {*labels} else _labels(theirs, as_labels, most=2)
    for ours, own in ("choice", labels), ("opponent_choice", faced if theirs else []):
        readers[ours] = _reader_of(own) if own else whole
        if own:
            codes = listed(f"{quote(label)} is {code}" for code, label in enumerate(own))
            notes.append(f"In the column {columns[ours]}, {codes}.")
    if not labels and not seen["choice"].keys() <= {"0", "1"}:
        notes.append(
            "The choices are numbers, so only whether each is odd or even is scored. To predict "
            "the numbers themselves, add --labels."
        )
    return readers, notes


def _many_labels(
    columns: dict[str, str], seen: dict[str, Counter[str]], labels: list[str], as_labels: bool
) -> tuple[dict[str, Callable[[str], int]], list[str]]:
    """The counts would show a label that is only a slip."""
    counts = listed(f"{quote(label)} ({seen['choice'][label]:,})" for label in labels)
    readers = dict.fromkeys(["choice", "opponent_choice"], _reader_of(labels, first=1))
    notes = [f"The labels in the column {columns['choice']} are {counts}."]
    if not {*_labels(seen["opponent_choice"], True)} <= {*labels}:
        readers["opponent_choice"] = lambda cell: 0
        notes.append(
            f"The column {columns['opponent_choice']} has other labels, so it is not used."
        )
    return readers, notes


@lru_cache(maxsize=4096)
def _is_sequence(cell: str) -> bool:
    """Such as HTTHT, 0 1 1 0 1 or 38172946, but not a round sum such as 10000."""
    words = re.findall(r"\w+", cell)
    steps = words[0] if len(words) == 1 else words
    is_long = len(steps) >= 8 and "".join(steps).isdecimal()
    is_spaced = len(words) >= 3 and all(len(word) == 1 for word in words)
    has_two_labels = len(steps) >= 5 and len({*steps}) <= 2
    return (is_long or is_spaced or has_two_labels) and not cell.endswith("000")


def _labels(seen: Counter[str], as_labels: bool, most: int | None = None) -> list[str]:
    """The commonest, in order, if the column holds words, or only 1 and -1."""
    if "-1" in seen and seen.keys() <= {"-1", "1"}:
        return ["-1", "1"]
    words = [word for word, _ in seen.most_common()]
    words = [word for word in words if as_labels or not re.fullmatch(r"[-+\d.,e ]*\d", word)]
    if sum(seen[word] for word in words) * 2 <= seen.total():
        return []
    words = [word for word in words if not _NO_VALUE.fullmatch(word)]
    # One that is another with a mark left on it is no label, so its line will be named.
    words = [w for w in words if w.strip(".,;:!*_") == w or w.strip(".,;:!*_") not in words][:most]
    return sorted(words, key=lambda word: (len(word) * word.isdecimal(), word))


def _reader_of(labels: list[str], first: int = 0) -> Callable[[str], int]:
    def read(cell: str) -> int:
        if value_of(cell) not in labels:
            raise ValueError(f"{', '.join(map(quote, labels))} or an empty cell for a missed trial")
        return first + labels.index(value_of(cell))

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
