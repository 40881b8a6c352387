"""Two tables against each other, in a race of turns that add to a pot or lose it.

Until a wipe, scores never fall. So a position depends only on positions with a larger sum of scores
and, through a bust, on its mirror image. Each sum is one diagonal of the grid, solved at once.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, Protocol

import numpy as np

from greedy_sim.core.arrays import Floats, Ints
from greedy_sim.core.scoreboard import Tally, won_by
from greedy_sim.solvers.reduction import ROUNDS, Reduction

_CELLS_AT_ONCE = 250_000
_FIGURES_AT_ONCE = 4_000_000  # Times the pairs of scores.
_WIN, _TURNS, _LOSS, _WIPES = range(4)
"""The table's figures. From `_WIPES` on, they are the chances of the positions after a wipe."""


class Race(Protocol):
    """A throw adds one of `points` to the pot, wipes the score, or is a bust."""

    @property
    def target(self) -> int: ...
    @property
    def points(self) -> Ints: ...
    @property
    def chances(self) -> Floats: ...
    @property
    def wipe_chance(self) -> float: ...
    @property
    def starting_scores(self) -> tuple[int, ...]: ...


@dataclass(frozen=True)
class TurnOutcomes:
    """How a turn can end. What the arrays leave over is the chance of a bust."""

    gains: Ints = field(compare=False)
    chances: Floats = field(compare=False)
    """Both are (plan, outcome), padded with zeros."""
    wipes: Floats = field(compare=False)
    """The chance of one, by plan."""
    scores: Ints = field(compare=False)
    """That each plan starts from."""
    digest: bytes


class Plans(Protocol):
    """A way to play a turn for each (score, opponent), numbered by `plan_of`."""

    @property
    def rules(self) -> Race: ...
    @property
    def plan_of(self) -> Ints: ...
    @property
    def outcomes(self) -> TurnOutcomes: ...
    @property
    def fingerprint(self) -> bytes: ...


def diagonals(target: int) -> Iterator[tuple[Ints, Ints]]:
    """(score, opponent) for each sum of scores, largest first. Reversing one mirrors it."""
    for total in reversed(range(2 * target - 1)):
        score = np.arange(max(0, total - target + 1), min(total, target - 1) + 1)
        yield score, total - score


def until_no_bust(mine: Floats, no_bust: Floats, theirs: Floats, their_no_bust: Floats) -> Floats:
    """The sum of what alternate turns bring, mine first, until one of them is not a bust."""
    return (mine + (1 - no_bust) * theirs) / (no_bust + their_no_bust * (1 - no_bust))


def evaluate(seatings: Sequence[Sequence[Plans]]) -> list[Tally]:
    # One pass gives both seatings of a pair, and a table meets many opponents at once to share
    # the cost of each numpy call. They are padded to the widest, so like goes with like.
    pairs: set[tuple[Plans, Plans]] = set()
    batches = defaultdict(list)
    for table, opponent in seatings:
        if pairs.isdisjoint([(table, opponent), (opponent, table)]):
            pairs.add((table, opponent))
            batches[table, opponent.outcomes.gains.shape[1].bit_length()].append(opponent)
    found: dict[tuple[Plans, ...], Tally] = {}
    for (table, _), opponents in batches.items():
        step = max(1, _CELLS_AT_ONCE // table.rules.target**2)
        for some in (opponents[start : start + step] for start in range(0, len(opponents), step)):
            for opponent, (first, second) in zip(some, _from_each_seat(table, some), strict=True):
                found[opponent, table] = _tally(1, *second.tolist())
                found[table, opponent] = _tally(0, *first.tolist())
    return [found[tuple(seating)] for seating in seatings]


def _tally(seat: int, win: float, turns: float) -> Tally:
    win = min(win, 1.0)  # Every run of turns has a chance to reach the target, so games end.
    return Tally.of_wins({won_by(seat): win, won_by(1 - seat): 1 - win}, turns)


def _from_each_seat(table: Plans, opponents: Sequence[Plans]) -> Floats:
    """(pairing, the table's seat, figure): its win chance, and the turns in the game."""
    if table.rules.wipe_chance:
        return np.array([Wipes(table, opponent).from_each_seat() for opponent in opponents])
    start = table.rules.starting_scores
    my_turn, their_turn = _figures(table, opponents, range(_LOSS))
    return np.stack([my_turn[start], their_turn[start]], axis=1)


class _Movers:
    """The turn outcomes of several tables, stacked."""

    def __init__(self, tables: Sequence[Plans]) -> None:
        width = max(table.outcomes.gains.shape[1] for table in tables)
        starts = np.cumsum([0, *(len(table.outcomes.scores) for table in tables)])
        self.plan_of = np.stack([table.plan_of for table in tables], axis=-1) + starts[:-1]
        self.totals = np.zeros((width, starts[-1]), np.intp)  # (outcome, plan): the new score.
        self.chances = np.zeros(self.totals.shape)
        for table, start in zip(tables, starts, strict=False):
            gains, target = table.outcomes.gains.T, table.rules.target
            part = np.s_[: len(gains), start : start + len(table.outcomes.scores)]
            self.totals[part] = np.minimum(table.outcomes.scores + gains, target)
            self.chances[part] = table.outcomes.chances.T
        self.wipes = np.concatenate([table.outcomes.wipes for table in tables])
        # cumsum adds in order, so the padding cannot change the rounding, as it could with sum.
        self.no_bust = self.chances.cumsum(axis=0)[-1] + self.wipes

    def turns(self, score: Ints, opponent: Ints, after: Floats) -> tuple[Floats, Floats]:
        """The chance of no bust, and the sum of `after` over the ways to score.

        `after` is (the other's score, mover's score, pairing, figure), once the turn has passed.
        """
        plan = self.plan_of[score, opponent]  # (position, table)
        _, width, pairings, figures = after.shape
        cell = self.totals.take(plan, axis=1) + (opponent * width)[:, None]
        chances = self.chances.take(plan, axis=1)[..., None]
        if plan.shape[1] == 1:  # One table for all pairings: copy whole rows.
            found = after.reshape(-1, pairings, figures).take(cell[..., 0], axis=0)
        else:
            found = after.reshape(-1, figures).take(cell * pairings + np.arange(pairings), axis=0)
            chances = chances.repeat(figures, axis=-1)
        found *= chances
        return self.no_bust.take(plan)[..., None], found.sum(axis=0)


def _figures(table: Plans, opponents: Sequence[Plans], wanted: range) -> Floats:
    """(whose turn, mover's score, other's score, pairing, figure), up to the first wipe."""
    target, figure = table.rules.target, np.array(wanted)
    me, them = _Movers([table]), _Movers(opponents)
    both = my_turn, their_turn = np.zeros((2, target, target + 1, len(opponents), len(figure)))
    their_turn[:, target], my_turn[:, target] = figure == _WIN, figure == _LOSS
    one_turn = (figure == _TURNS) * 1.0
    for score, opponent in diagonals(target):
        no_bust, mine = me.turns(score, opponent, their_turn)
        their_no_bust, theirs = them.turns(opponent, score, my_turn)
        mine += one_turn
        theirs += one_turn
        if table.rules.wipe_chance:
            wiped, they_wiped = _after_wipe(target, 1, opponent), _after_wipe(target, 0, score)
            mine += me.wipes[me.plan_of[score, opponent], None] * _is(figure, wiped)
            theirs += them.wipes[them.plan_of[opponent, score], None] * _is(figure, they_wiped)
        my_turn[score, opponent] = starting = until_no_bust(mine, no_bust, theirs, their_no_bust)
        their_turn[opponent, score] = theirs + (1 - their_no_bust) * starting
    return np.asarray(both)


def _after_wipe(target: int, mover: int, score: Ints) -> Ints:
    """The number of the position in which the table (0) or its opponent (1) moves against 0.

    The last is the table's move at 0-0, where games that go nowhere keep returning.
    """
    return (2 - mover) * target - 1 - score


def _is(figure: Ints, position: Ints) -> Floats:
    return np.asarray(figure == _WIPES + position[:, None, None], float)


class AfterWipes(NamedTuple):
    """The table's win chances, less a level that keeps small differences near 0-0 from rounding."""

    mine: Floats
    """By its score, when it moves against 0."""
    theirs: Floats
    """By the opponent's score, when that moves against 0."""
    win: float = 0.5
    loss: float = -0.5


class Wipes:
    """A game with wipes, as a chain of the positions that follow one. That is solved directly."""

    def __init__(self, table: Plans, opponent: Plans) -> None:
        self._target = target = table.rules.target
        start, count = table.rules.starting_scores, _WIPES + 2 * target
        step, parts = max(_WIPES, _FIGURES_AT_ONCE // target**2), []
        for first in range(0, count, step):
            grids = _figures(table, [opponent], range(first, min(first + step, count)))[:, :, :, 0]
            parts.append(
                np.vstack([grids[1, ::-1, 0], grids[0, ::-1, 0], grids[:, start[0], start[1]]])
            )
        figures = np.hstack(parts)
        self._openings = figures[-2:]  # From the first seat, and from the second.
        ends = figures[:-2, [_WIN, _LOSS, _LOSS, _TURNS]] * [1, 1, 0, 1]
        self._chain = Reduction(figures[:-2, _WIPES:], ends, 2 * target, 2 * target, 0.0)

    def from_each_seat(self) -> Floats:
        later = self._chain.ends[:, [0, ROUNDS]]
        return np.asarray(self._openings[:, :_LOSS] + self._openings[:, _WIPES:] @ later)

    def values(self) -> AfterWipes:
        win, loss = self._chain.ends[-1, :2]
        above = self._chain.before_a_later_state[:, :2] @ np.array([[loss], [-win]])
        above[-1] = 0  # Each position's win chance, above that of the last.
        mine, theirs = self._chain.summed(above)[::-1, 0].reshape(2, -1)
        level = theirs[0] / 2
        return AfterWipes(mine - level, theirs - level, loss - level, -win - level)

    def arrivals(self) -> Floats:
        """(whose turn, mover's score): how often a wipe leads there, over both seats."""
        return self._chain.visits(self._openings[:, _WIPES:].mean(axis=0))[::-1].reshape(2, -1)


def turns_begun(table: Plans, opponent: Plans) -> Floats:
    """(score, opponent): how often in a game the table begins a turn there, over both seats."""
    target = table.rules.target
    me, them = _Movers([table]), _Movers([opponent])
    both = mine, theirs = np.zeros((2, target, target + 1))  # Arrivals, which become visits.
    first, second = table.rules.starting_scores
    both[:, first, second] = 0.5
    if table.rules.wipe_chance:
        both[:, :, 0] += Wipes(table, opponent).arrivals()
    for score, other in reversed(list(diagonals(target))):
        my_plan, their_plan = me.plan_of[score, other, 0], them.plan_of[other, score, 0]
        busts, they_bust = 1 - me.no_bust[my_plan], 1 - them.no_bust[their_plan]
        either = me.no_bust[my_plan] + them.no_bust[their_plan] * busts
        mine[score, other] = (mine[score, other] + they_bust * theirs[other, score]) / either
        theirs[other, score] += busts * mine[score, other]
        flow = me.chances[:, my_plan] * mine[score, other]
        np.add.at(theirs, (other, me.totals[:, my_plan]), flow)
        flow = them.chances[:, their_plan] * theirs[other, score]
        np.add.at(mine, (score, them.totals[:, their_plan]), flow)
    return np.asarray(mine[:, :target])
