"""What the solutions of explored games share: the value of every move, and what it measures."""

from typing import Any

import numpy as np

from greedy_sim.core.arrays import Floats
from greedy_sim.core.scoring import Scoring
from greedy_sim.core.solver import Solved
from greedy_sim.core.values import fields_of
from greedy_sim.errors import BadInput, quote
from greedy_sim.kinds.turn.explored import Explored
from greedy_sim.kinds.turn.table import TurnTable
from greedy_sim.kinds.turn.view import TurnView


class SolvedGraph(Solved):
    """A value is a score, or the mean points still to come, or for two players the lead in them."""

    _choice_worths: Floats

    def __init__(self, explored: Explored, against: TurnTable | None) -> None:
        self._explored, self._layers, self._menus = explored, explored.layers, explored.menus
        self._scoring, players = explored.scoring, explored.rules.players
        self.for_the_lead = players == 2 and not against and self._scoring.in_points
        self.value_scoring = Scoring.MOST if self.for_the_lead else self._scoring
        """A lead is how far ahead a player is, whichever way the points count."""
        self._aim = self._scoring.sign * np.eye(players)[0]
        self._aim[1:] -= self._aim[0] if self.for_the_lead else 0

    @property
    def _value_name(self) -> str:
        in_points = "mean_lead" if self.for_the_lead else "mean_points"
        return in_points if self._scoring.in_points else "win_chance"

    def _values(self, worths: Floats) -> Floats:
        if self._scoring.in_points:
            return self.value_scoring.sign * worths + 0.0
        return np.asarray((worths + self._layers.if_endless).clip(0, 1))

    def _values_at(self, at: int) -> list[float]:
        first = self._menus.first_choice
        return list(self._values(self._choice_worths[first[at] : first[at + 1]]).tolist())

    def values_in(self, view: TurnView) -> list[float]:
        """Of each legal move in order, in a view of one game."""
        return self._values_at(self._explored.numbers_of(view)[0])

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
