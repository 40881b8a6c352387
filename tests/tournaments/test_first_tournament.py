"""What the bare command shows must stand up to a careful reader."""

import html
from pathlib import Path

import pandas as pd
import pytest

from greedy_sim import report, tournament
from greedy_sim.tournaments.summaries import Matchup, pairings_won, records


def test_one_strategy_under_three_names_ties_and_the_answer_is_said(cli):
    ran = cli("tournament coins --games 4000 --seed 1 --out run")
    assert "hold-at:20, never-hold and optimal behave identically, so they tie." in ran.out
    assert "perfect play never holds. `--target 50` is a harder game." in ran.out
    page, twins = html.unescape(report("run").read_text()), ["hold-at:20", "never-hold", "optimal"]
    for file, column in ("standings", "place"), ("standings", "score"), ("ratings", "nash_weight"):
        assert pd.read_csv(f"run/{file}.csv", index_col="strategy")[column][twins].nunique() == 1
    assert "hold-at:20's" in page and "at the edge of what was tried" in page


def test_a_best_value_inside_the_range_is_not_marked_nor_is_holding_said_to_be_useless(cli):
    ran = cli("tournament coins --target 50 -s hold-at:4..28..8 -s never-hold -s optimal --out run")
    assert "never holds" not in ran.out and "at the edge" not in report("run").read_text()


def test_twins_among_the_opponents_do_not_narrow_an_interval():
    def width(twins):
        field = {"mine": "hold-at:8"} | {f"twin{n}": "hold-at:12" for n in range(twins)}
        mine = tournament("coins", field, games=1000, seed=1).standings.query("strategy == 'mine'")
        return (mine.ci_high - mine.ci_low).item()

    assert width(9) == pytest.approx(width(1))


@pytest.mark.parametrize(
    "wins, games, won", [(50_060, 100_000, 0), (50_400, 100_000, 1), (0, 0, 1)]
)
def test_a_simulated_pairing_counts_only_when_it_is_clearly_won(wins, games, won):
    def row(mine, theirs, seat, wins, score):
        counts = games // 2, wins // 2, (games - wins) // 2, 0
        return Matchup("", "", mine, theirs, seat, "", *counts, score, 0, 1, 1, 0)

    score = wins / games if games else 0.5006
    sides = ("a", "b", wins, score), ("b", "a", games - wins, 1 - score)
    shares = records([row(a, b, seat, *rest) for a, b, *rest in sides for seat in "12"], 2)
    assert (pairings_won(shares, "a", ["b"]), pairings_won(shares, "b", ["a"])) == (won, 0)


def test_odd_even_says_why_optimal_trails_and_why_games_do_not_end(cli):
    ran = cli(
        "tournament odd-even -s optimal -s markov -s fixed -s proportional --games 200",
        *["--seed", "1", "--out", "run"],
    )
    assert "optimal is in place 2. Nothing beats it, but it does not exploit" in ran.out
    assert "back and forth for ever" in ran.out
    report("run")
    assert "In the hatched cells some games were unfinished." in Path("run/report.html").read_text()
