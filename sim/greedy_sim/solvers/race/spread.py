"""Positions of a race for a chart, and how a person reads its scores."""

from collections.abc import Collection

import numpy as np

from greedy_sim.core.arrays import Ints
from greedy_sim.solvers.race.course import Course

USUAL_AXES, SUMS = ("score", "pot"), (("score", 1, "pot"), ("opponent", -1, "score"))
_ON_AN_AXIS, _IN_PANELS = 100, 3


def spread(course: Course, axes: Collection[str], nodes: Ints) -> list[Ints]:
    """The seat, own score, other's score, pot and node. A fact off the axes has a few values."""

    def some(name: str, values: Ints) -> Ints:
        count = _ON_AN_AXIS if name in axes else _IN_PANELS
        return np.unique(values[np.arange(count) * len(values) // count] if len(values) else values)

    pots = np.flatnonzero(course.reached[1 : course.target, nodes].any(axis=1)) + 1
    # Small pots are the common ones, so none of them is left out.
    pots = pots[: 2 * _ON_AN_AXIS] if "pot" in axes else some("pot", pots[: -(-len(pots) // 3)])
    scores = (some(name, course.own_scores) for name in ("score", "opponent"))
    own, other, pot, node = np.reshape(np.meshgrid(*scores, pots, nodes), (4, -1))
    met = course.reached[pot, node] & (own + pot < course.ceiling) & ~course.is_barren(own, pot)
    return [one[met] for one in (0 * own, own, other, pot, node)]
