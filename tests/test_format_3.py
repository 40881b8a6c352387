"""Files that format 3 wrote. Every later release must open them, so they are never edited."""

import shutil
from pathlib import Path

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
