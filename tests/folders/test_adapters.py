"""A class that wrote its course's own function."""

from pathlib import Path

import pytest

from greedy_sim import BadInput, check, tournament

QUICK = {"target": 20, "seed": 1, "jobs": 1, "exact": True}
HEAD = "def choice(round_score, my_score, opponent_score):\n"
ADAPTER = "def roll(entry, score, opponent, pot):\n    return {}\n"
CALL = "entry.choice(pot, score, opponent)"


def bot(limit):
    return f"{HEAD}    return round_score < {limit}\n"


def test_a_folder_plays_exactly_as_its_built_in_twins(folder):
    files = {
        "adapter.py": ADAPTER.format(CALL),
        "a/bot.py": "from aid import LIMIT\n" + bot("LIMIT"),
        "a/aid.py": "LIMIT = int(open('n.txt').read())\n",
        "a/n.txt": "6",
        "a/play.py": "import bot\ndef main():\n    choice = bot.choice(1, 2, 3)\n",
        "a/tests/test_bot.py": "import bot\nchoice = bot.choice(1, 2, 3)\n",
        "a/essay.pdf": "",
        "b.py": "def roll():\n    return 4\n" + bot(8),
        "try_b.py": "import b\nprint(b.choice(1, 2, 3))\n",
        "test_b.py": "from b import choice\n",
        "c": HEAD + "    if round_score < 10:\n        return True\n    return False\n",
        "ours.py": "def hold(pot):\n    return pot >= 12\n",
    }
    played = tournament("pig", folder("class", files), adapter="class/adapter.py", **QUICK)
    limits = {"a/bot.py": 6, "b.py": 8, "c": 10, "ours.py": 12}
    twins = tournament("pig", {k: f"hold-at:{n}" for k, n in limits.items()}, **QUICK)
    assert played.entrants.equals(twins.entrants) and played.matchups.equals(twins.matchups)
    assert set(played.matchups.method) == {"exact"}


def test_an_adapter_that_hides_what_it_calls(folder, write):
    write("adapter.py", ADAPTER.format("vars(entry)['choice'](pot, score, opponent)"))
    folder("class", {"a.py": "import aid\n" + bot(3), "aid.py": "", "b.py": bot(4)})
    rows = check("pig", "class", adapter="adapter.py", target=10)
    assert rows[["strategy", "speed"]].values.tolist() == [
        ["a.py", "tabulated"],
        ["b.py", "tabulated"],
    ]


def test_a_failure_is_the_students_own(folder, write):
    write("adapter.py", ADAPTER.format(CALL))
    files = {
        "fine.py": bot(5),
        "raises.py": "\n\n" + bot("1 / (my_score - 3)"),
        "none.py": "LIMIT = 3\n" + HEAD + "    pass\n",
        "short.py": "LIMIT = 3\ndef choice(round_score):\n    return True\n",
        "typo.py": bot(5).replace("choice", "choise"),
    }
    played = tournament("pig", [folder("class", files), "random"], adapter="adapter.py", **QUICK)
    reasons = played.entrants.set_index("strategy").reason
    assert reasons["fine.py"] == ""
    assert reasons["raises.py"].startswith("raises.py line 2: ZeroDivisionError")
    assert reasons["none.py"].startswith("none.py line 2: roll() returned None")
    assert reasons["short.py"].startswith("short.py line 2: through adapter.py line 2: TypeError")
    assert "typo.py: through adapter.py line 2: the entry defines no choice" in reasons["typo.py"]


@pytest.mark.parametrize("answer", ["entry.choise(pot)", "entry.choice('1', 2, 3)", "None"])
def test_an_adapter_that_fails_for_every_entry_stops_the_run(folder, write, answer):
    write("adapter.py", ADAPTER.format(answer))
    field = [folder("class", {"a.py": bot(3), "b.py": bot(4)}), "hold-at:3..4"]
    with pytest.raises(BadInput, match=r"adapter\.py fails for every entry.* for a\.py: a\.py"):
        tournament("pig", field, adapter="adapter.py", out="run", **QUICK)
    assert not Path("run").exists()


def test_a_stray_file_does_not_condemn_the_adapter(folder, write):
    write("adapter.py", ADAPTER.format(CALL))
    folder("class", {"a.py": "def hold(pot):\n    return True\n", "notes.py": "x = 1\n"})
    played = tournament("pig", ["class", "random"], adapter="adapter.py", **QUICK)
    assert played.entrants.status.tolist() == ["ok", "disqualified", "ok"]


def test_the_error_has_an_adapter_that_works(cli, folder, write):
    folder("class", {"a.py": bot(3), "b": bot(4), "c.py": "def aid(x):\n    pass\n" + bot(5)})
    ran = cli("tournament pig -s class --jobs 1")
    first, _, _, *adapter = ran.err.splitlines()[:5]
    assert ran.status == 2 and first.endswith(f"3 of 3 define {HEAD[4:-2]}.")
    assert adapter == ["def hold_or_roll(entry, score, opponent, pot):", f"    return {CALL}"]
    write("adapter.py", "\n".join(adapter))
    assert cli("check pig class --adapter adapter.py --target 10").status == 2  # It must be named.
    write("adapter.py", "\n".join(adapter).replace("hold_or_", ""))
    assert cli("check pig class --adapter adapter.py --target 10").status == 0
    with pytest.warns(UserWarning, match="3 of 3 define choice.*--adapter"):
        check("pig", "class")


def test_functions_by_name(write):
    code = "def {}(my_score, loot, your_score):\n    return loot < {}\n"
    write("arena.py", code.format("timid", 5) + code.format("bold", 15))
    write("adapter.py", ADAPTER.format("entry(score, pot, opponent)"))
    played = tournament("pig", ["arena.py:timid", "arena.py:bold"], adapter="adapter.py", **QUICK)
    twins = {"arena.py:timid": "hold-at:5", "arena.py:bold": "hold-at:15"}
    assert played.matchups.equals(tournament("pig", twins, **QUICK).matchups)
    with pytest.raises(BadInput, match=r"defines timid(.|\n)*entry\(score, pot, opponent\)"):
        tournament("pig", ["arena.py:timid", "random"], **QUICK)


def test_the_suggested_adapter_keeps_our_check_of_the_answer(folder, write):
    write("adapter.py", ADAPTER.format(CALL))
    folder("class", {"a.py": bot(3), "text.py": HEAD + "    return 'False'\n"})
    assert "returned 'False'" in check("pig", "class", adapter="adapter.py", target=9).reason[1]


def test_slow_entries_do_not_condemn_the_adapter(folder, write):
    write("adapter.py", ADAPTER.format(CALL))
    folder("class", dict.fromkeys(["a.py", "b.py"], HEAD + "    while True:\n        pass\n"))
    rows = check("pig", "class", adapter="adapter.py", time_limit=0.2)
    assert rows.reason.str.contains("time limit").all()


COURSE = (
    "class State:\n    def __init__(self, pot):\n        self.pot = pot\nclass Bot:\n    pass\n"
)
SUBCLASS = """
    from course import Bot, State
    class Mine(Bot):
        def again(self, state):
            return state.pot < {}
"""
FUNCTION = "from course import State\ndef again(state):\n    return state.pot < {}\n"


@pytest.mark.parametrize(
    ("code", "call", "layout"),
    [
        (SUBCLASS, "entry.Bot.__subclasses__()[-1]().again", "{}.py"),
        (SUBCLASS, "entry.Bot.__subclasses__()[-1]().again", "{}/bot.py"),
        (FUNCTION, "vars(entry)['again']", "{}.py"),
    ],
    ids=["subclasses", "by student", "functions"],
)
def test_students_who_build_on_the_courses_file_all_play(folder, write, code, call, layout):
    write("adapter.py", ADAPTER.format(f"{call}(entry.State(pot))"))
    for name, limit in ("ann", 3), ("ben", 5):
        path = Path(layout.format(name))
        folder("class", {path: code.format(limit), path.with_name("course.py"): COURSE})
    rows = check("pig", "class", adapter="adapter.py", target=8, by_student="/" in layout)
    assert [label[:3] for label in rows.strategy] == ["ann", "ben"]
    assert rows.opening.tolist() == check("pig", "hold-at:3..5..2", target=8).opening.tolist()
