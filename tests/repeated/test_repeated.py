from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import greedy_sim
from greedy_sim import BadInput, RepeatedGame, RepeatedStrategy, analyse, solve, tournament

SETTINGS = [{}, {"noise": 0.05}, {"noise": 0.05, "stop_chance": 0.01}]
REFERENCE = {
    ("tit-for-tat", "tit-for-tat"): (600, 457.934211, 202.089243),
    ("win-stay", "tit-for-tat"): (600, 455.461108, 199.976932),
    ("generous", "always:D"): (132.666667, 159.601500, 68.769728),
    ("grim", "win-stay"): (600, 582.991160, 251.497543),
    ("tit-for-two-tats", "random"): (374.25, 381.825000, 164.954762),
}


def row_of(game, spec, against, **options):
    [row] = tournament(game, spec, against=against, seed=1, **options).standings.itertuples()
    return row


@pytest.mark.parametrize("setting", range(3))
@pytest.mark.parametrize("pair", REFERENCE)
def test_the_dilemma_gives_the_reference_values(pair, setting):
    mean, row = REFERENCE[pair][setting], row_of("dilemma", *pair, **SETTINGS[setting])
    assert abs(row.score - mean) < 2 * (row.ci_high - row.score) + 1e-6 < 0.03 * mean
    if pair[0] not in ("grim", "tit-for-two-tats"):
        row = row_of("dilemma", *pair, exact=True, **SETTINGS[setting])
        assert not row.games and row.score == pytest.approx(mean, abs=1e-6)


@dataclass(frozen=True)
class Inspection(RepeatedGame):
    """The seats have different moves, and the points are costs."""

    fine: float = 4
    rounds, aim = 6, "fewest"

    def moves(self, seat):
        return [["pay", "dodge"], [0, 1, 2]][seat]

    def payoffs(self, first, checks):
        return 2 if first == "pay" else self.fine * checks, checks + 3 * (
            first == "dodge" and not checks
        )


def late(round, their_last, moves):
    return moves[0] if their_last is None else {moves[round % 2]: 3, moves[-1]: 1, moves[0]: 2}


@pytest.mark.parametrize("rules", [{}, {"noise": 0.2, "stop_chance": 0.1}, {"stop_chance": 1}])
def test_exact_and_simulated_games_agree_and_so_does_the_general_solver(rules):
    exact, played = (
        tournament(Inspection, [late, "random"], exact=exact, games=40_000, seed=1, **rules)
        for exact in (True, False)
    )
    for column, within in ("score", 0.15), ("win_share", 0.015), ("mean_rounds", 0.05):
        assert np.allclose(exact.matchups[column], played.matchups[column], atol=within)
    assert np.allclose(exact.move_shares.share, played.move_shares.share, atol=0.01)
    result, best = (
        analyse(Inspection, late, against="random", **rules),
        solve(Inspection, against="random", **rules),
    )
    assert result.mistakes.given_away.sum() == pytest.approx(
        result.score - np.mean(best.seat_scores)
    )
    assert "no best response gains" in solve(Inspection, **rules).summary


def test_the_facts_are_what_came_out():
    def move(history, my_last, their_last, round, score, opponent, seat, moves, noise, temptation):
        pays = {"CC": 3, "CD": 0, "DC": 5, "DD": 1}
        assert (round, moves, noise, temptation) == (len(history) + 1, ("C", "D"), 0.3, 5)
        assert (my_last, their_last) == (history[-1] if history else (None, None))
        assert (score, opponent) == (
            sum(pays[a + b] for a, b in history),
            sum(pays[b + a] for a, b in history),
        )
        return "C"

    results = tournament("dilemma", [move, "always:D"], rounds=20, noise=0.3, games=200, seed=1)
    shares = results.move_shares.set_index(["strategy", "move"]).share
    assert [shares["move", "C"], shares["always:D", "C"]] == pytest.approx([0.7, 0.3], abs=0.03)


class Copy(RepeatedStrategy):
    def move(self, view):
        return np.where(view.round == 1, "C", view.their_last)


class Shout(RepeatedStrategy):
    def move(self, view):
        return np.where(view.their_last == "D", "Defect", "C")


def test_a_batch_class_gives_moves_and_is_tabulated():
    results = tournament("dilemma", [Copy, Shout, "tit-for-tat"], exact=True, noise=0.05)
    assert results.standings.score.tolist() == pytest.approx([457.934211] * 2)
    assert (
        "answered 'Defect' at seat=0 round=2 my_last='C' their_last='D'"
        in results.entrants.reason[1]
    )


def test_self_play_is_one_more_opponent():
    results = tournament(
        "dilemma", ["tit-for-tat", "always:D"], self_play=True, exact=True, out="run"
    )
    assert results.standings.set_index("strategy").score.to_dict() == {
        "tit-for-tat": 399.5,
        "always:D": 202,
    }
    shares = pd.read_csv("run/move_shares.csv").query("move == 'C' and strategy == 'tit-for-tat'")
    assert shares.set_index("opponent").share.to_dict() == {"always:D": 0.005, "tit-for-tat": 1}
    assert (
        "How often the row makes the move" in greedy_sim.report("run", anonymous=True).read_text()
    )
    assert Path("run/dilemma-moves.png").exists()
    assert (
        tournament("pig", "hold-at:9", self_play=True, exact=True, target=20).standings.score[0]
        == 0.5
    )
    with pytest.raises(BadInput, match="round robin"):
        tournament("dilemma", "grim", against="grim", self_play=True)


def game_with(moves="'ab'[:1], 'b'", payoffs="1, 0", top=""):
    return (
        f"import random\nfrom greedy_sim import RepeatedGame\nclass G(RepeatedGame):\n {top}\n"
        f" def moves(self, seat):\n  return {moves}\n"
        f" def payoffs(self, a, b):\n  return {payoffs}\n"
    )


@pytest.mark.parametrize(
    "code, options, cause",
    [
        (
            game_with(payoffs="1"),
            "",
            "returned 1 for the moves 'a' and 'a'; give a number for each",
        ),
        (game_with(payoffs="1, 2, 3"), "", "a number for each seat"),
        (game_with(payoffs="'3', 0"), "", "a number for each seat"),
        (game_with(payoffs="float('nan'), 0"), "", "a number for each seat"),
        (game_with(payoffs="10**400, 0"), "", "a number for each seat"),
        (game_with(payoffs="{}[a], 0"), "", "line 8: KeyError: 'a', at the moves 'a' and 'a'"),
        (game_with(payoffs="random.random(), 0"), "", "uses random numbers"),
        (game_with(moves="[]"), "", "gave no moves at seat 0"),
        (game_with(moves="range(101)"), "", "the limit is 100"),
        (game_with(top="noise = 2"), "", "--noise takes a chance from 0 to 1"),
        (game_with(), "--stop-chance -0.1", "--stop-chance takes a chance from 0 to 1"),
        (game_with(), "--rounds 1000001", "from 1 to 1,000,000"),
    ],
)
def test_bad_input_gets_its_cause(cli, write, code, options, cause):
    ran = cli(f"tournament {write('g.py', code)} {options}")
    assert ran.status == 2 and cause in ran.err


def test_a_game_too_large_for_tables_is_still_played(cli, write):
    write("g.py", game_with("range(20)", "a == b, a != b", "rounds = 30"))
    assert "Exact answers are not available" in cli("solve g.py --noise 0.1 --rounds 500").err
    ranked = tournament(
        "g.py", ["always:3", "frequency", "optimal"], games=20, noise=0.01, seed=1
    ).standings
    assert ranked.strategy[0] == "frequency"


def test_a_policy_and_the_rules_can_be_used_again(cli):
    cli("new game hunt.py --form repeated")
    assert "In rounds 1 to 3, play stag." in cli("solve hunt.py --rounds 3 --out best").out
    assert analyse("hunt.py", "best/policy.csv", rounds=3).score == 12
    assert solve(solve("hunt.py", rounds=3, stag=5).strategy.rules).seat_scores == (15, 15)
    assert solve(solve("dilemma", rounds=3).strategy.rules).rules.startswith("rounds=3 reward=3")


def test_an_agent_is_paid_round_by_round():
    env = greedy_sim.make_env("dilemma", "tit-for-tat", seat=1, rounds=3)
    assert env.reset(seed=1)[0].tolist() == [1, -1, -1, 1] and env.moves == ["C", "D"]
    steps = [env.step(action) for action in (1, 0, 0)]
    assert [step[1:3] for step in steps] == [(5, False), (0, False), (3, True)]


def test_a_person_faces_the_mind_reader_and_the_record_is_replayed(cli):
    out = cli("play rps --seed 1 --record mine.csv", typed="x\n" + "r\nPaper\ns\n" * 12 + "q\n").out
    assert (
        "Please type rock, paper or scissors." in out and "It had expected you to play paper" in out
    )
    assert "After 36 rounds you have -" in out
    table = greedy_sim.predict("mine.csv").set_index("strategy")
    assert (
        table.accuracy["mind-reader"]
        >= table.accuracy["markov:1"]
        > 0.85
        > 0.1
        > table.same_again.max()
    )
    assert "another game" in cli("play odd-even --record mine.csv").err


def test_the_coach_goes_by_the_best_reply(cli):
    out = cli("play dilemma --rounds 3 --coach", typed="c\nd\nc\nn\n").out
    assert "from 11.0000 to 8.0000" in out and "luck +0.0000, skill -3.0000" in out
    assert "--opponent with no memory" in cli("play dilemma --coach --opponent grim").err


@pytest.mark.parametrize(
    "opponent, least",
    [("always:rock", 290), ("frequency", 150), ("markov:2", 120), ("random", -25)],
)
def test_the_mind_reader_beats_the_other_forecasters(opponent, least):
    assert row_of("rps", "mind-reader", opponent, rounds=300, games=8).score > least


def test_the_mind_reader_plays_any_game_whose_games_may_end_early():
    rules = {"rounds": 60, "stop_chance": 0.01, "games": 40}
    mine, blind = (row_of(Inspection, spec, late, **rules) for spec in ("mind-reader", "random"))
    assert mine.score < blind.score


def test_predict_takes_labels_and_says_what_it_scored(write):
    rng = np.random.default_rng(1)
    steps = rng.choice(3, (20, 120), p=[0.15, 0.65, 0.2]).cumsum(axis=1) % 3
    choices = pd.DataFrame({"player": np.arange(20).repeat(120), "choice": steps.ravel()})
    table = greedy_sim.predict(choices, labels=True).set_index("strategy")
    assert table.accuracy["mind-reader"] >= table.accuracy["markov:1"] > 0.58
    assert table.same_again.max() == pytest.approx(0.15, abs=0.02)
    assert "odd or even" in greedy_sim.predict(choices, "frequency").attrs["notes"][0]
    table = greedy_sim.predict(write("a.csv", "choice\nx\ny\nx\nz\n"), lambda history: "x")
    assert (table.accuracy[0], table.commonest_so_far[0]) == pytest.approx((0.5, (1 / 3 + 0.5) / 4))
    with pytest.raises(BadInput, match="17 different labels"):
        greedy_sim.predict(pd.DataFrame({"choice": range(17)}), labels=True)


def test_predict_reads_games_of_one_round(write):
    text = (
        "player,game,round,choice\na,1,1,d\na,2,1,d\na,2,2,c\na,2,3,c\nb,1,1,c\nb,1,2,c\nb,2,1,d\n"
    )
    assert greedy_sim.predict(write("a.csv", text), "frequency").loc[
        0, ["people", "rounds"]
    ].tolist() == [2, 7]
    with pytest.raises(BadInput, match="round 1 repeats"):
        greedy_sim.predict(write("a.csv", text.replace("a,1,1", "a,2,1")))


def test_the_head_to_head_plot_of_a_game_for_points_shows_points():
    tournament("dilemma", ["grim", "always:D"], games=2, rounds=3, out="run")
    assert "mean points in its games with the column" in greedy_sim.report("run").read_text()


def test_check_tries_steady_opponents_and_doubts_an_entry_that_never_varies(write):
    def warned(body):
        entry = write("entry.py", f"def move(history):\n    return {body}\n")
        return greedy_sim.check("dilemma", entry, rounds=30, noise=0.1).warnings[0]

    assert "returned 'd' at seat=0 round=26" in warned(
        "'d' if history == [('C', 'C')] * 25 else 'C'"
    )
    assert "It played 'C' whatever" in warned("'D' if history and history[-1] == 'D' else 'C'")
    assert warned("history[-1][1] if history else 'C'") == ""


def test_with_self_play_a_population_grows_by_points():
    field = ["tit-for-tat", "always:D"]
    rated = greedy_sim.ratings(tournament("dilemma", field, self_play=True, exact=True))
    rated = rated.set_index("strategy")
    assert rated.evolved_share["tit-for-tat"] > 0.999 and rated.nash_weight["always:D"] > 0.999


def test_a_missing_return_is_suggested(write):
    entry = write("entry.py", "def move(their_last):\n    if their_last:\n        return 'D'\n")
    assert "lack a `return`" in greedy_sim.check("dilemma", entry, rounds=3).reason[0]
