"""Tournaments with more than two seats."""

from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from greedy_sim import read_results, report, tournament
from greedy_sim.tournaments import line_ups
from support import csv_bytes


@given(st.integers(3, 8), st.integers(0, 40), st.integers(8, 500))
def test_every_entrant_sits_in_each_seat_equally_often(seats, more, games):
    labels = [f"s{number}" for number in range(seats + more)]
    sampled, sat = line_ups.is_sampled(len(labels), seats), Counter()
    chosen = list(line_ups.line_ups(labels, seats, 1))
    assert len({frozenset(line_up) for line_up in chosen}) == len(chosen)
    for line_up in chosen:
        seatings = line_ups.seatings(line_up, games, 1, sampled)
        assert games <= sum(played for _, played in seatings) < games + seats
        for order, played in seatings:
            sat.update(dict.fromkeys(enumerate(order), played))
    assert len(sat) == seats * len(labels) and len(set(sat.values())) == 1


def test_a_sample_grows_with_the_entrants():
    sizes = [len([*line_ups.line_ups([*map(str, range(n))], 4, 1)]) for n in (100, 200)]
    assert sizes == [1200, 2400]


def test_the_files_of_three_seats(cli):
    field = "-s a=hold-at:10 -s b=hold-at:8 -s c=hold-at:5"
    ran = cli(f"tournament coins --players 3 {field} --games 600 --per-game --seed 1 --out run")
    results = read_results("run")
    assert "a fair share is 33.33%" in ran.out and "33.33%" in report("run").read_text("utf-8")
    rows = results.matchups.set_index(["strategy", "opponent", "seat"])
    games = results.games.query("first_strategy == 'a' and second_strategy == 'b'")
    assert len(rows) == 18 and set(rows.games) == {100} and set(games.third_strategy) == {"c"}
    assert rows.wins["b", "c | a", "second"] == (games.winner == "second").sum()
    assert rows.wins["c", "a | b", "third"] == (games.third_total >= 20).sum()
    assert results.standings.score.sum() == pytest.approx(1)
    assert results.standings.pairings_won.tolist() == [2, 1, 0]
    assert list(results.games)[-2:] == ["third_strategy", "third_total"]


def test_against_fills_the_other_seats_and_unfinished_games_are_split():
    results = tournament(
        "pig", "hold-at:20", against="random", players=4, games=40, max_rounds=1, target=999, jobs=1
    )
    mine = results.matchups.query("strategy == 'hold-at:20'")
    assert set(mine.opponent) == {"random | random | random"} and len(mine) == 4
    assert results.standings[["score", "games"]].values.tolist() == [[0.25, 40]]


def test_the_default_field_leaves_optimal_out():
    results = tournament("coins", players=3, games=3, jobs=1)
    assert "optimal" not in set(results.standings.strategy) and "optimal" in results.notes[0]


def test_a_sample_is_drawn_again_without_an_entry_that_fails(write):
    write(
        "late.py",
        "def hold(opponents):\n    assert set(opponents) != {13}\n    return True\n",
    )
    field, options = ["hold-at:1..13"], {"players": 4, "games": 200, "seed": 1, "per_game": True}
    results = tournament("coins", [*field, "late.py"], out="with", **options)
    tournament("coins", field, out="without", jobs=1, **options)
    assert "AssertionError" in results.entrants.reason.iloc[-1] and "sample" in results.notes[-1]
    assert '"refused": "late' not in (results.folder / "run.json").read_text()  # It fell in play.
    assert csv_bytes("with") | {"entrants.csv": b""} == csv_bytes("without") | {"entrants.csv": b""}


def test_intervals_allow_for_the_luck_of_the_sample():
    field = {f"twin{n}": "hold-at:12" for n in range(10)} | {
        f"weak{n}": "hold-at:1" for n in range(10)
    }
    standings = tournament("coins", field, players=3, games=3000, seed=1, jobs=1).standings
    twins = standings[standings.strategy.str.startswith("twin")]
    assert ((twins.ci_low < twins.score.mean()) & (twins.score.mean() < twins.ci_high)).sum() >= 9
    assert np.ptp(twins.score) > 0.02 and not twins.lead_is_clear[:-1].any()
