from textwrap import dedent

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from greedy_sim import OddEvenRules, OddEvenStrategy, StrategyError, tournament
from greedy_sim.games.odd_even.table import OddEvenTable, endless_purses
from reference import AGAINST_RANDOM
from support import load, play, winners, within_sampling_error


class Scripted(OddEvenStrategy):
    def __init__(self, bets):
        self.bets, self.views = np.array(bets), []

    def bet(self, view):
        self.views.append(view)
        return self.bets[view.rounds, view.games]


def scalar_twin(money, max_bet, rounds):
    for number, (odd_bet, even_bet) in enumerate(rounds, 1):
        stake = odd_bet + even_bet
        winner = 0 if stake % 2 else 1
        money[winner] += stake
        money[1 - winner] -= stake
        if money[1 - winner] < 2 * max_bet:
            return winner, number, money
    return -1, len(rounds), money


@given(
    max_bet=st.integers(1, 6), spare=st.tuples(*[st.integers(0, 25)] * 2), seed=st.integers(0, 99)
)
def test_the_engine_agrees_with_a_scalar_twin(max_bet, spare, seed):
    bets = np.random.default_rng(seed).integers(1, max_bet + 1, (2, 15, 8))
    odd, even = (2 * max_bet + extra for extra in spare)
    board = play(
        "odd-even", [*map(Scripted, bets)], 8, 15, money=odd, even_money=even, max_bet=max_bet
    )
    for game in range(8):
        played = winners(board)[game], board.rounds[game], board.totals[:, game].tolist()
        assert played == scalar_twin([odd, even], max_bet, bets[:, :, game].T.tolist())
    assert (board.totals.sum(axis=0) == odd + even).all() and board.totals.min() >= 0


@pytest.mark.parametrize("tabulate", [True, False])
@pytest.mark.parametrize(("spec", "wins"), AGAINST_RANDOM)
def test_simulated_rates(spec, wins, tabulate):
    pair = [load("odd-even", one, tabulate) for one in (spec, "random")]
    assert within_sampling_error(play("odd-even", pair, 10_000).tally.wins(0), 10_000, float(wins))


def test_a_view_shows_the_last_round_and_never_the_pending_bet():
    odd, even = Scripted([[3], [5]]), Scripted([[4], [9]])
    play("odd-even", [odd, even], 1, max_rounds=2)
    arrays = [
        {k: v[0] for k, v in vars(view).items() if isinstance(v, np.ndarray)} for view in even.views
    ]
    common = {"games": 0}
    assert arrays == [
        common
        | {"money": 100, "opponent_money": 100, "my_last": 0, "their_last": 0, "last_result": 0},
        common
        | {"money": 93, "opponent_money": 107, "my_last": 4, "their_last": 3, "last_result": -1},
    ]


@pytest.mark.parametrize("bet", [0, 11, 2.5, np.nan, True, "3"])
def test_an_illegal_bet_names_the_seat_and_position(bet):
    with pytest.raises(StrategyError, match=r"seat 1: answered .* side=even money=100 in round 1"):
        play("odd-even", [Scripted([[1]]), Scripted([[bet]])], 1)


def test_tables_that_can_never_end_are_stopped_unless_max_rounds_is_given():
    field = ["proportional:0.05", "fixed"]
    cut, whole = (tournament("odd-even", field, games=2, max_rounds=n) for n in (None, 2000))
    assert set(cut.matchups.unfinished_share) == set(whole.matchups.unfinished_share) == {1}
    assert cut.matchups.mean_rounds.max() <= 500 and set(whole.matchups.mean_rounds) == {2000}
    assert "2 games stopped unfinished at the limit of 2,000 rounds: 2 of fixed v" in whole.notes[0]
    assert "Each is shared evenly" in cut.notes[0]


@given(st.integers(0, 999))
def test_the_endless_purses_are_those_from_which_no_path_leads_out(seed):
    rules, rng = OddEvenRules(12, max_bet=3), np.random.default_rng(seed)
    bets = rng.integers(1, 4, (2, 2, 13, 2))  # (table, side, purse), and at most two bets.
    bets[..., 1] = np.where(rng.random((2, 2, 13)) < 0.8, bets[..., 0], bets[..., 1])
    odd, even = (OddEvenTable(rules, np.eye(3)[own - 1].sum(axis=2)) for own in bets)
    endless = set(range(6, 19))
    for _ in range(13):
        for money in list(endless):
            stakes = {a + b for a in bets[0, 0, money - 6] for b in bets[1, 1, 18 - money]}
            if not {money + (stake if stake % 2 else -stake) for stake in stakes} <= endless:
                endless.remove(money)
    assert set(endless_purses(odd, even)) == endless


PATIENT = """
    def bet(side, history):
        if len(history) < 500:
            return 1 + len(history) % 2
        theirs = history[-4][1]
        return 10 - theirs % 2 if side == "even" else 9 + theirs % 2
"""
STEADY = "def bet(history):\n    return [1, 1, 2, 2][len(history) % 4]"


def test_a_patient_strategy_is_played_to_its_win(write):
    field = [write("patient.py", PATIENT), write("steady.py", STEADY)]
    results = tournament("odd-even", field, per_game=True)
    assert results.standings.wins.tolist() == [2000, 0]
    assert results.games.rounds.tolist() == [508] * 2000


def test_games_without_luck_are_played_once(monkeypatch):
    rows, cycle = [], load("odd-even", "cycle")
    bet = type(cycle).bet
    monkeypatch.setattr(
        type(cycle), "bet", lambda *given: rows.append(len(given[1])) or bet(*given)
    )
    board = play("odd-even", [load("odd-even", "proportional"), cycle], 500, max_rounds=1000)
    assert winners(board) == [-1] * 500 and board.tally.rounds == board.rounds.sum() == 500_000
    assert sum(rows) == 500 * 100 + 1000


def test_a_class_whose_luck_comes_late_is_not_played_once():
    class Late(OddEvenStrategy):
        luck = np.random.default_rng(1)

        def bet(self, view):
            if view.rounds < 300:
                return [1, 1, 1, 1, 2, 2, 2][view.rounds % 7]
            return self.luck.integers(1, 11, len(view))

    board = play("odd-even", [Late(), load("odd-even", "fixed:2")], 500)
    assert set(winners(board)) == {0, 1} and board.rounds.min() > 300


@pytest.mark.parametrize("luck", ["random", "random.Random()"])
def test_a_function_whose_luck_comes_late_is_not_played_once(write, luck):
    late = dedent(PATIENT).replace("history[-4][1]", "luck.randrange(2)").replace("500", "152")
    field = [write("late.py", f"import random\nluck = {luck}\n{late}"), write("steady.py", STEADY)]
    assert min(tournament("odd-even", field, games=60, seed=1).standings.wins) > 5


def test_money_sets_both_purses():
    assert OddEvenRules(money=50) == OddEvenRules(50, 50) != OddEvenRules(50, 100)


@pytest.mark.slow
def test_a_slow_game_of_chance_is_spared():
    class RarelyBold(OddEvenStrategy):
        """Its bets undo each other against `fixed`, but for a slip in about one round in 200."""

        def bet(self, view):
            return np.where(view.rng.random(len(view)) < 0.005, 9, [1, 2, 1, 2, 1][view.rounds % 5])

    results = tournament("odd-even", [RarelyBold, "fixed"], games=200, seed=1, jobs=1)
    assert results.standings.unfinished.sum() == 0 and results.matchups.mean_rounds.min() > 1000


@pytest.mark.parametrize(
    "rules",
    [
        {"max_bet": 1, "money": 300_000},
        {"max_bet": 1, "money": 1_000_000, "even_money": 2},
        {"max_bet": 1_000, "money": 2_000},
        {"max_bet": 1_000, "money": 1_000_000},
    ],
)
def test_the_corners_of_the_limits(rules):
    results = tournament("odd-even", ["random", "fixed"], games=4, max_rounds=50, jobs=1, **rules)
    assert results.standings.games.tolist() == [4, 4]
