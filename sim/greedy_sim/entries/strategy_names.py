"""Telling from its text alone whether a file holds a strategy."""

import ast
import builtins
import posixpath
import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from greedy_sim.core.asking import MOVE, PlainFunction
from greedy_sim.core.code.notebooks import is_notebook
from greedy_sim.core.code.sources import WELL_KNOWN
from greedy_sim.core.code.syntax import parse

_TEST = re.compile(r"(^|/)(tests?/|(conf)?test[^/]*$)|_tests?\.(py|ipynb)$", re.IGNORECASE)


@dataclass(frozen=True)
class StrategyNames:
    """What a strategy looks like in this run."""

    functions: tuple[PlainFunction, ...]
    adapted: tuple[str, ...] = ()
    """The names that an adapter looks for in an entry."""

    @property
    def _names(self) -> list[str]:
        return [*(function.name for function in self.functions), *self.adapted]

    def is_tried_in(self, text: str) -> bool:
        """Whether the text tries to define one, even if it is not valid Python."""
        names = "|".join(self._names)
        pattern = rf"(\b(def|class) +|import.* as )({names})\b|\b({names}) *=[^=]|\bgreedy_s"
        return bool(re.search(pattern, text))

    def is_named_in(self, text: str) -> bool:
        """Whether running the text would give a strategy's name a value, were it mended."""
        body = parse(text).body
        if only_imports(text):
            return self.is_tried_in(text)
        subclass = "greedy_s" in text and any(getattr(node, "bases", ()) for node in body)
        has_a_class = any(self._has_a_method(node, needs_facts=False) for node in body)
        return (
            subclass
            or has_a_class
            or self.is_defined_in(text)
            or not {*_bound(body)}.isdisjoint(self._names)
        )

    def is_defined_in(self, text: str) -> bool:
        """Whether a file that another imports is an entry too. A die's `roll()` does not count."""
        for node in parse(text).body:
            takes_facts = isinstance(node, ast.FunctionDef) and (node.args.args or node.args.vararg)
            is_adapted = getattr(node, "name", "") in self.adapted
            if is_adapted and (takes_facts or isinstance(node, ast.ClassDef)):
                return True
            if isinstance(node, ast.FunctionDef) and (required := set(_required(node))):
                if any(f.name == node.name and required <= set(f.facts) for f in self.functions):
                    return True
            elif isinstance(node, ast.ClassDef) and node.bases:
                methods = {item.name for item in node.body if isinstance(item, ast.FunctionDef)}
                if any(function.name in methods for function in self.functions):
                    return True
            if self._has_a_method(node, needs_facts=True):
                return True
        return False

    def _has_a_method(self, node: ast.AST, needs_facts: bool) -> bool:
        """Whether it is a plain class. Only `move` and a game's first function can take no fact."""
        methods = node.body if isinstance(node, ast.ClassDef) else []
        for method in (one for one in methods if isinstance(one, ast.FunctionDef)):
            required = set(_required(method)[1:])
            fits = any(f.name == method.name and required <= set(f.facts) for f in self.functions)
            may_take_none = not needs_facts and method.name in (self.functions[0].name, MOVE)
            if fits and (required or may_take_none):
                return True
        return False

    def is_absent_from(self, text: str) -> bool:
        return not self.is_tried_in(text)

    def is_python(self, text: str) -> bool:
        """For a file whose name does not say."""
        return self.is_tried_in(text) or bool(re.search(r"^def \w+\(", text, re.MULTILINE))


def _required(node: ast.FunctionDef) -> tuple[str, ...]:
    arguments = node.args.args[: len(node.args.args) - len(node.args.defaults)]
    return tuple(argument.arg for argument in arguments)


def _bound(body: Iterable[ast.AST]) -> Iterator[str]:
    """The names that a module sets when it is imported, other than by a plain import."""
    pending = list(body)
    while pending:
        match node := pending.pop():
            case ast.FunctionDef(name=name) | ast.ClassDef(name=name):
                yield name
            case ast.Name(name, ast.Store()) | ast.alias(asname=str(name)):
                yield name
            case ast.If(test=ast.Compare(left=ast.Name("__name__"))):
                pass
            case _:
                pending += ast.iter_child_nodes(node)


def has_a_subclass(text: str) -> bool:
    """Of a class that comes from no well-known library."""
    known = set(dir(builtins))
    for node in parse(text).body:
        if isinstance(node, ast.Import | ast.ImportFrom):
            for alias in node.names:
                if (getattr(node, "module", None) or alias.name).partition(".")[0] in WELL_KNOWN:
                    known.add(alias.asname or alias.name)
        elif isinstance(node, ast.ClassDef):
            if {ast.unparse(base).partition(".")[0] for base in node.bases} - known:
                return True
            known.add(node.name)
    return False


def only_imports(text: str) -> bool:
    """Also true of text that is not valid Python."""
    return all(isinstance(node, ast.Import | ast.ImportFrom) for node in parse(text).body)


def is_test(path: str) -> bool:
    return bool(_TEST.search(path))


def has_code_extension(path: str) -> bool:
    return path.lower().endswith(".py") or is_notebook(path)


def lacks_extension(path: str) -> bool:
    """As do `strategy`, `bot 1.2` and `J. Smith`."""
    return not re.fullmatch(r"\.\d*[a-z]\w*", posixpath.splitext(path)[1], re.IGNORECASE)


class Signature(NamedTuple):
    name: str
    parameters: tuple[str, ...]
    files: int
    """How many define a function of that name."""

    def __str__(self) -> str:
        return f"{self.name}({', '.join(self.parameters)})"


def commonest_function(texts: Iterable[str], among: Collection[str] = ()) -> Signature | None:
    """The function with parameters that most of the files define: a course's own, if it has one."""
    seen: Counter[tuple[str, tuple[str, ...]]] = Counter()
    for text in texts:
        # Of two that are as common, the later is likelier to be the one that calls the other.
        nodes = [node for node in reversed(parse(text).body) if isinstance(node, ast.FunctionDef)]
        wanted = {n.name: _required(n) for n in nodes if n.args.args and not is_test(n.name)}
        seen.update(pair for pair in wanted.items() if not among or pair[0] in among)
    for name, files in Counter(name for name, _ in seen.elements()).most_common(1):
        return Signature(*next(pair for pair, _ in seen.most_common() if pair[0] == name), files)
    return None
