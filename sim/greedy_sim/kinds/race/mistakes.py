"""Where a table for a race falls short of the best play against the same opponent."""

import numpy as np

from greedy_sim.core.arrays import Array, Floats, Ints
from greedy_sim.core.solver import Columns, in_each_seat, joined, mistakes_among
from greedy_sim.files import progress
from greedy_sim.kinds.race.rules import Race
from greedy_sim.kinds.race.table import RaceTable
from greedy_sim.kinds.turn.cells import column_names, usual_cell
from greedy_sim.kinds.turn.strategy import column
from greedy_sim.solvers.graph import objects
from greedy_sim.solvers.race.plans import Best, batches

_TIE = 1e-12
_MOST_MISTAKES = 500_000


class MistakeFinder:
    def __init__(self, race: Race, best: Best) -> None:
        self._race, self._course, self._best = race, race.track.course, best

    def mistakes(self, table: RaceTable, opponent: RaceTable) -> Columns:
        from greedy_sim.solvers.race.grid import turns_begun

        seatings = enumerate(in_each_seat(table.plans, opponent.plans, 2))
        begun = np.array([turns_begun(self._course, plans)[seat] for seat, plans in seatings]) / 2
        if self._race.ending != "round" and self._best.ignores_seat and table.plans.ignores_seat:
            begun = begun.sum(axis=0, keepdims=True)
        turns, parts, rest = np.array((begun > 0).nonzero()), list[Columns](), 0.0
        with progress.task("Finding mistakes", turns.shape[1]) as task:
            for some in batches(self._course, turns.shape[1]):
                seat, own, other = turns[:, some]
                parts.append(self._mistakes_in(table, seat, own, other, begun[seat, own, other]))
                if sum(len(part["cost"]) for part in parts) > 2 * _MOST_MISTAKES:
                    parts, rest = _costliest(joined(parts), rest)
                task.done += len(turns[0, some])
        return self._spelled(joined(parts) if parts else {}, rest, len(begun) > 1)

    def _mistakes_in(
        self, table: RaceTable, seat: Ints, own: Ints, other: Ints, begun: Floats
    ) -> Columns:
        lane, pot, node, often, mixes = table.plans.visits(table.plans.plan(seat, own, other))
        race, unit, worths = (
            self._race,
            self._race.track.unit,
            self._best.worths(self._best.plan(seat, own, other))[0],
        )
        places = race.places[node, race.is_barren(own[lane], unit * pot) * 1]
        values = worths[
            lane[:, None], pot[:, None], self._course.turn.first_choice[node, None] + places.clip(0)
        ]
        best = np.where(places < 0, -np.inf, values).argmax(axis=1, keepdims=True)
        chances = np.take_along_axis(mixes, places, axis=1) * (places >= 0)
        cost = ((np.take_along_axis(values, best, axis=1) - values) * chances).sum(axis=1)
        where = {
            "seat": seat[lane],
            "score": unit * own[lane],
            "opponent": unit * other[lane],
            "pot": unit * pot,
        }
        where |= {"node": node, "place": np.take_along_axis(places, best, axis=1)[:, 0]}
        return mistakes_among(where, cost, begun[lane] * often, cost > _TIE)

    def _spelled(self, found: Columns, rest: float, by_seat: bool) -> Columns:
        """With the turns' fields and the moves' names, and a last row for any `rest`."""
        states, none = self._race.track.states, np.zeros(0, int)
        node, place = found.get("node", none), found.get("place", none)
        columns = {
            name: found.get(name, none)
            for name in ("seat", "score", "opponent", "pot")[not by_seat :]
        }
        for field, name in (
            column_names(self._race.first_turn).items() if len(states.turns) > 1 else ()
        ):
            values = column(states.turns, field) if field else states.turns
            columns[name if field else "turn"] = objects(list(map(usual_cell, values)))[node]
        moves: Array = objects([str(move) for moves in states.moves for move in moves])
        columns["better"] = moves[self._course.turn.first_choice[node] + place]
        columns |= {name: found.get(name, none) for name in ("cost", "arises", "given_away")}
        last = {
            "better": "(all the smaller mistakes)",
            "cost": rest,
            "arises": 1.0,
            "given_away": rest,
        }
        rows = {
            name: np.array([last.get(name, "")], None if name in last else object)
            for name in columns
        }
        return joined([columns, rows]) if rest else columns


def _costliest(columns: Columns, rest: float) -> tuple[list[Columns], float]:
    order = np.argsort(-columns["given_away"], kind="stable")
    rest += float(columns["given_away"][order[_MOST_MISTAKES:]].sum())
    return [{name: one[order[:_MOST_MISTAKES]] for name, one in columns.items()}], rest
