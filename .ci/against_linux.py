"""The same commands here and under Wine must write the same CSV files. `.ci/windows` runs this.

Its arguments are Wine's drive C and its python.exe.
"""

import difflib
import shlex
import shutil
import subprocess
import sys
import time
from pathlib import Path

DRIVE, PYTHON_EXE = Path(sys.argv[1]), sys.argv[2]
WORK = DRIVE / "greedy-sim check"
PYTHONS = {"linux": [sys.executable], "windows": ["wine", PYTHON_EXE]}
PLAYING = {
    "Zoë 王/plan.py": "import helper\ndef hold(pot):\n    return pot >= helper.LIMIT\n",
    "Zoë 王/helper.py": "LIMIT = int(open('limit.txt').read())\n",
    "Zoë 王/limit.txt": "9",
    "dice.py": "import random\ndef hold(pot):\n    print('é')\n    return random.random() < 0.2\n",
    "counts.py": "n = 0\ndef hold():\n    global n\n    n += 1\n    return n % 5 == 0\n",
    "arrays.py": "import numpy\ndef hold(pot):\n    return pot > 12 * numpy.random.rand()\n",
}
BROKEN = {
    "syntax.py": "def hold(pot)\n",
    "raises.py": "def hold(pot):\n    return 1 / (pot - 3) > 0\n",
    "asks.py": "def hold():\n    return input()\n",
    "dies.py": "import os\ndef hold():\n    os._exit(7)\n",
    "loops.py": "def hold(pot):\n    n = 0\n    while pot == 4:\n        n += 1\n    return True\n",
    "sleeps.py": "import time\ndef hold():\n    time.sleep(999)\n",
    "hogs.py": "x = 9\ny = x ** x ** x ** x\n",
}
LONG_RUN = "tournament coins -s hold-at:3..6 -s class/dice.py --games 10000 --per-game --seed 3"


def start(side: str, line: str) -> subprocess.Popen[bytes]:
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    command = [*PYTHONS[side], "-m", "greedy_sim", *shlex.split(line)]
    return subprocess.Popen(command, cwd=WORK / side, **pipes)


def run(side: str, line: str) -> str:
    process = start(side, line)
    out, err = process.communicate(timeout=900)
    assert process.returncode == 0, f"{side}: {line}\n{err.decode(errors='replace')}"
    return out.decode()


def compare(folder: str) -> None:
    linux, windows = (
        {path.name: path.read_bytes() for path in (WORK / side / folder).glob("*.csv")}
        for side in PYTHONS
    )
    assert "standings.csv" in linux and set(linux) == set(windows), folder
    for name in linux:
        if linux[name] != windows[name]:
            lines = (files[name].decode().splitlines(keepends=True) for files in (linux, windows))
            difference = list(difflib.unified_diff(*lines, *PYTHONS, n=0))
            sys.exit(f"{folder}/{name} differs:\n{''.join(difference[:20])}")
    print(f"{folder}: the same {', '.join(sorted(linux))}", flush=True)


def tournaments() -> None:
    for folder, options in (
        ("built-in", "--games 500"),
        ("exact", "pig --target 30 -s hold-at:8..10 -s optimal --exact"),
        ("one-file", "hog --target 20 --games 100"),
        ("race", "farkle --target 1000 -s thrifty -s optimal --games 2000"),
        ("hidden", "liars-dice --sides 3 -s honest -s bluffer -s random --games 2000"),
    ):
        for side in PYTHONS:
            run(side, f"tournament {options} --seed 1 --jobs 1 --out {folder}")
        compare(folder)


def contest() -> None:
    options = "--target 30 --games 200 --seed 2 --per-game --time-limit 2 --jobs 2 --out contest"
    for side, folder in ("linux", "class"), ("windows", rf"'C:\{WORK.name}\windows\class'"):
        printed = run(side, f"tournament coins -s {folder} {options}")
        for words in "Zoë 王/plan.py", "loops.py: line 3: took", f"{len(BROKEN)} of 11 entrants":
            assert words in printed, f"{side} did not print {words}:\n{printed}"
    compare("contest")


def kill_and_resume() -> None:
    run("linux", f"{LONG_RUN} --jobs 1 --out resumed")
    folder = WORK / "windows/resumed"
    with start("windows", f"{LONG_RUN} --jobs 2 --out resumed") as process:
        journal = folder / "journal.log"
        while not journal.exists() or journal.read_bytes().count(b"\n") < 3:
            assert process.poll() is None, process.communicate()
            time.sleep(0.01)
        process.kill()
        process.communicate(timeout=60)  # The workers share its stderr, so they have gone too.
    assert not (folder / "standings.csv").exists(), "The kill came too late."
    run("windows", "tournament --resume resumed --jobs 2")
    compare("resumed")


def report() -> None:
    for side in PYTHONS:
        run(side, "report contest")
        page = (WORK / side / "contest/report.html").read_text(encoding="utf-8")
        assert "Zoë 王/plan.py" in page and "<img" in page, side
    compare("contest")


shutil.rmtree(WORK, ignore_errors=True)
for side in PYTHONS:
    for name, text in (PLAYING | BROKEN).items():
        (path := WORK / side / "class" / name).parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8")
for step in tournaments, contest, kill_and_resume, report:
    step()
