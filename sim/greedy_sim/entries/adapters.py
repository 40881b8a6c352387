"""An instructor's function that plays entries written for another course's function."""

import ast
import os
import re
from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from pathlib import Path

from greedy_sim.core.code.sources import Source, source_at
from greedy_sim.core.code.syntax import parse
from greedy_sim.core.game import Game
from greedy_sim.entries.entry import Entrant, Entry
from greedy_sim.entries.folder_options import FolderOptions
from greedy_sim.entries.selection import ENTRY_FACT, Adapting, definitions_in, problem_with
from greedy_sim.errors import BadInput, StrategyError
from greedy_sim.hosting.connection import Connection
from greedy_sim.hosting.definitions import Definition
from greedy_sim.hosting.limits import Limits


@dataclass(frozen=True)
class Adapter:
    source: Source
    definition: Definition
    path: str
    calls: tuple[str, ...]
    """The names that it looks for in an entry, as far as its text shows."""

    def added_to(self, folder_options: FolderOptions) -> FolderOptions:
        return replace(folder_options, adapter=self.path, adapted=self.calls)

    def adapting(self, entry: Entry) -> Adapting:
        """With the line of the student's function, which is blamed for a wrong answer."""
        assert entry.source
        wanted = entry.selector.partition(":")[0], *self.calls
        places = {
            node.name: (part, node.lineno)
            for part, text in entry.source.parts.items()
            for node in parse(text).body
            if isinstance(node, ast.FunctionDef | ast.ClassDef)
        }
        part, line = next((places[name] for name in wanted if name in places), ("", 0))
        return Adapting(self.definition._replace(part=part, line=line), self.calls)

    def require_working(self, entrants: Sequence[Entrant]) -> None:
        """BadInput if every entry fails in one way, as the fault is then hardly the students'."""
        tried = [entrant for entrant in entrants if entrant.adapted]
        unaided = [e for e in entrants if e.player and e.digest and not (e.adapted or e.installed)]
        if len(tried) <= len(unaided) or any(one.player or one.too_slow for one in tried):
            return
        name = self.source.filename
        causes = {re.sub(r"^.*?: |,? at .*", "", one.reason) for one in tried}
        in_its_lines = [f"through {name} line " in one.reason for one in tried]
        if all(in_its_lines) or (len(causes) == 1 and len(tried) > 1):
            raise BadInput(
                f"The adapter {name} fails for every entry, so check it first; "
                f"for {tried[0].label}: {tried[0].reason}."
            )


def load_adapter(
    game: Game, file: str | os.PathLike[str] | None, limits: Limits, base: Path = Path()
) -> Adapter | None:
    """BadInput if it cannot load, as no entry could then be blamed."""
    if file is None:
        return None
    source = source_at(path := base / os.path.expanduser(file))
    name, function = source.filename, game.asking.functions[0]
    with closing(Connection(source, limits, game.about.code)) as link:
        try:
            found = definitions_in(game, link, "", 0).strategies
        except StrategyError as error:
            raise BadInput(f"The adapter cannot load: {error.reason}.") from None
    found = [one for one in found if one.role and _takes_an_entry(one)]
    found.sort(key=lambda one: one.is_a_class)
    if not (definition := found[0]._replace(line=0, adapter=source) if found else None):
        example = f"{function.name}({', '.join([ENTRY_FACT, *function.facts[:3]])})"
        raise BadInput(f"The adapter {name} needs a function such as {example}.")
    if problem := problem_with(game, definition, name):
        raise BadInput(f"The adapter cannot load: {problem}.")
    calls = tuple(dict.fromkeys(_names_read(parse(source.text))))
    return Adapter(source, definition, os.path.realpath(path), calls)


def _takes_an_entry(definition: Definition) -> bool:
    return ENTRY_FACT in [p.name for p in (*definition.parameters, *(definition.settings or ()))]


def _names_read(tree: ast.Module) -> Iterator[str]:
    """From `entry.choice()` and `getattr(entry, "choice")`. A setting such as entry.NAME is not."""
    for node in ast.walk(tree):
        match node:
            case ast.Call(ast.Attribute(owner, name)) if _is_the_entry(owner):
                yield name
            case ast.Call(ast.Name("getattr"), [owner, ast.Constant(str(name)), *_]):
                if _is_the_entry(owner) and name.isidentifier() and not name.isupper():
                    yield name
            # A class may keep it for later, as in `self.choose = entry.choice`.
            case ast.Assign(value=ast.Attribute(owner, name)) if _is_the_entry(owner):
                if not name.isupper() and not name.startswith("__"):
                    yield name


def _is_the_entry(node: ast.expr) -> bool:
    return ast.unparse(node) in (ENTRY_FACT, f"self.{ENTRY_FACT}")
