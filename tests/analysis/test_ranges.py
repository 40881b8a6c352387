import pytest

from greedy_sim import BadInput, tournament
from greedy_sim.core.parameters import Parameter, settings
from greedy_sim.entries.specs import entries
from greedy_sim.games.registry import find_game


def values(text, kind=""):
    return [one["x"] for one in settings("f", [Parameter("x", kind, "1")], text)]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("3..5", [3, 4, 5]),
        ("5..5", [5]),
        ("10..30..10", [10, 20, 30]),
        ("10..30..7", [10, 17, 24]),
        ("0.1..0.5..0.1", [0.1, 0.2, 0.3, 0.4, 0.5]),
        ("-1 .. 0 .. .5", [-1, -0.5, 0]),
        ("1e-3..3e-3..1e-3", [0.001, 0.002, 0.003]),
    ],
)
def test_a_range_lists_just_the_values_that_a_person_would(text, expected):
    assert [*map(repr, values(text))] == [*map(repr, expected)]


@pytest.mark.parametrize("kind", ["", "int", "float"])
@pytest.mark.parametrize(
    "text",
    [
        *("5...9", "5..", "..9", "5..x", "a..b", "5. .9", "5\u20269", "5-9", "5:9", "5 to 9"),
        *("range(9)", "1..9..", "1..9..2..3", "9..5", "1..9..0", "1..9..-1", "1..3..9"),
        *("0.1..0.5", "1..1e999", "1.." + "9" * 5000),
    ],
    ids=lambda text: text[:12],
)
def test_a_mistyped_range_is_refused_as_one(text, kind):
    with pytest.raises(BadInput, match="The range"):
        values(text, kind)


def test_text_that_is_no_range_still_arrives_as_text():
    assert values("../words.txt") == ["../words.txt"]
    assert values("1e-3") == [0.001]
    assert values("5-9", "str") == ["5-9"]


def test_a_whole_number_takes_no_decimals():
    with pytest.raises(BadInput, match="whole number"):
        values("1..2..0.5", "int")


def test_a_grid_has_an_entrant_for_each_combination():
    found = entries(find_game("odd-even"), ("", "habit:stay=0..1,odd=0.1..0.3..0.2"))
    assert [one.label for one in found] == [
        f"habit:odd={odd},stay={stay}" for odd in ("0.1", "0.3") for stay in (0, 1)
    ]
    with pytest.raises(BadInput, match="limit of 2,000"):
        entries(find_game("odd-even"), ("", "habit:0..1..0.01,0..1..0.01"))


def test_a_users_function_gets_numbers(write):
    write("f.py", "def hold(pot, share=1):\n    return pot >= 20 * share\n")
    ranked = tournament("coins", ["f.py:0.2..0.4..0.2", "hold-at:8"], exact=True, jobs=1)
    scores = ranked.standings.set_index("strategy").score
    assert scores["f.py:0.4"] == scores["hold-at:8"] > scores["f.py:0.2"]
