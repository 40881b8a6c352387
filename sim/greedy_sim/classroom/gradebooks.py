"""A course's own file of grades: Canvas's gradebook export, or Moodle's grading worksheet."""

import re
from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import NamedTuple

from greedy_sim.classroom.marks import spelled
from greedy_sim.errors import BadInput, listed, quote
from greedy_sim.files.cells import Cell, Editable
from greedy_sim.files.sheets import column_name, number, plain, whole

CANVAS, MOODLE = "Canvas", "Moodle"
_ASSIGNMENT = re.compile(r"(.*?)\s*\((\d+)\)", re.DOTALL)
_PARTICIPANT = re.compile(r"(\D+)(\d+)")
_NUMBER = re.compile(r"-?\d+([.,]\d+)?")
_NOT_IN_FILE_NAMES = re.compile(r"""[&<>"`|':\\/]""")  # Moodle drops these from a folder's name.
_CAN_CHANGE = "grade_can_be_changed"
_HEADER_ROWS = 10


class Marked(NamedTuple):
    """An entrant that came from a course's export."""

    label: str
    student_id: str
    system: str
    team: bool
    points: float | None

    @property
    def name(self) -> str:
        """The label, without what was added to tell it from another."""
        return self.label.rpartition("/")[2].removesuffix(f" ({self.student_id})")


class _Line(NamedTuple):
    """One student's row."""

    student_id: str
    name: str
    grade: Cell
    group: str = ""
    pseudonym: str = ""
    """What Moodle calls everybody when marking is anonymous."""
    is_locked: bool = False
    """Moodle passes over such a row when the file is uploaded."""

    def __str__(self) -> str:
        return f"{self.name} ({self.student_id})"


class Gradebook:
    def __init__(self, path: Path, assignment: str | None = None) -> None:
        self._path, self._file = path, Editable(path)
        self._lines: list[_Line] = []
        self._most = ""
        """The column's maximum, as it is written."""
        self._knows_groups = True
        """False if `group` is only the column where Moodle would put one."""
        rows = [row for row in self._file.rows if any(cell.text for cell in row)]
        for top, row in enumerate(rows[:_HEADER_ROWS]):
            self._header, self._rows = [cell.text for cell in row], rows[top + 1 :]
            self._headings = [column_name(text) for text in self._header]
            if system := self._system():
                self.system = system
                (self._read_moodle if system == MOODLE else self._read_canvas)(assignment)
                return
        raise BadInput(
            f"{path} is neither Canvas's gradebook export, which has a column called ID, nor "
            "Moodle's grading worksheet, with its English headings or its own order of columns."
        )

    # Reading

    def _system(self) -> str:
        if len(self._header) < 3 or not self._rows:
            return ""
        numbered = all(_PARTICIPANT.fullmatch(row[0].text) for row in self._rows)
        if "identifier" in self._headings or (numbered and "id" not in self._headings[1:]):
            return MOODLE
        is_canvas = "student" in self._headings or any(map(_ASSIGNMENT.fullmatch, self._header))
        return CANVAS if is_canvas and "id" in self._headings else ""

    def _place(self, heading: str) -> int | None:
        if self._headings.count(heading) > 1:
            raise BadInput(f"{self._path} has two columns called {heading}; remove one.")
        return self._headings.index(heading) if heading in self._headings else None

    def _cells(self, column: int) -> list[Cell]:
        for row in self._rows:
            if column >= len(row):
                raise BadInput(f"{self._path}: the row of {quote(row[0].text)} is cut short.")
        return [row[column] for row in self._rows]

    def _texts(self, column: int | None) -> list[str]:
        if column is None:
            return [""] * len(self._rows)
        return [plain(cell.text) for cell in self._cells(column)]

    def _read_canvas(self, assignment: str | None) -> None:
        ids, names = self._texts(self._place("id")), self._texts(self._place("student") or 0)
        grades = self._cells(self._canvas_column(assignment))
        for student, name, grade in zip(ids, names, grades, strict=True):
            if student:
                self._lines.append(_Line(_as_exported(student), name, grade))
            elif _NUMBER.fullmatch(plain(grade.text)):  # The row of points possible.
                self._most = plain(grade.text)

    def _canvas_column(self, wanted: str | None) -> int:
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
        return next(iter(found))

    def _read_moodle(self, assignment: str | None) -> None:
        if assignment is not None:
            raise BadInput(f"{self._path} is for one assignment; leave out --assignment.")
        headings = "identifier", "full_name", "group", "grade", "maximum_grade"
        identifier, name, group, grade, most = map(self._place, headings)
        if identifier is None or grade is None or most is None:
            grade = self._grade_by_order()
            identifier, name, group, most = 0, 1, grade - 1, grade + 1
            self._knows_groups = False
        self._most = self._texts(most)[0]
        columns = self._texts(identifier), self._texts(name), self._cells(grade), self._texts(group)
        locks = [text.casefold() == "no" for text in self._texts(self._place(_CAN_CHANGE))]
        for text, person, cell, team, locked in zip(*columns, locks, strict=True):
            if not (participant := _PARTICIPANT.fullmatch(text)):
                raise BadInput(f"{self._path}: {quote(text)} is not a participant's number.")
            self._lines.append(_Line(participant[2], person, cell, team, participant[1], locked))

    def _grade_by_order(self) -> int:
        """In any language Moodle writes some text, the grade, its maximum, and more text."""
        columns = [set(self._texts(n)) for n in range(len(self._header))]
        is_text = [not all(map(_NUMBER.fullmatch, texts - {""})) for texts in columns]
        is_text.append(True)  # The maximum may come last.

        def is_one_number(n: int) -> bool:
            return not is_text[n] and len(columns[n]) == 1 and "" not in columns[n]

        found = [
            n
            for n in range(2, len(columns) - 1)
            if not is_text[n] and is_one_number(n + 1) and is_text[n + 2]
        ]
        if len(found) != 1 or not all(_PARTICIPANT.fullmatch(text) for text in columns[0]):
            raise BadInput(
                f"{self._path} has no column of grades in points that can be found, by the "
                "headings Grade and Maximum Grade or by Moodle's own order; download it again."
            )
        return found[0]

    # Checking

    def scale(self, top_step: float, out_of: float | None) -> float:
        """What marks are multiplied by."""
        most = number(self._most) if _NUMBER.fullmatch(self._most) else None
        if out_of is not None:
            if not most:
                raise BadInput(f"{self._path} gives no maximum for --out-of to scale the marks to.")
            return most / out_of
        if most not in (None, top_step):
            raise BadInput(
                f"{self._path} is out of {most:g} points, but --marks goes up to {top_step:g}. "
                f"Change the steps, or scale them with --out-of {top_step:g}."
            )
        return 1.0

    def check(self, students: Sequence[Marked]) -> None:
        """BadInput unless some of them can be found."""
        if not (systems := {one.system for one in students if one.student_id or one.team}):
            raise BadInput(
                "No entrant has a student's number, so none can be found in the gradebook; run "
                "the contest on the course's own export, by student."
            )
        if self.system not in systems:
            raise BadInput(
                f"{self._path} is from {self.system}, but the entries are from "
                f"{listed(sorted(systems))}, whose numbers for students are not the same."
            )
        if not any(self._owners(students).values()):
            example = f", such as {self._lines[0]}," if self._lines else ""
            has_no_groups = self.system == MOODLE and not any(line.group for line in self._lines)
            groups = " Marks for groups need its column Group." if has_no_groups else ""
            raise BadInput(
                f"Nobody in {self._path}{example} is in the contest, which has "
                f"{_with_number(students[0])}; is it the file for this course and assignment?"
                + groups
            )

    def _owners(self, students: Sequence[Marked]) -> dict[_Line, list[Marked]]:
        """The entrants whose mark each line could get."""
        ours = [one for one in students if one.system == self.system]
        own = {line: [one for one in ours if self._is_their_own(one, line)] for line in self._lines}
        people = set() if self._knows_groups else {one for some in own.values() for one in some}
        groups = [(_words(one.name), one) for one in ours if one not in people]
        of_group = {
            line: [one for name, one in groups if line.group and name == _words(line.group)]
            for line in self._lines
        }
        teams = {one for some in of_group.values() for one in some}
        return {
            line: of_group[line] or [one for one in own[line] if one not in teams]
            for line in self._lines
        }

    def _is_their_own(self, student: Marked, line: _Line) -> bool:
        """Moodle numbers groups, and each assignment's participants, alike. So names must agree."""
        if student.student_id != line.student_id or self.system == CANVAS:
            return student.student_id == line.student_id
        words = _words(student.name)
        has_the_name = bool(line.name) and set(_words(line.name)) <= set(words)
        return has_the_name or words == _words(line.pseudonym)

    # Filling in

    def filled(
        self, students: Sequence[Marked], scale: float = 1, replace: bool = False
    ) -> tuple[bytes, list[str]]:
        """The file, and sentences on all that was not simply filled in."""
        changes, owners_of = {}, self._owners(students)
        remarks: dict[str, list[str]] = {}
        for line, owners in owners_of.items():
            mark, remark, detail = self._mark_for(line, owners, scale, replace)
            if mark:
                changes[line.grade] = mark
            if remark:
                remarks.setdefault(remark, []).append(f"{line}{detail}")
        found = {one for owners in owners_of.values() for one in owners}
        if strangers := [_with_number(one) for one in students if one not in found]:
            remarks["In the contest but not in the gradebook"] = strangers
        notes = [f"{remark}: {'; '.join(names)}." for remark, names in remarks.items()]
        if self.system == CANVAS and not all(owners_of.values()):
            notes.append(
                "If they worked in teams, mark them by hand: a team's upload names one member."
            )
        if not self._most:
            notes.append(f"{self._path} gives no maximum, so check that it is your top step.")
        return self._file.with_cells(changes), notes

    def _mark_for(
        self, line: _Line, owners: list[Marked], scale: float, replace: bool
    ) -> tuple[str, str, str]:
        """What to write in the line, the heading that it is listed under, and what to add there."""
        if not owners:
            return "", "In the gradebook but not in the contest, so left as they were", ""
        if len(owners) > 1:
            return "", "With more than one entrant, so left as they were", ""
        if owners[0].points is None:
            return "", "Without points, so left as they were", ""
        points = owners[0].points if scale == 1 else round(owners[0].points * scale, 2)
        mark = spelled(points).replace(".", "," if "," in self._most else ".")
        old = plain(line.grade.text)
        if _NUMBER.fullmatch(old) and number(old) == points:
            return "", "", ""
        if line.is_locked:
            return "", "Locked in Moodle, so left as they were", f" earns {mark}"
        if not old:
            is_over = _NUMBER.fullmatch(self._most) and points > number(self._most)
            return mark, "Given more than the maximum" if is_over else "", ""
        if not _NUMBER.fullmatch(old):
            return "", "Excused, or not marked in points, so left as they were", f" has {old}"
        if replace:
            return mark, "Replaced", f" had {old}, and now has {mark}"
        remark = "Marked already, so left as they were unless you add --replace"
        return "", remark, f" has {old}, and earns {mark}"


def _as_exported(student_id: str) -> str:
    """A spreadsheet may save 1001 as 1001.00 or 1,001."""
    with suppress(ValueError):
        return str(whole(student_id))
    return student_id


def _with_number(student: Marked) -> str:
    return f"{student.name} ({student.student_id})" if student.student_id else student.label


@cache
def _words(name: str) -> list[str]:
    """As far as a folder's name keeps them."""
    kept = _NOT_IN_FILE_NAMES.sub("", plain(name)).casefold()
    return re.findall(r"[^\s_,.-]+", kept)
