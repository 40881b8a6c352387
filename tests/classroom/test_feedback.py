import re
import shutil
from pathlib import Path

import pandas as pd
import pytest

from greedy_sim import analyse, feedback, tournament
from greedy_sim.classroom.pages import without_classmates
from greedy_sim.classroom.similarity import agreements
from greedy_sim.games.registry import open_game
from support import ROOT, hold_at, player

CAREFUL = """
def hold(score, opponent, pot):
    {gap} = opponent - score  # {gap}
    if opponent > {near}:
        return False
    return pot >= 7 + {gap} // 4
"""
COLUMNS = "strategy status reason place score pairings_won score_against_optimal"


def contest(entries, game="coins", **options):
    usual = {"target": 20, "exact": True} if game == "coins" else {}
    return tournament(game, entries, **{"seed": 1, "jobs": 1, "out": "run", **usual, **options})


def graded():
    given = feedback("run", jobs=1)
    return given, given.grades.set_index("strategy")


def page(grades, label):
    text = Path("run/feedback", grades.page[label]).read_text("utf-8")
    text = re.sub(r'base64,[^"]*', "", text)  # A chart's bytes can spell a name by chance.
    return " ".join(text.partition("<body>")[2].split())


def test_a_class_gets_grades_pages_and_pairs(write):
    for name in "anna", "boris", "chloe":
        write(f"class/{name}.py", hold_at(12))
    write("class/dmitri.py", CAREFUL.format(gap="gap", near=15))
    write("class/elena.py", CAREFUL.format(gap="behind", near=12))
    write("class/farid.py", "import random\ndef hold(pot):\n    return random.random() < 0.3")
    write("class/greta.py", "import anna")
    write("class/hugo.py", "def hold(pot):\n    raise ValueError('<script>')")
    write("class/ivan.py", "def hold(pot:")
    standings = contest("class", games=400).standings.set_index("strategy")
    given, grades = graded()
    assert [*pd.read_csv("run/feedback/grades.csv")][:7] == COLUMNS.split() and len(grades) == 9
    for column in "place", "score", "pairings_won":
        assert grades[column].dropna().to_dict() == standings[column].to_dict()

    exact = analyse("coins", "class/dmitri.py", target=20)
    assert grades.score_against_optimal["dmitri.py"] == pytest.approx(exact.score)
    worst = exact.mistakes.iloc[0]
    row = "".join(f"<td>{worst[fact]}</td>" for fact in ("score", "opponent", "pot"))
    assert f'<tbody> <tr>{row}<td class="text">{worst.better}' in page(grades, "dmitri.py")
    gambler = analyse("coins", "random:0.3", target=20).score
    assert grades.method["farid.py"] == "simulated" and "4,000 games" in page(grades, "farid.py")
    assert grades.score_against_optimal["farid.py"] == pytest.approx(gambler, abs=0.08)

    assert "anna" in grades.reason["greta.py"] and "&lt;script&gt;" in page(grades, "hugo.py")
    for label in grades.index:
        named = [name for name in grades.index if name[:-3] in page(grades, label)]
        assert named == [label]

    assert [*given.similar][:4] == ["strategy", "other", "agreement", "same_code"]
    copied, *common = given.similar.itertuples()
    assert (copied.strategy, copied.other, copied.same_code) == ("dmitri.py", "elena.py", False)
    assert copied.agreement < 1 == copied.code_overlap
    assert [(p.agreement, p.same_code, p.others_as_close) for p in common] == [(1, True, 1)] * 3


def test_a_changed_or_missing_source_falls_alone(write, cli):
    files = [write(f"{name}.py", hold_at(n)) for n, name in enumerate("abc", 5)]
    contest(files)
    write("a.py", hold_at(9))
    Path("b.py").unlink()
    ran = cli("feedback run --jobs 1")
    grades = pd.read_csv("run/feedback/grades.csv", index_col="strategy")
    assert ran.status == 0 and "blank for a.py and b.py" in ran.out
    assert grades.score_against_optimal.isna().tolist() == [True, True, False]
    assert grades.place.notna().all() and "changed or gone" in page(grades, "a.py")


def test_entries_are_read_through_the_adapter_from_any_folder(write, monkeypatch):
    for name, limit in ("a", 5), ("b", 8):
        write(f"class/{name}.py", f"def choice(pot):\n    return pot < {limit}")
    write("adapter.py", "def roll(entry, pot):\n    return entry.choice(pot)")
    contest("class", adapter="adapter.py")
    with monkeypatch.context() as elsewhere:
        elsewhere.chdir("class")
        scores = feedback("../run").grades.score_against_optimal
    assert scores[1] == pytest.approx(analyse("coins", "hold-at:8", target=20).score)
    write("adapter.py", "def roll(entry, pot):\n    return True")
    given, grades = graded()
    assert grades.score_against_optimal.isna().all() and "adapter" in given.notes[0]


def test_any_name_makes_a_page_of_its_own():
    names = ["../x", "CON", "Kim", "kim", "=1+1", "<b>", "optimal"]
    contest({name: f"hold-at:{n}" for n, name in enumerate(names, 3)})
    _, grades = graded()
    written = {path.name.casefold() for path in Path("run/feedback").glob("*.html")}
    assert len(written) == len(names) == len(list(Path().rglob("*.html")))
    assert "Feedback for &lt;b&gt;" in page(grades, "<b>") and "con.html" not in written
    assert grades.score_against_optimal["optimal"] < 0.49
    for path in Path("run/feedback").glob("*.csv"):
        assert not re.search(r'(^|,)"?[=+@]', path.read_text("utf-8"), re.MULTILINE)


@pytest.mark.parametrize(
    ("game", "twin", "other", "options"),
    [
        ("word-guess", "frequency", "random", {}),
        ("coins", "hold-at:8", "hold-at:2", {"players": 3, "exact": False, "games": 30}),
    ],
)
def test_games_with_no_optimal_play_are_still_compared(game, twin, other, options):
    contest({"a": twin, "b": twin, "c": other}, game, **options)
    given, grades = graded()
    assert grades.score_against_optimal.isna().all() and "not known" in page(grades, "a")
    assert given.similar[["strategy", "other", "agreement"]].values.tolist() == [["a", "b", 1]]


def test_mixed_strategies_memory_and_one_opponent(write):
    code = "def bet({0}history):\n    return history[-1][1] if history else 1"
    entries = [write("a.py", code.format("")), write("b.py", code.format("money, ")), "fixed"]
    contest(entries, "odd-even", against="random", money=30, max_bet=3, games=40)
    given, grades = graded()
    assert given.similar[["strategy", "other", "agreement"]].values.tolist() == [
        ["a.py", "b.py", 1]
    ]
    assert pd.isna(grades.place["random"]) and grades.method["random"] == "exact"
    assert "exploits it best" in page(grades, "fixed")


def test_python_objects_cannot_be_read_again():
    contest({"mine": lambda pot: pot > 5, "theirs": "hold-at:8"})
    _, grades = graded()
    assert "Python object" in grades.note["mine"] and grades.method["theirs"] == "exact"


def test_a_folder_of_format_1():
    shutil.copytree(ROOT / "tests/formats/1", ".", dirs_exist_ok=True)
    grades = feedback("finished", jobs=1).grades.set_index("strategy")
    assert grades.method.tolist() == ["", "exact", "exact", "exact"]
    assert grades.score_against_optimal["policy.csv"] == pytest.approx(0.5)


def test_bad_input_writes_nothing(cli, write):
    contest("hold-at:5..6")
    for line in "feedback nowhere", "feedback run --jobs 0":
        assert cli(line).status == 2 and not Path("run/feedback").exists()
    write("run/feedback", "mine")
    assert cli("feedback run").status == 2 and Path("run/feedback").read_text() == "mine"


def test_only_classmates_are_taken_out_of_a_reason():
    entries = ["Al", "Al Bo", "7", "x/main.py", "y/main.py", "z/zed.py"]
    text = "Al Bo: main.py line 7: Also Al, zed.py and 'zed'"
    told = without_classmates(text, "Al Bo", {entry: entry for entry in entries})
    assert told == "Al Bo: main.py line 7: Also " + "another entry, another entry and another entry"


def test_a_game_in_a_file_even_when_it_has_gone(cli):
    cli("new game race.py")
    contest(["optimal", "random", "always:step"], "race.py", target=6, exact=True)
    _, grades = graded()
    steady = analyse("race.py", "always:step", target=6).score
    assert grades.score_against_optimal["always:step"] == pytest.approx(steady)
    assert "gives nothing away" in page(grades, "optimal")
    Path("race.py").unlink()
    given, grades = graded()
    assert grades.score_against_optimal.isna().all() and "race.py" in given.notes[0]
    assert cli("report run").status == 0 and Path("run/ratings.csv").exists()


def test_an_entry_that_takes_few_games_at_once_is_shown_the_same_positions():
    players = [player("coins", f"hold-at:{limit}", target=20) for limit in (8, 8, 3)]
    players[1].most_games = lambda: 5
    same = agreements(open_game("coins", {"target": 20}), players, 1)
    assert same[0, 1] == pytest.approx(1) and same[0, 2] < 0.8


def test_students_of_a_course_export_are_graded_by_name(write):
    write("export/Ada Byron_11_assignsubmission_file_/strategy.py", hold_at(5))
    write("export/Kim Lee_12_assignsubmission_file_/strategy.py", hold_at(8))
    contest("export", by_student=True)
    _, grades = graded()
    assert grades.method.to_dict() == {"Ada Byron": "exact", "Kim Lee": "exact"}
    assert [*grades][-4:] == ["file", "late", "student_id", "points"]
    assert "Kim" not in page(grades, "Ada Byron")
