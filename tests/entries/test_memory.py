"""Plain classes, `move`, and the luck and memory that each game has to itself."""

import copy
import math
import os
import re
import subprocess
from pathlib import Path

import pytest

import greedy_sim
from greedy_sim import BadInput, analyse, check, new, tournament, tune, watch
from greedy_sim.games.registry import all_games
from support import COMMAND, notebook, within_sampling_error

SMALL = {
    "farkle": {"target": 500},
    "zombie-dice": {"target": 3},
    "greedy-pig": {"target": 8},
    "hog": {"target": 15},
    "liars-dice": {"sides": 2},
}
GAMES = [
    pytest.param(game.name, marks=[pytest.mark.slow] * (game.name == "zombie-dice"))
    for game in all_games()
]
TIRING = """
    class Tiring:
        def __init__(self, fresh=5):
            self.fresh, self.calls = fresh, 0

        def hold(self, pot):
            self.calls += 1
            return pot >= (4 if self.calls <= self.fresh else 12)
"""
TIRED, EITHER = 0.173, 0.2265  # That class, and a fresh choice of 4 or 12 at every call.


def score(spec, games=4_000, **options):
    """In pig to 30, against hold-at:15."""
    options = {"against": "hold-at:15", "target": 30, "seed": 1, "games": games} | options
    results = tournament("pig", spec, **options)
    [row] = results.standings[results.standings.strategy != "hold-at:15"].itertuples()
    return row


def verdict(game, spec, **options):
    [row] = check(game, spec, **options).itertuples()
    return row


@pytest.mark.parametrize("game", GAMES)
def test_the_class_to_start_from_plays_every_game(game):
    new("strategy", game, "restless.py", memory=True)
    results = tournament(
        game,
        ["restless.py:patience=1..2", "random"],
        games=8,
        max_rounds=99,
        seed=1,
        **SMALL.get(game, {}),
    )
    assert set(results.entrants.status) == {"ok"} and len(results.standings) == 3


@pytest.mark.parametrize("game", GAMES)
def test_move_may_mix_the_legal_moves_of_every_game(game, write):
    write("even.py", "def move(moves):\n    return dict.fromkeys(moves, 1)\n")
    seats = len(next(one for one in all_games() if one.name == game).seats)
    lines = watch(game, ["even.py"] * seats, seed=1, **SMALL.get(game, {}))
    assert lines.kind.iloc[-1] == "result" and (lines.kind == "move").any()


def test_move_is_the_games_own_function_in_other_words(write):
    write("a.py", "def move(pot):\n    return 'hold' if pot >= 20 else 'roll'\n")
    write("b.py", "def move():\n    return {1: 1, 2: 3}\n")
    write("c.py", "def move():\n    return 'roll'\ndef hold(pot):\n    return pot >= 20\n")
    usual = analyse("pig", "hold-at:20", target=30).score
    assert [analyse("pig", one, target=30).score for one in ("a.py", "c.py")] == [usual] * 2
    assert "betting 1 (25.0%), 2 (75.0%)" in verdict("odd-even", "b.py").opening
    assert "the legal moves there are 'roll', 'hold'" in verdict("pig", "b.py").reason


def test_each_game_has_an_instance_wherever_the_class_comes_from(write):
    write("tiring.py", TIRING)
    write("tiring.ipynb", notebook(Path("tiring.py").read_text()))
    write("class/ann/main.py", TIRING)
    exec(Path("tiring.py").read_text(), names := {"__name__": "__main__"})
    kind = names["Tiring"]
    for spec in "tiring.py", "tiring.ipynb", "class/", kind, kind(5):
        assert within_sampling_error(score(spec, by_student=True).wins, 4_000, TIRED)
    assert within_sampling_error(score(kind(0)).wins, 4_000, score("hold-at:12", exact=True).score)


def test_what_a_class_keeps_outside_its_instance_is_each_games_own_too(write):
    write(
        "shared.py",
        TIRING.replace("self.calls += 1", "Tiring.n += 1; self.calls = Tiring.n")
        + "\n        n = 0\n",
    )
    assert within_sampling_error(score("shared.py").wins, 4_000, TIRED)


def test_a_class_that_keeps_nothing_has_exact_answers_and_can_be_tuned(write):
    write(
        "limit.py",
        """
        class Limit:
            def __init__(self, limit=3):
                self.limit = limit
            def move(self, pot):
                return "hold" if pot >= self.limit else "roll"
    """,
    )
    assert verdict("pig", "limit.py", target=30).speed == "tabulated"
    mine, ours = (
        tune("pig", one, target=30) for one in ("limit.py:10..30..5", "hold-at:10..30..5")
    )
    assert (mine.score, mine.method) == (ours.score, "exact")
    assert mine.best == ours.best.replace("hold-at", "limit.py")


def test_a_plain_class_is_a_helper_beside_another_form_unless_it_is_named(write):
    die = "class Die:\n    def roll(self):\n        return 4\n"
    write("both.py", TIRING)
    Path("both.py").write_text(
        f"{die}{Path('both.py').read_text()}\ndef hold(pot):\n    return pot > 9\n"
    )
    assert verdict("pig", "both.py", target=30).speed == "tabulated"
    assert "move by move" in verdict("pig", "both.py:Tiring", target=30).speed
    assert "has no strategy" in verdict("pig", write("die.py", die)).reason
    write(
        "two.py", TIRING + TIRING.replace("Tiring", "Other") + "    def roll():\n        return 4\n"
    )
    assert check("pig", "two.py", target=9).strategy.tolist() == ["two.py:Tiring", "two.py:Other"]


def test_a_class_plays_a_person_and_an_agent(write, cli):
    write(
        "grudge.py",
        """
        class Grudge:
            def __init__(self):
                self.turns = 0
            def move(self, score):
                self.turns += 1
                return min(self.turns, 10)
    """,
    )
    ran = cli("play hog --opponent grudge.py --seed 1", typed="1\n" * 3)
    assert "): roll 1" in ran.out and "): roll 3" in ran.out
    with greedy_sim.make_env("hog", "grudge.py", 0, target=20) as env:
        env.reset(seed=1)
        env.step(1)
        assert copy.deepcopy(env).step(1)[0].tolist() == env.step(1)[0].tolist()


def test_an_adapter_may_be_a_class_and_takes_whatever_it_calls(write):
    write("theirs.py", "def move(pot, calls):\n    return pot >= (4 if calls <= 5 else 12)\n")
    write("lookalike.py", "def move(pot, calls=0):\n    return pot >= (4 if calls <= 5 else 12)\n")
    write(
        "adapter.py",
        """
        class Counting:
            def __init__(self, entry):
                self.entry, self.calls = entry, 0
            def hold(self, pot):
                self.calls += 1
                return self.entry.move(pot, self.calls)
    """,
    )
    for spec in "theirs.py", "lookalike.py":
        assert within_sampling_error(score(spec, adapter="adapter.py").wins, 4_000, TIRED)


def test_a_move_for_one_of_two_games_is_left_out_of_the_other(write):
    write("a.py", "def move(pot):\n    return 'hold'\n")
    rows = tournament(None, ["a.py", "random", "optimal"], games=4, money=20).entrants
    assert rows[rows.strategy == "a.py"][["game", "status"]].values.tolist() == [["coins", "ok"]]


@pytest.mark.parametrize(
    ("body", "reason"),
    [
        (
            "def move(self, score):\n        return 1 // score",
            "line 3: ZeroDivisionError: .*, at score=0",
        ),
        (
            "def move(self):\n        return 11",
            r"line 2: Bot.move\(\) returned 11 at score=0 .*legal moves",
        ),
        (
            "def move(self, scor):\n        return 1",
            r"line 2: Bot.move\(\) asks for scor.*did you mean score",
        ),
        ("def move(score):\n        return 1", r"line 2: Bot.move\(\) needs `self`"),
        (
            "def move(self):\n        return self.dice",
            "line 3: AttributeError: 'Bot' object has no attribute 'dice', at",
        ),
        (
            "def __init__(self):\n        1 / 0\n    def move(self): pass",
            "line 3: ZeroDivisionError.*while starting",
        ),
        (
            "def __init__(self, n): pass\n    def move(self): pass",
            "class Bot needs a default value for n",
        ),
    ],
)
def test_a_slip_in_a_class_is_named(write, body, reason):
    assert re.search(
        reason, verdict("hog", write("bot.py", f"class Bot:\n    {body}\n"), target=9).reason
    )


def test_an_object_for_another_game_is_refused():
    class Bettor:
        def bet(self):
            return 1

    for spec in Bettor, Bettor():
        with pytest.raises(
            BadInput, match="Bettor has no method for pig; it needs hold, roll or move"
        ):
            check("pig", spec)


FUNCTION = "{}\ndef hold(pot):\n    return bool(pot >= {})"
CLASS = "class A:\n def __init__(self):\n  {}\n def hold(self, pot):\n  return pot >= {}"
OWN_LUCK = {
    "a generator": FUNCTION.format("rng = random.Random(SEED)", "rng.choice([4, 12])"),
    "numpy's": FUNCTION.format("rng = np.random.default_rng(SEED)", "rng.choice([4, 12])"),
    "numpy's older": FUNCTION.format("rng = np.random.RandomState(SEED)", "4 + 8 * rng.randint(2)"),
    "beside a global": FUNCTION.format(
        "pick, seen = random.Random(SEED).choice, []", "(seen.append(1) or pick([4, 12]))"
    ),
    "an instance's": CLASS.format("self.rng = random.Random(SEED)", "self.rng.choice([4, 12])"),
    "a seed in a constructor": CLASS.format("random.seed(SEED)", "random.choice([4, 12])"),
}


@pytest.mark.parametrize("code", OWN_LUCK.values(), ids=OWN_LUCK)
def test_a_seed_in_the_file_does_not_make_games_draw_alike(write, code):
    imports = "import random\n" + "import numpy as np\n" * ("np." in code)
    for seed in "0", "42":
        write("a.py", imports + code.replace("SEED", seed))
        assert within_sampling_error(score("a.py").wins, 4_000, EITHER)


SEEDED = "import random\nrng = random.Random(1)\n"


def test_a_table_that_was_drawn_at_load_stays_as_it_was(write):
    write("a.py", SEEDED + FUNCTION.format("N = rng.randint(10, 20)", "N + 0 * rng.random()"))
    assert within_sampling_error(score("a.py").wins, 4_000, score("hold-at:12", exact=True).score)


def test_a_constructor_draws_for_each_game(write):
    write("a.py", SEEDED + CLASS.format("self.n = rng.choice([1, 30])", "self.n"))
    both = [score(f"hold-at:{n}", exact=True).score for n in (1, 30)]
    assert not math.isclose(*both, abs_tol=0.2)
    assert within_sampling_error(score("a.py").wins, 4_000, sum(both) / 2)


def test_memory_in_a_file_is_refused_but_a_log_is_not(write):
    write(
        "keeps.py",
        """
        open("state.txt", "w").close()
        def hold(pot):
            calls = len(open("state.txt").read())
            with open("state.txt", "a") as file:
                file.write("x")
            return pot >= (4 if calls < 5 else 12)
    """,
    )
    assert "keeps its memory in the file state.txt" in verdict("pig", "keeps.py", target=30).reason
    for mode in "a", "a+", "w":
        log = f"def hold(pot):\n    print(pot, file=open('log', '{mode}'))\n    return pot > 9\n"
        assert verdict("pig", write("logs.py", log), target=12).status == "ok"
    scratch = (
        "def hold(pot):\n    open('t', 'w').write(str(pot))\n    return int(open('t').read()) > 9\n"
    )
    assert verdict("pig", write("scratch.py", scratch), target=12).status == "ok"


@pytest.mark.parametrize(
    ("top", "start", "more"),
    [
        ("", "n = exists('m') and len(open('m').read()); open('m', 'a').write('x')", ""),
        ("", "f = open('m', 'a+'); f.write('x'); f.seek(0); n = len(f.read()); f.close()", ""),
        (
            "N = exists('m') and len(open('m').read())",
            "n = N",
            "open('m', 'w').write('x'); self.n += 1",
        ),
    ],
)
def test_a_file_that_is_read_by_a_constructor_or_at_load_is_memory_too(write, top, start, more):
    code = f"from os.path import exists\n{top}\nclass A:\n def __init__(self):\n  {start}\n"
    code += f"  self.n = n\n def hold(self, pot):\n  {more}\n  return pot > self.n\n"
    assert "its memory in the file m," in verdict("pig", write("a.py", code), target=12).reason


def test_a_table_that_is_written_at_load_and_a_constructors_log_are_no_memory(write):
    code = """
        open("limit", "w").write("9")
        seen = []
        class A:
            def __init__(self):
                print("a game", file=open("log", "a"))
            def hold(self, pot):
                seen.append(pot)
                return pot > int(open("limit").read())
    """
    assert verdict("pig", write("a.py", code), target=12).status == "ok"


@pytest.mark.parametrize(
    ("code", "cause"),
    [
        ("class A:\n pass\ndef hold(self, pot):\n return True", "indent it"),
        ("class A:\n def __init__(n=2):\n  self.n = n\n def hold(self):\n  pass", "needs `self`"),
        (
            "from greedy_sim import *\nclass A(CoinsStrategy):\n def hold(self, pot, score):\n  0",
            "take out its base class",
        ),
    ],
)
def test_a_slip_in_a_classs_form_is_named(write, code, cause):
    assert cause in verdict("pig", write("a.py", code), target=12).reason


def test_check_describes_only_the_first_choice_of_one_that_remembers(cli, write):
    code = "class A:\n n = 0\n def hold(self):\n  self.n += 1\n  return self.n == 1\n"
    out = cli("check pig --target 20", write("a.py", code)).out
    assert "its move is 'hold'" in out and "backwards" not in out


@pytest.mark.parametrize(
    ("start", "limit", "status"),
    [
        ("pass", "random.choice([4, 12])", "disqualified"),
        ("pass", "view.rng.choice([4, 12])", "disqualified"),
        ("self.n = random.choice([4, 12])", "self.n", "disqualified"),
        ("pass", "view.rng.choice([4, 12], len(view))", "ok"),
        ("self.n = np.random.choice([4, 12], games)", "self.n[view.games]", "ok"),
    ],
)
def test_a_batch_class_must_draw_for_each_game(write, start, limit, status):
    write(
        "a.py",
        f"""
        import random, numpy as np
        from greedy_sim import CoinsStrategy
        class A(CoinsStrategy):
            def start(self, rules, games):
                {start}
            def hold(self, view):
                return view.pot >= {limit}
    """,
    )
    row = verdict("pig", "a.py", target=30)
    assert row.status == status and ("one random number for all" in row.reason) == (status != "ok")


@pytest.mark.slow
def test_a_plug_in_is_listed_where_it_can_play_or_else_named(write):
    write(
        "site/plug.py",
        """
        class Catchup:
            "Throws more dice, the longer it has been behind."
            def __init__(self, dice=4):
                self.dice, self.behind = dice, 0
            def move(self, score, opponent):
                self.behind = self.behind + 1 if opponent > score else 0
                return min(self.dice + self.behind, 10)
        def six(score):
            return 6
        def lost(scor):
            return 6
        NUMBER = 3
    """,
    )
    write("site/plug-1.dist-info/METADATA", "Metadata-Version: 2.1\nName: plug\nVersion: 1\n")
    points = "catchup = plug:Catchup\nsix = plug:six\nlost = plug:lost\nnumber = plug:NUMBER\n"
    write("site/plug-1.dist-info/entry_points.txt", f"[greedy_sim.strategies]\n{points}")

    def run(line):
        env = os.environ | {"PYTHONPATH": os.path.abspath("site")}
        return subprocess.run([*COMMAND, *line.split()], capture_output=True, text=True, env=env)

    ran = run("strategies")
    homes = [
        part.split()[0]
        for part in ran.stdout.split("\n\n")
        if "catchup:4" in part or "\n  six\n" in f"{part}\n"
    ]
    assert homes == ["hog"] and "  six\n" in ran.stdout and "  catchup:4 " in ran.stdout
    assert "plug-in lost cannot be used" in ran.stderr and "asks for scor" in ran.stderr
    assert "plug-in number cannot be used" in ran.stderr
    ran = run("tournament hog --target 20 -s catchup:3..4 -s six --games 20 --jobs 1")
    assert not ran.returncode and "catchup:3" in ran.stdout and "disqualified" not in ran.stdout
    assert "asks for scor" in run("check hog lost").stderr
