import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import greedy_sim
from greedy_sim import (
    BadInput,
    HiddenGame,
    NextPlayer,
    Points,
    TurnGame,
    analyse,
    solve,
    tournament,
)
from greedy_sim.solvers.bimatrix import equilibria


class Chicken(HiddenGame):
    def start(self):
        return 0

    def movers(self, position):
        return [0, 1]

    def sees(self, position, seat):
        return 0

    def moves(self, sight):
        return ["swerve", "dare"]

    def outcomes(self, position, first, second):
        pays = {"ss": 0, "sd": -1, "ds": 1, "dd": -10}
        return [(1, Points(pays[first[0] + second[0]], pays[second[0] + first[0]]))]


class Trade(TurnGame):
    def start(self):
        return 2

    def moves(self, left):
        return ["refuse", "trade"]

    def outcomes(self, left, move):
        then = NextPlayer(left - 1) if left > 1 else None
        return [(1, Points(*((10, 11) if move == "trade" else (1, 0)), then=then))]


class Purse(TurnGame):
    """The winner takes 1 and the loser nothing, after any number of turns."""

    def start(self):
        return 0

    def moves(self, position):
        return ["wait", "try"]

    def outcomes(self, position, move):
        return [(1, NextPlayer(0)), (1 if move == "try" else 0.5, Points(1, 0))]


def test_in_chicken_each_dares_one_time_in_ten():
    solution = solve(Chicken)
    assert (
        solution.seat_scores == pytest.approx([-0.1, -0.1]) and "may be others" in solution.summary
    )
    assert solution.policy.query("move == 'dare'").probability.tolist() == pytest.approx([0.1, 0.1])


def test_optimal_trades_and_so_comes_first():
    assert solve(Trade).seat_scores == (21, 21)
    ranked = tournament(Trade, ["optimal", "always:refuse"], against="random", exact=True).standings
    assert ranked.strategy[0] == "optimal"
    assert analyse(Trade, "always:refuse").advice.empty
    advised = analyse(Trade, "always:refuse", against="optimal")
    assert advised.advice_gain == 9 and set(advised.mistakes.better) == {"trade"}


def test_points_that_add_up_to_a_constant_are_opposed():
    solution = solve(Purse)
    assert (
        solution.seat_scores == pytest.approx([2 / 3, 1 / 3]) and "others" not in solution.summary
    )
    assert analyse(Purse, "always:wait").mistakes_against == "optimal"


def test_marks_advice_and_tuning_need_an_opponent(cli, write):
    write("class/kind.py", "def move():\n    return 'C'\n")
    write("class/mean.py", "def move():\n    return 'D'\n")
    cli("tournament dilemma --rounds 10 -s class --exact --out run")
    for line in (
        "feedback run --marks 0:0,25:10",
        "check dilemma class/kind.py --marks 0:1",
        "tune dilemma memory-one",
    ):
        ran = cli(line)
        assert ran.status == 2 and "--against" in ran.err and "poor yardstick" in ran.err
    assert "For advice, name an opponent" in cli("analyse dilemma tit-for-tat").out
    grades = greedy_sim.feedback("run", marks="0:0,25:10", against="tit-for-tat").grades
    assert grades.set_index("strategy").points.to_dict() == {"kind.py": 10, "mean.py": 0}
    assert grades.score_against_optimal.isna().all()
    with open(f"run/feedback/{grades.page[0]}", encoding="utf-8") as page:
        assert "Against tit-for-tat" in page.read()
    with pytest.raises(BadInput, match="poor yardstick"):
        greedy_sim.tune("dilemma", "memory-one")


@given(st.integers(0, 10**6), st.integers(1, 4), st.integers(1, 4), st.sampled_from([3, 1000]))
def test_any_two_matrices_have_an_equilibrium_and_mirrors_get_mirrored_ones(
    seed, rows, columns, most
):
    first, second = np.random.default_rng(seed).integers(most, size=(2, 4, rows, columns)) * 1.0
    if rows == columns:
        second[:2] = first[:2].swapaxes(1, 2)
    mine, theirs = equilibria(first, second)
    for a, b, x, y in zip(first, second, mine, theirs, strict=True):
        assert (x.sum(), y.sum()) == pytest.approx((1, 1)) and min(*x, *y) >= 0
        assert (a @ y).max() - x @ a @ y < 1e-9 * most and (x @ b).max() - x @ b @ y < 1e-9 * most
    mirrored = equilibria(second.swapaxes(1, 2), first.swapaxes(1, 2))
    assert np.allclose(mirrored[0], theirs) and np.allclose(mirrored[1], mine)
