import json
import shutil
from pathlib import Path

import pandas as pd
import pytest

from greedy_sim import BadInput, ratings, read_results, report, tournament
from support import FOLDER_GAME, ROOT, csv_bytes, hold_at, interrupted, slow_after

MOODY = "import random\ndef hold(pot):\n    return pot >= random.choice([5, 9])\n"
LATE_HELPER = (
    "import random\ndef hold(pot):\n    import limits\n    return random.random() < limits.P\n"
)


def night(out, after=None, **options):
    options = {"target": 20, "games": 200, "jobs": 1, "seed": None if after else 7} | options
    tournament("pig", "class", out=out, after=after, **options)
    return json.loads(Path(out, "run.json").read_text())


def all_bytes(folder):
    return {path: path.read_bytes() for path in Path(folder).iterdir()}


def is_as_fresh(out, **options):
    night(f"{out}-fresh", **options)
    return csv_bytes(f"{out}-fresh").items() <= csv_bytes(out).items()


@pytest.fixture
def students(write):
    for name, code in {"ann": hold_at(5), "bo": hold_at(8), "cy": MOODY, "di": hold_at(12)}.items():
        write(f"class/{name}.py", code)


@pytest.mark.parametrize(
    "options", slow_after(1, [{"per_game": True, "per_move": True}, {}, {"exact": True}])
)
def test_only_what_changed_is_played_and_the_bytes_are_those_of_a_fresh_run(
    students, write, options
):
    night("one", **options)
    before = all_bytes("one")
    write("class/bo.py", hold_at(9))
    write("class/al.py", hold_at(3))
    Path("class/di.py").unlink()
    two = night("two", "one", **options)
    assert (two["seed"], two["reused_pairings"]) == (7, 1)
    assert is_as_fresh("two", **options) and all_bytes("one") == before
    shutil.rmtree("one")
    assert night("three", "two", **options)["reused_pairings"] == 6
    history = pd.read_csv("three/history.csv")
    assert list(history) == ["run", "date", "game", "strategy", "place", "score"]
    assert history.groupby("run").size().tolist() == [4, 4, 4]


def test_an_unchanged_table_is_not_loaded_again(students, monkeypatch):
    Path("class/cy.py").unlink()
    night("one")
    monkeypatch.delattr("greedy_sim.entries.loading.Loading._load_source")
    assert night("two", "one")["reused_pairings"] == 3


def test_other_options_reuse_nothing(write):
    write("class/ann.py", hold_at(5))
    write("class/bo.py", hold_at(8))
    night("one")
    changes = [{"target": 21}, {"games": 100}, {"stationary": True}, {}]
    runs = [night(str(number), "one", **change) for number, change in enumerate(changes)]
    assert [run["reused_pairings"] for run in runs] == [0, 0, 0, 1]


def test_a_changed_helper_or_data_file_is_noticed(write):
    write("class/ann.py", hold_at(5))
    write("class/bo.py", hold_at(8))
    write("class/ed/bot.py", LATE_HELPER)
    write("class/ed/limits.py", "P = 0.2\n")
    write(
        "class/flo/bot.py", "N = int(open('n.txt').read())\ndef hold(pot):\n    return pot >= N\n"
    )
    write("class/flo/n.txt", "4")
    night("one")
    assert night("two", "one")["reused_pairings"] == 6
    write("class/ed/limits.py", "P = 0.6\n")
    write("class/flo/n.txt", "14")
    assert night("three", "two")["reused_pairings"] == 1 and is_as_fresh("three")


def test_a_changed_file_of_the_game_is_noticed(write):
    for name, text in FOLDER_GAME.items():
        write(name, text)
    run = {"game": "game.py", "strategies": ["bot.py"], "exact": True}
    assert tournament(**run, out="one").standings.score[0] == 0.75
    write("helper.py", "def right(side, move):\n    return False\n")
    assert tournament(**run, after="one").standings.score[0] == 0


def test_an_entry_that_was_out_for_time_gets_another_try(students, write):
    busy = Path("busy").absolute()
    wait = f"import os, time\nif os.environ.get('BUSY') == {str(busy)!r}:\n    time.sleep(30)\n"
    write("class/ed.py", wait + hold_at(7))
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("BUSY", str(busy))
        night("one", time_limit=1)
    night("two", "one", time_limit=1)
    assert [len(read_results(one).standings) for one in ("one", "two")] == [4, 5]


def test_a_new_canvas_number_is_no_change_and_an_alias_stays(write):
    write("class/ann_101_9001_strategy.py", hold_at(5))
    write("class/bo_102_9002_strategy.py", MOODY)
    write("class/cy_103_9003_strategy.py", hold_at(9))
    night("one", by_student=True)
    Path("class/ann_101_9001_strategy.py").rename("class/ann_LATE_101_9050_strategy-1.py")
    Path("class/cy_103_9003_strategy.py").rename("class/cyrus_103_9003_strategy.py")
    write("class/al_104_9051_strategy.py", hold_at(20))
    assert night("two", "one", by_student=True)["reused_pairings"] == 1
    pages = [report(one, anonymous=True).read_text() for one in ("one", "two")]
    first, second = (dict(pd.read_csv(f"{one}/aliases.csv").values) for one in ("one", "two"))
    assert second == {
        "ann": first["ann"],
        "bo": first["bo"],
        "cyrus": first["cy"],
        "al": "Entrant 4",
    }
    assert (
        "Leaderboard, run 2" in pages[1] and "<td>new</td>" in pages[1] and "cyrus" not in pages[1]
    )
    assert "<td>down 1</td>" in pages[1] and Path("two/pig-history.png").exists()


def test_a_run_after_another_can_be_resumed(students, cli):
    night("one")
    interrupted(cli, "tournament pig -s class --target 20 --games 200 --after one --out two")
    assert "It reused 6 pairings." in cli("tournament --resume two").out
    assert is_as_fresh("two") and Path("two/history.csv").exists()


@pytest.mark.parametrize("version", [1, 2])
def test_a_series_can_begin_with_an_earlier_release(version):
    runs = (ROOT / f"tests/formats/{version}").rglob("run.json")
    stored = next(p for p in sorted(runs) if json.loads(p.read_text())["complete"])
    run = json.loads(stored.read_text())
    found = tournament(next(iter(run["rules"])), games=10, after=stored.parent, out="two")
    assert found.seed == run["seed"] and pd.read_csv("two/history.csv").run.max() == 2


def test_what_cannot_be_followed(students, cli):
    night("one")
    interrupted(cli, "tournament pig --target 20 --games 10 --out cut")
    for copy, lost in ("torn", "reuse.log"), ("bare", "standings.csv"):
        shutil.copytree("one", copy)
        Path(copy, lost).write_bytes(Path(copy, lost).read_bytes()[:150])
    assert night("again", "torn")["reused_pairings"] == 0 and is_as_fresh("again")
    for options, cause in [
        ({"after": "cut"}, "unfinished"),
        ({"after": "bare"}, "standings.csv"),
        ({"after": "class"}, "not a results folder"),
        ({"after": "one", "game": "coins"}, "another game"),
        ({"after": "one", "seed": 8}, "--seed"),
        ({"after": "one", "out": "one/two"}, "never alters"),
    ]:
        with pytest.raises(BadInput, match=cause):
            tournament(**{"game": "pig", "strategies": "class", "out": "two"} | options)
    assert not Path("two").exists()


def test_elo_follows_the_odds_and_stays_finite():
    found = tournament("pig", ["hold-at:2", "hold-at:20"], exact=True)
    (high, low), share = ratings(found).elo, found.standings.score[0]
    assert high + low == pytest.approx(3000) and 1 / (
        1 + 10 ** ((low - high) / 400)
    ) == pytest.approx(share, abs=1e-4)
    swept = tournament("odd-even", ["markov:2", "martingale"], games=50, seed=1)
    assert swept.standings.score[0] == 1 and 2000 < ratings(swept).elo[0] < 3000


def test_other_rules_are_named(students):
    night("one")
    assert not any("other rules" in note for note in night("two", "one")["notes"])
    notes = night("three", "two", target=10)["notes"]
    assert any("the run before had other rules (target=20 " in note for note in notes)
