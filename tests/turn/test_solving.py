"""Exact answers for games in one file, against the coins engine and against brute force."""

from itertools import product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks.turn_pig import Pig
from greedy_sim import DRAW, LOSS, WIN, BadInput, NextPlayer, TurnGame, analyse, solve, tournament
from greedy_sim.core.solver import in_each_seat
from greedy_sim.kinds.turn.explored import Explored
from greedy_sim.kinds.turn.solver import TurnSolver
from greedy_sim.kinds.turn.table import TurnTable
from greedy_sim.solvers import chains as chain
from reference import HOG, agrees
from support import within_sampling_error
from turn_games import Listed, Race


@pytest.mark.parametrize(("name", "two_dice"), [("pig", False), ("two-dice-pig", True)])
def test_pig_agrees_with_the_coins_engine(name, two_dice):
    def move(pot):
        return "hold" if pot >= 9 else "roll"

    game = Pig(30, two_dice)
    assert solve(game).seat_scores == pytest.approx(solve(name, target=30).seat_scores, abs=1e-9)
    mine = analyse(game, move, against="random")
    theirs = analyse(name, "hold-at:9", against="random", target=30)
    for figure in "first_seat_win", "second_seat_win", "worst_case_score", "mean_rounds":
        assert getattr(mine, figure) == pytest.approx(getattr(theirs, figure), abs=1e-9)
    assert mine.mistakes.given_away.sum() == pytest.approx(theirs.mistakes.given_away.sum())
    at = {"score": 4, "opponent": 12, "pot": 8}
    values = solve(name, target=30).move_values(**at)
    assert solve(game).move_values(**at) == pytest.approx(
        {"roll": values["flip"], "hold": values["hold"]}
    )


@pytest.mark.parametrize(("rules", "spec", "first"), HOG)
@pytest.mark.slow
def test_hog(rules, spec, first):
    if spec == "optimal":
        assert agrees(solve("hog", **rules).first_seat_win, first)
    else:
        rows = tournament("hog", spec, against=spec, exact=True, jobs=1, **rules).matchups
        assert agrees(rows.score[0], first)


def test_farkles_chances_of_nothing_to_score():
    from greedy_sim.games.farkle import points, throws

    chances = [throws(dice)[()] / 6**dice for dice in range(1, 7)]
    assert chances == pytest.approx([2 / 3, 4 / 9, 5 / 18, 17 / 108, 25 / 324, 5 / 162])
    kept = (1,), (5, 5), (1, 1, 1, 1), (2, 2, 2, 5), (3,) * 6, (2, 2, 2, 2), (1, 3)
    assert [points(dice) for dice in kept] == [100, 100, 1100, 250, 600, 0, 0]


def brute_score(game, policies):
    """The first seat's, by playing the chain out for 2**50 moves."""
    size, seats = len(game.table), game.players
    moves = np.zeros((size * seats + 2,) * 2)
    moves[-2:, -2:] = np.eye(2)  # The first seat has won, and has not.
    for seat, position in product(range(seats), range(size)):
        pairs = list(game.outcomes(position, policies[seat][position]))
        row = moves[seat * size + position]
        for weight, outcome in pairs:
            chance, others = weight / sum(w for w, _ in pairs), max(seats - 1, 1)
            share = {WIN: seat == 0, LOSS: (seat != 0) / others, DRAW: 1 / (others + 1)}.get(
                outcome
            )
            if share is not None:
                row[-2:] += chance * share, chance * (1 - share)
            elif isinstance(outcome, NextPlayer):
                row[(seat + 1) % seats * size + outcome.position] += chance
            else:
                row[seat * size + outcome] += chance
    for _ in range(50):
        moves = moves @ moves
        moves /= moves.sum(axis=1, keepdims=True)
    return moves[0, -2] + moves[0, :-2].sum() / seats * (seats > 1)


def small_game(seed, players):
    rng = np.random.default_rng(seed)
    size = int(rng.integers(2, 5))
    outcomes = [WIN, LOSS, DRAW, *range(size), *map(NextPlayer, [*range(size)] * 2)]

    def some():
        return tuple(
            outcomes[n] for n in rng.integers(len(outcomes), size=rng.choice([1, 1, 2, 3]))
        )

    table = tuple(tuple(some() for _ in range(rng.integers(1, 3))) for _ in range(size))
    game = Listed(table, players)
    try:
        assert Explored(game).graph
    except BadInput:  # It can never end.
        return small_game(seed + 10**6, players)
    return game, list(product(*(range(len(moves)) for moves in table)))


def policy_of(game, table):
    places = dict(zip(Explored(game).graph.positions, table.places, strict=True))
    return [places.get(position, 0) for position in range(len(game.table))]


@settings(max_examples=150)
@given(st.integers(0, 10**6))
def test_optimal_play_in_random_games_cannot_be_beaten_from_either_seat(seed):
    game, policies = small_game(seed, 2)
    solved = TurnSolver(Explored(game)).solve()
    mine = policy_of(game, solved.table)
    first = min(brute_score(game, [mine, other]) for other in policies)
    second = min(1 - brute_score(game, [other, mine]) for other in policies)
    assert solved.scores == pytest.approx((first, second), abs=1e-9)
    assert first + second == pytest.approx(1, abs=1e-9)


@settings(max_examples=120)
@given(st.integers(0, 10**6), st.integers(1, 3))
def test_pairings_and_best_responses_in_random_games(seed, players):
    game, policies = small_game(seed, players)
    one, other = policies[seed % len(policies)], policies[seed // 7 % len(policies)]
    explored = Explored(game)
    positions, solver = explored.graph.positions, TurnSolver(explored)
    table, opponent = (
        TurnTable(explored, np.array([p[n] for n in positions])) for p in (one, other)
    )
    others = [other] * (players - 1)
    tallies = solver.evaluate(in_each_seat(table, opponent, players))
    assert tallies[0].score(0) == pytest.approx(brute_score(game, [one, *others]), abs=1e-9)
    best = solver.solve(opponent)
    most = max(brute_score(game, [policy, *others]) for policy in policies)
    assert best.scores[0] == pytest.approx(most, abs=1e-9)
    shortfall = np.mean([best.scores[n] - t.score(n) for n, t in enumerate(tallies)])
    assert best.mistakes(table, opponent)["given_away"].sum() == pytest.approx(shortfall, abs=1e-9)


def test_a_gamble_whose_loss_comes_late_does_not_look_better_than_stalling():
    """Value iteration gives 0.6 here for ever, by gambling just before its horizon."""
    game = Listed((((0,), (WIN, 1, 1)), ((2,),), ((LOSS,),)))
    assert solve(game).seat_scores == pytest.approx((0.5, 0.5), abs=1e-12)
    assert analyse(game, "optimal").unfinished_share == 1


@pytest.mark.parametrize("end", [WIN, DRAW])
def test_optimal_makes_progress_among_moves_of_equal_value(end):
    game = Listed((*(((n,), (n + 1,)) for n in range(300)), ((300,), (end,))))
    result = analyse(game, "optimal")
    assert result.unfinished_share == 0 and result.seat_scores[0] == (1 if end is WIN else 0.5)


@pytest.mark.parametrize(("length", "back"), [(200, 1), (40, 3)])
def test_games_too_long_to_iterate(length, back, monkeypatch):
    """A walk that is fair, and one that is pushed back to the middle from either end."""

    class Walk(TurnGame):
        players = 1

        def start(self):
            return 1

        def moves(self, position):
            return ["step"]

        def outcomes(self, position, move):
            for step in 1, -1:
                weight = back if step * position < 0 else 1
                yield weight, {length: WIN, -length: LOSS}.get(position + step, position + step)

    monkeypatch.setattr(chain, "_MOST_STEPS", 100)
    result, steps = analyse(Walk, "random"), [back**n for n in range(length)]
    assert result.score == pytest.approx((sum(steps) + 1) / (2 * sum(steps)), abs=1e-9)
    assert (
        result.mean_rounds == pytest.approx(length**2 - 1)
        if back == 1
        else result.mean_rounds > 1e18
    )


@pytest.mark.parametrize("players", [1, 2, 3])
def test_simulated_games_agree_with_exact_ones(players):
    field = ["always:(jump,2)", "always:(walk,1)", "random"]
    options = {"games": 30_000, "seed": 1, "jobs": 1, "players": players}
    exact, played = (tournament(Race, field, exact=e, **options).matchups for e in (True, False))
    direct = tournament(Race, field, max_positions=3, **options | {"games": 600})
    assert "played move by move" in direct.notes[0] and played.draws.sum() > 0
    for rows in played, direct.matchups:
        for truth, row in zip(exact.itertuples(), rows.itertuples(), strict=True):
            chance = min(max(truth.score, 0.02), 0.98)
            assert within_sampling_error(
                (row.score - truth.score + chance) * row.games, row.games, chance
            )
        assert rows.mean_rounds.mean() == pytest.approx(exact.mean_rounds.mean(), rel=0.05)


def test_three_players_have_best_responses_but_no_optimum(cli):
    with pytest.raises(BadInput, match="--against"):
        solve(Race)
    best = solve(Race, against="random")
    assert len(best.seat_scores) == 3 and min(best.seat_scores) > 1 / 3
    assert analyse(Race(), best.strategy, against="random").seat_scores == pytest.approx(
        best.seat_scores
    )
