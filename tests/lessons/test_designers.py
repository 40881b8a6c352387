import json
from pathlib import Path

import pandas as pd
import pytest

from greedy_sim import BadInput, report, solve, tournament
from lesson_games import Blackjack
from turn_games import one_choice


@pytest.mark.parametrize(
    ("game", "options"),
    [
        ("pig", {"target": 30}),
        ("pig", {"target": 30, "against": "hold-at:5"}),
        ("pig", {"target": 20, "ending": "round", "head_start": "0,3"}),
        ("two-dice-pig", {"target": 25, "ending": "chase"}),
        ("farkle", {"target": 500}),
        ("hog", {"target": 20}),
        ("shut-the-box", {"highest_tile": 5}),
        ("liars-dice", {"sides": 3}),
        ("odd-even", {}),
    ],
)
def test_the_lengths_add_up_to_one_and_to_the_mean(game, options):
    best = solve(game, **options)
    assert best.lengths.chance.sum() == pytest.approx(1, abs=1e-9)
    assert best.lengths.chance @ best.lengths.rounds == pytest.approx(best.mean_rounds, abs=1e-7)


def test_piglet_to_two_lasts_as_a_geometric_wait():
    lengths = solve("pig", coins=1, target=2).lengths
    assert lengths.chance[:9].tolist() == pytest.approx([0.25 * 0.75**n for n in range(9)])


def test_the_moves_that_are_never_best():
    assert solve(Blackjack()).never_best == ["walk out"]
    assert solve("coins", target=20).never_best == ["hold"]
    assert solve("coins", target=30).never_best == []
    assert "bank" in solve("farkle", target=150).never_best


def test_blackjack_is_drawn_as_its_chart(monkeypatch):
    seen = []
    monkeypatch.setattr("greedy_sim.lessons.charts.drawn", lambda *all: seen.extend(all) or b"png")
    solve(Blackjack(), out="out")
    (hard, soft), _, axes, *_ = seen
    assert (axes, hard.title, soft.title) == (("dealer", "total"), "soft = False", "soft = True")
    chart = dict(zip(zip(hard.down, hard.across, strict=True), hard.moves, strict=True))
    assert [chart[12, up] for up in (3, 4, 6, 7)] == ["hit", "stand", "stand", "hit"]


@pytest.mark.parametrize(
    "line",
    [
        "pig --target 30 --chart opponent,pot",
        "farkle --target 500 --chart dice,pot",
        "liars-dice --sides 3",
    ],
)
def test_the_files(cli, line):
    shown = json.loads(cli(f"solve {line} --out out --json").out)
    lengths = pd.read_csv("out/lengths.csv")
    assert lengths.rounds @ lengths.chance == pytest.approx(shown["mean_rounds"])
    assert all(Path("out", name).stat().st_size for name in ("policy.png", "lengths.png"))


def test_where_no_picture_fits_it_says_how_to_choose_one():
    with pytest.warns(UserWarning, match="--chart X,Y"):
        solve(one_choice([("a", 3), ("b", 1)]), out="out")
    for chart, cause in ("pot,pots", "did you mean pot"), ("pot", "two different"):
        with pytest.raises(BadInput, match=cause):
            solve("pig", target=20, chart=chart, out="other")
    assert not Path("other").exists()


def test_an_exact_report_has_no_intervals_and_names_a_file_once(cli, write):
    write("class/ann.py", "def hold(pot):\n    return 1 / 0\n")
    ran = cli("tournament pig --target 20 -s class -s hold-at:5..6 --exact --out run")
    page = report("run").read_text()
    assert "  ann.py: line 2: Zero" in ran.out and page.count("ann.py") == 1
    for talk in "interval", "Unfinished", ">Games", "is clear":
        assert talk not in page + ran.out
    tournament("pig", "hold-at:5..6", target=20, games=100, out="played")
    assert "95% interval" in report("played").read_text()


def test_panels_of_one_line_are_joined_so_that_none_is_left_out(write, monkeypatch):
    code = """
        from typing import NamedTuple
        from greedy_sim import Chance, Points, TurnGame

        class Hand(NamedTuple):
            total: int
            up: int
            pair: int

        class Pairs(TurnGame):
            players = 1
            def start(self):
                hands = (Hand(n, up, p) for n in range(20) for up in range(25) for p in {0, n})
                return Chance([(1, hand) for hand in hands])
            def moves(self, hand):
                return ["stand", "split"]
            def outcomes(self, hand, move):
                return [(1, Points(hand.pair if move == "split" else hand.up + 0.5))]
    """
    shown = []
    monkeypatch.setattr("greedy_sim.lessons.charts.drawn", lambda panels, *_: shown.extend(panels))
    solve(write("pairs.py", code), out="best", chart="up,total")
    assert [(one.title, len(one.moves)) for one in shown] == [
        ("pair = 0", 500),
        ("pair = 1 to 19", 475),
    ]
