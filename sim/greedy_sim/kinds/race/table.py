"""Stationary strategies for a race as tables, and the questions that make one."""

from collections.abc import Collection, Iterable

import numpy as np

from greedy_sim.core.arrays import Array, Floats, Ints
from greedy_sim.core.strategy import Sweep, Table
from greedy_sim.errors import BadInput, NotStationary, listed
from greedy_sim.kinds.numbering import Numbering
from greedy_sim.kinds.race.rules import Race
from greedy_sim.kinds.race.strategy import RaceAsking, RaceView, race_view
from greedy_sim.kinds.turn.explored import Explored
from greedy_sim.kinds.turn.strategy import TurnStrategy, column
from greedy_sim.solvers.race.plans import Listed, Plans, rows_for

MOST_QUESTIONS, _MOST_CELLS, _MOST_MIXES = 12_000_000, 100_000_000, 2**15
_ROWS_AT_ONCE = 40_000


class RaceTable(TurnStrategy, Table):
    def __init__(self, race: Race, plans: Plans, facts: Collection[str] | None = None) -> None:
        self.rules, self.plans, self.facts = race, plans, facts

    def meet(self, explored: Explored) -> None:
        """A solution from another run has that run's turn, which must be this one's."""
        race = explored.rules
        assert isinstance(race, Race)
        mine, theirs = self.rules.track.states, race.track.states
        if mine is not theirs and (mine.edges, mine.moves) != (theirs.edges, theirs.moves):
            raise BadInput("the game's turn has changed since it was solved; solve again.")
        self.rules = race

    def prepare(self, rules: Race) -> None:
        _ = self.plans.ends  # Worked out once here, to travel with the table.

    def move(self, view: RaceView) -> Floats:  # type: ignore[override]
        race, chances = self.rules, self.plans.chances_at(*view.in_steps())
        places = race.places[view.node, race.is_barren(view.score, view.pot) * 1]
        return np.asarray(np.take_along_axis(chances, places, axis=1) * (places >= 0))

    def behaviour(self) -> str:
        return self.plans.behaviour()


class RaceSweep(Sweep):
    """A fact that is not named stays at its lowest value, but the moves on offer always count."""

    def __init__(self, race: Race, asking: RaceAsking, facts: Collection[str]) -> None:
        self._race, course = race, race.track.course
        if not course.ceiling or not course.turn.idle_moves:
            raise NotStationary("a turn of this race can go on too long for a table")
        named = {*facts, *(["score", "opponent", "seat", "turn"] if asking.whole in facts else [])}
        self._named = named
        own, scores, seats = course.own_scores, course.others_scores, np.arange(race.players)
        self._seats = seats if "seat" in named else seats[:1]
        self._scores = own if "score" in named else course.scores_to_tell_apart(own)
        self._others = scores
        if not named & {"opponent", "opponents"}:
            self._others = course.others_to_tell_apart(scores, "last_turn" in named)
        self._kind_of = _kinds(race, asking, named)
        # In order of pot: one node of each kind that can have it.
        pots, nodes = course.reached.nonzero()
        firsts = np.unique(pots * len(self._kind_of) + self._kind_of[nodes], return_index=True)[1]
        self._pots, self._nodes = pots[firsts], nodes[firsts]
        counts = self._pots.searchsorted(course.ceiling - self._scores).tolist()
        self._shape = (
            *map(len, (self._seats, self._scores, self._others)),
            course.ceiling,
            self._kind_of.max() + 1,
        )
        self._sizes = [count * len(self._seats) * len(self._others) for count in counts]
        self.size = sum(self._sizes)
        if self.size > MOST_QUESTIONS or np.prod(self._shape) > _MOST_CELLS:
            costly = (
                [asking.whole]
                if asking.whole in facts
                else sorted({"opponent", "opponents", "score"} & named)
            )
            advice = f" unless it drops {listed(costly, 'or')}" if costly else ""
            raise NotStationary(
                f"its facts make {self.size:,} positions, too many for a table{advice}"
            )
        self._parts = [
            (n, first)
            for n, size in enumerate(self._sizes)
            for first in range(0, size, _ROWS_AT_ONCE)
        ]
        self.parts = len(self._parts)

    def _cells(self, part: int) -> tuple[Ints, ...]:
        """The classes of seat, score and other's score, the pot and the node."""
        score, first = self._parts[part]
        rows = np.arange(first, min(first + _ROWS_AT_ONCE, self._sizes[score]))
        state, seat, other = np.unravel_index(rows, (len(self._pots), *self._shape[:3:2]))
        return seat, np.full(len(rows), score), other, self._pots[state], self._nodes[state]

    def view(self, part: int) -> RaceView:
        (seat, score, other, pot, node), race = self._cells(part), self._race
        others = self._others[other, None].repeat(race.players - 1, axis=1)
        unit = race.track.unit
        return race_view(
            race, unit * self._scores[score], unit * others, unit * pot, self._seats[seat], node
        )

    def table(self, answers: Iterable[Array]) -> RaceTable:
        race, course = self._race, self._race.track.course
        picks, mixes = np.zeros(self._shape, np.int16), Mixes(race)
        for part, answer in enumerate(answers):
            *classes, node = self._cells(part)
            picks[*classes, self._kind_of[node]] = mixes.picks(self.view(part), answer)
        row_of = rows_for(course, len(self._seats), self._scores, self._others)
        picks = picks.reshape(-1, *self._shape[3:])
        plans = Listed(course, row_of, self._kind_of, picks, mixes.rows())
        return RaceTable(race, plans, self._named)


class Mixes:
    """Numbers for answers. The first are for making each move for certain."""

    def __init__(self, race: Race) -> None:
        self._race = race
        pure = map(tuple, np.eye(race.places.shape[2]).tolist())
        self._numbers = {mix: number for number, mix in enumerate(pure)}

    def picks(self, view: RaceView, answer: Array) -> Ints:
        places = self._race.places[view.node, self._race.is_barren(view.score, view.pot) * 1]
        if answer.ndim == 1:
            return np.asarray(places[np.arange(len(answer)), answer])
        chances = np.zeros((len(answer), places.shape[1] + 1))  # The last takes the padding.
        np.put_along_axis(chances, places[:, : answer.shape[1]], answer, axis=1)
        mixes, which = np.unique(chances[:, :-1], axis=0, return_inverse=True)
        numbers = [
            self._numbers.setdefault(tuple(mix), len(self._numbers)) for mix in mixes.tolist()
        ]
        if len(self._numbers) > _MOST_MIXES:
            raise NotStationary(f"it mixes its moves in more than {_MOST_MIXES:,} ways")
        return np.asarray(np.array(numbers)[which.ravel()])

    def rows(self) -> Floats:
        return np.array(list(self._numbers))


def _kinds(race: Race, asking: RaceAsking, named: Collection[str]) -> Ints:
    """By node. Two are of a kind if they offer the same moves, and agree in the facts named."""
    turns = race.track.states.turns
    if "turn" not in named and "node" not in named:
        columns = [column(turns, name) for name in asking.of_position if name in named]
        try:
            return np.array(Numbering().add(list(zip(*race.move_lists.T, *columns, strict=True))))
        except TypeError:  # A property that is a list, say.
            pass
    return np.arange(len(turns))
