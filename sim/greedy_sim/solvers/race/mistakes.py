"""Where a table for a race falls short of the best play against the same opponent."""

import numpy as np

from greedy_sim.core.arrays import Floats, Ints
from greedy_sim.core.solver import Columns, in_each_seat, joined, mistakes_among
from greedy_sim.files import progress
from greedy_sim.solvers.race import kernel
from greedy_sim.solvers.race.pairing import Pairing
from greedy_sim.solvers.race.plans import Best, Plans, batches

_TIE = 1e-13
_MOST_MISTAKES = 2_000_000


def turns_begun(best: Best, table: Plans, opponent: Plans) -> Floats:
    """(seat, own, other): how often the table begins a turn there, in a game from either seat.

    There is only one seat if they make no difference.
    """
    seatings = enumerate(in_each_seat(table, opponent, 2))
    begun = np.array([Pairing(best.course, one).turns_begun()[seat] for seat, one in seatings]) / 2
    is_alike = best.course.ending != "round" and best.ignores_seat and table.ignores_seat
    return np.asarray(begun.sum(axis=0, keepdims=True) if is_alike else begun)


def mistakes(best: Best, table: Plans, opponent: Plans) -> tuple[Columns, float]:
    """Each with its `node` and the `place` of the better move; and the cost of any left out."""
    begun = turns_begun(best, table, opponent)
    turns, parts, count, rest = np.array((begun > 0).nonzero()), list[Columns](), 0, 0.0
    turns = turns if turns.size else np.zeros((3, 1), int)
    least = 0.0
    with progress.task("Finding mistakes", turns.shape[1]) as task:
        for some in batches(best.course, turns.shape[1]):
            seat, own, other = turns[:, some]
            part, small = _mistakes_in(
                best, table, seat, own, other, begun[seat, own, other], least
            )
            parts, rest = [*parts, part], rest + small
            if (count := count + len(parts[-1]["cost"])) > 2 * _MOST_MISTAKES:
                found = joined(parts)
                order = np.argsort(-found["given_away"], kind="stable")
                rest += float(found["given_away"][order[(count := _MOST_MISTAKES) :]].sum())
                parts = [{name: column[order[:count]] for name, column in found.items()}]
                least = float(parts[0]["given_away"][-1])
            task.done += len(own)
    found = joined(parts)
    return {k: column for k, column in found.items() if k != "seat" or len(begun) > 1}, rest


def _mistakes_in(
    best: Best, table: Plans, seat: Ints, own: Ints, other: Ints, begun: Floats, least: float
) -> tuple[Columns, float]:
    """Those that give away more than `least`, and what the others do."""
    lane, pot, node, often, (picks, mixes) = table.visits(seat, own, other)
    turn, worths = best.course.turn, best.worths(seat, own, other)[0]
    where = np.array([lane, pot, node, best.course.is_barren(own[lane], pot)], np.int64)
    made = picks[lane, pot, table.kind_of[node]].astype(np.int64)
    cost, place = np.empty(len(lane)), np.empty(len(lane), np.int64)
    kernel.costs(
        where, made, turn.places, turn.first_choice.astype(np.int64), worths, mixes, cost, place
    )
    given_away = cost * begun[lane] * often * (cost > _TIE)
    (at,) = (given_away > least).nonzero()
    lane = lane[at]
    found = {"seat": seat[lane], "score": own[lane], "opponent": other[lane], "pot": pot[at]}
    found |= {"node": node[at], "place": place[at]}
    rest = float(given_away[given_away <= least].sum())
    return mistakes_among(found, cost[at], begun[lane] * often[at], at >= 0), rest


def with_the_rest(columns: Columns, rest: float) -> Columns:
    if not rest:
        return columns
    last = {"better": "(all the smaller mistakes)", "cost": rest, "arises": 1.0, "given_away": rest}
    row = {
        name: np.array([last.get(name, "")], None if name in last else object) for name in columns
    }
    return joined([columns, row])
