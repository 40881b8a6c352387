"""The numbers that Canvas puts in a file's name."""

import json
import warnings
from pathlib import Path

import pytest

from greedy_sim import tournament
from greedy_sim.entries.folder_options import FolderOptions
from greedy_sim.entries.specs import entries
from greedy_sim.games.registry import find_game
from support import hold_at, notebook

UUID = "3f2b8c1e-7a4d-4e9b-9c55-012345678901"


@pytest.fixture
def read(folder):
    def by_label(files):
        path = folder("class", files)
        found = entries(find_game("coins"), ("", path), folder_options=FolderOptions(None, True))
        return {entry.label: entry for entry in found}

    return by_label


def test_two_files_of_one_upload_are_two_strategies(read):
    found = read({"a_1_11_bot-1.py": hold_at(1), "a_1_12_bot-2.py": hold_at(2)})
    assert found["a"].reason.startswith("sent more than one strategy, bot-1.py and bot-2.py")


def test_a_file_is_not_taken_for_another_of_its_name(read):
    files = {
        "a_1_10_s.py": "open('n.txt'), open('n-1.txt')\n" + hold_at(1),
        "a_1_11_n-2.txt": "n",
        "a_1_12_n-1-1.txt": "n-1",
    }
    folder = read(files)["a"].source.folder
    assert [(folder.top / name).read_bytes() for name in ("n.txt", "n-1.txt")] == [b"n", b"n-1"]


@pytest.mark.parametrize(
    ("uploads", "expected"),
    [
        ("red_1_101_9001_s blue_1_102_9002_s red_2_103_9003_s", "red_1:101 blue_1:102 red_2:103"),
        ("red_1_101_9001_s red_1_101_9002_t red_2_103_9003_s", "red_1:101 red_2:103"),
        ("red_1_LATE_101_9001_s red_2_103_9003_s", "red_1:101 red_2:103"),
        ("red_1_101_9001_s a_7_9002_2026_s b_8_9003_s", "red_1:101 a:7 b:8"),
        ("a_7_9001_20231234_s b_8_9003_s", "a:7 b:8"),
        ("a_7_9001_1_s b_8_9002_1_s", "a:7 b:8"),
    ],
)
def test_a_teams_number_is_told_from_a_files(read, uploads, expected):
    with warnings.catch_warnings(action="error"):
        found = read({f"{name}.py": hold_at(1) for name in uploads.split()})
    assert {f"{label}:{e.student_id}" for label, e in found.items()} == set(expected.split())
    assert all(e.source and e.team == ("_" in label) for label, e in found.items())


@pytest.mark.parametrize(
    ("uploads", "labels"),
    [
        ("team_1_101_9001_s team_2_102_9002_s", {"team_1", "team_2"}),
        ("a_101_9001_20231234_s b_102_9002_20231235_s", {"a", "b"}),
    ],
)
def test_numbers_that_can_be_read_both_ways_are_warned_of(read, uploads, labels):
    with pytest.warns(UserWarning, match="can be read in two ways.* whose ID is 10"):
        assert set(read({f"{name}.py": hold_at(1) for name in uploads.split()})) == labels


def test_a_teams_text_box(read):
    found = read({"red_1_101_text.html": "", "b_102_9002_text.html": ""})
    assert {label: e.student_id for label, e in found.items()} == {"red_1": "101", "b": "102"}


def test_a_new_upload_of_the_same_code_is_no_change(folder):
    code = (
        "import os, limits\nN = limits.N + len(os.listdir())\n"
        "N += int(open('t-1.txt').read()) + int(open('t-2.txt').read())\n" + hold_at("N")
    )

    def rows(night, late, repeat):
        files = {
            "a_{}1_{}1_strategy{}.py": code,
            "a_{}1_{}2_limits{}.py": "N = 1",
            "a_{}1_{}3_t-1{}.txt": "1",
            "a_{}1_{}4_t-2{}.txt": "2",
            "b_{}2_{}5_work{}.ipynb": notebook("import IPython.display", hold_at(3)).replace(
                "Title", f"Night {night}"
            ),
        }
        sent = {name.format(late, night, repeat): text for name, text in files.items()}
        path, out = folder(f"night{night}", sent), f"run{night}"
        tournament("coins", path, by_student=True, target=12, games=10, seed=1, jobs=1, out=out)
        keys = "strategy", "source_hash", "refused", "files"
        stored = json.loads(Path(out, "run.json").read_text())["entrants"]
        return [{key: row[key] for key in keys} for row in stored]

    first = rows(1, "", "")
    assert [(row["strategy"], row["refused"]) for row in first] == [("a", ""), ("b", "")]
    assert {"entry:limits.py", "entry:t-1.txt", "entry:./"} <= set(first[0]["files"])
    assert rows(2, "", "-1") == first
    assert rows(3, "LATE_", f"-{UUID}") == first
