"""An entry is a table only when that is safe, and is asked only about the facts that it names."""

from pathlib import Path

import pytest

from greedy_sim import analyse, check, tournament
from support import csv_bytes, within_sampling_error

RARELY = """
{top}
def hold(score, opponent, pot):
    if (score, opponent, pot) == (3, 17, 4):
        return {answer}
    return pot >= 12
"""
NOT_TABLES = {
    "numpy's generator": ("import numpy as np", "np.random.default_rng().random() < 1e-9"),
    "its own generator": ("import random", "random.Random().random() < 1e-9"),
    "a kept generator": ("import random\nr = random.Random(1)", "r.random() < 1e-9"),
    "the system's": ("import random", "random.SystemRandom().random() < 1e-9"),
    "secrets": ("from secrets import randbelow", "randbelow(10**9) == 0"),
    "uuid": ("import uuid", "uuid.uuid4().int == 0"),
    "the clock": ("from time import time", "time() < 0"),
    "the date": ("import datetime", "datetime.datetime.now().year < 0"),
    "a file": ("open('n.txt', 'w').close()", "open('n.txt').read() == 'x'"),
    "a private name": ("__seen = []", "bool(__seen.append(1))"),
    "a dunder": ("__seen__ = []", "bool(__seen__.append(1))"),
    "globals()": ("", "bool(globals().update(n=1))"),
    "a class": ("class Seen:\n    __all__ = []", "bool(Seen.__all__.append(1))"),
    "another module": ("import math\nmath.seen = []", "bool(math.seen.append(1))"),
    "an iterator": ("from itertools import chain, repeat\nit = chain(repeat(0))", "next(it)"),
    "a generator": ("it = (0 for _ in iter(int, 1))", "next(it)"),
    "a hash": ("import hashlib\nh = hashlib.md5()", "bool(h.update(b'x'))"),
    "a cached list": (
        "import functools\n@functools.cache\ndef seen():\n    return []",
        "bool(seen().append(1))",
    ),
    "a draw at load": ("import random\nN = random.random()", "N < 1e-9"),
}
TABLES = {
    "sleeping": ("import time", "bool(time.sleep(0.001))"),
    "a closed file": ("with open('x.txt', 'w') as f:\n    pass", "f is None"),
    "a log": (
        "import logging\nlogging.basicConfig()",
        "bool(logging.getLogger().isEnabledFor(0) and 0)",
    ),
    "a pattern": ("import re\nDIGITS = re.compile('[0-9]+')", "not DIGITS.match('1')"),
    "a test left in": ("import random\nwins = sum(random.random() for _ in range(9))", "False"),
    "a timer left in": ("import time\nbegan = time.time()", "False"),
    "a seeded draw": ("import random\nrandom.seed(1)\nN = random.random()", "N < 1e-9"),
    "a cached table": (
        "import functools\n@functools.lru_cache(9)\ndef table():\n    return [False]",
        "table()[0]",
    ),
    "a dataclass": (
        "import dataclasses, enum\nclass Way(enum.Enum):\n    BOLD = 0\n"
        "@dataclasses.dataclass\nclass Plan:\n    way: Way\n"
        "    @property\n    def holds(self):\n        return self.way.value\nplan = Plan(Way.BOLD)",
        "plan.holds",
    ),
    "an array": ("import numpy as np\nlimits = np.zeros(3)", "limits[1] > np.sqrt(2)"),
}


@pytest.mark.parametrize("case", [*NOT_TABLES, *TABLES])
def test_chance_or_memory_in_one_rare_position(write, case):
    top, answer = (NOT_TABLES | TABLES)[case]
    [row] = check("coins", write("f.py", RARELY.format(top=top, answer=answer))).itertuples()
    assert (row.reason, row.speed == "tabulated") == ("", case in TABLES), row.speed


@pytest.mark.parametrize(
    "draw",
    ["np.random.default_rng().random()", "random.Random().random()", "secrets.randbelow(10) / 10"],
)
def test_a_generator_without_a_seed_is_seeded_from_the_run_and_every_game_draws(write, draw):
    write(
        "f.py",
        f"""
        import random, secrets
        import numpy as np
        def bet(history):
            return 10 if len(history) == 30 and {draw} < 0.1 else 1
        """,
    )
    options = {"games": 1000, "max_rounds": 31, "per_game": True, "seed": 1, "money": 200}
    for out in "one", "two":
        results = tournament("odd-even", ["f.py", "fixed"], out=out, **options)
    assert csv_bytes("one") == csv_bytes("two") and "not repeat" not in str(results.notes)
    assert within_sampling_error((results.games.first_total != 138).sum(), 1000, 0.1)


def test_the_results_say_what_does_not_repeat(write):
    write(
        "g.py",
        "import time\ndef bet(history):\n"
        "    return 1 + (len(history) > 1200 and time.time() < 0)\n",
    )
    results = tournament(
        "odd-even", ["g.py", "fixed"], games=2, money=5000, max_rounds=1300, jobs=1
    )
    said = "In odd-even, g.py does not repeat under the same seed, because it reads the clock."
    assert results.notes[0] == said


def test_a_draw_at_load_is_made_again_for_each_game(write):
    write("f.py", "import random\nN = random.choice([1, 2])\ndef bet():\n    return N\n")
    games = tournament(
        "odd-even", ["f.py", "fixed"], games=400, per_game=True, seed=1, jobs=1
    ).games
    assert within_sampling_error((games.winner == "odd").sum(), 400, 0.5)
    assert games.groupby("first_strategy").winner.nunique().tolist() == [2, 2]


@pytest.mark.parametrize(
    ("facts", "asked"), [("pot", 99 - 1), ("flips", 49), ("", 1), ("score, target", 97)]
)
def test_a_function_is_asked_twice_about_the_facts_that_it_names(write, facts, asked):
    calls = Path("calls").absolute()
    write(
        "f.py",
        f"log = open({str(calls)!r}, 'a', 1)\ndef hold({facts}):\n    return log.write('\\n')\n",
    )
    tournament("pig", ["f.py", "random"], games=2, jobs=1)
    assert len(calls.read_text()) == 2 * asked


def test_a_function_of_flips_is_exact(write):
    write("f.py", "def roll(flips, score, opponent, pot):\n    return flips < 5\n")
    mine, built_in = (analyse("coins", spec, against="hold-at:8") for spec in ("f.py", "flips:5"))
    assert mine.seat_scores == pytest.approx((0.6004616996, 0.4344147022), abs=1e-9)
    assert mine.mistakes.given_away.sum() == pytest.approx(built_in.mistakes.given_away.sum())


def test_hold_at_is_a_table_at_a_target_of_1000():
    assert check("coins", "hold-at:12", target=1000).speed[0] == "tabulated"


def test_code_that_is_called_move_by_move_plays_fewer_games_unless_told(write):
    write("f.py", "import random\ndef hold():\n    return random.random() < 0.2\n")
    results = tournament("coins", ["f.py", "hold-at:8..9"], jobs=1)
    assert results.standings.set_index("strategy").games["f.py"] == 8_000
    assert results.matchups.games.max() == 50_000 and "4,000 games rather" in results.notes[0]
    results = tournament("coins", ["f.py", "hold-at:8"], games=5_000, jobs=1)
    assert set(results.standings.games) == {5_000} and not results.notes
