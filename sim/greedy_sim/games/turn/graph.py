"""Every reachable position of a game, walked once into arrays."""

import gc
import random
from array import array
from functools import cached_property
from itertools import compress, islice
from typing import Any

import numpy as np

from greedy_sim import progress
from greedy_sim.core.arrays import Array, Floats, Ints
from greedy_sim.core.lottery import Lottery
from greedy_sim.errors import BadInput
from greedy_sim.games.turn import steps
from greedy_sim.games.turn.protocol import WIN, NextPlayer, TurnGame, Winners

MOST_POSITIONS = 1_000_000
MOST_OUTCOMES = 25_000_000
TOO_LARGE = f"it has more than {MOST_POSITIONS:,} positions or {MOST_OUTCOMES:,} outcomes"
_LARGEST_STRIDE = 2_000
_TRIAL_GAMES, _TRIAL_MOVES = 20, 10_000


def objects(items: Any) -> Array:
    """numpy would otherwise take tuples apart."""
    return np.fromiter(items, object, len(items))


def starts_of(counts: Array) -> Ints:
    return np.concatenate([[0], np.cumsum(counts)]).astype(np.int32)


class Graph:
    """Position 0 is the start. A choice is one move in one position, numbered in order.

    `leads_to` has a code for each outcome of each choice: twice the next position, plus 1 if the
    turn passes; or below 0, minus an ending. Most choices share a few lists of moves and weights.
    """

    def __init__(self, walk: "_Walk") -> None:
        self.positions, self.move_lists = objects(walk.positions), objects(walk.move_lists)
        self.list_of = np.array(walk.list_of)  # By position.
        self.move_counts = np.array([len(moves) for moves in self.move_lists], np.int32)[
            self.list_of
        ]
        self.first_choice = starts_of(self.move_counts)
        self.leads_to, self.pattern_of = np.array(walk.leads_to), np.array(walk.pattern_of)
        self._widths = np.array(walk.widths)  # By pattern of weights.
        self._first_chance, weights = starts_of(self._widths), np.array(walk.weights)
        sums = np.add.reduceat(weights, self._first_chance[:-1])
        self._chances = weights / sums.repeat(self._widths)
        self.first_outcome = starts_of(self._widths[self.pattern_of])

    def __len__(self) -> int:
        return len(self.positions)

    @cached_property
    def number_of(self) -> dict[Any, int]:
        return {position: number for number, position in enumerate(self.positions)}

    def moves_at(self, at: Any) -> Any:
        return self.move_lists[self.list_of[at]]

    def chances(self) -> Floats:
        """Of each outcome."""
        shift = self._first_chance[self.pattern_of] - self.first_outcome[:-1]
        places = shift.repeat(np.diff(self.first_outcome))
        places += np.arange(len(places), dtype=np.int32)
        return np.asarray(self._chances.take(places))

    @cached_property
    def _lottery(self) -> Lottery:
        places = np.arange(len(self._chances)) - self._first_chance[:-1].repeat(self._widths)
        return Lottery(places, self._chances, self._widths)

    def draw(self, choices: Ints, chance: np.random.Generator) -> Ints:
        """The code of one outcome of each choice."""
        outcomes = self.first_outcome.take(choices)
        outcomes += self._lottery.draw(self.pattern_of.take(choices), chance)
        return self.leads_to.take(outcomes)


def explore(rules: TurnGame) -> Graph | None:
    """None if the game is past the limits. BadInput for any slip that is met."""
    walk, stride, collecting = _Walk(rules), 1, gc.isenabled()
    gc.disable()  # It would look through the positions again and again, for nothing.
    try:
        with progress.task("Exploring the game") as task:
            while len(walk.list_of) < len(walk.positions) and not walk.too_large:
                walk.stride(stride)
                stride = min(2 * stride, _LARGEST_STRIDE)
                task.on = f"{len(walk.positions):,} positions"
    finally:
        if collecting:
            gc.enable()
    ends = np.frombuffer(walk.leads_to, np.intc).min() < 0
    if not ends and not (walk.too_large and _ends_in_play(rules)):
        found = "that was tried" if walk.too_large else "that can be reached"
        problem = f"never ends the game in any position {found}; give WIN, LOSS, DRAW or Winners"
        raise steps.slip(rules, "outcomes", problem)
    return None if walk.too_large else Graph(walk)


class _Walk:
    def __init__(self, rules: TurnGame) -> None:
        self._rules = rules
        self.positions = [steps.first_position(rules)]
        self._codes = {self.positions[0]: 0}
        self.move_lists: list[tuple[Any, ...]] = []
        self._lists: dict[tuple[Any, ...], int] = {}
        self._patterns: dict[tuple[Any, ...], tuple[int, bool]] = {}  # And whether any weight is 0.
        self._endings: dict[Winners, int] = {}
        self.list_of, self.pattern_of, self.leads_to = array("i"), array("i"), array("i")
        self.widths, self.weights = array("i"), array("d")

    @property
    def too_large(self) -> bool:
        return len(self.positions) > MOST_POSITIONS or len(self.leads_to) > MOST_OUTCOMES

    def stride(self, count: int) -> None:
        """Walk some positions quickly. The careful calls look only at one, or after trouble."""
        rules, first = self._rules, len(self.list_of)
        some = self.positions[first : first + count]
        steps.check_steady(rules, some[-1])
        luck = steps.luck_used()
        try:
            self._walk(some)
        except (Exception, SystemExit) as error:
            steps.check_steady(rules, self.positions[len(self.list_of)])
            raise BadInput(f"The game gave different answers in one position: {error}") from None
        for position in some if steps.luck_used() != luck else ():
            steps.check_steady(rules, position)

    def _walk(self, some: list[Any]) -> None:
        moves_of, outcomes_of = self._rules.moves, self._rules.outcomes
        positions, codes, lead_to = self.positions, self._codes, self.leads_to.append
        for position in some:
            moves = steps.in_order(moves_of(position))
            if (listed := self._lists.get(moves)) is None:
                listed = self._lists[moves] = len(self.move_lists)
                self.move_lists.append(steps.legal_moves(self._rules, position))
            for move in self.move_lists[listed]:
                pairs = outcomes_of(position, move)
                weights, outcomes = zip(
                    *(steps.in_order(pairs) if type(pairs) is set else pairs), strict=True
                )
                pattern, has_zero = self._patterns.get(weights) or self._pattern(
                    weights, position, move
                )
                self.pattern_of.append(pattern)
                for outcome in compress(outcomes, weights) if has_zero else outcomes:
                    if passes := type(outcome) is NextPlayer:
                        outcome = outcome.position
                    elif outcome is WIN:
                        lead_to(-1)
                        continue
                    if (code := codes.get(outcome)) is None:
                        if outcome is None or isinstance(outcome, (Winners, NextPlayer)):
                            lead_to(self._ending(outcome, passes))
                            continue
                        code = codes[outcome] = 2 * len(positions)
                        positions.append(outcome)
                    lead_to(code + passes)
            self.list_of.append(listed)
            if len(positions) > MOST_POSITIONS or len(self.leads_to) > MOST_OUTCOMES:
                return

    def _pattern(self, weights: tuple[Any, ...], position: Any, move: Any) -> tuple[int, bool]:
        positive = steps.weighted_outcomes(self._rules, position, move)[0]
        self._patterns[weights] = found = len(self.widths), len(positive) < len(weights)
        self.widths.append(len(positive))
        self.weights.extend(positive)
        return found

    def _ending(self, outcome: Any, passes: bool) -> int:
        if passes or not isinstance(outcome, Winners):
            raise TypeError("that is no position")
        if outcome not in self._endings:
            self._endings[outcome] = -steps.ending_of(self._rules, outcome)
        return self._endings[outcome]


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
