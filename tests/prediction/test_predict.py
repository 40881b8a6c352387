import json
import os
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from greedy_sim import BadInput, predict
from greedy_sim.analysis.prediction.choices import Round
from greedy_sim.play.tells import review
from support import needs_posix

ECHO = "def bet(history):\n    return history[-1][1] if history else 1\n"
LEAN = "def predict(history):\n    return 0.75 if history and history[-1][1] % 2 else 0.5\n"


def test_a_users_predictors_are_scored_person_by_person(cli, write):
    write("choices.csv", "player,choice\na,1\nb,0\na,3\nb,0\na,4\n")
    ran = cli("predict choices.csv --json -s", write("echo.py", ECHO), "-s", write("lean.py", LEAN))
    figures = json.loads(ran.out)
    assert figures["accuracy"] == {"echo.py": 0.6, "lean.py": 0.5}
    assert figures["log_loss"] == pytest.approx(
        {"lean.py": -np.log([0.5, 0.75, 0.25, 0.5, 0.5]).mean()}
    )
    assert (figures["people"], figures["rounds"]) == (2, 5)


def test_the_interval_is_over_people(write):
    rows = [
        f"{person},{1 if person % 2 else turn}" for person in range(10) for turn in range(1, 201)
    ]
    row = predict(
        write("split.csv", "\n".join(["player,choice", *rows])), write("echo.py", ECHO)
    ).iloc[0]
    assert row.accuracy == pytest.approx(0.5, abs=0.01) and row.ci_high - row.ci_low > 0.5


def test_a_spreadsheets_copy_reads_the_same():
    rng = np.random.default_rng(0)
    rows = pd.DataFrame({"player": np.repeat([1, 2, 10], 30), "round": np.tile(range(1, 31), 3)})
    rows = rows.assign(
        choice=rng.integers(1, 11, 90), opponent_choice=3, won=rng.integers(0, 2, 90)
    )
    rows.to_csv("clean.csv", index=False)
    saved = rows.astype(float).assign(won=np.where(rows.won, "TRUE", "FALSE"), notes="a; b")
    saved = saved.sort_values("choice").rename(columns=lambda name: name.replace("_", " ").title())
    saved.to_csv(
        "saved.csv", sep=";", decimal=",", index=False, encoding="utf-16", lineterminator="\r\n"
    )
    pd.testing.assert_frame_equal(predict("saved.csv"), predict("clean.csv"))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("choice,won\n1,1\nx,0\n", "line 3, column choice: expected a whole number"),
        ("choice,won\n1,1\n2,7\n", "line 3, column won"),
        ("choice,won\n1.5,1\n", "line 2, column choice"),
        ("round,choice\n1,1\n1,2\n", "line 3: round 1 repeats line 2"),
        ("player,choice\n1,1\n#REF!,2\n", "line 3, column player"),
        ('choice,note\n1,ok\n1,"he said\n0,ok\n', "line 3: a quote is opened"),
        ("choice,won\n1,won\n", "line 2, column won"),
        ("bet\n1\n", "the column choice"),
        ("choice\n", "no choices"),
        ("choice\n1,2\n", "line 2: it has 2 cells"),
    ],
)
def test_a_bad_file_is_named_by_line_and_column(write, text, message):
    with pytest.raises(BadInput, match=message):
        predict(write("bad.csv", text), "ctw")


def test_games_are_added_to_a_record_that_predict_reads(cli):
    command = "play odd-even --opponent fixed:2 --record games.csv"
    assert cli(command, typed="odd\n1\n2\n").status == 0
    rows = pd.read_csv("games.csv")
    Path("games.csv").write_bytes(
        rows.iloc[:, ::-1].to_csv(sep=";", index=False).strip().encode("utf-16")
    )
    cli(command, typed="even\n4\n0\n")
    rows = pd.read_csv("games.csv", sep=";")[
        ["player", "round", "choice", "opponent_choice", "won"]
    ]
    assert rows.values.tolist() == [[1, 1, 1, 2, 1], [1, 2, 2, 2, 0], [2, 1, 4, 2, 1]]
    assert predict("games.csv", "ctw").iloc[0][["people", "rounds"]].tolist() == [2, 3]


def test_recording_leaves_another_kind_of_file_alone(cli, write):
    ran = cli("play odd-even --record", write("marks.csv", "name,mark\n"), typed="odd\n1\n")
    assert (ran.status, ran.out, Path("marks.csv").read_text()) == (2, "", "name,mark\n")


def test_a_habit_is_named_only_on_evidence():
    rng = np.random.default_rng(0)

    def game(choices):
        return review([Round(int(c), 1, int(rng.choice([-1, 1]))) for c in choices], 10)

    verdict, habit = game(rng.choice([1, 5, 9], 40))
    assert "you were predictable" in verdict and "you bet odd, 40 times out of 40" in habit
    alarms = [game(rng.integers(1, 11, 30))[1] for _ in range(40)]
    assert sum("gave you away" in line for line in alarms) <= 4
    assert "No one habit" in game([3])[1]


@pytest.mark.parametrize(
    "text",
    [
        "choice,player\n1,Player\n0,Player\nchoice,player\n1,Bob\n",
        '# My notes\nplayer,choice,note\n#1,1\n#1,0\n# a comment\n2,1,"two\nlines"',
    ],
)
def test_no_row_is_mistaken_for_a_header_or_a_comment(write, text):
    assert predict(write("f.csv", text), "ctw").iloc[0][["people", "rounds"]].tolist() == [2, 3]


def test_a_dataframe_is_as_good_as_its_file():
    rows = pd.DataFrame({"choice": [1, 2, 3, 3], "won": [True, False, True, True]})
    rows.to_csv("f.csv")
    assert predict(rows, "ctw").equals(predict("f.csv", "ctw"))


@needs_posix("a named pipe in a folder")
def test_nothing_is_written_over_a_pipe(cli):
    os.mkfifo("pipe")
    for line in "play odd-even --record pipe", "hand save pipe 1 2 3 4 5 --force":
        assert "not an ordinary file" in cli(line, typed="odd\n1\n").err
    assert Path("pipe").is_fifo()
