"""A user's code as a player: views go to its process, and moves come back.

It is blamed only for what it did. Where a failure could be our doing, it learns how to be run
instead, and raises StartOver.
"""

import copy
import re
from abc import abstractmethod
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from greedy_sim.core.game import Game
from greedy_sim.core.player import Player, StartOver
from greedy_sim.errors import OverBudget, StrategyError, TooSlow, Unshown
from greedy_sim.hosting.connection import Connection, Failure
from greedy_sim.hosting.definitions import Definition
from greedy_sim.hosting.limits import Budget
from greedy_sim.hosting.messages import Doubts, Order

HOSTED_GAMES = 10_000
"""The most in a block that calls a user's code."""


@dataclass(frozen=True)
class Lessons:
    apart: str = ""
    """Why each game needs a copy of the function to itself, if it does."""
    most_games: int | None = None
    row_seconds: float = 0.0
    """What a class takes for each game in a call, if that has been found to matter."""


class Hosted(Player):
    hosted = True

    def __init__(
        self,
        label: str,
        game: Game,
        link: Connection,
        definition: Definition,
        setting: dict[str, Any],
        stationary: bool = False,
    ) -> None:
        self.declared_stationary = stationary
        self.label, self._game, self.link = label, game, link
        self._definition, self._setting = definition, setting
        self._known = self._lessons = Lessons()
        self._doubts, self._unseeded = Doubts(), ""
        self._games, self._seed, self._started = 1, 0, False

    def __copy__(self) -> "Hosted":
        """With a process of its own."""
        twin = object.__new__(type(self))
        vars(twin).update(vars(self), link=copy.copy(self.link))
        return twin

    def forget(self) -> None:
        self._lessons, self.link.lives = self._known, 1

    def remember(self) -> None:
        """Keep what has been learned so far, for every block to begin with."""
        self._known = self._lessons

    def most_games(self) -> int | None:
        return self._lessons.most_games

    def expect(self, job: str, calls: float, games: float = 0, share: float = 1) -> None:
        self.link.budget = Budget(self.link.limits.budget, job, calls, games, share)

    @property
    def budget(self) -> Budget:
        assert self.link.budget
        return self.link.budget

    def unrepeatable(self) -> str:
        return self._unseeded

    def printed(self) -> str:
        return self.link.take_printed()

    def used(self) -> dict[str, str]:
        return self.link.used

    def close(self) -> None:
        self.link.close()

    def start(self, games: int, rng: np.random.Generator) -> None:
        self._games, self._seed, self._started = games, int(rng.integers(2**62)), False
        self._doubts = Doubts()

    def _begin(self) -> None:
        """Put off until the first view, as a seat may never have a choice."""
        order = self._order(Order(self._seed, self._games, self._definition, self._setting))
        try:
            while not self._started:
                self._started = self._call("start", order)
                if not self._started:
                    self.link.close()
        except Failure as failure:
            raise self._blame(failure, ", while starting") from None

    @abstractmethod
    def _order(self, order: Order) -> Order:
        """With what a function, or a class, needs besides."""

    def _call(self, method: str, *arguments: Any, rows: int = 0, more_time: float = 0) -> Any:
        started, self._started = self._started, False  # Unless the process lives to reply.
        reply = self.link.call(method, *arguments, rows=rows, more_time=more_time)
        self._started = started
        self._doubts, self._unseeded = reply.doubts, self._unseeded or reply.doubts.unseeded
        if reply.crowded > 1 and self._games > 1:
            # A power of four, so that small differences between machines give the same batches.
            most = 4 ** max(0, (min(reply.crowded, self._games).bit_length() - 2) // 2)
            self._lessons = replace(self._lessons, most_games=most)
            self.link.close()
            raise StartOver
        if reply.unshown:
            raise Unshown(reply.unshown)
        if reply.failure:
            raise Failure(reply.failure, reply.trace, self.link.row)
        return reply.value

    def _simply(self, method: str) -> Any:
        try:
            return self._call(method) if self._started else None
        except Failure as failure:
            raise self._blame(failure) from None

    def finish(self) -> None:
        self._simply("look")

    def doubt(self) -> str:
        if not (self._doubts.memory or self._doubts.chance):
            self._simply("look")
        return self._doubts.memory or self._doubts.chance

    def memory(self) -> str:
        return self._doubts.memory

    def draws_as_it_loads(self) -> str:
        """If so, a function is loaded again for each game."""
        self._begin()
        if self._simply("draws_as_it_loads"):
            self._lessons = replace(self._lessons, apart=self._doubts.memory)
        return self._lessons.apart

    def _blame(self, failure: Failure, where: str = "", call: str = "") -> StrategyError:
        """Every reason begins with a place: the exact line if known, else the definition's."""
        source, adapter = self.link.source, self._definition.adapter
        reason = failure.reason if failure.overall else failure.reason + where
        if in_adapter := adapter and reason.startswith(f"{adapter.filename} line "):
            module = re.escape(source.module)
            missing = rf"AttributeError: module '{module}' has no attribute '(\w+)'"
            reason = "through " + re.sub(missing, r"the entry defines no \1", reason)
        if in_adapter or not (source.pickled or re.match(r".+? line \d+: ", reason)):
            reason = f"{self._definition.place(source.filename)}: {reason}"
        if failure.overall:
            return OverBudget(reason + self._advice(), self.label, failure.trace)
        details = (*failure.trace, f"To repeat it, call {call}") if call else failure.trace
        if failure.timed_out:
            return TooSlow(reason + self._advice(), self.label, details)
        return StrategyError(reason, self.label, details)

    def _advice(self) -> str:
        if not self._lessons.apart or self.declared_stationary:
            return ""
        return (
            f"; each game has its own copy of it because {self._lessons.apart}, but if its choices "
            "depend on the facts alone, --stationary loads it only once"
        )
