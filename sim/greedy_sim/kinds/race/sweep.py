"""Asking a race's strategy about the facts that it names, and about no others."""

from collections.abc import Collection, Iterable, Iterator
from itertools import groupby
from typing import NamedTuple

import numpy as np

from greedy_sim.core.arrays import Array, Floats, Ints
from greedy_sim.core.asking import widened
from greedy_sim.core.strategy import Sweep
from greedy_sim.errors import NotStationary, listed
from greedy_sim.kinds.numbering import Numbering
from greedy_sim.kinds.race.rules import Race
from greedy_sim.kinds.race.table import RaceTable
from greedy_sim.kinds.race.view import RaceView
from greedy_sim.kinds.turn.view import column, name_of_the_whole, parts_of
from greedy_sim.solvers.race.course import Course
from greedy_sim.solvers.race.plans import Listed, Mixes

HIGHEST_TARGET = 2_000  # In steps.
MOST_QUESTIONS = 35_000_000  # Every score, opponent and pot of Pig, to a target of 400.
_MOST_CELLS = 400_000_000
_ROWS_AT_ONCE = 100_000
_BAND = 16  # Pots past the target that are asked about together, at least.
_COSTLY = {"score", "opponent", "opponents", "flips", "seat"}


class _States(NamedTuple):
    """Points within a turn, in order of pot. `flips` counts the moves that led to each."""

    pot: Ints
    node: Ints
    flips: Ints

    def only(self, some: Array | slice) -> "_States":
        return _States(*(one[some] for one in self))


class _Questions(NamedTuple):
    """For one of the player's own scores."""

    choices: _States
    """Every state that offers a choice."""
    asked: _States
    """One for each combination of the facts that are named."""
    asked_as: Ints
    """For each of the choices: the question that stands for it."""
    usual: Ints
    """(pot, kind): the pick where nothing is asked, which is to bank if that is allowed."""


class _Part(NamedTuple):
    score: int
    lanes: Ints
    """Each is a seat and an opponent's score."""
    questions: slice


class RaceSweep(Sweep):
    """A fact that is not named stays at its lowest value, but the moves on offer always count.

    Where a turn can pass the target and can always be banked, higher pots are asked about in
    bands, for as long as the strategy would still be playing on.
    """

    def __init__(self, race: Race, facts: Collection[str]) -> None:
        self._race, self._course = race, (course := race.track.course)
        if course.target > HIGHEST_TARGET:
            raise NotStationary(f"tables go up to a target of {HIGHEST_TARGET * race.track.unit:,}")
        if not course.ceiling or not course.turn.idle_moves:
            raise NotStationary("a turn of this race can go on too long for a table")
        self._facts = named = set(facts)
        self._costly, self._by_flips = named & _COSTLY, race.counts_flips and "flips" in named
        if (whole := name_of_the_whole(race.first_turn)) in named:
            self._costly = {whole}
            named |= {"score", "opponent", "pot", "seat", "turn"}
        if course.opening or course.ending != "first":  # The pot then decides what is asked.
            named.add("pot")
        own, others = course.own_scores, course.others_scores
        self._seats = race.players if "seat" in named else 1
        self._scores = own if "score" in named else course.scores_to_tell_apart(own)
        self._others = others
        if not named & {"opponent", "opponents"}:
            self._others = course.others_to_tell_apart(others, "last_turn" in named)
        self._kind_of, self._lanes = _kinds(race, named), self._seats * len(self._others)
        self._parts, self.size = list[_Part](), 0
        if self._lanes * len(self._scores) * course.ceiling * self._kind_of.max() > _MOST_CELLS:
            raise self._too_many()
        states = _with_flips(course) if self._by_flips else _in_the_fewest_flips(course)
        self._later = self._questions_among(states, score=1)
        self._first = self._questions_among(states, score=0) if course.opening else self._later
        self._has_bands = course.ending != "first" and (course.turn.bank_places >= 0).all()
        for score in self._scores.tolist():
            below = course.target - score + _BAND if self._has_bands else course.ceiling
            self._add(score, np.arange(self._lanes), 0, below)

    def _questions_among(self, states: _States, score: int) -> _Questions:
        course, turn, kind_of = self._course, self._course.turn, self._kind_of
        barren = course.is_barren(score, states.pot) * 1
        choices = states.only(has_a_choice := turn.has_a_choice[states.node, barren])
        keys = 2 * kind_of[choices.node] + barren[has_a_choice]
        for is_named, values in (
            ("pot" in self._facts, choices.pot),
            (self._by_flips, choices.flips),
        ):
            keys = keys * (course.ceiling + 1) + values if is_named else keys
        _, firsts, which = np.unique(keys, return_index=True, return_inverse=True)
        asked = np.sort(firsts)
        nodes = np.unique(kind_of, return_index=True)[1]
        is_barren = course.is_barren(score, np.arange(course.ceiling))[:, None]
        usual = np.where(is_barren, turn.places[nodes, 1, 0], turn.bank_places[nodes].clip(0))
        return _Questions(choices, choices.only(asked), asked.searchsorted(firsts[which]), usual)

    def _questions(self, score: int) -> _Questions:
        return self._later if score else self._first

    @property
    def parts(self) -> int:  # type: ignore[override]
        return len(self._parts)

    def _add(self, score: int, lanes: Ints, first: int, below: int) -> None:
        """From the `first` question on, with at least one pot if any is under the ceiling."""
        pots = self._questions(score).asked.pot
        top = int(pots.searchsorted(self._course.ceiling - score))
        if first >= top:
            return
        last = min(top, int(pots.searchsorted(max(below, pots[first] + 1))))
        self.size += len(lanes) * (last - first)
        if self.size > MOST_QUESTIONS:
            raise self._too_many()
        step = max(1, _ROWS_AT_ONCE // (last - first))
        for start in range(0, len(lanes), step):
            self._parts.append(_Part(score, lanes[start : start + step], slice(first, last)))

    def _too_many(self) -> NotStationary:
        advice = f" unless it drops {listed(sorted(self._costly), 'or')}" if self._costly else ""
        return NotStationary(f"its facts make too many positions for a table{advice}")

    def view(self, part: int) -> RaceView:
        score, lanes, questions = self._parts[part]
        asked = self._questions(score).asked.only(questions)
        seat, other = np.divmod(lanes, len(self._others))
        seat, other = seat.repeat(len(asked.pot)), self._others[other].repeat(len(asked.pot))
        pot, node, flips = (np.tile(one, len(lanes)) for one in asked)
        return self._race.view_for_two(
            seat, np.full(len(pot), score), other, pot, node, flips=flips
        )

    def hear(self, part: int, answer: Array) -> None:
        """No turn gets past a run of banked pots that is as long as the largest gain."""
        if not self._has_bands:
            return
        (score, lanes, questions), turn = self._parts[part], self._course.turn
        asked = self._questions(score).asked.only(questions)
        highest, reach = int(asked.pot[-1]), int(turn.gains.max())
        if highest - reach >= max(asked.pot[0], self._course.opening):
            banks = np.tile(turn.bank_places[asked.node], len(lanes))
            if answer.ndim == 1:
                plays_on = answer != banks
            else:
                plays_on = widened(answer, turn.places.shape[2])[np.arange(len(banks)), banks] < 1
            lanes = lanes[
                plays_on.reshape(len(lanes), -1)[:, asked.pot > highest - reach].any(axis=1)
            ]
        self._add(score, lanes, questions.stop, highest + max(_BAND, 2 * reach, highest // 4))

    def table(self, answers: Iterable[Array]) -> RaceTable:
        grids = self._grids(answers, mixes := Mixes(self._course))
        plans = Listed(self._course, self._scores, self._others, grids, self._kind_of, mixes)
        return RaceTable(self._race, plans, self._facts)

    def _grids(self, answers: Iterable[Array], mixes: Mixes) -> Iterator[Ints]:
        heard: Iterable[tuple[_Part, Array]] = ((self._parts[n], a) for n, a in enumerate(answers))
        if self._has_bands:
            heard = sorted(heard, key=lambda pair: pair[0].score)
        groups = ((score, list(some)) for score, some in groupby(heard, lambda one: one[0].score))
        waiting = next(groups, None)
        for score in self._scores.tolist():
            if waiting and waiting[0] == score:
                yield self._grid(score, waiting[1], mixes)
                waiting = next(groups, None)
            else:  # It has no choice to make.
                yield self._grid(score, [], mixes)

    def _grid(self, score: int, heard: list[tuple[_Part, Array]], mixes: Mixes) -> Ints:
        """(seat, opponent, pot, kind), from the answers for one score."""
        course, kind_of = self._course, self._kind_of
        choices, asked, asked_as, usual = self._questions(score)
        picks = np.tile(usual[asked.pot, kind_of[asked.node]].astype(np.int32), (self._lanes, 1))
        for (_, lanes, questions), answer in heard:
            some = asked.only(questions)
            places = course.turn.places[some.node, course.is_barren(score, some.pot) * 1]
            picks[lanes, questions] = _picks(places, answer, mixes)
        if self._by_flips:
            ways, way_of = np.unique(picks, axis=0, return_inverse=True)
            chances = _whatever_the_flips(course, choices, ways[:, asked_as], usual, mixes.all())
            grid = mixes.picks(chances)[way_of.ravel()]
        else:
            grid = np.tile(usual.astype(np.int32), (self._lanes, 1, 1))
            grid[:, choices.pot, kind_of[choices.node]] = picks[:, asked_as]
        return grid.reshape(self._seats, -1, *usual.shape)


def _picks(places: Ints, answer: Array, mixes: Mixes) -> Ints:
    """(lane, question), from the answer and each question's places of the moves on offer."""
    questions, width = places.shape
    if answer.ndim == 1:
        return np.asarray(places.take(answer.reshape(-1, questions) + width * np.arange(questions)))
    offered = widened(answer, width).reshape(-1, questions, width)
    chances = np.zeros((len(offered), questions, width + 1))  # The last takes the padding.
    np.put_along_axis(chances, places[None], offered, axis=2)
    return mixes.picks(chances[..., :-1])


def _kinds(race: Race, named: Collection[str]) -> Ints:
    """By node. Two are of a kind if they offer the same moves, and agree in the facts named."""
    turns = race.track.states.turns
    if "turn" not in named and not race.counts_flips:
        columns = [column(turns, name) for name in parts_of(race.first_turn) if name in named]
        try:
            return np.array(Numbering().add(list(zip(*race.move_lists.T, *columns, strict=True))))
        except TypeError:  # A property that is a list, say.
            pass
    return np.arange(len(turns))


def _in_the_fewest_flips(course: Course) -> _States:
    pots, nodes = course.reached.nonzero()
    return _States(pots, nodes, -(-pots // course.turn.gains.max()))


def _with_flips(course: Course) -> _States:
    turn, states = course.turn, [course.turn.starts]
    while len(states[-1]):
        going = np.zeros((course.ceiling * turn.nodes, turn.places.shape[2]))
        going[states[-1]] = 1
        states.append(np.flatnonzero(course.onward @ going.ravel()))
    flips = np.arange(len(states)).repeat(list(map(len, states)))
    pots, nodes = np.divmod(np.concatenate(states), turn.nodes)
    return _States(pots, nodes, flips).only(pots.argsort(kind="stable"))


def _whatever_the_flips(
    course: Course, choices: _States, ways: Ints, usual: Ints, mixes: Floats
) -> Floats:
    """From (way, choice) picks: the (way, pot, node, place) chance of a move, once it is offered.

    A turn that is played with these chances ends on each pot exactly as often, and only how turns
    end matters. So a table has no need to count flips.
    """
    turn, order = course.turn, choices.flips.argsort(kind="stable")
    states = choices.pot * turn.nodes + choices.node
    otherwise = mixes[usual.ravel(), :, None].repeat(len(ways), axis=2)  # (state, place, way)
    going, made = np.zeros((usual.size, len(ways))), np.zeros_like(otherwise)
    going[turn.starts] = turn.start_chances[:, None]
    for some in np.split(order, np.bincount(choices.flips).cumsum()):
        now = otherwise.copy()
        now[states[some]] = mixes[ways[:, some]].transpose(1, 2, 0)
        now *= going[:, None]
        made += now
        if not (going := course.onward @ now.reshape(-1, len(ways))).any():
            break
    reached = made.sum(axis=1, keepdims=True)
    chances = np.divide(made, reached, out=otherwise, where=reached > 0)
    return np.asarray(chances.transpose(2, 0, 1).reshape(len(ways), *usual.shape, -1))
