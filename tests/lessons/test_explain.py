import json
from pathlib import Path

import pytest

from greedy_sim import LOSS, WIN, BadInput, Chance, TurnGame, analyse, explain, solve
from hidden_games import Hands
from lesson_games import Blackjack, OddNames
from support import ROOT, slow_after


def entered(game, found, **rules):
    Path("rule.py").write_text(found.code, encoding="utf-8")
    return analyse(game, "rule.py", **rules)


@pytest.mark.slow
def test_pig_in_eight_rules_beats_the_published_rule():
    found = explain("pig")
    assert len(found.lines) <= 8 and 0.495 < found.score < found.full_score == pytest.approx(0.5)
    assert list(found.growth.values()) == sorted(found.growth.values())
    assert found.growth[len(found.lines)] == found.score
    assert entered("pig", found).score == pytest.approx(found.score, abs=1e-12)


@pytest.mark.parametrize(
    ("game", "rules"),
    slow_after(
        4,
        [
            ("farkle", {"target": 600}),
            ("hog", {"target": 20}),
            ("shut-the-box", {"highest_tile": 6}),
            ("liars-dice", {"sides": 3}),
            ("coins", {"target": 30, "ending": "round", "opening": 6}),
            ("two-dice-pig", {"target": 30, "ending": "chase"}),
            ("greedy-pig", {"target": 10, "players": 2}),
        ],
    ),
)
def test_the_file_plays_as_it_was_measured(game, rules):
    found = explain(game, lines=4, **rules)
    assert 1 <= len(found.lines) <= 4
    assert entered(game, found, **rules).score == pytest.approx(found.score, abs=1e-9)


def test_a_simple_strategy_is_found_as_it_was_written(write):
    found = explain("pig", "hold-at:15", target=50)
    assert found.lines == ["Always: if pot is at least 15, hold; if not, roll."]
    write("two.py", "def hold(pot, opponent):\n    return pot >= (25 if opponent >= 20 else 10)\n")
    found = explain("pig", "two.py", target=50)
    assert len(found.lines) == 2 and found.score == pytest.approx(found.full_score, abs=1e-12)


def test_it_can_explain_a_best_response():
    found = explain("pig", against="hold-at:5", target=30, lines=3)
    best = solve("pig", against="hold-at:5", target=30)
    assert found.full_score == pytest.approx(sum(best.seat_scores) / 2)
    assert 0.6 < found.score <= found.full_score + 1e-12


def test_blackjack_stands_on_seventeen():
    found = explain(Blackjack())
    assert any("total is at least 17, stand" in line for line in found.lines)
    assert found.score == pytest.approx(found.full_score, abs=0.002)


def test_mixes_are_said_and_cannot_be_exploited(cli):
    cli("new game kuhn.py --form hidden")
    found = explain("kuhn.py")
    assert any("(1 in 3)" in line for line in found.lines)
    assert found.worst_case_score == pytest.approx(0, abs=1e-9)
    assert entered("kuhn.py", found).worst_case_score == pytest.approx(0, abs=1e-9)
    assert explain(Hands()).lines[0].count("(1 in 3)") == 3


def test_odd_names_stay_text_and_the_file_still_plays(write):
    source = (ROOT / "tests/lesson_games.py").read_text()
    write("odd.py", source.replace("class Blackjack(TurnGame)", "class Blackjack"))
    found = explain("odd.py", lines=12)
    assert found.score == 1 == entered("odd.py", found).score
    assert all(line.isprintable() for line in found.lines) and "\x1b" not in found.code
    solve(OddNames(), out="drawn")


def test_one_line_is_one_line_even_where_the_moves_vary():
    assert len(explain("shut-the-box", highest_tile=6, lines=1).lines) == 1


def test_the_command(cli):
    shown = json.loads(cli("explain coins --target 30 --lines 2 --json --out out/rule.py").out)
    assert len(shown["lines"]) <= 2 and shown["score"] <= shown["full_score"] + 1e-12
    assert Path("out/rule.py").read_text() == shown["code"]
    again = cli("explain coins --target 30 --out out/rule.py")
    assert again.status == 2 and "exists already" in again.err
    assert "The full strategy:" in cli("explain coins --target 30 --lines 2").out


class Nameless(TurnGame):
    players = 1

    def start(self):
        return Chance((1, bytes([n])) for n in range(40))

    def moves(self, position):
        return [0, 1]

    def outcomes(self, position, move):
        yield 1, WIN if position[0] % 2 == move else LOSS


@pytest.mark.parametrize(
    ("arguments", "options", "advice"),
    [
        (["pig", "moody.py"], {"target": 20}, "greedy-sim tournament"),
        (["pig"], {"target": 5000}, "too large"),
        (["hog"], {"max_positions": 50}, "--max-positions"),
        ([Nameless()], {}, "NamedTuple"),
        (["odd-even"], {}, "greedy-sim solve"),
        (["pig"], {"lines": 0}, "--lines"),
        (["pig"], {"out": "rule.txt"}, r"end in \.py"),
    ],
)
def test_what_cannot_be_explained_says_what_to_do(write, arguments, options, advice):
    write("moody.py", "import random\ndef hold(pot):\n    return random.random() < 0.2\n")
    with pytest.raises(BadInput, match=advice):
        explain(*arguments, **options)
