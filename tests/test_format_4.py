"""Files that format 4 wrote. Every later release must open them, so they are never edited."""

import json
import shutil
from pathlib import Path

import pytest

import greedy_sim


@pytest.fixture(autouse=True)
def stored(empty_folder):
    shutil.copytree(Path(__file__).parent / "formats/4", ".", dirs_exist_ok=True)


def test_a_finished_folder_with_blank_scores_and_quoted_moves():
    results = greedy_sim.read_results("blank")
    assert results.standings.score.isna().tolist() == [False, True]
    assert greedy_sim.read_results("logged").moves.move.tolist() == ["2nd", "2nd", "park"]
    assert greedy_sim.report("blank").exists()


def test_a_series_goes_on_from_a_stored_night():
    options = {"target": 20, "games": 20, "after": "night", "out": "next"}
    assert greedy_sim.tournament("pig", "class", **options).standings.strategy.tolist()[0] == "b"
    assert json.loads(Path("next/run.json").read_text())["series"]["run"] == 2
    assert greedy_sim.feedback("night", marks="0:2").grades.points.tolist() == [2, 2]


@pytest.mark.filterwarnings("ignore:This run was begun")
def test_an_interrupted_run_is_finished(monkeypatch):
    # Whichever numpy and Python are installed will do.
    monkeypatch.setattr("greedy_sim.tournaments.record.mismatch", lambda _: "")
    assert greedy_sim.tournament(resume="interrupted").standings.games.tolist() == [20, 20]


def test_a_repeated_game_with_its_shares_its_log_and_a_persons_record():
    results = greedy_sim.read_results("repeated")
    assert results.move_shares.query("strategy == 'always:D' and move == 'D'").share.eq(1).all()
    assert results.moves.change.sum() == 2 * (12 + 4 + 7)
    assert greedy_sim.report("repeated").exists()
    assert greedy_sim.predict("throws.csv", "frequency").rounds[0] == 3


def test_policies_for_bankroll_and_the_dilemma():
    assert greedy_sim.analyse("bankroll", "bankroll.csv", money=2, goal=5, rounds=3).mistakes.empty
    assert greedy_sim.analyse("dilemma", "dilemma.csv", against="tit-for-tat", rounds=2).score == 8
