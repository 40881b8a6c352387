"""Recognising an entry that a folder of format 1 or 2 knew.

Its hash there is of the file followed by the helpers and data that its text named, in order of
path. Which those were was not stored, so each likely set of them is tried.
"""

import hashlib
import posixpath
import re
from itertools import combinations, islice

from greedy_sim.core.code.copying import OWN
from greedy_sim.core.code.sources import Source

_MOST_LEFT_OUT = 3
_MOST_FILES = 30


def had_digest(source: Source, digest: str) -> bool:
    if source.digest == digest or not source.folder:
        return source.digest == digest
    files = _named_files(source)
    own = files.pop(source.filename, b"")
    paths = sorted(files)
    sizes = range(len(paths) + 1)
    for size in {*sizes[:_MOST_LEFT_OUT], *sizes[-1 - _MOST_LEFT_OUT :]}:
        for some in combinations(paths, size):
            if hashlib.sha256(b"".join([own, *map(files.__getitem__, some)])).hexdigest() == digest:
                return True
    return False


def _named_files(source: Source) -> dict[str, bytes]:
    """By path from the entry: each file whose name is among its words, or those of another such."""
    folder, near = source.folder, dict[str, None]()
    assert folder
    parts = source.within.split("/")
    climbs = len(parts) if re.search(r"\bsys\.path|addsitedir", source.text) else 0
    for depth in range(len(parts), len(parts) - climbs - 1, -1):
        for path in islice(folder.walk("/".join(parts[:depth])), OWN.files):
            near[posixpath.relpath(f"/{path}", f"/{source.within}")] = None
    files: dict[str, bytes] = {}
    texts = [source.filename]
    for text in texts:
        for path in near:
            name = posixpath.basename(path.removesuffix("/__init__.py")).removesuffix(".py")
            is_named = name in text and re.search(rf"(?<!\w){re.escape(name)}(?!\w)", text)
            is_new = path not in files and len(files) < _MOST_FILES
            if is_named and is_new and folder.is_file(source.in_folder(path)):
                files[path] = (folder.top / source.in_folder(path)).read_bytes()
                if path == source.filename or path.endswith(".py"):
                    texts.append(files[path].decode(errors="replace").replace("\0", ""))
    return files
