"""No limit of ours may change a score in silence."""

import math
import tracemalloc
from dataclasses import dataclass
from pathlib import Path

import pandas as pd
import pytest

from greedy_sim import (
    BadInput,
    HiddenGame,
    NextPlayer,
    Points,
    TurnGame,
    feedback,
    read_results,
    report,
    solve,
    tournament,
    tune,
)


@pytest.fixture(autouse=True)
def low_limit(monkeypatch):
    monkeypatch.setattr("greedy_sim.kinds.turn.game.MOST_ROUNDS", 100)


class Roulette(TurnGame):
    players = 1

    def start(self):
        return 2_000

    def moves(self, left):
        return ["red"]

    def outcomes(self, left, move):
        return [(w, Points(x, then=left - 1 or None)) for w, x in ((18, 1), (19, -1))]


@dataclass(frozen=True)
class Throws(HiddenGame):
    """Matching pennies, so many times."""

    throws: int = 500

    def start(self):
        return self.throws

    def movers(self, left):
        return [0, 1]

    def sees(self, left, seat):
        return left

    def moves(self, sight):
        return ["heads", "tails"]

    def outcomes(self, left, first, second):
        won = 1 if first == second else -1
        yield 1, Points(won, -won, then=left - 1 or None)


TOLL = """
    from greedy_sim import Points, TurnGame

    class Toll(TurnGame):
        players = 1

        def start(self):
            return "road"

        def moves(self, position):
            return ["drive", "park"]

        def outcomes(self, position, move):
            if move == "park":
                return [(1, Points(5))]
            return [(999, Points(1, then="road")), (1, Points(0))]
"""


def test_a_game_with_no_loop_is_played_to_its_end():
    results = tournament(Roulette, "random", games=2_000, seed=1)
    [row] = results.standings.itertuples()
    assert row.unfinished == 0 and row.ci_low < -2_000 / 37 < row.ci_high < -50


def remembering(sight, seen=[]):  # noqa: B006
    seen.append(sight)
    return "heads"


@pytest.mark.parametrize("other", ["always:heads", remembering], ids=["table", "function"])
def test_a_hidden_game_may_end_just_as_endless_ones_are_looked_for(other):
    matchups = tournament(Throws, ["always:tails", other], games=40, seed=1).matchups
    assert set(matchups.mean_rounds) == set(matchups.score.abs()) == {500}


def test_a_long_game_is_explored_even_for_two_games():
    assert not tournament(Throws, ["always:tails", "random"], games=2).notes


def test_games_that_our_limit_stops_have_no_mean_points(cli, write):
    line = f"tournament {write('toll.py', TOLL)} -s always:drive -s always:park --games 50 --seed 1"
    ran = cli(line, "--out", "run")
    assert "of always:drive. Their mean points are left blank; give --max-rounds" in ran.out
    standings = read_results("run").standings
    assert standings[["place", "strategy"]].values.tolist() == [
        [1, "always:park"],
        [2, "always:drive"],
    ]
    assert standings.loc[1, ["score", "ci_low", "ci_high", "worst_score"]].isna().all()
    assert "nan" not in ran.out + Path("run/standings.csv").read_text()
    assert "nan" not in report("run").read_text("utf-8").split("<body")[1].split("<img")[0]
    assert feedback("run", marks="0:1").grades.score.isna().tolist() == [True, False]
    assert "You have no score" in "".join(p.read_text() for p in Path("run").glob("*/*.html"))
    assert cli(line, "--out", "next", "--after", "run").status == 0
    assert report("next").exists()
    ran = cli(line, "--out", "asked", "--max-rounds", "10")
    assert "Each is scored by its points so far" in ran.out
    assert pd.read_csv("asked/standings.csv").score[0] == pytest.approx(10, abs=0.2)


def test_nothing_is_tuned_by_games_that_were_cut_short(write):
    write("mine.py", "import random\ndef move(n=1):\n    return random.choice(['drive'] * n)")
    with pytest.raises(BadInput, match="no mean points"):
        tune(write("toll.py", TOLL), "mine.py:2..3", games=20)


@dataclass(frozen=True)
class Rounds(TurnGame):
    """Each turn, take 3 points or the throw of a die."""

    players: int = 6

    def start(self):
        return self.players * 10

    def moves(self, left):
        return ["take", "throw"]

    def outcomes(self, left, move):
        for n in [3] if move == "take" else range(1, 7):
            yield 1, Points(n, then=NextPlayer(left - 1) if left > 1 else None)


def test_who_wins_is_left_unknown_where_it_would_cost_far_more_than_the_points():
    solve(Rounds(2), against="always:throw")  # So that importing is not counted.
    tracemalloc.start()
    try:
        matchups = tournament(Rounds, "always:throw", against="always:throw", exact=True).matchups
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert matchups.score.tolist() == pytest.approx([35] * 6) and peak < 200 * 2**20
    assert all(map(math.isnan, matchups.win_share))
    two = tournament(Rounds(2), "always:throw", against="always:throw", exact=True).matchups
    assert two.win_share.tolist() == pytest.approx([0.5, 0.5])
