"""Finding the counts and ranks that published word lists have beside their words."""

import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple, TypeVar

from greedy_sim.errors import BadInput, quote

Line = TypeVar("Line")
Lines = dict[int, str]
"""By line number."""

# Spaces come before commas, which may be within a count, as in "cat 1,234".
_SEPARATORS = "\t;| ,:"
_NUMBER = re.compile(
    r"""\s*("?)[-+(#'=]?[.,]?\d[\d.,'\u2019\s]*(e[-+]?\d+)?\s?%?[):]?\1[,;]?\s*""", re.IGNORECASE
)
_SEVERAL_WORDS = re.compile(r'\w[\s,;|"]+\w')
_MOST_HEADER_LINES = 50
_LINES_SAMPLED = 9


class Column(NamedTuple):
    place: int
    """Negative if it counts from the right, as the column after phrases must."""
    lacking: list[int]
    """The lines that have no number there."""


def without_numbers(name: str, lines: Lines) -> tuple[Lines, str]:
    """The lines without any column that is all numbers, or its header; and a sentence on that."""
    dropped, header = 0, list[str]()
    for separator in _SEPARATORS:
        rows = _split(lines, separator)
        whole = [one for one in _numeric(rows) if _lacks_only_a_header(one, rows, separator)]
        if whole:
            last = max((number for one in whole for number in one.lacking), default=0)
            dropped += len(whole)
            header += [line for number, line in lines.items() if number <= last]
            lines = {n: separator.join(_others(row, whole)) for n, row in rows.items() if n > last}
    said = [_dropped(name, dropped, header)] if dropped else []
    if dropped and lines and all(_SEVERAL_WORDS.search(line) for line in lines.values()):
        first = quote(next(iter(lines.values())))
        said.append(f"All the rest is played, such as {first}; remove any column of tags.")
    return lines, " ".join([*said, *_doubts(name, lines)])


def _split(lines: Lines, separator: str) -> dict[int, list[str]]:
    """Nothing unless a column of numbers is possible, so that a plain dictionary is read fast."""
    if not any(separator in line and re.search(r"\d", line) for line in _sample(lines)):
        return {}
    cell = r"\S+" if separator == " " else rf' *"[^"\t]*" *|[^{separator}]+'
    cells = re.compile(cell).findall
    return {number: cells(line) for number, line in lines.items()}


def _sample(lines: Mapping[int, Line]) -> list[Line]:
    return [*lines.values()][:: -max(1, len(lines) // _LINES_SAMPLED)]


def _numeric(rows: dict[int, list[str]]) -> Iterator[Column]:
    """The columns in which a typical row has numbers."""

    def numbers(row: list[str]) -> list[int]:
        return [i for i, cell in enumerate(row) if len(row) > 1 and _NUMBER.fullmatch(cell)]

    def column(index: int) -> Column:
        width = max(2, index + 1, -index)
        return Column(
            index,
            [n for n, row in rows.items() if len(row) < width or not _NUMBER.fullmatch(row[index])],
        )

    if sample := sorted(filter(numbers, _sample(rows)), key=lambda row: len(numbers(row))):
        typical = sample[(len(sample) - 1) // 2]
        for index in numbers(typical):
            nearer, further = sorted([index - len(typical), index], key=abs)
            found = column(nearer)
            if found.lacking:
                found = min(found, column(further), key=lambda one: len(one.lacking))
            yield found


def _lacks_only_a_header(column: Column, rows: dict[int, list[str]], separator: str) -> bool:
    """A space asks for more evidence, since "catch 22" may end a list of plain words."""
    last = max(column.lacking, default=0)
    header = [row for number, row in rows.items() if number <= last]
    body, names_columns = len(rows) - len(header), bool(header) and len(header[-1]) > 1
    # Of a header's lines, only a title may happen to have a number there.
    if len(header) > min(_MOST_HEADER_LINES, len(column.lacking) + names_columns):
        return False
    if len(header) > 1 and any(map(_NUMBER.fullmatch, header[-1])):  # It is a row with a gap.
        return False
    if separator in " :":
        return body > max(1, len(header) * (1 if names_columns else 4))
    return names_columns or body > len(header)


def _others(row: list[str], columns: list[Column]) -> list[str]:
    taken = {column.place % len(row) for column in columns}
    return [cell.removesuffix(":") for index, cell in enumerate(row) if index not in taken]


def _dropped(name: str, columns: int, header: list[str]) -> str:
    what = "a column of numbers was" if columns == 1 else f"{columns} columns of numbers were"
    above = f", with the header {quote(' / '.join(header))}" if header else ""
    return f"In {name}, {what} dropped{above}."


def _doubts(name: str, lines: Lines) -> list[str]:
    """Counts that stay in the words give them away, which must not happen in silence."""
    for separator in _SEPARATORS:
        for column in _numeric(_split(lines, separator)):
            if column.lacking and len(column.lacking) * 4 <= len(lines):
                gap = f"{name} line {column.lacking[0]} has no number where most lines have one"
                if separator in "\t;,":
                    raise BadInput(f"{gap}; add it, or remove the line.")
                return [f"{gap}, so their numbers stay in the words."]
    return []
