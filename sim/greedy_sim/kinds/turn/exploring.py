"""Walking every position that a game can reach, by calling its own methods."""

import gc
import math
import random
from array import array
from collections import defaultdict
from itertools import accumulate, count, islice
from operator import is_not
from typing import Any

import numpy as np

from greedy_sim.core.code.running import running
from greedy_sim.errors import BadInput
from greedy_sim.files import progress
from greedy_sim.kinds.protocol import NextPlayer, TurnGame, Winners
from greedy_sim.kinds.turn import steps
from greedy_sim.solvers.graph import Graph

MOST_POSITIONS = 1_000_000
MOST_OUTCOMES = 25_000_000
TOO_LARGE = f"it has more than {MOST_POSITIONS:,} positions or {MOST_OUTCOMES:,} outcomes"
_STRIDE = 64  # Positions whose outcomes are numbered together, while they are still in cache.
_LONGEST_LEG = 4_096  # Positions between two careful looks.
_TRIAL_GAMES, _TRIAL_MOVES = 20, 10_000
_NO_POSITION: Any = Winners, NextPlayer, type(None)


def explore(rules: TurnGame) -> Graph | None:
    """None if the game is past the limits. BadInput for any slip that is met."""
    walk, leg, collecting = _Walk(rules), 1, gc.isenabled()
    gc.disable()  # It would look through the positions again and again, for nothing.
    try:
        with progress.task("Exploring the game") as task, running(rules):
            while walk.waiting and not walk.too_large:
                walk.leg(leg)
                leg = min(16 * leg, _LONGEST_LEG)
                task.on = f"{len(walk.positions):,} positions"
    finally:
        if collecting:
            gc.enable()
    if not walk.endings and not (walk.too_large and _ends_in_play(rules)):
        found = "that was tried" if walk.too_large else "that can be reached"
        problem = f"never ends the game in any position {found}; give WIN, LOSS, DRAW or Winners"
        raise steps.slip(rules, "outcomes", problem)
    return None if walk.too_large else walk.graph()


def _numbering() -> defaultdict[Any, int]:
    """It gives each new key the next number, without leaving C."""
    return defaultdict(count().__next__)


def _newest(numbering: dict[Any, int], before: int) -> list[Any]:
    return list(islice(reversed(numbering), len(numbering) - before))[::-1]


class _Walk:
    """The loops over outcomes are `map`s, so that the game's own methods take most of the time."""

    def __init__(self, rules: TurnGame) -> None:
        self._rules = rules
        self.positions = [steps.first_position(rules)]
        self._places = _numbering()  # Positions and endings alike.
        self.endings: dict[int, int] = {}  # By place.
        self._places[self.positions[0]]
        self._lists: dict[tuple[Any, ...], tuple[int, tuple[Any, ...]]] = {}
        self._patterns = _numbering()
        self._list_of, self._pattern_of, self._leads_to = array("i"), array("i"), array("i")
        self._passes = bytearray()

    @property
    def waiting(self) -> int:
        return len(self.positions) - len(self._list_of)

    @property
    def too_large(self) -> bool:
        return len(self.positions) > MOST_POSITIONS or len(self._leads_to) > MOST_OUTCOMES

    def leg(self, length: int) -> None:
        """Walk some positions quickly. Only the first is looked at with care, unless one fails."""
        rules, first = self._rules, len(self._list_of)
        steps.check_steady(rules, self.positions[first])
        luck = steps.luck_used()
        while (done := len(self._list_of)) < first + length and self.waiting and not self.too_large:
            some = self.positions[done : min(done + _STRIDE, first + length)]
            try:
                self._stride(some)
            except (Exception, SystemExit) as error:
                for position in some:
                    steps.check_steady(rules, position)
                raise BadInput(
                    f"The game gave different answers in one position: {error}"
                ) from None
        for position in (
            self.positions[first : len(self._list_of)] if steps.luck_used() != luck else ()
        ):
            steps.check_steady(rules, position)

    def _stride(self, some: list[Any]) -> None:
        moves_of, outcomes_of, lists = self._rules.moves, self._rules.outcomes, self._lists
        pairs: list[Any] = []
        ends: list[int] = []  # Of each choice's pairs.
        for position in some:
            moves = moves_of(position)
            moves = tuple(moves) if type(moves) is list else steps.in_order(moves)
            if moves not in lists:
                lists[moves] = len(lists), steps.legal_moves(self._rules, position)
            number, legal = lists[moves]
            self._list_of.append(number)
            for move in legal:
                found = outcomes_of(position, move)
                pairs += steps.in_order(found) if type(found) is set else found
                ends.append(len(pairs))
        weights, outcomes = zip(*pairs, strict=True)
        if not all(weights):
            kept = [0, *accumulate(weight != 0 for weight in weights)]
            ends = [kept[end] for end in ends]
            weights, outcomes = zip(*(pair for pair in pairs if pair[0] != 0), strict=True)
        self._enter_weights(weights, ends)
        self._enter_outcomes(outcomes)

    def _enter_weights(self, weights: tuple[Any, ...], ends: list[int]) -> None:
        before, by_choice = (
            len(self._patterns),
            map(weights.__getitem__, map(slice, [0, *ends], ends)),
        )
        self._pattern_of.fromlist(list(map(self._patterns.__getitem__, by_choice)))
        for pattern in _newest(self._patterns, before):
            if not pattern or not all(0 < weight < math.inf for weight in pattern):
                raise ValueError("its weights are wrong")

    def _enter_outcomes(self, outcomes: tuple[Any, ...]) -> None:
        after = [one.position if type(one) is NextPlayer else one for one in outcomes]
        before = len(self._places)
        self._leads_to.fromlist(list(map(self._places.__getitem__, after)))
        self._passes.extend(map(is_not, after, outcomes))
        new = _newest(self._places, before)
        if any(issubclass(kind, _NO_POSITION) for kind in set(map(type, new))):
            for place, one in enumerate(new, before):
                if isinstance(one, _NO_POSITION):
                    self.endings[place] = steps.ending_of(self._rules, one)
            new = [one for one in new if not isinstance(one, _NO_POSITION)]
        self.positions += new

    def graph(self) -> Graph:
        is_position = np.ones(len(self._places), bool)
        is_position[list(self.endings)] = False
        codes = 2 * (is_position.cumsum(dtype=np.int32) - 1)
        codes[list(self.endings)] = [-ending for ending in self.endings.values()]
        leads_to, passes = codes.take(np.asarray(self._leads_to)), np.frombuffer(self._passes, bool)
        if (passes & (leads_to < 0)).any():  # NextPlayer(WIN), which the careful calls will find.
            for position in self.positions:
                steps.check_steady(self._rules, position)
        moves = [legal for _, legal in self._lists.values()], np.array(self._list_of)
        weights = list(self._patterns), np.array(self._pattern_of)
        return Graph(self.positions, *moves, *weights, leads_to + passes)


def sampled_positions(rules: TurnGame, games: int, moves: int) -> list[list[Any]]:
    """The positions of some games at random, for a game that cannot be explored."""
    rng, found = random.Random(0), []
    for _ in range(games):
        met = [steps.first_position(rules)]
        for position in islice(met, moves):
            move = rng.choice(steps.legal_moves(rules, position))
            weights, outcomes = steps.weighted_outcomes(rules, position, move)
            if not isinstance(outcome := rng.choices(outcomes, weights)[0], Winners):
                met.append(outcome.position if isinstance(outcome, NextPlayer) else outcome)
        found.append(met)
    return found


def _ends_in_play(rules: TurnGame) -> bool:
    games = sampled_positions(rules, _TRIAL_GAMES, _TRIAL_MOVES)
    return any(len(met) <= _TRIAL_MOVES for met in games)
