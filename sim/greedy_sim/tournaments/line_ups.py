"""Who meets whom, and in which seats. Every entrant sits in each seat equally often."""

import math
from collections.abc import Iterable, Sequence
from itertools import combinations, permutations

from greedy_sim.core.seeds import generator

LineUp = tuple[str, ...]
MEETINGS = 48
"""The line-ups of each entrant in a sample."""
COSTLY_MEETINGS, COSTLY_GAMES = 12, 100
"""The same in a costly game, and the usual games in each."""
_MOST_ORDERS = 24


def is_sampled(entrants: int, seats: int, meetings: int = MEETINGS) -> bool:
    """Pairs always all meet. Larger line-ups do until an entrant would be in far too many."""
    return seats > 2 and entrants > seats and math.comb(entrants - 1, seats - 1) > 3 * meetings


def line_ups(
    labels: Sequence[str], seats: int, seed: int, meetings: int = MEETINGS
) -> Iterable[LineUp]:
    """All of them, or a sample in which every entrant plays equally often.

    For a sample the entrants stand in a ring. A pattern of places is drawn and moved all the way
    round, which puts each entrant once in each of its places.
    """
    if not is_sampled(len(labels), seats, meetings):
        return combinations(labels, seats)
    rng, count = generator(seed, "line-ups"), len(labels)
    ring = [labels[number] for number in rng.permutation(count)]
    sample: dict[frozenset[str], LineUp] = {}
    while len(sample) * seats < meetings * count:
        pattern = rng.choice(count, seats, replace=False).tolist()
        moved = [tuple(ring[(place + step) % count] for place in pattern) for step in range(count)]
        new = {frozenset(line_up): line_up for line_up in moved}
        if len(new) == count and sample.keys().isdisjoint(new):
            sample |= new
    return sample.values()


def seatings(line_up: LineUp, games: int, seed: int, sampled: bool) -> list[tuple[LineUp, int]]:
    """Orders of the seats, with the games in each. Each order comes with all its rotations."""
    first, *rest = line_up
    seats = len(line_up)
    if seats <= 2:
        return [(line_up, games - games // seats * (seats - 1)), (line_up[::-1], games // 2)][
            :seats
        ]
    each = -(-games // seats)  # For each entrant in each seat.
    most = 1 if sampled or len(set(line_up)) < seats else min(_MOST_ORDERS // seats, each)
    rings = [line_up]
    if most > 1:
        rings = [(first, *order) for order in permutations(rest)]
        picked = generator(seed, line_up).permutation(len(rings))[:most]
        rings = [rings[number] for number in sorted(picked)]
    return [
        (ring[step:] + ring[:step], each // len(rings) + (number < each % len(rings)))
        for number, ring in enumerate(rings)
        for step in range(seats)
    ]
