"""A class's folder or zip as entries: by their paths, or one for each student, under their name."""

import html
import os
import re
import warnings
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from greedy_sim.core.code.folders import Folder
from greedy_sim.core.code.notebooks import is_notebook
from greedy_sim.core.game import Game
from greedy_sim.entries.entry import READ_AS_MISSING, Entry
from greedy_sim.entries.folder_options import FolderOptions
from greedy_sim.entries.folders.listing import Files, files_in, visible
from greedy_sim.entries.folders.sorting import Sorter
from greedy_sim.entries.folders.systems import Export, Student, read_export
from greedy_sim.entries.folders.zip_names import ZipNames
from greedy_sim.entries.strategy_names import (
    StrategyNames,
    commonest_function,
    has_code_extension,
    is_test,
)
from greedy_sim.errors import BadInput, some_of
from greedy_sim.files.archives import is_an_archive, without_ending
from greedy_sim.files.text import inert

_NAMES_SHOWN = 4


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


def student_entries(
    export: Export, everything: Files, root: str, game: Game, folder_options: FolderOptions
) -> list[Entry]:
    names = folder_options.strategy_names(game)
    students = list(export.students)
    hidden = everything.keys() - visible(everything).keys()
    folders = []
    for one in students:
        about = f"The work of {one.name}", _hidden_files(one, export.inside, everything, hidden)
        folders.append(
            Sorter(root, one.files, game, folder_options, *about, one.spare, is_one_students=True)
        )
    sent = [[entry for entry in folder.submissions().values() if entry] for folder in folders]
    loose = Sorter(root, export.loose, game, folder_options, root)
    for entry in loose.entries():  # A student who has a file in place of a folder.
        if (name := without_ending(entry.label)) == entry.label:
            name = re.sub(r"(?<=.)\.[A-Za-z]\w*$", "", name)
        is_work = entry.digest or has_code_extension(entry.label) or is_an_archive(entry.label)
        if not is_work and (export.system or name in [one.name for one in export.students]):
            continue
        students.append(Student(name, entry.label, exported={entry.label: entry.label}))
        folders.append(loose)
        sent.append([entry])
    starters = _starters(
        [[*filter(f.holds_a_strategy, some)] for f, some in zip(folders, sent, strict=True)]
    )
    entries = []
    for student, label, folder, some in zip(
        students, _labels(students), folders, sent, strict=True
    ):
        own = [entry for entry in some if (entry.label, entry.digest) not in starters]
        entry = _choose(label, own, folder) if own else _nothing(student, folder, names, some)
        file = student.exported.get(entry.label, "")
        file = file and inert(export.inside + file)
        late = entry.label in student.late if file else bool(student.late)
        identity = f"{root}//{label}"
        entry = replace(entry, student_id=student.number, team=student.team, system=export.system)
        entries.append(
            replace(
                entry, label=label, identity=identity, renamed=True, file=file, late=late, path=""
            )
        )
    return entries


def _hidden_files(student: Student, inside: str, everything: Files, hidden: set[str]) -> Files:
    """Those that lie in a folder of the student's."""
    exported = student.exported.items()
    homes = {inside + path.removesuffix(name) for name, path in exported if path.endswith(name)}
    return {
        path.removeprefix(home): everything[path]
        for home in homes
        for path in hidden
        if home[-1:] in ("", "/") and path.startswith(home)
    }


def _labels(students: Sequence[Student]) -> Iterator[str]:
    def spelled(label: str) -> str:
        return inert(label).casefold()

    counts = Counter(spelled(student.name) for student in students)
    taken: Counter[str] = Counter()
    for student in students:
        label = student.name
        if counts[spelled(label)] > 1 or READ_AS_MISSING.fullmatch(label) or not label.strip():
            label = f"{label} ({student.key})"
        taken[spelled(label)] += 1
        yield label if taken[spelled(label)] == 1 else f"{label} ({taken[spelled(label)]})"


def _text(entry: Entry) -> str:
    return entry.source.text if entry.source else ""


def _starters(strategies: Sequence[list[Entry]]) -> set[tuple[str, str]]:
    """The path and digest of each strategy that most of the class has, beside one of their own."""
    counts = Counter((e.label, e.digest) for some in strategies for e in some if len(some) > 1)
    common = {pair for pair, count in counts.items() if count > max(1, len(strategies) / 2)}
    if sum(any((e.label, e.digest) not in common for e in some) for some in strategies) < 2:
        return set()
    for name, _ in sorted(common):
        warnings.warn(
            f"Most students have the same {name}, so it is taken for starter code and is not "
            "entered. --entry says which file to play.",
            stacklevel=1,
        )
    return common


def _choose(label: str, entries: list[Entry], folder: Sorter) -> Entry:
    """A student's one strategy. With none, the file whose failure will tell them the most."""
    names = folder.names
    strategies = list(filter(folder.holds_a_strategy, entries))
    likely = strategies or [e for e in entries if e.source or is_notebook(e.label)] or entries
    likely = [entry for entry in likely if not is_test(entry.label)] or likely
    if strategies:
        likely = _scripts_first(likely, folder)
    needed = {name for entry in likely for name in folder.imported_by(entry.label)}
    likely = [entry for entry in likely if entry.label not in needed] or likely
    if not strategies:
        return max(
            likely,
            key=lambda e: (
                names.is_tried_in(_text(e)),
                is_notebook(e.label) and not e.source,
                bool(commonest_function([_text(e)])),
            ),
        )
    if len({entry.digest for entry in likely}) > 1:
        reason = (
            f"sent more than one strategy, {_some(likely)}; keep one, or an instructor can choose "
            "with --entry"
        )
        return Entry("", "", reason=reason)
    if not is_notebook(likely[0].label):
        strategies = [entry for entry in strategies if not is_notebook(entry.label)]
    if others := [entry for entry in strategies if entry.digest != likely[0].digest]:
        said = f"{label} plays {likely[0].label}, with {_some(others)} taken for a helper or test."
        warnings.warn(said, stacklevel=1)
    return likely[0]


def _scripts_first(strategies: list[Entry], folder: Sorter) -> list[Entry]:
    """Without the notebooks, unless the rest are only their helpers, such as a die's `roll()`."""
    scripts = [entry for entry in strategies if not is_notebook(entry.label)]
    needed = {name for entry in strategies for name in folder.imported_by(entry.label)}
    stand_alone = (e.label not in needed or folder.names.is_defined_in(_text(e)) for e in scripts)
    return scripts if any(stand_alone) else strategies


def _nothing(
    student: Student, folder: Sorter, names: StrategyNames, starters: list[Entry]
) -> Entry:
    """Why a student has no entry, and the file that shows it, if there is one."""
    if starters:
        return Entry(starters[0].label, "", reason=f"sent only the starter code, {_some(starters)}")
    typed = html.unescape(re.sub(r"<[^<>]*>", " ", student.typed)).replace("\xa0", " ")
    if names.is_python(typed):
        return Entry("", "", reason="pasted the code into a text box; hand it in as a .py file")
    for name, reason in folder.stray_files(set(), set()):
        if not name.lower().endswith(".py"):
            return Entry(name, "", reason=reason)
    advice = "" if folder.folder_options.pattern else "; hand in the strategy as a .py file"
    return Entry("", "", reason=f"sent {folder.lack()}{advice}")


def _some(entries: Sequence[Entry]) -> str:
    return some_of([entry.label for entry in entries], _NAMES_SHOWN)
