"""What to tell an instructor whose class wrote another course's function."""

import re
from collections.abc import Sequence
from difflib import SequenceMatcher
from typing import NamedTuple

from greedy_sim.core.game import Game
from greedy_sim.entries.entry import Entrant, Entry
from greedy_sim.entries.selection import ENTRY_FACT
from greedy_sim.entries.strategy_names import Signature, StrategyNames, commonest_function
from greedy_sim.errors import BadInputWithHelp
from greedy_sim.games.registry import plain_functions

_THE_OTHER = r"^(your|their|other|enemy|rival)"


class CourseFunction(NamedTuple):
    game: Game
    signature: Signature
    entries: int
    playing: int
    by_name: bool
    """Whether the specs name the function, which an adapter then gets in place of the module."""

    @property
    def finding(self) -> str:
        few = "Few entries have" if self.playing else "No entry has"
        defines = "defines" if self.signature.files == 1 else "define"
        return (
            f"{few} a strategy for {self.game.name}, but {self.signature.files} of {self.entries} "
            f"{defines} {self.signature}."
        )

    @property
    def hint(self) -> str:
        return f"{self.finding} --adapter FILE plays entries that have a function of their own."

    def error(self) -> BadInputWithHelp:
        """With an adapter to start from."""
        name, parameters, _ = self.signature
        functions = self.game.asking.functions[:-1] or self.game.asking.functions  # Its own names.
        likely = [one for one in functions if one.name in name] or functions
        function, title = likely[0], "_or_".join(one.name for one in likely)
        facts = _likeliest_facts(parameters, function.facts)
        called = ENTRY_FACT if self.by_name else f"{ENTRY_FACT}.{name}"
        call = f"{called}({', '.join(facts.get(p, '...') for p in parameters)})"
        asked = [ENTRY_FACT, *(fact for fact in function.facts if fact in facts.values())]
        guesses = ", ".join(f"{p} is {facts.get(p, 'unknown')}" for p in parameters)
        naming = [f"Give it the name that fits what {name}() returns."] if functions[1:] else []
        naming += ["Put a fact in the place of each `...`."] if len(facts) < len(parameters) else []
        return BadInputWithHelp(
            self.finding,
            "To play them, save this as adapter.py, and add --adapter adapter.py:",
            "",
            f"def {title}({', '.join(asked)}):",
            f"    return {call}",
            "",
            f"Check it first. It guesses that {guesses}.",
            "Return the entry's answer as it is, so that a wrong one is noticed.",
            f"The facts that it may ask for are {', '.join(function.facts)}.",
            *(f"A function called {one.name} needs {one.returns}." for one in functions),
            *naming,
        )


def course_function(
    game: Game, entries: Sequence[Entry], entrants: Sequence[Entrant]
) -> CourseFunction | None:
    """If most of the users' files are out, and have no strategy for any of our games."""
    texts = {e.label: e.source.text for e in entries if e.source and e.source.text}
    playing = {entrant.entry_label for entrant in entrants if entrant.player} & set(texts)
    out = [text for label, text in texts.items() if label not in playing]
    if 2 * len(out) <= len(texts):
        return None
    names = StrategyNames((*game.asking.functions, *plain_functions().values()))
    foreign = [text for text in out if not names.is_defined_in(text)]
    named = {entry.selector for entry in entries if entry.selector.isidentifier()}
    if 2 * len(foreign) <= len(texts) or not (signature := commonest_function(foreign, named)):
        return None
    if signature.files == 1 and signature.name in [one.name for one in names.functions]:
        return None  # A slip in one file, which its own reason explains.
    return CourseFunction(game, signature, len(texts), len(playing), bool(named))


def _likeliest_facts(parameters: Sequence[str], facts: Sequence[str]) -> dict[str, str]:
    """A different fact for each parameter: of the first few, the one most like it in name.

    One that is like none gets a fact only if it is the last one left.
    """

    def likeness(pair: tuple[str, str]) -> float:
        parameter, fact = re.sub(_THE_OTHER, "opponent", pair[0].lower()), pair[1]
        alike = fact in parameter or parameter.startswith(fact[:3])
        return alike * (
            parameter.startswith(fact[:3]) + SequenceMatcher(None, parameter, fact).ratio()
        )

    chosen: dict[str, str] = {}
    likely = [fact for n, fact in enumerate(facts) if n < len(parameters) or fact in parameters]
    pairs = [(parameter, fact) for fact in likely for parameter in parameters]
    for parameter, fact in sorted(pairs, key=likeness, reverse=True):
        is_likely = likeness((parameter, fact)) or 0 < len(chosen) == len(parameters) - 1
        if is_likely and parameter not in chosen and fact not in chosen.values():
            chosen[parameter] = fact
    return chosen
