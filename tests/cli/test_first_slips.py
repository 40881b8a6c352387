"""What a new student, instructor or designer is told after an ordinary slip."""

import json
from pathlib import Path

import numpy as np
import pytest

from greedy_sim import BadInput, analyse, balance, check, feedback, solve, tournament
from greedy_sim.lessons.chart_plots import _Grid
from greedy_sim.reports.leaderboard import _set_apart
from greedy_sim.tournaments.summaries import _as_a_share
from support import hold_at

GOLF = """
    from dataclasses import dataclass
    from typing import NamedTuple
    from greedy_sim import Points, TurnGame

    class Lie(NamedTuple):
        distance: int
        rough: bool

    @dataclass(frozen=True)
    class Golf(TurnGame):
        players = 1
        length = 4
        mode: str = "easy"

        def start(self):
            return Lie(self.length, False)

        def moves(self, lie):
            return [1, 2]

        def outcomes(self, lie, move):
            left = lie.distance - move
            yield 1, Points(1, then=Lie(left, move == 2)) if left > 0 else Points(1)
"""


@pytest.mark.parametrize(
    ("command", "hint"),
    [
        ("check mine.py", "`greedy-sim check GAME mine.py`"),
        ("tournament pig mine.py", "put -s before a strategy"),
        ("play pig mine.py", "put --opponent before a strategy"),
        ("solve golf.py --length 5", "use @dataclass, and give it a type"),
        ("balance farkle --ending first,rond", "did you mean round"),
    ],
)
def test_a_mistyped_command_is_put_right(cli, write, command, hint):
    write("mine.py", hold_at(20))
    write("golf.py", GOLF)
    ran = cli(command)
    assert ran.status == 2 and hint in ran.err


def test_reasons_name_the_slip(write):
    cell = {"cell_type": "code", "source": "%%writefile mine.py\n" + hold_at(20)}
    write("class/mine.ipynb", json.dumps({"cells": [cell]}))
    write("class/lower.py", "def hold(pot):\n    return false\n")
    reasons = check("pig", "class", target=10).set_index("strategy").reason
    assert "%%writefile is not run" in reasons["mine.ipynb"]
    assert "Python spells it False" in reasons["lower.py"]


def test_a_backwards_strategy_is_told_so(cli, write):
    write("back.py", "def hold(pot):\n    return pot < 10\n")
    write("fine.py", hold_at(10))
    tournament("pig", ["back.py", "fine.py"], target=20, exact=True, out="run", jobs=1)
    done = feedback("run", jobs=1)
    for name, page in zip(done.grades.strategy, done.grades.page, strict=True):
        texts = (done.folder / page).read_text("utf-8"), cli(f"analyse pig {name} --target 20").out
        assert ["looks backwards" in text for text in texts] == [name == "back.py"] * 2


def test_two_strategies_are_promised_no_points(cli, write):
    write("sent/a.py", hold_at(10))
    write("sent/b.py", hold_at(12))
    ran = cli("check pig sent --target 20 --marks 0:2 --gradescope results.json")
    results = json.loads(Path("results.json").read_text())
    assert results["score"] == 0 and "That earns" not in results["output"]
    assert "sent more than one strategy, a.py and b.py" in results["output"] and ran.status == 1


def test_the_adapter_to_start_from_has_blanks_where_names_say_nothing(cli, write):
    for name in "ab":
        write(f"bots/{name}.py", "def keep_going(turn, me, them):\n    return turn < 20\n")
    assert "entry.keep_going(..., ..., ...)" in cli("tournament pig -s bots --jobs 1").err


def test_a_race_refuses_a_move_that_it_never_has():
    with pytest.raises(BadInput, match="never a legal move"):
        analyse("farkle", "always:rol", target=100)


def test_a_seat_that_never_moves_is_pointed_out(write):
    write("two.py", GOLF.replace("players = 1", "player = 1"))
    assert "Only the first seat ever moves" in solve("two.py").summary
    assert "Only the first" not in solve(write("one.py", GOLF)).summary
    assert "Only the first" not in solve("hog", target=5).summary


def test_a_position_among_points_needs_then(write):
    with pytest.raises(BadInput, match="A position goes after `then=`"):
        solve(write("golf.py", GOLF.replace("then=", "")))


def test_balance_compares_endings_and_says_that_other_text_is_one_value(write):
    table = balance("pig", target=6, ending="first, Round")
    assert table.ending.tolist() == ["first", "round"]
    with pytest.warns(UserWarning, match="one value, commas and all"):
        assert len(balance(write("golf.py", GOLF), mode="easy,hard")) == 1


def test_a_number_and_a_yes_or_no_make_a_chart(write):
    solve(write("golf.py", GOLF), out="best")
    assert Path("best/policy.png").read_bytes().startswith(b"\x89PNG")


def test_a_cell_holds_only_what_fits():
    sizes = (1, 1), (0.25, 1), (0.25, 0.15), (0.01, 1)
    texts = [_Grid(None, None, *size).fitted("1", "50%") for size in sizes]
    assert texts == ["1 50%", "1\n50%", "1", ""]


def test_tied_lines_are_set_apart():
    places = {"a": [1, 1], "b": [1, 2], "c": [3, np.nan]}
    apart = np.array([*_set_apart(places).values()])
    assert apart[:, 0] == pytest.approx([0.94, 1.06, 3])
    assert apart[:, 1] == pytest.approx([1, 2, np.nan], nan_ok=True)


def test_a_narrow_loss_is_not_shown_as_a_half():
    assert [*map(_as_a_share, [0.392, 0.4997])] == ["39.2%", "49.97%"]
