"""Code that runs under plain `python` from its own folder runs the same here."""

import json
import os
import pickle
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from greedy_sim import LOSS, WIN, BadInput, TurnGame, analyse, check, feedback, solve, tournament
from greedy_sim.core.code import copying
from greedy_sim.tournaments.fields import prepare_fields
from greedy_sim.tournaments.loading import choose_files_for_a_cluster
from greedy_sim.tournaments.options import Options
from support import COMMAND, FOLDER_GAME, ROOT, hold_at, interrupted, needs_posix, slow_after

LIMIT = hold_at("LIMIT")
SEVEN = "At 0-0 it flips pots of 1-6, holds 7-11."
WAYS = {
    "a computed name": {
        "s.py": "import os\nF = f'tables/best_{1}.txt'\n"
        "LIMIT = int(open(F).read()) if os.path.exists(F) else 2\n" + LIMIT,
        "tables/best_1.txt": "7",
    },
    "a listing": {
        "s.py": "from pathlib import Path\n"
        "LIMIT = sum(int(p.read_text()) for p in Path('.').rglob('*.n'))\n" + LIMIT,
        "a.n": "3",
        "deep/er/b.n": "4",
    },
    "a hidden file": {"s.py": "LIMIT = int(open('.n').read())\n" + LIMIT, ".n": "7"},
    "a package": {"__init__.py": "LIMIT = 7\n", "s.py": "from . import LIMIT\n" + LIMIT},
    "a package that imports it": {
        "__init__.py": "LIMIT = 7\nfrom .s import hold\n",
        "s.py": "from . import LIMIT\n" + LIMIT,
    },
    "a broken __init__ that is not asked for": {"__init__.py": "1 / 0", "s.py": hold_at(7)},
    "an import in a function": {
        "s.py": "def hold(pot):\n    import math, aid\n    return pot >= aid.LIMIT + math.pi // 4",
        "aid.py": "LIMIT = 7\n",
    },
    "importlib": {
        "s.py": "import importlib\nLIMIT = importlib.import_module('a' + 'id').LIMIT\n" + LIMIT,
        "aid.py": "LIMIT = 7\n",
    },
    "a computed path": {
        "s.py": "import sys\nsys.path.append('LIB'.lower())\nimport deep.aid\n"
        + hold_at("deep.aid.LIMIT"),
        "lib/deep/aid.py": "from deep.more import LIMIT\n",
        "lib/deep/more.py": "LIMIT = 7\n",
    },
    "a helper with a standard name": {
        "s.py": "import statistics\n" + hold_at("statistics.mean([1])"),
        "statistics.py": "def mean(x):\n    return 7\n",
    },
    "the order of its path": {
        "s.py": "import sys\nsys.path.insert(0, 'v2')\nfrom aid import LIMIT\n" + LIMIT,
        "aid.py": "LIMIT = 2",
        "v2/aid.py": "LIMIT = 7",
    },
    "a path that is put back": {
        "s.py": "import sys\nsys.path = ['lib', *sys.path]\nimport aid\nsys.path.pop(0)\n"
        "from aid import LIMIT\n" + LIMIT,
        "lib/aid.py": "LIMIT = 7",
    },
    "a standard name that is put first": {
        "s.py": "import sys\nsys.path.insert(0, 'lib')\nfrom profile import LIMIT\n" + LIMIT,
        "lib/profile.py": "LIMIT = 7",
    },
    "a helper that it writes": {
        "s.py": "with open('aid.py', 'w') as file:\n    file.write('LIMIT = 007.')\n"
        "from aid import LIMIT\n" + LIMIT,
        "aid.py": "LIMIT = 2",
    },
    "resources": {
        "s.py": "import importlib.resources as r, pkgutil, aid\n"
        "LIMIT = int((r.files(aid) / 'a').read_text()) + int(pkgutil.get_data('aid', 'b'))\n"
        + LIMIT,
        "aid/__init__.py": "",
        "aid/a": "3",
        "aid/b": "4",
    },
    "a module by its file": {
        "s.py": "import importlib.util as u\nspec = u.spec_from_file_location('m', 'my-aid.py')\n"
        "spec.loader.exec_module(m := u.module_from_spec(spec))\n" + hold_at("m.LIMIT"),
        "my-aid.py": "LIMIT = 7",
    },
    "a thread": {
        "s.py": "import concurrent.futures as f\nfrom pathlib import Path\n"
        "LIMIT = int(f.ThreadPoolExecutor().submit(Path('n').read_text).result())\n" + LIMIT,
        "n": "7",
    },
    "a detour": {
        "s.py": "LIMIT = int(open('d/../n').read() + open('d/x').read())\n" + LIMIT,
        "n": "7",
        "d/x": "",
    },
    "a file called run.json": {
        "s.py": "import glob\nLIMIT = int(open(glob.glob('*/n')[0]).read())\n" + LIMIT,
        "model/n": "7",
        "model/run.json": "{}",
    },
    "another program": {
        "s.py": "import subprocess, sys\n"
        "LIMIT = int(subprocess.check_output([sys.executable, '-S', 'say']))\n" + LIMIT,
        "say": "print(open('n').read())",
        "n": "7",
    },
}


@pytest.mark.parametrize("given", slow_after(2, ["class/a/s.py", "class.zip", "class/a"]))
@pytest.mark.parametrize("way", WAYS)
def test_an_entry_finds_its_things(write, way, given):
    for name, text in WAYS[way].items():
        write(f"class/a/{name}", text)
    write("class/b/essay.txt", "")
    shutil.make_archive("class", "zip", "class")
    rows = check("coins", given, target=12, by_student=given == "class.zip")
    assert len(rows) == 1 + (given == "class.zip")
    assert rows.loc[0, ["reason", "speed", "opening"]].tolist() == ["", "tabulated", SEVEN]


def test_pickles_of_its_own_classes(write):
    write("aid.py", "class Two:\n    n = 2\n")
    code = "import pickle, aid\nclass Five:\n    n = 5\nif __name__ == '__main__':\n"
    code += "    pickle.dump([Five(), aid.Two()], open('t', 'wb'))\n"
    write("s.py", code + "LIMIT = sum(x.n for x in pickle.load(open('t', 'rb')))\n" + LIMIT)
    subprocess.run([sys.executable, "s.py"], check=True)
    assert check("coins", "s.py", target=12).opening[0] == SEVEN


def test_writing_changes_no_original(write):
    code = """
        import os, shutil
        open("n.txt", "a").write("0")
        LIMIT = int(open("n.txt").read()) // 10
        open("../up.txt", "w").write("x")
        os.rename("a.txt", "b.txt")
        shutil.rmtree("old")
        open(__file__, "w").close()
        def hold(pot):
            return pot >= LIMIT
    """
    for name, text in {"s.py": code, "n.txt": "7", "a.txt": "a", "old/x": "x"}.items():
        write(f"in/{name}", text)
    before = {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}
    assert check("coins", "in/s.py", target=12).opening[0] == SEVEN
    assert before == {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}


def test_only_what_it_uses_is_recorded(write):
    write("other.bin", "x")
    write("s.py", "open('n').read()\n" + hold_at(7))
    write("n", "")
    tournament("coins", ["s.py", "random"], games=10, jobs=1, out="run")
    assert '"entry:n"' in (run := Path("run/run.json").read_text()) and "other.bin" not in run


@pytest.mark.parametrize("neighbour", [hold_at(3), "oops(", ""])
def test_a_classmates_random_hides_nothing(write, neighbour):
    write("class/random.py", neighbour)
    write("class/a.py", "import random, secrets\nLIMIT = random.randint(7, 7)\n" + LIMIT)
    write("class/b.py", hold_at(4))
    rows = check("coins", "class", target=12).set_index("strategy")
    assert rows.opening["a.py"] == SEVEN and "random.py" in rows.index


def test_an_adapter_and_an_entry_each_have_their_own(write):
    for folder, limit in ("course", 3), ("student", 4):
        write(f"{folder}/aid.py", f"LIMIT = {limit}\n")
        write(f"{folder}/n.txt", str(limit))
    student = """
        def choice(pot):
            import aid
            return pot >= aid.LIMIT * int(open("n.txt").read()) - 18
    """
    adapter = """
        N = int(open("n.txt").read())
        def hold(entry, pot):
            import aid
            assert "def choice" in open(entry.__file__).read()
            return entry.choice(pot - aid.LIMIT * N)
    """
    entry, adapter = write("student/s.py", student), write("course/adapter.py", adapter)
    assert check("coins", entry, adapter=adapter, target=12).opening[0] == SEVEN


@pytest.mark.parametrize("inside", [True, False])
def test_a_game_and_a_strategy_that_imports_it(write, monkeypatch, inside):
    for name, text in FOLDER_GAME.items():
        write(f"call/{name}", text)
    write("elsewhere/bot.py", FOLDER_GAME["bot.py"])
    shutil.copytree("call", "copy")
    bots = [os.path.abspath(f"{folder}/bot.py") for folder in ("call", "elsewhere", "copy")]
    monkeypatch.chdir("call" if inside else ".")
    game, before = "game.py" if inside else "call/game.py", os.getcwd()
    assert set(tournament(game, bots, exact=True, jobs=2).standings.score) == {0.75}
    assert os.getcwd() == before and "helper" not in sys.modules


def test_two_games_with_one_file_and_different_helpers(write):
    for folder in "a", "b":
        for name, text in FOLDER_GAME.items():
            write(f"{folder}/{name}", text)
    write("b/helper.py", "def right(side, move):\n    return False\n")
    assert [solve(f"{name}/game.py").first_seat_win for name in "aba"] == [0.75, 0, 0.75]
    write("a/odds.txt", "9")
    solution = solve("a/game.py")
    assert analyse("a/game.py", pickle.loads(pickle.dumps(solution.strategy))).score == 0.9


def test_a_game_is_explored_afresh_in_each_run():
    class Toss(TurnGame):
        players = 1

        def start(self):
            return 0

        def moves(self, position):
            return ["toss"]

        def outcomes(self, position, move):
            return [(weight, WIN), (1, LOSS)]

    chances = []
    for weight in 1, 3, 9:  # noqa: B007
        chances.append(solve(Toss).first_seat_win)
    assert chances == [0.5, 0.75, 0.9]


@pytest.mark.parametrize("file", ["helper.py", "odds.txt", "late.txt", "new.txt", "aid.py"])
def test_resume_notices_any_change(cli, write, file):
    for name, text in FOLDER_GAME.items():
        write(name, text)
    write("aid.py", "import os\nos.path.exists('new.txt')\n")
    write("late.txt", "heads")
    late = "import aid\ndef move():\n    return open('late.txt').read().strip()\n"
    interrupted(cli, "tournament game.py --games 20 --jobs 1 --out run -s", write("s.py", late))
    was = Path(file).exists() and Path(file).read_text()
    write(file, f"{was or ''}\n")
    ran = cli("tournament --resume run")
    what = f"{file}, which" if was else "A file in the folder of s.py"
    assert ran.status == 2 and what in ran.err and "has changed" in ran.err
    write(file, was) if was else os.remove(file)
    write("unused.txt", "")
    assert cli("tournament --resume run").status == 0


def test_a_file_first_read_in_a_real_game_is_noticed_too(cli, write):
    code = (
        "def bet(history):\n    return int(open(chr(110)).read()) if len(history) > 1100 else 1\n"
    )
    write("n", "1")
    run = "tournament odd-even --money 5000 --max-rounds 1200 --games 2 --jobs 1 --out run -s fixed"
    interrupted(cli, run, "-s", write("s.py", code))
    assert "entry:n" not in Path("run/run.json").read_text()
    write("n", "2")
    assert "n, which s.py uses, has changed" in cli("tournament --resume run").err


@pytest.mark.filterwarnings("ignore:This run was begun")
def test_a_folder_of_format_2_knows_an_entry_with_helpers():
    shutil.copytree(ROOT / "tests/formats/2-helpers", ".", dirs_exist_ok=True)
    assert feedback("finished", jobs=1).grades.score_against_optimal.notna().all()
    Path("class/a/n.txt").write_text("3")
    assert feedback("finished", jobs=1).grades.score_against_optimal.isna().sum() == 1


def test_a_folder_past_the_cap_is_refused_for_a_cluster(write, monkeypatch):
    monkeypatch.setattr("greedy_sim.tournaments.loading.OWN", copying.Limit(2, 100))
    for name in "abc":
        write(f"in/{name}.py", hold_at(3))
    with pytest.raises(BadInput, match="in holds more than the 100 MB or 2 files"):
        tournament("coins", "in", scheduler="tcp://127.0.0.1:1")


def test_a_cluster_gets_nothing_hidden_and_nothing_that_merely_lies_beside(write):
    for name in ".env", ".ssh/key", "diary.txt", "photos/cat.png", "lib/unused", "n7", "class/.env":
        write(f"home/{name}", "7")
    write("home/aid.py", "KEYS = '.env', '.ssh', 'lib'\n")
    write("home/s.py", "import aid\nLIMIT = int(open(f'n{3 + 4}').read())\n" + LIMIT)
    write("home/class/a.py", hold_at(3))
    specs = [("", "home/s.py"), ("", "home/class")]
    [field] = prepare_fields(Options("coins", specs, rules={"target": 8}), Path())
    choose_files_for_a_cluster(field)
    sent = {}
    for entry in field.entries:
        there = pickle.loads(pickle.dumps(entry.source.folder.for_another_machine()))
        sent[entry.label] = {path.name for path in there.top.rglob("*") if path.is_file()}
    assert sent == {"a.py": {"a.py"}, "home/s.py": {"s.py", "aid.py", "unused", "n7"}}


def test_in_a_large_folder_the_copy_has_what_the_code_names(write):
    for number in range(copying.NEARBY.files):
        write(f"a{number}", "")
    write("n7", "7")
    write("tables/best", "7")
    write("zz.py", "LIMIT = int(open('tables/best').read())\n")
    assert (
        check("coins", write("s.py", "from zz import *\n" + LIMIT), target=12).opening[0] == SEVEN
    )
    quiet = "try:\n    LIMIT = int(open(f'n{3 + 4}').read())\nexcept OSError:\n    LIMIT = 2\n"
    reason = check("coins", write("s.py", quiet + LIMIT), target=12).reason[0]
    assert "cannot open n7, which is left out of its private copy" in reason


@pytest.mark.parametrize("file", ["lib/aid.py", "lib/n", "lib/later", "class/a/unseen.db"])
def test_a_change_is_noticed_by_an_absolute_path_or_anywhere_in_a_students_folder(write, file):
    lib = Path("lib").absolute().as_posix()
    write("lib/aid.py", f"LIMIT = int(open('{lib}/n').read())\nopen('{lib}/log', 'a').write('x')")
    write(
        "class/a/s.py",
        f"import sys\nsys.path.append('{lib}')\nfrom aid import LIMIT\n{LIMIT}"
        + f"import os\nos.path.exists('{lib}/later')\nopen('{lib}/own.log', 'a').write('x')",
    )
    write("lib/n", "7")
    options = {"against": "hold-at:3", "target": 9, "exact": True, "by_student": True}

    def reused(out, after):
        tournament("coins", "class", out=out, after=after, **options)
        return json.loads(Path(out, "run.json").read_text())["reused_pairings"]

    assert (reused("one", None), reused("two", "one")) == (0, 1)
    with open(file, "a") as changed:
        changed.write("\n")
    assert reused("three", "two") == 0


@needs_posix("links")
def test_a_link_that_leaves_the_folder_is_refused_for_a_cluster(write):
    write("class/a.py", "LIMIT = int(open('n').read())\n" + LIMIT)
    Path("class/n").symlink_to(Path(write("outside", "7")).absolute())
    assert check("coins", "class", target=12).opening[0] == SEVEN
    with pytest.raises(BadInput, match="n is a link that leads out of class"):
        tournament("coins", ["class", "random"], scheduler="tcp://127.0.0.1:1")


def test_listing_a_folder_does_not_copy_what_is_large(write):
    write("s.py", "import glob\nLIMIT = int(open(glob.glob('z*')[0]).read())\n" + LIMIT)
    write("z", "7")
    with open("film", "wb") as file:
        file.truncate(2**27)
    assert check("coins", "s.py", target=12).opening[0] == SEVEN


def test_a_file_that_a_games_own_strategy_reads_is_held_too(cli, write):
    own = "def house():\n    return open('call.txt').read()\nCall.strategies = {'house': house}\n"
    for name, text in FOLDER_GAME.items():
        write(name, text)
    write("game.py", Path("game.py").read_text() + own)
    write("call.txt", "heads")
    interrupted(cli, "tournament game.py -s house --games 20 --jobs 1 --out run")
    write("call.txt", "tails")
    assert "call.txt" in cli("tournament --resume run").err


def test_feedback_names_the_file_that_changed_even_if_nobody_is_left(write):
    for name in "a.py", "b.py":
        write(name, "LIMIT = int(open('n').read())\n" + LIMIT)
    write("n", "7")
    tournament("coins", ["a.py", "b.py"], exact=True, target=8, out="run", jobs=1)
    write("n", "8")
    assert feedback("run", jobs=1).grades.note.str.startswith("n, which it uses").all()


def test_a_star_import_is_not_taken_for_listing_the_folder(write):
    for name, text in FOLDER_GAME.items():
        write(name, text.replace("import LOSS, WIN, TurnGame", "import *"))
    command = [*COMMAND, "tournament", "game.py", "-s", "random", "--games", "9", "--out", "run"]
    subprocess.run(command, check=True, capture_output=True)
    assert '"game:./"' not in Path("run/run.json").read_text()


def test_a_classmates_strategy_is_in_the_copy_only_if_it_is_named(write):
    seen = "import glob, b\nLIMIT = 5 + len(glob.glob('*.py'))\n"
    for name, text in {"a": seen + LIMIT, "b": hold_at(2), "c": hold_at(3)}.items():
        write(f"class/{name}.py", text)
    assert check("coins", "class", target=12).opening[0] == SEVEN
