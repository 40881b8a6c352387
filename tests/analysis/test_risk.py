import tracemalloc
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from greedy_sim import BadInput, read_results, risk, tournament
from greedy_sim.analysis.amounts import Spread, Trail
from greedy_sim.core.scoreboard import Scoreboard

STAIRS = """
    from greedy_sim import NextPlayer, Points, TurnGame

    class Stairs(TurnGame):
        def start(self):
            return 0

        def moves(self, turn):
            return ["up", "rest"]

        def outcomes(self, turn, move):
            points = [5, 1, -3, 1, 0.5, 1][turn] * (move == "up")
            yield 1, Points(points, then=NextPlayer(turn + 1) if turn < 5 else None)
"""


def test_ruin_and_the_mean_are_the_reference_values():
    table, paths = risk("bankroll", ["fixed:5", "martingale"], games=40_000, seed=1)
    assert list(table.columns) == [
        *("strategy", "games", "mean", "sd", "p05", "median", "p95"),
        *("ruin", "rounds_to_ruin", "drawdown", "margin"),
    ]
    assert table["mean"].tolist() == pytest.approx([211.724130, 127.152435], abs=1.5)
    assert table.ruin.tolist() == pytest.approx([0.131675, 0.339242], abs=0.008)
    assert list(paths.columns) == ["strategy", "round", "mean", "p05", "median", "p95", "playing"]
    own = paths[paths.strategy == "martingale"].set_index("round")
    assert own.loc[0].tolist()[1:] == [25, 25, 25, 25, 1] and own.playing[300] == 0
    assert own.playing[299] == pytest.approx(1 - 0.339242, abs=0.008)


def test_ruined_games_stay_in_so_a_fair_purse_does_not_rise():
    paths = risk("odd-even", "martingale", games=4_000, seed=1).paths
    assert paths["mean"].between(96, 106).all() and paths.playing.is_monotonic_decreasing


@pytest.mark.parametrize("longest", [40, 512, 513, 3_000])
def test_batches_add_up_to_the_plain_figures_of_all_their_games(longest):
    rng, found, walks, lengths = np.random.default_rng(1), None, [], []
    for most in longest // 3, longest, 5:
        trail, board = Trail(0, 50, 1), Scoreboard(50, 1, per_game=True)
        board.rounds[:] = [most, *rng.integers(1, most, 49)]
        steps = rng.integers(-3, 4, (longest + 1, 50)) * (
            np.arange(longest + 1)[:, None] <= board.rounds
        )
        walk = steps.cumsum(axis=0)
        for number in range(most + 1):
            (games,) = (board.rounds >= number).nonzero()
            trail.enter(0, games, number, walk[number, games])
        paths = trail.paths(board, least_purse=1)
        found, walks, lengths = (
            found + paths if found else paths,
            [*walks, walk],
            [*lengths, *board.rounds],
        )
    walk = np.hstack(walks)
    assert len(found.amounts) == 1 + -(-longest // found.step) <= 513
    for number, spread in enumerate(found.amounts):
        amounts = walk[min(number * found.step, longest)]
        plain = np.percentile(amounts, [5, 50, 95], method="inverted_cdf")
        assert [spread.quantile(percent) for percent in (5, 50, 95)] == plain.tolist()
        assert (spread.mean, spread.squares / 150) == pytest.approx((amounts.mean(), amounts.var()))
    falls = (np.maximum.accumulate(walk) - walk).max(axis=0)
    assert found.drawdowns.mean == pytest.approx(falls.mean())
    ruins = np.array(lengths)[walk[-1] < 1]
    assert found.rounds_to_ruin.quantile(50) == np.percentile(ruins, 50, method="inverted_cdf")


def test_other_amounts_are_held_to_a_thousandth_of_their_range():
    parts = np.random.default_rng(1).normal(size=(40, 5_000)) * np.arange(1, 41)[:, None]
    spread = sum(map(Spread.of, parts), Spread())
    assert len(spread.values) < 10_000 and spread.mean == pytest.approx(parts.mean())
    for percent in 5, 50, 95:
        assert abs(spread.quantile(percent) - np.percentile(parts, percent)) < np.ptp(parts) / 1000


@pytest.mark.parametrize("options", [{}, {"max_positions": 1}])
def test_points_are_followed_from_each_seat_in_turn(write, options):
    result = risk(
        write("stairs.py", STAIRS), "always:up", against="always:rest", games=10, **options
    )
    assert result.paths["mean"].tolist() == [0, 2.5, 3, 1.5, 2, 2.25, 2.75]
    [row] = result.risk.itertuples()
    assert (row.p05, row.p95, row.drawdown) == (2.5, 3, 1.5) and np.isnan(
        [row.ruin, row.rounds_to_ruin]
    ).all()


def test_memory_does_not_grow_with_the_games():
    def peak(games):
        tracemalloc.start()
        risk("bankroll", "kelly", games=games, rounds=30, seed=1)
        most = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return most

    peak(10)
    assert peak(300_000) < 1.1 * peak(30_000)


@pytest.mark.slow
def test_the_same_bytes_whatever_the_jobs(cli, write):
    write("mine.py", "import random\ndef bet(money):\n    return random.randint(0, 3)\n")
    for jobs in 1, 2:
        line = f"risk bankroll -s mine.py -s paroli --rounds 9 --games 25000 --seed 4 --jobs {jobs}"
        assert "drawdown" in cli(line, "--out", jobs).out
    for name in "risk.csv", "paths.csv", "paths.png":
        assert Path("1", name).read_bytes() == Path("2", name).read_bytes()
    assert "holds a risk.csv already" in cli(line, "--out", 1).err


def test_an_entry_that_fails_is_named_and_the_rest_are_followed(write):
    write("late.py", "def bet(history):\n    return 1 // (len(history) < 3)\n")
    result = risk("bankroll", ["late.py", "bold"], games=4, rounds=5, seed=1)
    assert list(result.risk.strategy) == ["bold"] and "ZeroDivisionError" in result.notes[0]


@pytest.mark.parametrize("game", ["pig", "hog", "word-guess"])
def test_a_game_with_no_amount_is_refused(game):
    with pytest.raises(BadInput, match="has no amount to follow"):
        risk(game)


def test_the_move_log_has_the_mover_its_forecast_and_the_change(write):
    write("sure.py", "def predict():\n    return 0.75\n")
    write(
        "batch.py",
        "from greedy_sim import Predictor\n"
        "class B(Predictor):\n def predict(self, view):\n  return 0.1\n",
    )
    moves = tournament(
        "odd-even", ["sure.py", "batch.py", "cycle"], games=4, per_move=True, seed=1
    ).moves
    assert list(moves.columns[-4:]) == ["move", "strategy", "forecast", "change"]
    odd, even = (moves[moves.seat == seat].reset_index() for seat in ("odd", "even"))
    assert (odd.strategy == odd.first_strategy).all() and (
        even.strategy == even.second_strategy
    ).all()
    stakes = odd.move + even.move
    assert (odd.change == np.where(stakes % 2, stakes, -stakes)).all() and (
        odd.change == -even.change
    ).all()
    for mine, theirs in (odd, even), (even, odd):
        odd_chance = mine.strategy.map({"sure.py": 0.75, "batch.py": 0.1})
        given = odd_chance.where(theirs.move % 2 == 1, 1 - odd_chance)
        assert mine.forecast.tolist() == pytest.approx(given.tolist(), nan_ok=True)
        assert mine.forecast.notna().any()


def test_in_a_race_the_change_is_of_score_plus_pot():
    moves = tournament(
        "pig", ["hold-at:9", "hold-at:15"], games=20, target=30, per_move=True, seed=1
    ).moves
    assert (moves.change[moves.move == "hold"] == 0).all()
    rolls = moves[moves.move == "roll"]
    assert (
        rolls.change.between(2, 6) | (rolls.change == -rolls.pot)
    ).all() and rolls.change.min() < 0


def test_each_game_of_a_run_has_its_own_log(cli):
    run = "tournament -s random -s fixed -s never-hold --games 4 --per-move --per-game --seed 1"
    assert (
        cli(run, "--out", "both").status == cli(run, "--after", "both", "--out", "next").status == 0
    )
    coins, bets = (pd.read_csv(f"next/moves-{game}.csv") for game in ("coins", "odd-even"))
    assert 1 <= bets.move.mean() <= 10 and set(coins.move) == {"flip", "hold"} and "pot" not in bets
    joined = read_results("next").moves
    assert len(joined) == len(coins) + len(bets) and joined.columns[-1] == "change"
    assert Path("both/moves-coins.csv").read_bytes() == Path("next/moves-coins.csv").read_bytes()


def test_the_margin_is_the_reach_of_luck_and_a_median_between_two_camps_is_doubted():
    found = risk("odd-even", "random", games=1000, seed=1)
    assert found.risk.margin[0] == pytest.approx(1.96 * found.risk.sd[0] / 1000**0.5, rel=1e-3)
    assert "two camps" in found.notes[0]
    assert not risk("bankroll", "fixed", games=1000, seed=1).notes


def test_a_lopsided_fan_is_drawn_on_a_log_scale(monkeypatch):
    scales = []
    drawn = "greedy_sim.analysis.fan_chart.png"
    monkeypatch.setattr(drawn, lambda axes: scales.append(axes.get_yscale()) or b"")
    for name, spec in ("steady", "fixed"), ("wild", "proportional:0.4"):
        risk("bankroll", spec, money=1000, goal=10**8, rounds=100, games=500, seed=1, out=name)
    assert scales == ["linear", "symlog"]
