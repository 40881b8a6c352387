"""The compiled kernel against its plain twin, and what numba may cost."""

import subprocess
import sys
from bisect import bisect
from itertools import count
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from greedy_sim.core import compiling
from greedy_sim.core.lottery import Lottery
from greedy_sim.core.seeds import generator
from support import load, play

WORD = 2**64 - 1


def split_mix(key, number):
    word = (key + number * 0x9E3779B97F4A7C15) & WORD
    word = ((word ^ word >> 30) * 0xBF58476D1CE4E5B9) & WORD
    word = ((word ^ word >> 27) * 0x94D049BB133111EB) & WORD
    return word ^ word >> 31


def plain_draws(lottery, rows, key, first=0):
    """A whole ticket for every draw, and a binary search."""
    spare, ends = lottery._spare_bits, lottery._ends.tolist()
    for n, row in enumerate(rows, first):
        byte = split_mix(key, n // 8) >> n % 8 * 8 & 255
        ticket = (row << 8 | byte) << spare | split_mix(key ^ WORD, n) >> 64 - spare
        yield lottery._values[bisect(ends, ticket)]


@given(st.integers(0, 10**6), st.sampled_from([np.int16, np.int32]), st.sampled_from([3, 5_003]))
def test_draws_are_those_of_the_plain_twin(seed, kind, count):
    rng = np.random.default_rng(seed)
    highest = np.iinfo(kind).max
    lottery = Lottery(rng.integers(highest, size=(7, 40)), rng.random((7, 40)) ** 9)
    rows, key = rng.integers(7, size=count).astype(kind), generator(seed).bit_generator.random_raw()
    assert lottery.draw(rows, generator(seed)).tolist() == [
        *plain_draws(lottery, rows.tolist(), key)
    ]


def plain_races(tables, games, key):  # noqa: RET503
    """A game's draws follow from its lane. Lanes close up once half of them are idle."""
    ends, course = [table.plans.ends for table in tables], tables[0].plans.course
    scores = [list(course.starting_scores) for _ in range(games)]
    lanes, turns = list(range(games)), {}
    for turn in count():
        if 2 * (games - len(turns)) <= len(lanes):
            lanes = [game for game in lanes if game not in turns]
        if not lanes:
            return [(turns[game], scores[game]) for game in range(games)]
        seat = turn % len(tables)
        rows, lottery = ends[seat].row_of(seat), ends[seat].lottery
        for lane, game in enumerate(lanes):
            if game not in turns:
                own = scores[game]
                leader = max(own[:seat] + own[seat + 1 :])
                row = int(rows[own[seat], min(leader, rows.shape[1] - 1)])
                [own[seat]] = plain_draws(lottery, [row], key, turn * 2_048 + lane)
                if course.is_over(own, seat):
                    turns[game] = turn + 1


@pytest.mark.parametrize("ending", ["first", "bank", "round", "chase"])
def test_races_are_those_of_the_plain_twin(ending):
    rules = {"target": 30, "players": 3, "ending": ending}
    tables = [load("pig", spec, **rules) for spec in ("hold-at:9", "keep-pace", "random")]
    board, key = play("pig", tables, 30, **rules), generator(0).bit_generator.random_raw()
    played = zip(board.rounds.tolist(), board.totals.T.tolist(), strict=True)
    assert list(played) == list(plain_races(tables, 30, key))


def test_it_runs_with_nowhere_to_write_a_cache(monkeypatch):
    monkeypatch.setattr("numba.core.caching.CacheImpl._locator_classes", [])
    assert compiling.compiled("i8(i8)")(lambda n: n + 1)(1) == 2


@pytest.mark.parametrize(
    "command", ["play pig", "play farkle", "tournament odd-even --games 4 --jobs 1"]
)
def test_some_commands_never_import_numba(command):
    code = f"import sys, greedy_sim.cli.main as m; m.run({command.split()})"
    code += "; assert 'numba' not in sys.modules"
    assert (
        subprocess.run([sys.executable, "-c", code], input=b"", capture_output=True).returncode == 0
    )


def test_no_stale_compiled_code_runs(write, monkeypatch):
    """numba's own cache would keep the old callee inside its caller."""
    start = "from greedy_sim.core.compiling import compiled\n@compiled('i8()')\n"
    write(
        "outer.py",
        f"from greedy_sim_inner import step\n{start}def twice():\n    return 2 * step()\n",
    )
    for number in 1, 30:
        write("greedy_sim_inner.py", f"{start}def step():\n    return {number}\n")
        command = [sys.executable, "-c", "import outer; print(outer.twice())"]
        assert int(subprocess.check_output(command)) == 2 * number
    assert list(Path("__pycache__").glob("outer.*.nbi"))
