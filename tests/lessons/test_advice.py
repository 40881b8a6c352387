import json
from pathlib import Path

import pytest

from greedy_sim import analyse, feedback, tournament
from support import hold_at


def with_changes(write, changes):
    tests = "".join(f"    if {c.condition}:\n        return {c.move == 'hold'}\n" for c in changes)
    write("changed.py", f"def hold(score, opponent, pot):\n{tests}    return pot >= 20\n")
    return analyse("pig", "changed.py").score


@pytest.mark.slow
def test_advice_recovers_half_of_the_loss_and_its_gains_are_exact(write):
    found = analyse("pig", "hold-at:20")
    changes = list(found.advice.itertuples())
    assert 1 < len(changes) <= 5 and found.advice.gain.is_monotonic_decreasing
    assert found.advice_gain > (0.5 - found.score) / 2
    assert with_changes(write, changes) - found.score == pytest.approx(found.advice_gain, abs=1e-12)
    last = with_changes(write, changes[-1:]) - found.score
    assert last == pytest.approx(changes[-1].gain, abs=1e-12)


@pytest.mark.parametrize(
    "line",
    [
        "farkle bank-at --target 600",
        "shut-the-box most-tiles --highest-tile 6",
        "liars-dice random --sides 3",
        "hog always:1 --target 20",
    ],
)
def test_every_kind_of_game_has_advice(cli, line):
    advice = json.loads(cli(f"analyse {line} --json").out)["advice"]
    assert advice and all(row["gain"] > 0 and row["when"] and row["move"] for row in advice)


def test_there_is_none_for_optimal_play_or_odd_even():
    assert analyse("pig", "optimal", target=30).advice.empty
    assert analyse("odd-even", "random").advice.empty


def test_a_page_leads_with_advice_and_a_chart(write, students_charts):
    write("class/ann.py", hold_at(4))
    write("class/bo.py", hold_at(12))
    tournament("pig", "class", target=30, exact=True, out="run")
    given = feedback("run")
    page = Path(given.folder, given.grades.page[0]).read_text()
    when = analyse("pig", "hold-at:4", target=30).advice.when[0]
    assert page.index(when) < page.index("<img") < page.index("Your costliest decisions")


def test_the_coach_sums_up_in_the_same_words(cli):
    ran = cli("play pig --target 30 --coach --seed 1 --opponent hold-at:10", typed="h\n" * 200)
    assert "Advice: the better move is roll" in ran.out
