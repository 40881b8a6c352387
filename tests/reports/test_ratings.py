from itertools import permutations
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from greedy_sim import BadInput, ratings, report, tournament
from greedy_sim.reports.nash import evolution, nash_weights
from greedy_sim.reports.rating import rate
from greedy_sim.reports.rating_section import rating_section
from greedy_sim.tournaments.summaries import Matchup

CIRCLE = np.array([[0.5, 0.1, 0.9], [0.9, 0.5, 0.1], [0.1, 0.9, 0.5]])
WEAK = ["optimal", "hold-at:14", *(f"{name}=hold-at:3..6" for name in "abc")]


def among(scores, entrants):
    return scores[np.ix_(entrants, entrants)]


def rated(scores, games=0):
    """Made-up results for entrants a, b, c and so on."""
    labels = [*"abcdefgh"[: len(scores)]]
    rows = [
        Matchup("g", "", labels[a], labels[b], seat, "", games, 0, 0, 0, scores[a, b], 0, 1, 1, 0)
        for a, b in permutations(range(len(scores)), 2)
        for seat in ("first", "second")
    ]
    return rate("g", labels, rows, 2)


def said(result):
    return " ".join(rating_section(result, {k: k for k in result.labels}).sentences)


def test_a_duplicate_in_rock_paper_scissors_shifts_nothing():
    scores = among(CIRCLE, [0, 1, 2, 2])
    assert scores.mean(axis=1).round(9).tolist() == [0.6, 0.4, 0.5, 0.5]
    assert nash_weights(CIRCLE) == pytest.approx([1 / 3] * 3)
    assert nash_weights(scores) == pytest.approx([1 / 3, 1 / 3, 1 / 6, 1 / 6])
    assert rated(scores).nash_scores == pytest.approx([0.5] * 4)


def test_of_many_unbeaten_mixes_the_evenest_is_taken_whatever_the_copies():
    def scores(beats_b):  # a ties with b, and beats c by 10 points.
        return 0.5 + np.array([[0, 0, 0.1], [0, 0, -beats_b], [-0.1, beats_b, 0]])

    assert nash_weights(scores(0.05)) == pytest.approx([0.5, 0.5, 0], abs=1e-6)
    assert nash_weights(scores(0.3)) == pytest.approx([0.75, 0.25, 0], abs=1e-6)
    copied = nash_weights(among(scores(0.05), [0, 0, 0, 1, 2]))
    assert copied == pytest.approx([1 / 6] * 3 + [0.5, 0], abs=1e-6)


@pytest.mark.parametrize("seed", range(20))
def test_nobody_beats_the_mix_however_small_the_margins(seed):
    rng = np.random.default_rng(seed)
    upper = np.triu(rng.uniform(-0.5, 0.5, (15, 15)) * 10.0 ** rng.integers(-12, 1, (15, 15)), 1)
    weights = nash_weights(scores := 0.5 + upper - upper.T)
    assert weights.min() >= 0 and weights.sum() == pytest.approx(1)
    assert (scores @ weights).max() < 0.5 + 1e-6


def test_shares_grow_by_their_scores():
    shares = evolution(np.array([[0.5, 0.7], [0.3, 0.5]]))
    assert shares[1] == pytest.approx([0.6, 0.4]) and shares[-1] == pytest.approx([1, 0])


def test_the_report_says_when_ratings_cannot_be_trusted():
    close = np.array([[0.5, 0.51], [0.49, 0.5]])
    assert "unreliable" in said(rated(close, games=100))
    assert "unreliable" not in (steady := said(rated(close, games=100_000)))
    assert "No entrant beats a" in steady and "not settled" not in steady
    assert "unreliable" not in said(rated(among(close, [0, 0, 0, 1]), games=100_000))
    circling = said(rated(among(CIRCLE, [0, 1, 2, 2])))
    assert "not settled" in circling and "unreliable" not in circling


def test_a_weak_field_explains_itself(cli):
    ran = cli("tournament pig --exact --jobs 1 --out run -s " + " -s ".join(WEAK))
    standings = pd.read_csv("run/standings.csv", index_col="strategy")
    assert standings.place["hold-at:14"] == 1 < standings.place["optimal"]
    won = standings.pairings_won
    assert won[["optimal", "hold-at:14", "a/hold-at:3", "b/hold-at:4"]].tolist() == [13, 12, 0, 3]
    worst = standings.worst_score["hold-at:14"]
    assert round(worst, 2) == 0.39 and standings.worst_score["optimal"] == pytest.approx(1 - worst)
    sentence, page = f"hold-at:14 leads, yet scores only {worst:.1%} against optimal", report("run")
    assert sentence in ran.out and "pairings_won" in ran.out
    assert sentence in page.read_text("utf-8") and "Places go by" not in page.read_text("utf-8")
    table = ratings("run")
    pd.testing.assert_frame_equal(table, pd.read_csv("run/ratings.csv"))
    assert [*table] == ["game", "strategy", "nash_weight", "nash_score", "evolved_share", "elo"]
    table = table.set_index("strategy")
    assert table.nash_weight["optimal"] == table.evolved_share["optimal"] == 1
    assert table.nash_score["hold-at:14"] == pytest.approx(worst)


def test_places_can_go_by_pairings():
    results = tournament("pig", WEAK, exact=True, rank_by="pairings", jobs=1, out="r")
    assert results.standings.strategy[:2].tolist() == ["optimal", "hold-at:14"]
    assert results.standings.place[:6].tolist() == [1, 2, 3, 3, 3, 6]
    page = report("r").read_text("utf-8")
    assert "Places go by the number of pairings won" in page and "leads, yet" not in page
    assert "It wins 13 of its pairings, and hold-at:14 wins 12." in page
    with pytest.raises(BadInput, match="score or pairings"):
        tournament("coins", rank_by="luck")


def test_a_tie_wins_no_pairing_and_luck_is_no_upset(cli):
    twins = {"a": "hold-at:8", "b": "hold-at:8", "c": "hold-at:1"}
    rows = tournament("coins", twins, target=20, exact=True, rank_by="pairings", jobs=1).standings
    assert rows[["place", "pairings_won"]].values.tolist() == [[1, 1], [1, 1], [3, 0]]
    ran = cli("tournament coins --target 20 -s hold-at:8..14 --games 20 --seed 3 --jobs 1 --out r")
    assert pd.read_csv("r/standings.csv").worst_score[0] < 0.5 and "leads, yet" not in ran.out


@pytest.mark.parametrize(
    ("game", "options", "why"),
    [
        ("word-guess", {"strategies": ["random", "frequency"]}, "played alone"),
        ("coins", {"strategies": "hold-at:5..6", "against": "random"}, "meet every other"),
    ],
)
def test_runs_that_have_no_ratings(game, options, why):
    with pytest.raises(BadInput, match=why):
        ratings(tournament(game, games=10, seed=1, jobs=1, out="run", **options))
    assert why in report("run").read_text("utf-8") and not Path("run/ratings.csv").exists()


def test_three_seats_are_rated_two_at_a_time():
    field = ["hold-at:1", "hold-at:2", "hold-at:3", "hold-at:10"]
    table = ratings(tournament("coins", field, players=3, target=30, games=900, seed=1, jobs=1))
    assert table.set_index("strategy").nash_weight.idxmax() == "hold-at:10"
    assert table.nash_score.max() == 0.5
