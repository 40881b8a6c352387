"""Files that format 2 wrote. Every later release must open them, so they are never edited."""

import shutil
from pathlib import Path

import pytest

import greedy_sim


@pytest.fixture(autouse=True)
def stored(empty_folder):
    shutil.copytree(Path(__file__).parent / "formats/2", ".", dirs_exist_ok=True)


def test_a_finished_folder_of_three_seats():
    results = greedy_sim.read_results("finished")
    assert results.standings[["strategy", "wins", "draws"]].values.tolist() == [
        ["counting.py", 3, 0],
        ["hold-at:2", 3, 0],
        ["careful.py", 0, 0],
    ]
    assert (len(results.matchups), len(results.games), len(results.moves)) == (18, 6, 39)
    assert results.moves.strategy[0] == "counting.py" and results.moves.change.isna().all()
    assert "careful.py" in greedy_sim.report("finished").read_text(encoding="utf-8")


def test_a_folder_whose_game_file_has_gone():
    Path("climb.py").unlink()
    assert greedy_sim.read_results("own-game").standings.wins.tolist() == [16, 4]
    assert "climb" in greedy_sim.report("own-game").read_text(encoding="utf-8")


@pytest.mark.filterwarnings("ignore:This run was begun")
def test_an_interrupted_folder(monkeypatch):
    # This release resumes its own folders only under the libraries that began them.
    monkeypatch.setattr("greedy_sim.tournaments.record.mismatch", lambda _: "")
    resumed = greedy_sim.tournament(resume="interrupted", jobs=1)
    assert resumed.standings.games.tolist() == [20, 20] and len(resumed.games) == 20


def test_policies():
    climb = greedy_sim.analyse("climb.py", "climb-policy.csv", target=4)
    assert climb.worst_case_score == pytest.approx(0.5)
    dice = greedy_sim.analyse("two-dice-pig", "two-dice-policy.csv", target=5, head_start=(0, 1))
    assert dice.worst_case_score == pytest.approx(0.5)
