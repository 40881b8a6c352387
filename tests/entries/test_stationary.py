"""`--stationary`: the contest declares what we cannot see."""

import json
import re
from pathlib import Path

import pytest

from greedy_sim import analyse, check, solve, tournament
from greedy_sim.hosting import limits

MEMO = """
    import time
    memo = {}
    def hold(pot, score):
        if not memo:
            time.sleep(0.2)
        return memo.setdefault(pot, pot >= 9)
"""
GAME = """
    from dataclasses import dataclass
    from greedy_sim import LOSS, WIN, TurnGame

    @dataclass(frozen=True)
    class Toss(TurnGame):
        stationary: int = 1
        players = 1

        def start(self):
            return 0

        def moves(self, position):
            return ["toss"]

        def outcomes(self, position, move):
            return [(self.stationary, WIN), (1, LOSS)]
"""


def test_a_memo_is_out_for_time_unless_the_rule_is_declared(write, monkeypatch):
    monkeypatch.setattr(limits, "_GRACE", 0.6)
    reason = check("coins", write("f.py", MEMO)).reason[0]
    assert "--time-budget" in reason and "--stationary" in reason
    assert analyse("coins", "f.py", stationary=True).score == analyse("coins", "hold-at:9").score


@pytest.mark.parametrize(
    "code",
    [
        "import random\ndef hold():\n    return random.random() < 0.02\n",
        "calls = []\ndef hold(pot):\n    calls.append(1)\n    return len(calls) > 90\n",
    ],
)
def test_two_answers_to_one_question(write, code):
    reason = check("coins", write("f.py", code), stationary=True).reason[0]
    assert re.search("answered both '(flip' and 'hold|hold' and 'flip)' at .*--stationary", reason)


def test_two_answers_where_there_is_no_table(write):
    write("f.py", "import random\ndef hold(opponents):\n    return random.random() < 0.5\n")
    assert "answered both" in check("coins", "f.py", players=3, stationary=True).reason[0]


def test_a_games_own_field_keeps_the_name(cli, write):
    write("toss.py", GAME)
    write("f.py", "seen = []\ndef move():\n    seen.append(1)\n    return 'toss'\n")
    assert solve("toss.py", stationary=3).first_seat_win == 0.75
    assert analyse("toss.py", "f.py", stationary=3, our_stationary=True).score == 0.75
    ran = cli("analyse toss.py f.py --stationary 9 --our-stationary --json")
    assert json.loads(ran.out)["score"] == 0.9
    options = {"stationary": 3, "our_stationary": True, "exact": True, "jobs": 1, "out": "run"}
    assert tournament("toss.py", "f.py", **options).matchups.method[0] == "exact"
    command = json.loads(Path("run/run.json").read_text())["command"].removeprefix("greedy-sim")
    assert "75.00%" in cli(command, "--out", "again").out
