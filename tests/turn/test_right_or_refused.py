"""Slips in a game's file that could give a wrong answer: each gets the right one, or an error."""

import dataclasses
import tempfile
from collections import namedtuple
from decimal import Decimal
from fractions import Fraction
from pathlib import Path

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from greedy_sim import LOSS, WIN, BadInput, Chance, TurnGame, analyse, make_env, solve, tournament
from greedy_sim.core.values import identity
from greedy_sim.kinds.files import _can_be_found
from turn_games import one_choice

Mine, Yours = namedtuple("Mine", "score"), namedtuple("Yours", "score")
Cased = namedtuple("Cased", "Score score")
One, Other = (dataclasses.make_dataclass(name, ["n"], frozen=True) for name in ("One", "Other"))
ALIKE = [(Mine(0), Yours(0)), (False, 0), ((1, True), (1, 1)), (Mine(0), (0,))]


def dealt(positions, moves=("a", "b")):
    """Each position has its own winning move, so only a whole policy always wins."""
    right = {identity(one): identity(moves[n % len(moves)]) for n, one in enumerate(positions)}

    class Dealt(TurnGame):
        players = 1

        def start(self):
            return Chance([(1, position) for position in positions])

        def moves(self, position):
            return list(moves)

        def outcomes(self, position, move):
            yield 1, WIN if identity(move) == right[identity(position)] else LOSS

    return Dealt


@pytest.mark.parametrize("pair", ALIKE)
def test_equal_positions_of_two_types_are_two(pair):
    assert solve(dealt(pair)).first_seat_win == 1
    assert analyse(dealt(pair), "always:a").score == 0.5
    env = make_env(dealt(pair))
    assert len({env.reset(seed=seed)[0].tobytes() for seed in range(20)}) == 2


@pytest.mark.parametrize(("worse", "better"), ALIKE)
def test_equal_moves_of_two_types_are_two(worse, better):
    game = one_choice([(worse, 1), (better, 3)])
    assert solve(game).first_seat_win == 0.75
    assert analyse(game, lambda moves: moves[0]).score == 0.25
    assert analyse(game, lambda moves: moves[1]).score == 0.75


def test_an_answer_that_equals_one_move_is_that_move():
    assert analyse(one_choice([(0, 1), (1, 3)]), lambda: True).score == 0.75


LEAVES = st.sampled_from(
    [
        *("R", "R'", "r", "01", "1", "", " 1", "=1", "nan", "a,b", "a\nb", "True", None),
        *(0, 1, False, True, 1.0, 0.3, 0.1 + 0.2, 2**48 + 9, 2**48 + 10, 2**70, -1),
    ]
)
VALUES = st.recursive(
    LEAVES,
    lambda inner: (
        st.lists(inner, max_size=3).map(tuple)
        | st.frozensets(inner, max_size=3)
        | st.builds(Cased, inner, inner)
        | st.sampled_from([Mine, Yours, One, Other]).flatmap(lambda kind: inner.map(kind))
    ),
    max_leaves=4,
)


def distinct(values):
    return st.lists(values, min_size=2, max_size=6, unique_by=identity)


@given(distinct(VALUES.filter(lambda one: one is not None)), distinct(VALUES))
def test_every_policy_reads_back_as_the_same_play(positions, moves):
    game = dealt(positions, moves)
    with tempfile.TemporaryDirectory() as folder, pytest.MonkeyPatch.context() as patch:
        patch.setattr("greedy_sim.kinds.turn.solver.SolvedTurnGame.picture", lambda *_: None)
        solution = solve(game, out=folder)
        assert analyse(game, Path(folder, "policy.csv")).score == pytest.approx(1)
    assert analyse(game, solution.policy).score == pytest.approx(1)


@pytest.mark.slow
@settings(max_examples=120)
@given(distinct(VALUES.filter(lambda one: one is not None)), distinct(VALUES))
def test_many_more_policies_read_back(positions, moves):
    test_every_policy_reads_back_as_the_same_play.hypothesis.inner_test(positions, moves)


@given(distinct(VALUES.filter(lambda one: one is not None)), st.sampled_from([None, 1]))
def test_no_two_positions_share_an_observation(positions, limit):
    env = make_env(dealt(positions), max_positions=limit)
    assert len({env.reset(seed=seed)[0].tobytes() for seed in range(80)}) == len(positions)


WALK = """
    import os, random, secrets, time
    import numpy as np
    from greedy_sim import LOSS, WIN, TurnGame
    {top}
    class Walk(TurnGame):
        players = 1
        def __init__(self):
            self.memo, self.calls = {{}}, 0
        def start(self):
            return {start}
        def moves(self, position):
            return ["step"]
        def outcomes(self, position, move):
            {first}
            yield 1, LOSS
            yield {weight}, WIN if position >= 40 else position + 1
"""


def walk(write, top="", start="0", first="pass", weight="9"):
    return write("walk.py", WALK.format(top=top, start=start, first=first, weight=weight))


@pytest.mark.parametrize(
    "slip",
    [
        {"start": "random.randrange(2)"},
        {"weight": "random.randint(1, 9)"},
        {"weight": "9 - (position == 30 and random.random() < 0.001)"},
        {"weight": "np.random.randint(1, 9)"},
        {"weight": "int(np.random.default_rng().integers(1, 9))"},
        {"weight": "1 + secrets.randbelow(9)"},
        {"weight": "time.perf_counter_ns()"},
        {"top": "rng = random.Random(1)", "weight": "rng.randint(1, 9)"},
        {"top": "ODDS = random.randint(1, 2)", "weight": "ODDS"},
        {"top": "ODDS = [1 + n for n in os.urandom(50)]", "weight": "ODDS[position]"},
        {"first": "self.calls += 1", "weight": "1 + (self.calls > 30)"},
    ],
)
@pytest.mark.parametrize("command", ["solve", "tournament -s random --games 500 --jobs 1"])
def test_a_game_that_is_no_function_of_its_position_is_refused(cli, write, slip, command):
    ran = cli(command, walk(write, **slip))
    assert ran.status == 2 and "walk.py line" in ran.err and "Chance" in ran.err


@pytest.mark.parametrize(
    "fine",
    [
        {"top": "ODDS = random.Random(42).choices([9], k=50)", "weight": "ODDS[position]"},
        {"weight": "random.Random(position).choice([9])"},
        {"weight": "self.memo.setdefault(position, 9)"},
        {"first": "self.calls += 1"},
    ],
)
def test_a_seeded_board_or_a_memo_is_fine(write, fine):
    assert solve(walk(write, **fine)).first_seat_win == pytest.approx(0.9**41)


def test_a_method_that_changes_its_position_is_refused():
    @dataclasses.dataclass(unsafe_hash=True)
    class Counter:
        steps: int = 0

    class Changes(TurnGame):
        def start(self):
            return Counter()

        def moves(self, position):
            return ["step"]

        def outcomes(self, position, move):
            position.steps += 1
            yield 1, WIN if position.steps > 3 else position

    with pytest.raises(BadInput, match=r"line \d+: outcomes.. changes the position"):
        solve(Changes)


@pytest.mark.parametrize("unit", [10**400, 1e308 / 3, 5e-324, Fraction(1, 10**400), Decimal(7)])
@pytest.mark.parametrize("spec", ["random", "search:5"])
def test_weights_of_any_size(unit, spec):
    class Throw(TurnGame):
        players = 1

        def start(self):
            return 0

        def moves(self, position):
            return ["a", "b"]

        def outcomes(self, position, move):
            return [(3 * unit, WIN), (unit, LOSS)] if position > 1 else [(unit, position + 1)]

    assert solve(Throw).first_seat_win == pytest.approx(0.75)
    [row] = tournament(Throw, spec, games=400, seed=1, jobs=1).standings.itertuples()
    assert 0.68 < row.score < 0.82


def test_a_field_named_moves_keeps_its_name():
    game = one_choice([("a", 1), ("b", 3)], namedtuple("Position", "moves")(1))
    assert analyse(game, lambda moves, legal_moves: legal_moves[moves]).score == 0.75


def test_a_rule_that_is_a_set(cli, write):
    write(
        "die.py",
        """
        from dataclasses import dataclass
        from greedy_sim import LOSS, WIN, TurnGame

        @dataclass(frozen=True)
        class Die(TurnGame):
            lucky: frozenset[int] = frozenset({6})
            players = 1
            def start(self): return 0
            def moves(self, position): return ["\\x1b[2Jthrow"]
            def outcomes(self, position, move):
                return [(1, WIN if face in self.lucky else LOSS) for face in range(1, 7)]
        """,
    )
    assert "50.0000%" in cli("solve die.py --lucky 1,2,3").out
    assert solve("die.py", lucky={1, 2}).first_seat_win == pytest.approx(1 / 3)
    cli("tournament die.py -s random --games 2 --per-move --out run")
    assert "\x1b" not in pd.read_csv("run/moves.csv").move[0]


def test_moves_that_tie_are_said_to():
    assert "tie in all" in solve(one_choice([("roll", 4), ("hold", 4)])).summary
    assert "tie" not in solve(one_choice([("roll", 4), ("hold", 3)])).summary


def test_a_namesake_of_the_games_package_does_not_keep_it_from_travelling(write, monkeypatch):
    write("library/course/__init__.py", "")
    write("library/course/there.py", "")
    monkeypatch.syspath_prepend("library")
    assert _can_be_found("course.there") and not _can_be_found("course.elsewhere.game")
