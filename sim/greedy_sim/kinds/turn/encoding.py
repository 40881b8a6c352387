"""A `TurnGame` as numbers: the parts of its position in order, padded with zeros.

Each move has an action of its own. If the game is too large to list them, an action is instead the
place of a move among the legal ones.
"""

import zlib
from collections.abc import Iterator
from numbers import Real
from typing import Any

import numpy as np

from greedy_sim.core.arrays import Array, Bools
from greedy_sim.core.encoding import Encoding
from greedy_sim.kinds.protocol import fields_of
from greedy_sim.kinds.turn import steps
from greedy_sim.kinds.turn.explored import Explored
from greedy_sim.kinds.turn.exploring import sampled_positions
from greedy_sim.kinds.turn.strategy import TurnView

_SAMPLE = 200, 2_000  # Games, and the most moves in each.
_FAR = 1e15


def _numbers(part: Any) -> Iterator[float]:
    """Anything else becomes a whole number made from its spelling."""
    if isinstance(part, Real):
        yield part if isinstance(part, int) else float(part)
    elif isinstance(part, tuple | frozenset) or fields_of(part):
        fields = [getattr(part, name) for name in fields_of(part)]
        for inner in fields or steps.in_order(part):
            yield from _numbers(inner)
    else:
        yield zlib.crc32(repr(part).encode()) % 2**20


class TurnEncoding(Encoding):
    def __init__(self, explored: Explored) -> None:
        rules, graph = explored.rules, explored.found
        met: Any = graph.positions if graph else sum(sampled_positions(rules, *_SAMPLE), [])  # noqa: RUF017
        rows = [list(_numbers(position)) for position in met]
        self._width = max(1, *map(len, rows))
        seen = np.array([row + [0] * (self._width - len(row)) for row in rows])
        names = list(fields_of(met[0]))
        self.facts = (
            names if len(names) == self._width else [f"part_{n + 1}" for n in range(self._width)]
        )
        self._by_place = not graph
        if graph:
            self.lowest, self.highest = np.minimum(seen.min(axis=0), 0), seen.max(axis=0) + 1
            self.actions = list(dict.fromkeys(move for moves in graph.move_lists for move in moves))
        else:
            self.lowest, self.highest = np.outer([-_FAR, _FAR], np.ones(self._width))
            self.actions = list(range(2 * max(len(steps.legal_moves(rules, one)) for one in met)))
        self._action_of = {move: action for action, move in enumerate(self.actions)}

    def observe(self, view: TurnView) -> Array:
        numbers = list(_numbers(view.position[0]))[: self._width]
        return np.array(numbers + [0] * (self._width - len(numbers)))

    def legal(self, view: TurnView) -> Bools:
        legal, moves = np.zeros(len(self.actions), bool), view.moves[0]
        legal[slice(len(moves)) if self._by_place else [self._action_of[m] for m in moves]] = True
        return legal

    def move(self, view: TurnView, action: int) -> Array:
        return np.array([action if self._by_place else view.moves[0].index(self.actions[action])])
