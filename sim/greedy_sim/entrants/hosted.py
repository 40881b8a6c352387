"""The strategy that stands in for a user's code: views go to its process and moves come back."""

import re
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from greedy_sim.entrants.found import Found
from greedy_sim.entrants.host import KEEPS_STATE, Other, Reply
from greedy_sim.entrants.sources import Source
from greedy_sim.entrants.watched import Watched
from greedy_sim.errors import GreedySimError, NotStationary, StrategyError, quote
from greedy_sim.games.arrays import Array
from greedy_sim.games.game import Game, PlainFunction
from greedy_sim.games.strategy import Strategy, View

_MOST_GAMES = 10_000
_MOST_HISTORIES = 2_500  # So that endless games fit under the memory cap.
_BYTES_FOR_COPIES = 10_000_000  # As snapshots; live objects take several times as much.


class StartOver(GreedySimError):
    """Games that shared a function have changed its state. Replay them, each with its own copy."""


@dataclass
class Hosted(Strategy):
    game: Game[Any]
    source: Source
    found: Found
    setting: dict[str, Any]
    time_limit: float
    apart: bool = False
    """Whether each game gets its own copy of the function."""
    memory: str = ""
    """Why it cannot be tabulated, as far as its calls have shown."""
    state_size: int = 0
    process: Watched | None = field(default=None, repr=False)
    _batch: tuple[Any, int] = None, 0
    """The rules, which only a class is sent, and the number of games."""
    _started: bool = False
    _state_changed: bool = False

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"process": None}

    @property
    def _batch_limit(self) -> int:
        most = _MOST_HISTORIES if self.asks_for_memory else _MOST_GAMES
        copies = _BYTES_FOR_COPIES // (self.state_size + 2_000) if self.apart else most
        return max(min(copies, most), 1)

    @property
    def asks_for_memory(self) -> str:
        """The first fact that a function asks for beyond the position, if any."""
        asked = () if self.found.is_class else (p.name for p in self.found.parameters)
        return next((name for name in asked if name in self.game.memory_facts), "")

    def start(self, rules: Any, games: int) -> None:
        # Put off until the first view, which brings the seat's generator for a seed.
        self._batch = rules if self.found.is_class else None, games
        self._started = False

    def _answer(self, view: View) -> Array:
        sweeping = "rng" not in vars(view)
        if not self._started:
            self._start(0 if sweeping else int(view.rng.integers(2**62)))
        if self.found.is_class:
            reply = self._call("ask_class", view)
            if reply.failure and not self._process().alive:
                where = f"{view._position(0)} (the first in a batch of {len(view)} games)"
                raise self._blame(f"{reply.failure}, at {where}")
            return np.asarray(self._value(reply))
        return self._sweep(view) if sweeping else self._ask_function(view, view.games.tolist())

    def _start(self, seed: int) -> None:
        reply = self._call("start", seed, self.found, self.setting, *self._batch)
        self.state_size = self._value(reply, ", while starting")
        self._started = True

    def _sweep(self, view: View) -> Array:
        """A sweep is no game, so it must not be blamed for the state that it leaves behind."""
        try:
            return self._ask_function(view, None)
        except StrategyError:
            if not (self._state_changed and len(view) > 1):
                raise
            self._start(0)
            parts = slice(len(view) // 2), slice(len(view) // 2, None)
            return np.concatenate([self._answer(view._rows(part)) for part in parts])
        finally:
            if self._state_changed:
                self.apart, self._started = True, False

    def _ask_function(self, view: View, games: list[int] | None) -> Array:
        names = [p.name for p in self.found.parameters if p.name in self._function.facts]
        facts = dict(zip(names, self.game.facts(view, names), strict=True))
        reply = self._call("ask_function", len(view), facts, games, bool(games) and self.apart)
        self._state_changed = reply.memory == KEEPS_STATE
        if games and self._state_changed and self._batch[1] > 1:
            self.apart = True
            raise StartOver
        position = view._position(self._process().row) if reply.failure else ""
        answers = self._value(reply, f", at {position}")
        if not set(map(type, answers)) <= set(self._function.answers):
            raise self._blame(self._wrong_answer(answers, view))
        try:
            return view._checked(self.game.moves(self.found.name, _array(answers), view))
        except StrategyError as error:
            raise self._blame(f"{self.found.name}() {error.reason}") from None

    @property
    def _function(self) -> PlainFunction:
        return next(f for f in self.game.functions if f.name == self.found.name)

    def _wrong_answer(self, answers: list[Any], view: View) -> str:
        function = self._function
        row = next(i for i, answer in enumerate(answers) if type(answer) not in function.answers)
        answer = answers[row]
        shown = answer.shown if isinstance(answer, Other) else quote(answer)
        advice = f"it needs {function.returns}"
        if answer is None:
            given = {answer for answer in answers if isinstance(answer, bool)}
            lacking = f"`return {not given.pop()}`" if len(given) == 1 else function.returns
            advice = f"a path through it lacks {lacking}"
        return f"{function.name}() returned {shown} at {view._position(row)}; {advice}"

    def _process(self) -> Watched:
        assert self.process
        return self.process

    def _call(self, method: str, *arguments: Any) -> Reply:
        if self.process and not self.process.alive:
            self._close()
        if not self.process:
            self.process = open_process(self.source, self.time_limit)
        reply = self.process.call(method, *arguments)
        self.memory = self.memory or reply.memory
        return reply

    def _value(self, reply: Reply, where: str = "") -> Any:
        if reply.not_stationary:
            raise NotStationary(reply.not_stationary)
        if reply.failure:
            raise self._blame(reply.failure + where)
        return reply.value

    def _blame(self, reason: str) -> StrategyError:
        """Every reason begins with a place: the exact line if known, else the definition's."""
        if self.source.program.pickled or re.match(r".+? line \d+: ", reason):
            return StrategyError(reason)
        return StrategyError(f"{self.found.place(self.source.program.filename)}: {reason}")

    def _close(self) -> None:
        if self.process:
            self.process.close()
            self.process = None


def _array(answers: list[Any]) -> Array:
    """Numbers too large for numpy become ones that are merely illegal."""
    array = np.array(answers)
    return np.clip(array, -(2**62), 2**62).astype(np.int64) if array.dtype == object else array


def open_process(source: Source, time_limit: float) -> Watched:
    """A process with the entry compiled; StrategyError if it is not valid Python."""
    try:
        process = Watched(source, time_limit)
    except OSError as error:  # Such as a full disk, which is not the entry's fault.
        raise GreedySimError(f"No process could be started for an entry: {error}.") from error
    if failure := process.call("load", source.program).failure:
        process.close()
        raise StrategyError(failure)
    return process
