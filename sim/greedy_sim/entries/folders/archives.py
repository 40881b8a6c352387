"""The files in a folder or a zip, without the clutter that systems and tools leave."""

import io
import os
import posixpath
import unicodedata
import zipfile
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path

from greedy_sim.core.policies import MOST_POLICY_MEGABYTES
from greedy_sim.entries.folders.zip_names import ZipNames
from greedy_sim.entries.sources import MOST_SOURCE_MEGABYTES
from greedy_sim.errors import BadInput
from greedy_sim.files.text import check_size, read_bytes

MOST_FILES = 50_000
_DEEPEST_ZIP = 3
_CLUTTER = {"__macosx", "__pycache__", "thumbs.db", "desktop.ini", "node_modules", "site-packages"}
_VENV = {"bin", "etc", "include", "lib", "lib64", "scripts", "share", "pyvenv.cfg"}

Files = dict[str, Callable[[int], bytes]]
"""By path inside the folder: a function of a limit in megabytes that reads the file.

A path that ends in / is a folder, so that an empty one still gets its row.
"""


def files_in(path: Path, names: ZipNames) -> tuple[Files, str]:
    """Also the name of the folder that was zipped, if any, which the paths leave out."""
    top = ""
    if path.is_dir():
        files = _walk(path)
    else:
        files = _unzip(str(path), read_bytes(path, MOST_POLICY_MEGABYTES), names)
        tops = {name.partition("/")[0] + "/" for name in files}
        if len(tops) == 1 and all("/" in name for name in files):
            [top] = tops
            files = {n.partition("/")[2]: f for n, f in files.items() if n not in tops}
    files = _open_zips(files, _DEEPEST_ZIP, names)
    for marker in [name for name in files if posixpath.basename(name) == "pyvenv.cfg"]:
        venv = marker.removesuffix("pyvenv.cfg")
        for name in [name for name in files if name.startswith(venv)]:
            if name == venv or name.removeprefix(venv).partition("/")[0].lower() in _VENV:
                del files[name]
    return files, top


def _is_clutter(part: str) -> bool:
    return part.startswith((".", "~$")) or part.endswith("~") or part.lower() in _CLUTTER


def _walk(root: Path) -> Files:
    files: Files = {}
    seen = set()
    for folder, folders, filenames in os.walk(root, followlinks=True):
        real = os.path.realpath(folder)
        if real in seen:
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


def _unzip(owner: str, data: bytes, names: ZipNames) -> Files:
    """Nothing is extracted, so no name in the zip can reach the disk."""
    try:
        archive = zipfile.ZipFile(io.BytesIO(data))
    except Exception:  # zipfile lets through the errors of every codec and decompressor.
        raise BadInput(f"{owner} cannot be opened as a zip; make it again.") from None

    def read(name: str, member: zipfile.ZipInfo, most_megabytes: int) -> bytes:
        check_size(name, member.file_size, most_megabytes)
        try:
            return archive.read(member)
        except Exception:
            raise BadInput(f"{name} is damaged or locked in {owner}.") from None

    files: Files = {}
    for member, name in zip(archive.infolist(), names.of(archive.infolist()), strict=True):
        name = unicodedata.normalize("NFC", name).replace("\\", "/")
        parts = [part for part in name.split("/") if part not in ("", ".", "..")]
        clean = next((i for i, part in enumerate(parts) if _is_clutter(part)), len(parts))
        for depth in range(1, clean + 1):
            slash = "/" if depth < len(parts) or name.endswith("/") else ""
            _add(files, "/".join(parts[:depth]) + slash, partial(read, name, member), owner)
    return files


def _open_zips(files: Files, depth: int, names: ZipNames) -> Files:
    """A student's own zip counts as a folder."""
    opened: Files = {}
    for name, reader in files.items():
        inner = {"": reader}
        if depth and name.lower().endswith(".zip"):
            with suppress(BadInput):
                members = _unzip(name, reader(MOST_SOURCE_MEGABYTES), names)
                members = _open_zips(members, depth - 1, names)
                inner = {"/": reader} | {"/" + path: read for path, read in members.items()}
        for path, read in inner.items():
            _add(opened, name + path, read, "The folder")
    return opened
