"""The folders that a file adds to `sys.path`, worked out without running it."""

import ast
import posixpath
from collections.abc import Iterator
from contextlib import suppress

_ADDERS = ("path.append", "path.insert", "path.extend", "addsitedir")
_JOINERS = {"join", "joinpath", "Path", "PurePath", "str", "fspath", "normpath", "as_posix"}
_ABSOLUTE = {"abspath", "realpath", "resolve", "absolute", "getcwd", "cwd"}
_CONSTANTS = {"pardir": "..", "curdir": ".", "sep": "/"}


class _Unknown(Exception):
    """An expression that takes more than paths to work out."""


def added_folders(tree: ast.Module, file: str, working: str) -> Iterator[str]:
    """Absolute paths, if the file is at `file` and runs in the folder `working`."""
    paths = _Paths(tree, file, working)
    for node in ast.walk(tree):
        added: list[ast.expr] = []
        with suppress(RecursionError):
            if isinstance(node, ast.Call) and _dotted(node.func).endswith(_ADDERS):
                added = node.args[-1:]
            elif isinstance(node, ast.Assign | ast.AugAssign):
                target = node.targets[0] if isinstance(node, ast.Assign) else node.target
                if _dotted(getattr(target, "value", target)) in ("sys", "sys.path"):
                    added = [node.value]
        for expression in added:
            lists = [part for part in ast.walk(expression) if isinstance(part, ast.List)]
            for item in [item for some in lists for item in some.elts] or [expression]:
                with suppress(_Unknown, RecursionError, IndexError):
                    yield paths.absolute(paths.value(item))


def _dotted(node: ast.expr) -> str:
    if isinstance(node, ast.Attribute):
        return f"{_dotted(node.value)}.{node.attr}"
    return node.id if isinstance(node, ast.Name) else ""


class _Paths:
    def __init__(self, tree: ast.Module, file: str, working: str) -> None:
        self._working = working
        self._known = {"__file__": file}
        assignments = (n for n in ast.walk(tree) if isinstance(n, ast.Assign | ast.AnnAssign))
        for node in sorted(assignments, key=lambda node: node.lineno):
            target = node.targets[0] if isinstance(node, ast.Assign) else node.target
            with suppress(_Unknown, RecursionError, IndexError):
                if isinstance(target, ast.Name) and len(value := self.value(node.value)) < 1000:
                    self._known[target.id] = value

    def absolute(self, path: str) -> str:
        return posixpath.normpath(posixpath.join(self._working, path))

    def value(self, node: ast.expr | None) -> str:
        match node:
            case ast.Constant(value=str(text)):
                return text.replace("\\", "/")
            case ast.Name(id=name) if name in self._known:
                return self._known[name]
            case ast.BinOp(left, ast.Div(), right):
                return posixpath.join(self.value(left), self.value(right))
            case ast.BinOp(left, ast.Add(), right):
                return self.value(left) + self.value(right)
            case ast.JoinedStr(parts):
                return "".join(map(self.value, parts))
            case ast.FormattedValue(inner):
                return self.value(inner)
            case ast.Attribute(inner, "parent"):
                return posixpath.dirname(self.value(inner))
            case ast.Attribute(_, name) if name in _CONSTANTS:
                return _CONSTANTS[name]
            case ast.Subscript(ast.Attribute(inner, "parents"), ast.Constant(int(up))) if up < 9:
                return self.absolute(self.value(inner) + "/.." * (up + 1))
            case ast.Subscript(ast.Attribute(_, "path"), ast.Constant(0)):
                return self._working
            case ast.Call(function, arguments):
                return self._call(function, [self.value(argument) for argument in arguments])
        raise _Unknown

    def _call(self, function: ast.expr, parts: list[str]) -> str:
        name = _dotted(function).rpartition(".")[2]
        if isinstance(function, ast.Attribute):
            with suppress(_Unknown):  # Then it is a module's function, not a path's method.
                parts = [self.value(function.value), *parts]
        if name == "dirname":
            return posixpath.dirname(parts[0])
        if name not in _JOINERS | _ABSOLUTE:
            raise _Unknown
        joined = posixpath.join("", *parts)
        return self.absolute(joined) if name in _ABSOLUTE else joined
