"""An entry is disqualified only for what it did itself."""

import os
import sys
import threading
from pathlib import Path

import pytest

from greedy_sim import GreedySimError, check, tournament
from greedy_sim.hosting import limits, supervisor
from support import csv_bytes, hold_at, player

COSTLY_TO_COPY = {
    "memory": """
        table = None
        def hold(pot):
            global table
            table = table or [False] * 12 + [True] * 1_000_000
            return table[pot]
    """,
    "files": """
        calls = []
        try:
            log = open("debug.txt", "w")
        except OSError:
            log = None
        def hold(pot):
            calls.append(1)
            return pot >= (12 if log else 1)
    """,
    "threads": """
        from concurrent.futures import ThreadPoolExecutor
        pool = ThreadPoolExecutor(4)
        def hold(pot):
            return pool.submit(lambda: pot >= 12).result()
    """,
    "a helper that is imported late": """
        def hold(pot):
            import tally
            tally.calls += 1
            return pot >= (12 if tally.calls < 200 else 1)
    """,
}
SLOW_CLASS = """
    import time
    from greedy_sim import CoinsStrategy

    class Slow(CoinsStrategy):
        def hold(self, view):
            time.sleep(0.002 * len(view.games) * (view.opponent > 9).all())
            time.sleep(0.002 * len(view.games) * (view.flips[0] == 1) * (view.score == 0).all())
            return view.pot >= 5
"""


def verdict(spec, game="coins", **options):
    results = tournament(game, [spec, "random", "optimal"], seed=1, jobs=1, **options)
    return results.entrants.set_index("strategy").reason[spec]


@pytest.mark.parametrize("case", COSTLY_TO_COPY)
@pytest.mark.slow
def test_our_copies_use_up_nothing_of_an_entrys(write, case):
    write("tally.py", "calls = 0\n")
    results = tournament(
        "coins",
        write("f.py", COSTLY_TO_COPY[case]),
        against="hold-at:12",
        games=600,
        seed=1,
        jobs=1,
    )
    assert results.standings.score[0] == pytest.approx(0.5, abs=0.07)


@pytest.mark.slow
def test_a_classs_time_limit_does_not_depend_on_the_batch(write):
    write("f.py", SLOW_CLASS)
    assert verdict("f.py", games=800, target=6, time_limit=0.3) == ""


def test_a_class_that_loops_is_found_at_its_position(write):
    write(
        "f.py",
        SLOW_CLASS.split("time.sleep")[0]
        + "while (view.pot == 7).any(): pass\n            return 1",
    )
    reason = verdict("f.py", time_limit=0.2)
    assert "line 6: took longer" in reason and reason.endswith(
        "--time-limit), at score=0 opponent=0 pot=7"
    )


def test_waiting_for_a_processor_is_not_the_entrys_time(monkeypatch):
    ran, asleep = [0.01, 0.01, 0.03, 0.03, 0.03], [False, False, False, True, True]
    monkeypatch.setattr("greedy_sim.system.processor_seconds", lambda _: ran.pop(0))
    monkeypatch.setattr("greedy_sim.system.is_asleep", lambda _: asleep.pop(0))
    clock = supervisor._OwnTime(0)
    seconds = [clock.since_last(working) for working in (True, True, True, True, False)]
    assert seconds == pytest.approx([0.01, 0, 0.02, supervisor._TICK, 0])


@pytest.mark.skipif(sys.platform != "linux", reason="it crowds one core, as only Linux can")
def test_a_process_that_waits_for_a_processor_is_not_timed_out_but_a_sleeping_one_is(write):
    write(
        "held.py",
        """
        import os, subprocess, time
        if not hasattr(os, "waited"):
            os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})
            hogs = [subprocess.Popen(["sh", "-c", "while :; do :; done"]) for _ in range(7)]
            os.waited = time.process_time() + 0.12
            while time.process_time() < os.waited:
                pass
            for hog in hogs:
                hog.kill()
        def hold():
            return True
        """,
    )
    write("asleep.py", "import time\ntime.sleep(60)\n")
    assert check("coins", "held.py", time_limit=0.4).status[0] == "ok"
    assert "--time-limit" in check("coins", "asleep.py", time_limit=0.4).reason[0]


def test_a_process_that_is_killed_once_is_tried_again_with_the_same_result(write):
    flag = str(Path("kill").absolute())
    code = f"""
        import os
        def bet(history):
            if history[-3:] == [(1, 7)] * 3 and len(history) == 3 and os.path.exists({flag!r}):
                os.remove({flag!r})
                os.kill(os.getpid(), 9)
            return 1 + (len(history) > 2)
    """
    options = {"against": "fixed:7", "games": 20, "seed": 1, "jobs": 1}
    tournament("odd-even", write("f.py", code), out="calm", **options)
    Path(flag).touch()
    tournament("odd-even", "f.py", out="killed", **options)
    assert csv_bytes("calm") == csv_bytes("killed") and not os.path.exists(flag)


def test_a_process_that_dies_with_its_thread_is_started_again(write):
    from greedy_sim.core.match import Conditions, Deal
    from greedy_sim.core.playing import play_deal
    from greedy_sim.games.registry import find_game

    players = [player("coins", spec, False) for spec in (write("f.py", hold_at(8)), "random")]
    tallies = []

    def ten_games():
        tallies.append(play_deal(find_game("coins"), players, Deal(10), Conditions(), [1])[0].tally)

    (thread := threading.Thread(target=ten_games)).start()
    thread.join()
    ten_games()
    players[0].close()
    assert tallies[0] == tallies[1]


@pytest.mark.parametrize(
    ("code", "job"),
    [
        (
            "pot < 20",
            "tabulating it",
        ),
        (
            "pot < 20 + random.random()",
            "one pairing",
        ),
    ],
)
def test_an_entry_that_is_heading_past_its_budget_is_out_early(write, monkeypatch, code, job):
    monkeypatch.setattr(limits, "_GRACE", 0.6)
    write(
        "f.py",
        "import random, time\ndef roll(score, opponent, pot):\n    time.sleep(0.015)\n"
        f"    return {code}\n",
    )
    for reason in verdict("f.py", "pig"), check("pig", "f.py").reason[0]:
        assert f"{job} would take about" in reason and "--time-budget of 600 s" in reason
        assert 10 <= float(reason.split("one call takes ")[1].removesuffix(" ms")) < 40


def test_a_cache_that_fills_is_not_projected_from_its_first_calls():
    budget = limits.Budget(600, "tabulating it", 1_000_000, 0, 1)
    for calls, seconds in [(10, 1.0)] * 6 + [(50_000, 1.0)] * 6:
        budget.calls.add(calls, seconds)
        assert budget.verdict() == ""


def test_check_shows_prints_the_traceback_and_a_call_that_repeats_it(cli, write):
    write("sums.py", "def ratio(a, b):\n    return a / b\n")
    write(
        "f.py",
        """
        from sums import ratio
        def hold(pot, score):
            print("\\x1b[2Jpot", pot)
            return ratio(score, 30 - pot) > 1
        """,
    )
    assert cli("check coins f.py").status == 0
    ran = cli("check coins f.py --target 50")
    assert ran.status == 1 and "(target=50 coins=3)" in ran.out
    assert ran.out.splitlines()[2:7] == [
        "    f.py line 4, in hold: return ratio(score, 30 - pot) > 1",
        "    sums.py line 2, in ratio: return a / b",
        "    To repeat it, call hold(pot=30, score=0)",
        "  It printed:",
        "    | \\x1b[2Jpot 1",
    ]


def test_a_pool_that_cannot_import_the_entry_is_named_as_the_cause(write):
    code = """
        import multiprocessing
        def square(x):
            return x * x
        def hold(pot):
            with multiprocessing.get_context("spawn").Pool(1) as pool:
                return pot >= sum(pool.map(square, range(3)))
    """
    [reason] = check("coins", write("s.py", code), target=5, time_limit=1).reason
    assert reason.startswith("s.py line ") and "waiting for multiprocessing" in reason
    assert "endless loop" not in reason


def test_a_watchdog_that_fails_fails_the_run(write, monkeypatch):
    monkeypatch.setattr("greedy_sim.system.processor_seconds", lambda _: 1 / 0)
    with pytest.raises(GreedySimError, match=r"The timer of f\.py failed"):
        check("coins", write("f.py", "while True:\n    pass\n"))
