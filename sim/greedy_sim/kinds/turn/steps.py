"""Calling a game's own methods with care, so that a slip is named with its line and position."""

import math
import os
import random
from collections.abc import Callable, Iterable
from numbers import Integral
from typing import Any

import numpy as np

from greedy_sim.core.code.running import running
from greedy_sim.core.scoreboard import won_by
from greedy_sim.errors import BadInput, explain, quote
from greedy_sim.kinds.protocol import DRAW, LOSS, NextPlayer, TurnGame, Winners, spell_position

_NOWHERE: Any = object()
_HASHABLE = "use numbers, text, tuples, NamedTuples or frozen dataclasses, not lists or dicts"


def _where(position: Any = _NOWHERE, move: Any = _NOWHERE) -> str:
    where = "" if position is _NOWHERE else spell_position(position)[:300]
    return where if move is _NOWHERE else f"{where}, move {quote(move)}"


def slip(rules: TurnGame, method: str, problem: str, *at: Any) -> BadInput:
    code = getattr(getattr(rules, method), "__code__", None)
    place = f"{os.path.basename(code.co_filename)} line {code.co_firstlineno}: " if code else ""
    problem, _, advice = problem.partition("; ")
    where = f" at {_where(*at)}" if at else ""
    return BadInput(f"{place}{method}() {problem}{where}{'; ' * bool(advice)}{advice}.")


def guarded(call: Callable[..., Any], *at: Any) -> Any:
    """Call the game's code with a position, and perhaps a move."""
    try:
        with running(getattr(call, "__self__", None)):
            return call(*at)
    except BadInput:
        raise
    except (Exception, SystemExit) as error:
        raise BadInput(f"{explain(error, _where(*at))}.") from None


def in_order(items: Iterable[Any]) -> tuple[Any, ...]:
    """A set's own order differs from run to run."""
    return tuple(sorted(items, key=repr) if isinstance(items, set | frozenset) else items)


def _listed(rules: TurnGame, method: str, *at: Any) -> tuple[Any, ...]:
    found = guarded(getattr(rules, method), *at)
    if not isinstance(found, Iterable) or isinstance(found, str):
        problem = f"returned {quote(found)}; it needs to `yield` each one, or return a list"
        raise slip(rules, method, problem, *at)
    with running(rules):
        return tuple(guarded(lambda *_: in_order(found), *at))


def _check_position(rules: TurnGame, method: str, position: Any, *at: Any) -> None:
    if position is None or isinstance(position, NextPlayer | Winners):
        raise slip(rules, method, f"gave {quote(position)} in place of a position", *at)
    try:
        hash(position)
    except TypeError:
        problem = f"gave a position that cannot be hashed ({quote(position)[:80]}); {_HASHABLE}"
        raise slip(rules, method, problem, *at) from None


def first_position(rules: TurnGame) -> Any:
    _check_position(rules, "start", position := guarded(rules.start))
    return position


def legal_moves(rules: TurnGame, position: Any) -> tuple[Any, ...]:
    moves = _listed(rules, "moves", position)
    if not moves:
        problem = "gave no moves; end the game with an outcome such as WIN, or offer a pass"
        raise slip(rules, "moves", problem, position)
    try:
        return tuple(dict.fromkeys(moves))
    except TypeError:
        problem = f"gave a move that cannot be hashed; {_HASHABLE}"
        raise slip(rules, "moves", problem, position) from None


def weighted_outcomes(rules: TurnGame, position: Any, move: Any) -> tuple[list[float], list[Any]]:
    """Those that can happen."""
    at, weights, outcomes = (position, move), [], []
    pairs = _listed(rules, "outcomes", *at)
    for pair in pairs:
        if type(pair) not in (tuple, list) or len(pair) != 2 or not hasattr(pair[0], "__float__"):
            problem = f"gave {quote(pair)}; give each as `yield weight, outcome`"
            raise slip(rules, "outcomes", problem, *at)
        weight, outcome = pair
        if not 0 <= weight < math.inf:
            problem = f"gave the weight {quote(weight)}; a weight is a number of 0 or more"
            raise slip(rules, "outcomes", problem, *at)
        if not weight:
            continue
        if isinstance(outcome, Winners):
            ending_of(rules, outcome, *at)
        else:
            after = outcome.position if isinstance(outcome, NextPlayer) else outcome
            _check_position(rules, "outcomes", after, *at)
        weights.append(float(weight))
        outcomes.append(outcome)
    if not outcomes:
        problem = "gave only weights of 0" if pairs else "gave no outcomes; `yield` at least one"
        raise slip(rules, "outcomes", problem, *at)
    return weights, outcomes


def ending_of(rules: TurnGame, outcome: Winners, *at: Any) -> int:
    """The winners, counted from the mover. In a solitaire the house is seat 1."""
    everyone = won_by(*range(max(rules.players, 2)))
    if outcome is LOSS or outcome is DRAW:
        return everyone - (outcome is LOSS)
    seats = outcome.seats
    if not seats or not all(isinstance(s, Integral) and 0 <= s < rules.players for s in seats):
        problem = f"gave {outcome!r}; name seats from 0, the mover, to {rules.players - 1}"
        raise slip(rules, "outcomes", problem, *at)
    return won_by(*map(int, seats))


def unfinished_score(rules: TurnGame) -> float:
    return 1 / rules.players if rules.players > 1 else 0.0


def luck_used() -> object:
    """It changes when anything draws from `random` or `numpy.random`."""
    state: Any = np.random.get_state()
    return random.getstate(), state[1].tobytes(), state[2]


def check_steady(rules: TurnGame, position: Any) -> None:
    """Try everything at a position, more than once, as chance must come only from the weights."""
    calls: list[tuple[str, Callable[..., Any], tuple[Any, ...]]] = [
        ("moves", legal_moves, (position,))
    ]
    calls += [("outcomes", weighted_outcomes, (position, m)) for m in legal_moves(rules, position)]
    luck, answers = luck_used(), [call(rules, *at) for _, call, at in calls]
    if answers == [call(rules, *at) for _, call, at in calls] and luck == luck_used():
        return
    for method, call, at in calls:
        first, draws = call(rules, *at), 0
        for _ in range(3):  # Another thread could draw once by coincidence.
            before = luck_used()
            draws += 3 * (call(rules, *at) != first) + (luck_used() != before)
            if not draws:
                break
        if draws >= 3:
            problem = (
                "uses random numbers or a changing variable; list every outcome with its weight"
            )
            raise slip(rules, method, problem + ", and greedy-sim will draw one", *at)
