import json
import shlex
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy.stats import binomtest

from greedy_sim import WIN, TurnGame, report, tournament
from greedy_sim.tournaments import statistics
from support import csv_bytes, needs_posix

FIELDS = {
    "coins": ["hold-at:8", "flips:4", "random", "keep-pace"],
    "odd-even": ["habit", "markov:2", "random", "fixed:3"],
    "word-guess": ["random", "candidates", "entropy"],
}


@pytest.mark.parametrize("game", FIELDS)
def test_the_same_bytes_for_any_jobs_and_order(game):
    field, games = FIELDS[game], 120_001 if game == "coins" else 201
    options = {"games": games, "seed": 5, "per_game": game != "coins"}
    tournament(game, field, jobs=1, out="one", **options)
    tournament(game, field[::-1], jobs=3, out="three", **options)
    tournament(game, field[1:], jobs=1, out="fewer", **options | {"per_game": True, "games": games})
    tournament(game, field, jobs=1, out="other", **options | {"seed": 6})
    assert csv_bytes("one") == csv_bytes("three") != csv_bytes("other")
    lines = {out: set(csv_bytes(out)["matchups.csv"].splitlines()) for out in ("one", "fewer")}
    assert lines["fewer"] < lines["one"]


def test_the_files_keep_the_contract_and_agree(cli):
    ran = cli("tournament --games 101 --seed 3 --per-game --max-rounds 30 --jobs 1")
    (folder,) = Path("results").iterdir()
    assert (ran.status, ran.err) == (0, "") and ran.out.endswith(f"Seed: 3\nResults: {folder}\n")
    assert {path.name for path in folder.iterdir()} == {"run.json", "reuse.log", *csv_bytes(folder)}
    standings, matchups, games, entrants = (
        pd.read_csv(folder / f"{name}.csv")
        for name in ("standings", "matchups", "games", "entrants")
    )
    assert " ".join(standings) == (
        "game rules place strategy score ci_low ci_high lead_is_clear games wins losses unfinished "
        "draws pairings_won worst_score"
    )
    assert " ".join(matchups) == (
        "game rules strategy opponent seat method games wins losses unfinished "
        "score ci_low ci_high mean_rounds unfinished_share draws"
    )
    assert (
        " ".join(games)
        == "game first_strategy second_strategy game_number winner rounds first_total second_total"
    )
    assert " ".join(entrants) == "game strategy status reason file late"
    assert "".join(dtype.kind for dtype in standings.dtypes[4:]) == "fffbiiiiiif"
    assert not any(hasattr(pd.DataFrame, column) for column in [*standings, *matchups, *games])
    assert standings.groupby("game").size().to_dict() == {"coins": 11, "odd-even": 11}
    means = matchups.groupby(["game", "strategy"]).score.mean()
    assert np.allclose(standings.set_index(["game", "strategy"]).score.loc[means.index], means)
    assert np.allclose(matchups.score, (matchups.wins + matchups.unfinished / 2) / matchups.games)
    assert set(matchups.groupby(["game", "strategy", "opponent"]).games.sum()) == {101}
    first = (
        matchups[matchups.seat.isin(["first", "odd"])]
        .set_index(["game", "strategy", "opponent"])
        .sort_index()
    )
    counted = games.assign(won=games.winner.isin(["first", "odd"])).groupby(list(games)[:3])
    assert counted.won.sum().tolist() == first.wins.tolist() and first.unfinished.sum() > 0
    assert np.allclose(counted.rounds.mean(), first.mean_rounds)
    assert set(games.query("game == 'odd-even'").eval("first_total + second_total")) == {200}
    run = json.loads((folder / "run.json").read_text())
    assert (run["format_version"], run["complete"], run["seed"]) == (4, True, 3)


@needs_posix("a POSIX shell's quoting")
def test_the_stored_command_repeats_the_run(cli):
    tournament(
        "coins",
        {"a b": "hold-at:4", "c": "flips:2"},
        games=np.int64(50),
        faces={0: 1, 2: 5},
        out="one",
    )
    words = shlex.split(json.loads(Path("one/run.json").read_text())["command"])
    assert cli("", *words[1:], "--out", "two").status == 0
    assert csv_bytes("one") == csv_bytes("two")


def test_against_ranks_only_the_entrants():
    results = tournament(
        "coins", ["hold-at:10", "never-hold"], against="hold-at:8", exact=True, jobs=1
    )
    assert results.standings.strategy.tolist() == ["hold-at:10", "never-hold"]
    assert results.standings.score[0] == pytest.approx((0.7007925405 + 0.5610497268) / 2, abs=1e-9)
    assert len(results.matchups) == 8 and results.folder is None and not list(Path().iterdir())
    assert "hold-at:8" not in set(
        tournament("coins", against="hold-at:8", games=2, jobs=1).standings.strategy
    )


def test_exact_rows_have_no_counts_and_twins_tie_even_beside_simulated_ones(write, cli):
    write("dice.py", "import random\ndef hold():\n    return random.random() < 0.2\n")
    field = ["never-hold", "optimal", "hold-at:25", "hold-at:8", "dice.py"]
    results = tournament("coins", field, exact=True, games=2000, seed=1, jobs=1, out="run")
    assert "cover only the simulated" in cli("tournament --resume run").out
    assert "cover only the simulated" in report("run").read_text(encoding="utf-8")
    exact = results.matchups[results.matchups.method == "exact"]
    assert len(exact) == 24 and not exact[["games", "wins", "losses", "unfinished"]].any(axis=None)
    assert (exact.ci_low == exact.ci_high).all() and "dice.py" not in set(exact.strategy)
    assert results.standings.place[:3].tolist() == [1, 1, 1]
    assert results.standings.lead_is_clear[:3].tolist() == [False, False, True]
    assert results.notes == [
        "In coins, hold-at:25, never-hold and optimal behave identically, so they tie.",
        "In coins, perfect play never holds. `--target 50` is a harder game.",
    ]


def test_strategies_that_differ_only_where_they_never_go_are_twins(write):
    write("f.py", "def hold(score, pot):\n    return pot >= 8 or 0 < score < 8\n")
    write(
        "g.py",
        "def hold(score, opponent, pot):\n    return pot >= 8 or (score, opponent) == (8, 19)\n",
    )
    results = tournament("coins", ["f.py", "g.py", "hold-at:8"], exact=True, jobs=1)
    assert results.notes == ["In coins, f.py and hold-at:8 behave identically, so they tie."]


def test_an_exact_pairing_does_not_depend_on_its_batch():
    field = ["hold-at:3..9", "keep-pace", "random", "optimal"]
    tournament("coins", field, target=40, exact=True, jobs=1, out="all")
    tournament("coins", ["hold-at:5", "keep-pace"], target=40, exact=True, jobs=1, out="two")
    assert set(csv_bytes("two")["matchups.csv"].splitlines()) < set(
        csv_bytes("all")["matchups.csv"].splitlines()
    )


def test_the_default_limit_spares_slow_games_and_stops_endless_ones():
    slow = tournament(
        "pig", "never-hold", against="never-hold", target=150, games=400, seed=1, jobs=1
    )
    assert slow.standings.unfinished[0] == 0 and slow.matchups.mean_rounds[0] > 500
    endless = tournament("odd-even", ["proportional:0.05", "fixed"], games=2, jobs=1).standings
    assert endless.unfinished.tolist() == [2, 2] and endless.score.tolist() == [0.5, 0.5]


def test_a_default_field_leaves_out_what_cannot_play_the_rules():
    results = tournament("coins", target=500, games=2, max_rounds=5, jobs=1)
    assert len(results.standings) == 9 and "optimal is left out" in results.notes[0]


@pytest.mark.parametrize("wins", [0, 1, 37, 100])
def test_one_cells_interval_is_wilsons(wins):
    estimate = statistics.estimate([statistics.cell(wins / 100, 100, wins)])
    assert estimate[1:3] == pytest.approx(
        binomtest(wins, 100).proportion_ci(method="wilson"), abs=1e-12
    )


@pytest.mark.parametrize("chances", [(0.5, 0.6), (0.02, 0.98, 0.5), (0.999, 0.995), (0.001, 0.999)])
def test_intervals_over_several_opponents_cover_the_truth(chances):
    draws = np.random.default_rng(0).binomial(200, chances, (1500, len(chances)))
    estimates = [
        statistics.estimate([statistics.cell(w / 200, 200, w) for w in row])
        for row in draws.tolist()
    ]
    assert np.mean([e.low <= np.mean(chances) <= e.high for e in estimates]) > 0.935


def test_a_lead_between_equals_is_rarely_called_clear():
    field = {"a": "habit", "b": "habit"}  # Tables would be twins, and always tie.
    clear = [
        tournament("odd-even", field, money=20, games=400, seed=s, jobs=1).standings.lead_is_clear[
            0
        ]
        for s in range(100)
    ]
    assert 1 <= sum(clear) <= 10


def test_self_play_reports_the_games_that_it_plays():
    results = tournament(
        "coins", "hold-at:8", against="hold-at:8", games=101, per_game=True, jobs=1
    )
    assert results.standings.games[0] == results.matchups.games.sum() == 101
    assert results.games.game_number.tolist() == list(range(1, 102))


def test_moves_csv_tells_each_game_in_order():
    results = tournament(
        "pig", ["flips:3", "hold-at:20"], games=40, per_move=True, per_game=True, seed=1, jobs=1
    )
    moves, games = results.moves, results.games.set_index(["first_strategy", "game_number"])
    assert " ".join(moves) == (
        "game game_number first_strategy second_strategy round seat score opponent pot flips move "
        "strategy forecast change"
    )
    mover = moves.first_strategy.where(moves.seat == "first", moves.second_strategy)
    holds = np.where(mover == "flips:3", moves.flips >= 3, moves.pot >= 20)
    assert moves.move.tolist() == np.where(holds, "hold", "roll").tolist()
    by_game = moves.groupby(["first_strategy", "game_number"])["round"]
    assert by_game.is_monotonic_increasing.all() and (by_game.max() <= games.rounds).all()
    assert "luck differs" in results.notes[0]


@pytest.mark.parametrize("game", [None, "word-guess"])
def test_moves_csv_in_the_other_games(game):
    field = ["random", "frequency", "hold-at:8"] if game is None else ["frequency"]
    results = tournament(game, field, games=6, per_move=True, per_game=True, seed=1, jobs=1)
    bets, words = (results.moves.query(f"game == '{name}'") for name in ("odd-even", "word-guess"))
    rounds = results.games.groupby("game").rounds.sum()
    assert len(bets) / 2 + len(words) == rounds.get("odd-even", 0) + rounds.get("word-guess", 0) > 0


TEXTS = ["", "1", "01", "NA", "null", "True", "-1", "=a", "#N/A", 'a,"b"', " 2", "plain"]


class Spelling(TurnGame):
    players = 1

    def start(self):
        return TEXTS[0]

    def moves(self, position):
        return ["0"]

    def outcomes(self, position, move):
        return [(1, [*TEXTS, WIN][TEXTS.index(position) + 1])]


def test_text_in_the_moves_stays_text():
    moves = tournament(Spelling, {"007": "random"}, games=1, per_move=True, jobs=1).moves
    assert moves.position.tolist() == TEXTS and set(moves.move) == {"0"}
    assert set(moves.first_strategy) == {"007"} and moves["round"].sum() == 78
