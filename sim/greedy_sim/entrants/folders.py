"""Folders and zips of submissions, as they really arrive."""

import hashlib
import io
import os
import posixpath
import re
import unicodedata
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

from greedy_sim.entrants.entry import Entry
from greedy_sim.entrants.sources import (
    MOST_SOURCE_MEGABYTES,
    file_source,
    has_strategy,
    python_text,
)
from greedy_sim.errors import BadInput
from greedy_sim.files.text import check_size, decode, read_bytes
from greedy_sim.policies import MOST_POLICY_MEGABYTES, looks_like_policy, read_policy

MOST_FILES = 50_000
_DEEPEST_ZIP = 3
_CLUTTER = {"__macosx", "__pycache__", "thumbs.db", "desktop.ini", "node_modules", "site-packages"}
_NOT_WORK = re.compile(r"(readme|licen[cs]e|requirements)\b", re.IGNORECASE)
_ATTEMPT = re.compile(
    r"\.(ipynb|py\.\w+|py[cw]|docx?|odt|pages|pdf|rtf|rar|7z|t?gz)$", re.IGNORECASE
)
_ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, RuntimeError, EOFError, NotImplementedError, OSError)

Files = dict[str, Callable[[int], bytes]]
"""By path inside the folder: a function of a limit in megabytes that reads the file.

A path that ends in / is a folder, so that an empty one still gets its row.
"""


def folder_entries(path: Path, rules: Any) -> list[Entry]:
    """An entry for each submission, labelled by its path inside the folder or zip."""
    if path.is_dir():
        files = _open_zips(_walk(path), _DEEPEST_ZIP)
    else:
        files = _unzip(str(path), read_bytes(path, MOST_POLICY_MEGABYTES))
        tops = {name.partition("/")[0] + "/" for name in files}
        if len(tops) == 1 and all("/" in name for name in files):  # The folder that was zipped.
            files = {n.partition("/")[2]: f for n, f in files.items() if n not in tops}
        files = _open_zips(files, _DEEPEST_ZIP)
    root = os.path.realpath(path)
    entries = {name: entry for name in sorted(files) if (entry := _entry(root, name, files, rules))}
    needed = {
        posixpath.join(posixpath.dirname(name), beside)
        for name, entry in entries.items()
        if entry.source and _may_be_strategy(entry)
        for beside in entry.source.beside
    }
    for name in needed & set(entries):
        source = entries[name].source
        if not (source and has_strategy(source.program.text)):
            del entries[name]
    strays = _strays({n: f for n, f in files.items() if n not in needed}, set(entries))
    return [*entries.values(), *(Entry(n, f"{root}/{n}", reason=why) for n, why in strays)]


def _may_be_strategy(entry: Entry) -> bool:
    """A test script that imports a broken entry does not turn it into a helper."""
    assert entry.source
    pattern = r"\b(def (hold|roll|bet|guess|predict)\b|greedy_s|(hold|roll|bet|guess) *=)"
    return bool(re.search(pattern, entry.source.program.text))


def _entry(root: str, name: str, files: Files, rules: Any) -> Entry | None:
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
            if looks_like_policy(text := decode(name, data)):
                digest = hashlib.sha256(data).hexdigest()
                return Entry(name, identity, read_policy(name, text, rules), digest=digest)
        if filename.lower().endswith(".zip"):  # One that `_open_zips` could not open.
            return Entry(name, identity, reason=f"{filename} cannot be opened; zip it again")
    except BadInput as error:
        return Entry(name, identity, reason=str(error).removesuffix("."))
    return None


def _strays(files: Files, entries: set[str]) -> Iterator[tuple[str, str]]:
    """Work that is not an entry, so that no student vanishes without a row."""
    stems = {posixpath.splitext(name)[0].lower() for name in entries}
    listed = set(entries)
    for name in sorted(set(files) - entries):
        filename = posixpath.basename(name)
        stem = posixpath.splitext(name)[0].lower().removesuffix(".py")
        if filename and stem not in stems and not _NOT_WORK.match(filename):
            if filename.lower().endswith(".ipynb"):
                yield name, f"{filename} is a notebook; export the strategy as a .py file"
            elif _ATTEMPT.search(filename) or _holds_code(name, files):
                yield name, f"{filename} is not a .py file; save it as plain text ending in .py"
            else:
                continue
            listed.add(name)
    students = {name.partition("/")[0] for name in files if "/" in name}
    for student in sorted(students - {name.partition("/")[0] for name in listed}):
        inside = [n.partition("/")[2] for n in sorted(files) if n.startswith(student + "/")]
        if held := ", ".join([name for name in inside if posixpath.basename(name)][:3]):
            yield student + "/", f"the folder has no .py file, only {held}"
        elif student + "/" in files:
            yield student + "/", "the folder has no .py file"


def _holds_code(name: str, files: Files) -> bool:
    with suppress(BadInput):
        text = "" if name.lower().endswith(".md") else decode(name, files[name](1))
        return bool(re.search(r"^def \w+\(", text, re.MULTILINE))
    return False


def _is_clutter(part: str) -> bool:
    return part.startswith((".", "~$")) or part.endswith("~") or part.lower() in _CLUTTER


def _walk(root: Path) -> Files:
    files: Files = {}
    seen = set()
    for folder, folders, filenames in os.walk(root, followlinks=True):
        real = os.path.realpath(folder)
        if real in seen or "pyvenv.cfg" in filenames:
            folders.clear()
            continue
        seen.add(real)
        folders[:] = sorted(name for name in folders if not _is_clutter(name))
        for name in [*folders, *filenames]:
            path = Path(folder, name)
            if not _is_clutter(name):
                inside = unicodedata.normalize("NFC", path.relative_to(root).as_posix())
                _add(files, inside + "/" * (name in folders), partial(read_bytes, path), str(root))
    return files


def _add(files: Files, name: str, reader: Callable[[int], bytes], owner: str) -> None:
    if name in files and not name.endswith("/"):
        raise BadInput(f"{owner} holds two files called {name}; rename one.")
    if len(files) >= MOST_FILES:
        raise BadInput(f"{owner} holds more than the limit of {MOST_FILES:,} files.")
    files[name] = reader


def _unzip(owner: str, data: bytes) -> Files:
    """Nothing is extracted, so no name in the zip can reach the disk."""
    try:
        archive = zipfile.ZipFile(io.BytesIO(data))
    except _ZIP_ERRORS:
        raise BadInput(f"{owner} cannot be opened as a zip; make it again.") from None

    def read(member: zipfile.ZipInfo, most_megabytes: int) -> bytes:
        check_size(member.filename, member.file_size, most_megabytes)
        try:
            return archive.read(member)
        except _ZIP_ERRORS:
            raise BadInput(f"{member.filename} is damaged or locked in {owner}.") from None

    files: Files = {}
    for member in archive.infolist():
        name = member.filename
        if not member.flag_bits & 0x800:  # macOS writes UTF-8 names without saying so.
            with suppress(UnicodeError):
                name = name.encode("cp437").decode()
        name = unicodedata.normalize("NFC", name).replace("\\", "/")
        parts = [part for part in name.split("/") if part not in ("", ".", "..")]
        clean = next((i for i, part in enumerate(parts) if _is_clutter(part)), len(parts))
        for depth in range(1, clean + 1):
            slash = "/" if depth < len(parts) or name.endswith("/") else ""
            _add(files, "/".join(parts[:depth]) + slash, partial(read, member), owner)
    return files


def _open_zips(files: Files, depth: int) -> Files:
    """A student's own zip counts as a folder."""
    opened: Files = {}
    for name, reader in files.items():
        inner = {"": reader}
        if depth and name.lower().endswith(".zip"):
            with suppress(BadInput):
                members = _open_zips(_unzip(name, reader(MOST_SOURCE_MEGABYTES)), depth - 1)
                inner = {"/": reader} | {"/" + path: read for path, read in members.items()}
        for path, read in inner.items():
            _add(opened, name + path, read, "The folder")
    return opened
