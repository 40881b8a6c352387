from functools import cache

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from greedy_sim import BadInput, CoinsRules, analyse, solve
from greedy_sim.games.coins.policy import coins_table
from greedy_sim.games.coins.rules import race_of
from greedy_sim.solvers.race import grid
from reference import BEST_RESPONSES, PAIRINGS, agrees
from support import hold_at, load, play, within_sampling_error


@pytest.mark.parametrize(("game", "target", "one", "other", "first", "second"), PAIRINGS)
def test_pairings(game, target, one, other, first, second):
    result = analyse(game, one, against=other, target=target)
    assert agrees(result.first_seat_win, first) and agrees(result.second_seat_win, second)


@pytest.mark.parametrize(("game", "target", "other", "first", "second"), BEST_RESPONSES)
def test_best_responses(game, target, other, first, second):
    result = solve(game, against=other, target=target)
    assert agrees(result.first_seat_win, first) and agrees(result.second_seat_win, second)


def test_piglet_and_pig():
    piglet = solve("coins", coins=1, target=2)
    assert (piglet.first_seat_win, piglet.second_seat_win) == pytest.approx(
        (4 / 7, 3 / 7), abs=1e-12
    )
    assert agrees(solve("pig").first_seat_win, "0.5305927253")


def test_holding_first_pays_at_24():
    assert [solve("coins", target=t).policy.hold.any() for t in range(2, 26)] == [False] * 22 + [
        True
    ] * 2


def value_iteration(rules, holds):
    """Seat 0's chance starting, and not. A seat whose `holds` is None plays best."""
    target, total = rules.target, sum(weight for _, weight in rules.faces) + rules.wipe
    starts = {(seat, a, b): 0.5 for seat in (0, 1) for a in range(target) for b in range(target)}

    @cache
    def flip(seat, score, other, pot):
        return rules.wipe / total * (1 - starts[1 - seat, other, 0]) + sum(
            weight
            / total
            * (
                choose(seat, score, other, pot + points)
                if points
                else 1 - starts[1 - seat, other, score]
            )
            for points, weight in rules.faces
        )

    def choose(seat, score, other, pot):
        if score + pot >= target:
            return 1
        holding, flipping = 1 - starts[1 - seat, other, score + pot], flip(seat, score, other, pot)
        if holds[seat] is None:
            return max(holding, flipping)
        return flipping + holds[seat][score, other, pot] * (holding - flipping)

    while True:
        flip.cache_clear()
        updated = {position: flip(*position, 0) for position in starts}
        if max(abs(updated[position] - starts[position]) for position in starts) < 1e-12:
            return updated[0, *rules.starting_scores], 1 - updated[1, *rules.starting_scores]
        starts = updated


small_rules = st.builds(
    lambda target, bust, faces, wipe, starts: CoinsRules(
        target, ((0, bust), *faces.items()), wipe, head_start=[n % target for n in starts]
    ),
    st.integers(1, 7),
    st.integers(1, 3),
    st.dictionaries(st.integers(1, 4), st.integers(2, 4), min_size=1, max_size=3),
    st.integers(0, 1),
    st.tuples(st.integers(0, 3), st.integers(0, 3)),
)


def chances(result):
    return result.first_seat_win, result.second_seat_win


@given(small_rules, st.integers(0, 999))
def test_random_rules_and_strategies_against_plain_value_iteration(rules, seed):
    cubes = np.random.default_rng(seed).choice([0, 0.3, 1], (2, *[rules.target] * 3))
    unit = race_of(rules).track.unit
    scores = np.arange(0, rules.target, unit)
    grids = cubes[:, ::unit, None, ::unit]
    one, other = (coins_table(rules, scores, scores, grid) for grid in grids)
    optimal, best, played = (
        solve(rules),
        solve(rules, against=other),
        analyse(rules, one, against=other),
    )
    assert chances(optimal) == pytest.approx(value_iteration(rules, [None, None]), abs=1e-9)
    assert chances(best) == pytest.approx(value_iteration(rules, [None, cubes[1]]), abs=1e-9)
    assert chances(played) == pytest.approx(value_iteration(rules, cubes), abs=1e-9)
    safe = analyse(rules, optimal.strategy, against=other)
    assert (np.array(chances(best)) >= np.array(chances(safe)) - 1e-12).all()
    assert (np.array(chances(safe)) >= np.array(chances(optimal)) - 1e-12).all()
    assert played.worst_case_score <= min(played.score, 0.5) + 1e-12
    shortfall = sum(chances(best)) / 2 - played.score
    assert played.mistakes.given_away.sum() == pytest.approx(shortfall, abs=1e-9)


def test_the_fall_back_for_circling_gives_the_same_answer(monkeypatch):
    monkeypatch.setattr(grid, "_FREE_PASSES", 0)
    assert agrees(
        grid.best_play(race_of(CoinsRules(50)).track.course, None).scores[0], "0.5334256800"
    )


def test_mean_length_is_the_simulated_one():
    pair = [load("coins", spec, target=30) for spec in ("hold-at:8", "keep-pace")]
    turns = sum(
        play("coins", seats, 200_000, target=30).rounds.mean() for seats in (pair, pair[::-1])
    )
    exact = analyse("coins", "hold-at:8", against="keep-pace", target=30)
    assert exact.mean_rounds == pytest.approx(turns / 2, abs=0.03)
    assert within_sampling_error(
        play("coins", pair, 10**5, target=30).tally.wins(0), 10**5, exact.first_seat_win
    )


def test_games_of_a_million_turns_are_still_exact():
    result = analyse("coins", "never-hold", against="never-hold", coins=1, target=40)
    assert result.first_seat_win == pytest.approx(1 / (2 - 2.0**-40), abs=1e-12)
    assert result.mean_rounds == pytest.approx(2.0**40, rel=1e-9)


def test_a_students_function_is_analysed_and_its_worst_positions_come_first(write):
    result = analyse("coins", write("alice.py", hold_at(10)), against="hold-at:8")
    assert agrees(result.first_seat_win, "0.7007925405")
    assert result.mistakes.given_away.is_monotonic_decreasing and len(result.mistakes) > 10


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: analyse("odd-even", "cycle"), "no exact value.*tournament"),
        (lambda: solve("odd-even", against="habit"), "no exact value.*tournament"),
        (lambda: solve("pig", target=401), "the limit is 400"),
        (lambda: solve("pig", faces="0:9999,1:1"), "below the limit"),
        (lambda: solve("odd-even", money=10_000), "the limit is 4,000"),
        (lambda: solve("word-guess"), "word-guess has no exact answers"),
        (lambda: analyse("coins", "hold-at:3..4"), "2 strategies"),
        (lambda: solve("coins").move_values(score=19, opponent=0, pot=1), "No game reaches"),
    ],
)
def test_refusals(call, message):
    with pytest.raises(BadInput, match=message):
        call()


@pytest.mark.parametrize("rules", [{"faces": "0:9,1:1"}, {"coins": 1, "target": 55}])
def test_a_best_response_does_not_dawdle_when_its_win_is_all_but_certain(rules):
    result = analyse("coins", "never-hold", **rules)
    assert result.worst_case_score == pytest.approx(0, abs=1e-9)
