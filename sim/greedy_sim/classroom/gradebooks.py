"""A course's own file of grades: Canvas's gradebook export, or Moodle's grading worksheet."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from greedy_sim.classroom.marks import spelled
from greedy_sim.errors import BadInput, choices, listed, quote
from greedy_sim.files.cells import Cell, Editable
from greedy_sim.files.sheets import number, plain

_ASSIGNMENT = re.compile(r"(.*?)\s*\((\d+)\)", re.DOTALL)
_PARTICIPANT = re.compile(r"\D+(\d+)")
_NUMBER = re.compile(r"-?\d+([.,]\d+)?")
_HEADER_ROWS = 10


class Marked(NamedTuple):
    """An entrant that came from a course's export."""

    label: str
    student_id: str
    system: str
    team: bool
    points: float | None


class _Line(NamedTuple):
    student_id: str
    name: str
    grade: Cell


class Gradebook:
    def __init__(self, path: Path, assignment: str | None) -> None:
        self._path, self._file = path, Editable(path)
        rows = [row for row in self._file.rows if any(cell.text for cell in row)]
        for top, row in enumerate(rows[:_HEADER_ROWS]):
            self._header, self._rows = [cell.text for cell in row], rows[top + 1 :]
            if (
                len(row) > 3
                and self._rows
                and all(_PARTICIPANT.fullmatch(one[0].text) for one in self._rows)
            ):
                self.system, (self._lines, self._most) = "Moodle", self._moodle(assignment)
                return
            if "ID" in self._header and len(row) > 2:
                self.system, (self._lines, self._most) = "Canvas", self._canvas(assignment)
                return
        raise BadInput(
            f"{path} is neither Canvas's gradebook export, which has a column called ID, nor "
            "Moodle's grading worksheet, whose rows begin with a participant's number."
        )

    def _cell(self, row: list[Cell], column: int) -> Cell:
        if column >= len(row):
            raise BadInput(f"{self._path}: the row of {quote(row[0].text)} is cut short.")
        return row[column]

    def _canvas(self, wanted: str | None) -> tuple[list[_Line], str]:
        """An assignment's heading is its name, with its number in brackets."""
        found = {n: m for n, text in enumerate(self._header) if (m := _ASSIGNMENT.fullmatch(text))}
        names = [match[0] for match in found.values()]
        if not found:
            raise BadInput(f"{self._path} has no assignment; make one in Canvas, and export again.")
        if wanted is not None:
            key = wanted.strip().casefold()
            found = {n: m for n, m in found.items() if key in (m[k].casefold() for k in range(3))}
            if not found:
                raise BadInput(
                    f"{self._path} has no assignment {quote(wanted)}; it has {listed(names)}."
                )
        if len(found) > 1:
            several = listed(match[0] for match in found.values())
            raise BadInput(
                f"{self._path} has several assignments, {several}; choose one with --assignment."
            )
        [column], ids = found, self._header.index("ID")
        lines, most = [], ""
        for row in self._rows:
            student, grade = plain(self._cell(row, ids).text), self._cell(row, column)
            if student:
                # The column has blanks, so pandas saves its numbers as 101.0.
                lines.append(_Line(student.removesuffix(".0"), row[0].text, grade))
            elif _NUMBER.fullmatch(grade.text):
                most = grade.text
        return lines, most

    def _moodle(self, wanted: str | None) -> tuple[list[_Line], str]:
        """Its headings are translated, but the grade stands just before the highest grade."""
        columns = [
            {self._cell(row, n).text for row in self._rows} for n in range(len(self._header))
        ]
        is_numeric = [all(_NUMBER.fullmatch(text) for text in one - {""}) for one in columns]
        is_fixed = [
            ok and len(one) == 1 and one != {""}
            for ok, one in zip(is_numeric, columns, strict=True)
        ]
        found = [
            n
            for n in range(1, len(columns) - 1)
            if is_numeric[n] and is_fixed[n + 1] and not any(is_fixed[n + 2 : n + 3])
        ]
        if wanted is not None and wanted in self._header:
            found = [self._header.index(wanted)]
        elif wanted is not None:
            raise BadInput(
                f"{self._path} is for one assignment, and has no column {quote(wanted)}; leave out "
                f"--assignment, or {choices(wanted, self._header)}"
            )
        if len(found) != 1:
            raise BadInput(
                f"{self._path} has no one column of grades in points, just before the maximum "
                "grade; give its heading with --assignment."
            )
        [column], lines = found, []
        for row in self._rows:
            lines.append(_Line(re.sub(r"\D", "", row[0].text), row[1].text, row[column]))
        return lines, min(columns[column + 1]) if any(is_fixed[column + 1 : column + 2]) else ""

    def check(self, students: Sequence[Marked]) -> None:
        if not (systems := {one.system for one in students if one.student_id}):
            raise BadInput(
                "No entrant has a student's number, so none can be found in the gradebook; run "
                "the contest on the course's own export, with --by-student."
            )
        if self.system not in systems:
            raise BadInput(
                f"{self._path} is from {self.system}, but the entries are from "
                f"{listed(sorted(systems))}, whose numbers for students are not the same."
            )

    def filled(self, students: Sequence[Marked]) -> tuple[bytes, list[str]]:
        """The file, and sentences on all that was not filled in."""
        ours = [one for one in students if one.system == self.system and one.student_id]
        counts, by_id = (
            Counter(one.student_id for one in ours),
            {one.student_id: one for one in ours},
        )
        point = "," if "," in self._most else "."
        changes = {
            line.grade: spelled(one.points).replace(".", point)
            for line in self._lines
            if (one := by_id.get(line.student_id))
            and one.points is not None
            and counts[one.student_id] == 1
        }
        twice = [one.label for one in ours if counts[one.student_id] > 1]
        return self._file.with_cells(changes), list(self._notes(students, by_id, twice))

    def _notes(
        self, students: Sequence[Marked], by_id: dict[str, Marked], twice: list[str]
    ) -> Iterator[str]:
        known = {line.student_id for line in self._lines}
        found = [one for one in by_id.values() if one.student_id in known]
        most = number(self._most) if self._most else float("inf")
        groups = {
            "In the gradebook but not in the contest, so left as they were": [
                f"{line.name} ({line.student_id})"
                for line in self._lines
                if line.student_id not in by_id
            ],
            "In the contest but not in the gradebook": [
                one.label + f" ({one.student_id})" * bool(one.student_id)
                for one in students
                if one.system != self.system or one.student_id not in known
            ],
            "Without points, so left as they were": [
                one.label for one in found if one.points is None
            ],
            "With the same number as another entrant, so left as they were": twice,
            "Filled in by number, though the names differ, as a Moodle group's would": [
                f"{one.label} as {line.name}"
                for line in self._lines
                if self.system == "Moodle" and (one := by_id.get(line.student_id))
                if not _words(one.label) & _words(line.name)
            ],
            f"Given more than the assignment's {self._most} points": [
                one.label for one in found if (one.points or 0) > most
            ],
        }
        yield from (f"{title}: {'; '.join(names)}." for title, names in groups.items() if names)
        teams = [one.label for one in students if one.team]
        if teams or any(line.student_id not in by_id for line in self._lines):
            which = f" ({listed(teams)})" if teams else ""
            yield f"A team's upload{which} has one member's number, so mark the others by hand."


def _words(name: str) -> set[str]:
    return set(re.findall(r"[^\W_]+", plain(name).casefold()))
