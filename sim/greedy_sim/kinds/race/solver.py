"""A race solved: its values, its policy and a summary, in the game's own words."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any

import numpy as np

from greedy_sim.core.arrays import Floats, Ints
from greedy_sim.core.scoreboard import Tally
from greedy_sim.core.scoring import Scoring
from greedy_sim.core.solver import CERTIFIED, Columns, Solved, Solver, in_each_seat
from greedy_sim.core.values import fields_of, identity
from greedy_sim.errors import BadInput, whole_number
from greedy_sim.kinds.race.policy import has_a_row_for_each_position, rows_by_scores
from greedy_sim.kinds.race.rules import SpelledOut
from greedy_sim.kinds.race.table import RaceTable
from greedy_sim.kinds.race.view import RaceView
from greedy_sim.kinds.turn.cells import Cells, column_names, usual_cell
from greedy_sim.kinds.turn.solved import ranked_moves
from greedy_sim.kinds.turn.view import column
from greedy_sim.solvers.graph import objects
from greedy_sim.solvers.race.course import Course
from greedy_sim.solvers.race.plans import batches

_TURNS_SHOWN, _SCORES_SHOWN, _SCORES_IN_A_GRID = 8, 5, 10


def _tally(course: Course, tables: Sequence[RaceTable]) -> Tally:
    from greedy_sim.solvers.race.pairing import Pairing

    return Pairing(course, [table.plans for table in tables]).tally()


class SolvedRace(Solved):
    scoring = Scoring.WINS

    def __init__(self, explored: SpelledOut, against: RaceTable | None) -> None:
        from greedy_sim.solvers.race.grid import best_play

        self._explored, self._race, self._against = explored, explored.rules, against
        self.course = self._race.track.course
        track = self._race.track
        if against:
            self.best, self.scores = best_play(self.course, against.plans)
        else:
            self.best, self.scores = track.optimal = track.optimal or best_play(self.course, None)
        self.table = RaceTable(self._race, self.best)

    @cached_property
    def wins(self) -> tuple[float, ...]:  # type: ignore[override]
        if not self.course.has_last_turn(1):  # There are no ties, and best play ends its games.
            return self.scores
        seatings = in_each_seat(self.table, self._against or self.table, 2)
        tallies = [_tally(self.course, one) for one in seatings[: 2 if self._against else 1]]
        return tallies[0].wins(0), tallies[-1].wins(1)

    def worths(self, view: RaceView) -> Floats:
        return self.best.scores_at(*self._race.in_steps(view))

    def values_in(self, view: RaceView) -> list[float]:
        """Of each legal move in order, in a view of one game."""
        return list(self.worths(view)[0, : len(view.moves[0])].tolist())

    def move_values(self, **position: Any) -> dict[Any, float]:
        race, course, unit = self._race, self.course, self._race.track.unit
        given = {"pot": 0, "seat": 0} | position
        given.pop("last_turn", None)  # The opponent's score says it.
        highest = course.ceiling if course.has_last_turn(1) else course.target - 1
        limits = {"score": course.target - 1, "opponent": highest, "pot": course.ceiling - 1}
        try:
            points = [whole_number(k, given.pop(k), 0, n * unit) for k, n in limits.items()]
            seat, turn = whole_number("seat", given.pop("seat"), 0, 1), race.first_turn
            if given:
                turn = given["turn"] if set(given) == {"turn"} else type(turn)(**given)
        except (KeyError, TypeError):
            own = fields_of(race.first_turn) or ["turn"] * (course.turn.nodes > 1)
            raise BadInput(
                f"A position in this game is given as {', '.join([*limits, *own])}."
            ) from None
        node, (steps, between) = race.track.states.number(turn), np.divmod(points, unit)
        if node is None or between.any() or steps[0] + steps[2] >= course.ceiling:
            raise BadInput(f"No game reaches the position {position}.")
        view = race.view_for_two(*np.array([[seat, *steps, node]]).T)
        return dict(zip(view.moves[0], self.values_in(view), strict=True))

    def situations(self, table: RaceTable, opponent: RaceTable) -> tuple[RaceView, Floats]:
        from greedy_sim.solvers.race.situations import situations

        where, arises = situations(self.best, table.plans, opponent.plans)
        return self._race.view_for_two(*where), arises

    @property
    def _moves(self) -> list[Any]:
        """By choice."""
        return [move for moves in self._race.track.states.moves for move in moves]

    def never_best(self) -> list[Any]:
        from greedy_sim.solvers.race.situations import ever_best

        moves = {identity(move): move for move in self._moves}
        number = {key: count for count, key in enumerate(moves)}
        found = ever_best(self.best, np.array([number[identity(move)] for move in self._moves]))
        return [move for move, is_best in zip(moves.values(), found, strict=True) if not is_best]

    def mistakes(self, table: RaceTable, opponent: RaceTable) -> Columns:
        from greedy_sim.solvers.race.mistakes import mistakes, with_the_rest

        found, rest = mistakes(self.best, table.plans, opponent.plans)
        figures = {name: found.pop(name) for name in ("cost", "arises", "given_away")}
        track, node, place = self._race.track, found.pop("node"), found.pop("place")
        columns = {k: one * (1 if k == "seat" else track.unit) for k, one in found.items()}
        turns = track.states.turns
        for field, name in column_names(self._race.first_turn).items() if turns[1:] else ():
            values = column(turns, field) if field else turns
            columns[name if field else "turn"] = objects(list(map(usual_cell, values)))[node]
        better = objects([*map(str, self._moves)])[self.course.turn.first_choice[node] + place]
        return with_the_rest(columns | {"better": better} | figures, rest)

    def summary(self) -> list[str]:
        race, start = self._race, self._race.start_position()
        opening = []
        if len((view := race.view_at([start])).moves[0]) > 1:
            title = f"At the start ({race.describe(start)}), each move scores:"
            opening = [title, *ranked_moves(self, race, view), ""]
        banking = self._by_both_scores() if self._has_one_choice else self._by_level_scores()
        return [*opening, *banking, f"Certified to {CERTIFIED:g}."]

    @property
    def _has_one_choice(self) -> bool:
        """Whether the only choice is ever between going on and banking."""
        return len(self._moves) == 2 and self.course.turn.bank_places[0] >= 0

    @property
    def _verbs(self) -> tuple[str, str]:
        """For going on, and for banking."""
        bank = self.course.turn.bank_places[0]
        if self._has_one_choice and all(isinstance(move, str) for move in self._moves):
            return self._moves[1 - bank], self._moves[bank]
        return "play on", "bank"

    @cached_property
    def _bankable(self) -> Ints:
        """The nodes that offer to bank, by how often the first turn meets them."""
        turn, (own, other) = self.course.turn, self.course.starting_scores
        _, _, node, often, _ = self.best.visits(*np.array([[0], [own], [other]]))
        nodes = np.flatnonzero(turn.bank_places >= 0)
        return nodes[np.argsort(-np.bincount(node, often, turn.nodes)[nodes], kind="stable")]

    def _first_banks(self, own: Ints, other: Ints, nodes: Ints) -> Ints:
        """(pair of scores, node): the smallest pot that the first seat banks, or else 0."""
        course, found = self.course, []
        for some in batches(course, len(own)):
            picks = self.best.picks(0 * own[some], own[some], other[some]).picks[:, :-1, nodes]
            banks = course.turn.only_banks[course.turn.first_choice[nodes] + picks]
            banks &= course.reached[:, nodes]
            banks &= (np.arange(course.ceiling) < course.ceiling - own[some, None])[..., None]
            found.append(banks.argmax(axis=1))
        return np.asarray(np.concatenate(found) * self._race.track.unit)

    def _first_banks_in_a_grid(self, scores: Ints) -> Ints:
        """(score, opponent), at the commonest node."""
        pairs = scores.repeat(len(scores)), np.tile(scores, len(scores))
        return self._first_banks(*pairs, self._bankable[:1]).reshape(len(scores), -1)

    def _some_scores(self, count: int) -> Ints:
        """Round ones where they can be."""
        scores, target = self.course.own_scores, self.course.target
        nearest = scores.searchsorted(np.arange(0, target, -(-target // count)), "right") - 1
        return np.unique(scores[nearest.clip(0)])

    def _by_both_scores(self) -> list[str]:
        (go, bank), unit = self._verbs, self._race.track.unit
        pots = self._first_banks_in_a_grid(scores := self._some_scores(_SCORES_IN_A_GRID))
        if not pots.any():  # Banking is rare, so show where it pays.
            rare = np.argwhere(self._first_banks_in_a_grid(self.course.own_scores))
            if not len(rare):
                return [f"Never {bank}: {go} until you win or go bust.", ""]
            scores = self.course.own_scores[np.unique(rare[:_SCORES_IN_A_GRID])]
            pots = self._first_banks_in_a_grid(scores)
        width = max(5, len(str(unit * self.course.ceiling)) + 1)
        lines = [
            f"{bank.capitalize()} once the pot reaches this, or {go} for the win where there is "
            "a dash:",
            "",
            " " * 13 + "opponent's score",
            "your score" + "".join(f"{opponent:>{width}}" for opponent in unit * scores),
        ]
        for score, row in zip(unit * scores, pots.tolist(), strict=True):
            lines.append(f"{score:>10}" + "".join(f"{pot or '-':>{width}}" for pot in row))
        lines += ["", "Close to the target, a pot beyond this can be worth risking."]
        if not self.best.ignores_seat:
            lines.append("This is for the first seat; the policy has both.")
        return lines

    def _by_level_scores(self) -> list[str]:
        if not len(nodes := np.sort(self._bankable[:_TURNS_SHOWN])):
            return []
        scores, race = self._some_scores(_SCORES_SHOWN), self._race
        lines = ["With level scores, the first seat banks once its pot reaches this:", ""]
        lines.append("".join(f"{score * race.track.unit:>7}" for score in scores) + "  score")
        for node, pots in zip(nodes, self._first_banks(scores, scores, nodes).T, strict=True):
            cells = "".join(f"{pot or '-':>7}" for pot in pots)
            lines.append(f"{cells}  {race.describe_turn(node) or 'pot'}")
        dash = "A dash means that it plays on. Near the target, a larger pot may be worth risking."
        return [*lines, "", dash]

    def policy(self) -> Iterator[Columns]:
        if not has_a_row_for_each_position(self._race):
            yield rows_by_scores(self._race, self.best)
            return
        graph, cells = self._explored.graph, Cells(self._explored.graph, in_points=False)
        view, at = self._race.view_at(graph.positions), np.arange(len(graph))
        moves = cells.moves(at, self.table.move(view).argmax(axis=1))
        yield cells.at(at) | {"move": moves, "win_chance": self.worths(view).max(axis=1)}

    def picture(self, title: str) -> bytes | None:
        from greedy_sim.files.canvas import shortened
        from greedy_sim.kinds.race.picture import picture

        if not len(nodes := self._bankable[:1]):
            return None
        scores, (go, bank) = self._some_scores(100), self._verbs
        turn = self._race.describe_turn(nodes[0])
        meaning = f"the smallest pot to {bank}" + (f", at {shortened(turn)}" if turn else "")
        shown, pots = scores * self._race.track.unit, self._first_banks_in_a_grid(scores)
        return picture(shown, pots, title, meaning, f"never {bank}: {go}")


class RaceSolver(Solver):
    def __init__(self, explored: SpelledOut, solved: type[SolvedRace] = SolvedRace) -> None:
        self._explored, self._track, self._solved = explored, explored.rules.track, solved
        if why := explored.rules.why_unsolvable:
            raise BadInput(
                f"There are no exact answers, as {why}. Plain tournaments, `play` and the "
                "strategy `search` still work."
            )

    def evaluate(self, seatings: Sequence[Sequence[RaceTable]]) -> list[Tally]:
        return [_tally(self._track.course, tables) for tables in seatings]

    def rounds(self, seating: Sequence[RaceTable]) -> Iterator[tuple[float, float]]:
        from greedy_sim.solvers.race.pairing import rounds

        return rounds(self._track.course, [table.plans for table in seating])

    def solve(self, against: RaceTable | None = None) -> SolvedRace:
        return self._solved(self._explored, against)
