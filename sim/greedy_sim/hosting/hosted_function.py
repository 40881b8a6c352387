"""A user's plain function as a player. Games share it until it shows a memory."""

from collections.abc import Collection
from dataclasses import replace
from typing import Any

import numpy as np

from greedy_sim.core.arrays import Array
from greedy_sim.core.asking import IllegalMove
from greedy_sim.core.player import STATIONARY_RULE, StartOver
from greedy_sim.core.strategy import View
from greedy_sim.core.values import Other
from greedy_sim.errors import quote
from greedy_sim.hosting.connection import Failure
from greedy_sim.hosting.hosted import Hosted
from greedy_sim.hosting.messages import DRAWS_AS_IT_LOADS, Order

_MOST_REMEMBERED = 200_000


class HostedFunction(Hosted):
    def start(self, games: int, rng: np.random.Generator) -> None:
        super().start(games, rng)
        self._answered: dict[str, Any] = {}

    @property
    def _facts(self) -> list[str]:
        facts = self._game.asking.function(self._definition.role).facts
        return [p.name for p in self._definition.parameters if p.name in facts]

    def named_facts(self) -> set[str]:
        return {*self._facts, *self._game.asking.function(self._definition.role).also_needs}

    def _order(self, order: Order) -> Order:
        history = self._game.asking.history
        any_move = not self._game.asking.function(self._definition.role).answers
        return order._replace(
            any_move=any_move, facts=self._facts, history=history if history in self._facts else ""
        )

    def ask(self, view: View) -> Array:
        try:
            return self._ask(view, view.games.tolist())
        finally:
            self._check_independence()

    def may_have_drawn_luck(self) -> bool:
        self._simply("look")
        return bool(self._doubts.chance) or self._lessons.apart == DRAWS_AS_IT_LOADS

    def finish(self) -> None:
        super().finish()
        self._check_independence()

    def _check_independence(self) -> None:
        if self.declared_stationary or self._lessons.apart:
            return
        if self._doubts.memory and self._games > 1:
            self._lessons = replace(self._lessons, apart=self._doubts.memory)
            raise StartOver

    def ask_about(self, positions: View, facts: Collection[str]) -> Array:
        return self._ask(positions, None)

    def _ask(self, view: View, games: list[int] | None) -> Array:
        self._begin()
        asking, name, names = self._game.asking, self._definition.name, self._facts
        facts = asking.facts(view, names)
        try:
            apart = bool(games and self._lessons.apart)
            answers = self._call("ask_function", len(view), facts, games, apart, rows=len(view))
            self._check_types(answers)
            if games and self.declared_stationary and asking.history not in names:
                self._check_against_earlier(facts, answers)
            return asking.from_function(self._definition.role, answers, view)
        except Failure as failure:
            blamed, where = failure, ", at {}"
        except IllegalMove as move:
            blamed, where = Failure(f"{name}() {move.answer}", row=move.row), " at {}"
            where += f", but {move.rule}".replace("{", "{{").replace("}", "}}")
        except _WrongType as wrong:
            blamed = Failure(f"{name}() {wrong.answer}", row=wrong.row)
            where = " at {}; " + wrong.advice
        row = min(blamed.row, len(view) - 1)
        values = (fact[row] if type(fact) is list else fact for fact in facts)
        given = ", ".join(f"{k}={quote(v)}" for k, v in zip(names, values, strict=True))
        call = "" if asking.history in names or self._definition.adapter else f"{name}({given})"
        raise self._blame(blamed, where.format(asking.where(view, row, bool(games))), call)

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

    def _check_types(self, answers: list[Any]) -> None:
        function = self._game.asking.function(self._definition.role)
        if not function.answers or set(map(type, answers)) <= set(function.answers):
            return
        row = next(i for i, answer in enumerate(answers) if type(answer) not in function.answers)
        answer, advice = answers[row], f"it needs {function.returns}"
        if answer is None:
            given = {answer for answer in answers if isinstance(answer, bool)}
            lacking = f"`return {not given.pop()}`" if len(given) == 1 else function.returns
            advice = f"a path through it lacks {lacking}"
        shown = answer.shown[:200] if isinstance(answer, Other) else quote(answer)
        raise _WrongType(f"returned {shown}", row, advice)


class _WrongType(Exception):
    def __init__(self, answer: str, row: int, advice: str) -> None:
        self.answer, self.row, self.advice = answer, row, advice
