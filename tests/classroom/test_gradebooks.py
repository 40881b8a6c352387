import io
from pathlib import Path

import pandas as pd
import pytest

from greedy_sim import BadInput, feedback, tournament
from greedy_sim.classroom.gradebooks import Gradebook, Marked
from support import CANVAS, MOODLE, hold_at

GROUPS = """\
Identifier,"Full name",Status,Group,Grade,"Maximum Grade","Grade can be changed"
"Participant 11","Student Kim",Submitted,Blue,,10.00,Yes
"Participant 12","Student A",Submitted,"Kim's_team",,10.00,Yes
"Participant 13","Student B",Submitted,"Kim's_team",,10.00,Yes
"Participant 14","Student C",Submitted,Blue,,10.00,Yes
"Participant 15","Student D",None,Red,,10.00,Yes
"""
IN_GERMAN = "ID,Name,Stand,Gruppe,Bewertung,Bestwertung,Änderbar\n" + GROUPS.partition("\n")[2]


def book(text, assignment=None):
    Path("book.csv").write_bytes(text.encode())
    return Gradebook(Path("book.csv"), assignment)


def table(data):
    return pd.read_csv(io.StringIO(data.decode()), dtype=str, keep_default_na=False)


def rearranged(text):
    return table(text.encode()).iloc[:, ::-1].rename(columns=str.lower).to_csv(index=False)


def canvas(number, points):
    return Marked(f"s{number}", str(number), "Canvas", False, points)


def moodle(name, number, points):
    return Marked(name, str(number), "Moodle", False, points)


def test_a_groups_mark_goes_to_its_members_and_nobody_else(write):
    write("class/Kims team_11_assignsubmission_file/strategy.py", hold_at(8))
    write("class/Blue_12_assignsubmission_file/strategy.py", hold_at(2))
    tournament("pig", "class", target=8, exact=True, out="run")
    feedback("run", marks="0:2,0.49:10", gradebook=write("book.csv", GROUPS))
    filled = table(Path("run/feedback/gradebook.csv").read_bytes())
    assert filled.Grade.tolist() == ["2", "10", "10", "2", ""]


@pytest.mark.parametrize(
    ("text", "column"),
    [(rearranged(GROUPS), "grade"), (IN_GERMAN, "Bewertung")],
    ids=["by headings", "by order"],
)
def test_groups_in_other_worksheets(text, column):
    teams = [moodle("Kims team", 11, 6), moodle("Blue", 12, 2), moodle("Green", 15, 9)]
    filled, notes = book(text).filled(teams)
    assert table(filled)[column].tolist() == ["2", "6", "6", "2", ""]
    assert "not in the gradebook: Green (15)" in " ".join(notes)


def test_a_moodle_number_counts_only_with_its_name():
    sheet = book(GROUPS)
    people = [moodle("Red-Student D", 15, 7), moodle("Participant (14)", 14, 5)]
    assert table(sheet.filled(people)[0]).Grade.tolist() == ["", "", "", "5", "7"]
    with pytest.raises(BadInput, match=r"Nobody in book\.csv"):
        sheet.check([moodle("Another Kim", 11, 1)])


def test_a_mark_that_is_there_stays_and_is_listed():
    sheet = book(CANVAS.replace("7.50", "EX"), "Contest")
    students = [canvas(101, 6), canvas(102, 2), canvas(104, 0)]
    for replace, second in (False, "3.00"), (True, "2"):
        filled, notes = sheet.filled(students, replace=replace)
        assert table(filled)["Contest (72)"].tolist() == ["10.00", "6", second, "EX"]
        assert len(notes) == 2 and "3.00" in notes[0] and "D, Di (104) has EX" in notes[1]
    assert not sheet.filled([canvas(101, 6), canvas(102, 3), canvas(104, 0)])[1][1:]


def test_another_maximum_needs_out_of():
    sheet = book(CANVAS.replace("10.00", "100.00"), "Contest")
    with pytest.raises(BadInput, match=r"out of 100 points, but --marks goes up to 10\."):
        sheet.scale(10, None)
    assert b"18.00,100," in sheet.filled([canvas(101, 10)], sheet.scale(10, 10))[0]
    assert b"18.00,85.71," in sheet.filled([canvas(101, 6)], sheet.scale(7, 7))[0]


@pytest.mark.parametrize("saved", ["4101", "4101.0", "4101.00", '"4,101"', "4.101E+03", "'4101"])
@pytest.mark.parametrize("arranged", [str, rearranged])
def test_ids_as_a_spreadsheet_saves_them(saved, arranged):
    sheet = book(arranged(CANVAS.replace(",101,", f",{saved},")), "Contest")
    filled = table(sheet.filled([canvas(4101, 7.5)], sheet.scale(10, None))[0])
    assert filled.rename(columns=str.lower)["contest (72)"].tolist() == [
        "10.00",
        "7.5",
        "3.00",
        "7.50",
    ]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_a_worksheet_in_any_language_keeps_every_other_byte(encoding, newline):
    text = MOODLE.replace("\n", newline)
    Path("sheet.csv").write_bytes(text.encode(encoding))
    sheet = Gradebook(Path("sheet.csv"))
    filled, notes = sheet.filled([moodle("Student One", 11, 7.5)], replace=True)
    assert filled == text.replace('"10,00"', '"7,5"', 1).encode(encoding)
    assert "Student Two (12)" in notes[1]


@pytest.mark.parametrize(
    ("text", "assignment", "cause"),
    [
        (CANVAS, None, "several assignments"),
        (CANVAS, "Quiz", "no assignment 'Quiz'"),
        (MOODLE, "Quiz", "leave out --assignment"),
        ("name,grade\nAnn,\n", None, "neither"),
        (rearranged(IN_GERMAN), None, "neither"),
        (IN_GERMAN.replace(",,10.00,", ",10.00,,"), None, "no column of grades"),
        (GROUPS.replace("Maximum Grade", "Scale").replace("10.00", "Pass"), None, "no column of"),
        (CANVAS + '"E, Ed,105', "Essay", "quote"),
    ],
    ids=range(8),
)
def test_bad_gradebooks(text, assignment, cause):
    with pytest.raises(BadInput, match=cause):
        book(text, assignment)


def test_a_grade_that_moodle_has_locked_is_left_and_listed():
    sheet = book(GROUPS.replace('"Student C",Submitted,Blue,,10.00,Yes', "C,None,Blue,,10.00,No"))
    filled, notes = sheet.filled([moodle("Blue", 12, 2)], replace=True)
    assert table(filled).Grade.tolist() == ["2", "", "", "", ""]
    assert "Locked in Moodle, so left as they were: C (14) earns 2." in notes
