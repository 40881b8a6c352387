"""Finding the words in a published list, which may have headers, counts, ranks and tags."""

import csv
import re
from collections.abc import Iterator, Mapping
from itertools import islice
from typing import NamedTuple, TypeVar

from greedy_sim.errors import BadInput, quote
from greedy_sim.files.sheets import column_name

Line = TypeVar("Line")
Lines = dict[int, str]
"""By line number."""

# Spaces come before commas, which may be within a count, as in "cat 1,234".
_SEPARATORS = "\t;| ,:"
_NUMBER = re.compile(
    r"""\s*("?)[-+(#'=]?[.,]?\d[\d.,'\u2019\s]*(e[-+]?\d+)?\s?%?[):]?\1[,;]?\s*""", re.IGNORECASE
)
_SEVERAL_WORDS = re.compile(r'\w[\s,;|"]+\w')
_HARD_SEPARATORS = "\t;,|"
_HEADINGS = re.compile(r"words?|lemmas?|terms?|tokens?|wort|mots?|palabras?|parola|woord|ord")
_OTHER_HEADINGS = {"pos", "tag", "tags", "class", "type", "category", "count", "rank", "frequency"}
_MOST_HEADER_LINES = 50
_LINES_SAMPLED = 9


class Column(NamedTuple):
    place: int
    """Negative if it counts from the right, as the column after phrases must."""
    lacking: list[int]
    """The lines that have no number there."""


def under_heading(name: str, lines: Lines) -> tuple[Lines, str] | None:
    """If a header says which column has the words: that column, and a sentence on the rest."""
    for number, line in islice(lines.items(), _MOST_HEADER_LINES):
        separator = " " if _is_spaced_header(line, lines) else max(_HARD_SEPARATORS, key=line.count)
        header = [column_name(cell) for cell in _cells(line, separator)]
        places = [place for place, cell in enumerate(header) if _HEADINGS.fullmatch(cell)]
        # Alone on its line, "word" may be the first of the words.
        is_a_table = name.lower().endswith((".csv", ".tsv")) or _starts_with_a_title(lines)
        stands_out = len(header) > 1 or (is_a_table and number == min(lines))
        if len(places) == 1 and stands_out and number < max(lines):
            rows = ((n, _cells(one, separator)) for n, one in lines.items() if n > number)
            words = {n: row[places[0]] for n, row in rows if len(row) > places[0]}
            return words, f"In {name}, only the words under the header {quote(line)} are played."
        if sum(map(bool, header)) > 1:  # Only titles may stand above a header.
            break
    return None


def _is_spaced_header(line: str, lines: Lines) -> bool:
    """Such as "word pos", where "word play" is a phrase."""
    cells = line.lower().split()
    names_columns = all(_HEADINGS.fullmatch(cell) or cell in _OTHER_HEADINGS for cell in cells)
    return (
        len(cells) > 1
        and names_columns
        and all(len(one.split()) == len(cells) for one in lines.values())
    )


def _starts_with_a_title(lines: Lines) -> bool:
    """Whether only the first line has capitals."""
    first, *rest = islice(lines.values(), _MOST_HEADER_LINES)
    return bool(rest) and first.istitle() and all(line.islower() for line in rest)


def _cells(line: str, separator: str) -> list[str]:
    if separator == " ":
        return line.split()
    if '"' not in line:
        return line.split(separator)
    return next(csv.reader([line[:10_000]], delimiter=separator, skipinitialspace=True))


def without_other_columns(name: str, lines: Lines) -> tuple[Lines, str]:
    """The lines without any column that is all numbers, or its header; and a sentence on that."""
    dropped, header = 0, list[str]()
    for separator in _SEPARATORS:
        rows = _split(lines, separator)
        whole = [one for one in _numeric(rows) if _lacks_only_a_header(one, rows, separator)]
        # A line such as "apple," is a word without its count, and no header.
        whole = [one for one in whole if not _ends_in_a_gap(one, lines, rows, separator)]
        if whole:
            last = max((number for one in whole for number in one.lacking), default=0)
            dropped += len(whole)
            header += [line for number, line in lines.items() if number <= last]
            lines = {n: separator.join(_others(row, whole)) for n, row in rows.items() if n > last}
    doubts = _doubts(name, lines)
    _require_no_tags(name, lines, has_counts=bool(dropped))
    said = [_dropped(name, dropped, header)] if dropped else []
    if dropped and lines and all(_SEVERAL_WORDS.search(line) for line in lines.values()):
        first = quote(next(iter(lines.values())))
        said.append(f"All the rest is played, such as {first}; remove any column of tags.")
    return lines, " ".join([*said, *doubts])


def _require_no_tags(name: str, lines: Lines, has_counts: bool) -> None:
    """Columns of text are a grid of words, unless they repeat, or have counts or a header."""
    for separator in _HARD_SEPARATORS:
        if len(lines) < 2 or not all(separator in line.strip(separator) for line in lines.values()):
            continue
        rows = [_cells(line.strip(separator), separator) for line in lines.values()]
        repeats = any(2 * len(set(column)) <= len(rows) for column in zip(*rows, strict=False))
        if len(set(map(len, rows))) == 1 and (repeats or has_counts or _starts_with_a_title(lines)):
            raise BadInput(
                f"{name} seems to have tags beside its words, as in {quote(lines[max(lines)])}; "
                "keep only the words, or head their column with `word`."
            )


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


def _ends_in_a_gap(
    column: Column, lines: Lines, rows: dict[int, list[str]], separator: str
) -> bool:
    last = max(column.lacking, default=0)
    return bool(last) and len(rows[last]) == 1 and lines[last].endswith(separator)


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
            are_gaps = all(lines[number].endswith(separator) for number in column.lacking)
            if column.lacking and (are_gaps or len(column.lacking) * 4 <= len(lines)):
                gap = f"{name} line {column.lacking[0]} has no number where most lines have one"
                if separator in "\t;,":
                    raise BadInput(f"{gap}; add it, or remove the line.")
                return [f"{gap}, so their numbers stay in the words."]
    return []
