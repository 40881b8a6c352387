"""An entry playing one batch of games, inside its own process."""

import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from itertools import islice, repeat
from types import ModuleType
from typing import Any, NamedTuple

from greedy_sim.core.code.importing import caller, forget_aliases
from greedy_sim.core.code.memory import Memory
from greedy_sim.hosting import calls
from greedy_sim.hosting.calls import Histories
from greedy_sim.hosting.copies import Copier
from greedy_sim.hosting.crowding import Allowance, Crowded
from greedy_sim.hosting.influences import RANDOM, Influences
from greedy_sim.hosting.messages import COPIES, COPYING, DRAWS_AS_IT_LOADS, ROW, Doubts, Order

_CHEAP_LOOK = 20_000  # A larger memory is compared less often.
_CLOSELY_WATCHED = 100  # Calls, after each of which a cheap memory is compared.
_COPIES_AT_ONCE = 8
_RELOADS = 200


class EntryProcess(NamedTuple):
    """What lasts as long as the process."""

    copier: Copier
    influences: Influences
    allowance: Allowance
    gauges: memoryview

    def load(self, seed: int) -> ModuleType:
        self.influences.seed(seed)
        self.influences.listen()
        return self.copier.fresh()


class Batch:
    def __init__(self, process: EntryProcess, order: Order, copy: ModuleType) -> None:
        """`copy` has just been loaded, and is not yet used."""
        self._process, self._order, self._seed = process, order, order.seed
        self.doubts = Doubts()
        self.copies: dict[int, Callable[..., Any]] = {}
        """By game, if each has its own."""
        self._histories, self._calls, self._requests = Histories(), 0, 0
        self._shared, self._memory = self._strategy(copy)
        self._while_loading = Doubts("", process.influences.look(), process.influences.unseeded)
        self._begin()

    def _begin(self) -> None:
        self._reseed()
        self._process.influences.listen()

    def _reseed(self) -> None:
        self._seed += 2
        self._process.influences.seed(self._seed)

    def _strategy(self, copy: ModuleType) -> tuple[Any, Memory]:
        order = self._order
        if order.definition.role:
            strategy = self._function(copy)
        else:
            import numpy as np

            self._rng = np.random.default_rng(order.seed)
            strategy = getattr(copy, order.definition.name)
            strategy = strategy(**order.setting) if isinstance(strategy, type) else strategy
            strategy.prepare(order.rules)
            strategy.start(order.rules, order.games)
        ignored = [*self._process.influences.generators(), order.rules]
        return strategy, Memory(strategy, self._process.copier.is_own, ignored)

    def _function(self, copy: ModuleType, number: int = 0) -> Callable[..., Any]:
        definition, given = self._order.definition, dict(self._order.setting)
        if definition.adapter:
            given["entry"] = getattr(copy, definition.adapts) if definition.adapts else copy
            copy = self._process.copier.adapter(number)
        function = getattr(copy, definition.name)
        return calls.by_position(function, definition.parameters, self._order.facts, given)

    def draws_as_it_loads(self, more: Callable[[], bool]) -> bool:
        """Whether chance while loading affects how it plays, unlike a test that was left in.

        It is loaded again under other seeds to see, for as long as there is time for `more`.
        """
        if self._while_loading.chance != RANDOM and not self._while_loading.unseeded:
            return False
        modules = self._process.copier.take()
        for attempt in range(1, _RELOADS + 1):
            self._process.gauges[COPIES] += 1
            other = self._strategy(self._process.load(self._seed + attempt))[1]
            if other.snapshot != self._memory.snapshot:
                self.doubts = self._while_loading._replace(memory=DRAWS_AS_IT_LOADS)
            if self.doubts.memory or not more():
                break
        self._process.copier.take()
        sys.modules.update(modules)
        self._begin()
        return bool(self.doubts.memory)

    def ask_class(self, view: Any, only: Any) -> Any:
        from greedy_sim.core.strategy import view_of

        if only is None:
            view = view_of(type(view), **vars(view) | {"rng": self._rng})
        try:
            return self._order.asking.ask(self._shared, view, only)
        finally:
            if only is not None:
                self.look()

    def ask_function(
        self, rows: int, facts: list[Any], games: list[int] | None, apart: bool
    ) -> Any:
        """Call the function for each row. With `apart`, each game has a copy of its own."""
        columns: list[Iterable[Any]] = [v if type(v) is list else repeat(v) for v in facts]
        if games and self._order.history:
            column = self._order.facts.index(self._order.history)
            columns[column] = self._histories.advance(games, facts[column])
        arguments = zip(*columns, strict=False) if columns else repeat(())
        waiting = zip(range(rows), arguments, strict=False)
        answers = self._ask_copies(waiting, games) if apart and games else self._ask_shared(waiting)
        return calls.plain(answers, self._order.any_move)

    def _ask_shared(self, waiting: Iterator[Any]) -> list[Any]:
        answers: list[Any] = []
        gauges, memory = self._process.gauges, self._memory
        function, append = self._shared, answers.append
        watched = _CLOSELY_WATCHED - self._calls if memory.cost < _CHEAP_LOOK else 0
        try:
            # A counter may be back where it began by the last row, so look in between as well.
            for row, values in islice(waiting, watched):
                gauges[ROW] = row  # The parent reads it, to time each call and to place a failure.
                append(function(*values))
                self._calls += 1
                if memory.sign_of_change():
                    break
            for row, values in waiting:
                gauges[ROW] = row
                append(function(*values))
        except BaseException:
            self.look()
            raise
        self._requests += 1
        if not self._requests % min(self._requests, 1 + memory.cost // _CHEAP_LOOK):
            self.look()
        return answers

    def _ask_copies(self, waiting: Iterator[Any], games: list[int]) -> list[Any]:
        answers: list[Any] = []
        allowance, gauges, append = self._process.allowance, self._process.gauges, answers.append
        allowance.before_copies()
        step = len(games) if self.copies.keys() >= set(games) else _COPIES_AT_ONCE
        for start in range(0, len(games), step):
            self._make_copies(start, some := games[start : start + step])
            for game, (row, values) in zip(some, waiting, strict=False):
                gauges[ROW] = row
                forget_aliases()
                append(self.copies[game](*values))
            if len(self.copies) > 1 and allowance.is_crowded():
                raise Crowded
        return answers

    def _make_copies(self, first_row: int, games: list[int]) -> None:
        copier, influences, _, gauges = self._process
        new = [(row, game) for row, game in enumerate(games, first_row) if game not in self.copies]
        if not new:
            return
        gauges[COPYING], heard = 1, (influences.doubt, influences.unseeded)
        for row, game in new:
            gauges[ROW] = row
            gauges[COPIES] += 1
            if number := len(self.copies):
                self.copies[game] = self._function(copier.fresh(number), number)
            else:
                self.copies[game] = self._shared
        gauges[COPYING] = 0
        influences.doubt, influences.unseeded = heard  # Loading is judged once, by itself.
        self._reseed()  # Or a `random.seed` at import would give every game the same draws.

    @contextmanager
    def importing(self, module: str) -> Iterator[None]:
        """A function may import a module as it runs, which by itself is no memory."""
        if in_a_call := not self._process.copier.is_loading and caller():
            self._memory.sign_of_change()
        yield
        if in_a_call and self._process.influences.look() != RANDOM:
            is_own = self._process.copier.is_own(module) and not self.copies
            self._memory.add(sys.modules.get(module) if is_own else None)

    def look(self) -> None:
        """Bring the doubts up to date."""
        influences = self._process.influences
        chance = influences.look(self._memory.names)
        memory = self.doubts.memory or ("" if self.copies else self._memory.sign_of_change())
        if chance == RANDOM and self._memory.caches:
            memory = memory or "it may keep a random draw in its cache"
        unseeded, loading = self.doubts.unseeded or influences.unseeded, self._while_loading
        self.doubts = Doubts(
            memory, chance, unseeded, loading.chance == RANDOM or bool(loading.unseeded)
        )
