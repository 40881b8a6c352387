"""A `TurnGame` as numbers: the parts of its position in order, padded with zeros.

Where that would make two positions one, a last number tells them apart. Each move has an action of
its own, or if the game is too large to list them, an action is a place among the legal moves.
"""

import hashlib
import zlib
from collections import defaultdict
from collections.abc import Iterator
from itertools import islice
from numbers import Real
from typing import Any

import numpy as np

from greedy_sim.core.arrays import Array, Bools
from greedy_sim.core.encoding import Encoding
from greedy_sim.core.values import fields_of, identity, spelled
from greedy_sim.kinds.calls import in_order
from greedy_sim.kinds.numbering import Numbering
from greedy_sim.kinds.turn.explored import Explored
from greedy_sim.kinds.turn.sampling import random_games
from greedy_sim.kinds.turn.view import TurnView

# Trained agents rely on what an action means, so these two never follow the limits on exploring.
_MOST_LISTED = 1_000_000, 25_000_000  # Positions and outcomes.
_SAMPLED_GAMES, _SAMPLED_MOVES = 200, 2_000
_FAR = 1e15
_MOST_WORDS = 50


def _parts(value: Any) -> tuple[Any, ...] | None:
    if names := fields_of(value):
        return tuple(getattr(value, name) for name in names)
    return in_order(value) if isinstance(value, tuple | frozenset) else None


def _leaves(value: Any) -> Iterator[Any]:
    if (parts := _parts(value)) is None:
        yield value
    for part in parts or ():
        yield from _leaves(part)


def _is_a_number(value: Any) -> bool:
    return isinstance(value, Real)


def _numbers(position: Any) -> list[float]:
    """Anything else becomes a whole number made from its spelling."""
    numbers: list[Any] = []
    for leaf in _leaves(position):
        if not _is_a_number(leaf):
            leaf = zlib.crc32(spelled(leaf).encode(errors="replace")) % 2**20
        elif abs(leaf) >= 2**62:
            leaf = _FAR if leaf > 0 else -_FAR
        numbers.append(leaf if isinstance(leaf, int) else float(leaf))
    return numbers


def _shape(value: Any, is_last: bool = True) -> Any:
    """Positions of one shape differ in their numbers. Padding shows the length of a last tuple."""
    if (parts := _parts(value)) is None:
        return isinstance(value, bool | np.bool_)
    is_padded = is_last and not fields_of(value) and all(type(one) is int and one for one in parts)
    inner = (_shape(part, is_last and n == len(parts)) for n, part in enumerate(parts, 1))
    return type(value).__qualname__, () if is_padded else tuple(inner)


class TurnEncoding(Encoding):
    def __init__(self, explored: Explored) -> None:
        self._explored = explored
        self._by_place = not explored.has_at_most(*_MOST_LISTED)
        met = self._sample() if self._by_place else explored.menus.positions.tolist()
        rows = list(map(_numbers, met))
        self._width = max(1, *map(len, rows))
        seen = np.array([row + [0] * (self._width - len(row)) for row in rows]) + 0
        names = list(fields_of(met[0]))
        self.facts = (
            names if len(names) == self._width else [f"part_{n + 1}" for n in range(self._width)]
        )
        if self._by_place:
            self._describe_a_sample(met)
        else:
            self._describe_all(seen)

    def _sample(self) -> list[Any]:
        games = islice(random_games(self._explored.caller, _SAMPLED_MOVES), _SAMPLED_GAMES)
        return [position for game in games for position in game.positions]

    def _describe_all(self, seen: Array) -> None:
        earlier, variants = defaultdict[Any, dict[int, int]](dict), []
        numbers = Numbering().add(self._explored.menus.positions.tolist())
        for row, number in zip(seen.tolist(), numbers, strict=True):
            alike = earlier[tuple(row)]  # Two seats may have the very same sight.
            variants.append(alike.setdefault(number, len(alike)))
        if any(variants):
            seen, self.facts = np.column_stack([seen, variants]), [*self.facts, "variant"]
        self._seen = seen
        self.lowest, self.highest = np.minimum(seen.min(axis=0), 0), seen.max(axis=0) + 1
        moves = [move for moves in self._explored.menus.move_lists for move in moves]
        # A move that merely equals an earlier one goes last, and so renumbers no other.
        distinct = {identity(move): move for move in [*dict.fromkeys(moves), *moves]}
        self.actions = list(distinct.values())
        self._action_of = {move: action for action, move in enumerate(distinct)}

    def _describe_a_sample(self, met: list[Any]) -> None:
        words = {
            leaf for position in met for leaf in _leaves(position) if not isinstance(leaf, Real)
        }
        self._words, self._shape = words if len(words) <= _MOST_WORDS else set(), _shape(met[0])
        if not all(map(self._is_told_by_its_numbers, met)):
            self.facts = [*self.facts, "variant"]
        self.lowest, self.highest = np.outer([-_FAR, _FAR], np.ones(len(self.facts)))
        self.actions = list(range(2 * max(len(self._explored.caller.moves(one)) for one in met)))

    def _is_told_by_its_numbers(self, position: Any) -> bool:
        leaves = list(_leaves(position))
        exact = (abs(x) < _FAR if _is_a_number(x) else x in self._words for x in leaves)
        return len(leaves) <= self._width and all(exact) and _shape(position) == self._shape

    def observe(self, view: TurnView) -> Array:
        position = view.position[0]
        # The end of a race has no number, as nobody moves there.
        if not self._by_place and (at := self._explored.numbers_of(view)[0]) is not None:
            return np.array(self._seen[at])
        numbers = np.zeros(len(self.facts))
        own = _numbers(position)[: self._width]
        numbers[: len(own)] = np.clip(own, -_FAR, _FAR)
        if self._by_place and not self._is_told_by_its_numbers(position):
            digest = hashlib.sha256(spelled(position).encode(errors="replace")).digest()
            numbers[-1] = int.from_bytes(digest[:6])
        return numbers

    def legal(self, view: TurnView) -> Bools:
        legal, moves = np.zeros(len(self.actions), bool), view.moves[0]
        legal[slice(len(moves)) if self._by_place else self._actions_for(moves)] = True
        return legal

    def _actions_for(self, moves: tuple[Any, ...]) -> list[int]:
        return [self._action_of[identity(move)] for move in moves]

    def place(self, view: TurnView, action: int) -> Array:
        return np.array(
            [action if self._by_place else self._actions_for(view.moves[0]).index(action)]
        )
