"""Two tables against each other.

Scores never fall, so a position depends only on positions with a larger sum of scores and, through
a bust, on its mirror image. Each sum is one diagonal of the grid of scores, solved at once.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence

import numpy as np

from greedy_sim.core.arrays import Floats, Ints
from greedy_sim.core.scoreboard import Tally, won_by
from greedy_sim.games.coins.table import CoinsTable

_CELLS_AT_ONCE = 250_000


def diagonals(target: int) -> Iterator[tuple[Ints, Ints]]:
    """(score, opponent) for each sum of scores, largest first. Reversing one mirrors it."""
    for total in reversed(range(2 * target - 1)):
        score = np.arange(max(0, total - target + 1), min(total, target - 1) + 1)
        yield score, total - score


def until_someone_scores(
    mine: Floats, scores: Floats, theirs: Floats, they_score: Floats
) -> Floats:
    """The sum of what alternate turns bring, mine first, until one of them is not a bust."""
    return (mine + (1 - scores) * theirs) / (scores + they_score * (1 - scores))


def evaluate(seatings: Sequence[Sequence[CoinsTable]]) -> list[Tally]:
    # One pass gives both seatings of a pair, and a table meets many opponents at once to share
    # the cost of each numpy call. They are padded to the widest, so like goes with like.
    pairs: set[tuple[CoinsTable, CoinsTable]] = set()
    batches = defaultdict(list)
    for table, opponent in seatings:
        if pairs.isdisjoint([(table, opponent), (opponent, table)]):
            pairs.add((table, opponent))
            batches[table, opponent.outcomes.gains.shape[1].bit_length()].append(opponent)
    found: dict[tuple[CoinsTable, ...], Tally] = {}
    for (table, _), opponents in batches.items():
        step = max(1, _CELLS_AT_ONCE // table.rules.target**2)
        for some in (opponents[start : start + step] for start in range(0, len(opponents), step)):
            for opponent, (first, second) in zip(some, _evaluate(table, some), strict=True):
                found[opponent, table], found[table, opponent] = second, first
    return [found[tuple(seating)] for seating in seatings]


class _Movers:
    """The turn outcomes of several tables, stacked."""

    def __init__(self, tables: Sequence[CoinsTable]) -> None:
        width = max(table.outcomes.gains.shape[1] for table in tables)
        starts = np.cumsum([0, *(len(table.plans) for table in tables)])
        self.plan_of = np.stack([table.plan_of for table in tables], axis=-1) + starts[:-1]
        self.totals = np.zeros((width, starts[-1]), np.intp)  # (outcome, plan): the new score.
        self.chances = np.zeros(self.totals.shape)
        for table, start in zip(tables, starts, strict=False):
            gains, target = table.outcomes.gains.T, table.rules.target
            part = np.s_[: len(gains), start : start + len(table.plans)]
            self.totals[part] = np.minimum(table.plan_score + gains, target)
            self.chances[part] = table.outcomes.chances.T
        self.scoring = self.chances.cumsum(axis=0)[-1]  # Summed in order, whatever the padding.

    def turns(self, score: Ints, opponent: Ints, after: Floats) -> tuple[Floats, Floats]:
        """The chance of scoring, and the sum of `after` over the ways to, with this turn counted.

        `after` is (the other's score, mover's score, pairing, figure), once the turn has passed.
        """
        plan = self.plan_of[score, opponent]  # (position, table)
        _, width, pairings, _ = after.shape
        cell = self.totals.take(plan, axis=1) + (opponent * width)[:, None]
        chances = self.chances.take(plan, axis=1)[..., None]
        if plan.shape[1] == 1:  # One table for all pairings: copy whole rows.
            figures = after.reshape(-1, pairings, 2).take(cell[..., 0], axis=0)
        else:
            figures = after.reshape(-1, 2).take(cell * pairings + np.arange(pairings), axis=0)
            chances = chances.repeat(2, axis=-1)
        figures *= chances
        return self.scoring.take(plan)[..., None], figures.sum(axis=0) + _ONE_TURN


_ONE_TURN = np.array([0.0, 1.0])


def _evaluate(table: CoinsTable, opponents: Sequence[CoinsTable]) -> list[tuple[Tally, Tally]]:
    target = table.rules.target
    me, them = _Movers([table]), _Movers(opponents)
    # (mover's score, other's score, pairing, figure): the table's win chance, and the turns left.
    my_turn, their_turn = np.zeros((2, target, target + 1, len(opponents), 2))
    their_turn[:, target, :, 0] = 1
    for score, opponent in diagonals(target):
        scores, mine = me.turns(score, opponent, their_turn)
        they_score, theirs = them.turns(opponent, score, my_turn)
        my_turn[score, opponent] = starting = until_someone_scores(mine, scores, theirs, they_score)
        their_turn[opponent, score] = theirs + (1 - they_score) * starting
    return [
        (_tally(0, *first), _tally(1, *second))
        for first, second in zip(my_turn[0, 0].tolist(), their_turn[0, 0].tolist(), strict=True)
    ]


def _tally(seat: int, win: float, turns: float) -> Tally:
    win = min(win, 1.0)  # Every turn has a chance to score, so games end.
    return Tally({won_by(seat): win, won_by(1 - seat): 1 - win}, turns)


def turns_begun(table: CoinsTable, opponent: CoinsTable) -> Floats:
    """(score, opponent): how often in a game the table begins a turn there, over both seats."""
    target = table.rules.target
    me, them = _Movers([table]), _Movers([opponent])
    mine, theirs = np.zeros((2, target, target + 1))  # Arrivals, which become visits.
    mine[0, 0] = theirs[0, 0] = 0.5
    for score, other in reversed(list(diagonals(target))):
        my_plan, their_plan = me.plan_of[score, other, 0], them.plan_of[other, score, 0]
        busts, they_bust = 1 - me.scoring[my_plan], 1 - them.scoring[their_plan]
        either = me.scoring[my_plan] + them.scoring[their_plan] * busts
        mine[score, other] = (mine[score, other] + they_bust * theirs[other, score]) / either
        theirs[other, score] += busts * mine[score, other]
        flow = me.chances[:, my_plan] * mine[score, other]
        np.add.at(theirs, (other, me.totals[:, my_plan]), flow)
        flow = them.chances[:, their_plan] * theirs[other, score]
        np.add.at(mine, (score, them.totals[:, their_plan]), flow)
    return np.asarray(mine[:, :target])
