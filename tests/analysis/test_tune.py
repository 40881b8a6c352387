import json
from pathlib import Path

import pandas as pd
import pytest

from greedy_sim import BadInput, CoinsStrategy, analyse, tournament, tune
from greedy_sim.analysis.measuring import Referee
from greedy_sim.analysis.search import search
from greedy_sim.entries.catalogue import listings
from greedy_sim.entries.specs import entries
from greedy_sim.games.coins.game import _CoinsExact
from greedy_sim.games.registry import open_game
from greedy_strategies import HoldAt, KeepPace
from support import load


def test_a_small_grid_is_tried_in_full_and_agrees_with_a_tournament():
    tuned = tune("coins", "hold-at:8..20..3", against=["hold-at:9", "random"], target=30)
    ranked = [
        tournament("coins", "hold-at:8..20..3", against=one, target=30, exact=True, jobs=1)
        for one in ("hold-at:9", "random")
    ]
    scores = sum(one.standings.set_index("strategy").score for one in ranked) / 2
    assert tuned.trials.set_index("strategy").score.to_dict() == pytest.approx(scores.to_dict())
    assert (tuned.best, tuned.evaluations, tuned.cost) == (scores.idxmax(), 5, None)
    assert tuned.ci_low == tuned.score == tuned.ci_high


@pytest.mark.parametrize("peak", [(3, 17, 30), (19, 0, 12)])
def test_the_search_climbs_a_slanting_ridge_in_a_tenth_of_the_grid(peak):
    seen = {}

    def height(point):
        assert point not in seen
        x, y, z = (place - top for place, top in zip(point, peak, strict=True))
        seen[point] = 0.5 - (2 * (x - y) ** 2 + (x + y) ** 2 + z**2) / 1e4
        return seen[point]

    search(height, (20, 20, 40), (10, 10, 20), 300)
    assert max(seen, key=seen.get) == peak and len(seen) <= 300


def test_a_search_keeps_to_the_listed_values_and_its_limit_and_crosses_level_ground():
    tuned = tune("coins", "hold-at:1..3001..2", target=30, evaluations=120)
    assert tuned.evaluations <= 120 and (tuned.trials.n % 2 == 1).all()
    assert tuned.best == tune("coins", "hold-at:1..31..2", target=30).best and not tuned.notes
    hurried = tune("coins", "hold-at:1..3001..2", evaluations=3)
    assert hurried.evaluations == 3 and "--evaluations" in hurried.notes[0]


def test_keep_pace_has_the_published_constants_and_looks_on_both_sides_of_them():
    rules = open_game("pig", {}).rules
    tables = [load("pig", spec) for spec in ("keep-pace", "keep-pace:21,8,29", "keep-pace:race=28")]
    assert tables[0].behaviour() == tables[1].behaviour() != tables[2].behaviour()
    assert KeepPace.ranges_to_tune(rules)["base"] == "13..29..1"
    assert "Hold at 21" in KeepPace().in_words(rules) and "has 71" in KeepPace().in_words(rules)
    assert entries(open_game("pig", {}), ("", KeepPace()))[0].label == "keep-pace"


@pytest.mark.parametrize(
    ("name", "rules"),
    [
        ("coins", {"target": 2}),
        ("coins", {"target": 12, "faces": "wipe:1,1:1,900:1"}),
        ("odd-even", {"money": 9, "max_bet": 2}),
    ],
)
def test_the_built_in_ranges_suit_the_rules(name, rules):
    named = listings(open_game(name, rules))
    tunable = [one for one in named if one.parameters and hasattr(one.maker, "ranges_to_tune")]
    assert len(tunable) >= 4
    for listing in tunable:
        tuned = tune(name, listing.name, against="random", evaluations=4, games=20, seed=1, **rules)
        assert tuned.evaluations >= 2 and not tuned.skipped


def test_a_simulated_interval_covers_the_exact_score(monkeypatch):
    spec, terms = "hold-at:10..11", {"against": "hold-at:8", "games": 400}
    exact = tune("coins", spec, **terms).trials.set_index("strategy").score

    def no_solver(self):
        raise BadInput("There is no solver.")

    monkeypatch.setattr(_CoinsExact, "solver", no_solver)
    runs = [tune("coins", spec, seed=seed, **terms) for seed in range(20)]
    assert {(run.method, run.games) for run in runs} == {("simulated", 400)}
    assert sum(run.ci_low <= exact[run.best] <= run.ci_high for run in runs) >= 17
    assert sum(run.score != run.trials.score[0] for run in runs) >= 17


def test_games_go_to_the_promising_candidates_and_a_seed_repeats_them():
    first, again = (
        tune("coins", "hold-at:1..16", against="hold-at:8", players=3, games=3000, seed=1)
        for _ in range(2)
    )
    games = first.trials.set_index("n").games
    assert first.parameters["n"] in range(9, 13) and games[first.parameters["n"]] > 4 * games[1]
    pd.testing.assert_frame_equal(first.trials, again.trials)


def test_a_solitaire_needs_no_opponent_and_counts_no_word_twice():
    words = ["bat", "cat", "hat", "mat", "dog", "dig", "dug", "pen"]
    tuned = tune("word-guess", "lookahead", words=words, lives=2, seed=1)
    assert tuned.against == () and set(tuned.trials.games) == {tuned.games} == {8}


def test_python_objects_take_their_ranges_as_a_dict():
    def hold(pot, limit=1):
        return pot >= limit

    class Careful(CoinsStrategy):
        def __init__(self, limit):
            self.limit = limit

        def hold(self, view):
            return view.pot >= self.limit

    expected = tune("coins", HoldAt, ranges={"n": [5, 10, 15]}).score
    for strategy, values in (hold, "5..15..5"), (Careful, range(5, 16, 5)):
        assert tune("coins", strategy, ranges={"limit": values}).score == expected
    for ranges in {"limit": []}, {"limit": range(10**30)}, {"limt": "1..3"}, "1..3":
        with pytest.raises(BadInput):
            tune("coins", hold, ranges=ranges)


def test_a_file_is_tuned_and_what_fails_is_skipped_and_counted(cli, write):
    write("=a.py", "def wary(pot, score, games=1):\n    return pot >= 30 / games - score\n")
    ran = cli("tune coins =a.py:wary:0..3 --target 30 --json --out kept")
    found, trials = json.loads(ran.out), pd.read_csv("kept/trials.csv")
    assert (found["evaluations"], found["skipped"]) == (3, 1)
    assert "ZeroDivisionError" in found["notes"][0]
    assert found["score"] == pytest.approx(analyse("coins", found["best"], target=30).score)
    assert found["cost"] == pytest.approx(0.5 - found["score"])
    assert trials.strategy[0] == "./" + found["best"]
    assert trials.games_value[0] == found["parameters"]["games"]
    assert Path("kept/trials.png").read_bytes().startswith(b"\x89PNG")
    assert "already" in cli("tune coins hold-at --out kept").err


def test_an_opponent_that_fails_is_blamed_for_it(cli, write):
    write("b.py", "def bet(history):\n    return 1 if len(history) < 3 else 0\n")
    ran = cli("tune odd-even fixed --against b.py --games 10")
    assert ran.status == 2 and "The opponent b.py cannot play" in ran.err


def test_solve_points_to_a_command_that_gives_a_rule_of_thumb(cli):
    command = cli("solve pig --target 12 --against hold-at:5").out.partition("run: greedy-sim ")[2]
    assert command == "tune pig keep-pace --target 12 --against hold-at:5\n"
    assert "Rule:" in cli(command, "--evaluations", 5).out


def test_an_interrupted_tune_prints_what_it_has(cli, monkeypatch):
    against, calls = Referee.against, iter(range(3))

    def impatient(*arguments):
        if next(calls, None) is None:
            raise KeyboardInterrupt
        return against(*arguments)

    monkeypatch.setattr(Referee, "against", impatient)
    ran = cli("tune coins hold-at:1..20 --out kept")
    assert ran.status == 130 and "Best:   hold-at:3" in ran.out and "interruption" in ran.out
    assert len(pd.read_csv("kept/trials.csv")) == 3


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("coins hold-at:8", "no range to tune"),
        ("coins never-hold", "no parameters"),
        ("coins hold-at:9..5", "backwards"),
        ("coins hold-at:1..99999999999999999999999", "limit of 10,000"),
        ("coins hold-at:-3..0", "No candidate"),
        ("coins hold-at --evaluations 0", "--evaluations"),
        ("coins hold-at --games 0", "--games"),
        ("coins hold-at --players 3", "--against"),
        ("word-guess lookahead --against random", "alone"),
    ],
)
def test_bad_input_gets_one_sentence_and_writes_nothing(cli, line, words):
    ran = cli(f"tune {line} --out kept")
    assert ran.status == 2 and words in ran.err and ran.err.count("\n") == 1
    assert not ran.out and not Path("kept").exists()
