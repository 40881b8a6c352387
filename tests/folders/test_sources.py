"""Files without an extension, and helpers on `sys.path`."""

import hashlib
import shutil
from pathlib import Path

import pytest

from greedy_sim import BadInput, check, tournament
from greedy_sim.entries.specs import entries
from greedy_sim.games.registry import find_game
from support import ROOT, hold_at

QUICK = {"target": 12, "games": 100, "seed": 1, "jobs": 1}
USES_UTIL = "\nimport util\n" + hold_at("util.LIMIT")
START = "import os, site, sys\nfrom pathlib import Path\n"


def test_a_file_that_has_lost_its_extension(folder):
    files = {"a": hold_at(3), "J. B": hold_at(4), "c.py": hold_at(5), "c": hold_at(1)}
    folder("class", files | {"Makefile": "all:\n\ttrue\n", "notes": "I hold at 8.\n"})
    assert check("coins", "class", target=9).status.tolist() == ["ok"] * 3
    assert "holds 3-8" in check("coins", "class/a", target=9).opening[0]
    with pytest.raises(BadInput, match=r"not a \.py file"):
        check("coins", "class/notes")


@pytest.mark.parametrize(
    ("line", "helper"),
    [
        ("sys.path.append('lib')", "src/lib"),
        ("sys.path.insert(0, os.path.join(os.path.dirname(__file__), 'lib'))", "src/lib"),
        ("here = Path(__file__).resolve().parent\nsys.path += [str(here / 'x/y')]", "src/x/y"),
        ("sys.path.append(os.path.dirname(os.path.dirname(os.path.abspath(__file__))))", "."),
        ("sys.path[:0] = [f'{Path(__file__).parents[1]}/lib']", "lib"),
        ("site.addsitedir(os.getcwd() + '/../lib')", "lib"),
    ],
)
def test_the_ways_of_adding_to_the_path(folder, line, helper):
    folder("class/a", {"src/s.py": START + line + USES_UTIL, f"{helper}/util.py": "LIMIT = 3\n"})
    for spec in "class", "class/a/src/s.py":
        assert check("coins", spec, target=9).opening.tolist() == [
            "At 0-0 it flips pots of 1-2, holds 3-8."
        ]


def test_helpers_on_the_path_play_with_their_data_and_keep_games_apart(folder):
    counting = "import random\ncalls = []\nLIMIT = 5\n"
    files = {
        "a/s.py": START + "sys.path.insert(0, 'lib')" + USES_UTIL,
        "a/lib/util.py": START + "LIMIT = int((Path(__file__).parent / 'n.txt').read_text())",
        "a/lib/n.txt": "3",
        "b/src/s.py": START + "sys.path.append('../lib')" + USES_UTIL,
        "b/lib/util.py": "from deep.one import LIMIT\n",
        "b/lib/deep/one.py": "from .two import LIMIT\n",
        "b/lib/deep/two.py": "LIMIT = 4\n",
    }
    played = tournament("coins", folder("class", files), by_student=True, **QUICK)
    twins = tournament("coins", {"a": "hold-at:3", "b": "hold-at:4"}, **QUICK)
    assert played.matchups.equals(twins.matchups)
    code = "sys.path.append('..')\nimport util\ndef hold():\n    util.calls.append(1)\n    return 1"
    folder("c", {"src/s.py": START + code, "util.py": counting})
    assert check("coins", "c/src/s.py", target=5).speed[0].startswith("move by move")


def test_a_student_cannot_reach_a_classmates_helper(folder):
    files = {"a/s.py": START + "sys.path.append('../b')" + USES_UTIL, "b/util.py": "LIMIT = 3\n"}
    rows = check("coins", folder("class", files), by_student=True)
    assert "No module named 'util'" in rows.reason[0]


@pytest.mark.filterwarnings("ignore:This run was begun")
def test_a_run_of_format_1_is_held_to_the_digest_that_it_knew(write):
    shutil.copytree(ROOT / "tests/formats/1", ".", dirs_exist_ok=True)
    entry, stored = Path("entries/careful.py"), Path("interrupted/run.json")
    before = hashlib.sha256(entry.read_bytes()).hexdigest()
    write(entry, "import sys\nsys.path.append('lib')\nif 0:\n    import util\n" + hold_at(2))
    write("entries/lib/util.py", "LIMIT = 3\n")
    after = hashlib.sha256(entry.read_bytes()).hexdigest()
    assert before in stored.read_text()
    stored.write_text(stored.read_text().replace(before, after))
    assert "careful.py" in set(tournament(resume="interrupted", jobs=1).standings.strategy)


def test_the_game_at_hand_says_what_a_strategy_is(cli, folder):
    assert cli("new game mine.py").status == 0
    game = find_game("mine.py")
    files = {
        "a/bot.py": "import aid\ndef move(score):\n    return aid.roll(score)\n",
        "a/aid.py": "def roll(pot):\n    return 1\n",
        "a/try.py": "import bot\ndef main():\n    move = bot.move(1)\n",
    }
    assert [entry.label for entry in entries(game, ("", folder("class", files)))] == ["a/bot.py"]


def test_a_folder_may_hold_entries_for_each_game_of_a_run(folder):
    files = {"a/s.py": hold_at(3), "b/s.py": "import aid\ndef bet():\n    return 1\n"}
    folder("class", files | {"b/aid.py": "", "b/essay.pdf": ""})
    entrants = tournament(None, ["class", "random"], games=10, jobs=1).entrants
    assert entrants.strategy.tolist() == ["a/s.py", "random", "b/s.py", "random"]
