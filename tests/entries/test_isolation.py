"""Tabulating, seeding, and playing each game as if it were the only one."""

from pathlib import Path

import pytest

from greedy_sim import check, tournament
from support import csv_bytes, hold_at, within_sampling_error

# Each holds on every second call of its game, however it keeps count.
COUNTERS = {
    "global": "n = 0\ndef hold():\n    global n\n    n += 1\n    return n % 2 == 0",
    "toggle": "on = [True]\ndef hold():\n    on[0] = not on[0]\n    return on[0]",
    "default": "def hold(seen=[]):\n    seen.append(1)\n    return len(seen) % 2 == 0",
    "attribute": "def hold():\n    hold.n += 1\n    return hold.n % 2 == 0\nhold.n = 0",
    "cycle": (
        "import itertools\nit = itertools.cycle([False, True])\ndef hold():\n    return next(it)"
    ),
    "generator": "it = (n % 2 for n in range(10**9))\ndef hold():\n    return next(it)",
    "helper": "import tally\ndef hold():\n    return tally.bump() % 2 == 0",
    "closure": (
        "def make(n=0):\n    def f():\n        nonlocal n\n        n += 1\n"
        "        return n % 2 == 0\n    return f\nhold = make()"
    ),
}
COUNTING_CLASS = """
    import numpy as np
    from greedy_sim import CoinsStrategy

    class Counting(CoinsStrategy):
        def start(self, rules, games):
            self.n = np.zeros(games, int)

        def hold(self, view):
            self.n[view.games] += 1
            return self.n[view.games] % 2 == 0
"""


def games_of(spec, game="coins", **options):
    return tournament(
        game, f"me={spec}", against="random", games=200, seed=1, per_game=True, jobs=1, **options
    ).games


COUNTED = {}


@pytest.mark.parametrize("style", COUNTERS)
def test_a_functions_state_belongs_to_one_game(write, style):
    if not COUNTED:
        COUNTED["games"] = games_of(write("c.py", COUNTING_CLASS))
    write("tally.py", "n = 0\ndef bump():\n    global n\n    n += 1\n    return n\n")
    assert games_of(write("f.py", COUNTERS[style])).equals(COUNTED["games"])


def test_state_that_shows_only_in_play_belongs_to_one_game_too(write):
    write("pure.py", "def bet(history):\n    return 1 + max(0, len(history) - 3) % 10\n")
    write(
        "counts.py",
        """
        n = 0
        def bet(history):
            global n
            n += len(history) > 3
            return 1 + n % 10
    """,
    )
    assert games_of("counts.py", "odd-even").equals(games_of("pure.py", "odd-even"))


def test_a_sweep_is_not_blamed_for_counting_past_a_games_length(write):
    write(
        "f.py",
        (
            "calls = []\ndef hold():\n    calls.append(1)\n"
            "    assert len(calls) < 150\n    return True\n"
        ),
    )
    assert check("coins", "f.py").status[0] == "ok"


def test_history_is_this_games_pairs(write):
    write(
        "f.py",
        """
        def bet(side, money, opponent_money, max_bet, history):
            gains = sum((a + b) * (1 if (a + b) % 2 == (side == "odd") else -1) for a, b in history)
            assert (money, opponent_money, max_bet) == (100 + gains, 100 - gains, 10)
            assert all(mine == 7 for mine, _ in history)
            history.clear()
            return 7
    """,
    )
    assert len(games_of("f.py", "odd-even")) == 200


@pytest.mark.parametrize(
    ("code", "speed"),
    [
        (
            (
                "import random\nrandom.seed(1)\nLIMITS = {0: 5}\ndef hold(pot, target):\n"
                "    return pot > LIMITS[0]"
            ),
            "tabulated",
        ),
        ("from functools import cache\n@cache\ndef hold(pot):\n    return pot > 5", "tabulated"),
        ("def hold(flips):\n    return flips > 2", "tabulated"),
        (
            "from random import random\ndef hold(pot):\n    return pot + random() * 0 > 5",
            "random numbers",
        ),
        (
            "def hold(pot):\n    import numpy\n    return pot > 5 + 0 * numpy.random.rand()",
            "random numbers",
        ),
        (
            "seen = set()\ndef hold(pot):\n    seen.add(pot)\n    return pot > 5",
            "its own variables",
        ),
        ("import os\ndef hold():\n    return os.urandom(1)[0] > 99", "random numbers"),
        (COUNTING_CLASS, "view.games"),
    ],
)
def test_only_a_stationary_entry_is_tabulated(write, code, speed):
    assert speed in check("coins", write("f.py", code)).speed[0]


def test_a_stationary_entry_is_loaded_once(write):
    write("f.py", f"open({str(Path('loads').absolute())!r}, 'a').write('x')\n" + hold_at(5))
    tournament("coins", ["f.py", "hold-at:1..9", "flips:2"], games=100, jobs=2)
    assert Path("loads").read_text() == "x"


@pytest.mark.slow
def test_entries_that_seed_and_draw_are_repeatable_and_affect_nobody(write):
    write(
        "dice.py",
        (
            "import random\nimport numpy as np\ndef hold():\n"
            "    return random.random() + np.random.rand() < 1\n"
        ),
    )
    write(
        "seeder.py",
        "import random\nrandom.seed(0)\ndef hold():\n    random.seed(1)\n    return True\n",
    )
    write("sets.py", "def hold(flips):\n    return flips > list({'a', 'b', 'c', 'd'}).index('a')\n")
    field = ["dice.py", "sets.py", "random", "hold-at:8"]
    for out, jobs in ("one", 1), ("two", 2):
        results = tournament("coins", field, games=2000, seed=1, jobs=jobs, out=out)
    assert csv_bytes("one") == csv_bytes("two")
    tournament("coins", [*field, "seeder.py"], games=2000, seed=1, jobs=1, out="more")
    assert set(csv_bytes("one")["matchups.csv"].split(b"\n")) < set(
        csv_bytes("more")["matchups.csv"].split(b"\n")
    )
    rows = results.matchups.query("strategy == 'dice.py' and opponent == 'random'")
    assert within_sampling_error(rows.wins.sum(), 2000, 0.5)


def test_check_shows_the_opening_and_warns(cli, write):
    ran = cli("check coins --target 30", write("good.py", hold_at(8)))
    assert (ran.status, ran.out) == (
        0,
        "good.py: ok\n  It will run tabulated.\n  At 0-0 it flips pots of 1-7, holds 8-29.\n"
        "Checked in coins (target=30 coins=3). Under other rules, check again.\n",
    )
    assert (
        "backwards"
        in cli("check coins", write("back.py", "def hold(pot):\n    return pot < 8\n")).out
    )
    clock = write(
        "clock.py",
        "import time\ndef bet(history):\n    return 1 + time.perf_counter_ns() % 9\n",
    )
    ran = cli("check odd-even", clock)
    assert ran.status == 0 and "does not repeat" in ran.out
    write("late.py", "def bet(history):\n    return 1 // (5 - len(history)) ** 2 + 1\n")
    ran = cli("check odd-even .")
    assert (
        ran.status == 1
        and "late.py line 2: ZeroDivisionError" in ran.out
        and "1 of 4 entries" in ran.out
    )


def test_check_warns_of_a_draw_at_load(write):
    write("once.py", "import random\nN = random.randint(2, 10**6) % 17\n" + hold_at("N"))
    assert "as it loads" in check("coins", "once.py").warnings[0]
    assert not check("coins", "hold-at:2").warnings[0]


@pytest.mark.slow
def test_check_warns_of_a_crawl(write):
    # About 5 s a pairing, in processor time: how long a short sleep lasts depends on the machine.
    write(
        "crawl.py",
        """
        import time
        def bet(history):
            end = time.process_time() + 3e-4
            while time.process_time() < end:
                pass
            return 1
        """,
    )
    slow, ample = (check("odd-even", "crawl.py", money=50, time_budget=s) for s in (24, 600))
    assert slow.status[0] == ample.status[0] == "ok"
    assert "It is slow" in slow.warnings[0] and "It is slow" not in ample.warnings[0]
