"""Course exports, read as students."""

import io
import json
import shlex
import shutil
import warnings
import zipfile
from pathlib import Path

import pandas as pd
import pytest

from greedy_sim import BadInput, check, read_results, tournament
from greedy_sim.entries.folder_options import FolderOptions
from greedy_sim.entries.specs import entries
from greedy_sim.games.registry import find_game
from support import csv_bytes, hold_at

QUICK = {"target": 12, "games": 100, "seed": 1, "jobs": 1}
CANVAS = {
    "studenta_101_9001_strategy.py": hold_at(3),
    "studenta_101_9007_writeup.pdf": "%PDF",
    "studentb_LATE_102_10002_strategy-1.py": hold_at(4),
    "studentc_103_9003_strategy.py": "from limits import LIMIT\n" + hold_at("LIMIT"),
    "studentc_103_9004_limits-1.py": "LIMIT = 5\n",
    "studentc_104_9005_strategy.py": "N = int(open('n-1.txt').read())\n" + hold_at("N"),
    "studentc_104_9006_n-1.txt": "6",
    "studentc_104_9008_n-2.txt": "1",
    "nan_105_9009_strategy": hold_at(7),
    "studente_LATE_106_9010_essay.docx": "",
    "studentf_107_text.html": "<p>def&nbsp;hold(pot):</p>",
}


def students(path, **options):
    """Each label's code, or the reason why it has none."""
    found = entries(
        find_game("coins"), ("", path), folder_options=FolderOptions(by_student=True, **options)
    )
    assert len({entry.label for entry in found}) == len(found)
    return {e.label: e.reason or e.source.text for e in found}


def test_a_canvas_export_plays_as_its_built_in_twins(folder):
    results = tournament("coins", folder("class", CANVAS), by_student=True, out="run", **QUICK)
    labels = ["studenta", "studentb", "studentc (103)", "studentc (104)", "nan (105)"]
    twins = {label: f"hold-at:{limit}" for limit, label in enumerate(labels, 3)}
    assert results.matchups.equals(tournament("coins", twins, **QUICK).matchups)
    rows = pd.read_csv("run/entrants.csv").set_index("strategy")
    assert list(rows.columns) == ["game", "status", "reason", "file", "late"]
    assert rows.file["studentb"] == "studentb_LATE_102_10002_strategy-1.py"
    assert rows.index[rows.late].tolist() == ["studentb", "studente"]
    assert rows.index[rows.status != "ok"].tolist() == ["studente", "studentf"]
    assert "essay.docx is not a .py file" in rows.reason["studente"]
    assert "pasted the code" in rows.reason["studentf"]


def test_canvas_with_anonymous_grading_and_a_zip(export):
    Path("download/export").mkdir(parents=True)
    with zipfile.ZipFile("download/export/anon_Zy9Xw_12_work-1.zip", "w") as inner:
        inner.writestr("work/bot.py", hold_at(2))
    found = students(export({"LATE_anon_aB3dE_11_my_bot.py": hold_at(1), "brief.pdf": ""}))
    assert found == {"anon_aB3dE": hold_at(1), "anon_Zy9Xw": hold_at(2)}


@pytest.mark.parametrize("joint", ["_/", "/", "_"])
def test_moodle(export, joint):
    files = {
        f"Student One_11_assignsubmission_file{joint}strategy.py": hold_at(1),
        f"Student One_11_assignsubmission_onlinetext{joint}onlinetext.html": "<p>Here.</p>",
        f"Participant_12_assignsubmission_file{joint}strategy.py": hold_at(2),
        f"Participant_13_assignsubmission_onlinetext{joint}onlinetext.html": "<p>Sorry.</p>",
    }
    assert students(export(files)) == {
        "Student One": hold_at(1),
        "Participant (12)": hold_at(2),
        "Participant (13)": "sent no .py file; hand in the strategy as a .py file",
    }


def test_a_class_of_one(export):
    files = {"Student One_11_assignsubmission_file/strategy.py": hold_at(1)}
    assert students(export(files)) == {"Student One": hold_at(1)}


def test_blackboard(export):
    first, second = "attempt_2026-03-01-10-00-00", "attempt_2026-03-02-09-00-00"
    files = {
        f"Lab_3_s_1_{first}.txt": "Name: Student 1 (s_1)\n",
        f"Lab_3_s_1_{first}_old.py": hold_at(9),
        f"Lab_3_s_1_{second}.txt": "Name: Student 1 (s_1)\n\nFiles:\n"
        f"\tOriginal filename: aid.py\n\tFilename: Lab_3_s_1_{second}_aid(1).py\n",
        f"Lab_3_s_1_{second}_new.py": "import aid\n" + hold_at(1),
        f"Lab_3_s_1_{second}_aid(1).py": "",
        f"Lab_3_t2_{first}_strategy.py": hold_at(2),
        f"Lab_3_t3_{first}.txt": "Name: Student (Three) (t3)\n<p>def hold(pot):</p>",
    }
    path = export(files)
    assert students(path) == {
        "Student 1": "import aid\n" + hold_at(1),
        "t2": hold_at(2),
        "Student (Three)": "pasted the code into a text box; hand it in as a .py file",
    }
    found = entries(find_game("coins"), ("", path), folder_options=FolderOptions(by_student=True))
    assert [e.source.folder.paths_in("") for e in found if e.label == "Student 1"] == [
        ["aid.py", "new.py"]
    ]


METADATA = """
---
submission_1:
  :submitters:
  - :name: !binary |-
      U3R1ZGVudCDDiQ==
  :created_at: 2026-03-01 10:00:00.000000000 Z
  :results: !ruby/hash:ActiveSupport::HashWithIndifferentAccess
    output: ok
submission_2:
  :submitters:
  - {":name": Student B, ":sid": '007'}
submission_3:
  :submitters:
  - :name: Student B
    :sid: 008
submission_4:
  :submitters:
  - :name: Student C
  - :name: Student D
    :sid: '009'
"""


def test_gradescope(export):
    files = {f"submission_{n}/strategy.py": hold_at(n) for n in (1, 2, 4, 5)}
    assert students(export(files | {"submission_metadata.yml": METADATA})) == {
        "Student É": hold_at(1),
        "Student B (007)": hold_at(2),
        "Student B (008)": "sent no .py file; hand in the strategy as a .py file",
        "Student C and Student D": hold_at(4),
        "5": hold_at(5),
    }


def test_gradescope_with_a_mark_between_submissions(folder):
    record = "submission_{0}:\n  :submitters:\n  - :name: S{0}\n  :output: |+\n    ...\n\n...\n"
    files = {f"submission_{n}/strategy.py": hold_at(n) for n in (1, 2)}
    folder("class", files | {"submission_metadata.yml": record.format(1) + record.format(2)})
    assert students("class") == {"S1": hold_at(1), "S2": hold_at(2)}


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        (["a_LATE_101_9001_s.py", "b_102_text.html"], {"a": ("101", False), "b": ("102", False)}),
        (["anon_aB3_11_s.py"], {"anon_aB3": (None, False)}),
        (
            ["One_11_assignsubmission_file/s.py", "Default group_assignsubmission_file/s.py"],
            {"One": ("11", False), "Default group": (None, True)},
        ),
        (
            ["submission_5/s.py", "submission_metadata.yml"],
            {
                "5": (None, False),
                "Student É": (None, False),
                "Student B (007)": ("007", False),
                "Student B (008)": ("008", False),
                "Student C and Student D": ("009", True),
            },
        ),
        (["7/s.py", "8.py"], {"7": (None, False), "8": (None, False)}),
    ],
)
def test_students_numbers_and_teams(folder, files, expected):
    folder("class", {name: METADATA if "yml" in name else hold_at(2) for name in files})
    found = entries(find_game("coins"), ("", "class"), folder_options=FolderOptions(None, True))
    assert {e.label: (e.student_id, e.team) for e in found} == expected


@pytest.mark.parametrize("text", ["", "a: [", "- 1", "submission_1: 2"])
def test_damaged_metadata_is_refused(folder, text):
    folder("class", {"submission_1/s.py": hold_at(1), "submission_metadata.yml": text})
    with pytest.raises(BadInput, match="export it again"):
        students("class")


def repositories():
    shared = {
        "README.md": "Edit strategy.py",
        "example_bot.py": hold_at(9),
        "tests/test_strategy.py": "from strategy import hold\n",
    }
    files = {f"lab-1-{who}/{n}": text for who in ("a-x", "b", "c") for n, text in shared.items()}
    return files | {"lab-1-a-x/strategy.py": hold_at(1), "lab-1-b/strategy.py": hold_at(2)}


def test_github_classroom(export):
    path = export(repositories(), "lab-1-submissions")
    chosen = students(path, pattern="Strategy.py")
    assert chosen.pop("c").startswith("sent no file that matches Strategy.py, only README.md")
    assert chosen == {"a-x": hold_at(1), "b": hold_at(2)}
    with pytest.warns(UserWarning, match="example_bot.py, so it is taken for starter code"):
        assert students(path)["b"] == hold_at(2)


def test_a_pattern_without_students(folder):
    folder("class", repositories() | {"lab-1-b/lib/aid.py": ""})
    found = entries(
        find_game("coins"),
        ("", "class"),
        folder_options=FolderOptions("strat*.py", by_student=False),
    )
    assert [e.label for e in found] == ["lab-1-a-x/strategy.py", "lab-1-b/strategy.py", "lab-1-c/"]
    with pytest.raises(BadInput, match=r"No file in class matches --entry bot\.py"):
        check("coins", "class", entry="bot.py")


def test_a_plain_folder_for_each_student(export):
    files = {
        "student-1/src/bot.py": hold_at(1),
        "student-1/copy of bot.py": hold_at(1),
        "student-1/docs/essay.pdf": "",
        "student-1/try.py": "import greedy_sim\ngreedy_sim.check('coins', 'src/bot.py')\n",
        "student-1.pdf": "",
        "student-2/one.py": hold_at(2),
        "student-2/two.py": hold_at(3) + "oops(",
        "student-3/work.ipynb": "{}",
        "=student.py": hold_at(4),
    }
    assert students(export(files)) == {
        "student-1": hold_at(1),
        "student-2": "sent more than one strategy, one.py and two.py; "
        "keep one, or an instructor can choose with --entry",
        "student-3": "work.ipynb is JSON, but has no list of cells as a notebook does; "
        "download it again from Jupyter or Colab as .ipynb",
        "./=student": hold_at(4),
    }


def test_a_choice_between_strategies_is_never_silent(folder):
    classes = "import greedy_sim\nclass A(greedy_sim.CoinsStrategy):\n    hold = lambda s, v: 1\n"
    files = {"a/base.py": hold_at(1), "a/top.py": "import base\n" + hold_at(2)}
    folder("class", files | {"b/s.py": classes + "class B(A):\n    pass\n"})
    with pytest.warns(UserWarning, match="a plays top.py, with base.py taken for a helper"):
        rows = check("coins", "class", by_student=True, target=5)
    assert rows.reason.tolist() == ["", "s.py has more than one strategy, A and B; keep one"]


def test_only_a_recognised_export_is_read_by_student_unasked(folder):
    def labels(path, by_student=None):
        options = FolderOptions(by_student=by_student)
        return [entry.label for entry in entries(find_game("coins"), ("", path), Path(), options)]

    assert labels(folder("canvas", CANVAS)) == labels("canvas", True)
    assert "studenta_101_9001_strategy.py" in labels("canvas", False)
    files = {
        "team-a/s.py": hold_at(1),
        "team-b/s.py": hold_at(2),
        "bot_2026_11_final.py": hold_at(3),
    }
    assert set(labels(folder("plain", files))) == set(files)


def test_the_options_hold_for_a_resume_and_in_the_command(cli, folder, monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    files = {name: text for name, text in CANVAS.items() if name[7] in "abe"}
    shutil.make_archive("class", "zip", folder("class", files))
    options = {"by_student": True, "entry": "strategy.py", "zip_encoding": "gbk", **QUICK}
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr("greedy_sim.tournaments.run.write_results", interrupt)
        tournament("coins", "class.zip", out="run", **options)
    assert "leave out --entry" in cli("tournament --resume run --entry x.py").err
    assert cli("tournament --resume run --jobs 1").status == 0
    assert read_results("run").entrants.late.tolist() == [False, True, True]
    command = json.loads(Path("run/run.json").read_text())["command"]
    assert "--entry strategy.py --by-student --zip-encoding gbk" in command
    assert cli("", *shlex.split(command)[1:], "--out", "again", "--jobs", 1).status == 0
    assert csv_bytes("again") == csv_bytes("run")


def test_labels_that_pandas_would_merge_are_warned_of():
    with pytest.warns(UserWarning, match="007 and 7 as one value"):
        results = tournament("coins", {"007": "hold-at:3", "7": "hold-at:4"}, **QUICK)
    assert results.entrants.strategy.tolist() == ["007", "7"]
    assert pd.read_csv(io.StringIO(results.entrants.to_csv())).strategy.tolist() == [7, 7]
    with warnings.catch_warnings(action="error"):
        tournament("coins", {"007": "hold-at:3", "8": "hold-at:4"}, **QUICK)
