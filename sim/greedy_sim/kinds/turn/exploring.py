"""Walking every position that a game can reach, by calling its own methods."""

import gc
import math
from array import array
from collections import defaultdict
from collections.abc import Callable, Sequence
from itertools import accumulate, count, islice
from operator import is_not
from typing import Any

import numpy as np

from greedy_sim.core.code.running import running
from greedy_sim.core.values import as_floats, spelled
from greedy_sim.files import progress
from greedy_sim.kinds.calls import NO_POSITION, Caller, in_order, slip
from greedy_sim.kinds.numbering import Numbering
from greedy_sim.kinds.protocol import Chance, NextPlayer, Points, Winners
from greedy_sim.kinds.steadiness import Watch, noticing_draws
from greedy_sim.solvers.graph import Graph, objects

_STRIDE = 64  # Positions whose outcomes are numbered together, while they are still in cache.
_LONGEST_LEG = 4_096  # Positions between two careful looks.


class _PaidOff(Winners):
    """The end of a game for points."""

    __eq__, __hash__ = object.__eq__, object.__hash__


_PAID_OFF = _PaidOff()


class Walk:
    """The loops over outcomes are `map`s, so that the game's own methods take most of the time.

    They check little. If anything is amiss, the same positions get the caller's careful look.
    """

    def __init__(self, caller: Caller, watch: Watch) -> None:
        self._caller, self._watch, self._rules = caller, watch, caller.rules
        self.positions: list[Any] = []
        self.endings: dict[int, int] = {}
        """By place."""
        self._places = Numbering()  # Positions and endings alike.
        self._lists, self._legal = Numbering(), list[tuple[Any, ...]]()
        self._patterns: dict[Any, int] = defaultdict(count().__next__)
        self._payments: dict[Any, int] = defaultdict(count(1).__next__, {(): 0})
        self._points = [(0.0,) * self._rules.players]
        self._list_of, self._pattern_of = array("i"), array("i")
        self._leads_to, self._paid, self._passes = array("i"), array("i"), bytearray()
        self._leg = 1
        self.limits = math.inf, math.inf
        """On positions and on outcomes, for the progress bar."""
        self.most_expected = 0.0
        """The most outcomes that the positions found so far have ever promised."""
        caller.start()
        with running(self._rules):
            deal = self._deal()
        self._enter(deal, [len(deal)])
        self._dealt = len(self._leads_to)

    @property
    def waiting(self) -> int:
        return len(self.positions) - len(self._list_of)

    @property
    def outcomes(self) -> int:
        return len(self._leads_to) - self._dealt

    def go_on(self, until: Callable[[], bool], title: str = "Exploring the game") -> None:
        """BadInput for any slip that is met."""
        collecting, done = gc.isenabled(), len(self._list_of)
        gc.disable()  # It would look through the positions again and again, for nothing.
        try:
            with progress.task(title) as task, running(self._rules):
                while self.waiting and not until():
                    self._walk_a_leg(until)
                    used = max(len(self.positions) / self.limits[0], self.outcomes / self.limits[1])
                    task.on = f"{len(self.positions):,} positions, {used:.0%} of the limit"
        finally:
            if collecting:
                gc.enable()
        if len(self._list_of) > done and not self.waiting:
            self._watch.review(list(map(self._own, self.positions)))

    def _walk_a_leg(self, until: Callable[[], bool]) -> None:
        first, last = len(self._list_of), len(self._list_of) + self._leg
        self._leg = min(16 * self._leg, _LONGEST_LEG)
        self._look_closely(self.positions[first : first + 1])
        with noticing_draws() as draws:
            before = draws()
            while (done := len(self._list_of)) < last and self.waiting and not until():
                self._stride(self.positions[done : min(done - done % _STRIDE + _STRIDE, last)])
                expected = self.outcomes / len(self._list_of) * len(self.positions)
                self.most_expected = max(self.most_expected, expected)
            drew = draws() != before
        if drew:
            self._look_closely(self.positions[first : len(self._list_of)])

    def _look_closely(self, positions: Sequence[Any]) -> None:
        for position in positions:
            self._watch.check(self._own(position))

    def _stride(self, some: list[Any]) -> None:
        held = self._places.types.can_change and [(spelled(one), hash(one)) for one in some]
        self._prepare(some)
        known = self._caller.pays_points
        try:
            self._enter(*self._choices(some))
            if held and held != [(spelled(one), hash(one)) for one in some]:
                raise ValueError("changes a position")
        except (Exception, SystemExit) as error:
            self._caller.pays_points = known  # The careful calls will say where it was first seen.
            self._look_closely(some)
            problem = f"gave different answers in one position ({error}); deal with Chance"
            raise slip(self._rules, "outcomes", problem) from None

    # A walk through part of a game replaces these four.

    def _own(self, position: Any) -> Any:
        """As the game itself knows it."""
        return position

    def _prepare(self, some: list[Any]) -> None:
        pass

    def _deal(self) -> list[Any]:
        first = self._rules.start()
        return list(in_order(first.outcomes)) if isinstance(first, Chance) else [(1, first)]

    def _choices(self, some: list[Any]) -> tuple[list[Any], list[int]]:
        """Every weighted outcome of every move, and where each move's end."""
        lists = list(map(self._rules.moves, some))
        numbers = self._lists.add(
            [tuple(one) if type(one) is list else in_order(one) for one in lists]
        )
        outcomes_of, legal = self._rules.outcomes, self._legal
        pairs: list[Any] = []
        ends: list[int] = []
        for position, number in zip(some, numbers, strict=True):
            if number == len(legal):
                legal.append(self._caller.moves(position))
            for move in legal[number]:
                found = outcomes_of(position, move)
                pairs += in_order(found) if type(found) is set else found
                ends.append(len(pairs))
        self._list_of.fromlist(numbers)
        return pairs, ends

    def _enter(self, pairs: list[Any], ends: list[int]) -> None:
        weights, outcomes = zip(*pairs, strict=True)
        if not all(weights):
            kept = [0, *accumulate(weight != 0 for weight in weights)]
            ends = [kept[end] for end in ends]
            weights, outcomes = zip(*(pair for pair in pairs if pair[0] != 0), strict=True)
        before, by_choice = (
            len(self._patterns),
            map(weights.__getitem__, map(slice, [0, *ends], ends)),
        )
        self._pattern_of.fromlist(list(map(self._patterns.__getitem__, by_choice)))
        for pattern in _newest(self._patterns, before):
            if not pattern or not all(0 < weight < math.inf for weight in pattern):
                raise ValueError("its weights are wrong")
        if self._caller.pays_points is not False:
            outcomes = self._enter_points(outcomes)
        self._enter_positions(outcomes)

    def _enter_points(self, outcomes: Sequence[Any]) -> tuple[Any, ...]:
        """What is left of the outcomes."""
        before = len(self._payments)
        points = [one.points if type(one) is Points else () for one in outcomes]
        self._paid.fromlist(list(map(self._payments.__getitem__, points)))
        for new in _newest(self._payments, before):
            self._points.append(self._caller.step("outcomes", Points(*new)).points)
        return tuple(
            one if type(one) is not Points else _PAID_OFF if one.then is None else one.then
            for one in outcomes
        )

    def _enter_positions(self, outcomes: Sequence[Any]) -> None:
        after = [one.position if type(one) is NextPlayer else one for one in outcomes]
        before = len(self._places)
        self._leads_to.fromlist(self._places.add(after))
        self._passes.extend(map(is_not, after, outcomes))
        new = self._places.values[before:]
        if any(issubclass(kind, NO_POSITION) for kind in set(map(type, new))):
            for place, one in enumerate(new, before):
                if isinstance(one, NO_POSITION):
                    step = self._caller.step("outcomes", Points() if one is _PAID_OFF else one)
                    if not isinstance(one, Winners):
                        raise ValueError("an outcome is wrong")
                    self.endings[place] = step.winners
            new = [one for one in new if not isinstance(one, NO_POSITION)]
        self.positions += new

    def graph(self) -> Graph:
        is_position = np.ones(len(self._places), bool)
        is_position[list(self.endings)] = False
        codes = 2 * (is_position.cumsum(dtype=np.int32) - 1)
        codes[list(self.endings)] = [-ending for ending in self.endings.values()]
        leads_to, passes = codes[np.asarray(self._leads_to)], np.frombuffer(self._passes, bool)
        if (passes & (leads_to < 0)).any():  # NextPlayer(WIN), which the careful calls will find.
            self._look_closely(self.positions)
        leads_to += passes
        graph = Graph(
            objects(self.positions),
            objects(self._legal),
            np.array(self._list_of),
            [as_floats(pattern) for pattern in self._patterns],
            np.roll(self._pattern_of, -1),  # The deal goes last.
            np.roll(leads_to, -self._dealt),
        )
        if self._caller.pays_points:
            graph.payments, graph.paid = np.array(self._points), np.roll(self._paid, -self._dealt)
        return graph


def _newest(numbering: dict[Any, int], before: int) -> list[Any]:
    return list(islice(reversed(numbering), len(numbering) - before))[::-1]
