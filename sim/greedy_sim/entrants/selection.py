"""Which of the strategies in a user's file enter, and under what labels."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from greedy_sim.entrants.copies import Program
from greedy_sim.entrants.entry import Entry
from greedy_sim.entrants.found import Found
from greedy_sim.entrants.parameters import in_full, settings, suffix
from greedy_sim.errors import BadInput, choices, quote
from greedy_sim.games.game import Game


class Selected(NamedTuple):
    label: str
    identity: str
    found: Found
    setting: dict[str, Any]
    problem: str
    """Why it cannot play, if its definition shows that."""


@dataclass(frozen=True)
class Selection:
    game: Game[Any]
    entry: Entry
    program: Program

    def among(self, found: list[Found]) -> Iterator[Selected]:
        entry, found = self.entry, self._without_helpers(found)
        name, _, arguments = entry.selector.partition(":")
        chosen = [one for one in found if one.name == name]
        if not chosen:
            name, arguments, chosen = "", entry.selector, found
            if arguments and (len(found) > 1 or arguments.partition(":")[0].isidentifier()):
                known = choices(arguments, [one.name for one in found])
                raise BadInput(f"{entry.label} has no strategy called {quote(arguments)}; {known}")
        for one in chosen:
            tunable = [p for p in one.parameters if p.name not in self._facts(one)]
            problem = self._problem(one)
            options = [{}] if problem else settings(entry.label, tunable, arguments)
            for setting in options:
                shown = f":{one.name}" if name or (one.is_class and len(found) > 1) else ""
                alone = entry.renamed and len(chosen) == len(options) == 1
                label = entry.label + ("" if alone else shown + suffix(tunable, setting))
                identity = f"{entry.identity}:{one.name}:{in_full(tunable, setting)}"
                yield Selected(label, identity, one, setting, problem)

    def why_none(self) -> str:
        function = self.game.functions[0]
        defined = re.findall(r"^(?:def|class) (\w+)", self.program.text, re.MULTILINE)
        instead = f", only {', '.join(defined[:4])}" if defined else ""
        return (
            f"{self.program.filename} has no strategy for {self.game.name}{instead}; it needs a "
            f"function called {function.name}({', '.join(function.facts[:3])}), not indented, "
            f"or a subclass of {self.game.strategy_class.__name__}"
        )

    def _without_helpers(self, found: list[Found]) -> list[Found]:
        """Beside something that can play, what cannot is a helper. So is a second function."""
        usable = [one for one in found if not self._problem(one)] or found
        functions = [one for one in usable if not one.is_class]
        return [one for one in usable if one.is_class] + functions[:1]

    def _facts(self, found: Found) -> Sequence[str]:
        return next((f.facts for f in self.game.functions if f.name == found.name), ())

    def _problem(self, found: Found) -> str:
        place, facts = found.place(self.program.filename), self._facts(found)
        if found.lacks:
            return f"{place} lacks the method {found.lacks[0]}(self, view)"
        for name in (p.name for p in found.parameters if p.default is None):
            if found.is_class and not self.entry.selector:
                return f"{place} needs a default value for {name}"
            if not found.is_class and name not in facts:
                return (
                    f"{place}: {found.name}() asks for {name}, which is not one of the facts; "
                    + choices(name, facts).removesuffix(".")
                )
        return ""
