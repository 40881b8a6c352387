"""Which files of a folder are entries, and a row for each student who has none."""

import hashlib
import os
import posixpath
import re
import unicodedata
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from greedy_sim.core.game import Game
from greedy_sim.core.policies import MOST_POLICY_MEGABYTES, looks_like_policy, read_policy
from greedy_sim.errors import BadInput
from greedy_sim.files.text import decode
from greedy_sim.hosting.programs import Source
from greedy_sim.submissions.archives import Files, files_in
from greedy_sim.submissions.entry import Entry
from greedy_sim.submissions.sources import (
    MOST_SOURCE_MEGABYTES,
    file_source,
    has_strategy,
    may_have_strategy,
    python_text,
)

_NOT_WORK = re.compile(r"(readme|licen[cs]e|requirements)\b", re.IGNORECASE)
_CODE = re.compile(r"\.(py\.\w+|py[cw]|java|c|cpp|js|r|m|rar|7z|t?gz)$", re.IGNORECASE)
_DOCUMENT = re.compile(r"\.(docx?|odt|pages|pdf|rtf|png|jpe?g)$", re.IGNORECASE)


def folder_entries(path: Path, game: Game) -> list[Entry]:
    """An entry for each submission, labelled by its path inside the folder or zip."""
    files, root = files_in(path), os.path.realpath(path)
    entries = {name: entry for name in sorted(files) if (entry := _entry(root, name, files, game))}
    sources = {name: entry.source for name, entry in entries.items() if entry.source}
    authors = {name for name, source in sources.items() if may_have_strategy(source.program.text)}
    helpers = {
        name
        for author in authors
        for name in _beside(author, sources[author])
        if name not in sources or not has_strategy(sources[name].program.text)
    }
    authors -= helpers
    # A folder with one strategy is one student's, so its scripts and documents are theirs too.
    alone = {folder for folder, n in Counter(map(posixpath.dirname, authors)).items() if n == 1}
    for name in set(sources) - authors - helpers:
        if used := sorted(authors.intersection(_beside(name, sources[name]))):
            reason = f"{name} has no strategy of its own; it only imports {used[0]}"
            entries[name] = replace(entries[name], source=None, reason=reason)
            if posixpath.dirname(name) in alone:
                helpers.add(name)
    helpers |= {n for n in files if _DOCUMENT.search(n) and posixpath.dirname(n) in alone}
    entries = {name: entry for name, entry in entries.items() if name not in helpers}
    strays = dict(_stray_files({n: f for n, f in files.items() if n not in helpers}, set(entries)))
    strays |= _stray_folders(files, {*entries, *strays}, helpers)
    return [*entries.values(), *(Entry(n, f"{root}/{n}", reason=why) for n, why in strays.items())]


def _beside(name: str, source: Source) -> list[str]:
    return [posixpath.join(posixpath.dirname(name), path) for path in source.beside]


def _entry(root: str, name: str, files: Files, game: Game) -> Entry | None:
    folder, filename = posixpath.split(name)
    identity = f"{root}/{name}"

    def read(beside: str) -> bytes | None:
        reader = files.get(posixpath.join(folder, unicodedata.normalize("NFC", beside)))
        return reader(MOST_SOURCE_MEGABYTES) if reader else None

    try:
        if filename.lower().endswith(".py"):
            data = files[name](MOST_SOURCE_MEGABYTES)
            if filename == "__init__.py" and not has_strategy(python_text(name, data)):
                return None
            source = file_source(filename, data, read)
            return Entry(name, identity, source=source, digest=source.digest)
        if filename.lower().endswith(".csv"):
            data = files[name](MOST_POLICY_MEGABYTES)
            if looks_like_policy(text := decode(name, data), game):
                digest = hashlib.sha256(data).hexdigest()
                return Entry(name, identity, read_policy(name, text, game), digest=digest)
        if filename.lower().endswith(".zip"):  # One that `files_in` could not open.
            return Entry(name, identity, reason=f"{filename} cannot be opened; zip it again")
    except BadInput as error:
        return Entry(name, identity, reason=str(error).removesuffix("."))
    return None


def _stray_files(files: Files, entries: set[str]) -> Iterator[tuple[str, str]]:
    stems = {posixpath.splitext(name)[0].lower() for name in entries}
    for name in sorted(set(files) - entries):
        filename = posixpath.basename(name)
        stem = posixpath.splitext(name)[0].lower().removesuffix(".py")
        if not filename or stem in stems or _NOT_WORK.match(filename):
            continue
        if filename.lower().endswith(".ipynb"):
            yield name, f"{filename} is a notebook; export the strategy as a .py file"
        elif _CODE.search(filename) or _DOCUMENT.search(filename) or _holds_code(name, files):
            yield (
                name,
                f"{filename} is not a .py file; a strategy is Python in a file ending in .py",
            )


def _holds_code(name: str, files: Files) -> bool:
    with suppress(BadInput):
        return may_have_strategy(decode(name, files[name](1)))
    return False


def _stray_folders(files: Files, listed: set[str], helpers: set[str]) -> dict[str, str]:
    """The outermost folders with no row inside, unless they lie in a student's own."""
    used = {folder for name in listed | helpers for folder in _folders_above(name)}
    students = {posixpath.dirname(name) + "/" for name in listed}
    strays = {}
    for folder in sorted(name for name in files if name.endswith("/") and name not in used):
        above = _folders_above(folder.removesuffix("/"))
        if used.issuperset(above) and students.isdisjoint(above):
            inside = [n.removeprefix(folder) for n in sorted(files) if n.startswith(folder)]
            held = ", ".join([name for name in inside if posixpath.basename(name)][:3])
            strays[folder] = "the folder has no .py file" + (f", only {held}" if held else "")
    return strays


def _folders_above(name: str) -> list[str]:
    return [name[: slash.end()] for slash in re.finditer("/", name)]
