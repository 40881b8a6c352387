"""An entry playing one batch of games, inside its own process."""

import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from copy import deepcopy
from functools import partial
from itertools import count, islice, repeat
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
_LONGEST_GAP = 31  # Requests between two looks at a cheap memory.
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


class _Loaded(NamedTuple):
    """A strategy as its file has left it."""

    root: Any
    """All that its games would share."""
    begin: Callable[[], Any]
    """Gives what is asked: a function, a new instance's method, or a started batch class."""


class Batch:
    def __init__(self, process: EntryProcess, order: Order, copy: ModuleType) -> None:
        """`copy` has just been loaded, and is not yet used."""
        self._process, self._order, self._seed = process, order, order.seed
        influences = process.influences
        self.doubts = Doubts()
        self.copies: dict[int, Callable[..., Any]] = {}
        """By game, if each has an instance or a copy of the file to itself."""
        self._histories, self._calls, self._requests, self._is_apart = Histories(), 0, 0, False
        self._loaded = self._load(copy)
        self._while_loading = Doubts("", influences.look(), influences.unseeded)
        self._as_loaded = self._memory = self._listen_to(self._loaded.root)
        written = dict(influences.written)
        self._shared, self._when_made = self._loaded.begin(), ""
        if order.definition.is_a_plain_class and influences.written != written:
            influences.requests += 1
            self._loaded.begin()  # To see whether the next instance reads what that one wrote.
        if order.definition.is_a_class:
            self._when_made, unseeded = influences.look(), influences.unseeded
            self._memory = self._listen_to(self._shared)
            self.doubts = Doubts(unseeded=unseeded)

    def _load(self, copy: ModuleType, number: int = 0) -> _Loaded:
        order, definition = self._order, self._order.definition
        given = dict(order.setting)
        if definition.adapter:
            given["entry"] = getattr(copy, definition.adapts) if definition.adapts else copy
            copy = self._process.copier.adapter(number)
        thing = getattr(copy, definition.name)
        if not definition.is_a_class:
            function = calls.by_position(thing, definition.parameters, order.facts, given)
            return _Loaded(function, lambda: function)
        settings = {p.name: given.pop(p.name) for p in definition.settings or () if p.name in given}
        if definition.adapter and "entry" in settings:
            given["entry"] = settings["entry"]

        def made() -> Any:
            return thing(**settings) if isinstance(thing, type) else deepcopy(thing)

        def method() -> Any:
            bound = getattr(made(), definition.role)
            return calls.by_position(bound, definition.parameters, order.facts, given)

        if definition.role:
            return _Loaded((thing, given), method)
        (strategy := made()).prepare(order.rules)

        def started() -> Any:
            strategy.start(order.rules, order.games)
            return strategy

        return _Loaded(strategy, started)

    def _memory_of(self, root: Any, is_own: Callable[[str], bool] | None = None) -> Memory:
        ignored = [*self._process.influences.generators(), self._order.rules]
        return Memory(root, is_own or self._process.copier.is_own, ignored, lists_generators=True)

    def _listen_to(self, root: Any) -> Memory:
        """From here on its generators have luck of our choosing, and any draw is noticed."""
        memory, influences = self._memory_of(root), self._process.influences
        influences.own_generators = [*memory.generators.values()]
        if not self._order.definition.role:
            import numpy as np

            self._rng = np.random.default_rng(0)
            influences.own_generators.append(self._rng)
        self._begin()
        return memory

    def _begin(self) -> None:
        self._reseed()
        self._process.influences.listen()

    def _reseed(self) -> None:
        self._seed += 2
        self._process.influences.seed(self._seed)

    def draws_as_it_loads(self, more: Callable[[], bool]) -> bool:
        """Whether chance while loading affects how it plays, unlike a test that was left in.

        It is loaded again under other seeds to see, for as long as there is time for `more`.
        """
        if self._while_loading.chance != RANDOM and not self._while_loading.unseeded:
            return False
        modules = self._process.copier.take()
        for attempt in range(1, _RELOADS + 1):
            self._process.gauges[COPIES] += 1
            other = self._load(self._process.load(self._seed + attempt))
            if self._memory_of(other.root).snapshot != self._as_loaded.snapshot:
                self.doubts = self._while_loading._replace(memory=DRAWS_AS_IT_LOADS)
            if self.doubts.memory or not more():
                break
        self._process.copier.take()
        sys.modules.update(modules)
        self._begin()
        return bool(self.doubts.memory)

    def ask_class(self, view: Any, only: Any) -> Any:
        from greedy_sim.core.strategy import EXPECTED, view_of

        if only is None:
            view = view_of(type(view), **vars(view) | {"rng": self._rng})
        try:
            return self._order.asking.ask(self._shared, view, only), vars(view).get(EXPECTED)
        finally:
            if only is not None:
                self.look()

    def ask_function(
        self, rows: int, facts: list[Any], games: list[int] | None, apart: bool
    ) -> Any:
        """Call it for each row. With `apart`, each game has a copy of the file to itself."""
        columns: list[Iterable[Any]] = [v if type(v) is list else repeat(v) for v in facts]
        if games and self._order.history:
            column = self._order.facts.index(self._order.history)
            columns[column] = self._histories.advance(games, facts[column])
        arguments = zip(*columns, strict=False) if columns else repeat(())
        self._is_apart, answers = self._is_apart or apart, list[Any]()
        try:
            if games and (apart or self._order.definition.is_a_class):
                self._ask_each_its_own(games, arguments, answers)
            else:
                self._call(zip(range(rows), repeat(self._shared), arguments, strict=False), answers)
        except BaseException:
            self.look()
            raise
        self._requests += 1
        # What has long shown no memory, or is costly to compare, is looked at less often.
        gap = 1 + self._memory.cost // _CHEAP_LOOK + min(self._requests // 8, _LONGEST_GAP)
        if not self._requests % min(self._requests, gap):
            self.look()
            self._require_room()
        return calls.plain(answers, self._order.any_move)

    def _call(self, waiting: Iterator[Any], answers: list[Any]) -> None:
        gauges, memory, append = self._process.gauges, self._memory, answers.append
        is_watched = memory.cost < _CHEAP_LOOK and not self._is_apart
        # A counter may be back where it began by the last row, so look in between as well.
        for row, function, values in islice(waiting, is_watched * (_CLOSELY_WATCHED - self._calls)):
            gauges[ROW] = row  # The parent reads it, to time each call and to place a failure.
            append(function(*values))
            self._calls += 1
            if memory.sign_of_change():
                break
        for row, function, values in waiting:
            gauges[ROW] = row
            append(function(*values))

    def _ask_each_its_own(
        self, games: list[int], arguments: Iterator[Any], answers: list[Any]
    ) -> None:
        self._process.allowance.before_copies()
        all_are_made = len(self.copies) == self._order.games or self.copies.keys() >= set(games)
        step = len(games) if all_are_made else _COPIES_AT_ONCE
        for start in range(0, len(games), step):
            some = games[start : start + step]
            if not all_are_made:
                self._make_copies(start, some)
            functions = map(self.copies.__getitem__, some)
            self._call(zip(count(start), functions, arguments, strict=False), answers)
            if not all_are_made:
                self._require_room()

    def _require_room(self) -> None:
        if len(self.copies) > 1 and self._process.allowance.is_crowded():
            raise Crowded

    def _make_copies(self, first_row: int, games: list[int]) -> None:
        copier, influences, _, gauges = self._process
        new = [(row, game) for row, game in enumerate(games, first_row) if game not in self.copies]
        gauges[COPYING], heard = 1, (influences.look(), influences.unseeded)
        for row, game in new:
            gauges[ROW] = row
            gauges[COPIES] += 1
            if not self._is_apart:
                self.copies[game] = function = self._loaded.begin()
                if self._memory.generators.keys() - self._as_loaded.generators.keys():
                    self._give_luck_to(function, lambda _: False)  # Only the instance's own.
                continue
            number = len(self.copies)
            loaded = self._load(copier.fresh(number), number) if number else self._loaded
            if self._order.definition.is_a_class:
                self._reseed()  # Its constructor may draw.
                self._give_luck_to(loaded.root)
            self._give_luck_to(function := loaded.begin())
            self.copies[game] = partial(_in_its_own_copy, function)
        gauges[COPYING] = 0
        self._begin()  # Or a `random.seed` in the file would give every game the same draws.
        influences.doubt, influences.unseeded = heard  # Loading is judged once, by itself.

    def _give_luck_to(self, root: Any, is_own: Callable[[str], bool] | None = None) -> None:
        if self._memory.generators:
            self._process.influences.reseed(self._memory_of(root, is_own).generators.values())

    @contextmanager
    def importing(self, module: str) -> Iterator[None]:
        """A function may import a module as it runs, which by itself is no memory."""
        if in_a_call := not self._process.copier.is_loading and caller():
            self._memory.sign_of_change()
        yield
        if in_a_call and self._process.influences.look() != RANDOM:
            is_own = self._process.copier.is_own(module) and not self._is_apart
            self._memory.add(sys.modules.get(module) if is_own else None)

    def look(self) -> None:
        """Bring the doubts up to date."""
        influences = self._process.influences
        chance = influences.look(self._memory.names) or self._when_made
        memory = self.doubts.memory or ("" if self._is_apart else self._memory.sign_of_change())
        if chance == RANDOM and self._memory.caches:
            memory = memory or "it may keep a random draw in its cache"
        unseeded, loading = self.doubts.unseeded or influences.unseeded, self._while_loading
        # A game's own generators are not listened to, so having any counts as a draw.
        drew = loading.chance == RANDOM or bool(loading.unseeded or self._memory.generators)
        file = influences.read_back or influences.reopened * ("seek" in self._memory.names)
        self.doubts = Doubts(memory, chance, unseeded, drew, file)


def _in_its_own_copy(function: Callable[..., Any], *values: Any) -> Any:
    forget_aliases()
    return function(*values)
