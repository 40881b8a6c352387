"""What a rule can tell a player to do, and a sheet of positions to do it in."""

import inspect
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from greedy_sim.core.arrays import Array, Floats
from greedy_sim.core.asking import widened
from greedy_sim.core.game import Game
from greedy_sim.core.parameters import parameters_of
from greedy_sim.core.positions import MOVES, Positions
from greedy_sim.core.strategy import Table, View
from greedy_sim.core.values import identity, spelled
from greedy_sim.entries.loading import Loading
from greedy_sim.errors import BadInput
from greedy_sim.lessons.readings import Plain, Reading, literal

MOST_NAMED, _FEW_MOVES = 24, 6


@dataclass(frozen=True, eq=False)
class Action:
    code: str
    words: str
    facts: tuple[str, ...] = ()
    places: Array | None = field(default=None, repr=False)
    """By list of legal moves: the place of its move, or -1 if that is not there."""
    table: Table | None = field(default=None, repr=False)
    """Or else the strategy that it follows."""
    move: Any = None
    is_named: bool = False
    """Whether it is one move wherever it is legal."""


def named(facts: Positions, move: Any) -> Action | None:
    """None for a move that a strategy's file cannot spell."""
    menus, legal, words = facts.values(MOVES), facts.legal, move
    if not (code := literal(move)):
        if repr(move) != spelled(move) and "set" in repr(move):  # Its order changes.
            return None
        if {"called", "repr", "next"} & {*facts.names}:  # The file needs those names.
            return None
        code = f"called({repr(move)!r})"
    code = code if legal else str(move == menus[0][-1])
    places = np.array([_place(move, moves) for moves in menus])
    words = move if isinstance(move, str) and move.strip() else f"play {spelled(move)}"
    return Action(code, words, (), places, None, move, True)


def _place(move: Any, moves: Sequence[Any]) -> int:
    """As an answer is read: its type matters only where several moves equal it."""
    equal = [place for place, one in enumerate(moves) if one == move]
    if equal[1:] or not literal(move):
        equal = [place for place in equal if identity(moves[place]) == identity(move)]
    return equal[0] if equal else -1


def menus_vary(facts: Positions) -> bool:
    menus = (moves for moves in facts.values(MOVES) if moves[1:])
    return len({frozenset(map(identity, moves)) for moves in menus}) > 1


def has_few_moves(facts: Positions) -> bool:
    return len({identity(move) for menu in facts.values(MOVES) for move in menu}) <= _FEW_MOVES


def by_place(facts: Positions) -> list[Action]:
    """These are always legal."""
    if not facts.legal:
        return []
    last = np.array([len(moves) - 1 for moves in facts.values(MOVES)])
    return [
        Action(f"{facts.legal}[0]", "make the first legal move", (), 0 * last),
        Action(f"{facts.legal}[-1]", "make the last legal move", (), last),
    ]


def deferrals(game: Game, facts: Positions) -> list[Action]:
    """The game's own strategies, where there are too many moves for rules to name them."""
    if has_few_moves(facts) or not menus_vary(facts):
        return []
    found, offered = [], game.asking.functions[0]
    for name in game.strategies.authors:
        function = game.strategies.own[name]
        try:
            table = Loading(game).one(name).table
        except BadInput:
            continue
        if table and not inspect.isclass(function) and "game" not in facts.names:
            given = [one.name for one in parameters_of(function) if one.name in offered.facts]
            code = f"game.strategies[{literal(name)}]({', '.join(f'{one}={one}' for one in given)})"
            found.append(Action(code, f"do as {name} does", (*given, "game"), None, table))
    return found


def following(table: Table, facts: Positions) -> Action:
    return Action("", "play as before", tuple(facts.used_by(table)), None, table)


class Sheet:
    """Some positions, with what can be read and done in them."""

    def __init__(self, facts: Positions, view: View) -> None:
        self.facts, self.view = facts, view
        self._codes, self._mixes = dict[str, Array](), dict[Action, Floats]()
        self._values = dict[Reading, Floats]()

    def __len__(self) -> int:
        return len(self.view)

    def codes(self, name: str) -> Array:
        if name not in self._codes:
            self._codes[name] = self.facts.codes(self.view, name)
        return self._codes[name]

    @cached_property
    def move_counts(self) -> Array:
        menus, (met, which) = self.facts.values(MOVES), _distinct(self.codes(MOVES))
        return np.asarray(np.array([len(menus[number]) for number in met])[which])

    @cached_property
    def width(self) -> int:
        return max(int(self.move_counts.max(initial=0)), 2)

    def plain(self, reading: Plain) -> Floats:
        return reading.values.take(self.codes(reading.facts[0]), mode="clip")

    def read(self, reading: Reading) -> Floats:
        if reading not in self._values:
            self._values[reading] = reading.of(self.plain)
        return self._values[reading]

    def mixes(self, action: Action) -> Floats:
        """(row, place). A row is all zeros where the move is not legal."""
        if action.places is not None:
            return np.eye(self.width + 1, self.width).take(action.places[self.codes(MOVES)], axis=0)
        if action not in self._mixes:
            self._mixes[action] = self.made_by(action.table)
        return self._mixes[action]

    def made_by(self, table: Any) -> Floats:
        """(row, place): the chance that a table makes each move."""
        return widened(table.mixes(self.view), self.width)


def _distinct(codes: Array) -> tuple[Array, Array]:
    """As `np.unique` gives them, without a sort."""
    is_met = np.bincount(codes) > 0
    return np.flatnonzero(is_met), (is_met.cumsum() - 1)[codes]
