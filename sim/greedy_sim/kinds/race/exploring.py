"""Walking every state that one turn of a race can reach."""

import math
from collections import defaultdict
from collections.abc import Callable
from numbers import Real
from typing import Any

import numpy as np

from greedy_sim.core.code.running import running
from greedy_sim.core.values import identity
from greedy_sim.errors import quote
from greedy_sim.files import progress
from greedy_sim.kinds.calls import Caller, Step, Weighted, guarded, slip
from greedy_sim.kinds.numbering import Numbering
from greedy_sim.kinds.protocol import BANK, BUST, WIPE, Chance, Gain, TurnEnd
from greedy_sim.kinds.steadiness import Watch, noticing_draws
from greedy_sim.solvers.graph import starts_of
from greedy_sim.solvers.race import turn as arrays

MOST_STATES, _MOST_OUTCOMES, _MOST_GAIN = 100_000, 5_000_000, 10**9
_CODES = {BANK: arrays.BANK, BUST: arrays.BUST, WIPE: arrays.WIPE}

Edge = tuple[float, int, int]
"""An outcome's weight, its gain, and the number of the state or the code of the end it leads to."""


class RaceCaller(Caller):
    """A step's `winners` is the code of the turn's end, and its `points` hold the gain."""

    def start(self) -> Weighted:
        first = guarded(self.rules.start)
        return self._weighted(
            "start", first.outcomes if isinstance(first, Chance) else [(1, first)]
        )

    def first_position(self) -> Any:
        return self.start()[1][0].position

    def step(self, method: str, outcome: Any, *at: Any) -> Step:
        gain, then = (outcome.points, outcome.then) if isinstance(outcome, Gain) else (0, outcome)
        if method == "start" and isinstance(outcome, Gain | TurnEnd):
            raise slip(self.rules, method, f"gave {quote(outcome)}; it must give a turn")
        number: Any = gain.item() if hasattr(gain, "item") else gain
        if not (isinstance(number, Real) and 0 <= float(number) <= _MOST_GAIN and number % 1 == 0):
            problem = f"gave {quote(outcome)}; a gain is a whole number from 0 to {_MOST_GAIN:,}"
            raise slip(self.rules, method, problem, *at)
        if then is not outcome and (isinstance(then, Gain) or then is BUST or then is WIPE):
            raise slip(
                self.rules, method, f"gave {quote(outcome)}; a turn or BANK follows a gain", *at
            )
        if isinstance(then, TurnEnd):
            return Step(winners=_CODES[then], points=(int(gain),))
        if then is not None:
            self._check_position(method, then, *at)
        return Step(then, points=(int(gain),))


class States:
    """Numbered as they are found."""

    def __init__(self, game: Any, watch_over: Callable[[Caller], Watch]) -> None:
        self._caller, self._numbering = RaceCaller(game), Numbering()
        self.turns = self._numbering.values
        self.moves: list[tuple[Any, ...]] = []
        self.edges: list[list[list[Edge]]] = []
        """By state and move, as the game gives them."""
        watch, count = watch_over(self._caller), 0
        watch.check(self._caller.first_position())
        self.starts = self._numbered(*self._caller.start())
        with progress.task("Exploring a turn"), running(game), noticing_draws() as draws:
            before = draws()
            for turn in self.turns:
                self.moves.append(self._caller.moves(turn))
                self.edges.append(
                    [self._numbered(*self._caller.outcomes(turn, m)) for m in self.moves[-1]]
                )
                count += sum(map(len, self.edges[-1]))
                if len(self.turns) > MOST_STATES or count > _MOST_OUTCOMES:
                    problem = (
                        f"gives a turn more than {MOST_STATES:,} states or {_MOST_OUTCOMES:,} "
                        "outcomes; leave the pot and the scores out of it, as they are kept for you"
                    )
                    raise slip(game, "outcomes", problem)
            stirred = draws() != before or self._numbering.types.can_change
        for turn in self.turns if stirred else ():
            watch.check(turn)
        watch.review(self.turns)
        self._are_distinct = len(set(self.turns)) == len(self.turns)
        keys = self.turns if self._are_distinct else map(identity, self.turns)
        self._numbers = {key: number for number, key in enumerate(keys)}
        del self._numbering

    def _numbered(self, weights: list[float], steps: list[Step]) -> list[Edge]:
        numbers = iter(self._numbering.add([step.position for step in steps if not step.winners]))
        pairs = zip(weights, steps, strict=True)
        return [
            (weight, int(step.points[0]), step.winners or next(numbers)) for weight, step in pairs
        ]

    def number(self, turn: Any) -> int | None:
        if self._are_distinct:
            return self._numbers.get(turn)
        return self._numbers.get(identity(turn))

    def common_gain(self) -> int:
        return math.gcd(*{gain for node in self.edges for move in node for _, gain, _ in move})

    def turn(self, unit: int) -> arrays.Turn:
        """With gains in this unit, and like outcomes merged. BadInput if it need never end."""
        choices = [_merged(move) for node in self.edges for move in node]
        chances, gains, leads_to = np.array([edge for move in choices for edge in move]).T
        start_chances, _, starts = np.array(_merged(self.starts)).T
        turn = arrays.Turn(
            starts.astype(int),
            start_chances.copy(),
            starts_of(np.array(list(map(len, self.edges)))),
            starts_of(np.array(list(map(len, choices)))),
            leads_to.astype(int),
            gains.astype(int) // unit,
            chances,
        )
        if (leads_to >= 0).all():
            problem = "gives a turn that can never end; give BANK, BUST or WIPE"
            raise slip(self._caller.rules, "outcomes", problem)
        if (choice := turn.stalling_choice()) is not None:
            node = turn.node_of[choice]
            move = self.moves[node][choice - turn.first_choice[node]]
            problem = "lets a turn go round for ever with no gain, and never end; give it a way out"
            raise slip(self._caller.rules, "outcomes", problem, self.turns[node], move)
        return turn


def _merged(edges: list[Edge]) -> list[Edge]:
    weights: dict[tuple[int, int], float] = defaultdict(float)
    for weight, gain, then in edges:
        weights[gain, then] += weight
    total = sum(weights.values())
    return [(weight / total, gain, then) for (gain, then), weight in weights.items()]
