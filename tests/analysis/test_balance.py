import json
from pathlib import Path

import pandas as pd
import pytest

from greedy_sim import analyse, balance, solve, tournament
from greedy_sim.analysis.balancing import fairest_head_start
from greedy_sim.analysis.measuring import Referee
from greedy_sim.games.registry import open_game
from support import within_sampling_error


def test_each_row_agrees_with_the_exact_commands():
    table = balance("coins", target="10..20..10", coins=[2, 3])
    assert list(table.columns[:8]) == [
        *("rules", "target", "coins", "first_seat_score", "seat_spread", "mean_rounds"),
        *("skill", "method"),
    ]
    for row in table.itertuples():
        rules = {"target": row.target, "coins": row.coins}
        first, second = solve("coins", **rules).seat_scores
        assert (row.first_seat_score, row.seat_spread) == pytest.approx((first, first - second))
        assert row.mean_rounds == pytest.approx(analyse("coins", "optimal", **rules).mean_rounds)
        skill = analyse("coins", "optimal", against="random", **rules).score
        assert (row.skill, row.method) == (pytest.approx(skill), "exact")
    assert len(table) == 4 and table.attrs["fairest"] == "target=20 coins=2"


def test_the_fairest_head_start_is_found_and_may_be_a_range():
    level = balance("coins").attrs["fairest_head_start"]
    assert level["options"] == {"head_start": "0,3"}
    assert level["first_seat_score"] == pytest.approx(0.4999122442)
    table = balance("coins", head_start="0,0..4..2")
    assert list(table.head_start) == ["0,0", "0,2", "0,4"]
    assert table.attrs["fairest"].endswith("head_start=0,2")
    assert list(balance("coins", head_start=(0, 3)).head_start) == ["0,3"]


@pytest.mark.parametrize("level", [-30, -7, 0, 1, 12, 30])
def test_the_head_start_is_found_on_a_curve_with_level_ends(level):
    def first_seat(game):
        first, second = game.rules.starting_scores
        return min(max(0.501 + (level + first - second) ** 3 / 100, 0.1), 0.9)

    found = fairest_head_start(open_game("coins", {}), first_seat)
    lead = min(max(level, -19), 19)
    if lead == level:
        assert found["options"] == {"head_start": f"{max(-lead, 0)},{max(lead, 0)}"}
    else:
        assert found["first_seat_score"] == (0.9 if level > 0 else 0.1)


def test_more_seats_are_simulated():
    table = balance("coins", "hold-at:8", players="2..3", games=20_000, seed=1)
    three = table.iloc[1]
    assert list(table.method) == ["exact", "simulated"]
    assert within_sampling_error(three.first_seat_score * 20_000, 20_000, 0.4423268551)
    assert abs(three.seat_spread - (0.4423268551 - 0.2360306154)) < 2 * three.margin < 0.02
    assert balance("coins", "hold-at:8", players=3, games=30).attrs["fairest_head_start"] is None


def test_a_solitaire_is_fairest_at_even_chances():
    table = balance("word-guess", "candidates", lives=[1, 2, 6], seed=1)
    ranked = tournament("word-guess", "candidates", lives=2, jobs=1).standings
    assert table.first_seat_score[1] == pytest.approx(ranked.score[0])
    assert table.attrs["fairest"].endswith("lives=2")
    assert (table.seat_spread == 0).all() and (table.skill > 0.5).all()


def test_impossible_rules_are_skipped_and_counted(cli):
    ran = cli("balance odd-even --money 4..12..4 --max-bet 2,3 --out kept")
    assert ran.status == 0 and "Skipped 1 set of rules" in ran.out
    assert len(pd.read_csv("kept/balance.csv")) == 5
    assert Path("kept/balance.png").read_bytes().startswith(b"\x89PNG")
    assert "already" in cli("balance coins --out kept").err


def test_an_endless_game_has_no_length_in_json(cli, write):
    write("turns.py", "def bet(side, money):\n    return 1 + (side == 'odd' and money <= 8)\n")
    ran = cli("balance odd-even -s turns.py --money 8 --max-bet 2 --json")
    [row] = json.loads(ran.out)["rows"]
    assert (row["first_seat_score"], row["mean_rounds"]) == (0.5, None)


def test_an_interrupted_balance_prints_what_it_has(cli, monkeypatch):
    among_itself = Referee.among_itself

    def impatient(self, *arguments):
        if self.game.rules.target == 12:
            raise KeyboardInterrupt
        return among_itself(self, *arguments)

    monkeypatch.setattr(Referee, "among_itself", impatient)
    ran = cli("balance coins --target 10..20")
    assert ran.status == 130 and "target=11" in ran.out and "target=12" not in ran.out


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("coins --target 1..5000", "limit of 1,000"),
        ("coins --target 1..100 --coins 1..20", "limit of 1,000"),
        ("coins --head-start 0..99,0..99", "limit of 1,000"),
        ("coins --target 10-20", "mistyped"),
        ("coins --head-start 0,0...4", "mistyped"),
        ("coins --target 10..11..0.5", "whole number"),
        ("coins --target -3..0", "--target must be"),
        ("coins -s hold-at:3..4", "2 strategies"),
    ],
)
def test_bad_input_gets_one_sentence_and_writes_nothing(cli, line, words):
    ran = cli(f"balance {line} --out kept")
    assert ran.status == 2 and words in ran.err and ran.err.count("\n") == 1
    assert not ran.out and not Path("kept").exists()
