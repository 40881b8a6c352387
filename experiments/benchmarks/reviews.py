"""What follows an exact contest of 200 plain functions, no two alike: coins to 50."""

import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import greedy_sim
from benchmarks.measure import Row, timed


def after_a_contest() -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as folder:
        entries, out = Path(folder, "class"), Path(folder, "contest")
        entries.mkdir()
        for number in range(200):
            late, limit = divmod(number, 20)
            rule = f"pot >= {5 + limit} + {3 * (late > 0)} * (score >= {3 * late})"
            (entries / f"student{number:03}.py").write_text(
                f"def hold(score, pot):\n    return {rule}\n"
            )
        (contest, _), (feedback, _), (ratings, _) = timed(
            partial(greedy_sim.tournament, "coins", entries, target=50, exact=True, out=out),
            partial(greedy_sim.feedback, out),
            partial(greedy_sim.ratings, out),
            repeats=1,
        )
    for job, seconds, most in ("feedback", feedback, 3), ("ratings", ratings, 1):
        detail = f"{seconds:.1f} s against {contest:.1f} s"
        title = f"{job} for 200, against their exact contest"
        yield Row(title, seconds / contest, detail, at_most=most)
