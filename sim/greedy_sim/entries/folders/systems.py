"""Recognising a course system's export, and reading it as students and their files."""

import os
import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from greedy_sim.entries.folders import canvas
from greedy_sim.entries.folders.gradescope import METADATA, Submitters, submitters
from greedy_sim.entries.folders.listing import Files
from greedy_sim.entries.strategy_names import has_code_extension
from greedy_sim.errors import BadInput
from greedy_sim.files.archives import without_ending
from greedy_sim.files.names import common_start
from greedy_sim.files.text import decode

_MOODLE = re.compile(
    r"(?P<name>.+?)(?:_(?P<key>\d+))?_assignsubmission_(?P<kind>[a-z]+)(?:_(?P<file>.*))?"
)
# The word before the time is "attempt", in the language of the course.
_BLACKBOARD = re.compile(
    r"(?P<owner>.+?_.+?)_[^_]+_(?P<time>\d{4}(?:-\d\d){5})(?:\.txt|_(?P<file>.+))"
)
_GRADESCOPE = re.compile(r"submission_(?P<key>\d+)")

Items = dict[str, Files]
"""By the name of each file or folder at the top of an export: all that it holds, by path."""
Matched = list[tuple[re.Match[str], Files]]


@dataclass
class Student:
    name: str
    key: str
    """A login or number, which tells two of one name apart."""
    files: Files = field(default_factory=dict)
    """Of the latest attempt, under the names that the student gave them."""
    spare: Files = field(default_factory=dict)
    """Under other names that they may have had. These can be data, but not entries."""
    exported: dict[str, str] = field(default_factory=dict)
    """The path in the export of each of `files`."""
    late: set[str] = field(default_factory=set)
    """Which of `files` were."""
    typed: str = ""
    """What was typed into the system's own form, as HTML."""
    number: str | None = None
    """By which the system's gradebook knows them."""
    team: bool = False

    def add(self, item: str, files: Files, name: str = "", late: bool = False) -> None:
        """Takes a file or folder of the export as `name`. With none, the folder is their own."""
        for path, reader in files.items():
            if inside := (name + path.removeprefix(item)).lstrip("/"):
                self.files[inside], self.exported[inside] = reader, path
                if late:
                    self.late.add(inside)


def shared_start(names: list[str], separator: str) -> str:
    """What they all begin with, up to and including a separator."""
    shared = common_start(names)
    return shared[: shared.rfind(separator) + 1]


def _text(files: Files) -> str:
    with suppress(BadInput):
        return "".join(decode(path, read(1)) for path, read in files.items() if path[-1] != "/")
    return ""


def _canvas(matched: Matched, _: Items) -> Iterator[Student]:
    """Only the latest attempt is exported, so each file is one that the student meant to send."""
    files_of = {match[0]: files for match, files in matched}
    for key, uploads in canvas.uploads_by_user(list(files_of)).items():
        first, names = uploads[0], canvas.own_names(uploads)
        student = Student(first.name or key, key, number=first.user_id, team=first.is_a_teams)
        for upload in uploads:
            if upload in names:
                student.add(upload.item, files_of[upload.item], names[upload], upload.late)
            else:
                student.typed += _text(files_of[upload.item])
        for name, upload in canvas.possible_names(uploads).items():
            student.spare[name] = next(iter(files_of[upload.item].values()))
        yield student


def _moodle(matched: Matched, _: Items) -> Iterator[Student]:
    """A folder for each student and kind of work, or the same words before each file's name."""
    students: dict[tuple[str, str], Student] = {}
    for match, files in matched:
        who = match["name"], match["key"] or match["name"]
        # Only a group's name can come without a number.
        new = Student(*who, number=match["key"], team=not match["key"])
        student = students.setdefault(who, new)
        if match["kind"] == "file":
            student.add(match[0], files, match["file"] or "")
        else:
            student.typed += _text(files)
    yield from students.values()


def _blackboard(matched: Matched, _: Items) -> Iterator[Student]:
    """Each attempt has a receipt, which begins `Name: NAME (LOGIN)` and lists its files."""
    owners: dict[str, Matched] = defaultdict(list)
    for pair in matched:
        owners[pair[0]["owner"]].append(pair)
    assignment = shared_start(list(owners), "_")
    for owner, sent in owners.items():
        latest = max(match["time"] for match, _ in sent)
        sent = [pair for pair in sent if pair[0]["time"] == latest]
        receipt = "".join(_text(files) for match, files in sent if not match["file"])
        login = owner.removeprefix(assignment)
        named = re.search(r"^[^:\n]+[:\uff1a] *(.*\S) *\((.+)\) *$", receipt, re.MULTILINE)
        name, login = named.groups() if named and owner.endswith(named[2]) else (login, login)
        student = Student(name, login, typed=receipt)
        listed = re.findall(r"Original filename: *(.+)\n\s*Filename: *(.+)", receipt)
        originals = {now.strip(): re.split(r"[/\\]", was.strip())[-1] for was, now in listed}
        for match, files in sent:
            if match["file"]:
                student.add(match[0], files, originals.get(match[0]) or match["file"])
        yield student


def _gradescope(matched: Matched, others: Items) -> Iterator[Student]:
    """Only the metadata says whose each folder is. Without it, they go by their numbers."""
    names = submitters(others.get(METADATA, {}))
    folders = {match[0]: files for match, files in matched}
    for item in sorted({*folders, *names}):
        number = item.removeprefix("submission_")
        name, key, sid, team = names.get(item, Submitters())
        student = Student(name or key or number, key or number, number=sid, team=team)
        student.add(item, folders.get(item, {}))
        yield student


SYSTEMS: dict[str, tuple[re.Pattern[str], Callable[[Matched, Items], Iterator[Student]]]] = {
    "Moodle": (_MOODLE, _moodle),
    "Blackboard": (_BLACKBOARD, _blackboard),
    "Gradescope": (_GRADESCOPE, _gradescope),
    "Canvas": (canvas.UPLOAD, _canvas),
}


class Export(NamedTuple):
    system: str
    """Empty if there is just a folder for each student."""
    students: list[Student]
    loose: Files
    """Files that are in no student's name."""
    inside: str = ""
    """The folders that wrap it."""


def read_export(files: Files, path: Path) -> Export:
    """Folders that only wrap the export are passed through."""
    items = _items(files)
    for system, (pattern, read) in SYSTEMS.items():
        matched = [(m, some) for item, some in items.items() if (m := pattern.fullmatch(item))]
        others = {item: some for item, some in items.items() if not pattern.fullmatch(item)}
        plain, loose = _plain(others)
        if len(matched) > len(plain) + sum(map(has_code_extension, loose)):
            return Export(system, [*read(matched, others), *plain], loose)
    students, loose = _plain(items)
    if len(students) == 1 and not any(map(has_code_extension, loose)):
        inner = read_export(students[0].files, path / students[0].key)
        if inner.system or len(inner.students) > max(1, sum(map(has_code_extension, inner.loose))):
            return inner._replace(inside=f"{students[0].key}/{inner.inside}")
    return _classroom(students, loose, path)


def _items(files: Files) -> Items:
    items: Items = defaultdict(dict)
    for path, reader in files.items():
        items[path.partition("/")[0]][path] = reader
    return items


def _plain(items: Items) -> tuple[list[Student], Files]:
    students: list[Student] = []
    loose: Files = {}
    for item, files in sorted(items.items()):
        if any(path.endswith("/") for path in files):
            students.append(Student(without_ending(item), item))
            students[-1].add(item, files)
        else:
            loose |= files
    return students, loose


def _classroom(students: list[Student], loose: Files, path: Path) -> Export:
    """GitHub Classroom's repositories are ASSIGNMENT-LOGIN, in ASSIGNMENT-submissions."""
    shared = shared_start([student.name for student in students], "-")
    assignment = without_ending(path.name).removesuffix("submissions")
    if not (assignment.endswith("-") and shared.startswith(assignment)):
        repositories = sum(
            "README.md" in one.files or os.path.exists(path / one.key / ".git") for one in students
        )
        assignment = shared if 2 * repositories > len(students) > 1 else ""
    for student in students:
        student.name = student.name.removeprefix(assignment) or student.name
    return Export("GitHub Classroom" if assignment else "", students, loose)
