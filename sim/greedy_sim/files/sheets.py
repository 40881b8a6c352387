"""CSV files as spreadsheets save them: any separator, decimal commas, titles, empty rows."""

import csv
import math
import re
import unicodedata
from collections.abc import Callable, Collection, Iterator
from functools import lru_cache
from itertools import chain, islice
from typing import TypeVar

from greedy_sim.errors import BadInput, quote

Value = TypeVar("Value")

FORMAT_VERSION = 1
"""Of every stored CSV file that has no `format_version` column."""
_SEPARATORS = ",;\t|"
_END = "\uffff"  # Follows the last line, where only an unclosed quote can swallow it.
_TITLE_LINES = 50
_YES = {"true", "yes", "y", "t", "wahr", "vrai", "verdadero", "verdadeiro", "vero", "waar"}
_NO = {"false", "no", "n", "f", "falsch", "faux", "falso", "onwaar"}
_GROUPED = re.compile(r"[1-9]\d{0,2}(?:([,.' ])\d{3})(?:\1\d{3})*(?:(?!\1)[.,]0+)?")


class NoHeader(BadInput):
    header: list[str]
    """The line that came closest to being one."""


class Sheet:
    """The rows under the first line that names all the `required` columns."""

    def __init__(self, name: str, text: str, required: Collection[str]) -> None:
        self.name = name
        self._text = text
        self._header_line, self.separator, self.header = self._find_header(required)
        self.line = self._header_line
        """The line of the row being read."""
        self.columns = {column: index for index, column in enumerate(self.header) if column}
        self.gaps = 0
        """The empty lines so far that lie between two rows."""
        self._row: list[str] = []
        self._versioned = "format_version" in self.columns

    def _find_header(self, required: Collection[str]) -> tuple[int, str, list[str]]:
        def likeness(names: list[str]) -> tuple[int, int]:
            return len({*names} & {*required}), sum(name[:1].isalpha() for name in names)

        closest: list[str] = []
        for number, line in enumerate(islice(_lines(self._text), _TITLE_LINES), 1):
            for separator in sorted(_SEPARATORS, key=line.count, reverse=True):
                cells = next(csv.reader([line[:10_000]], delimiter=separator), [])
                header = [column_name(cell) for cell in cells]
                if set(required) <= set(header):
                    return number, separator, header
                closest = max(closest, header, key=likeness)
        missing = ", ".join(column for column in required if column not in closest)
        error = NoHeader(f"{self.name} needs a header row with the column {missing}.")
        error.header = closest
        raise error

    def __iter__(self) -> Iterator["Sheet"]:
        """Step through the rows. Read each one's cells with `cell`."""
        lines = chain(islice(_lines(self._text), self._header_line, None), ["\n", _END])
        reader = csv.reader(lines, delimiter=self.separator, skipinitialspace=True)
        width, read, empty = len(self.header), 0, 0
        self.line, self.gaps = self._header_line, 0
        try:
            for row in reader:
                if row == [_END]:
                    return
                start, read = self._header_line + read + 1, reader.line_num
                if not "".join(row).strip():
                    empty += self.line > self._header_line
                    continue
                if _is_comment(row):
                    continue
                self.line, self.gaps = start, empty
                if row[-1].endswith(_END):
                    raise self.error("a quote is opened and never closed")
                self._row = row + [""] * (width - len(row))
                if "".join(row[width:]).strip():
                    raise self.error(f"it has {len(row)} cells, but the header has {width}")
                if (
                    column_name(row[0]) == self.header[0]
                    and [*map(column_name, row)] == self.header
                ):
                    continue  # A header again, where two files were joined.
                if self._versioned and self.cell("format_version", whole) > FORMAT_VERSION:
                    raise self.error("its format_version is too new; upgrade greedy-sim")
                yield self
        except csv.Error as error:
            raise self.error(f"the next row cannot be read ({error}); check its quotes") from None

    def require_once(self, *columns: str) -> None:
        for column in columns:
            if self.header.count(column) > 1:
                raise BadInput(f"{self.name} has two columns called {column}; remove one.")

    def text(self, column: str) -> str:
        return self._row[self.columns[column]].strip()

    def cell(self, column: str, read: Callable[[str], Value]) -> Value:
        """This row's cell, through a reader whose ValueError says what the cell should be."""
        try:
            return read(self.text(column))
        except ValueError as error:
            found = quote(self.text(column)) if self.text(column) else "an empty cell"
            raise BadInput(
                f"{self.name} line {self.line}, column {column}: expected {error}, not {found}."
            ) from None

    def error(self, problem: str) -> BadInput:
        return BadInput(f"{self.name} line {self.line}: {problem}.")


def _is_comment(row: list[str]) -> bool:
    return row[0].startswith("# ") and not "".join(row[1:]).strip()


def _lines(text: str) -> Iterator[str]:
    """Lazily, as a policy can have millions."""
    return (match[0] for match in re.finditer(r".*\n|.+", text))


@lru_cache(maxsize=1024)
def column_name(cell: str) -> str:
    return re.sub(r"[\s_-]+", "_", plain(cell).casefold())


def plain(cell: str) -> str:
    """A cell without the quotes, spaces and marks that spreadsheets put around a value."""
    cell = unicodedata.normalize("NFKC", cell).replace("\u200b", "").replace("\u2212", "-")
    return cell.replace("\u2019", "'").strip().removeprefix("=").strip("'\"").strip()


@lru_cache(maxsize=65_536)
def number(cell: str) -> float:
    text = plain(cell).replace(",", ".")
    try:
        value = float(text.removesuffix("%")) / (100 if text.endswith("%") else 1)
    except ValueError:
        value = math.nan
    if not math.isfinite(value):
        raise ValueError("a number")
    return value


@lru_cache(maxsize=65_536)
def whole(cell: str) -> int:
    """A count. `1,000` is a thousand, and `1.000` could be one or a thousand."""
    text = plain(cell)
    if grouped := _GROUPED.fullmatch(text):
        if re.fullmatch(r"\d+\.000", text):
            raise ValueError("a whole number without a dot, which could mark thousands or decimals")
        text = text.replace(grouped[1], "")
    try:
        value = number(text)
    except ValueError:
        value = math.nan
    if not (value.is_integer() and 0 <= value < 2**53):
        raise ValueError("a whole number, 0 or more")
    return int(value)


@lru_cache(maxsize=65_536)
def chance(cell: str) -> float:
    """A chance, where a yes is 1 and a no is 0."""
    word = plain(cell).casefold().removesuffix("()")
    if word in _YES | _NO:
        return float(word in _YES)
    try:
        if 0 <= number(cell) <= 1:
            return number(cell)
    except ValueError:
        pass
    raise ValueError("TRUE, FALSE or a chance from 0 to 1")


def yes_or_no(cell: str) -> bool:
    try:
        return {0.0: False, 1.0: True}[chance(cell)]
    except (ValueError, KeyError):
        raise ValueError("1, 0, TRUE or FALSE") from None
