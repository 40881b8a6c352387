"""How near `tune` comes to the best, and at what cost."""

from collections.abc import Iterator

import greedy_sim
from benchmarks.measure import Row

GRID = "keep-pace:base=6..23,pace=2..14,race=5..30"
PUBLISHED = 0.4953  # Neller and Presser's "keep pace and end race", against optimal Pig.


def against_the_full_grid() -> Iterator[Row]:
    found = greedy_sim.tune("coins", GRID, target=40)
    full = greedy_sim.tune("coins", GRID, target=40, evaluations=found.combinations)
    detail = f"{found.evaluations:,} against {full.evaluations:,} evaluations"
    share = found.evaluations / full.evaluations
    yield Row("tune's evaluations, against the full grid's", share, detail, at_most=0.1)
    short = 100 * (full.score - found.score)
    detail = f"{found.score:.4%} against {full.score:.4%}"
    yield Row(
        "tune's shortfall from the grid, against 0.05 points", short / 0.05, detail, at_most=1
    )


def against_the_published_rule() -> Iterator[Row]:
    found = greedy_sim.tune("pig", "keep-pace")
    detail = f"{found.score:.4%} against {PUBLISHED:.2%}, with {found.best}"
    yield Row("tune pig keep-pace, against the published rule", found.score / PUBLISHED, detail, 1)
