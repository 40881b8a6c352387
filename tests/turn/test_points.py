"""Games for points: exact answers against brute force, honest intervals, and every command."""

import json
import math
from dataclasses import dataclass
from itertools import product
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import greedy_sim
from greedy_sim import (
    WIN,
    BadInput,
    Chance,
    NextPlayer,
    Points,
    TurnGame,
    analyse,
    solve,
    tournament,
)
from greedy_sim.kinds.turn.explored import Explored
from greedy_sim.kinds.turn.table import TurnTable
from turn_games import Listed

GOLF = """
    from dataclasses import dataclass
    from typing import NamedTuple
    from greedy_sim import Chance, NextPlayer, Points, TurnGame

    class Position(NamedTuple):
        left: int
        wind: int

    def brave(wind, up_to=1):
        return "drive" if wind <= up_to else "putt"

    @dataclass(frozen=True)
    class Golf(TurnGame):
        holes: int = 4
        forfeit: bool = False
        players = 2
        aim = "fewest"
        strategies = {"brave": brave}

        def start(self):
            return Chance([(1, Position(self.holes, wind)) for wind in range(4)])

        def moves(self, position):
            return ["putt", "drive"]

        def outcomes(self, position, move):
            drives = [(4 - position.wind, 2), (position.wind, 7)]
            for weight, strokes in [(1, 4)] if move == "putt" else drives:
                for wind in range(4):
                    then = NextPlayer(Position(position.left - 1, wind))
                    other = -1 if self.forfeit and strokes == 7 else 0
                    yield weight, Points(strokes, other, then=then if position.left > 1 else None)
"""
BEST = 2 * (2 + 3.25 + 4 + 4) / 4


@pytest.fixture(autouse=True)
def golf(empty_folder, write):
    write("golf.py", GOLF)


def test_published_values():
    class PigAlone(TurnGame):
        players, aim = 1, "fewest"

        def start(self):
            return 0, 0

        def moves(self, position):
            return ["roll", "hold"]

        def outcomes(self, position, move):
            score, pot = position
            yield 1, Points(1, then=(score + pot * (move == "hold"), 0))
            for face in range(2, 7) if move == "roll" else ():
                yield 1, Points(1) if score + pot + face >= 100 else (score, pot + face)

    assert solve(PigAlone).seat_scores[0] == pytest.approx(12.545232, abs=1e-6)
    assert solve("shut-the-box").seat_scores[0] == pytest.approx(11.157508, abs=1e-6)


def ending_game(seed, players):
    """Each move may end it, so every mean is finite."""
    rng = np.random.default_rng(seed)
    size = int(rng.integers(1, 4))

    def paid(ends):
        then = [None, int(rng.integers(size)), NextPlayer(int(rng.integers(size)))]
        points = rng.integers(-2, 4, rng.integers(1, players + 1)).tolist()
        return Points(*points, then=then[0 if ends else rng.integers(3)])

    table = [[(paid(False), paid(False), paid(True)) for _ in range(2)] for _ in range(size)]
    game = Listed(tuple(map(tuple, table)), players, ["most", "fewest"][seed % 2])
    return game, list(product(range(2), repeat=size)), (-1) ** seed


def brute_points(game, policies):
    size, seats = len(game.table), game.players
    moves, paid = np.zeros((size * seats,) * 2), np.zeros((size * seats, seats))
    for seat, position in product(range(seats), range(size)):
        for weight, outcome in game.outcomes(position, policies[seat][position]):
            row, then = seat * size + position, outcome.then
            for step, points in enumerate(outcome.points):
                paid[row, (seat + step) % seats] += weight / 6 * points
            if isinstance(then, NextPlayer):
                moves[row, (seat + 1) % seats * size + then.position] += weight / 6
            elif then is not None:
                moves[row, seat * size + then] += weight / 6
    return np.linalg.solve(np.eye(len(moves)) - moves, paid)[0]


def as_table(game, policy):
    explored = Explored(game)
    return TurnTable(explored, np.array([policy[n] for n in explored.graph.positions]))


@settings(max_examples=30)
@given(st.integers(0, 10**6), st.integers(1, 3))
def test_random_games_against_brute_force(seed, players):
    game, policies, sign = ending_game(seed, players)
    mine, other = policies[seed % len(policies)], policies[seed // 8 % len(policies)]
    others, against = [other] * (players - 1), as_table(game, other) if players > 1 else None
    best = max(sign * brute_points(game, [one, *others])[0] for one in policies)
    assert sign * solve(game, against=against).seat_scores[0] == pytest.approx(best)
    result = analyse(game, as_table(game, mine), against=against)
    assert result.seat_scores[0] == pytest.approx(brute_points(game, [mine, *others])[0])
    if players == 2:
        first = min(sign * brute_points(game, [mine, one])[0] for one in policies)
        second = min(sign * brute_points(game, [one, mine])[1] for one in policies)
        assert sign * result.worst_case_score == pytest.approx((first + second) / 2)
        try:
            solution = solve(game)
        except BadInput as error:  # With circles, there may be none that leaves nothing to chance.
            assert "no equilibrium could be certified" in str(error)
            return
        reply = solve(game, against=solution.strategy)
        assert reply.seat_scores == pytest.approx(solution.seat_scores)
        pairs = [brute_points(game, [one, one]).tolist() for one in policies]
        assert any(pair == pytest.approx(solution.seat_scores) for pair in pairs)


@pytest.mark.parametrize("players", [1, 2, 3])
@pytest.mark.parametrize("limit", [None, 1])
def test_simulated_points_and_wins_agree_with_exact_ones(players, limit):
    game, field = ending_game(7, players)[0], ["always:0", "always:1", "random"]
    exact = tournament(game, field, exact=True, jobs=1).matchups
    played = tournament(game, field, games=6_000, seed=1, jobs=1, max_positions=limit).matchups
    assert (abs(played.score - exact.score) < played.ci_high - played.ci_low).all()
    assert played.win_share.tolist() == pytest.approx(exact.win_share.tolist(), abs=0.06)


def test_intervals_cover_a_rare_prize():
    game = Listed(((((Points(1000),) + (Points(0),) * 19),),), 1)
    runs = [tournament(game, "random", games=150, seed=n, jobs=1).standings for n in range(60)]
    assert sum(run.ci_low[0] <= 1000 / 210 <= run.ci_high[0] for run in runs) >= 57
    assert any(run.score[0] == 0 for run in runs)


def test_circling_at_a_cost_is_never_best():
    game = Listed((((Points(1e-6, then=0),), (Points(1000),)),), 1, "fewest")
    assert solve(game).seat_scores == (1000,)
    assert analyse(game, "always:0").score == math.inf
    results = tournament(game, ["always:0", "always:1"], exact=True, out="run")
    assert results.standings.score.tolist() == [1000, math.inf]
    assert "infinite" in greedy_sim.report("run").read_text(encoding="utf-8")


@pytest.mark.parametrize("players", [1, 2])
@pytest.mark.parametrize("job", [solve, greedy_sim.balance])
def test_circling_for_profit_is_refused(players, job):
    with pytest.raises(BadInput, match="unbounded"):
        job(Listed((((Points(1e-6, then=0),), (Points(1000),)),), players))


def test_a_contest_with_its_report_ratings_and_feedback(cli, write):
    write("class/putts.py", "def move():\n    return 'putt'\n")
    write("class/mixes.py", "def move():\n    return {'putt': 1, 'drive': 3}\n")
    ran = cli("tournament golf.py -s class -s optimal --exact --out run --jobs 2")
    assert "6.6250" in ran.out and "fewer are better" in ran.out
    rows = greedy_sim.read_results("run").standings
    assert rows.strategy.tolist() == ["optimal", "mixes.py", "putts.py"]
    assert rows.score.tolist() == pytest.approx([BEST, 2 + 1.5 * 3.875, 8])
    assert rows.games.sum() == 0 and rows.pairings_won[0] == 2
    assert greedy_sim.ratings("run").nash_weight[0] == pytest.approx(1)
    assert "is first, with 6.6250." in greedy_sim.report("run").read_text(encoding="utf-8")
    assert "--against" in greedy_sim.feedback("run", jobs=1).notes[0]
    grades = greedy_sim.feedback("run", against="brave", jobs=1).grades.set_index("strategy")
    page = Path("run/feedback", grades.page["putts.py"]).read_text(encoding="utf-8")
    assert "1.3750 points" in page and "chance of winning" not in page


def test_games_csv_holds_the_totals_behind_the_counts():
    results = tournament("golf.py", ["random", "brave"], games=200, per_game=True, forfeit=True)
    games, row = results.games.query("first_strategy == 'brave'"), results.matchups.iloc[0]
    assert row.score == pytest.approx(games.first_total.mean())
    assert (
        row.wins == (games.first_total < games.second_total).sum() == sum(games.winner == "first")
    )
    assert row.draws == (games.first_total == games.second_total).sum()


def test_tune_and_balance_follow_the_aim(cli):
    tuned = greedy_sim.tune("golf.py", "brave:0..3", against="optimal", out="tuned")
    assert (tuned.parameters, tuned.score) == ({"up_to": 1}, pytest.approx(BEST))
    assert (
        "6.625" in (out := cli("tune golf.py brave:0..3 --against random").out) and "%" not in out
    )
    rows = json.loads(cli("balance golf.py --forfeit false,true --holes 3,4 --json").out)["rows"]
    assert [row["forfeit"] for row in rows] == [False, True] * 2
    assert rows[2]["first_seat_score"] == pytest.approx(BEST)
    assert "forfeit=true" in cli("balance --forfeit golf.py").out.lower()
    alone = cli("balance shut-the-box --highest-tile 4..5 --out rules").out
    assert "mean moves" in alone and "%" not in alone and "fair" not in alone


def test_the_coach_counts_in_points(cli):
    out = cli("play golf.py --coach --seed 1", typed="putt\nputt\nn\n").out
    assert "Final points: you 8" in out and "points went from 6.6250 to 8" in out and "%" not in out
    out = cli("play shut-the-box --coach --seed 3", typed="2\n" + "1\n" * 9 + "n\n").out
    assert "from 11.1575 to" in out and "cost you" in out and "computer" not in out


@pytest.mark.parametrize("command", ["solve", "analyse {} random", "watch {} random"])
def test_a_solitaire_has_no_opponent(cli, command):
    ran = cli(command.format("shut-the-box") if "{" in command else "solve shut-the-box")
    assert ran.status == 0
    assert not [word for word in ("gainst", "opponent", "Wins", "wins", "seat") if word in ran.out]


def test_rewards_come_as_points_are_paid():
    env = greedy_sim.make_env("golf.py", "random", 1)
    env.reset(seed=1)
    putt = np.int64(env.moves.index("putt"))
    assert [env.step(putt)[1:3] for _ in range(2)] == [(-4, False), (-4, True)]


@dataclass(frozen=True)
class Gives(TurnGame):
    later: tuple = ()

    def start(self):
        return self.later[0] if isinstance(self.later[0], Chance) else 0

    def moves(self, position):
        return ["go"]

    def outcomes(self, position, move):
        return [(1, Points(1)), (1, position + 1)] if position < 7 else [(1, self.later[0])]


@pytest.mark.parametrize(
    ("outcome", "message"),
    [
        (WIN, "points or in wins"),
        (Points(1, then=WIN), "points or in wins"),
        (Points(math.nan), "finite"),
        (Points(math.inf), "finite"),
        (Points("3"), "finite"),
        (Points(1, 2, 3), "too many"),
        (Chance([]), "empty Chance"),
    ],
)
@pytest.mark.parametrize("limit", [None, 2])
def test_bad_points_get_their_line_and_position(outcome, message, limit):
    with pytest.raises(BadInput, match=rf"test_points.py line \d+.*{message}") as error:
        tournament(
            Gives((outcome,)), "random", against="random", jobs=1, seed=1, max_positions=limit
        )
    assert "position=7" in str(error.value) or isinstance(outcome, Chance)


@pytest.mark.parametrize(
    ("answer", "message"),
    [("{'putt': 1, 'fly': 1}", "'fly'"), ("{'putt': -1}", "weight -1"), ("{}", "no move")],
)
def test_bad_weights_get_their_line_and_position(write, answer, message):
    write("mixes.py", f"def move(wind):\n    return {answer}\n")
    [reason] = greedy_sim.check("golf.py", "mixes.py").reason
    assert message in reason and "mixes.py line 1" in reason and "wind=0" in reason


@pytest.mark.parametrize(
    "moves",
    [
        (Points(1, -1, then=NextPlayer(0)), Points(0)),
        (Points(-1, then=NextPlayer(0)), Points(0, 5)),
    ],
)
def test_points_that_never_settle_are_refused(moves):
    with pytest.raises(BadInput, match=r"swings for ever|no equilibrium could be certified"):
        solve(Listed((tuple((move,) for move in moves),)))


@pytest.mark.parametrize("exact", [True, False])
def test_a_player_who_pays_for_ever_loses(exact):
    game = Listed(
        (
            ((Points(1, then=0),), (Points(1, then=NextPlayer(1)),)),
            ((Points(1, then=1),), (Points(1),)),
        ),
        2,
        "fewest",
    )
    rows = tournament(game, ["always:0", "always:1"], exact=exact, games=4, max_rounds=20).matchups
    assert rows.win_share.tolist() == [0, 0, 1, 1]


def test_neither_intervals_nor_skill_grow_with_a_sum_that_everyone_gets():
    def paid(base):
        return Listed((tuple((Points(base + n, base), Points(base, base)) for n in (1, 2)),))

    low, high = (
        tournament(paid(base), ["always:0", "random"], games=100, seed=1).standings
        for base in (0, 1000)
    )
    assert (low.ci_high - low.ci_low).tolist() == pytest.approx(
        (high.ci_high - high.ci_low).tolist()
    )
    assert greedy_sim.balance(paid(1000)).skill[0] == pytest.approx(1 / 12)


def test_a_value_is_a_players_own_points():
    assert solve("golf.py", holes=1).move_values(left=1, wind=0) == {"putt": 4, "drive": 2}
