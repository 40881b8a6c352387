"""A game in one file, through every command; and the slips that its author can make."""

import inspect
import json
import os
import subprocess
from pathlib import Path

import pandas as pd
import pytest

import greedy_sim
from greedy_sim.cli.main import cli as group
from greedy_sim.kinds.options import TAKEN
from support import COMMAND, csv_bytes

SPRINT = '''
    import enum, functools, random
    from dataclasses import dataclass
    from typing import NamedTuple
    from greedy_sim import DRAW, WIN, NextPlayer, TurnGame, Winners

    class Go(enum.Enum):
        WALK = 1
        LEAP = 3

    class Position(NamedTuple):
        score: int
        opponent: int

    @functools.cache
    def ends(score, move):
        return {score + 1: 1} if move is Go.WALK else {score + 3: 5, 0: 1}

    def bold(score, until=4):
        """Leaps while it has little to lose."""
        return Go.LEAP if score < until else Go.WALK

    @dataclass(frozen=True)
    class Sprint(TurnGame):
        """Walk or leap."""

        length: int = 8  # How far it is.
        strategies = {"bold": bold}

        def start(self):
            return Position(0, 0)

        def moves(self, position):
            return list(Go)

        def outcomes(self, position, move):
            for score, weight in ends(position.score, move).items():
                passed = NextPlayer(Position(position.opponent, score))
                yield weight, WIN if score >= self.length else passed

        def describe_move(self, position, move):
            return move.name.lower()
'''


@pytest.fixture(autouse=True)
def sprint(empty_folder, write):
    write("sprint.py", SPRINT)


def test_a_contest_on_two_jobs_and_its_report_once_the_game_has_gone(cli, write):
    write(
        "class/a.py",
        "def move(position, moves, length):\n    return moves[length - position.score > 2]\n",
    )
    write("class/b.py", "import random\ndef move(moves):\n    return random.choice(moves)\n")
    write("class/c.py", "def move(score):\n    return 'fly'\n")
    run = "tournament --length 9 sprint.py -s class -s bold:3..4 -s optimal --games 200"
    run += " --seed 1 --per-game"
    ran = cli(run, "--jobs", 2, "--out", "two")
    assert "returned 'fly' at score=0 opponent=0, but the legal moves there are <Go.WALK" in ran.out
    cli(run, "--jobs", 1, "--out", "one")
    assert csv_bytes("one") == csv_bytes("two")
    os.remove("sprint.py")
    results = greedy_sim.read_results("two")
    assert set(results.standings.rules) == {"length=9"} and len(results.games) == 2000
    assert "sprint" in greedy_sim.report("two").read_text(encoding="utf-8")


def test_it_is_explored_once_in_a_run_and_never_to_play_against_random(cli, write):
    calls = Path("calls").absolute()
    counted = f"            open({str(calls)!r}, 'a').write('x')\n            return list(Go)"
    write("sprint.py", SPRINT.replace("            return list(Go)", counted))
    assert (
        "1. walk\n  2. leap" in cli("play sprint.py --length 50 --opponent random", typed="2\n").out
    )
    assert len(calls.read_text()) < 20
    cli("solve sprint.py --length 30")
    calls.write_text("")
    assert cli("tournament sprint.py --length 31 --exact --jobs 2").status == 0
    assert 900 < len(calls.read_text()) < 1100


def test_resume_notices_a_changed_game(cli, write, monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr("greedy_sim.tournaments.run.write_results", interrupt)
        assert cli("tournament sprint.py --games 20 --jobs 1 --out run").status == 130
    write("sprint.py", SPRINT.replace("3: 5", "3: 4"))
    assert "game's file has changed" in cli("tournament --resume run").err
    write("sprint.py", SPRINT)
    assert cli("tournament --resume run").status == 0


def test_a_policy_is_written_drawn_and_read_back_from_a_spreadsheet(cli):
    solved = json.loads(cli("solve sprint.py --json --out best").out)
    policy = pd.read_csv("best/policy.csv")
    assert list(policy) == ["rules", "score", "opponent", "move", "win_chance"]
    assert Path("best/policy.png").exists()
    policy[::-1].astype({"score": float}).to_csv("saved.csv", sep=";", decimal=",", index=False)
    for spec in "saved.csv", policy:
        assert greedy_sim.analyse("sprint.py", spec).seat_scores == pytest.approx(
            solved["seat_scores"]
        )
    policy[1:].to_csv("short.csv", index=False)
    assert "score=0 opponent=0 is missing" in cli("analyse sprint.py short.csv").err
    assert "is for the rules" in cli("analyse sprint.py saved.csv --length 9").err


def test_play_with_the_coach_and_watch(cli):
    ran = cli(
        "play sprint.py --length 3 --coach --opponent optimal --seed 1",
        typed="?\n7\nwalk\n" + "2\n" * 9,
    )
    assert "Walk or leap." in ran.out and "a number from 1 to 2" in ran.out
    assert 'better to choose "leap"' in ran.out and "Coach: luck" in ran.out
    assert "bold (score=0 opponent=0): leap" in cli("watch sprint.py bold random").out
    assert "How far it is.  [8]" in cli("solve sprint.py --help").out


def test_a_package_adds_a_game(write):
    write("site/dash.py", SPRINT)
    write("site/dash-1.dist-info/METADATA", "Metadata-Version: 2.1\nName: dash\nVersion: 1\n")
    write("site/dash-1.dist-info/entry_points.txt", "[greedy_sim.games]\ndash = dash:Sprint\n")
    command = [*COMMAND, "tournament", "dash", "--length=5", "--exact", "--jobs=2"]
    environment = os.environ | {
        "PYTHONPATH": os.pathsep.join(["site", os.getenv("PYTHONPATH", "")])
    }
    ran = subprocess.run(command, env=environment, capture_output=True, text=True, check=True)
    assert "dash (length=5)" in ran.stdout and "bold" in ran.stdout


YIELD = "yield weight, WIN if"
SLIPS = [
    ("class Sprint(TurnGame)", "class Sprint", "no subclass of greedy_sim.TurnGame"),
    ("return move.name.lower()", "pass\n    class Dash(Sprint): pass", "games Sprint and Dash"),
    ("def start(self)", "def begin(self)", "lacks the method start()"),
    ("def start(self):", "def start(self)", "sprint.py line 29: SyntaxError"),
    ("return Position(0, 0)", "return [0, 0]", "line 29: start() gave a position that cannot be"),
    (
        "(Position(position.opponent, score))",
        "([score])",
        "hashed ([1]) at score=0 opponent=0, move",
    ),
    (
        "list(Go)",
        "list(Go) * (position != (4, 3))",
        "line 32: moves() gave no moves at score=4 opp",
    ),
    ("list(Go)", "[[1]]", "a move that cannot be hashed"),
    ("list(Go)", "[Go.WALK, Go.LEAP, 1 // (position.score - 5)][:2]", "line 33: ZeroDivisionError"),
    ("{score + 1: 1}", "({score + 1: 1} if score < 6 else {})", "gave no outcomes at score=6"),
    ("3: 5,", "3: 5 - score,", "the weight -1 at score=6"),
    ("{score + 1: 1}", "{score + 1: score != 7}", "only weights of 0 at score=7"),
    ("WIN if", "Winners(2) if", "gave Winners(2) at score="),
    (YIELD, "weight, WIN if", "outcomes() returned None at score=0 opponent=0"),
    (YIELD, "return weight, WIN if", "give each as `yield weight, outcome`"),
    (YIELD, "yield WIN if", "give each as `yield weight, outcome`"),
    ("WIN if", "(WIN if random.random() < 2 else DRAW) if", "uses random numbers"),
    ("WIN if", "NextPlayer(WIN) if", "gave WIN in place of a position"),
    ("length: int = 8", "seed: int = 8", "clashes with greedy-sim's own --seed"),
    ("length: int = 8", "length: int", "needs a default value"),
    ("WIN if", "NextPlayer(position) if", "never ends the game"),
    ('strategies = {"bold": bold}', "players = 9", "from 1 to 8"),
]


@pytest.mark.parametrize(("right", "wrong", "message"), SLIPS)
def test_a_slip_gets_one_sentence(cli, write, right, wrong, message):
    assert right in SPRINT
    write("sprint.py", SPRINT.replace(right, wrong))
    ran = cli("tournament sprint.py --jobs 1")
    assert (ran.status, ran.err.count("\n")) == (2, 1) and message in ran.err
    assert not Path("results").exists()


def test_no_field_can_take_the_name_of_a_commands_option():
    commands = [c for c in group.commands.values() if "game" in [p.name for p in c.params]]
    names = {parameter.name for command in commands for parameter in command.params}
    for function in map(greedy_sim.__getattr__, greedy_sim.__all__):
        if inspect.isfunction(function) and "rules" in (
            found := inspect.signature(function).parameters
        ):
            names |= set(found) - {"rules"}
    assert len(commands) > 5 and names <= TAKEN


@pytest.mark.parametrize(
    "game", ["coins", "two-dice-pig", "odd-even", "word-guess", "hog", "mine.py"]
)
def test_the_starters_work_as_they_are(cli, game):
    assert cli("new game mine.py").status == 0
    ran = cli(f"new strategy {game} alice.py")
    small = "--target 25" * (game not in ("odd-even", "word-guess"))
    for command in ran.out.splitlines()[1:]:
        tried = cli(f"{command.strip().removeprefix('greedy-sim')} {small}")
        assert tried.status == 0 and "Warning" not in tried.out
    assert "exists already" in cli(f"new strategy {game} alice.py").err
