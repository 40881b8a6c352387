import json
import re
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest

from greedy_sim import BadInput, analyse, check, feedback, tournament
from greedy_sim.classroom.marks import Marks
from greedy_sim.core.scoring import Scoring
from support import CANVAS, MOODLE, ROOT, hold_at, needs_posix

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
    tournament("pig", "class", target=20, games=400, seed=1, out="run")
    book = {"gradebook": "book.csv", "assignment": "contest"}
    given = feedback("run", marks="0:2,0.4999:9.5", out_of=10, replace=True, **book)
    grades = pd.read_csv("run/feedback/grades.csv")
    assert grades.student_id.tolist() == [101, 102, 103, 105]
    assert grades.points[[0, 1, 3]].tolist() == [9.5, 0, 2]
    assert grades.near_a_step.tolist() == [False, False, True, False]
    filled = CANVAS.replace("18.00,,", "18.00,9.5,").replace("15.00,3.00", "15.00,0")
    assert Path("run/feedback/gradebook.csv").read_bytes() == filled.encode()
    for said in "D, Di (104)", "c (103); e (105)", "team's", "had 3.00, and now has 0":
        assert said in " ".join(given.notes)
    against = feedback("run", marks="0.6:1", against="hold-at:2").grades
    page = Path("run/feedback/a.html").read_text(encoding="utf-8")
    assert "out of 1." in page and f"{against.marked_score[0]:.2%} against hold-at:2." in page
    assert against.marked_score[0] == pytest.approx(
        analyse("pig", "hold-at:20", against="hold-at:2", target=20).score
    )
    for options, cause in [
        ({"gradebook": "run/feedback/gradebook.csv"}, "own download"),
        ({"gradebook": write("moodle.csv", MOODLE)}, "not the same"),
        ({"replace": True}, "--replace needs --gradebook"),
        ({"out_of": 0, **book}, "above 0"),
    ]:
        with pytest.raises(BadInput, match=cause):
            feedback("run", marks="0:10", **options)


def test_marking_again_loses_nothing(write):
    def files():
        return {path: path.read_bytes() for path in Path("run/feedback").rglob("*.*")}

    write("class/a_101_1_strategy.py", hold_at(8))
    write("class/b_102_2_strategy.py", hold_at(2))
    tournament("pig", "class", target=8, exact=True, out="run")
    book = {"gradebook": write("book.csv", CANVAS), "assignment": "contest"}
    feedback("run", marks="0:10", **book)
    typed = Path("run/feedback/gradebook.csv").read_bytes().replace(b"7.50", b"8.25")
    Path("run/feedback/gradebook.csv").write_bytes(typed)
    before = files()
    Path("class").rename("moved")
    with pytest.raises(BadInput, match="Put them back"):
        feedback("run", marks="0:10", **book)
    Path("moved").rename("class")
    write("class/b_102_2_strategy.py", hold_at(3))
    with pytest.raises(BadInput, match="would blank the marks of b"):
        feedback("run", marks="0:10", **book)
    with pytest.raises(BadInput, match="give --marks again"):
        feedback("run")
    assert files() == before
    write("class/b_102_2_strategy.py", hold_at(2))
    assert "out-of-date-1.csv" in feedback("run", marks="0:5").notes[-1]
    assert not Path("run/feedback/gradebook.csv").exists()
    assert Path("run/feedback/earlier/out-of-date-1.csv").read_bytes() == typed


def test_identical_files_get_the_one_mark_that_the_autograder_gives(write):
    for number, name in enumerate(["a", "zed"], 1):  # On each side of the opponent's name.
        write(f"class/{name}_10{number}_{number}_strategy.py", MOODY.replace("19, 20", "2, 9"))
    tournament("pig", "class", target=10, seed=5, out="run")
    scores = feedback("run", marks="0:2").grades.marked_score.tolist()
    alone = check("pig", "class/a_101_1_strategy.py", target=10, marks="0:2").score[0]
    assert scores == [alone, alone]


@pytest.mark.parametrize(
    ("files", "points"),
    [
        ({"baseline.py": hold_at(5), "strategy.py": "import baseline\n" + hold_at(6)}, 2),
        ({"strategy.py": hold_at(5), "strategy (1).py": hold_at(5)}, 2),
        ({"a.py": hold_at(5), "b.py": hold_at(6)}, 0),
    ],
    ids=["a helper", "sent twice", "two strategies"],
)
@pytest.mark.filterwarnings("ignore:.*taken for a helper")
def test_the_autograder_and_the_contest_give_one_verdict(cli, write, files, points):
    for name, text in files.items():
        write(f"class/ada/{name}", text)
    contest = check("pig", "class", by_student=True, target=8, marks="0:2")
    assert results(cli, "pig class/ada --target 8 --marks 0:2")[1]["score"] == points
    assert contest.points.tolist() == [points]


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
@pytest.mark.slow
def test_the_manuals_scripts_in_a_mock_of_the_folders(write, tmp_path, monkeypatch):
    """The installers are stand-ins, which put this copy of the package where the script asks."""
    page = (ROOT / "docs/contest.md").read_text(encoding="utf-8")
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


def test_a_mark_does_not_depend_on_how_many_games_the_contest_played(write):
    write("moody.py", "import random\ndef move():\n    return random.choice('CD')\n")
    marking = {"marks": "0:1", "against": "tit-for-tat"}
    tournament("dilemma", ["moody.py", "tit-for-tat"], rounds=5, games=4, out="run")
    row = feedback("run", **marking).grades.set_index("strategy").loc["moody.py"]
    assert row.marked_score == check("dilemma", "moody.py", rounds=5, **marking).score[0]
    assert (row.marked_method, row.marked_against) == ("simulated", "tit-for-tat")
    assert "against tit-for-tat." in Path("run/feedback", row.page).read_text()


def test_steps_on_another_scale_are_pointed_out():
    tournament("dilemma", ["always:D", "tit-for-tat"], rounds=5, exact=True, out="run")
    notes = feedback("run", marks="0:2,0.48:10", against="tit-for-tat").notes
    assert any("same mark, for scores from 9 to 15" in note for note in notes)


def test_with_no_marks_a_working_entry_gets_a_point_even_with_no_yardstick():
    check("dilemma", "tit-for-tat", rounds=5, gradescope="results.json")
    assert json.loads(Path("results.json").read_text())["score"] == 1


def test_an_opponent_that_could_play_with_or_without_the_adapter_must_say_which(write):
    write("adapter.py", "def move(entry, my_last):\n    return entry.move(my_last)\n")
    write("house.py", "def move(their_last):\n    return their_last or 'C'\n")
    options = {"adapter": "adapter.py", "rounds": 5}
    for command in check, tournament, analyse:
        with pytest.raises(BadInput, match=r"house\.py:move or house\.py:adapted"):
            command("dilemma", "always:D", against="house.py", **options)
    assert analyse("dilemma", "always:D", against="house.py:move", **options).score == 9
    assert analyse("dilemma", "always:D", against="house.py:adapted", **options).score == 25
