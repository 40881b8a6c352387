"""Where a table for a race comes to choose, and which moves are ever the best."""

import numpy as np

from greedy_sim.core.arrays import Bools, Floats, Ints
from greedy_sim.solvers.race.mistakes import turns_begun
from greedy_sim.solvers.race.plans import Best, Plans, batches
from greedy_sim.solvers.thinning import thinned

_MOST_TURNS, _CELLS = 3_000, 60_000_000
_TIE = 1e-11


def situations(best: Best, table: Plans, opponent: Plans) -> tuple[list[Ints], Floats]:
    """The seat, own score, other's score, pot and node of each; and how often it arises."""
    begun, course = turns_begun(best, table, opponent), best.course
    most = min(_MOST_TURNS, max(100, _CELLS // (course.ceiling * len(course.turn.node_of))))
    some, times = thinned(begun.ravel(), most)
    turns, weights, parts = np.array(np.unravel_index(some, begun.shape)), begun.flat[some], []
    for batch in batches(course, len(some)):
        lane, pot, node, often, _ = table.visits(*turns[:, batch])
        parts.append([*turns[:, batch][:, lane], pot, node, often * (weights * times)[batch][lane]])
    *where, arises = map(np.concatenate, zip(*parts, strict=True))
    return where, arises


def ever_best(best: Best, move_of: Ints) -> Bools:
    """By move, from each choice's move. One that is never offered counts as best."""
    course, turn = best.course, best.course.turn
    grid = np.meshgrid(range(2 - best.ignores_seat), course.own_scores, course.others_scores)
    turns = np.reshape(grid, (3, -1))
    turns = turns[:, (turns[2] < course.target) | course.has_last_turn(1)]
    turns = np.random.default_rng(0).permutation(turns, axis=1)  # To meet every move early.
    found, offered = np.zeros((2, move_of.max() + 1), bool)
    pots = np.arange(course.ceiling)
    for batch in batches(course, turns.shape[1]):
        seat, own, other = turns[:, batch]
        worths = best.worths(seat, own, other)[0][:, :-1]
        for node in np.unique(turn.node_of[~found[move_of]]):
            choices = slice(*turn.first_choice[node : node + 2])
            met = course.reached[: len(pots), node] & (own[:, None] + pots < course.ceiling)
            withheld = course.is_barren(own[:, None], pots)[met, None] & turn.only_banks[choices]
            values = np.where(withheld, -np.inf, worths[:, :, choices][met])
            top = values.max(axis=1, keepdims=True)
            found[move_of[choices]] |= (values >= top - _TIE * abs(top)).any(axis=0)
            offered[move_of[choices]] |= ~withheld.all(axis=0)
        if found.all():
            break
    return np.asarray(found | ~offered)
