"""A user's code as a player: views go to its process, and moves come back.

It is blamed only for what it did. Where a failure could be our doing, it learns how to be run
instead, and raises StartOver.
"""

import copy
import re
from abc import abstractmethod
from collections.abc import Collection
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from greedy_sim.core.arrays import Array
from greedy_sim.core.asking import MOVE, IllegalMove, checked_answers, first_of
from greedy_sim.core.game import Game
from greedy_sim.core.player import STATIONARY_RULE, Player, StartOver
from greedy_sim.core.strategy import EXPECTED, View, rows_of
from greedy_sim.errors import OverBudget, StrategyError, TooSlow, Unshown, quote
from greedy_sim.hosting.connection import Connection, Failure
from greedy_sim.hosting.definitions import Definition
from greedy_sim.hosting.limits import Budget
from greedy_sim.hosting.messages import Doubts, Order

HOSTED_GAMES = 10_000
"""The most in a block that calls a user's code."""
_MOST_REMEMBERED = 200_000
_PIECES = 16
_MARGIN = 4  # Times a class's measured time for a row.


@dataclass(frozen=True)
class Handling:
    """How an entry must be run, as far as we have found out."""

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
        self._first_handling = self._handling = Handling()
        self._doubts, self._unseeded = Doubts(), ""
        self._games, self._seed, self._started = 1, 0, False

    def __copy__(self) -> "Hosted":
        """With a process of its own."""
        twin = object.__new__(type(self))
        vars(twin).update(vars(self), link=copy.copy(self.link))
        return twin

    def forget(self) -> None:
        self._handling, self.link.lives = self._first_handling, 1

    def remember(self) -> None:
        """Keep what has been learned so far, for every block to begin with."""
        self._first_handling = self._handling

    def most_games(self) -> int | None:
        return self._handling.most_games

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
        if self._started:
            return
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
            self._handling = replace(self._handling, most_games=most)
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

    def why_not_stationary(self) -> str:
        if not (self._doubts.memory or self._doubts.chance):
            self._simply("look")
        in_a_file = "it reads a file that it wrote" * bool(self._doubts.file)
        return self._doubts.memory or self._doubts.chance or in_a_file

    def has_drawn(self) -> bool:
        """Since `start`, from any generator."""
        self._simply("look")
        return bool(self._doubts.chance) or self._doubts.drew_as_it_loaded

    def may_remember(self) -> bool:
        return self._definition.is_a_class or bool(self._handling.apart or self._doubts.memory)

    def sign_of_memory(self) -> str:
        return self._doubts.memory

    def draws_as_it_loads(self) -> str:
        """If so, a function is loaded again for each game."""
        self._begin()
        if self._simply("draws_as_it_loads"):
            self._handling = replace(self._handling, apart=self._doubts.memory)
        return self._handling.apart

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
        if not self._handling.apart or self.declared_stationary:
            return ""
        return (
            f"; each game has its own copy of it because {self._handling.apart}, but if its "
            "choices depend on the facts alone, --stationary loads it only once"
        )


class HostedFunction(Hosted):
    """A plain function, or a plain class with an instance for each game.

    Games share one copy of its file, until that shows a memory.
    """

    def start(self, games: int, rng: np.random.Generator) -> None:
        super().start(games, rng)
        self._answered: dict[str, Any] = {}

    @cached_property
    def _facts(self) -> list[str]:
        facts = self._game.asking.function(self._definition.role).facts
        return [p.name for p in self._definition.parameters if p.name in facts]

    def named_facts(self) -> set[str]:
        return {*self._facts, *self._game.asking.function(self._definition.role).also_needs}

    def _order(self, order: Order) -> Order:
        history = self._game.asking.history
        any_move = self._definition.role == MOVE
        return order._replace(
            any_move=any_move, facts=self._facts, history=history if history in self._facts else ""
        )

    def ask(self, view: View) -> Array:
        try:
            return self._ask(view, view.games.tolist())
        finally:
            self._check_independence()

    def may_have_drawn_luck(self) -> bool:
        return self.has_drawn()

    def finish(self) -> None:
        super().finish()
        self._check_independence()

    def _check_independence(self) -> None:
        if self.declared_stationary:
            return
        if file := self._doubts.file:
            reason = (
                f"it keeps its memory in the file {file}, which all its games would share; "
                "keep it in a variable, or in a class"
            )
            raise self._blame(Failure(reason))
        if self._doubts.memory and self._games > 1 and not self._handling.apart:
            self._handling = replace(self._handling, apart=self._doubts.memory)
            raise StartOver

    def ask_about(self, positions: View, facts: Collection[str]) -> Array:
        return self._ask(positions, None)

    def _ask(self, view: View, games: list[int] | None) -> Array:
        self._begin()
        asking, name, names = self._game.asking, self._definition.called, self._facts
        facts = asking.values(view, names)
        try:
            apart = bool(games and self._handling.apart)
            answers = self._call("ask_function", len(view), facts, games, apart, rows=len(view))
            checked = checked_answers(asking.function(self._definition.role), answers, view)
            if games and self.declared_stationary and asking.history not in names:
                self._check_against_earlier(facts, answers)
            return checked
        except Failure as failure:
            blamed = failure
            row = min(failure.row, len(view) - 1)
            where = f", at {asking.position(view, row)}"
        except IllegalMove as move:
            blamed, row = Failure(f"{name}() {move.answer}"), move.row
            where = f" at {asking.position(view, row)}{move.why}"
        given = ", ".join(f"{k}={quote(v)}" for k, v in asking.values_at(view, row, names).items())
        can_repeat = not (asking.history in names or self._definition.adapter)
        if games and self._definition.is_a_class:  # What it remembers may be the cause.
            can_repeat = False
        name = name.replace(".", "().")
        raise self._blame(blamed, where, f"{name}({given})" if can_repeat else "")

    def _check_against_earlier(self, facts: list[Any], answers: list[Any]) -> None:
        """Where there are too many questions for a table, those of a batch must still agree."""
        columns = [fact for fact in facts if type(fact) is list]
        if len(self._answered) > _MOST_REMEMBERED:
            self._answered = {}
        for row, (answer, *question) in enumerate(zip(answers, *columns, strict=True)):
            before = self._answered.setdefault(repr(question), answer)
            if before != answer:
                both = f"answered both {quote(before)} and {quote(answer)}"
                raise IllegalMove(both, row, STATIONARY_RULE)


class HostedClass(Hosted):
    """A batch class. One call answers for a batch, whose size is our choice."""

    def _order(self, order: Order) -> Order:
        return order._replace(asking=self._game.asking, rules=self._game.rules)

    def may_have_drawn_luck(self) -> bool:
        """Even without luck, it could tell its games apart by their numbers."""
        return True

    def ask(self, view: View) -> Array:
        return self._ask(view, None)

    def ask_about(self, positions: View, facts: Collection[str]) -> Array:
        return self._ask(positions, facts)

    def _ask(self, view: View, only: Collection[str] | None) -> Array:
        try:
            return self._ask_once(view, only)
        except Failure as failure:
            if failure.timed_out and len(view) > 1:
                self._time_in_pieces(view, only)
            raise self._blame_for(failure, view, only) from None

    def _ask_once(self, view: View, only: Collection[str] | None) -> Array:
        self._begin()
        more_time = _MARGIN * self._handling.row_seconds * len(view)
        answer, forecast = self._call("ask_class", view, only, rows=len(view), more_time=more_time)
        if forecast is not None:
            vars(view)[EXPECTED] = forecast
        return np.asarray(answer)

    def _blame_for(
        self, failure: Failure, view: View, only: Collection[str] | None
    ) -> StrategyError:
        where = self._game.asking.position(view, 0) + first_of(len(view))
        return self._blame(failure, f", at {where}" if failure.stopped else "")

    def _time_in_pieces(self, view: View, only: Collection[str] | None) -> None:
        """The size of a batch is our choice. If that explains a time-out, allow for it."""
        seconds = self._seconds_for(view, only)
        allowed = self.link.limits.call + _MARGIN * self._handling.row_seconds * len(view)
        if seconds > allowed / 2:
            self._handling = replace(self._handling, row_seconds=seconds / len(view))
            raise StartOver

    def _seconds_for(self, view: View, only: Collection[str] | None) -> float:
        """After a time-out. Only one game that takes too long by itself is blamed."""
        seconds = 0.0
        for rows in np.array_split(np.arange(len(view)), min(_PIECES, len(view))):
            piece, before = rows_of(view, rows), self.link.seconds
            try:
                self._ask_once(piece, only)
                seconds += self.link.seconds - before
            except Failure as failure:
                if failure.timed_out and len(piece) > 1:
                    seconds += self._seconds_for(piece, only)
                elif failure.stopped:
                    raise self._blame_for(failure, piece, only) from None
            if seconds > self.link.limits.call + _MARGIN * self._handling.row_seconds * len(view):
                break  # It is explained, and the rest would only take longer.
        return seconds
