"""What the solutions of explored games share: the value of every move, and what it measures."""

from abc import abstractmethod
from typing import Any

import numpy as np

from greedy_sim.core.arrays import Bools, Floats
from greedy_sim.core.solver import Solved
from greedy_sim.core.values import fields_of, identity
from greedy_sim.errors import BadInput, quote
from greedy_sim.kinds.calls import guarded
from greedy_sim.kinds.protocol import TurnGame
from greedy_sim.kinds.turn.explored import Explored
from greedy_sim.kinds.turn.table import TurnTable
from greedy_sim.kinds.turn.view import TurnView
from greedy_sim.solvers.graph import spans, starts_of

MOVES_SHOWN = 10
OWN_POINTS = (
    "Both players can gain here, and each plays for its own points. This is one equilibrium. There",
    "may be others, and two who trust each other may both get more than in any.",
)


def uncertified(why: str) -> BadInput:
    return BadInput(
        f"Both players can gain in this game, and no equilibrium could be certified, as {why}; "
        "give --against SPEC for the best response to a strategy."
    )


def ranked_moves(solved: Any, rules: TurnGame, view: Any) -> list[str]:
    """For a summary: the best moves in a view of one game, a line for each with its value."""
    scoring, position = solved.scoring, view.position[0]
    pairs = zip(view.moves[0], solved.values_in(view), strict=True)
    return [
        f"  {scoring.show(value, 4):>9}  {guarded(rules.describe_move, position, move)}"
        for move, value in sorted(pairs, key=lambda pair: -scoring.sign * pair[1])[:MOVES_SHOWN]
    ]


class SolvedGraph(Solved):
    """A value is a score, or the mean points still to come."""

    _choice_worths: Floats
    _tie: float

    def __init__(self, explored: Explored, against: TurnTable | None) -> None:
        self._explored, self._layers, self._menus = explored, explored.layers, explored.menus
        self.scoring = explored.scoring
        self._aim = self.scoring.sign * np.eye(explored.rules.players)[0]
        self._is_one_of_many = not against and explored.both_can_gain
        self._value_name = "mean_points" if self.scoring.in_points else "win_chance"

    def _values(self, worths: Floats) -> Floats:
        if self.scoring.in_points:
            return self.scoring.sign * worths + 0.0
        return np.asarray((worths + self._layers.if_endless).clip(0, 1))

    def _values_at(self, at: int) -> list[float]:
        first = self._menus.first_choice
        return list(self._values(self._choice_worths[first[at] : first[at + 1]]).tolist())

    def values_in(self, view: TurnView) -> list[float]:
        """Of each legal move in order, in a view of one game."""
        return self._values_at(self._explored.numbers_of(view)[0])

    def worths(self, view: TurnView) -> Floats:
        return self._menus.by_place(self._choice_worths, self._explored.numbers_of(view), -np.inf)

    @abstractmethod
    def _arises(self, table: TurnTable, opponent: TurnTable) -> Floats:
        """By position."""

    def situations(self, table: TurnTable, opponent: TurnTable) -> tuple[TurnView, Floats]:
        (at,) = ((arises := self._arises(table, opponent)) > 0).nonzero()
        return self._explored.view_at(at), arises[at]

    def _best_choices(self) -> Bools:
        menus = self._menus
        best = np.maximum.reduceat(self._choice_worths, menus.first_choice[:-1])
        return np.asarray(self._choice_worths >= best.repeat(menus.move_counts) - 10 * self._tie)

    def _never_best(self, counted: Bools) -> list[Any]:
        """Among some of the positions."""
        if self._is_one_of_many:
            return []
        menus, numbers = self._menus, dict[Any, tuple[int, Any]]()
        listed = [
            numbers.setdefault(identity(move), (len(numbers), move))[0]
            for moves in menus.move_lists
            for move in moves
        ]
        firsts = starts_of(np.array([len(moves) for moves in menus.move_lists]))
        whose, places = spans(firsts[menus.list_of], menus.move_counts)
        moves, offered = np.array(listed)[places], counted[whose]
        never = set(np.setdiff1d(moves[offered], moves[offered & self._best_choices()]).tolist())
        return [move for number, move in numbers.values() if number in never]

    def _given(self, facts: dict[str, Any], example: Any, whole: str) -> Any:
        """A value like the example, from its fields or as a whole."""
        if set(facts) == {whole} and whole not in fields_of(example):
            return facts[whole]
        if set(facts) == set(names := fields_of(example) or (whole,)):
            return type(example)(**facts)
        raise BadInput(f"A {whole} in this game is given as {', '.join(names)}.")

    def _values_by_move(self, key: Any) -> dict[Any, float]:
        """At the key itself, or else at the only one that equals it."""
        if (at := self._explored.numbering.find([key])[0]) is None:
            equal = [n for n, one in enumerate(self._explored.numbering.values) if one == key]
            if len(equal) != 1:
                raise BadInput(f"No game reaches the position {quote(key)}.")
            at = equal[0]
        return dict(zip(self._menus.moves_at(at), self._values_at(at), strict=True))
