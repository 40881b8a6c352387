"""Looking for the highest point of a grid that is too large to try in full."""

import math
from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import combinations, product

import numpy as np

from greedy_sim.core.arrays import Floats

Point = tuple[int, ...]
"""A place in each parameter's range."""

_POPULATION = 6  # For each parameter.
_EVOLVING = 0.6  # The share of the evaluations that is spent before climbing.
_SAME = 11  # The decimal places in which two scores can really differ.


class _Spent(Exception):
    """There are no evaluations left."""


def search(
    score: Callable[[Point], float], shape: tuple[int, ...], start: Point, most: int
) -> bool:
    """Score at most `most` points, each once. The same scores always lead to the same points.

    Differential evolution finds the right hill, and a climb finds its top. False if the climb
    was cut short.
    """
    if math.prod(shape) <= most:
        for point in product(*map(range, shape)):
            score(point)
        return True
    scores: dict[Point, float] = {}

    def scored(point: Point, limit: float) -> float:
        if point not in scores:
            if len(scores) >= limit:
                raise _Spent
            scores[point] = score(point)
        return scores[point]

    with suppress(_Spent):
        _evolve(lambda point: scored(point, most * _EVOLVING), shape, start)
    with suppress(_Spent):
        _climb(
            lambda point: scored(point, most), shape, max(scores, key=lambda p: rank(p, scores[p]))
        )
        return True
    return False


def rank(point: Point, score: float) -> tuple[float, Point]:
    """Higher is better. A tie goes to the earlier values."""
    return round(score, _SAME), tuple(-place for place in point)


def _evolve(score: Callable[[Point], float], shape: tuple[int, ...], start: Point) -> None:
    from scipy.optimize import Bounds, differential_evolution

    def loss(places: Floats) -> float:
        return -score(tuple(round(place) for place in places.tolist()))

    # A Latin hypercube: every parameter's range is covered evenly.
    rng, count = np.random.default_rng(0), _POPULATION * max(len(shape), 2)
    spread = (np.arange(count)[:, None] + 0.5) * shape // count  # (member, parameter)
    population = np.vstack([start, rng.permuted(spread, axis=0)])
    for member in population:  # Here, as scipy would wrap an error in one of its own.
        loss(member)
    bounds = Bounds(0, np.subtract(shape, 1))
    whole = [True] * len(shape)
    differential_evolution(
        loss, bounds, init=population, integrality=whole, tol=0, maxiter=200, polish=False, seed=rng
    )


def _climb(score: Callable[[Point], float], shape: tuple[int, ...], top: Point) -> None:
    """Until no neighbour is better, and no stride along one range either."""
    while True:
        height = rank(top, score(top))
        higher = next((p for p in _moves(top, shape) if rank(p, score(p)) > height), None)
        if higher is None:
            return
        top = higher


def _moves(point: Point, shape: tuple[int, ...]) -> Iterator[Point]:
    axes = range(len(shape))
    # Long strides come first, to cross level ground and to leap the dips between peaks.
    strides = [1 << power for power in reversed(range(max(shape).bit_length()))]
    moves = [{axis: sign * stride} for stride in strides for axis in axes for sign in (-1, 1)]
    for pair in combinations(axes, 2):
        moves += [dict(zip(pair, signs, strict=True)) for signs in product((-1, 1), repeat=2)]
    for move in moves:
        moved = tuple(place + move.get(axis, 0) for axis, place in enumerate(point))
        if all(0 <= place < size for place, size in zip(moved, shape, strict=True)):
            yield moved
