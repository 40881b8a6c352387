import dataclasses
import functools
import os
import subprocess
import unicodedata

import pytest

import greedy_sim
from greedy_sim import BadInput, CoinsStrategy, check, tournament
from greedy_strategies import HoldAt
from support import COMMAND, hold_at

CLASSES = """
    from dataclasses import dataclass
    from greedy_sim import CoinsStrategy

    class Base(CoinsStrategy):
        pass

    @dataclass
    class Careful(Base):
        limit: int = 6

        def hold(self, view):
            return view.pot >= self.limit

    class Bold(Base):
        def hold(self, view):
            return view.flips >= 9
"""


def labels(game, *specs):
    return (
        tournament(game, specs, against="random", games=2, jobs=1)
        .standings.strategy.sort_values()
        .tolist()
    )


def test_labels_are_canonical_and_an_entrant_named_twice_plays_once():
    assert labels("coins", "hold-at:7..9", "Hold-At:n=08", "x=hold-at:8") == [
        "hold-at:7",
        "hold-at:8",
        "hold-at:9",
        "x",
    ]
    specs = "habit:stay=0.50, odd=1", "habit:1,0.5", "fixed:1", "fixed"
    assert labels("odd-even", *specs) == ["fixed", "habit:odd=1,stay=0.5"]


def test_paths_become_safe_labels(write):
    decomposed = unicodedata.normalize("NFD", "é.py")
    for name in "a=b.py", "=1+1.py", decomposed, "in/x.py", "\x1b[2J.py":
        write(name, hold_at(5))
    specs = (
        "a=b.py",
        "./a=b.py",
        "=1+1.py",
        decomposed,
        "in//x.py",
        "@me=in/x.py",
        "class=in",
        "\x1b[2J.py",
    )
    assert labels("coins", *specs) == [
        "./=1+1.py",
        "./@me",
        "\\x1b[2J.py",
        "a=b.py",
        "class/x.py",
        "in/x.py",
        "é.py",
    ]


def test_a_users_classes_and_functions_take_parameters_and_ranges(write):
    write("a.py", CLASSES)
    write("b.py", "def roll(pot, *, score, limit=5):\n    return pot < limit\n")
    assert labels("coins", "a.py") == ["a.py:Bold", "a.py:Careful"]
    specs = ["a.py:Careful:7..8", "b.py:limit=7", "hold-at:7"]
    results = tournament("coins", specs, exact=True, jobs=1)
    assert results.notes == [
        "In coins, a.py:Careful:7, b.py:7 and hold-at:7 behave identically, so they tie."
    ]


def test_python_objects_enter_too():
    limit = 9

    def mine(pot):
        return pot >= limit

    class Mine(CoinsStrategy):
        def hold(self, view):
            return view.pot >= limit

    results = tournament("coins", [mine, Mine, HoldAt(9), "hold-at:3"], exact=True, jobs=2)
    assert results.standings.set_index("strategy").place.to_dict() == {
        "Mine": 1,
        "hold-at:9": 1,
        "mine": 1,
        "hold-at:3": 4,
    }
    assert labels("coins", functools.partial(lambda pot, n: pot > n, n=3)) == ["partial"]
    assert labels("coins", greedy_sim.solve("coins").strategy) == ["solution"]


@pytest.mark.parametrize(
    ("specs", "message"),
    [
        (["x=hold-at:3", "x=hold-at:4"], "both called x"),
        (["NA=hold-at:3"], "missing"),
        (["a.py:Carful"], "did you mean Careful"),
        (["a.py:Careful:limt=3"], "did you mean limit"),
        (["a"], r"did you mean a\.py"),
    ],
)
def test_refusals(write, specs, message):
    write("a.py", CLASSES)
    with pytest.raises(BadInput, match=message):
        labels("coins", *specs)


def test_with_no_game_each_spec_plays_where_it_belongs(write):
    write("both/coins.py", hold_at(5))
    write("both/bets.py", "def bet():\n    return 2\n")
    results = tournament(None, ["both", "random", "hold-at:3"], games=10, target=25, jobs=1)
    assert results.entrants.groupby("game").strategy.agg(list).to_dict() == {
        "coins": ["coins.py", "hold-at:3", "random"],
        "odd-even": ["bets.py", "random"],
    }


def test_a_package_offers_strategies_through_the_entry_point_group(write):
    write("site/plug.py", CLASSES + "\n    def hold(pot, n=4):\n        return pot >= n\n")
    write("site/plug-1.dist-info/METADATA", "Metadata-Version: 2.1\nName: plug\nVersion: 1\n")
    write(
        "site/plug-1.dist-info/entry_points.txt",
        """
        [greedy_sim.strategies]
        careful = plug:Careful
        plain = plug:hold
        broken = no_such_module
    """,
    )
    arguments = ["tournament", "coins", "-scareful:4", "-splain:4..5", "--exact", "--jobs=2"]
    environment = os.environ | {"PYTHONPATH": "site"}
    ran = subprocess.run(
        [*COMMAND, *arguments], env=environment, capture_output=True, text=True, check=True
    )
    assert "careful:4 and plain:4 behave identically" in ran.stdout
    assert "The plug-in broken is skipped" in ran.stderr


def test_instances_of_one_class_are_labelled_by_their_parameters():
    @dataclasses.dataclass
    class Mine(CoinsStrategy):
        limit: int = 6

        def hold(self, view):
            return view.pot >= self.limit

    assert labels("coins", Mine(7)) == ["Mine"]
    assert labels("coins", Mine(7), Mine(9)) == ["Mine:7", "Mine:9"]
    ranked = tournament("coins", Mine(12), against=Mine(3), exact=True, jobs=1)
    assert ranked.matchups.opponent.tolist() == ["Mine:3"] * 2 + ["Mine:12"] * 2


def test_a_policy_dataframe_is_an_entrant():
    best = greedy_sim.solve("coins", target=12)
    timid = best.policy.assign(hold=best.policy.pot >= 4)
    expected = greedy_sim.analyse("coins", "hold-at:4", target=12).score
    assert greedy_sim.analyse("coins", timid, against=best.policy, target=12).score == expected
    results = tournament("coins", {"timid": timid}, against=best.policy, target=12, exact=True)
    assert results.standings.score[0] == pytest.approx(expected)
    with pytest.raises(BadInput, match="The DataFrame, as CSV, line 2 is for the rules"):
        tournament("coins", timid, against="random")


def test_results_show_as_tables_in_a_notebook_with_names_kept_as_text():
    results = tournament("coins", {"<b>": "hold-at:4", "c": "random"}, exact=True, jobs=1)
    for shown in results, greedy_sim.solve("coins"), greedy_sim.analyse("coins", "<b>=random"):
        assert "<table" in shown._repr_html_() and "<b>" not in shown._repr_html_()
    assert "&lt;b&gt;" in results._repr_html_() and len(repr(results)) < 1000


def test_a_parameter_with_a_facts_name_is_that_fact(write):
    write("f.py", "def hold(pot, seat=5):\n    return pot >= 3 + seat\n")
    [row] = check("coins", "f.py", target=9).itertuples()
    assert "holds 3-8" in row.opening and "`seat` is a fact of the game" in row.warnings
