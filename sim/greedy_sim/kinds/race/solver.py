"""A race solved: its values, its policy and a summary."""

from collections.abc import Iterator
from functools import cached_property
from typing import Any

import numpy as np

from greedy_sim.core.arrays import Floats, Ints
from greedy_sim.core.scoring import Scoring
from greedy_sim.core.solver import CERTIFIED, Columns
from greedy_sim.core.values import fields_of
from greedy_sim.errors import BadInput, whole_number
from greedy_sim.kinds.race.policy import has_a_row_for_each_position, rows_by_scores
from greedy_sim.kinds.race.rules import Race
from greedy_sim.kinds.race.strategy import RaceView, race_view, view_at
from greedy_sim.kinds.race.table import RaceTable
from greedy_sim.kinds.turn.cells import Cells, column_names, usual_cell
from greedy_sim.kinds.turn.explored import Explored
from greedy_sim.kinds.turn.solved import ranked_moves
from greedy_sim.kinds.turn.strategy import column
from greedy_sim.solvers.graph import objects
from greedy_sim.solvers.race.plans import batches
from greedy_sim.solvers.race.solver import CourseSolver, SolvedCourse

_TURNS_SHOWN, _SCORES_SHOWN = 8, 5


class RaceSolver(CourseSolver):
    def __init__(self, explored: Explored) -> None:
        assert isinstance(explored.rules, Race)
        super().__init__(explored.rules.track.course)
        self._explored, self._race = explored, explored.rules
        if why := self.course.why_unsolvable:
            raise BadInput(
                f"There are no exact answers, as {why}. Plain tournaments, `play` and the "
                "strategy `search` still work."
            )

    def solve(self, against: RaceTable | None = None) -> "SolvedRace":
        if against:
            return SolvedRace(self._explored, against)
        track = self._race.track
        solved: SolvedRace = track.optimal or SolvedRace(self._explored, None)
        track.optimal = solved
        return solved


class SolvedRace(SolvedCourse):
    for_the_lead, value_scoring = False, Scoring.WINS

    def __init__(self, explored: Explored, against: RaceTable | None) -> None:
        assert isinstance(explored.rules, Race)
        super().__init__(explored.rules.track.course, against)
        self._explored, self._race = explored, explored.rules
        self.table, self.start_values = RaceTable(self._race, self.best), self.scores

    def worths(self, view: RaceView) -> Floats:
        return self.best.scores_at(*view.in_steps())

    def view_of(self, seat: Ints, own: Ints, other: Ints, pot: Ints, node: Ints) -> RaceView:
        unit = self._race.track.unit
        return race_view(self._race, unit * own, unit * other[:, None], unit * pot, seat, node)

    def moves(self) -> list[Any]:
        return [move for moves in self._race.track.states.moves for move in moves]

    def values_in(self, view: RaceView) -> list[float]:
        """Of each legal move in order, in a view of one game."""
        return list(self.worths(view)[0, : len(view.moves[0])].tolist())

    def move_values(self, **position: Any) -> dict[Any, float]:
        race, course, unit = self._race, self.course, self._race.track.unit
        given = {"pot": 0, "seat": 0} | position
        limits = {
            "score": course.target - 1,
            "opponent": course.scores[-1],
            "pot": course.ceiling - 1,
        }
        try:
            score, other, pot = (
                whole_number(k, given.pop(k), 0, int(n) * unit) for k, n in limits.items()
            )
            seat, first = whole_number("seat", given.pop("seat"), 0, 1), race.first_turn
            turn = (
                given["turn"]
                if set(given) == {"turn"}
                else type(first)(**given)
                if given
                else first
            )
        except (KeyError, TypeError):
            names = "score", "opponent", "pot", *(fields_of(race.first_turn) or ["turn"])
            raise BadInput(f"A position in this game is given as {', '.join(names)}.") from None
        node = race.track.states.number(turn)
        if (
            node is None
            or score + pot >= course.ceiling * unit
            or score % unit
            or other % unit
            or pot % unit
        ):
            raise BadInput(f"No game reaches the position {position}.")
        view = race_view(race, *map(np.array, ([score], [[other]], [pot], [seat], [node])))
        return dict(zip(view.moves[0], self.worths(view)[0].tolist(), strict=False))

    def summary(self) -> list[str]:
        race, start = self._race, self._race.start_position()
        return [
            f"At the start ({race.describe(start)}), each move scores:",
            *ranked_moves(self, race, view_at(race, [start])),
            *self._when_to_bank(),
            "",
            f"Certified to {CERTIFIED:g}.",
        ]

    @cached_property
    def _bankable(self) -> Ints:
        """The nodes that offer to bank, by how often the first turn meets them."""
        turn, (own, other) = self.course.turn, self.course.starting_scores
        _, _, node, often, _ = self.best.visits(*np.array([[0], [own], [other]]))
        nodes = np.unique(turn.node_of[turn.only_banks])
        return np.asarray(
            nodes[np.argsort(-np.bincount(node, often, turn.nodes)[nodes], kind="stable")]
        )

    def _first_banks(self, own: Ints, other: Ints, nodes: Ints) -> Ints:
        """(pair of scores, node): the smallest pot that the first seat banks, or else 0."""
        course, found = self.course, []
        for some in batches(course, len(own)):
            picks = self.best.picks(0 * own[some], own[some], other[some]).picks[:, :-1, nodes]
            banks = (
                course.turn.only_banks[course.turn.first_choice[nodes] + picks]
                & course.reached[:, nodes]
            )
            banks &= (np.arange(course.ceiling) < course.ceiling - own[some, None])[..., None]
            found.append(banks.argmax(axis=1))
        return np.asarray(np.concatenate(found) * self._race.track.unit)

    def _some_scores(self, count: int) -> Ints:
        scores = self.course.own_scores
        return np.unique(scores[np.arange(count) * len(scores) // count])

    def _when_to_bank(self) -> list[str]:
        if not len(nodes := np.sort(self._bankable[:_TURNS_SHOWN])):
            return []
        scores, race = self._some_scores(_SCORES_SHOWN), self._race
        lines = ["", "With level scores, the first seat banks once its pot reaches this:", ""]
        lines.append("".join(f"{score * race.track.unit:>7}" for score in scores) + "  score")
        for node, pots in zip(nodes, self._first_banks(scores, scores, nodes).T, strict=True):
            lines.append(
                "".join(f"{pot or '-':>7}" for pot in pots)
                + f"  {race.describe_turn(node) or 'pot'}"
            )
        return [
            *lines,
            "",
            "A dash means that it plays on. Near the target, a larger pot may be worth risking.",
        ]

    def policy(self) -> Iterator[Columns]:
        if not has_a_row_for_each_position(self._race):
            yield rows_by_scores(self._race, self.best)
            return
        graph, cells = self._explored.graph, Cells(self._explored.graph, in_points=False)
        view, at = view_at(self._race, graph.positions), np.arange(len(graph))
        moves = cells.moves(at, self.table.move(view).argmax(axis=1))
        yield cells.at(at) | {"move": moves, "win_chance": self.worths(view).max(axis=1)}

    def picture(self, title: str) -> bytes | None:
        from greedy_sim.files.canvas import shortened
        from greedy_sim.kinds.race.picture import picture

        if not len(nodes := self._bankable[:1]):
            return None
        scores = self._some_scores(100)
        pots = self._first_banks(scores.repeat(len(scores)), np.tile(scores, len(scores)), nodes)
        shown, turn = scores * self._race.track.unit, self._race.describe_turn(nodes[0])
        meaning = "the smallest pot to bank" + (f", at {shortened(turn)}" if turn else "")
        return picture(shown, pots.reshape(len(scores), -1), title, meaning, "never bank: play on")

    def in_words(self, found: Columns) -> Columns:
        track, node, place = self._race.track, found.pop("node"), found.pop("place")
        columns = {k: one * (1 if k == "seat" else track.unit) for k, one in found.items()}
        turns = track.states.turns
        for field, name in column_names(self._race.first_turn).items() if turns[1:] else ():
            values = column(turns, field) if field else turns
            columns[name if field else "turn"] = objects(list(map(usual_cell, values)))[node]
        moves = objects([*map(str, self.moves())])
        return columns | {"better": moves[self.course.turn.first_choice[node] + place]}
