"""Exact answers for hidden games, against published values and a brute force."""

from itertools import product

import numpy as np
import pytest
from pytest import approx
from scipy.optimize import linprog

import greedy_sim
from greedy_sim import DRAW, BadInput, Points, analyse, solve, tournament
from greedy_sim.kinds.hidden.starter import KuhnPoker
from hidden_games import Dare, Dilemma, Drawn, Hands


def test_kuhn_poker():
    assert solve(KuhnPoker).seat_scores == approx((-1 / 18, 1 / 18))
    assert analyse(KuhnPoker, "random", against="random").seat_scores[0] == approx(1 / 8)
    assert solve(KuhnPoker, against="random").seat_scores == approx((1 / 2, 5 / 12))
    assert analyse(KuhnPoker, "random").worst_case_score == approx(-(1 / 2 + 5 / 12) / 2)
    assert analyse(KuhnPoker, "optimal").worst_case_score == approx(0, abs=1e-7)


@pytest.mark.parametrize(("sides", "value"), [(4, 17 / 32), (6, 251 / 516)])
@pytest.mark.slow
def test_liars_dice(sides, value):
    assert solve("liars-dice", sides=sides).seat_scores[0] == approx(value, abs=1e-7)


@pytest.mark.slow
def test_greedy_pig():
    assert solve("greedy-pig", target=30).seat_scores == approx((0.5, 0.5))
    pairing = analyse("greedy-pig", "hold-at:15", against="hold-at:10", target=30)
    assert pairing.score == approx(0.7836678921, abs=1e-9)
    assert pairing.mistakes.given_away.sum() == approx(0.8384468450 - 0.7836678921, abs=1e-8)
    assert solve("greedy-pig", against="hold-at:10", target=30).seat_scores[1] == approx(
        0.8384468450, abs=1e-9
    )


def plain_payoffs(game, plans, outcome):
    if isinstance(outcome, Points):
        return np.array(outcome.points)
    if outcome is DRAW or isinstance(outcome, greedy_sim.Winners):
        return np.array([0.5, 0.5]) if outcome is DRAW else np.eye(2)[outcome.seats[0]]
    moves = [plans[seat][game.sees(outcome, seat)] for seat in game.movers(outcome)]
    return plain_mean(game, plans, list(game.outcomes(outcome, *moves)))


def plain_mean(game, plans, pairs):
    total = sum(weight for weight, _ in pairs)
    return sum(weight / total * plain_payoffs(game, plans, one) for weight, one in pairs)


@pytest.mark.parametrize("number", range(12))
def test_random_games_agree_with_a_brute_force(number):
    game, pasts = Drawn(number), [("a",), ("b",)] if number % 3 == 1 else [()]
    sights = [(0, ()), (1, ())], list(product((0, 1), pasts))
    plans = [[dict(zip(s, m)) for m in product("ab", repeat=len(s))] for s in sights]  # noqa: B905
    deals = list(game.start().outcomes)
    payoffs = np.array([[plain_mean(game, (a, b), deals) for b in plans[1]] for a in plans[0]])
    lead = payoffs[..., 0] - payoffs[..., 1]
    least = linprog(np.ones(len(lead)), -(lead.T + 10), -np.ones(lead.shape[1])).fun
    if np.ptp(payoffs.sum(axis=2)) < 1e-9:
        assert -np.diff(solve(game).seat_scores) == approx(1 / least - 10, abs=1e-7)
    else:
        with pytest.raises(BadInput, match=r"hides more than the moves.*--against"):
            solve(game)
    best = payoffs[..., 0].mean(axis=1).max(), payoffs[..., 1].mean(axis=0).max()
    assert solve(game, against="random").seat_scores == approx(best)
    worst = payoffs[..., 0].mean(axis=0).min(), payoffs[..., 1].mean(axis=1).min()
    assert analyse(game, "random", against="random").worst_case_score == approx(np.mean(worst))


def test_positions_that_recur_are_matrix_games():
    assert solve(Hands).policy.probability.tolist() == approx([1 / 3] * 6)
    assert analyse(Hands, "always:rock").worst_case_score == approx(0)
    assert analyse(Hands, "optimal", wins=3, rock=2).worst_case_score == approx(0.5, abs=1e-6)
    assert analyse(Hands, "random", wins=3, rock=2).worst_case_score < 0.49


def test_points_that_are_not_opposed_are_explained(cli):
    solution = solve(Dilemma)
    assert solution.seat_scores == approx((3, 3)) and "may be others" in solution.summary
    assert "may be others" not in solve(Dare).summary

    def tit_for_tat(sight):
        return sight[-1][1] if sight else "share"

    assert solve(Dilemma, against=tit_for_tat).seat_scores == approx((11, 11))


@pytest.mark.parametrize("game", [KuhnPoker, Dare, Dilemma, Hands(2, 2)])
def test_a_policy_reads_back(game):
    solution = solve(game, out="best")
    assert {"seat", "move", "probability"} <= set(solution.policy)
    read = analyse(game, "best/policy.csv")
    assert read.seat_scores == approx(solution.seat_scores)
    assert read.worst_case_score == approx(analyse(game, "optimal").worst_case_score)


@pytest.mark.parametrize("positions", [None, 5])
def test_play_agrees_with_the_exact_pairing(positions):
    field, rules = ["bluffer", "random"], {"sides": 3, "seed": 1}
    exact = tournament("liars-dice", field, exact=True, **rules).standings.score[0]
    rows = tournament("liars-dice", field, games=3_000, max_positions=positions, **rules).standings
    assert rows.score[0] == approx(exact, abs=0.03)


@pytest.mark.parametrize(
    ("game", "field", "rules"),
    [
        (Dilemma, ["random", "always:share"], {}),
        (Hands, ["random", "optimal"], {"wins": 3, "rock": 2}),
        ("greedy-pig", ["hold-at:4", "random", "outlast"], {"players": 3, "target": 8}),
    ],
)
def test_games_between_tables_agree_with_the_exact_ones(game, field, rules):
    exact, played = (
        tournament(game, field, seed=1, jobs=1, **rules, **how).matchups
        for how in ({"exact": True}, {"games": 120_000})
    )
    assert played.score.tolist() == approx(exact.score.tolist(), rel=0.01, abs=0.012)
    assert played.mean_rounds.tolist() == approx(exact.mean_rounds.tolist(), rel=0.02)


@pytest.mark.parametrize(("max_rounds", "rounds"), [(None, 500), (7, 7), (1_200, 1_200)])
def test_an_endless_game_between_tables_is_stopped(max_rounds, rounds):
    field = {"a": "always:rock", "b": "always:rock"}
    rows = tournament(Hands, field, games=5_000, max_rounds=max_rounds, jobs=1).matchups
    assert (rows.unfinished == rows.games).all() and set(rows.mean_rounds) == {rounds}


@pytest.mark.slow
def test_three_seats_have_exact_pairings_and_best_responses():
    rules = {"players": 3, "target": 10}
    assert analyse("greedy-pig", "hold-at:5", against="hold-at:5", **rules).score == approx(1 / 3)
    assert min(solve("greedy-pig", against="hold-at:5", **rules).seat_scores) > 0.5
