import ctypes
import json
import math
import os
import signal
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import psutil
import pytest

from greedy_sim.core.match import Conditions, Deal
from greedy_sim.core.playing import play_deal
from greedy_sim.entries.loading import Loading
from greedy_sim.games.registry import open_game
from greedy_sim.hosting.local import Local

ROOT = Path(__file__).parent.parent
COMMAND = [sys.executable, "-P", "-m", "greedy_sim"]
WINDOWS = sys.platform == "win32"
WINE = WINDOWS and hasattr(ctypes.windll.ntdll, "wine_get_version")
MEMORY_IS_CAPPED = sys.platform == "linux" or (WINDOWS and not WINE)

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
FOLDER_GAME = {
    "game.py": """
        from enum import Enum
        from greedy_sim import LOSS, WIN, TurnGame

        class Side(Enum):
            HEADS = 1
            TAILS = 2

        ODDS = int(open("odds.txt").read())

        class Call(TurnGame):
            players = 1

            def start(self):
                return Side.HEADS

            def moves(self, position):
                return ["heads", "tails"]

            def outcomes(self, position, move):
                from helper import right

                return [(ODDS, WIN), (1, LOSS)] if right(position.name, move) else [(1, LOSS)]
    """,
    "helper.py": "def right(side, move):\n    return side.lower() == move\n",
    "odds.txt": "3",
    "bot.py": "from game import Side\ndef move(position):\n"
    "    return 'heads' if position == Side.HEADS else 'tails'\n",
}


def interrupted(cli, *command):
    """Run a tournament that is stopped once all its games are played."""

    def interrupt(*_):
        raise KeyboardInterrupt

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("greedy_sim.tournaments.run.write_results", interrupt)
        ran = cli(*command)
    assert ran.status == 130, ran.err


def player(game, spec, tabulate=True, **options):
    return Loading(open_game(game, options), tabulate=tabulate).player(spec)


def load(game, spec, tabulate=True, **options):
    """A built-in's strategy or table."""
    return player(game, spec, tabulate, **options)._strategy


def play(name, strategies, games, max_rounds=100_000, seed=0, **options):
    """One batch, with a row for each game."""
    game, deal = open_game(name, options), Deal(games)
    if name == "word-guess":
        deal = Deal(games, tuple(word for word in game.rules.words if len(word) == 5)[:games])
    players = [Local(f"seat {seat}", game, one) for seat, one in enumerate(strategies)]
    [board] = play_deal(game, players, deal, Conditions(max_rounds, per_game=True), [seed])
    return board


def winners(board):
    """Each game's winning seat, or -1 if it is unfinished."""
    return [ending.bit_length() - 1 for ending in board.ending.tolist()]


def within_sampling_error(wins, games, chance):
    return abs(wins / games - chance) < 4 * math.sqrt(chance * (1 - chance) / games)


def csv_bytes(folder):
    files = {path.name: path.read_bytes() for path in Path(folder).glob("*.csv")}
    assert "standings.csv" in files
    return files


def hold_at(limit):
    return f"def hold(pot):\n    return pot >= {limit}\n"


def notebook(*code):
    """The text of one, with a title before these cells."""
    cells = [{"cell_type": "markdown", "source": ["# Title"]}]
    cells += [{"cell_type": "code", "source": one.splitlines(True), "outputs": []} for one in code]
    return json.dumps({"nbformat": 4, "metadata": {}, "cells": cells}, indent=1)


def needs_posix(what):
    return pytest.mark.skipif(WINDOWS, reason=f"It needs {what}, which Windows lacks.")


def heed_ctrl_c():
    """For a child process: a shell's background job would pass on its deafness to SIGINT."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)


def in_own_terminal(command, **options):
    if WINDOWS:
        return subprocess.Popen(command, creationflags=subprocess.CREATE_NO_WINDOW, **options)
    return subprocess.Popen(command, start_new_session=True, preexec_fn=heed_ctrl_c, **options)


def press_ctrl_c(process):
    """As a keyboard does it: to every process that is `in_own_terminal` with this one."""
    if not WINDOWS:
        return os.killpg(process.pid, signal.SIGINT)
    code = (
        "import ctypes; windows = ctypes.windll.kernel32; windows.FreeConsole(); "
        f"assert windows.AttachConsole({process.pid}); windows.SetConsoleCtrlHandler(None, True); "
        "assert windows.GenerateConsoleCtrlEvent(0, 0)"
    )
    return subprocess.run([sys.executable, "-c", code], capture_output=True, check=True)


def wait_for(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.002)


def gone(process):
    with suppress(psutil.NoSuchProcess):
        return not process.is_running() or process.status() == psutil.STATUS_ZOMBIE
    return True


def slow_after(quick, cases):
    """For `parametrize`: the first few cases always run, and the rest only with -m slow."""
    cases = [case if isinstance(case, tuple) else (case,) for case in cases]
    slow = [pytest.mark.slow]
    return [pytest.param(*one, marks=slow if n >= quick else []) for n, one in enumerate(cases)]
