"""Files of choices as researchers save them."""

import json

import pandas as pd
import pytest

from greedy_sim import BadInput, predict
from greedy_sim.analysis.prediction.choices import Round, read_choices
from greedy_sim.play.tells import review

OWN_NAMES = (
    "participant.code,trial,decision,player_payoff\np1,1,1,1\np1,2,0,-1\np2,1,0,1\np2,2,0,1\n"
)
pytestmark = pytest.mark.filterwarnings("error::UserWarning")


def read(text, *renames):
    return read_choices("f", text.replace(" ", "\n"), renames)


def choices(text):
    return [[one.choice for one in rounds] for rounds in read(text).people]


def test_the_refusal_suggests_options_that_read_the_file(cli, write):
    refusal = cli("predict", write("f.csv", OWN_NAMES))
    options = refusal.err.partition(" try ")[2].strip(".\n")
    assert refusal.status == 2 and options.count("--column") == 4
    assert "f.csv: 2 people, 4 rounds; none skipped" in cli(f"predict f.csv -s ctw {options}").out
    people = read(OWN_NAMES, *options.split()[1::2]).people
    assert people == [[Round(0, 0, 1), Round(0, 0, 1)], [Round(1, 0, 1), Round(0, 0, -1)]]


def test_column_in_python_overrides_a_column_of_our_own_name():
    rows = pd.DataFrame({"Subject ID": [1, 1, 2], "choice": "x", "Key": [1, None, 0]})
    row = predict(rows, "ctw", column={"player": "Subject ID", "choice": "key"}).iloc[0]
    assert (row.people, row.rounds, row.skipped_people, row.skipped_rounds) == (2, 2, 0, 1)


@pytest.mark.parametrize(
    ("renames", "message"),
    [
        (["decision"], "a pair such as choice=decision"),
        (["decision=choice"], "goes last: --column choice=decision"),
        (["choise=decision"], "did you mean choice"),
        (["choice=decison"], "no column 'decison'; did you mean decision"),
        (["choice=decision", "choice=trial"], "names choice twice"),
        (["choice=decision", "won=decision"], "names decision twice"),
    ],
)
def test_a_wrong_column_option(renames, message):
    with pytest.raises(BadInput, match=message):
        read(OWN_NAMES, *renames)


def test_two_labels_are_two_choices():
    assert choices("choice tails Heads heads NA tails") == [[1, 0, 0, 1]]
    assert choices("choice 1 -1 -1.0") == [[1, 0, 0]]
    assert choices("choice TRUE FALSE") == [[1, 0]]
    assert read("choice,opponent_choice R,L R,L").people == [[Round(1, 0)] * 2]
    assert "'l' (2), 'r' (2) and 'up' (1)" in read("choice L up R L R").notes[0]
    with pytest.raises(BadInput, match=r"line 3, column choice: expected 'l', 'r' .* not '7'"):
        read("choice L 7 R L R")
    with pytest.raises(BadInput, match=r"line 3, column choice: .* not 'L.'"):
        read("choice L L. R up R")
    with pytest.raises(BadInput, match="line 4, column choice: expected a whole number"):
        read("choice 0 1 -1")


@pytest.mark.parametrize(
    ("cells", "results"), [("1 -1 NA", [1, -1, 0]), ("1 0", [1, -1]), ("1 0 -1", [1, 0, -1])]
)
def test_payoffs(cells, results):
    [rounds] = read("won,choice " + " ".join(f"{cell},1" for cell in cells.split())).people
    assert [one.result for one in rounds] == results


def test_missed_trials_are_skipped_and_counted(cli, write):
    write("f.csv", "player,round,choice\na,1,1\na,2,\na,3,0\nb,1,NA\nb,,timeout\n,,None\n")
    said = "f.csv: 1 person, 2 rounds; skipped 1 person, 4 rounds with no choice"
    assert said in cli("predict f.csv -s ctw").out
    figures = json.loads(cli("predict f.csv -s ctw --json").out)
    assert (figures["skipped_people"], figures["skipped_rounds"]) == (1, 4)
    assert read("choice  1  0 NA 1  ").skipped_rounds == 2


@pytest.mark.parametrize(
    ("rounds", "order"),
    [
        ([1, 2, 3, 1, 2], [0, 1, 2, 3, 4]),
        ([1, 2, 1, 2, 3, 1], [0, 1, 2, 3, 4, 5]),
        ([2, 3, 1, 2, 3], [0, 1, 2, 3, 4]),
        ([1, 2, 3, 2, 3], [0, 1, 2, 3, 4]),
        ([1, 10, 2, 1, 10, 2], [0, 2, 1, 3, 5, 4]),
    ],
)
def test_a_second_sitting_follows_the_first(rounds, order):
    text = "round,choice " + " ".join(f"{number},{row}" for row, number in enumerate(rounds))
    assert choices(text) == [order] and "Rounds start again" in read(text).notes[-1]


@pytest.mark.parametrize("rounds", ["1 2 2 3", "1 1 2 2", "1 2 3 2 4"])
def test_a_round_that_merely_repeats_is_refused(rounds):
    with pytest.raises(BadInput, match="repeats line"):
        read("round,choice " + " ".join(f"{number},1" for number in rounds.split()))


@pytest.mark.parametrize(
    ("text", "advice"),
    [
        ("participant.code,trial,choice p,1,1 p,2,0 q,1,0 q,2,1", "player=participant.code"),
        ("group,ID,choice 1,7,1 1,8,0 1,7,0 1,8,1", "player=id"),
        ("vp,choice a,1 a,0 a,0 b,1 b,1 b,1", "player=vp"),
        ("subject,round,choice p,1,1 p,2,0 q,1,0 q,2,1", "player=subject"),
        ("trial,choice 1,1 10,0 2,0", "round=trial"),
    ],
)
def test_a_warning_names_the_likely_column(text, advice):
    with pytest.warns(UserWarning, match=f"--column {advice}"):
        read(text)


def test_no_column_is_picked_from_several():
    with pytest.warns(UserWarning, match="If subject or name tells .* --column player=NAME"):
        read("subject,name,choice 1,al,1 1,al,0 2,al,1 3,bo,1")
    with pytest.raises(BadInput, match=r"choice=NAME --column round=trial --column player=NAME\.$"):
        read("subject,name,trial,key,response 1,al,1,f,1")


def test_a_wide_export_gets_no_suggestion_that_would_merge_people():
    header = "participant.id_in_session,participant.code," + ",".join(
        f"game.{n}.player.id_in_group,game.{n}.player.choice" for n in (1, 2)
    )
    text = f"{header} 1,ab,1,0,1,1 2,cd,2,1,2,1 1,ef,1,0,1,0 2,gh,2,0,2,1"
    with pytest.raises(BadInput, match="a row for each person and round") as refusal:
        read(text)
    with pytest.warns(UserWarning, match="one person.* a row for each person") as warned:
        read(text, "choice=game.1.player.choice")
    assert "player=" not in f"{refusal.value} {warned[0].message}"


def test_a_long_otree_export_is_told_apart_by_code():
    header = "participant.id_in_session,participant.code,player.id_in_group,player.choice"
    with pytest.raises(BadInput, match=r"player\.choice --column player=participant\.code\.$"):
        read(f"{header} 1,ab,1,0")


@pytest.mark.parametrize(
    "cells",
    [
        ("0110100111", "1101001011"),
        ("HTTHT", "TTHHH"),
        ("38172946", "91827364"),
        ('"[0,1,1,0,1]"', '"[1,1,0,0,1]"'),
        ("odd;even;odd;odd;even", "odd;odd;odd;even;odd"),
    ],
)
def test_a_sequence_in_one_cell_is_refused(cells):
    with pytest.raises(BadInput, match="a whole sequence of choices in one cell"):
        read("player,choice a,{} b,{}".format(*cells))


@pytest.mark.parametrize("cell", ['"0,1,1,0"', "3;8;1"])
def test_a_short_list_in_one_cell_is_refused(cell):
    with pytest.raises(BadInput, match="a whole sequence of choices in one cell"):
        read(f"player,choice a,{cell} b,{cell}")


@pytest.mark.parametrize(
    "text", ["player,choice a,HTTH b,TTHH", "player,choice,choice_2 a,0,1 b,1,1"]
)
def test_one_row_for_each_person_is_doubted(text):
    with pytest.warns(UserWarning, match="Nobody in .* has more than one row"):
        read(text)


def test_the_column_of_people_is_asked_for_where_several_might_be_it():
    with pytest.raises(BadInput, match=r"choice=player\.decision --column player=NAME\.$"):
        read("participant.code,participant.label,player.decision ab,,0")


def test_large_bets_are_not_sequences():
    assert choices("choice 10000 20000 11111") == [[10000, 20000, 11111]]


def test_one_persons_file_gets_no_warning():
    rows = [f"{n},me,{n // 3},{n},{n % 2},{n % 2}" for n in range(9)]
    assert len(choices(" ".join(["id,subject,block,trial,colour,choice", *rows]))) == 1


def test_the_closing_words_agree():
    def closing(bets):
        return " ".join(review([Round(bet, 1, 1 if bet % 3 else -1) for bet in bets], 10))

    runs = [closing([4, 5, 5, 5, 6, 6, 6, 7, 7, 7, 7, 8, 8][:n]) for n in (3, 13)]
    runs += [closing([1, 1, 1, 2, 2, 2, 5, 5, 5, 8, 8, 8]), closing([1, 5, 9] * 10)]
    for words in runs:
        assert ("gave you away" in words) <= ("you were predictable" in words)
        assert ("no better than luck" in words) == ("No one habit stands out" in words)
    assert "But you have a habit that it could learn: you repeated your last bet" in runs[2]
