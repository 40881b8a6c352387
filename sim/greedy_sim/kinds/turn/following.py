"""An exact pairing from only the positions that its strategies reach."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

import numpy as np

from greedy_sim.core.arrays import Array
from greedy_sim.core.asking import as_mixes
from greedy_sim.core.player import STATIONARY_RULE, Player, until_settled
from greedy_sim.core.scoreboard import Tally
from greedy_sim.core.seeds import generator
from greedy_sim.core.strategy import rows_of, view_of
from greedy_sim.core.values import as_floats
from greedy_sim.errors import StrategyError, Unshown, Wavers
from greedy_sim.kinds.calls import in_order
from greedy_sim.kinds.protocol import NextPlayer, Points, Winners, spell_position
from greedy_sim.kinds.turn.explored import Explored
from greedy_sim.kinds.turn.exploring import Walk
from greedy_sim.kinds.turn.view import TurnView
from greedy_sim.solvers.graph import objects

_ASKED_AT_ONCE = 5_000


def followed(explored: Explored, players: Sequence[Player]) -> Tally:
    """Wavers if one of them shows memory or chance of its own."""

    def walked() -> _LineUpWalk:
        for player in players:
            player.forget()
            player.expect("one pairing", 0)
            player.start(1, generator())
        walk = _LineUpWalk(explored, players)
        walk.limits = explored.most_positions, explored.most_outcomes
        walk.go_on(lambda: bool(explored.limit_passed_by(walk)), "Following the strategies")
        return walk

    if limit := explored.limit_passed_by(walk := until_settled(walked)):
        names = " v ".join(player.label for player in players)
        raise explored.too_large(f"{names}, as it reaches more than {limit}")
    layers = explored.layers_of(walk.graph())
    return layers.tally([layers.any_choice()] * len(players))


class _LineUpWalk(Walk):
    """A position comes with the seat to move, and has one choice: whatever that seat does."""

    def __init__(self, explored: Explored, players: Sequence[Player]) -> None:
        self._players = players
        self._made: dict[int, list[tuple[Any, float]]] = {}  # Moves with their chances, by number.
        self._asked = 0
        super().__init__(explored.caller, explored.watch)
        self._legal.append((None,))

    def _own(self, position: Any) -> Any:
        return position[1]

    def _deal(self) -> list[Any]:
        return [(weight, self._seated(0, outcome)) for weight, outcome in super()._deal()]

    def _seated(self, seat: int, outcome: Any) -> Any:
        if isinstance(outcome, NextPlayer):
            return NextPlayer(self._seated((seat + 1) % len(self._players), outcome.position))
        if isinstance(outcome, Points):
            return Points(*outcome.points, then=self._seated(seat, outcome.then))
        return outcome if outcome is None or isinstance(outcome, Winners) else (seat, outcome)

    def _prepare(self, some: list[Any]) -> None:
        if len(self._list_of) + len(some) <= self._asked:
            return
        numbers = defaultdict(list)
        for number, (seat, _) in enumerate(
            self.positions[self._asked :][:_ASKED_AT_ONCE], self._asked
        ):
            numbers[seat].append(number)
        for seat, own in numbers.items():
            positions = [self.positions[number][1] for number in own]
            moves = [self._caller.moves(position) for position in positions]
            view = view_of(
                TurnView, rules=self._rules, position=objects(positions), moves=objects(moves)
            )
            mixes = _steady_answers(self._players[seat], view).tolist()
            for number, legal, mix in zip(own, moves, mixes, strict=True):
                self._made[number] = [pair for pair in zip(legal, mix, strict=False) if pair[1]]
            self._asked += len(own)

    def _choices(self, some: list[Any]) -> tuple[list[Any], list[int]]:
        pairs: list[Any] = []
        ends = []
        for number, (seat, position) in enumerate(some, len(self._list_of)):
            for move, chance in self._made.pop(number):
                found = [pair for pair in in_order(self._rules.outcomes(position, move)) if pair[0]]
                weights = [weight for weight, _ in found]
                if chance < 1:
                    total = sum(weights := as_floats(weights))
                    weights = [chance * weight / total for weight in weights]
                pairs += zip(weights, (self._seated(seat, one) for _, one in found), strict=True)
            ends.append(len(pairs))
        self._list_of.fromlist([0] * len(some))
        return pairs, ends


def _steady_answers(player: Player, view: TurnView) -> Array:
    """(row, place): the chance of each move. Unless it is a table, it is asked twice."""
    if player.table:
        return np.asarray(player.table.mixes(view))  # type: ignore[attr-defined]
    backwards, facts = slice(None, None, -1), ("position", "moves")
    width = max(map(len, view.moves))
    try:
        first = as_mixes(player.ask_about(view, facts), width)
        again = as_mixes(player.ask_about(rows_of(view, backwards), facts)[backwards], width)
    except Unshown:
        raise Wavers(player.label) from None
    (differing,) = (first != again).any(axis=1).nonzero()
    if player.declared_stationary and len(differing):
        row = differing[0]
        one, other = (view.moves[row][mixes[row].argmax()] for mixes in (first, again))
        both = f"answered both {one!r} and {other!r} at {spell_position(view.position[row])}"
        raise StrategyError(f"{both}, but {STATIONARY_RULE}", player.label)
    if len(differing) or (not player.declared_stationary and player.why_not_stationary()):
        raise Wavers(player.label)
    return first
