"""A marking scheme: the points for reaching each score."""

import math
from collections.abc import Mapping
from itertools import pairwise
from typing import TYPE_CHECKING, Any, NamedTuple

from greedy_sim.core.scoring import Scoring
from greedy_sim.errors import BadInput, quote
from greedy_sim.files.sheets import number

if TYPE_CHECKING:
    from greedy_sim.tournaments.summaries import Standing

Scheme = str | Mapping[float, float]
_SAME = 1e-9  # An exact score is only known so well.


class Mark(NamedTuple):
    points: float | None = None
    marked_score: float | None = None
    near_a_step: bool = False
    """Whether other luck could have given other points."""
    marked_method: str = ""


class Marks:
    def __init__(self, given: Scheme, scoring: Scoring) -> None:
        self._sign, steps = scoring.sign, _steps(given)
        if scoring is Scoring.FEWEST and steps[0][0] < steps[-1][0]:  # Either end may come first.
            steps.reverse()
        for score, points in steps:
            if not scoring.in_points and not 0 <= score <= 1:
                raise BadInput(
                    f"--marks has the score {score:g}, but a share of wins is from 0 to 1, "
                    "as in 0.45 or 45%."
                )
            if points < 0:
                raise BadInput(f"--marks gives {points:g} points; none may be below 0.")
        for (worse, fewer), (better, more) in pairwise(steps):
            if self._sign * (better - worse) <= 0 or more < fewer:
                raise BadInput(
                    f"--marks is out of order at {worse:g}:{fewer:g},{better:g}:{more:g}; each "
                    "step needs a better score than the one before, for no fewer points."
                )
        self._steps, self.most = steps, steps[-1][1]

    def points(self, score: float) -> float:
        reached = (points for step, points in self._steps if self._sign * (score - step) >= -_SAME)
        return max(reached, default=0.0)

    def mark(self, row: "Standing | None", has_failed: bool) -> Mark:
        """An entry that fails gets 0, and one that could not be measured gets no mark."""
        if has_failed:
            return Mark(0.0)
        if not row or math.isnan(row.score):
            return Mark()
        is_in_doubt = self.points(row.ci_low) != self.points(row.ci_high)
        return Mark(self.points(row.score), row.score, is_in_doubt, row.method)


def _steps(given: Any) -> list[tuple[float, float]]:
    try:
        pairs = (
            given.items()
            if isinstance(given, Mapping)
            else (one.split(":") for one in given.strip(" ,").split(","))
        )
        if steps := [(number(str(score)), number(str(points))) for score, points in pairs]:
            return steps
    except (AttributeError, ValueError):
        pass
    raise BadInput(
        f"--marks takes SCORE:POINTS steps, such as 0:2,0.45:6,0.48:10, not {quote(given)}."
    )


def spelled(points: float) -> str:
    return f"{points:.10g}"
