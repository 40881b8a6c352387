"""Calling a game's own methods with care, so that a slip is named with its line and position."""

import inspect
import math
import os
import random
from bisect import bisect
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import accumulate
from numbers import Integral, Number
from typing import Any, NamedTuple

from greedy_sim.core.code.running import running
from greedy_sim.core.scoreboard import won_by
from greedy_sim.core.scoring import Scoring
from greedy_sim.core.values import as_floats, identity, is_a_weight, spelled
from greedy_sim.errors import BadInput, explain, plural, quote
from greedy_sim.kinds.protocol import (
    DRAW,
    KINDS,
    LOSS,
    Chance,
    HiddenGame,
    NextPlayer,
    Points,
    RepeatedGame,
    Winners,
    spell_position,
)

MOST_POINTS = 1e100
NO_POSITION = (Winners, NextPlayer, Points, Chance, type(None))
_HASHABLE = "use numbers, text, tuples, NamedTuples or frozen dataclasses, not lists or dicts"


Call = tuple[str, tuple[Any, ...]]
"""A method, with its arguments."""


def _where(method: str = "", *at: Any, author: Any = None) -> str:
    """A call's arguments, in words."""
    if isinstance(author, RepeatedGame):
        called = "seat" if method == "moves" else "the moves"
        return f"{called} {' and '.join(map(quote, at))}" if at else ""
    where, rest = spell_position(at[0])[:300] if at else "", at[1:]
    called = "seat" if method == "sees" else "moves" if rest[1:] else "move"
    return f"{where}, {called} {', '.join(map(quote, rest))}" if rest else where


def slip(rules: Any, method: str, problem: str, *at: Any) -> BadInput:
    code = getattr(getattr(rules, method), "__code__", None)
    place = f"{os.path.basename(code.co_filename)} line {code.co_firstlineno}: " if code else ""
    problem, _, advice = problem.partition("; ")
    where = f" at {_where(method, *at, author=rules)}" if at else ""
    return BadInput(f"{place}{method}() {problem}{where}{f'; {advice}' if advice else ''}.")


def guarded(call: Callable[..., Any], *at: Any) -> Any:
    """Call the game's code with a position, and perhaps a move."""
    try:
        with running(getattr(call, "__self__", None)):
            return call(*at)
    except BadInput:
        raise
    except (Exception, SystemExit) as error:
        owner, name = getattr(call, "__self__", None), getattr(call, "__name__", "")
        if isinstance(owner, KINDS) and not _takes(call, at):
            problem = f"cannot take the {plural(len(at), 'argument')} that it is given"
            each = "; after the position comes a move for each mover"
            is_joint = name == "outcomes" and isinstance(owner, HiddenGame)
            raise slip(owner, name, problem + each * is_joint, *at) from None
        raise BadInput(f"{explain(error, _where(name, *at, author=owner))}.") from None


def _takes(call: Callable[..., Any], arguments: tuple[Any, ...]) -> bool:
    try:
        inspect.signature(call).bind(*arguments)
    except TypeError:
        return False
    return True


def scoring_of(author: Any) -> Scoring:
    """Of a game for points."""
    if (aim := getattr(author, "aim", "most")) not in ("most", "fewest"):
        raise BadInput(f'The game\'s aim must be "most" or "fewest", not {quote(aim)}.')
    return Scoring(f"{aim} points")


def in_order(items: Iterable[Any]) -> tuple[Any, ...]:
    """A set's own order differs from run to run."""
    return tuple(sorted(items, key=repr) if isinstance(items, (set, frozenset)) else items)


def place_of(ticket: float, weights: Sequence[float]) -> int:
    ends = list(accumulate(weights))
    return bisect(ends, ticket * ends[-1], hi=len(ends) - 1)


class Step(NamedTuple):
    """An outcome, taken apart."""

    position: Any = None
    """None if the game ends."""
    passes: bool = False
    winners: int = 0
    """Counted from the mover. In a solitaire the house is seat 1."""
    points: tuple[float, ...] = ()
    """For every seat, if any is paid."""


class Weighted(NamedTuple):
    weights: list[float]
    steps: list[Step]


class Caller:
    seat_zero = "the mover"
    if_no_moves = "end the game with an outcome such as WIN, or offer a pass"

    def __init__(self, rules: Any) -> None:
        self.rules = rules
        self.pays_points: bool | None = None
        """As far as its outcomes have shown."""
        self._least, self._most = math.inf, -math.inf
        self._first_paid = ""

    @property
    def largest_swing(self) -> float:
        """Between two payments that it has seen, or from nothing to the only one."""
        return 0.0 if self._most < self._least else self._most - self._least or abs(self._most)

    def start(self) -> Weighted:
        first = guarded(self.rules.start)
        if isinstance(first, Chance):
            return self._weighted("start", first.outcomes)
        self._check_position("start", first)
        return Weighted([1.0], [Step(first)])

    def first_position(self) -> Any:
        """One that a game can begin in."""
        for step in self.start()[1]:
            if step.position is not None:
                return step.position
        raise slip(self.rules, "start", "gave a Chance with no position; nobody would ever move")

    def movers(self, position: Any, turn: int = 0) -> tuple[int, ...]:
        """`turn` is the seat that the turn has come to."""
        return (turn,)

    def sees(self, position: Any, seat: int) -> Any:
        return position

    def moves(self, position: Any) -> tuple[Any, ...]:
        moves = self._listed("moves", guarded(self.rules.moves, position), position)
        if not moves:
            raise slip(self.rules, "moves", f"gave no moves; {self.if_no_moves}", position)
        try:
            if len(set(moves)) == len(moves):
                return moves
            return tuple({identity(move): move for move in moves}.values())
        except TypeError:
            problem = f"gave a move that cannot be hashed; {_HASHABLE}"
            raise slip(self.rules, "moves", problem, position) from None

    def outcomes(self, position: Any, *moves: Any) -> Weighted:
        """Those that can happen."""
        found = guarded(self.rules.outcomes, position, *moves)
        return self._weighted("outcomes", found, position, *moves)

    def outcome_at(self, ticket: float, position: Any, *moves: Any) -> Step:
        """The one that a number from 0 to 1 falls to. Only that one is looked at with care."""
        with suppress(Exception, SystemExit):
            weights, outcomes = zip(*in_order(self.rules.outcomes(position, *moves)), strict=True)
            if min(weights) >= 0 and 1e-100 < sum(weights) < 1e100:
                return self.step("outcomes", outcomes[place_of(ticket, weights)], position, *moves)
        chances, steps = self.outcomes(position, *moves)
        return steps[place_of(ticket, chances)]

    def calls_at(self, position: Any) -> Iterator[Call]:
        yield "moves", (position,)
        yield from (("outcomes", (position, move)) for move in self.moves(position))

    def random_moves(self, position: Any, rng: random.Random) -> list[Any]:
        """What `outcomes` takes after the position."""
        return [rng.choice(self.moves(position))]

    def _listed(self, method: str, found: Any, *at: Any) -> tuple[Any, ...]:
        if type(found) in (list, tuple):
            return tuple(found)
        if not isinstance(found, Iterable) or isinstance(found, str):
            problem = f"returned {quote(found)}; it needs to `yield` each one, or return a list"
            raise slip(self.rules, method, problem, *at)
        with running(self.rules):
            return tuple(guarded(lambda *_: in_order(found), *at))

    def _weighted(self, method: str, found: Any, *at: Any) -> Weighted:
        pairs, weights, steps = self._listed(method, found, *at), [], []
        for pair in pairs:
            if (
                type(pair) not in (tuple, list)
                or len(pair) != 2
                or not hasattr(pair[0], "__float__")
            ):
                form = "`yield weight, outcome`" if at else "(weight, position)"
                raise slip(self.rules, method, f"gave {quote(pair)}; give each as {form}", *at)
            weight, outcome = pair
            if not is_a_weight(weight):
                problem = f"gave the weight {quote(weight)}; a weight is a number of 0 or more"
                raise slip(self.rules, method, problem, *at)
            if weight:
                weights.append(weight)
                steps.append(self.step(method, outcome, *at))
        if not steps:
            empty = (
                "no outcomes; `yield` at least one" if at else "an empty Chance; list a position"
            )
            raise slip(self.rules, method, f"gave {'only weights of 0' if pairs else empty}", *at)
        return Weighted(as_floats(weights), steps)

    def step(self, method: str, outcome: Any, *at: Any) -> Step:
        points: tuple[float, ...] = ()
        if isinstance(outcome, Winners):
            self._note_payment(method, outcome, *at)
            return Step(winners=self._winners(method, outcome, *at))
        if isinstance(outcome, Points):
            self._note_payment(method, outcome, *at)
            points = self._points(method, outcome, *at)
            if (outcome := outcome.then) is None:
                return Step(winners=won_by(0), points=points)
            if isinstance(outcome, Winners):
                self._note_payment(method, outcome, *at)
        passes = isinstance(outcome, NextPlayer)
        self._check_position(method, position := outcome.position if passes else outcome, *at)
        return Step(position, passes, 0, points)

    def _check_position(self, method: str, position: Any, *at: Any) -> None:
        if isinstance(position, NO_POSITION):
            raise slip(self.rules, method, f"gave {quote(position)} in place of a position", *at)
        try:
            hash(position)
        except TypeError:
            problem = f"gave a position that cannot be hashed ({quote(position)[:80]}); {_HASHABLE}"
            raise slip(self.rules, method, problem, *at) from None

    def _note_payment(self, method: str, outcome: Points | Winners, *at: Any) -> None:
        if self.pays_points is None:
            self.pays_points = isinstance(outcome, Points)
            self._first_paid = f"{quote(outcome)} at {_where(method, *at) or 'the start'}"
        elif self.pays_points != isinstance(outcome, Points):
            problem = f"gave {quote(outcome)}; a game pays in points or in wins, and it also gave "
            raise slip(self.rules, method, problem + self._first_paid, *at)

    def _winners(self, method: str, outcome: Winners, *at: Any) -> int:
        players = self.rules.players
        everyone = won_by(*range(max(players, 2)))
        if outcome is LOSS or outcome is DRAW:
            return everyone if outcome is DRAW else everyone - won_by(0)
        seats = outcome.seats
        if not seats or not all(isinstance(s, Integral) and 0 <= s < players for s in seats):
            problem = f"gave {outcome!r}; name seats from 0, {self.seat_zero}, to {players - 1}"
            raise slip(self.rules, method, problem, *at)
        return won_by(*map(int, seats))

    def _points(self, method: str, outcome: Points, *at: Any) -> tuple[float, ...]:
        players, given = self.rules.players, outcome.points
        if len(given) > players:
            problem = (
                f"gave {quote(outcome)}; that is too many numbers for {plural(players, 'seat')}"
                + (". A position goes after `then=`" if not isinstance(given[-1], Number) else "")
            )
            raise slip(self.rules, method, problem, *at)
        for one in given:
            is_real = isinstance(one, Number) or type(one).__name__ in ("bool", "bool_")
            if not is_real or isinstance(one, complex) or one != one or abs(one) > MOST_POINTS:
                problem = f"gave {spelled(one)[:80]} as points; they must be finite numbers"
                raise slip(self.rules, method, problem, *at)
        points = (*map(float, given), *[0.0] * (players - len(given)))
        if given:
            self._least, self._most = min(self._least, *points), max(self._most, *points)
        return points
