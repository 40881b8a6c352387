"""Exact answers, against OpenSpiel and against our own simulation."""

import tracemalloc
from collections.abc import Callable, Iterator
from functools import cache, partial

import greedy_sim
from benchmarks.measure import Row, need, one_core, ours, timed
from greedy_sim.games.coins.rules import ONE_DIE, TWO_DICE, Faces, race_of


def _solve(target: int, faces: tuple[Faces, int] = ONE_DIE) -> float:
    race_of.cache_clear()  # It keeps the solution.
    return greedy_sim.solve(greedy_sim.CoinsRules(target, *faces)).first_seat_win


@cache
def open_spiels_pig_to_20() -> tuple[float, float]:
    """The seconds that its value iteration takes, and the first seat's chance."""
    pig = need("pyspiel").load_game("pig", {"winscore": 20})
    solver = need("open_spiel.python.algorithms.value_iteration")

    def theirs() -> float:
        values = solver.value_iteration(pig, depth_limit=-1, threshold=1e-9, cyclic_game=True)
        return float(values[str(pig.new_initial_state())] + 1) / 2

    with one_core():
        return timed(theirs, repeats=1)[0]


def beside_open_spiel(title: str, solve: Callable[[], float], at_least: float) -> Row:
    their_time, their_value = open_spiels_pig_to_20()
    with one_core():
        [(my_time, my_value)] = timed(solve, repeats=5)
    values = f"values {my_value:.7f} and {their_value:.7f}"
    if abs(my_value - their_value) > 1e-6:
        raise SystemExit(f"The solvers disagree, with {values}")
    detail = f"{my_time:.3f} s against {their_time:.2f} s; {values}"
    return Row(title, their_time / my_time, detail, at_least)


def against_open_spiel() -> Iterator[Row]:
    yield beside_open_spiel("solve pig to 20, against OpenSpiel", partial(_solve, 20), 100)


def wipes() -> Iterator[Row]:
    with one_core():
        (one, _), (two, _) = timed(partial(_solve, 100), partial(_solve, 100, TWO_DICE), repeats=2)
    detail = f"{two:.2f} s against {one:.2f} s"
    yield Row("time to solve two-dice-pig, against pig", two / one, detail, at_most=30)


def against_simulation() -> Iterator[Row]:
    simulate = partial(ours, "pig", "hold-at:20", "hold-at:25", 10_000_000)
    field = partial(
        greedy_sim.tournament, "pig", ["hold-at:2..60", "scoring-turns:2..42"], seed=1, jobs=1
    )
    with one_core():
        (solving, _), (playing, _) = timed(partial(_solve, 100), simulate)
        detail = f"{solving:.2f} s against {playing:.2f} s"
        yield Row("solve pig to 100, against 10 million games", playing / solving, detail, 1)
        (exact, _), (simulated, _) = timed(partial(field, exact=True), field, repeats=1)
    detail = f"{exact / 4.95:.1f} ms against {simulated / 4.95:.1f} ms a pairing"
    yield Row("--exact, 100 entrants, against 100,000 games", simulated / exact, detail, 1)


def growth() -> Iterator[Row]:
    """Twice the target is eight times the positions."""
    with one_core():
        (small, _), (large, _) = timed(partial(_solve, 125), partial(_solve, 250), repeats=2)
    detail = f"{large:.2f} s against {small:.2f} s"
    yield Row("time to solve pig to 250, against 125", large / small, detail, at_most=8)
    peaks = []
    for target in 125, 250:
        tracemalloc.start()
        _solve(target)
        peaks.append(tracemalloc.get_traced_memory()[1] / 2**20)
        tracemalloc.stop()
    detail = f"{peaks[1]:.1f} MB against {peaks[0]:.1f} MB"
    yield Row("memory to solve pig to 250, against 125", peaks[1] / peaks[0], detail, at_most=8)
