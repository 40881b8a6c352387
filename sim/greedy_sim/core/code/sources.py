"""A user's code, with the folder that it runs from."""

import hashlib
import importlib.util
import json
import os
import posixpath
import re
import sys
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import NamedTuple

from greedy_sim.core.code.folders import Folder
from greedy_sim.core.code.notebooks import cell_as_python, code_cells, is_notebook, script_as_python
from greedy_sim.files.text import decode, read_bytes

MOST_SOURCE_MEGABYTES = 50
WELL_KNOWN = sys.stdlib_module_names | {
    *("greedy_sim", "greedy_strategies", "matplotlib", "numpy", "pandas", "scipy")
}
NEVER_HIDDEN = {*sys.builtin_module_names, "os", "greedy_sim"}
_MOST_ABOVE = 3
_CODING_LINE = re.compile(r"\A((?:.*\n)?[ \t]*#.*?)coding[:=]")

Used = dict[str, str]
"""The stamp of each file that code has read or looked for, by its path from the code's folder.
One that lies elsewhere has its absolute path."""
ENTRY, ADAPTER, GAME = "entry", "adapter", "game"
"""Where several owners' files are listed together, each path follows one of these and a colon."""


class Source(NamedTuple):
    """A file's text, or a pickled Python object."""

    filename: str
    text: str = ""
    digest: str = ""
    folder: Folder | None = None
    within: str = ""
    """Where the file lies in the folder."""
    own: str | None = None
    """The part of the folder that is its author's alone, if we know of one."""
    hides: frozenset[str] = frozenset()
    """The well-known modules for which it has helpers of the same name."""
    pickled: bytes = b""
    cells: tuple[str, ...] = ()
    """The code cells of a notebook, which `text` joins."""
    writes_files: bool = False
    """Whether a cell was skipped for beginning with %%writefile."""

    @property
    def module(self) -> str:
        """A notebook may import a helper of its own name."""
        stem = posixpath.splitext(self.filename)[0]
        return f"{stem}_ipynb" if is_notebook(self.filename) else stem

    @property
    def parts(self) -> dict[str, str]:
        """The texts that run in turn, each by what follows the file's name where it is blamed."""
        cells = {f" code cell {number}": cell for number, cell in enumerate(self.cells, 1)}
        return cells or {"": self.text}

    @property
    def path(self) -> str:
        return posixpath.join(self.within, self.filename)

    def in_folder(self, used: str) -> str:
        """From a path as `Used` has it to one in `folder`. An absolute one stays so."""
        if os.path.isabs(used):
            return used
        inside = posixpath.normpath(posixpath.join(self.within, used))
        return f"{inside}/" if used.endswith("/") else "" if inside == "." else inside

    def as_used(self, path: str) -> str:
        relative = posixpath.relpath(f"/{path}", f"/{self.within}")
        return f"{relative}/" if path.endswith("/") else relative


def used_by(used: Mapping[str, str], owner: str) -> Used:
    start = f"{owner}:"
    return {path.removeprefix(start): was for path, was in used.items() if path.startswith(start)}


def source_in(
    folder: Folder, path: str, data: bytes, may_hide: Callable[[str], bool] | None
) -> Source:
    """`may_hide` says, from its text, if a neighbour such as statistics.py is the file's helper."""
    within, filename = posixpath.split(path)

    def is_helper(module: str) -> bool:
        for name in f"{module}.py", f"{module}/__init__.py":
            if name != filename and folder.is_file(neighbour := posixpath.join(within, name)):
                text = (folder.top / neighbour).read_text("utf-8", errors="replace")
                return bool(may_hide and may_hide(text))
        return False

    beside = map(posixpath.basename, folder.paths_in(within) if may_hide else ())
    modules = {name.removesuffix(".py") for name in beside} & WELL_KNOWN - NEVER_HIDDEN
    hides = frozenset(filter(is_helper, modules))
    return read_source(filename, data)._replace(folder=folder, within=within, hides=hides)


def read_source(filename: str, data: bytes) -> Source:
    """Without a folder. A notebook is its code alone, so running it again changes nothing."""
    if not is_notebook(filename):
        return Source(filename, python_text(filename, data), hashlib.sha256(data).hexdigest())
    typed = code_cells(filename, data)
    digest = hashlib.sha256(json.dumps(typed).encode()).hexdigest()
    cells = tuple(map(cell_as_python, typed))
    writes = any(cell.lstrip().startswith("%%writefile") for cell in typed)
    return Source(filename, "\n".join(cells), digest, cells=cells, writes_files=writes)


def source_at(path: Path, may_hide: Callable[[str], bool] = lambda text: True) -> Source:
    """A lone file. It may reach a few folders above its own."""
    data, own = read_bytes(path, MOST_SOURCE_MEGABYTES), path.parent.resolve()
    top = [own, *own.parents][: _MOST_ABOVE + 1][-1]
    inside = (own.relative_to(top) / path.name).as_posix()
    return source_in(Folder(top, f"The folder of {path.name}"), inside, data, may_hide)


def python_text(name: str, data: bytes) -> str:
    """Decoded as Python would, else as an editor might have saved it."""
    try:
        text = importlib.util.decode_source(data)
    except (SyntaxError, UnicodeError, LookupError):
        text = "\x00"
    if "\x00" in text:
        text = decode(name, data)
    text = _CODING_LINE.sub(r"\1", text)  # From here on it is UTF-8, whatever it declared.
    return script_as_python(text)
