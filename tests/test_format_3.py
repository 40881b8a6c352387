"""Files that format 3 wrote. Every later release must open them, so they are never edited."""

import shutil
from pathlib import Path

import pandas as pd
import pytest

import greedy_sim


@pytest.fixture(autouse=True)
def stored(empty_folder):
    shutil.copytree(Path(__file__).parent / "formats/3", ".", dirs_exist_ok=True)


def test_a_finished_folder_for_points():
    results = greedy_sim.read_results("points")
    assert results.standings.scoring.tolist() == ["fewest points"] * 2 and len(results.games) == 12
    means = results.games.groupby("first_strategy").first_total.mean()
    assert means[results.standings.strategy].tolist() == pytest.approx(
        results.standings.score.tolist()
    )
    assert "fewer are better" in greedy_sim.report("points").read_text(encoding="utf-8")


def test_policies():
    box = greedy_sim.analyse("shut-the-box", "box-policy.csv", highest_tile=4)
    assert box.score == pytest.approx(
        greedy_sim.solve("shut-the-box", highest_tile=4).seat_scores[0]
    )
    farkle = greedy_sim.analyse("farkle", "farkle-policy.csv", target=200, ending="chase")
    assert farkle.worst_case_score == pytest.approx(0.5)


def test_a_series_goes_on_from_a_stored_night(monkeypatch):
    monkeypatch.chdir("series")
    greedy_sim.tournament("pig", "class", target=30, games=200, after="night2", out="night3")
    history = pd.read_csv("night3/history.csv")
    assert history[history.strategy == "ada.py"].score.tolist()[:2] == [0.3325, 0.545]
    assert history.run.tolist() == [1] * 3 + [2] * 3 + [3] * 3


@pytest.mark.filterwarnings("ignore:This run was begun")
def test_a_stored_night_is_marked(monkeypatch):
    monkeypatch.chdir("series")
    assert greedy_sim.feedback("night2", marks="0:2").grades.points.notna().all()
