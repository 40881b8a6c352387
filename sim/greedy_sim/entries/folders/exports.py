"""Recognising which system a class's work came from."""

import os
from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

from greedy_sim.entries.folders.listing import Files
from greedy_sim.entries.folders.systems import SYSTEMS, Items, Student, shared_start
from greedy_sim.entries.strategy_names import has_code_extension
from greedy_sim.files.archives import without_ending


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
