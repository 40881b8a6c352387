"""Farkle and Zombie Dice at full size."""

import shutil
import subprocess
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import greedy_sim
from benchmarks.measure import Row, Skipped, one_core, run_command, timed
from greedy_sim.games.registry import find_game
from greedy_sim.kinds.race.rules import Race

_VALUES = {"farkle": 0.5369530318, "zombie-dice": 0.4687605347, "head start": 0.5040021883}


def _check(game: str, value: float) -> None:
    if abs(value - _VALUES[game]) > 1e-9:
        raise SystemExit(f"{game} is solved as {value:.10f}, not {_VALUES[game]}")


def _ours(game: str) -> None:
    _check(game, greedy_sim.solve(game).seat_scores[0])


def _farkle_in_c(program: Path) -> None:
    """It is given our own list of the turn's outcomes, so the positions are the same."""
    race: Race = find_game("farkle").rules
    turn = race.track.course.turn
    counts = race.track.course.target, turn.nodes, len(turn.node_of), len(turn.chances)
    columns = turn.first_choice, turn.first_edge, turn.only_banks * 1, turn.leads_to, turn.gains
    numbers = [*counts, *(n for column in (*columns, turn.chances) for n in column.tolist())]
    printed = subprocess.check_output(program, input=" ".join(map(str, numbers)), text=True)
    _check("farkle", float(printed))


def full_size() -> Iterator[Row]:
    if not shutil.which("gcc"):
        raise Skipped("gcc is not installed")
    greedy_sim.solve("farkle", target=100)  # Compiling is not timed.
    with tempfile.TemporaryDirectory() as folder, one_core():
        program, source = Path(folder, "farkle"), Path(__file__).with_name("farkle.c")
        subprocess.run(["gcc", "-O3", "-march=native", source, "-o", program], check=True)
        jobs = partial(_ours, "farkle"), partial(_farkle_in_c, program)
        (farkle, _), (in_c, _) = timed(*jobs, repeats=1)
    yield Row("solve Farkle, against C", in_c / farkle, f"{farkle:.1f} s against {in_c:.1f} s", 3)
    with one_core():
        [(zombie, _)] = timed(partial(_ours, "zombie-dice"), repeats=1)
    detail = f"{zombie:.1f} s against {farkle:.1f} s"
    yield Row("time to solve Zombie Dice, against Farkle", zombie / farkle, detail, at_most=10)
    _check("head start", greedy_sim.solve("farkle", head_start="0,200").seat_scores[0])
    megabytes = run_command("solve", "farkle")[1]
    yield Row(
        "memory to solve Farkle, against 1 GB", megabytes / 1024, f"{megabytes:.0f} MB", at_most=1
    )
