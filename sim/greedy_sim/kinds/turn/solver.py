"""A `TurnGame` solved: the policy, its summary, and where another strategy falls short."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any

import numpy as np

from greedy_sim.core.arrays import Array, Bools, Floats, Ints
from greedy_sim.core.scoreboard import Tally
from greedy_sim.core.solver import CERTIFIED, Columns, Solver, in_each_seat, joined, mistakes_among
from greedy_sim.errors import BadInput, Unbounded, plural
from greedy_sim.files import progress
from greedy_sim.kinds.protocol import spell_position
from greedy_sim.kinds.turn.cells import Cells
from greedy_sim.kinds.turn.explored import Explored
from greedy_sim.kinds.turn.solved import (
    MOVES_SHOWN,
    OWN_POINTS,
    SolvedGraph,
    ranked_moves,
    uncertified,
)
from greedy_sim.kinds.turn.table import TurnTable
from greedy_sim.solvers.graph import objects
from greedy_sim.solvers.turn_play import BestPlay, equilibrium_for_both

_ROWS_AT_ONCE = 50_000
UNBOUNDED = (
    "The points are unbounded, as play can circle for ever and gain each time round; give the game "
    "a limit, such as on its turns."
)


class SolvedTurnGame(SolvedGraph):
    def __init__(self, explored: Explored, against: TurnTable | None) -> None:
        super().__init__(explored, against)
        self._graph, players = explored.graph, explored.rules.players
        is_a_duel, layers, choices = players == 2 and not against, self._layers, None
        if is_a_duel and not explored.is_zero_sum:  # Its values are those of a best response to it.
            choices = equilibrium_for_both(layers) if explored.both_can_gain else self._opposed()
            best = BestPlay(layers, self._aim, [1, 0], layers.picks(choices))
        else:
            sides = [1, -1] if is_a_duel else [1, *[0] * (players - 1)]
            best = BestPlay(layers, self._aim, sides, against and against.picks())
        self._worths, self._choice_worths = best.worths, best.worths_of(layers.choices, 0)
        made = best.choices[0] if choices is None else choices
        self._places, self._tie = made - self._graph.first_choice[:-1], best.tie
        self.table = TurnTable(explored, self._places)
        self._against = against or self.table
        firsts = np.concatenate(
            [best.worths_of(self._layers.deal, -n % players) for n in range(players)]
        )
        if (firsts == np.inf).any():
            raise Unbounded(UNBOUNDED)
        if (firsts == -np.inf).any() and not against:
            raise Unbounded(
                "The points are unbounded, as no way of playing is sure to avoid circling for ever "
                "at a cost; give the game a way out."
            )
        if choices is not None:
            self._certify(firsts)
        elif is_a_duel and self.scoring.in_points:
            _require_a_value(best)
        self.scores = tuple(self._values(firsts).tolist())

    def _opposed(self) -> Ints:
        """Where the points add up to a constant, the most for one is the least for the other."""
        best = BestPlay(self._layers, self._aim - self._aim[::-1], [1, -1])
        _require_a_value(best)
        return best.choices[0]

    def _certify(self, best_responses: Floats) -> None:
        """From what each seat's best response is worth."""
        tally = require_bounded(self._tallies[0], self.scoring.sign)
        gain = max(best_responses - self.scoring.sign * np.array(tally.payoffs))
        if not gain <= CERTIFIED * max(1.0, abs(best_responses).max()):
            raise uncertified(f"play can go round in circles, and a best response gains {gain:.1g}")

    @cached_property
    def _tallies(self) -> list[Tally]:
        players = self._layers.players
        seatings = in_each_seat(self.table.picks(), self._against.picks(), players)
        if self._against is self.table:
            return [self._layers.tally(seatings[0])] * players
        return list(map(self._layers.tally, seatings))

    @cached_property
    def wins(self) -> tuple[float, ...]:  # type: ignore[override]
        layers, players = self._layers, self._layers.players
        if not self.scoring.in_points and (np.bitwise_count(layers.endings) == 1).all():
            picks = in_each_seat(self.table.picks(), self._against.picks(), players)[0]
            if players == 1 or not layers.stuck(picks).any():
                return self.scores
        return tuple(tally.wins(seat) for seat, tally in enumerate(self._tallies))

    @cached_property
    def _cells(self) -> Cells:
        return Cells(self._graph, self.scoring.in_points)

    @cached_property
    def _tied(self) -> Bools:
        """The positions where another move is as good as the best."""
        counts = np.add.reduceat(self._best_choices() * 1, self._graph.first_choice[:-1])
        return np.asarray(counts > 1)

    def _moves(self, at: Ints) -> Array:
        pairs = zip(self._graph.moves_at(at), self._places[at].tolist(), strict=True)
        return objects([moves[place] for moves, place in pairs])

    def summary(self) -> list[str]:
        lines, size = (
            [*self._idle_seats(), *self._opening(), *self._best_moves(), ""],
            plural(len(self._graph), "position"),
        )
        return [
            *lines,
            f"Certified to {CERTIFIED:g}, over {size}.",
            *OWN_POINTS * self._is_one_of_many,
        ]

    def _idle_seats(self) -> list[str]:
        codes = self._graph.leads_to
        if self._layers.players == 1 or (codes[codes >= 0] & 1).any():
            return []
        advice = "Pass the turn with NextPlayer(position), or set players = 1."
        return [f"Only the first seat ever moves. {advice}", ""]

    def _opening(self) -> list[str]:
        rules, deals = self._explored.rules, self._layers.deal.onward
        start = self._graph.positions[at := deals.argmax() % len(self._graph)]
        where = "At the start" if deals.nnz == 1 else f"In one of its {deals.nnz:,} starts"
        does = "gets, in mean points" if self.scoring.in_points else "scores"
        return [
            f"{where} ({spell_position(start)}), each move {does}:",
            *ranked_moves(self, rules, self._explored.view_at(np.array([at]))),
        ]

    def _best_moves(self) -> list[str]:
        choosing = self._graph.move_counts > 1
        if not (total := int(choosing.sum())):
            return []
        if not (decided := choosing & ~self._tied).any():
            return [
                "",
                f"The best moves tie in all {plural(total, 'position')} with a choice, so no "
                "move is the best play. The policy takes one of them.",
            ]
        shown = Counter(map(str, self._moves(np.flatnonzero(decided)))).most_common(MOVES_SHOWN)
        if ties := total - int(decided.sum()):
            shown.append(("(a tie between moves; the policy takes one of them)", ties))
        title = f"The best move, in the {plural(total, 'position')} with a choice:"
        return ["", title, *(f"  {count / total:9.1%}  {move}" for move, count in shown)]

    def move_values(self, **position: Any) -> dict[Any, float]:
        return self._values_by_move(self._given(position, self._graph.positions[0], "position"))

    def policy(self) -> Iterator[Columns]:
        for first in range(0, len(self._graph), _ROWS_AT_ONCE):
            at = np.arange(first, min(first + _ROWS_AT_ONCE, len(self._graph)))
            moves, values = (
                self._cells.moves(at, self._places[at]),
                self._values(self._worths[0, at]),
            )
            yield self._cells.at(at) | {"move": moves, self._value_name: values.round(12)}

    def never_best(self) -> list[Any]:
        return self._never_best(np.ones(len(self._graph), bool))

    def _arises(self, table: TurnTable, opponent: TurnTable) -> Floats:
        players = self._layers.players
        picks = in_each_seat(table.picks(), opponent.picks(), players)[0]
        visits, stuck = self._layers.visits(picks, range(players))
        return np.asarray(visits[0] + stuck[0])

    def mistakes(self, table: TurnTable, opponent: TurnTable) -> Columns:
        layers, players = self._layers, self._layers.players
        picks = in_each_seat(table.picks(), opponent.picks(), players)[0]
        visits, stuck = layers.visits(picks, range(players))
        with np.errstate(
            invalid="ignore"
        ):  # Where every move is endlessly costly, none is a mistake.
            causes = [(self._worths[0] - picks[0] @ self._choice_worths, visits[0], "")]
            if stuck.any():  # No one move of an endless loop gives anything away, but staying does.
                drift, later = (one.reshape(players, -1) for one in layers.totals(picks, self._aim))
                costs = self._worths - np.where(drift, np.copysign(np.inf, drift), later)
                causes += [
                    (*pair, "leave this endless loop") for pair in zip(costs, stuck, strict=True)
                ]
        parts = []
        for cost, arises, advice in causes:
            (at,) = ((abs(cost) > self._tie) & (arises > 0)).nonzero()
            better = objects([advice or str(move) for move in self._moves(at)])
            positions = self._cells.at(at) | {"better": better}
            parts.append(mistakes_among(positions, cost[at], arises[at], at >= 0))
        return joined([part for part in parts if len(part["cost"])] or parts[:1])


def _require_a_value(best: BestPlay) -> None:
    if best.has_no_value():
        raise Unbounded(
            "The points are unbounded, or their total swings for ever, as neither player would "
            "stop circling; give the game a limit, such as on its turns."
        )


def require_bounded(tally: Tally, sign: int) -> Tally:
    """An endless gain is refused, unless it is only another seat's endless cost."""
    worths = [sign * payoff for payoff in tally.payoffs]
    if math.inf in worths and -math.inf not in worths:
        raise Unbounded(UNBOUNDED)
    return tally


class TurnSolver(Solver):
    solved_class: type[SolvedGraph] = SolvedTurnGame

    def __init__(self, explored: Explored) -> None:
        self._explored, self._players = explored, explored.rules.players

    def evaluate(self, seatings: Sequence[Sequence[TurnTable]]) -> list[Tally]:
        sign = self._explored.scoring.sign
        with progress.task("Working out pairings"):
            return [require_bounded(self._explored.tally(tables), sign) for tables in seatings]

    @property
    def both_can_gain(self) -> bool:
        return self._explored.both_can_gain

    def rounds(self, seating: Sequence[TurnTable]) -> Iterator[tuple[float, float]]:
        return self._explored.layers.rounds(self._explored.picks(seating))

    def solve(self, against: TurnTable | None = None) -> SolvedGraph:
        if self._players > 2 and not against:
            raise BadInput(
                f"With {self._players} players no one way to play is best against all; "
                "give --against SPEC for the best response to a strategy."
            )
        if against and self._players > 1:
            return self.solved_class(self._explored, against)
        self._explored.optimal = self._explored.optimal or self.solved_class(self._explored, None)
        solved: SolvedGraph = self._explored.optimal
        return solved

    def worst_case(self, table: TurnTable, seats: int) -> list[float]:
        """For points, the others play only to hold it down."""
        layers = self._explored.layers
        if seats == 1 or not self._explored.scoring.in_points:
            return super().worst_case(table, seats)
        aim = -layers.sign * np.eye(seats)[0]
        best = BestPlay(layers, aim, [0, *[1] * (seats - 1)], table.picks())
        return [
            -layers.sign * float(best.worths_of(layers.deal, -n % seats)[0]) for n in range(seats)
        ]
