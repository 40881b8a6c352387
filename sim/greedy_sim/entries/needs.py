"""The modules that a user's file imports and the data that it names, found without running it."""

import ast
import hashlib
import posixpath
import re
import sys
from collections.abc import Callable, Iterator, Sequence

from greedy_sim.entries.search_path import added_folders
from greedy_sim.entries.syntax import parse, python_text

_WELL_KNOWN = sys.stdlib_module_names | {"greedy_sim", "greedy_strategies", "numpy", "pandas"}

_TOP = "/student"  # Stands for the highest folder that an entry may reach.

Reader = Callable[[str], bytes | None]
"""The bytes at a path from the entry's folder, or None."""
IsEntry = Callable[[str], bool]
"""Whether a text has a strategy of its own."""


class Needs:
    def __init__(self, filename: str, text: str, read: Reader, is_entry: IsEntry) -> None:
        self._filename, self._read, self._is_entry = filename, read, is_entry
        self.raw: dict[str, bytes] = {}
        """Each helper and data file, by path from the entry's folder."""
        self.texts = {filename: text}
        """Of the entry and its helpers."""
        self.helpers: set[str] = set()
        """Their top-level names."""
        self.searched = [""]
        """The folders in which modules are looked for, each ready to go before a name."""
        self._gather()

    def digest(self, entry: bytes) -> str:
        files = [entry, *(self.raw[path] for path in sorted(self.raw))]
        return hashlib.sha256(b"".join(files)).hexdigest()

    def imports(self) -> set[str]:
        return {name for text in self.texts.values() for name in _imports(text)}

    def follow_search_path(self, above: Sequence[str]) -> None:
        """A helper that is found in one added folder may add another."""
        working = posixpath.join(_TOP, *above)
        while True:
            added = {
                (posixpath.relpath(folder, working) + "/").removeprefix("./")
                for path, text in self.texts.items()
                if re.search(r"\bsys\b|addsitedir", text)
                for folder in added_folders(parse(text), posixpath.join(working, path), working)
                if f"{folder}/".startswith(f"{_TOP}/") and not re.search("[\x00:]", folder)
            }
            if added.issubset(self.searched):
                return
            self.searched += sorted(added.difference(self.searched))
            self._gather()

    def _gather(self) -> None:
        pending = list(self.texts)
        while pending:
            for folder, name in self._needs(pending.pop()):
                path = folder + name
                if path == self._filename or path in self.raw:
                    continue
                if (content := self._read(path)) is not None:
                    self.raw[path] = content
                    if path.endswith(".py"):
                        self.texts[path] = python_text(path, content)
                        self.helpers.add(name.split("/")[0].removesuffix(".py"))
                        pending.append(path)

    def _needs(self, path: str) -> Iterator[tuple[str, str]]:
        """What the file may import or open: a searched folder, and a path from there."""
        nodes = list(ast.walk(parse(self.texts[path])))
        holders = (f for f in self.searched if path.startswith(f))
        home = max(holders, key=len)
        for node in nodes:
            if isinstance(node, ast.Constant | ast.Call | ast.BinOp):
                name = posixpath.normpath("/".join(_path_parts(node)).replace("\\", "/"))
                if re.fullmatch(r"\w[^\x00\n:]{0,200}\.\w+", name) and not name.endswith(".py"):
                    yield from (("", name), (home, name))
            elif isinstance(node, ast.Import):
                for alias in node.names:
                    bound = alias.asname or alias.name
                    used = [
                        n.attr
                        for n in nodes
                        if isinstance(n, ast.Attribute) and _is(n.value, bound)
                    ]
                    yield from self._modules(alias.name.split("."), used, self.searched)
            elif isinstance(node, ast.ImportFrom):
                package = path.removeprefix(home).split("/")[: -node.level] if node.level else []
                module = package + (node.module.split(".") if node.module else [])
                folders = [home] if node.level else self.searched
                for alias in node.names:
                    yield from self._modules([*module, alias.name], [alias.name], folders)

    def _modules(
        self, parts: list[str], used: list[str], folders: list[str]
    ) -> Iterator[tuple[str, str]]:
        for folder in folders:
            if parts[0] in _WELL_KNOWN:
                # A neighbour called random.py is a helper only if it has what the entry uses.
                neighbour = python_text(parts[0], self._read(f"{folder}{parts[0]}.py") or b"")
                if not used or self._is_entry(neighbour) or not set(used) <= _defined(neighbour):
                    continue
            for depth in range(1, len(parts) + 1):
                yield folder, "/".join(parts[:depth]) + ".py"
                yield folder, "/".join(parts[:depth]) + "/__init__.py"


def _imports(text: str) -> Iterator[str]:
    """Modules, and names from them that may be modules too."""
    for node in ast.walk(parse(text)):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and node.module and not node.level:
            yield from (node.module, *(f"{node.module}.{alias.name}" for alias in node.names))


def _path_parts(node: ast.AST) -> list[str]:
    """The quoted parts of `"a.txt"`, `join(here, "data", "a.txt")` or `here / "data" / "a.txt"`."""
    parts: list[ast.AST] = list(node.args) if isinstance(node, ast.Call) else [node]
    while parts and isinstance(parts[0], ast.BinOp) and isinstance(parts[0].op, ast.Div):
        parts[:1] = parts[0].left, parts[0].right
    return [p.value for p in parts if isinstance(p, ast.Constant) and isinstance(p.value, str)]


def _is(node: ast.expr, name: str) -> bool:
    return isinstance(node, ast.Name) and node.id == name


def _defined(text: str) -> set[str]:
    names = set()
    for node in parse(text).body:
        if isinstance(node, ast.FunctionDef | ast.ClassDef):
            names.add(node.name)
        elif isinstance(node, ast.Assign | ast.AnnAssign):
            stored = (n for n in ast.walk(node) if isinstance(n, ast.Name))
            names.update(name.id for name in stored if isinstance(name.ctx, ast.Store))
    return names
