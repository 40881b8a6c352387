import json
import re
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest

from greedy_sim import BadInput, analyse, check, feedback, tournament
from greedy_sim.classroom.gradebooks import Gradebook, Marked
from greedy_sim.classroom.marks import Marks
from greedy_sim.core.scoring import Scoring
from support import ROOT, hold_at, needs_posix

CANVAS = (
    "Student,ID,SIS User ID,Section,Essay (71),Contest (72),Current Score\n"
    "    Points Possible,,,,20.00,10.00,(read only)\n"
    '"Één, A",101,00451,"=1+1",18.00,,90.00\n'
    '"B, ""Bo""",102,00452,"two\nlines",15.00,3.00,75.00\n'
    '"D, Di",104,00454,S,12.00,7.50,60.00\n'
)
MOODLE = (
    'ID,"Vollständiger Name",ID-Nummer,Status,Bewertung,Bestwertung,"Zuletzt geändert"\n'
    'Teilnehmer/in11,"Student One",007,Abgegeben,"10,00","10,00",-\n'
    'Teilnehmer/in12,"Student Two",008,Abgegeben,"10,00","10,00",-\n'
)
MOODY = "import random\ndef hold(pot):\n    return pot >= random.choice([19, 20])\n"


def test_a_step_is_reached_by_its_score_or_a_better_one():
    most = Marks("0.1:2, 45%:6,0.48:10", Scoring.WINS)
    assert [*map(most.points, [0.05, 0.1, 0.45 - 1e-12, 0.479, 1])] == [0, 2, 6, 6, 10]
    for scheme in "20:2,12:6", "12:6,20:2", {20: 2, 12: 6}:
        assert [*map(Marks(scheme, Scoring.FEWEST).points, [21, 20, 12.5, 12, 0])] == [
            0,
            2,
            2,
            6,
            6,
        ]


@pytest.mark.parametrize(
    ("scheme", "cause"),
    [
        ("0.5:9,0.4:5", "order"),
        ("0.4:9,0.5:5", "order"),
        ("45:6", "45%"),
        ("a", "SCORE"),
        ("", "SCORE"),
    ],
)
def test_bad_marks(scheme, cause):
    with pytest.raises(BadInput, match=cause):
        Marks(scheme, Scoring.WINS)


def test_a_contest_is_marked_into_the_gradebook(write):
    write("class/a_101_1_strategy.py", hold_at(20))
    write("class/b_102_2_strategy.py", "def hold(pot):\n    pass\n")
    write("class/c_103_3_strategy.py", MOODY)
    write("class/e_105_4_strategy.py", hold_at(2))
    write("book.csv", CANVAS)
    tournament("pig", "class", target=20, by_student=True, games=400, seed=1, out="run")
    given = feedback("run", marks="0:2,0.4999:9.5", gradebook="book.csv", assignment="contest")
    grades = pd.read_csv("run/feedback/grades.csv")
    assert grades.student_id.tolist() == [101, 102, 103, 105]
    assert grades.points[[0, 1, 3]].tolist() == [9.5, 0, 2]
    assert grades.near_a_step.tolist() == [False, False, True, False]
    filled = CANVAS.replace("18.00,,", "18.00,9.5,").replace("15.00,3.00", "15.00,0")
    assert Path("run/feedback/gradebook.csv").read_bytes() == filled.encode()
    assert all(
        one in " ".join(given.notes) for one in ("D, Di (104)", "c (103); e (105)", "team's")
    )
    again = feedback("run", marks="0.6:1", against="hold-at:2")
    against, page = again.grades, Path("run/feedback/a.html").read_text(encoding="utf-8")
    assert "gradebook.csv is from an earlier marking" in " ".join(again.notes)
    assert "out of 1." in page and f"{against.marked_score[0]:.2%} against hold-at:2." in page
    assert against.marked_score[0] == pytest.approx(
        analyse("pig", "hold-at:20", against="hold-at:2", target=20).score
    )
    with pytest.raises(BadInput, match="own download"):
        feedback("run", marks="0:1", gradebook="run/feedback/gradebook.csv")
    with pytest.raises(BadInput, match="not the same"):
        feedback("run", marks="0:1", gradebook=write("moodle.csv", MOODLE))


def test_a_gradebook_that_pandas_saved_still_finds_its_students(write):
    pd.read_csv(write("book.csv", CANVAS)).to_csv("again.csv", index=False)
    book = Gradebook(Path("again.csv"), "Contest")
    filled, _ = book.filled([Marked("a", "101", "Canvas", False, 7.5)])
    assert b"101.0,451.0,=1+1,18.0,7.5," in filled


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_a_worksheet_in_any_language_keeps_every_other_byte(encoding, newline):
    text = MOODLE.replace("\n", newline)
    Path("sheet.csv").write_bytes(text.encode(encoding))
    filled, notes = Gradebook(Path("sheet.csv"), None).filled(
        [Marked("x", "11", "Moodle", False, 7.5)]
    )
    assert filled == text.replace('"10,00"', '"7,5"', 1).encode(encoding)
    assert "Student Two (12)" in notes[0] and "x as Student One" in notes[1]


@pytest.mark.parametrize(
    ("text", "assignment", "cause"),
    [
        (CANVAS, None, "several assignments"),
        (CANVAS, "Quiz", "no assignment 'Quiz'"),
        (MOODLE, "Quiz", "no column 'Quiz'"),
        ("name,grade\nAnn,\n", None, "neither"),
        (CANVAS + '"E, Ed,105', "Essay", "quote"),
    ],
)
def test_bad_gradebooks(write, text, assignment, cause):
    with pytest.raises(BadInput, match=cause):
        Gradebook(Path(write("book.csv", text)), assignment)


def results(cli, line):
    ran = cli(f"check {line} --gradescope results/results.json")
    return ran, json.loads(Path("results/results.json").read_text())


def test_the_autograder_marks_an_entry(cli, write):
    write("sent/strategy.py", hold_at(9))
    ran, found = results(cli, "pig sent --target 20 --marks 0:2,0.3:6,0.499:10")
    score = analyse("pig", "hold-at:9", target=20).score
    assert (ran.status, found["score"]) == (0, 6)
    assert found["leaderboard"] == [
        {"name": "Score", "value": pytest.approx(score), "order": "desc"}
    ]
    assert check("pig", "sent", target=20, marks="0.3:6").points.tolist() == [6]
    _, found = results(cli, "shut-the-box highest --highest-tile 5 --marks 99:1")
    assert (found["score"], found["leaderboard"][0]["order"]) == (1, "asc")


def test_a_broken_entry_reads_what_check_prints(cli, write):
    write("sent/strategy.py", "def hold(pot):\n    print('hello')\n    return 1 / 0\n")
    ran, found = results(cli, "pig sent --target 20 --marks 0:2")
    assert found["score"] == 0 and found["output"].splitlines()[:-1] == ran.out.splitlines()[:-1]


@pytest.mark.parametrize(
    "line", ["pig empty", "pig two", "pig two --marks 1:1,0:0", "pig two --tarjet 5", "bad.py two"]
)
def test_the_file_is_always_valid(cli, write, line):
    Path("empty").mkdir()
    write("two/a.py", hold_at(5))
    write("two/b.py", hold_at(6))
    write("bad.py", "def (")
    _, found = results(cli, line)
    assert found["score"] == 0 and "did not finish" not in found["output"]


@needs_posix("bash")
def test_the_manuals_scripts_in_a_mock_of_the_folders(write, tmp_path, monkeypatch):
    """The installers are stand-ins, which put this copy of the package where the script asks."""
    page = (ROOT / "docs/autograder.md").read_text(encoding="utf-8")
    scripts = re.findall(
        r"```bash\n(.*?)```", page.replace("/autograder", f"{tmp_path}/autograder"), re.DOTALL
    )
    command = Path(sys.executable).with_name("greedy-sim")
    uv = f"""#!/bin/sh
        [ "$1" = venv ] && mkdir -p "$4/bin" && ln -s {command} "$4/bin/" || [ -e "$5" ]
    """
    for name, text in ("uv", uv), ("pip3", "#!/bin/sh\n"):
        Path(write(f"bin/{name}", text)).chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path / "bin"), prepend=":")
    write("autograder/source/greedy_sim-0-py3-none-any.whl", "")
    write("autograder/submission/strategy.py", hold_at(25))
    Path("autograder/results").mkdir()
    for script in scripts:
        subprocess.run(["bash", "-c", script], check=True)
    found = json.loads(Path("autograder/results/results.json").read_text())
    assert len(scripts) == 2 and found["score"] == 6
