"""A class's folder or zip, as entries."""

import os
import warnings
from dataclasses import replace
from pathlib import Path

from greedy_sim.core.code.folders import Folder
from greedy_sim.core.game import Game
from greedy_sim.entries.entry import Entry
from greedy_sim.entries.folder_options import FolderOptions
from greedy_sim.entries.folders.exports import Export, read_export
from greedy_sim.entries.folders.listing import Files, files_in, visible
from greedy_sim.entries.folders.sorting import Sorter
from greedy_sim.entries.folders.students import student_entries
from greedy_sim.entries.folders.systems import Student
from greedy_sim.entries.folders.zip_names import ZipNames
from greedy_sim.errors import BadInput


def class_entries(path: Path, typed: str, game: Game, folder_options: FolderOptions) -> list[Entry]:
    """`typed` is the path as the user gave it."""
    names, root = ZipNames(folder_options.zip_encoding), os.path.realpath(path)
    everything, top = files_in(path, names)
    files = visible(everything)
    if names.guesses:
        warnings.warn(names.announcement(typed), stacklevel=1)
    if export := _students_in(files, top, path, folder_options):
        found = student_entries(export, everything, root, game, folder_options)
        if folder_options.one_student:  # They know who they are, but not which file played.
            found = [replace(entry, label=entry.file or entry.label) for entry in found]
    else:
        folder = Folder(root, typed, is_handed_in=True) if path.is_dir() else None
        hidden = {name: read for name, read in everything.items() if name not in files}
        found = Sorter(root, files, game, folder_options, typed, hidden, on_disk=folder).entries()
    if (
        folder_options.pattern
        and not any(e.digest for e in found)
        and not any(map(folder_options.admits, files))
    ):
        raise BadInput(
            f"No file in {typed} matches --entry {folder_options.pattern}; check the file's name."
        )
    if not found:
        raise BadInput(f"{typed} holds no entries; it needs .py files, notebooks or policies.")
    return found


def _students_in(files: Files, top: str, path: Path, options: FolderOptions) -> Export | None:
    """None if the entries are to be labelled by their paths."""
    if options.one_student:
        name = path.resolve().name
        return Export("", [Student(name, name, files, exported={one: one for one in files})], {})
    if options.by_student is False:
        return None
    export = _export(files, top, path)
    return export if export.system or options.by_student else None


def _export(files: Files, top: str, path: Path) -> Export:
    """The one folder in a zip may itself be a student's, if the system named it."""
    if top:
        whole = read_export({top + name: files[name] for name in files} | {top: _folder}, path)
        if whole.system and not whole.inside:
            return whole
    return read_export(files, path / top)


def _folder(_: int) -> bytes:
    return b""
