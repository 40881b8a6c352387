"""Loading entries: trying their strategies out, and tabulating the stationary ones."""

import copy
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, TypeVar

from greedy_sim.entrants import state
from greedy_sim.entrants.entry import Entrant, Entry
from greedy_sim.entrants.found import Found
from greedy_sim.entrants.host import KEEPS_STATE
from greedy_sim.entrants.hosted import Hosted, StartOver, open_process
from greedy_sim.entrants.selection import Selection
from greedy_sim.entrants.specs import Spec, entries
from greedy_sim.entrants.watched import Watched
from greedy_sim.errors import (
    BadInput,
    GreedySimError,
    NotStationary,
    StrategyError,
    explain,
    quote,
)
from greedy_sim.files.text import inert
from greedy_sim.games.game import Game, Table
from greedy_sim.games.seeds import seed_from
from greedy_sim.games.strategy import Strategy

TIME_LIMIT = 5.0
LONGEST_TIME_LIMIT = 86_400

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
        try:
            strategy.prepare(self.rules)
            if isinstance(strategy, Table) or not self.tabulate:
                return replace(entrant, strategy=strategy)
            table = self._table(strategy)
            table.prepare(self.rules)
            return replace(entrant, strategy=table)
        except NotStationary as why:
            return replace(entrant, strategy=strategy, move_by_move=str(why))
        except StrategyError as error:
            return replace(entrant, reason=inert(error.reason))
        except GreedySimError:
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
            selection = Selection(self.game, entry, entry.source.program)
            if not (found := self._find(entry, process)):
                return [replace(entrant, reason=inert(selection.why_none()), for_another_game=True)]
            loaded = []
            for label, identity, one, setting, problem in selection.among(found):
                named = replace(entrant, label=inert(label), identity=identity)
                if problem:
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
        return found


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
