"""Races: published values, the same game spelled out by hand, and every command."""

import json
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import greedy_sim
from greedy_sim import (
    BANK,
    BUST,
    DRAW,
    LOSS,
    WIN,
    WIPE,
    Chance,
    Gain,
    NextPlayer,
    RaceGame,
    TurnGame,
    analyse,
    solve,
    tournament,
)
from greedy_sim.games.registry import open_game
from support import csv_bytes, slow_after

ENDINGS = ["first", "bank", "round", "chase"]


class Pig(RaceGame):
    def start(self):
        return None

    def moves(self, turn):
        return ["roll", "hold"]

    def outcomes(self, turn, move):
        if move == "hold":
            return [(1, BANK)]
        return [(1, BUST), *((1, Gain(face, turn)) for face in range(2, 7))]


@pytest.mark.parametrize(
    ("game", "rules", "value"),
    [
        (Pig, {}, 0.5305927253),
        (Pig, {"ending": "bank"}, 0.5305927253),
        pytest.param(Pig, {"ending": "round"}, 0.4564204297, marks=pytest.mark.slow),
        pytest.param(Pig, {"ending": "chase"}, 0.5279523237, marks=pytest.mark.slow),
        ("pig", {"ending": "bank"}, 0.5305927253),
        pytest.param("pig", {"ending": "round"}, 0.4564204297, marks=pytest.mark.slow),
        pytest.param("pig", {"ending": "chase"}, 0.5279523237, marks=pytest.mark.slow),
        ("farkle", {"target": 500}, 0.6756206615),
        ("farkle", {"target": 2000}, 0.5787594161),
        pytest.param(
            "farkle",
            {"target": 1000, "opening": 500, "ending": "chase"},
            0.5742879143,
            marks=pytest.mark.slow,
        ),
        pytest.param(
            "farkle", {"target": 1000, "ending": "round"}, 0.4369673252, marks=pytest.mark.slow
        ),
        pytest.param("zombie-dice", {"target": 4}, 0.4445035325, marks=pytest.mark.slow),
    ],
)
def test_reference_values(game, rules, value):
    assert solve(game, **rules).seat_scores[0] == pytest.approx(value, abs=1e-9)


def test_the_winner_must_bank():
    def plain(pot, moves):
        return moves[-1] if pot >= 20 else "roll"

    def banks(score, pot, moves):
        return moves[-1] if pot >= 20 or score + pot >= 100 else "roll"

    scores = analyse(Pig, plain, against=banks, ending="bank").seat_scores
    assert scores == pytest.approx((0.4914454858, 0.4245480684), abs=1e-9)
    warned = [greedy_sim.check(Pig, one, ending="bank").warnings[0] for one in (plain, banks)]
    assert "does not bank a winning pot" in warned[0] and not warned[1]


def test_the_winner_must_bank_in_our_own_pig():
    def hold(pot):
        return pot >= 20

    scores = analyse("pig", hold, against="hold-at:20", ending="bank").seat_scores
    assert scores == pytest.approx((0.4914454858, 0.4245480684), abs=1e-9)
    warned = [greedy_sim.check("pig", s, ending="bank").warnings[0] for s in (hold, "hold-at:20")]
    assert "does not bank a winning pot" in warned[0] and not warned[1]


@pytest.mark.parametrize("ending", slow_after(2, ENDINGS))
def test_our_own_pig_is_the_race_and_its_policy_reads_back(ending):
    rules = {"target": 25, "opening": 9, "ending": ending}
    best = solve("pig", out="best", **rules)
    assert best.seat_scores == pytest.approx(solve(Pig, **rules).seat_scores, abs=1e-9)
    assert analyse("pig", "best/policy.csv", **rules).seat_scores == pytest.approx(best.seat_scores)


@pytest.mark.slow
def test_an_entry_that_calls_our_solver_is_not_charged_for_numba(write):
    code = """
        import greedy_sim
        BEST = greedy_sim.solve("pig", target=8)
        def hold(pot):
            return pot >= 20 * BEST.first_seat_win
    """
    assert greedy_sim.check("pig", write("a.py", code), time_limit=1).status[0] == "ok"


@dataclass(frozen=True)
class Listed(RaceGame):
    """For each turn and move, its outcomes."""

    table: tuple = ()

    def start(self):
        return Chance([(1, 0), (2, 1)])

    def moves(self, turn):
        return range(len(self.table[turn]))

    def outcomes(self, turn, move):
        return enumerate(self.table[turn][move], 1)


@dataclass(frozen=True)
class ByHand(TurnGame):
    """The same race, with a head start of 1 for the second seat."""

    table: tuple = ()
    target: int = 5
    opening: int = 0
    ending: str = "first"

    def start(self):
        return Chance([(weight, (0, 1, 0, 0, turn)) for weight, turn in ((1, 0), (2, 1))])

    def scores_nothing(self, score, pot):
        return not pot or (not score and pot < self.opening)

    def moves(self, position):
        score, _, pot, _, turn = position
        barren = self.scores_nothing(score, pot)
        moves = list(enumerate(self.table[turn]))
        return [n for n, outcomes in moves if not barren or set(outcomes) != {BANK}] or [0]

    def outcomes(self, position, move):
        score, other, pot, seat, turn = position
        for weight, outcome in enumerate(self.table[turn][move], 1):
            gain, then = (outcome.points, outcome.then) if type(outcome) is Gain else (0, outcome)
            if self.ending == "first" and score + pot + gain >= self.target:
                yield 3 * weight, WIN
            elif then not in (BANK, BUST, WIPE):
                yield 3 * weight, (score, other, pot + gain, seat, then)
            else:
                banks = then is BANK and not self.scores_nothing(score, pot + gain)
                new = 0 if then is WIPE else score + banks * (pot + gain)
                over = {"round": seat and max(new, other), "chase": other}.get(self.ending, new)
                if over >= self.target:
                    yield 3 * weight, WIN if new > other else LOSS if new < other else DRAW
                else:
                    yield from (
                        (n * weight, NextPlayer((other, new, 0, 1 - seat, n - 1))) for n in (1, 2)
                    )


def small_race(seed):
    """Gains lead to later turns, and steps with no gain go round within a pair of turns."""
    rng = np.random.default_rng(seed)

    def outcomes(turn):
        later = int(rng.integers(turn // 2 * 2 + 2, 8))
        onward = Gain(int(rng.integers(1, 4)), later if later < 6 else BANK)
        extra = [turn ^ 1, turn, WIPE, BUST, Gain(2, BANK)][rng.integers(5)]
        return extra, BUST, onward

    return tuple((outcomes(turn), (BANK,), outcomes(turn)) for turn in range(6))


@settings(max_examples=24)
@given(st.integers(0, 10**6), st.sampled_from(ENDINGS), st.sampled_from([0, 3]))
def test_random_races_agree_with_the_same_game_spelled_out(seed, ending, opening):
    table, rules = small_race(seed), {"target": 5, "opening": opening, "ending": ending}
    race, by_hand = Listed(table), ByHand(table, **rules)
    vars(race).update(rules, head_start=(0, 1))
    mine, theirs = (
        solve(race),
        tournament(by_hand, "optimal", against="optimal", exact=True, jobs=1),
    )
    assert mine.seat_scores == pytest.approx(theirs.matchups.score.tolist(), abs=1e-9)
    truth = tournament(by_hand, "random", against="always:2", exact=True, jobs=1).matchups
    result = analyse(race, "random", against="always:2")
    truth = truth[truth.strategy == "random"]
    assert result.seat_scores == pytest.approx(truth.score.tolist(), abs=1e-9)
    assert result.mean_rounds == pytest.approx(truth.mean_rounds.mean())
    best = solve(race, against="always:2").seat_scores
    assert result.mistakes.given_away.sum() == pytest.approx(np.mean(best) - result.score, abs=1e-9)


@pytest.mark.parametrize("ending", ENDINGS)
@pytest.mark.parametrize("per_move", [False, True])
def test_simulated_games_agree_with_exact_ones(ending, per_move):
    field, rules = ["optimal", "random"], {"target": 12, "opening": 5, "ending": ending, "jobs": 1}
    exact = tournament(Pig, field, exact=True, **rules).matchups
    played = tournament(Pig, field, games=3_000, seed=1, per_move=per_move, **rules).matchups
    assert (abs(played.score - exact.score) < played.ci_high - played.ci_low).all()
    assert played.mean_rounds.tolist() == pytest.approx(exact.mean_rounds.tolist(), rel=0.05)


@pytest.mark.parametrize("ending", ["round", "chase"])
def test_the_last_turns_among_four(ending):
    games = tournament(
        Pig,
        "random",
        against="random",
        players=4,
        target=9,
        ending=ending,
        games=400,
        per_game=True,
        seed=1,
    ).games
    totals = games.filter(like="_total").to_numpy()
    best = totals == totals.max(axis=1, keepdims=True)
    assert ((games.winner == "draw") == (best.sum(axis=1) > 1)).all() and (
        totals.max(axis=1) >= 9
    ).all()
    after = totals[np.arange(400), games.rounds % 4]
    assert (games.rounds % 4 == 0).all() if ending == "round" else (after >= 9).all()


@pytest.mark.parametrize("rules", [{"target": 12}, {"target": 30, "ending": "round"}])
def test_a_policy_of_either_form_reads_back(rules):
    solution = solve(Pig, out="best", **rules)
    assert ("move" in solution.policy) == ("ending" not in rules) and Path(
        "best/policy.png"
    ).exists()
    assert analyse(Pig, "best/policy.csv", **rules).worst_case_score == pytest.approx(0.5, abs=1e-9)


def test_farkle_keeps_its_facts_and_its_stored_policies():
    def old(position, moves, target):
        assert position._fields == ("score", "opponent", "pot", "dice", "showing")
        return moves[-1] if position.pot >= target / 2 else moves[0]

    results = tournament("farkle", [old, "bank-at:150"], target=300, exact=True, jobs=1)
    assert (
        results.standings.rules.tolist() == ["target=300"] * 2 and not results.standings.games.any()
    )
    stored = Path(__file__).parent.parent / "formats/2-farkle/policy.csv"
    assert analyse("farkle", stored, target=150).worst_case_score == pytest.approx(0.5, abs=1e-9)
    values = solve("farkle", target=300).move_values(
        score=0, opponent=0, pot=50, dice=5, showing=()
    )
    assert values["throw"] > values["bank"]


def test_too_many_facts_are_played_move_by_move(cli, write):
    write("all.py", "def move(score, opponent, pot, dice, showing, moves):\n    return moves[-1]\n")
    assert "unless it drops opponent or score" in cli("analyse farkle all.py").err


DWINDLE = """
    from typing import NamedTuple
    from greedy_sim import BANK, BUST, Gain, RaceGame

    class Turn(NamedTuple):
        coins: int

    class Dwindle(RaceGame):
        target = 12

        def start(self):
            return Turn(4)

        def moves(self, turn):
            return ["flip", "bank"]

        def outcomes(self, turn, move):
            if move == "bank":
                yield 1, BANK
            else:
                yield 1, BUST
                yield 2**turn.coins - 1, Gain(turn.coins, Turn(max(turn.coins - 1, 1)))
"""


@pytest.mark.slow
def test_a_file_through_every_command(cli, write):
    write("dwindle.py", DWINDLE)
    write("class/a.py", "def move(coins, moves, limit=2):\n    return moves[-(coins < limit)]\n")
    write("class/b.py", "import random\ndef move(moves, turn):\n    return random.choice(moves)\n")
    run = "tournament dwindle.py -s class -s optimal -s search:5 --games 20 --seed 1 --ending chase"
    assert [cli(run, "--jobs", jobs, "--out", jobs).status for jobs in (1, 2)] == [0, 0]
    assert (
        csv_bytes("1") == csv_bytes("2")
        and b"target=12 ending=chase" in csv_bytes("1")["standings.csv"]
    )
    assert greedy_sim.feedback("1", jobs=1).grades.score_against_optimal.notna().all()
    assert greedy_sim.tune("dwindle.py", "class/a.py:limit=1..4").score <= 0.5
    assert len(json.loads(cli("balance dwindle.py --opening 0,5 --json").out)["rows"]) == 2
    assert "a bust" in cli("watch dwindle.py always:flip always:flip --target 40 --seed 1").out
    assert "Coach: luck" in cli("play dwindle.py --coach --seed 1", typed="flip\n" * 40).out
    assert (
        cli("new strategy dwindle.py mine.py").status == cli("check dwindle.py mine.py").status == 0
    )
    env = greedy_sim.make_env("dwindle.py", "random", 0)
    assert env.facts == ["score", "opponent", "pot", "coins"]
    assert env.reset(seed=1)[0].tolist() == [0, 0, 4, 3]  # An empty pot leaves no choice.


@pytest.mark.parametrize(
    ("right", "wrong", "options", "message"),
    [
        ("Gain(turn.coins", "Gain(-turn.coins", "", "line 16: outcomes() gave Gain(-4"),
        ("Gain(turn.coins", "Gain(turn.coins / 3", "", "a gain is a whole number"),
        ("Gain(turn.coins", "Gain(0", "", "can never score"),
        ("yield 1, BANK", "yield 1, turn", "", "never end"),
        ("max(turn.coins - 1, 1)", "4 + __import__('random').randrange(2)", "", "random numbers"),
        ("coins", "pot", "", "a field called pot"),
        ("", "", "--opening 13", "--opening"),
        ("", "", "--target 9000", "too large to solve"),
        ("", "", "--players 3", "two seats"),
    ],
)
def test_bad_races(cli, write, right, wrong, options, message):
    write("dwindle.py", DWINDLE.replace(right, wrong))
    ran = cli(f"solve dwindle.py {options}")
    assert ran.status == 2 and message in ran.err


def test_a_default_field_leaves_out_a_slow_optimal_and_says_how_to_add_it():
    with pytest.warns(UserWarning, match="-s random .* -s optimal"):
        assert "optimal" not in open_game("farkle", {}).strategies.field()
    assert "optimal" in open_game("farkle", {"target": 1_000}).strategies.field()


@pytest.mark.parametrize("more", [{}, {"opening": 9}, {"ending": "chase"}])
def test_turns_that_are_shared_among_scores_change_no_answer(monkeypatch, more):
    def score():
        rules = {"target": 25, "ending": "round"} | more
        return tournament(Pig, [to_the_gap, "random"], exact=True, jobs=1, **rules).matchups.score

    def to_the_gap(score, opponent, pot, moves):
        return moves[-1] if pot >= 8 + (opponent - score) // 2 else "roll"

    shared = score()
    monkeypatch.setattr("greedy_sim.solvers.race.course.Course.kind_of_score", lambda _, own: own)
    assert shared.tolist() == pytest.approx(score().tolist(), abs=1e-10)
