"""`--stationary`: the contest declares what we cannot see."""

import re

import pytest

from greedy_sim import analyse, check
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


def test_a_field_with_the_name_of_one_of_our_options_is_refused(cli, write):
    ran = cli("solve", write("toss.py", GAME))
    assert ran.status == 2 and "own --stationary; rename the field" in ran.err
