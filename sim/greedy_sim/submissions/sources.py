"""A user's code, with the helper modules and data files that it needs, ready to be shipped."""

import ast
import hashlib
import importlib.util
import os
import posixpath
import re
import sys
import warnings
from collections.abc import Callable, Iterator
from functools import lru_cache
from pathlib import Path
from typing import Any

from greedy_sim.errors import BadInput
from greedy_sim.files.text import decode, read_bytes
from greedy_sim.games.registry import plain_functions
from greedy_sim.hosting.programs import Program, Source

MOST_SOURCE_MEGABYTES = 50
_CODING_LINE = re.compile(r"\A((?:.*\n)?[ \t]*#.*?)coding[:=]")
_HAVE_EFFECTS = {"__main__", "antigravity", "this"}
_WELL_KNOWN = sys.stdlib_module_names | {"greedy_sim", "greedy_strategies", "numpy", "pandas"}

Reader = Callable[[str], bytes | None]
"""The bytes at a path below the entry's folder, or None."""


def file_source(filename: str, data: bytes, read: Reader) -> Source:
    """The file, each module beside it that it imports, and each file whose name it quotes."""
    text = python_text(filename, data)
    raw: dict[str, bytes] = {}
    beside: dict[str, bytes] = {}
    pending, imports = [(filename, text)], set[str]()
    while pending:
        imports.update(_imports(pending[-1][1]))
        for path in _needs(*pending.pop(), read):
            if path == filename or path in raw or (content := read(path)) is None:
                continue
            raw[path] = beside[path] = content
            if path.endswith(".py"):
                pending.append((path, python_text(path, content)))
                beside[path] = pending[-1][1].encode()
    helpers = {path.split("/")[0].removesuffix(".py") for path in raw if path.endswith(".py")}
    digest = hashlib.sha256(b"".join([data, *(raw[path] for path in sorted(raw))])).hexdigest()
    libraries = {name for name in imports if name.partition(".")[0] not in helpers}
    program = Program(filename, text, tuple(sorted(helpers)))
    return Source(program, digest, beside, _with_generators(libraries))


def source_at(path: Path) -> Source:
    """`file_source`, for a file on the disk."""

    def read(beside: str) -> bytes | None:
        neighbour = path.parent / beside
        return read_bytes(neighbour, MOST_SOURCE_MEGABYTES) if os.path.isfile(neighbour) else None

    return file_source(path.name, read_bytes(path, MOST_SOURCE_MEGABYTES), read)


def _imports(text: str) -> Iterator[str]:
    """Modules, and names from them that may be modules too."""
    for node in ast.walk(parse(text)):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and node.module and not node.level:
            yield from (node.module, *(f"{node.module}.{alias.name}" for alias in node.names))


def _with_generators(libraries: set[str]) -> tuple[str, ...]:
    """numpy loads its shared generator late, but it must be there to be seeded."""
    tops = {name.partition(".")[0] for name in libraries}
    uses_numpy = not tops <= sys.stdlib_module_names
    return (*["numpy.random"] * uses_numpy, *sorted(libraries - _HAVE_EFFECTS))


def object_source(name: str, thing: Any) -> Source:
    """A function, class or instance from a running program, copied with the globals it uses."""
    import cloudpickle

    module = sys.modules.get(thing.__module__)
    as_usual = sys.stdlib_module_names | cloudpickle.list_registry_pickle_by_value()
    by_value = module and module.__name__ not in as_usual
    try:
        if by_value:
            cloudpickle.register_pickle_by_value(module)
        pickled = cloudpickle.dumps(thing)
    except Exception as error:
        raise BadInput(
            f"{name} cannot be copied to a process ({error}); put it in a file."
        ) from None
    finally:
        if by_value:
            cloudpickle.unregister_pickle_by_value(module)
    mentioned = {name for name in ("numpy", "pandas", "greedy_sim") if name.encode() in pickled}
    return Source(Program(name, pickled=pickled), "", {}, _with_generators(mentioned))


def python_text(name: str, data: bytes) -> str:
    """Decoded as Python would, else as an editor might have saved it."""
    try:
        text = importlib.util.decode_source(data)
    except (SyntaxError, UnicodeError, LookupError):
        text = "\x00"
    if "\x00" in text:
        text = decode(name, data)
    return _CODING_LINE.sub(r"\1", text)  # From here on it is UTF-8, whatever it declared.


@lru_cache(maxsize=64)
def parse(text: str) -> ast.Module:
    """If the text is not Python, just its imports: the entry's own process reports why."""
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            return ast.parse(text)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        imports = re.findall(r"^(?:import|from) .*", text, re.MULTILINE) if "\n" in text else []
        return ast.Module([node for line in imports for node in parse(line).body], [])


def may_have_strategy(text: str) -> bool:
    """Whether the text tries to define one, even if it is not valid Python."""
    names = "|".join(plain_functions())
    pattern = rf"\bdef +({names})\b|\b({names}) *=[^=]|\bgreedy_s|import.* as ({names})\b"
    return bool(re.search(pattern, text))


def has_strategy(text: str) -> bool:
    """Whether a file that another imports is an entry too. A die's `roll()` does not count."""
    facts = {name: set(function.facts) for name, function in plain_functions().items()}
    for node in parse(text).body:
        if isinstance(node, ast.FunctionDef) and node.name in facts:
            required = node.args.args[: len(node.args.args) - len(node.args.defaults)]
            if required and {argument.arg for argument in required} <= facts[node.name]:
                return True
        elif isinstance(node, ast.ClassDef):
            methods = {item.name for item in node.body if isinstance(item, ast.FunctionDef)}
            if node.bases and methods & set(facts):
                return True
    return False


def _needs(path: str, text: str, read: Reader) -> Iterator[str]:
    """Paths that the file may import or open."""
    nodes = list(ast.walk(parse(text)))
    for node in nodes:
        if isinstance(node, ast.Constant | ast.Call | ast.BinOp):
            name = posixpath.normpath("/".join(_path_parts(node)).replace("\\", "/"))
            if re.fullmatch(r"\w[^\x00\n:]{0,200}\.\w+", name) and not name.endswith(".py"):
                yield name
        elif isinstance(node, ast.Import):
            for alias in node.names:
                bound = alias.asname or alias.name
                used = [
                    n.attr for n in nodes if isinstance(n, ast.Attribute) and _is(n.value, bound)
                ]
                yield from _module_paths(alias.name.split("."), used, read)
        elif isinstance(node, ast.ImportFrom):
            package = path.split("/")[: -node.level] if node.level else []
            module = package + (node.module.split(".") if node.module else [])
            for alias in node.names:
                yield from _module_paths([*module, alias.name], [alias.name], read)


def _path_parts(node: ast.AST) -> list[str]:
    """The quoted parts of `"a.txt"`, `join(here, "data", "a.txt")` or `here / "data" / "a.txt"`."""
    parts: list[ast.AST] = list(node.args) if isinstance(node, ast.Call) else [node]
    while parts and isinstance(parts[0], ast.BinOp) and isinstance(parts[0].op, ast.Div):
        parts[:1] = parts[0].left, parts[0].right
    return [p.value for p in parts if isinstance(p, ast.Constant) and isinstance(p.value, str)]


def _is(node: ast.expr, name: str) -> bool:
    return isinstance(node, ast.Name) and node.id == name


def _module_paths(parts: list[str], used: list[str], read: Reader) -> Iterator[str]:
    if parts[0] in _WELL_KNOWN:
        # A neighbour called random.py is this entry's helper only if it has what the entry uses.
        neighbour = python_text(parts[0], read(parts[0] + ".py") or b"")
        if not used or has_strategy(neighbour) or not set(used) <= _defined(neighbour):
            return
    for depth in range(1, len(parts) + 1):
        yield "/".join(parts[:depth]) + ".py"
        yield "/".join(parts[:depth]) + "/__init__.py"


def _defined(text: str) -> set[str]:
    names = set()
    for node in parse(text).body:
        if isinstance(node, ast.FunctionDef | ast.ClassDef):
            names.add(node.name)
        elif isinstance(node, ast.Assign | ast.AnnAssign):
            stored = (n for n in ast.walk(node) if isinstance(n, ast.Name))
            names.update(name.id for name in stored if isinstance(name.ctx, ast.Store))
    return names
