"""Making sure that a game is a function of its position, since every answer rests on that.

Calling everything twice would double the time to explore. So a watch is kept on whatever could
make answers differ, and only if something stirs are they compared.
"""

import copy
import io
import os
import pickle
import random
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import numpy as np

from greedy_sim.core.code.memory import Memory
from greedy_sim.core.code.workspace import owner_of
from greedy_sim.core.values import identity, spelled
from greedy_sim.errors import BadInput
from greedy_sim.kinds.calls import Call, Caller, Weighted, slip
from greedy_sim.kinds.protocol import KINDS, TurnGame

_MOST_COMPARED = 5_000
_RELOADS, _RELOADING_SECONDS = 60, 2.0
_ADVICE = (
    "a game must depend on its position alone, so list each outcome with its weight, and deal at "
    "the start with Chance([(weight, position), ...])"
)
_OURS = {*TurnGame.__mro__, *KINDS}
_patching = threading.RLock()


@contextmanager
def noticing_draws() -> Iterator[Callable[[], object]]:
    """Gives a function whose value changes on a shared generator's draw, or on a fresh seed."""
    fresh_seeds, thread = [0], threading.get_ident()

    def counted(function: Callable[..., Any]) -> Callable[..., Any]:
        def call(*arguments: Any, **keywords: Any) -> Any:
            is_fresh = not keywords and all(one is None for one in arguments[1:2])
            fresh_seeds[0] += is_fresh and threading.get_ident() == thread
            return function(*arguments, **keywords)

        return call

    def draws() -> object:
        state: Any = np.random.get_state()
        return random.getstate(), state[1].tobytes(), state[2], fresh_seeds[0]

    places = (os, "urandom"), (random, "_urandom"), (random.Random, "seed")
    with _patching:
        usual = [getattr(*place) for place in places]
        for place, function in zip(places, usual, strict=True):
            setattr(*place, counted(function))
        try:
            yield draws
        finally:
            for place, function in zip(places, usual, strict=True):
                setattr(*place, function)


class Watch:
    def __init__(self, caller: Caller, afresh: Callable[[], TurnGame] | None) -> None:
        """`afresh` makes the same game from the beginning. Without it, a copy has to do."""
        self._caller, rules = caller, caller.rules
        if not afresh:
            untouched = _copied(rules)
            self._afresh: Callable[[], TurnGame] = lambda: _copied(untouched)
        else:
            self._afresh = afresh
        self._memory = _memory_of(rules)
        self._other: TurnGame | None = None  # One that was made alike, and came out different.
        self._first: dict[Any, tuple[Call, Any]] = {}
        self._batches = 0
        self._check(("start", ()))
        if afresh:
            self._make_again()

    def _make_again(self) -> None:
        """A draw as the game is made may well come out the same once, so then try many times."""
        began = time.monotonic()
        for _ in range(_RELOADS):
            with noticing_draws() as draws:
                before, other = draws(), self._afresh()
                drew = draws() != before
            if _memory_of(other).snapshot != self._memory.snapshot:
                self._other = other
                self._compare(other, [("start", ())])
                self._compare(other, self._calls_in_a_game())
                if not drew:
                    return
            if not drew or time.monotonic() - began > _RELOADING_SECONDS:
                return

    def _calls_in_a_game(self) -> Iterator[Call]:
        found = {identity(one): one for one in self._positions(self._caller.start()[1])}
        for position in (waiting := list(found.values())):
            for call in self._caller.calls_at(position):
                yield call
                steps = self._caller.outcomes(*call[1])[1] if call[0] == "outcomes" else []
                for after in self._positions(steps):
                    if len(found) < _MOST_COMPARED // 50 and identity(after) not in found:
                        waiting.append(found.setdefault(identity(after), after))

    @staticmethod
    def _positions(steps: Sequence[Any]) -> list[Any]:
        return [step.position for step in steps if step.position is not None]

    def check(self, position: Any) -> None:
        """Try everything at a position more than once."""
        for call in self._caller.calls_at(position):
            self._check(call)

    def _check(self, call: Call) -> None:
        method, at = call
        held = spelled(at), hash(at)
        kept = _copied(at)
        with noticing_draws() as draws:
            for _ in range(3):  # Another thread could draw once by coincidence.
                before, answer = draws(), _answer(self._caller, call)
                if (spelled(at), hash(at)) != held:
                    problem = "changes the position that it is given; build a new one, and leave "
                    problem += "chance to the weights of outcomes, or of Chance at the start"
                    raise slip(self._caller.rules, method, problem, *kept)
                if answer != _answer(self._caller, call):
                    raise self._unsteady(call, "uses random numbers or a changing variable")
                if draws() == before:
                    break
            else:
                raise self._unsteady(call, "uses random numbers or a changing variable")
        remember = self._first.setdefault if len(self._first) < _MOST_COMPARED else self._first.get
        if remember(identity(call), (call, answer))[1] != answer:
            raise self._unsteady(call, "uses random numbers or a changing variable")

    def after_batch(self, positions: Sequence[Any]) -> None:
        """Ever less often, as a review of a game with a large memo takes longer than a batch."""
        self._batches += 1
        if self._batches.bit_count() == 1:
            self.review(positions)

    def review(self, positions: Sequence[Any]) -> None:
        """After the game has been called at these. A memo is fine, as it changes no answer."""
        if not (self._other or self._memory.sign_of_change()):
            return
        for call, _ in list(self._first.values()):
            self._check(call)
        sample = positions[:: -max(1, len(positions) // _MOST_COMPARED)]
        for other in self._afresh(), *filter(None, [self._other]):
            self._compare(
                other, (call for position in sample for call in self._caller.calls_at(position))
            )

    def _compare(self, other: TurnGame, calls: Any) -> None:
        ours, theirs = (
            type(one).__module__.partition(".")[0] for one in (self._caller.rules, other)
        )
        caller = type(self._caller)(other)
        for method, at in calls:
            answer = _called(caller, (method, _moved(at, ours, theirs)))
            mine = _answer(self._caller, (method, at))
            if identity(_frozen(_moved(answer, theirs, ours))) != mine:
                raise self._unsteady(
                    (method, at), "answers differently each time the game is loaded"
                )

    def _unsteady(self, call: Call, problem: str) -> BadInput:
        return slip(self._caller.rules, call[0], f"{problem}; {_ADVICE}", *call[1])


class Trust(Watch):
    """In place of a watch, for our own code."""

    def __init__(self) -> None:
        self._batches = 0

    def check(self, position: Any) -> None:
        pass

    def review(self, positions: Sequence[Any]) -> None:
        pass


def _called(caller: Caller, call: Call) -> Any:
    return getattr(caller, call[0])(*call[1])


def _frozen(answer: Any) -> Any:
    return (tuple(answer.weights), tuple(answer.steps)) if type(answer) is Weighted else answer


def _answer(caller: Caller, call: Call) -> Any:
    return identity(_frozen(_called(caller, call)))


def _memory_of(rules: TurnGame) -> Memory:
    modules = {kind.__module__ for kind in type(rules).__mro__ if kind not in _OURS}
    root = type(rules), getattr(rules, "__dict__", rules)  # Not its file, as pickling it would be.
    return Memory(root, lambda module: module in modules or bool(owner_of(module)))


def _copied(thing: Any) -> Any:
    try:
        return copy.deepcopy(thing)
    except Exception:  # It holds such a thing as a lock.
        return thing


def _moved(value: Any, package: str, other: str) -> Any:
    """The same value in the classes of another load of the game's file."""

    class Unpickler(pickle.Unpickler):
        def find_class(self, module: str, name: str) -> Any:
            return super().find_class(module.replace(package, other, 1), name)

    return value if package == other else Unpickler(io.BytesIO(pickle.dumps(value))).load()
