"""A `TurnGame` solved: the policy, its summary, and where another strategy falls short."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any

import numpy as np

from greedy_sim.core.arrays import Array, Floats, Ints
from greedy_sim.core.scoreboard import Tally
from greedy_sim.core.solver import Columns, Solved, Solver, in_each_seat, joined, mistakes_among
from greedy_sim.errors import BadInput, quote
from greedy_sim.files import progress
from greedy_sim.kinds.protocol import fields_of, spell_position
from greedy_sim.kinds.turn import steps
from greedy_sim.kinds.turn.explored import Explored
from greedy_sim.kinds.turn.exploring import TOO_LARGE
from greedy_sim.kinds.turn.policy import as_cells, position_columns
from greedy_sim.kinds.turn.steps import unfinished_score
from greedy_sim.kinds.turn.table import TurnTable
from greedy_sim.solvers.chains import CERTIFIED
from greedy_sim.solvers.graph import objects
from greedy_sim.solvers.turn_play import TIE, BestPlay

_ROWS_AT_ONCE = 50_000
_MOVES_SHOWN = 10


class SolvedTurnGame(Solved):
    def __init__(self, explored: Explored, against: TurnTable | None) -> None:
        self._rules = rules = explored.rules
        self._layers = explored.layers
        self._graph = graph = self._layers.graph
        best = BestPlay(self._layers, against, endless := unfinished_score(rules))
        self.table = TurnTable(explored, best.choices[0] - graph.first_choice[:-1])
        self._against = against or self.table
        self._worths, self._choice_scores = (
            best.worths,
            (best.choice_worths(0) + endless).clip(0, 1),
        )
        firsts = (best.worths[-seat, 0] + endless for seat in range(rules.players))
        self.scores = tuple(min(max(float(score), 0.0), 1.0) for score in firsts)

    @cached_property
    def wins(self) -> tuple[float, ...]:  # type: ignore[override]
        endings, players = self._layers.endings, self._rules.players
        if (np.bitwise_count(endings) == 1).all() and (players == 1 or not self._may_be_endless()):
            return self.scores
        seatings = in_each_seat(self.table, self._against, players)
        return tuple(self._layers.tally(tables).wins(n) for n, tables in enumerate(seatings))

    def _may_be_endless(self) -> bool:
        tables = in_each_seat(self.table, self._against, self._rules.players)[0]
        return bool(self._layers.stuck(tables).any())

    def _moves(self, at: Ints) -> Array:
        assert self.table.places is not None
        pairs = zip(self._graph.moves_at(at), self.table.places[at].tolist(), strict=True)
        return objects([moves[place] for moves, place in pairs])

    def _scores(self, at: Ints) -> Floats:
        return np.asarray((self._worths[0, at] + unfinished_score(self._rules)).clip(0, 1))

    def summary(self) -> list[str]:
        rules, start = self._rules, self._graph.positions[0]
        values = sorted(self.move_values(position=start).items(), key=lambda pair: -pair[1])
        lines = [f"At the start ({spell_position(start)}), each move scores:"]
        for move, score in values[:_MOVES_SHOWN]:
            lines.append(f"  {score:9.4%}  {steps.guarded(rules.describe_move, start, move)}")
        counts = Counter(self._moves(np.flatnonzero(self._graph.move_counts > 1)))
        if counts:
            lines += ["", f"The best move, in the {counts.total():,} positions with a choice:"]
            lines += [
                f"  {n / counts.total():9.1%}  {m}" for m, n in counts.most_common(_MOVES_SHOWN)
            ]
        return [*lines, "", f"Certified to {CERTIFIED:g}, over {len(self._graph):,} positions."]

    def move_values(self, **position: Any) -> dict[Any, float]:
        start = self._graph.positions[0]
        names = fields_of(start) or ("position",)
        if set(position) == {"position"} and "position" not in fields_of(start):
            wanted = position["position"]
        elif set(position) == set(names):
            wanted = type(start)(**position)
        else:
            raise BadInput(f"A position in this game is given as {', '.join(names)}.")
        if wanted not in self._graph.number_of:
            raise BadInput(f"No game reaches the position {quote(wanted)}.")
        return self.values_at(wanted)

    def values_at(self, position: Any) -> dict[Any, float]:
        at, first = self._graph.number_of[position], self._graph.first_choice
        scores = self._choice_scores[first[at] : first[at + 1]].tolist()
        return dict(zip(self._graph.moves_at(at), scores, strict=True))

    def policy(self) -> Iterator[Columns]:
        for first in range(0, len(self._graph), _ROWS_AT_ONCE):
            at = np.arange(first, min(first + _ROWS_AT_ONCE, len(self._graph)))
            figures = {"move": as_cells(self._moves(at)), "win_chance": self._scores(at)}
            yield position_columns(self._graph, at) | figures

    def picture(self, title: str) -> bytes | None:
        from greedy_sim.kinds.turn.picture import picture

        return picture(self._graph.positions, self._moves(np.arange(len(self._graph))), title)

    def mistakes(self, table: TurnTable, opponent: TurnTable) -> Columns:
        layers, players = self._layers, self._rules.players
        picks = [layers.picks_of(one) for one in in_each_seat(table, opponent, players)[0]]
        visits, stuck = layers.visits(picks, range(players))
        everywhere = np.arange(layers.size)
        costs = self._scores(everywhere) - picks[0] @ self._choice_scores
        # No one move of an endless loop gives anything away, but getting stuck in it does.
        causes = [
            (costs, visits[0], ""),
            *((w, s, "leave this endless loop") for w, s in zip(self._worths, stuck, strict=True)),
        ]
        parts = []
        for cost, arises, advice in causes:
            (at,) = ((abs(cost) > TIE) & (arises > 0)).nonzero()
            better = objects([advice or str(move) for move in self._moves(at)])
            positions = position_columns(self._graph, at) | {"better": better}
            parts.append(mistakes_among(positions, cost[at], arises[at], at >= 0))
        return joined([part for part in parts if len(part["cost"])] or parts[:1])


class TurnSolver(Solver):
    def __init__(self, explored: Explored) -> None:
        self._explored, self._rules = explored, explored.rules
        if not explored.found:
            raise BadInput(
                f"Exact answers are not available for this game, as {TOO_LARGE}; try smaller "
                "rules, or a plain tournament."
            )

    def evaluate(self, seatings: Sequence[Sequence[TurnTable]]) -> list[Tally]:
        with progress.task("Working out pairings"):
            return [self._explored.layers.tally(tables) for tables in seatings]

    def solve(self, against: TurnTable | None = None) -> SolvedTurnGame:
        if self._rules.players > 2 and not against:
            raise BadInput(
                f"With {self._rules.players} players no one way to play is best against all; "
                "give --against SPEC for the best response to a strategy."
            )
        if against and self._rules.players > 1:
            return SolvedTurnGame(self._explored, against)
        solved: SolvedTurnGame = self._explored.optimal or SolvedTurnGame(self._explored, None)
        self._explored.optimal = solved
        return solved
