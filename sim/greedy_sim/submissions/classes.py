"""A class's folder or zip, as entries."""

import os
import warnings
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from greedy_sim.core.game import Game
from greedy_sim.errors import BadInput
from greedy_sim.submissions.archives import Files, files_in
from greedy_sim.submissions.entry import Entry
from greedy_sim.submissions.exports import Export, read_export
from greedy_sim.submissions.folders import Folder
from greedy_sim.submissions.forms import commonest_function
from greedy_sim.submissions.intake import Intake
from greedy_sim.submissions.students import student_entries
from greedy_sim.submissions.syntax import python_text
from greedy_sim.submissions.zip_names import ZipNames


def class_entries(path: Path, typed: str, game: Game, intake: Intake) -> list[Entry]:
    """`typed` is the path as the user gave it."""
    names, root = ZipNames(intake.zip_encoding), os.path.realpath(path)
    files, top = files_in(path, names)
    if names.guesses:
        warnings.warn(names.announcement(typed), stacklevel=1)
    if intake.adapter and not intake.adapted:
        intake = replace(intake, adapted=_course_function(files))
    if intake.by_student:
        found = student_entries(_export(files, top, path), root, game, intake)
    else:
        found = Folder(root, files, game, intake).entries()
        with suppress(BadInput):  # Damaged metadata matters only if it is to be used.
            if system := _export(files, top, path).system:
                said = f"{typed} looks like an export from {system}; --by-student gives each "
                warnings.warn(said + "student one row, under their own name.", stacklevel=1)
    if intake.pattern and not any(e.digest for e in found) and not any(map(intake.admits, files)):
        raise BadInput(f"No file in {typed} matches --entry {intake.pattern}; check it.")
    if not found:
        raise BadInput(f"{typed} holds no entries; it needs .py files or policies.")
    return found


def _export(files: Files, top: str, path: Path) -> Export:
    """The one folder in a zip may itself be a student's, if the system named it."""
    if top:
        whole = read_export({top + name: files[name] for name in files} | {top: _folder}, path)
        if whole.system and not whole.inside:
            return whole
    return read_export(files, path / top)


def _folder(_: int) -> bytes:
    return b""


def _course_function(files: Files) -> tuple[str, ...]:
    """For an adapter whose text does not show what it calls."""
    texts = []
    for name in files:
        with suppress(BadInput):
            texts += [python_text(name, files[name](1))] if name.lower().endswith(".py") else []
    return (common.name,) if (common := commonest_function(texts)) else ()
