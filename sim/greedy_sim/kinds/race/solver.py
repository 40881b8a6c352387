"""A race solved: its values, its policy and a summary."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any

import numpy as np

from greedy_sim.core.arrays import Floats, Ints
from greedy_sim.core.scoreboard import Tally
from greedy_sim.core.scoring import Scoring
from greedy_sim.core.solver import Columns, Solved, Solver, in_each_seat
from greedy_sim.core.values import fields_of
from greedy_sim.errors import BadInput, whole_number
from greedy_sim.kinds.race.mistakes import MistakeFinder
from greedy_sim.kinds.race.policy import has_a_row_for_each_position, rows_by_scores
from greedy_sim.kinds.race.rules import Race
from greedy_sim.kinds.race.strategy import RaceView, race_view, view_at
from greedy_sim.kinds.race.table import RaceTable
from greedy_sim.kinds.turn.cells import Cells
from greedy_sim.kinds.turn.explored import Explored
from greedy_sim.solvers.race.course import HIGHEST_CEILING
from greedy_sim.solvers.race.plans import Best, batches

_MOST_WORK = 3e11  # Pairs of scores, times pots, times outcomes.
_TURNS_SHOWN, _SCORES_SHOWN = 8, 5


def why_unsolvable(race: Race) -> str:
    """Or "" if it has exact answers."""
    if race.players > 2:
        return f"a race has them for two seats, not {race.players}"
    course = race.track.course
    if not course.ceiling or not course.turn.idle_moves:
        return "a turn can go on too long with too little risk"
    others = course.ceiling + 1 if course.has_last_turn(1) else course.target
    work = course.target * others * course.ceiling * len(course.turn.chances)
    if course.ceiling > HIGHEST_CEILING or work * (1 + 10 * course.has_wipes) > _MOST_WORK:
        return "the race is too large to solve; lower --target"
    return ""


class RaceSolver(Solver):
    def __init__(self, explored: Explored) -> None:
        assert isinstance(explored.rules, Race)
        self._explored, self._race = explored, explored.rules
        if why := why_unsolvable(self._race):
            raise BadInput(
                f"There are no exact answers, as {why}. Plain tournaments, `play` and the "
                "strategy `search` still work."
            )

    def evaluate(self, seatings: Sequence[Sequence[RaceTable]]) -> list[Tally]:
        from greedy_sim.solvers.race.grid import Grid

        course = self._race.track.course
        return [Grid(course, [table.plans for table in one]).tally() for one in seatings]

    def solve(self, against: RaceTable | None = None) -> "SolvedRace":
        if against:
            return SolvedRace(self._explored, against)
        track = self._race.track
        solved: SolvedRace = track.optimal or SolvedRace(self._explored, None)
        track.optimal = solved
        return solved


class Optimal(RaceTable):
    """Plays perfectly, by solving the game."""

    def __init__(self) -> None:
        pass

    def meet(self, explored: Explored) -> None:
        vars(self).update(vars(RaceSolver(explored).solve().table))


class SolvedRace(Solved):
    for_the_lead, value_scoring = False, Scoring.WINS

    def __init__(self, explored: Explored, against: RaceTable | None) -> None:
        from greedy_sim.solvers.race.grid import WORTH, Grid

        race = explored.rules
        assert isinstance(race, Race)
        self._explored, self._race, self._course, self._against = (
            explored,
            race,
            race.track.course,
            against,
        )
        if against:
            grids = [Grid(self._course, one) for one in in_each_seat(None, against.plans, 2)]
        else:
            grids = [Grid(self._course, [None, None])] * 2
        self._best = Best(self._course, np.array([grids[seat].after(seat) for seat in range(2)]))
        self.table = RaceTable(race, self._best)
        worths = grids[0].opening[WORTH], -grids[1].opening[WORTH]
        self.start_values = self.scores = tuple(float(np.clip(0.5 + one, 0, 1)) for one in worths)

    @cached_property
    def wins(self) -> tuple[float, ...]:  # type: ignore[override]
        if not self._course.has_last_turn(1):  # There are no ties, and best play ends its games.
            return self.scores
        seatings = in_each_seat(self.table, self._against or self.table, 2)
        tallies = RaceSolver(self._explored).evaluate(seatings[: 2 if self._against else 1])
        return tallies[0].wins(0), tallies[-1].wins(1)

    def _values(self, view: RaceView) -> Floats:
        """(row, place among the moves on offer): the score to expect, and else minus infinity."""
        race, unit, first_choice = self._race, self._race.track.unit, self._course.turn.first_choice
        plans = self._best.plan(view.seat, view.score // unit, view.opponents[:, 0] // unit)
        wanted, which = np.unique(plans, return_inverse=True)
        places = race.places[view.node, race.is_barren(view.score, view.pot) * 1]
        values = np.zeros(places.shape)
        for some in batches(self._course, len(wanted)):
            at = np.flatnonzero((which >= some.start) & (which < some.stop))
            (worths, bust), lane = self._best.worths(wanted[some]), which[at, None] - some.start
            choices = first_choice[view.node[at], None] + places[at].clip(0)
            values[at] = 0.5 + bust[lane] + worths[lane, view.pot[at, None] // unit, choices]
        return np.where(places < 0, -np.inf, values.clip(0, 1))

    def values_at(self, position: Any) -> list[float]:
        """Of each legal move in order."""
        view = view_at(self._race, [position])
        return list(self._values(view)[0, : len(view.moves[0])].tolist())

    def move_values(self, **position: Any) -> dict[Any, float]:
        race, course, unit = self._race, self._course, self._race.track.unit
        if set(position) == {"position"}:
            position = dict(zip(race.start_position()._fields, position["position"], strict=True))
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
        return dict(zip(view.moves[0], self._values(view)[0].tolist(), strict=False))

    def summary(self) -> list[str]:
        race, start = self._race, self._race.start_position()
        lines = [f"At the start ({race.describe(start)}), each move scores:"]
        for value, move in sorted(
            zip(self.values_at(start), race.moves(start), strict=True), key=lambda pair: -pair[0]
        )[:10]:
            lines.append(f"  {Scoring.WINS.show(value, 4):>9}  {race.describe_move(start, move)}")
        return [*lines, *self._when_to_bank(), "", "Certified to 1e-09."]

    @cached_property
    def _bankable(self) -> Ints:
        """The nodes that offer to bank, by how often the first turn meets them."""
        turn, (own, other) = self._course.turn, self._course.starting_scores
        _, _, node, often, _ = self._best.visits(
            self._best.plan(0, np.array([own]), np.array([other]))
        )
        nodes = np.unique(turn.node_of[turn.only_banks])
        return np.asarray(
            nodes[np.argsort(-np.bincount(node, often, turn.nodes)[nodes], kind="stable")]
        )

    def _first_banks(self, own: Ints, other: Ints, nodes: Ints) -> Ints:
        """(pair of scores, node): the smallest pot that the first seat banks, or else 0."""
        course, found = self._course, []
        for some in batches(course, len(own)):
            picks = self._best.picks(self._best.plan(0, own[some], other[some]))[0][:, :-1, nodes]
            banks = (
                course.turn.only_banks[course.turn.first_choice[nodes] + picks]
                & course.reached[:, nodes]
            )
            banks &= (np.arange(course.ceiling) < course.ceiling - own[some, None])[..., None]
            found.append(banks.argmax(axis=1))
        return np.asarray(np.concatenate(found) * self._race.track.unit)

    def _some_scores(self, count: int) -> Ints:
        scores = self._course.own_scores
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
            yield rows_by_scores(self._race, self._best.after)
            return
        graph, cells = self._explored.graph, Cells(self._explored.graph, in_points=False)
        view, at = view_at(self._race, graph.positions), np.arange(len(graph))
        moves = cells.moves(at, self.table.move(view).argmax(axis=1))
        yield cells.at(at) | {"move": moves, "win_chance": self._values(view).max(axis=1)}

    def picture(self, title: str) -> bytes | None:
        from greedy_sim.kinds.race.picture import picture

        if not len(nodes := self._bankable[:1]):
            return None
        scores = self._some_scores(100)
        pots = self._first_banks(scores.repeat(len(scores)), np.tile(scores, len(scores)), nodes)
        shown = scores * self._race.track.unit
        return picture(
            shown, pots.reshape(len(scores), -1), title, self._race.describe_turn(nodes[0])
        )

    def mistakes(self, table: RaceTable, opponent: RaceTable) -> Columns:
        return MistakeFinder(self._race, self._best).mistakes(table, opponent)
