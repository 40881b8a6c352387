"""An instructor's function that plays entries written for another course's function."""

import os
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

from greedy_sim.core.game import Game
from greedy_sim.entrants.selection import ENTRY_FACT, definitions_in, problem_with
from greedy_sim.errors import BadInput, StrategyError
from greedy_sim.hosting.connection import Connection
from greedy_sim.hosting.definitions import Definition
from greedy_sim.hosting.limits import Limits
from greedy_sim.hosting.programs import Source
from greedy_sim.submissions.sources import source_at


@dataclass(frozen=True)
class Adapter:
    source: Source
    definition: Definition

    def with_entry(self, entry: Source) -> Source:
        """The entry, shipped with whatever the adapter needs too. The entry's own files win."""
        helpers = tuple(sorted({*entry.program.helpers, *self.source.program.helpers}))
        return entry._replace(
            program=entry.program._replace(helpers=helpers),
            beside={**self.source.beside, **entry.beside},
            libraries=(*self.source.libraries, *entry.libraries),
        )


def load_adapter(
    game: Game, file: str | os.PathLike[str] | None, limits: Limits, base: Path = Path()
) -> Adapter | None:
    """BadInput if it cannot load, as no entry could then be blamed."""
    if file is None:
        return None
    source = source_at(base / os.path.expanduser(file))
    name, function = source.program.filename, game.asking.functions[0]
    with closing(Connection(source, limits, game.code)) as link:
        try:
            found = [one for one in definitions_in(game, link, "", 0) if one.role]
        except StrategyError as error:
            raise BadInput(f"The adapter cannot load: {error.reason}.") from None
    definition = found[0]._replace(line=0, adapter=source.program) if found else None
    if not definition or ENTRY_FACT not in [p.name for p in definition.parameters]:
        example = f"{function.name}({', '.join([ENTRY_FACT, *function.facts[:3]])})"
        raise BadInput(f"The adapter {name} needs a function such as {example}.")
    if problem := problem_with(game, definition, name):
        raise BadInput(f"The adapter cannot load: {problem}.")
    return Adapter(source, definition)
