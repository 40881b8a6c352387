"""Asking a Greedy Coins strategy about the facts that it names, and about no others."""

from collections.abc import Collection, Iterable, Iterator
from itertools import groupby, pairwise
from typing import NamedTuple

import numpy as np

from greedy_sim.core.arrays import Array, Floats, Ints
from greedy_sim.core.strategy import Sweep, view_of
from greedy_sim.errors import NotStationary, listed
from greedy_sim.games.coins.rules import CoinsRules, course_of, possible_pots, possible_scores
from greedy_sim.games.coins.strategy import CoinsView
from greedy_sim.games.coins.table import CoinsTable

HIGHEST_TABLE_TARGET = 2_000
MOST_POSITIONS = 35_000_000  # Every score, opponent and pot, to a target of 400.
_BAND = 16  # Pots past the target that are asked about together, at least.


class _Part(NamedTuple):
    score: int
    lanes: Ints
    """Each is a seat and an opponent's score."""
    first: int
    last: int
    """The bounds of its pots and counts of flips, in their list."""


class CoinsSweep(Sweep):
    """A fact that is not named stays at its lowest legal value.

    Each score has a part for all the pots below the target. Where a turn can pass it, more parts
    follow for as long as the strategy would still be flipping.
    """

    def __init__(self, rules: CoinsRules, facts: Collection[str]) -> None:
        if rules.target > HIGHEST_TABLE_TARGET:
            raise NotStationary(f"tables go up to a target of {HIGHEST_TABLE_TARGET:,}")
        self._rules, self._course = rules, (course := course_of(rules))
        if not course.ceiling:
            raise NotStationary("a turn of this race can go on too long for a table")
        self._facts = set(facts)
        if rules.opening or rules.ending != "first":  # The pot then decides which moves there are.
            self._facts.add("pot")
        scores = possible_scores(rules, rules.target)
        self._scores = scores if "score" in facts else course.scores_to_tell_apart(scores)
        others = possible_scores(rules, course.ceiling + 1)
        others = others[: others.searchsorted(course.far_ahead) + 1]
        self._others = others[
            others < (course.ceiling + 1 if course.has_last_turn(1) else rules.target)
        ]
        if not {"opponent", "opponents"} & self._facts:
            self._others = course.others_to_tell_apart(self._others, "last_turn" in facts)
        self._seats = rules.players if "seat" in facts else 1
        self._pots, self._flips = _turns(rules, course.ceiling, self._facts)
        self._parts, self.size = list[_Part](), 0
        lanes = np.arange(self._seats * len(self._others))
        for score in self._scores.tolist():
            first = self._pots.searchsorted(0 if score else rules.opening)
            self._add(score, lanes, int(first), rules.target - score + _BAND)

    @property
    def parts(self) -> int:  # type: ignore[override]
        return len(self._parts)

    def _add(self, score: int, lanes: Ints, first: int, below: int) -> None:
        """At least one pot, if there is any under the ceiling."""
        top = int(self._pots.searchsorted(self._course.ceiling - score))
        if first < top and len(lanes):
            last = min(top, int(self._pots.searchsorted(max(below, self._pots[first] + 1))))
            self._parts.append(_Part(score, lanes, first, last))
            self.size += len(lanes) * (last - first)
        if self.size > MOST_POSITIONS:
            costly = listed(sorted({"opponent", "opponents", "flips", "seat"} & self._facts), "or")
            advice = f" unless it drops {costly}" if costly else ""
            raise NotStationary(f"its facts make too many positions for a table{advice}")

    def view(self, part: int) -> CoinsView:
        score, lanes, first, last = self._parts[part]
        seat, other = np.divmod(lanes, len(self._others))
        opponent = self._others[other].repeat(last - first)
        return view_of(
            CoinsView,
            rules=self._rules,
            score=np.full(len(opponent), score),
            opponent=opponent,
            opponents=opponent[:, None].repeat(self._rules.players - 1, axis=1),
            pot=np.tile(self._pots[first:last], len(lanes)),
            flips=np.tile(self._flips[first:last], len(lanes)),
            seat=seat.repeat(last - first),
            last_turn=opponent >= self._rules.target,
        )

    def hear(self, part: int, answer: Array) -> None:
        """No turn gets past a run of held pots that is as long as the largest face."""
        score, lanes, first, last = self._parts[part]
        if self._rules.ending != "first":
            highest, reach = int(self._pots[last - 1]), int(self._rules.points[-1])
            window = self._pots[first:last] > highest - reach
            flips_on = (answer.reshape(len(lanes), -1)[:, window] != 1).any(axis=1)
            going = lanes if highest - reach < self._pots[first] else lanes[flips_on]
            self._add(score, going, last, highest + max(_BAND, 2 * reach, highest // 4))

    def table(self, answers: Iterable[Array]) -> CoinsTable:
        return CoinsTable(self._rules, self._scores, self._others, self._grids(answers))

    def _grids(self, answers: Iterable[Array]) -> Iterator[Array]:
        heard: Iterable[tuple[_Part, Array]] = ((self._parts[n], a) for n, a in enumerate(answers))
        if self._rules.ending != "first":
            heard = sorted(heard, key=lambda pair: pair[0].score)
        groups = ((score, list(some)) for score, some in groupby(heard, lambda one: one[0].score))
        waiting = next(groups, None)
        for score in self._scores.tolist():
            if waiting and waiting[0] == score:
                yield self._grid(waiting[1])
                waiting = next(groups, None)
            else:  # It has no choice to make.
                yield np.zeros((self._seats, len(self._others), self._course.ceiling), bool)

    def _grid(self, heard: list[tuple[_Part, Array]]) -> Array:
        """(seat, opponent, pot), from the answers for one score."""
        first, last = heard[0][0].first, heard[-1][0].last
        kind = np.result_type(*(answer for _, answer in heard))
        answers = np.ones((len(heard[0][0].lanes), last - first), kind)
        for part, answer in heard:
            cells = part.lanes, slice(part.first - first, part.last - first)
            answers[cells] = answer.reshape(len(part.lanes), -1)
        ceiling, by_pot = self._course.ceiling, "pot" in self._facts
        pots = self._pots[first:last] if by_pot else slice(None)
        if "flips" in self._facts:
            ways, way_of = np.unique(answers, axis=0, return_inverse=True)
            flips, top = (
                self._flips[first:last] - 1,
                self._pots[last - 1] + 1 if by_pot else ceiling,
            )
            holds = np.zeros((flips.max() + 1, top, len(ways)), kind)
            holds[flips, pots] = ways.T if by_pot else ways.T[:, None]
            rows = np.ones((len(answers), ceiling))
            rows[:, :top] = _by_pot_alone(self._rules, holds).T[way_of.ravel()]
        else:
            rows = np.ones((len(answers), ceiling), kind)
            rows[:, pots] = answers
        return rows.reshape(self._seats, -1, ceiling)


def _turns(rules: CoinsRules, ceiling: int, facts: Collection[str]) -> tuple[Ints, Ints]:
    """The pots and counts of flips to ask about, in order of pot."""
    if "flips" not in facts:
        pots = possible_pots(rules, ceiling)[: None if "pot" in facts else 1]
        return pots, -(-pots // rules.points[-1])
    possible = np.zeros((ceiling // rules.points[0] + 1, ceiling), bool)  # (flips, pot)
    possible[0, 0] = True
    for before, after in pairwise(possible):
        for points in rules.points[rules.points < ceiling]:
            after[points:] |= before[:-points]
    possible[0, 0] = False
    pots, flips = possible.T.nonzero()
    first = np.sort(
        np.unique(pots * ("pot" in facts) * len(possible) + flips, return_index=True)[1]
    )
    return pots[first], flips[first]


def _by_pot_alone(rules: CoinsRules, holds: Array) -> Floats:
    """(flips - 1, pot, way) answers, as the (pot, way) chance of holding a pot once it is reached.

    A turn that holds with these chances ends on each pot exactly as often, and only how turns end
    matters. So a table has no need to count flips.
    """
    going, reached, held = np.zeros((3, *holds.shape[1:]))
    going[0] = 1
    for holding in holds:
        arriving = np.zeros_like(going)
        for points, chance in zip(rules.points, rules.chances, strict=True):
            arriving[points:] += chance * going[:-points]
        reached += arriving
        held += arriving * holding
        if not (going := arriving * (1.0 - holding)).any():
            break
    return np.asarray(np.divide(held, reached, out=np.ones_like(held), where=reached > 0))
