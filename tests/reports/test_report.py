import re
import shutil
from pathlib import Path

import pandas as pd
import pytest

from greedy_sim import BadInput, read_results, report, tournament


def pictures(folder):
    return {path.stem for path in Path(folder).glob("*.png")}


@pytest.fixture(scope="module")
def finished(tmp_path_factory):
    folder = tmp_path_factory.mktemp("finished") / "run"
    tournament("coins", "hold-at:5..7", games=50, seed=1, per_game=True, jobs=1, out=folder)
    return folder


def test_the_page_is_whole_and_names_stay_text(write):
    field = {"<b>": "hold-at:2", "$x^$": "random", "=1+1": "never-hold", "日本": "flips:2"}
    specs = [f"{name}={spec}" for name, spec in field.items()]
    broken = write("broken.py", "raise ValueError('<script>')")
    tournament(
        "coins",
        [*specs, "hold-at:5..7", broken],
        games=50,
        seed=1,
        per_game=True,
        jobs=1,
        out="run",
    )
    page = report("run").read_text(encoding="utf-8")
    names = "standings", "head-to-head", "first-seat", "parameter-1", "game-lengths", "ratings"
    assert pictures("run") == {f"coins-{name}" for name in names}
    assert re.findall(r'(?:src|href)="(.{5})', page) == ["data:"] * 7
    assert "<b>" not in page and "<script>" not in page and "&lt;b&gt;" in page and "$x^$" in page
    assert ">line 1" in page and "--games 50 --per-game --seed 1" in page
    for path in Path("run").glob("*.csv"):
        assert not re.search(r'(^|,)"?[=+@]', path.read_text(encoding="utf-8"), re.MULTILINE)


@pytest.mark.parametrize(
    ("game", "options", "drawn"),
    [
        ("coins", {"strategies": "random", "against": "hold-at:8", "exact": True}, 3),
        ("coins", {"strategies": "hold-at:1..45", "games": 2, "target": 5}, 5),
        (
            "odd-even",
            {
                "strategies": ["fixed", "proportional:0.05", "habit"],
                "games": 4,
                "max_rounds": 2000,
                "per_game": True,
            },
            5,
        ),
        ("word-guess", {"strategies": "entropy", "per_game": True}, 2),
    ],
)
def test_every_kind_of_run(game, options, drawn):
    tournament(game, seed=1, jobs=1, out="run", **options)
    assert report("run").exists() and len(pictures("run")) == drawn


@pytest.mark.parametrize(
    ("name", "damage"),
    [
        ("run.json", lambda text: text[:50]),
        ("run.json", lambda text: "[]"),
        ("run.json", lambda text: text.replace('"complete": true', '"complete": false')),
        ("standings.csv", None),
        ("standings.csv", lambda text: "".join(text.splitlines(True)[:-1])),
        ("standings.csv", lambda text: text.replace("hold-at:5", "mine")),
        ("matchups.csv", lambda text: text[:-40]),
        ("matchups.csv", lambda text: text.replace(",25,", ",26,")),
        ("entrants.csv", lambda text: ""),
        ("games.csv", None),
        ("games.csv", lambda text: "".join(text.splitlines(True)[:-1])),
    ],
)
def test_a_damaged_folder_gets_a_message_and_no_ranking(cli, finished, name, damage):
    path = Path(shutil.copytree(finished, "run"), name)
    path.write_text(damage(path.read_text())) if damage else path.unlink()
    ran = cli("report run")
    assert ran.status == 2 and ran.err.count("\n") == 1
    assert not Path("run/report.html").exists() and not pictures("run")


def test_a_newer_format_is_refused(finished):
    path = Path(shutil.copytree(finished, "run"), "run.json")
    path.write_text(path.read_text().replace('"format_version": 4', '"format_version": 5'))
    for job in report, read_results, lambda folder: tournament(resume=folder):
        with pytest.raises(BadInput, match=r"format_version 5.*upgrade"):
            job("run")


def test_a_folder_that_a_spreadsheet_saved_again_reads_the_same(finished):
    for path in Path(shutil.copytree(finished, "run")).glob("*.csv"):
        pd.read_csv(path).to_csv(path, sep=";", decimal=",", index=False, encoding="utf-8-sig")
    for table in "standings", "matchups", "entrants", "games":
        pd.testing.assert_frame_equal(*(getattr(read_results(f), table) for f in ("run", finished)))
