"""Loading entries: finding their strategies, trying them out, and tabulating the stationary."""

import copy
import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any, TypeVar

from greedy_sim.entrants import state
from greedy_sim.entrants.entry import Entrant, Entry
from greedy_sim.entrants.host import KEEPS_STATE, Found
from greedy_sim.entrants.hosted import Hosted, StartOver, open_process
from greedy_sim.entrants.parameters import MOST_ENTRANTS, Parameter, in_full, settings, suffix
from greedy_sim.entrants.specs import Spec, entries
from greedy_sim.entrants.watched import Watched
from greedy_sim.errors import BadInput, NotStationary, StrategyError, choices, explain, quote
from greedy_sim.files.text import inert
from greedy_sim.games.game import Game, Table
from greedy_sim.games.seeds import seed_from
from greedy_sim.games.strategy import Strategy

TIME_LIMIT = 5.0
LONGEST_TIME_LIMIT = 86_400

Labelled = TypeVar("Labelled", Entry, Entrant)
Result = TypeVar("Result")


def check_time_limit(seconds: Any) -> float:
    if not isinstance(seconds, int | float) or not 0 < seconds <= LONGEST_TIME_LIMIT:
        raise BadInput(
            f"--time-limit must be more than 0 and at most {LONGEST_TIME_LIMIT:,} seconds, "
            f"not {quote(seconds)}."
        )
    return float(seconds)


def until_settled(play: Callable[[], Result]) -> Result:
    """Play a batch, and again whenever a user's function turns out to need a copy for each game."""
    while True:
        try:
            return play()
        except StartOver:
            continue


@dataclass(frozen=True)
class Loading:
    """Calling it loads an entry into an entrant for each strategy in it, on any worker."""

    game: Game[Any]
    rules: Any
    seed: int = 0
    time_limit: float = TIME_LIMIT
    tabulate: bool = True

    def __call__(self, entry: Entry) -> list[Entrant]:
        entrant = Entrant(
            entry.label, entry.identity, entry.label, entry.digest, reason=inert(entry.reason)
        )
        if entry.source:
            return self._load_source(entry, entrant)
        if not entry.strategy:
            return [entrant]
        try:
            return [self._try_out(entrant, copy.deepcopy(entry.strategy))]
        except BadInput as error:
            if entry.optional:
                return []
            raise BadInput(f"{entry.label}: {error}") from None

    def one(self, spec: Spec) -> Entrant:
        """The entrant of a spec that must name exactly one working strategy."""
        found = [one for entry in entries(self.game, self.rules, ("", spec)) for one in self(entry)]
        if len(found) != 1:
            raise BadInput(
                f"{spec} is {len(found)} strategies; name one, such as {found[0].label}."
            )
        if not found[0].strategy:
            raise BadInput(f"{found[0].label} cannot play: {found[0].reason}.")
        return found[0]

    def _try_out(self, entrant: Entrant, strategy: Strategy) -> Entrant:
        if isinstance(strategy, Table):
            return replace(entrant, strategy=strategy)
        try:
            strategy.prepare(self.rules)
            if not self.tabulate:
                return replace(entrant, strategy=strategy)
            return replace(entrant, strategy=self._table(strategy))
        except NotStationary as why:
            return replace(entrant, strategy=strategy, move_by_move=str(why))
        except StrategyError as error:
            return replace(entrant, reason=inert(error.reason))
        except (BadInput, OSError):
            raise
        except Exception as error:
            return replace(entrant, reason=inert(explain(error)))
        finally:
            strategy._close()

    def _table(self, strategy: Strategy) -> Table:
        if isinstance(strategy, Hosted):
            known = strategy.asks_for_memory and f"it asks for {strategy.asks_for_memory}"
            try:
                table = self.game.tabulate(self.rules, strategy)
            except NotStationary as why:
                raise NotStationary(known or strategy.memory or str(why)) from None
            if known or strategy.memory:
                raise NotStationary(known or strategy.memory)
            return table
        watched = _WatchedState(copy.deepcopy(strategy))
        table = self.game.tabulate(self.rules, watched)
        if watched.snapshot() != watched.before:
            raise NotStationary(KEEPS_STATE)
        return table

    def _load_source(self, entry: Entry, entrant: Entrant) -> list[Entrant]:
        assert entry.source
        process: Watched | None = None
        try:
            process = open_process(entry.source, self.time_limit)
            found = self._find(entry, process)
            if not found:
                return [replace(entrant, reason=self._no_strategy(entry), for_another_game=True)]
            loaded = []
            for ending, identity, one, setting in self._select(entry, found):
                label = inert(entry.label + ending)
                named = replace(entrant, label=label, identity=f"{entry.identity}:{identity}")
                if problem := self._problem(entry, one):
                    loaded.append(replace(named, reason=inert(problem)))
                    continue
                hosted = Hosted(self.game, entry.source, one, setting, self.time_limit)
                hosted.process, process = process, None  # It has run the file once already.
                loaded.append(self._try_out(named, hosted))
            return loaded
        except StrategyError as error:
            return [replace(entrant, reason=inert(error.reason))]
        finally:
            if process:
                process.close()

    def _find(self, entry: Entry, process: Watched) -> list[Found]:
        assert entry.source
        base = self.game.strategy_class
        reply = process.call(
            "find",
            seed_from(self.seed, entry.label),
            (base.__module__, base.__name__),
            [function.name for function in self.game.functions],
        )
        if reply.failure:
            place = "" if " line " in reply.failure else f"{entry.source.program.filename}: "
            raise StrategyError(f"{place}{reply.failure}, while loading")
        found: list[Found] = reply.value
        # Beside a working class, an abstract class or a function that cannot play is a helper.
        working = [one for one in found if not self._problem(entry, one)]
        usable = working or found
        functions = [one for one in usable if not one.is_class]
        return [one for one in usable if one.is_class] + functions[:1]

    def _no_strategy(self, entry: Entry) -> str:
        assert entry.source
        function, program = self.game.functions[0], entry.source.program
        defined = re.findall(r"^(?:def|class) (\w+)", program.text, re.MULTILINE)
        instead = f", only {', '.join(defined[:4])}" if defined else ""
        return inert(
            f"{program.filename} has no strategy for {self.game.name}{instead}; it needs a "
            f"function called {function.name}({', '.join(function.facts[:3])}), not indented, "
            f"or a subclass of {self.game.strategy_class.__name__}"
        )

    def _facts(self, found: Found) -> Sequence[str]:
        return next((f.facts for f in self.game.functions if f.name == found.name), ())

    def _problem(self, entry: Entry, found: Found) -> str:
        assert entry.source
        place, facts = entry.source.program.filename, self._facts(found)
        if found.lacks:
            return f"{place}: class {found.name} lacks the method {found.lacks[0]}(self, view)"
        for name in (p.name for p in found.parameters if p.default is None):
            if found.is_class and not entry.selector:
                return f"{place}: class {found.name} needs a default value for {name}"
            if not found.is_class and name not in facts:
                return (
                    f"{found.place(place)}: {found.name}() asks for {name}, which is not "
                    f"one of the facts; {choices(name, facts).removesuffix('.')}"
                )
        return ""

    def _select(
        self, entry: Entry, found: list[Found]
    ) -> Iterable[tuple[str, str, Found, dict[str, Any]]]:
        """The end of the label, the identity, the strategy and its setting, for each entrant."""
        name, _, arguments = entry.selector.partition(":")
        chosen = [one for one in found if one.name == name]
        if not chosen:
            name, arguments, chosen = "", entry.selector, found
            if arguments and (len(found) > 1 or arguments.partition(":")[0].isidentifier()):
                known = choices(arguments, [one.name for one in found])
                raise BadInput(f"{entry.label} has no strategy called {quote(arguments)}; {known}")
        for one in chosen:
            tunable: list[Parameter] = [p for p in one.parameters if p.name not in self._facts(one)]
            broken = self._problem(entry, one)
            options = [{}] if broken else settings(entry.label, tunable, arguments)
            for setting in options:
                shown = f":{one.name}" if name or (one.is_class and len(found) > 1) else ""
                alone = entry.renamed and len(chosen) == len(options) == 1
                ending = "" if alone else shown + suffix(tunable, setting)
                yield ending, f"{one.name}:{in_full(tunable, setting)}", one, setting


class _WatchedState(Strategy):
    """Notes the state of a strategy in this process once it has been started."""

    def __init__(self, strategy: Strategy) -> None:
        self.strategy = strategy

    def start(self, rules: Any, games: int) -> None:
        self.strategy.start(rules, games)
        self.before = self.snapshot()

    def _answer(self, view: Any) -> Any:
        return self.strategy._answer(view)

    def snapshot(self) -> bytes:
        # Not the global generators, which other threads of this process may be using.
        return state.snapshot(self.strategy, ())


def distinct(named: Iterable[Labelled]) -> list[Labelled]:
    """In label order. An entrant named twice plays once; two with one label are refused."""
    by_identity: dict[str, Labelled] = {}
    for one in sorted(named, key=lambda one: (len(one.label), one.label)):
        by_identity.setdefault(f"{one.identity}:{getattr(one, 'selector', '')}", one)
    if len(by_identity) > MOST_ENTRANTS:
        raise BadInput(
            f"{len(by_identity):,} entrants are more than the limit of {MOST_ENTRANTS:,}."
        )
    by_label: dict[tuple[str, str], Labelled] = {}
    for one in by_identity.values():
        if by_label.setdefault((one.label, getattr(one, "selector", "")), one) is not one:
            raise BadInput(
                f"Two different entrants are both called {one.label}; name them with "
                "NAME=SPEC, or in Python with a dict."
            )
    return [by_label[label] for label in sorted(by_label)]
