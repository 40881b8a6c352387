"""Rules of thumb for Pig."""

from collections.abc import Callable, Iterator

import greedy_sim
from benchmarks.measure import Row, run_command, timed
from greedy_sim.games.coins.rules import race_of


def explaining() -> Iterator[Row]:
    def afresh(job: Callable[[str], object]) -> object:
        race_of.cache_clear()
        return job("pig")

    greedy_sim.explain("pig", target=20, lines=1)  # Importing and compiling are not timed.
    (mine, _), (base, _) = timed(
        lambda: afresh(greedy_sim.explain), lambda: afresh(greedy_sim.solve)
    )
    yield Row(
        "explain pig, against solve pig",
        mine / base,
        f"{mine:.2f} s against {base:.2f} s",
        at_most=30,
    )
    mine, base = (run_command(command, "pig")[0] for command in ("explain", "solve"))
    yield Row(
        "  the same as commands", mine / base, f"{mine:.1f} s against {base:.1f} s", at_most=30
    )
