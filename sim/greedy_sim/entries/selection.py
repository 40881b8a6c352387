"""Which of the strategies in a user's file enter, and under what labels."""

import re
from collections.abc import Collection, Iterator, Sequence
from typing import Any, NamedTuple

from greedy_sim.core.asking import MOVE
from greedy_sim.core.code.sources import Source
from greedy_sim.core.game import Game
from greedy_sim.core.parameters import Parameter, in_full, settings, suffix
from greedy_sim.core.player import until_settled
from greedy_sim.entries.entry import Entry
from greedy_sim.errors import BadInput, StrategyError, TooSlow, choices, quote
from greedy_sim.hosting.connection import Connection, Failure
from greedy_sim.hosting.definitions import Definition, Search

ENTRY_FACT = "entry"
ADAPTED = "adapted"
"""After a file's name, it says that the file is written for the adapter."""
_NOT_WRITTEN = ". A cell that begins with %%writefile is not run, so hand in the file that it wrote"


class Adapting(NamedTuple):
    definition: Definition
    calls: Collection[str]
    """The names that the adapter looks for in an entry."""

    def calls_into(self, found: "Found") -> bool:
        return not set(found.names).isdisjoint(self.calls)


class Selected(NamedTuple):
    label: str
    identity: str
    definition: Definition
    setting: dict[str, Any]
    problem: str
    """Why it cannot play, if its definition shows that."""


class Found(NamedTuple):
    strategies: list[Definition]
    names: list[str]
    """All that the file defines."""


def definitions_in(game: Game, link: Connection, wanted: str, seed: int) -> Found:
    """Runs the file. StrategyError if that fails."""
    asking, batch = game.asking, game.asking.batch
    base = (batch.base.__module__, batch.base.__name__) if batch else ("", "")
    roles = [role.name for role in asking.functions]
    request = "find", seed, Search(base, roles, list(asking.facts), wanted)
    try:
        reply = until_settled(lambda: link.call(*request))
        if reply.failure:
            raise Failure(reply.failure, reply.trace)
    except Failure as failure:
        place = "" if " line " in failure.reason else f"{link.source.filename}: "
        when = "" if "SyntaxError" in failure.reason else ", while loading"
        if link.source.writes_files and (
            "No module" in failure.reason or "cannot open" in failure.reason
        ):
            when += _NOT_WRITTEN
        kind = TooSlow if failure.timed_out else StrategyError
        raise kind(place + failure.reason + when, details=failure.trace) from None
    return Found(*reply.value)


def named_by(
    game: Game, entry: Entry, found: Found, adapter: Adapting | None
) -> tuple[str, str, list[Definition]]:
    """The name in the entry's selector, if any, its arguments, and the strategies that it means."""
    assert entry.source
    if adapter and entry.selector == ADAPTED:
        return "", "", [adapter.definition]
    name, _, arguments = entry.selector.partition(":")
    chosen = [one for one in found.strategies if one.name == name]
    if not chosen:
        name, arguments, chosen = (
            "",
            entry.selector,
            _without_helpers(game, entry, found.strategies),
        )
        if arguments and (len(chosen) > 1 or arguments.partition(":")[0].isidentifier()):
            defined = [one.name for one in chosen] or _defined(entry.source)
            known = choices(arguments, defined)
            raise BadInput(f"{entry.label} has no strategy called {quote(arguments)}; {known}")
    if adapter:
        is_called = not name and adapter.calls_into(found)
        if is_called or not any(_is_ours(game, one) for one in chosen):
            chosen = [adapter.definition._replace(adapts=name)]
    return name, arguments, chosen


def require_one_reading(game: Game, entry: Entry, found: Found, adapter: Adapting) -> None:
    """Students write for the adapter, but an opponent may as well be written for us."""
    ours = [one.name for one in found.strategies if _is_ours(game, one)]
    if ours and not entry.selector and adapter.calls_into(found):
        raise BadInput(
            f"The opponent {entry.label} could play as it is or through the adapter; say which, "
            f"with {entry.label}:{ours[0]} or {entry.label}:{ADAPTED}."
        )


def settable(game: Game, definition: Definition) -> list[Parameter]:
    if definition.settings is not None:
        return [p for p in definition.settings if not (definition.adapter and p.name == ENTRY_FACT)]
    return [p for p in definition.parameters if p.name not in _facts(game, definition)]


def unused_defaults(game: Game, definition: Definition) -> tuple[str, ...]:
    """The facts to which it gives a default, as if they were parameters of its own."""
    facts = _facts(game, definition)
    return tuple(p.name for p in definition.parameters if p.name in facts and p.default is not None)


def selected(
    game: Game, entry: Entry, found: Found, adapter: Adapting | None
) -> Iterator[Selected]:
    assert entry.source
    filename = entry.source.filename
    name, arguments, chosen = named_by(game, entry, found, adapter)
    for one in chosen:
        tunable = settable(game, one)
        problem = problem_with(game, one, filename, bool(entry.selector))
        options = [{}] if problem else settings(entry.label, tunable, arguments)
        for setting in options:
            shown = f":{name or one.name}" if name or (one.is_a_class and len(chosen) > 1) else ""
            alone = entry.renamed and len(chosen) == len(options) == 1
            label = entry.label + ("" if alone else shown + suffix(tunable, setting))
            identity = f"{entry.identity}:{name or one.name}:{in_full(tunable, setting)}"
            yield Selected(label, identity, one, setting, problem)


def why_none(game: Game, source: Source) -> str:
    function, defined = game.asking.functions[0], _defined(source)
    instead = f", only {', '.join(defined[:4])}" if defined else ""
    example = f"{function.name}({', '.join(function.facts[:3])})"
    skipped = _NOT_WRITTEN if source.writes_files else ""
    return (
        f"{source.filename} has no strategy for {game.name}{instead}; it needs a "
        f"function called {example}, or a class with such a method{skipped}"
    )


def _defined(source: Source) -> list[str]:
    return re.findall(r"^(?:def|class) (\w+)", source.text, re.MULTILINE)


def _is_ours(game: Game, definition: Definition) -> bool:
    """A function with no facts, such as roll(), is more likely a die than a strategy."""
    if not definition.role:
        return True
    named = definition.is_a_class or definition.name == definition.role
    return named and bool(definition.parameters) and not problem_with(game, definition, "")


def _without_helpers(game: Game, entry: Entry, found: list[Definition]) -> list[Definition]:
    """Beside something that can play, what cannot is a helper. So is a second function, and so is
    a plain class beside a strategy of another form."""
    found = [one for one in found if not (one.is_a_class and _is_a_die(game, one))]
    usable = [one for one in found if not problem_with(game, one, "", bool(entry.selector))]
    usable = usable or found
    batch_classes = [one for one in usable if not one.role]
    functions = [one for one in usable if not one.is_a_class][:1]
    plain_classes = [one for one in usable if one.is_a_plain_class]
    others = batch_classes + functions
    are_dice = all(_is_a_die(game, one) for one in others)
    return plain_classes if plain_classes and are_dice else others


def _is_a_die(game: Game, definition: Definition) -> bool:
    """Such as roll() with no facts. The game's first function and `move` may go without."""
    return (
        definition.role not in ("", game.asking.functions[0].name, MOVE)
        and not definition.parameters
    )


def _facts(game: Game, definition: Definition) -> Sequence[str]:
    facts = game.asking.function(definition.role).facts if definition.role else ()
    return (*facts, ENTRY_FACT) if definition.adapter else facts


def problem_with(game: Game, definition: Definition, filename: str, is_set: bool = False) -> str:
    """`is_set` says that a spec may give a class its parameters."""
    place, facts = definition.place(filename), _facts(game, definition)
    if definition.flaw:
        return f"{place}{':' if definition.role else ''} {definition.flaw}"
    for name in (p.name for p in definition.parameters if p.default is None):
        if name not in facts:
            return (
                f"{place}: {definition.called}() asks for {name}, which is not one of the facts; "
                + choices(name, facts).removesuffix(".")
            )
    for name in (p.name for p in settable(game, definition) if p.default is None):
        if not is_set:
            where = "" if filename == definition.name else f"{filename} "
            return f"{where}class {definition.name} needs a default value for {name}"
    return ""
