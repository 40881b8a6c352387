import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from greedy_sim import OddEvenRules, analyse, solve, tournament
from greedy_sim.games.odd_even.solver import stakes_of
from greedy_sim.games.odd_even.table import OddEvenTable
from greedy_sim.solvers import walk_play as best_play
from greedy_sim.solvers.matrix_games import solve_matrix_games
from greedy_sim.solvers.walks import Walk
from reference import AGAINST_RANDOM, EQUILIBRIA, agrees
from support import slow_after


@pytest.mark.parametrize(("spec", "wins"), AGAINST_RANDOM)
def test_pairings(spec, wins):
    assert agrees(analyse("odd-even", spec, against="random").first_seat_win, wins)


def test_random_play_and_its_best_response():
    assert agrees(analyse("odd-even", "random", against="random").mean_rounds, "54.0023")
    best = solve("odd-even", against="random")
    assert agrees(best.first_seat_win, "0.8513401371")
    assert agrees(1 - best.second_seat_win, "0.2001234813")


@pytest.mark.parametrize(("money", "max_bet", "wins"), EQUILIBRIA)
def test_equilibria(money, max_bet, wins):
    assert agrees(solve("odd-even", money=money, max_bet=max_bet).first_seat_win, wins)


def test_the_slower_method_reaches_the_same_equilibrium(monkeypatch):
    monkeypatch.setattr(best_play, "_NEWTON_SWEEPS", 0)
    rules = OddEvenRules(20, 20, 2)
    mixes, gap = best_play.equilibrium(stakes_of(rules))
    assert gap < 1e-6
    assert Walk(stakes_of(rules), 0, *mixes).tally(16).wins(0) == pytest.approx(
        0.5895169174, abs=1e-6
    )


@pytest.mark.parametrize(("max_bet", "worth"), [(2, 1 / 12), (3, 0), (5, 0), (10, 0), (11, 0)])
def test_one_round_alone(max_bet, worth):
    payoffs = stakes_of(OddEvenRules(max_bet=max_bet)).swings
    [odd], [even] = solve_matrix_games(payoffs[None] * 1.0)
    assert ((odd @ payoffs).min(), (payoffs @ even).max()) == pytest.approx(
        (worth, worth), abs=1e-9
    )


@pytest.mark.parametrize("max_bet", slow_after(10, range(1, 31)))
def test_no_best_response_gains_from_the_equilibrium(max_bet):
    optimal = solve("odd-even", max_bet=max_bet)
    best = solve("odd-even", against=optimal.strategy, max_bet=max_bet)
    assert -1e-9 < best.first_seat_win - optimal.first_seat_win < 1e-6
    assert -1e-9 < best.second_seat_win - optimal.second_seat_win < 1e-6


def value_iteration(rules, odd_mixes, even_mixes):
    """Odd's score: with the best bets if it has no mixes. An endless game stays at a half."""
    least, bets = rules.least_money, range(1, rules.max_bet + 1)
    values = [0.0] * least + [0.5] * len(rules.purses) + [1.0] * least
    while True:
        updated = values.copy()
        for money in rules.purses.tolist():
            theirs = even_mixes[rules.total_money - money - least]
            worth = [
                sum(
                    p * values[money + (i + j) * (-1) ** (i + j + 1)]
                    for j, p in zip(bets, theirs, strict=True)
                )
                for i in bets
            ]
            updated[money] = (
                max(worth) if odd_mixes is None else np.dot(worth, odd_mixes[money - least])
            )
        if np.abs(np.subtract(updated, values)).max() < 1e-13:
            return updated[rules.money]
        values = updated


@given(st.integers(1, 3), st.integers(0, 6), st.integers(0, 6), st.integers(0, 999))
def test_random_rules_and_strategies_against_plain_value_iteration(
    max_bet, spare, other_spare, seed
):
    rules = OddEvenRules(2 * max_bet + spare, 2 * max_bet + other_spare, max_bet)
    weights = np.random.default_rng(seed).random((2, 2, len(rules.purses), max_bet)) + 0.05
    one, other = (OddEvenTable(rules, mixes) for mixes in weights)
    played, best = analyse(rules, one, against=other), solve(rules, against=other)
    assert played.first_seat_win == pytest.approx(
        value_iteration(rules, one.mixes[0], other.mixes[1]), abs=1e-9
    )
    assert best.first_seat_win == pytest.approx(
        value_iteration(rules, None, other.mixes[1]), abs=1e-9
    )
    safe = analyse(rules, "optimal", against=other)
    assert best.first_seat_win + 1e-9 >= safe.first_seat_win >= solve(rules).first_seat_win - 1e-6
    shortfall = (best.first_seat_win + best.second_seat_win) / 2 - played.score
    assert played.mistakes.given_away.sum() == pytest.approx(shortfall, abs=1e-7)


def test_a_pairing_that_may_never_end_gets_its_true_share(write):
    # As Odd against fixed:1, 10 climbs to a win, and 2 leads to the loop 101, 99, 104, 98.
    write(
        "loop.py",
        """
        import numpy as np
        from greedy_sim import OddEvenStrategy

        class Loop(OddEvenStrategy):
            def bet(self, view):
                bets = {103: 1, 101: 1, 99: 4, 104: 5}
                mixes = np.eye(10)[[bets.get(money, 2) - 1 for money in view.money]]
                mixes[view.money == 100, 1::8] = 0.25, 0.75
                return mixes
    """,
    )
    matchups = tournament("odd-even", ["loop.py", "fixed:1"], exact=True, jobs=1).matchups
    as_odd = matchups.set_index(["strategy", "seat"]).loc["loop.py", "odd"]
    assert (as_odd.unfinished_share, as_odd.score, as_odd.mean_rounds) == (0.25, 0.875, math.inf)
    assert not matchups.isna().any(axis=None)


def test_a_best_response_stalls_when_ending_the_game_would_lose():
    # Even always bets 1 while Odd is nearly broke, so Odd can circle there for ever.
    rules = OddEvenRules(40, 200, 20)
    even = np.where((rules.purses > 195)[:, None], np.eye(20)[0], 1 / 20)
    mixes, values = best_play.best_response(stakes_of(rules), 0, even)
    assert Walk(stakes_of(rules), 0, mixes, even).tally(0).unfinished == 1
    assert best_play.bet_values(stakes_of(rules), 0, values, even).max(axis=1) == pytest.approx(
        values
    )


def test_players_who_push_each_other_to_the_middle_stay_accurate():
    rules = OddEvenRules(100, 100, 2)
    odd = np.where((rules.purses < 100)[:, None], [0.01, 0.99], [0.99, 0.01])
    chances = Walk(stakes_of(rules), 0, odd, np.tile([1.0, 0], (len(odd), 1))).tally(96)
    assert chances.rounds > 1e40 and chances.wins(0) + chances.wins(1) == pytest.approx(
        1, abs=1e-12
    )


@pytest.mark.parametrize(
    ("opponent", "shortfall"), [("proportional:0.05", 0.5), ("proportional", 0.75)]
)
def test_staying_in_an_endless_loop_counts_as_a_mistake(opponent, shortfall):
    mistakes = analyse("odd-even", "fixed:1", against=opponent).mistakes
    assert mistakes.given_away.sum() == pytest.approx(shortfall)
    assert "leave this endless loop" in set(mistakes.better)
