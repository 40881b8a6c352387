"""Folders as they arrive, and entries that break."""

import shutil
import zipfile
from pathlib import Path

import pytest

from greedy_sim import BadInput, GreedySimError, tournament
from greedy_sim.tournaments.store import Store
from support import MEMORY_IS_CAPPED, csv_bytes, hold_at

UNTIDY = {
    "a/strategy.py": "import helper\ndef hold(pot):\n    return pot >= helper.LIMIT\n",
    "a/helper.py": "LIMIT = 4\ndef roll():\n    return 6\n",
    "b/strategy.py": "from helper import LIMIT\ndef roll(pot):\n    return pot < LIMIT\n",
    "b/helper.py": "LIMIT = int(open('limit.txt').read())\n",
    "b/limit.txt": "5",
    "b/__init__.py": "",
    "Zoë, the 2nd/my plan.PY": "print('é' * 10**6)\nassert 1\n"
    + hold_at(6)
    + "if __name__ == '__main__':\n    input()\n",
    "random.py": "import random\nassert random.randint(1, 1)\n" + hold_at(7),
    "uses_random.py": "import random\nLIMIT = random.randint(8, 8)\n" + hold_at("LIMIT"),
    "arrays.py": "import numpy as np\ndef hold(pot):\n    return np.array([pot]) >= 9\n",
    "c/deep/main.py": "from statistics import limit\nfrom .lib.more import one\n"
    + hold_at("limit() + one"),
    "c/deep/statistics.py": "def limit():\n    return 9\n",
    "c/deep/lib/more.py": "one = 1\n",
    "a/test_strategy.py": "from strategy import hold\nassert hold(9)\n",
    "a/report.pdf": "%PDF",
    "a/pyvenv.cfg": "",
    "a/bin/activate_this.py": "x = 1",
    "e/s.py": (
        "import os, unittest\nfrom dice import *\n"
        "LIMIT = int(open(os.path.join(os.path.dirname(__file__), 'data', 'n.txt')).read())\n"
        "def logged(f):\n    return lambda *facts: f(*facts)\n"
        "@logged\ndef roll(pot):\n    return pot < LIMIT\nunittest.main()\n"
    ),
    "e/dice.py": "def hold(a, b):\n    return a + b\n",
    "e/data/n.txt": "15",
    "README.md": "Hand in here.",
    "__MACOSX/a/._strategy.py": "\0\0",
    ".hidden.py": "oops",
    "a/__pycache__/strategy.cpython-311.pyc": "\0",
    "a/.ipynb_checkpoints/strategy-checkpoint.py": hold_at(1),
}
LIMITS = {
    "a/strategy.py": 4,
    "b/strategy.py": 5,
    "Zoë, the 2nd/my plan.PY": 6,
    "random.py": 7,
    "uses_random.py": 8,
    "arrays.py": 9,
    "c/deep/main.py": 10,
    "notepad.py": 11,
    "wide.py": 12,
    "ansi.py": 13,
    "d.zip/s.py": 14,
    "e/s.py": 15,
}

BROKEN = {
    "syntax.py": ("import aid\ndef hold(pot)\n    return True\n", "syntax.py line 2: SyntaxError"),
    "nothing.py": ("x = 1\n", "no strategy"),
    "typo.py": (
        "def hold(scor):\n    return True\n",
        "did you mean score (choose from flips, last_turn, moves",
    ),
    "imports.py": ("\nimport no_such_thing\n", "imports.py line 1: ModuleNotFoundError"),
    "rare.py": (
        (
            "def hold(score, opponent, pot):\n"
            "    return 1 / ((score, opponent, pot) != (1, 17, 2)) > 0\n"
        ),
        "rare.py line 2: ZeroDivisionError: division by zero, at score=1 opponent=17 pot=2",
    ),
    "forgot.py": (
        "def hold(pot):\n    if pot > 8:\n        return True\n",
        "pot=1; a path through it lacks `return False`",
    ),
    "text.py": ("def hold():\n    return 'yes'\n", "returned 'yes' at score=0 opponent=0 pot=1"),
    "range.py": ("def hold(pot):\n    return pot\n", "answered 2 at score=0 opponent=0 pot=2"),
    "asks.py": ("def hold():\n    return input('?') == 'h'\n", "asks.py line 2: called input()"),
    "exits.py": ("def hold():\n    exit()\n", "exits.py line 2: called exit()"),
    "interrupts.py": (
        "def hold():\n    raise KeyboardInterrupt\n",
        "interrupts.py line 2: KeyboardInterrupt",
    ),
    "dies.py": (
        "import os\ndef hold(pot):\n    return pot < 3 or os._exit(0)\n",
        "dies.py line 2: crashed or ended its process (exit status 0), at score=0 opponent=0 pot=3",
    ),
    "crashes.py": (
        "import faulthandler\ndef hold():\n    faulthandler._sigsegv()\n",
        "crashes.py line 3: crashed",
    ),
    "loops.py": (
        (
            "def hold(pot):\n    while pot == 4:\n        try:\n"
            "            print('x' * 999)\n        except BaseException:\n"
            "            pass\n    return True\n"
        ),
        (
            "loops.py line 2: took longer than the time limit of 1 s (an endless "
            "loop? if not, raise --time-limit), at score=0 opponent=0 pot=4"
        ),
    ),
    "hogs.py": ("x = 9\ny = x ** x ** x ** x\n", "hogs.py line 2: took longer than the time limit"),
    "late.py": (
        (
            "def hold(flips, pot):\n    return flips > 8 and [][pot] or pot > 9 and flips < 9\n"
        ).replace("flips > 8", "flips > 8 and pot < 12"),
        "late.py line 2: IndexError",
    ),
    "vector.py": (
        (
            "import greedy_sim\nclass V(greedy_sim.CoinsStrategy):\n"
            "    def hold(self, view):\n"
            "        assert not (view.pot + view.opponent == 37).any()\n"
            "        return True\n"
        ),
        "vector.py line 4: AssertionError, at score=0 opponent=18 pot=19",
    ),
    "copy.py": ("from a import hold\n", "only imports a.py"),
    "data.py": ("open(__file__ + '.txt')\n", "line 1: cannot open data.py.txt"),
    "scalar.py": (
        "import greedy_sim\nclass S(greedy_sim.CoinsStrategy):\n"
        "    def hold(self, view):\n        return view.pot > 5 or view.score > 9\n",
        "scalar.py line 4: used `if`, `and` or `or` on an array",
    ),
    "section/pasted.txt": ("Here it is:\n  def hold(pot): return True", "not a .py file"),
    "nb/work.ipynb": ("{}", "notebook"),
    "txt/mine.py.txt": (hold_at(3), "ending in .py"),
}
if MEMORY_IS_CAPPED:
    BROKEN["eats.py"] = (
        "def hold():\n    return len(bytearray(3 * 10**9))\n",
        "eats.py line 2: used more memory",
    )


def test_an_untidy_folder_and_its_zip_play_as_their_built_in_twins(write):
    for name, text in UNTIDY.items():
        write(f"class/{name}", text)
    write("class/notepad.py", hold_at(11).replace("\n", "\r\n"), "utf-8-sig")
    write("class/wide.py", hold_at(12), "utf-16")
    write("class/ansi.py", "# café\n" + hold_at(13), "cp1252")
    with zipfile.ZipFile("class/d.zip", "w") as inner:
        inner.writestr("s.py", hold_at(14))
    twins = [f"{label}=hold-at:{limit}" for label, limit in LIMITS.items()]
    for out, field in (
        ("folder", "class/"),
        ("zip", shutil.make_archive("all", "zip", ".", "class")),
        ("twins", twins),
    ):
        tournament("coins", field, games=200, seed=1, out=out)
    assert csv_bytes("folder") == csv_bytes("twins") == csv_bytes("zip")


def test_broken_entries_fall_alone(cli, write):
    for folder in "all", "good":
        write(f"{folder}/a.py", hold_at(5))
        write(f"{folder}/m.py", "def hold(flips):\n    return flips > 3\n")
        write(f"{folder}/z.py", hold_at(9))
    for name, (code, _) in BROKEN.items():
        write(f"all/{name}", code)
    write("all/aid.py", "LIMIT = 3\n")
    write("all/essay/notes.md", "I would hold at 8.")
    Path("all/wrapper/empty").mkdir(parents=True)
    write("all/wrapper/java/Main.java", "")
    options = {"games": 4000, "seed": 1, "per_game": True, "time_limit": 1}
    entrants = tournament("coins", "all", out="with", **options).entrants.set_index("strategy")
    tournament("coins", "good", out="without", jobs=1, **options)
    assert set(entrants.index[entrants.status == "disqualified"]) == {
        *BROKEN,
        "essay/",
        "wrapper/empty/",
        "wrapper/java/Main.java",
    }
    for name, (_, reason) in BROKEN.items():
        assert reason in entrants.reason[name]
    assert csv_bytes("with") | {"entrants.csv": b""} == csv_bytes("without") | {"entrants.csv": b""}
    ran = cli("tournament --resume with")
    assert (
        ran.status == 0
        and f"{len(BROKEN) + 3} of {len(BROKEN) + 6} entrants disqualified" in ran.out
    )


def test_an_entry_that_fails_only_in_its_last_pairing_leaves_no_trace(write):
    write("late.py", "def bet(history):\n    return 0 if history[-9:] == [(1, 7)] * 9 else 1\n")
    field, options = (
        ["fixed:2", "habit", "z=fixed:7"],
        {"games": 100, "seed": 1, "per_game": True, "money": 150},
    )
    for jobs in 1, 2:
        results = tournament(
            "odd-even", [*field, "late.py"], out=f"with{jobs}", jobs=jobs, **options
        )
    tournament("odd-even", field, out="without", jobs=1, **options)
    assert results.entrants.status.tolist() == ["ok", "ok", "disqualified", "ok"]
    assert "answered 0 at side=odd money=78 in round 10" in results.entrants.reason[2]
    assert csv_bytes("with1") == csv_bytes("with2")
    assert csv_bytes("with1") | {"entrants.csv": b""} == csv_bytes("without") | {
        "entrants.csv": b""
    }


def test_the_time_limit_is_for_one_call(write):
    write("slow.py", "import time\ndef hold():\n    time.sleep(0.1)\n    return True\n")
    results = tournament("coins", ["slow.py", "random"], target=3, time_limit=0.8, games=10, jobs=1)
    assert set(results.entrants.status) == {"ok"}


def test_too_few_usable_entries_is_an_error(write):
    write("class/a.py", hold_at(5))
    write("class/b.py", "oops(")
    with pytest.raises(BadInput, match=r"Too few usable .* b\.py line 1"):
        tournament("coins", "class", out="run", jobs=1)
    assert not Path("run").exists()
    write("c.py", "def bet(history):\n    return 3 - len(history)\n")
    with pytest.raises(GreedySimError, match=r"c\.py is out: .* answered 0 at side=odd .* round 4"):
        tournament("odd-even", ["c.py", "random"], jobs=1)


def test_a_full_disk_is_not_blamed_on_an_entry(write, monkeypatch):
    def full_disk(*_):
        raise OSError(28, "No space left on device")

    write("a.py", "import random\ndef hold():\n    return random.random() < 0.2\n")
    start = Store.__init__

    def fill_the_disk_once_play_begins(journal, *where):
        start(journal, *where)
        monkeypatch.setattr("greedy_sim.hosting.supervisor.Scratch", full_disk)

    monkeypatch.setattr(Store, "__init__", fill_the_disk_once_play_begins)
    with pytest.raises(GreedySimError, match="No process could be started"):
        tournament("coins", ["a.py", "hold-at:4..5"], games=10, jobs=1)
