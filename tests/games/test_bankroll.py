from fractions import Fraction
from functools import cache

import numpy as np
import pandas as pd
import pytest

import greedy_sim
from greedy_sim import BadInput, BankrollRules, BankrollStrategy, analyse, solve, tournament
from greedy_sim.core.lottery import happens
from greedy_sim.core.seeds import generator

SMALL = {"money": 4, "goal": 13, "rounds": 6}


def exact(spec, **rules):
    [row] = tournament("bankroll", spec, exact=True, **rules).standings.itertuples()
    assert not row.games
    return row.score


def fifth(money):
    return max(1, money // 5)


def test_exact_means_are_the_reference_values():
    assert exact("fixed:5") == pytest.approx(211.724130, abs=1e-6)
    assert exact(fifth) == pytest.approx(236.186125, abs=1e-6)
    assert exact("optimal") == pytest.approx(246.208049, abs=1e-6)
    assert solve("bankroll").seat_scores == pytest.approx([246.208049], abs=1e-6)
    for chance in "18/38", Fraction(18, 38), 18 / 38:
        assert exact("bold", money=20, goal=100, chance=chance) == pytest.approx(
            17.297355, abs=1e-6
        )


@pytest.mark.parametrize("spec, mean", [("fixed:5", 211.724130), ("martingale", 127.152435)])
def test_simulated_means_are_too(spec, mean):
    [row] = tournament("bankroll", spec, games=50_000, seed=2).standings.itertuples()
    assert row.ci_low < mean < row.ci_high < mean + 2


@pytest.mark.parametrize("chance", [0, 0.3, 0.5, 0.7, 1])
@pytest.mark.parametrize("more", [{}, {"payout": 3}, {"max_bet": 2}, {"payout": 35}])
def test_the_solver_agrees_with_plain_recursion(chance, more):
    rules = BankrollRules(chance=chance, **SMALL, **more)

    @cache
    def best(money, left):
        if not left or not 0 < money < rules.goal:
            return min(money, rules.goal)
        return max(
            chance * best(money + rules.payout * stake, left - 1)
            + (1 - chance) * best(money - stake, left - 1)
            for stake in range(min(money, rules.max_bet or money) + 1)
        )

    solution = solve(rules)
    for row in solution.policy.itertuples():
        assert row.mean_points == pytest.approx(best(row.money, row.rounds_left))
    assert analyse(rules, solution.strategy).score == pytest.approx(best(4, 6))
    assert solution.lengths.chance.sum() == pytest.approx(1)
    assert solution.lengths.prod(axis=1).sum() == pytest.approx(solution.mean_rounds)


def test_mistakes_add_up_to_the_shortfall():
    result = analyse("bankroll", "fixed:5")
    assert result.mistakes.given_away.sum() == pytest.approx(246.208049 - 211.724130, abs=1e-4)


def stakes_of(spec, **rules):
    moves = tournament("bankroll", spec, games=30, per_move=True, seed=1, **rules).moves
    by_game = moves.groupby("game_number")
    return moves.assign(last=by_game.move.shift(), won=by_game.change.shift() > 0).dropna(
        subset="last"
    )


def test_the_systems_bet_as_they_say():
    rules = {"money": 500, "goal": 5000, "rounds": 12, "max_bet": 6}
    log = stakes_of("martingale", **rules)
    assert (log.move == np.where(log.won, 1, np.minimum(2 * log["last"], 6))).all()
    log = stakes_of("dalembert", **rules)
    assert (log.move == (log["last"] + 1 - 2 * log.won).clip(1, 6)).all()
    assert set(stakes_of("paroli", **rules).move) == {1, 2, 4}
    assert exact("kelly") == exact("proportional:0.2")
    assert exact("kelly", chance=0.5, payout=2) == exact("proportional:1/4", chance=0.5, payout=2)
    assert exact("kelly", chance="18/38") == exact("kelly", chance="1/3", payout=2) == 25


def test_a_stake_is_cut_to_the_money_and_the_limit_and_money_stops_at_the_goal():
    log = stakes_of(lambda: 10**30, money=20, goal=31, max_bet=7)
    assert (log.move == log.money.clip(upper=7)).all() and (log.money + log.change).max() == 31


def test_history_and_the_rules_are_facts():
    def bet(history, money, rounds_left, rounds, chance, goal, max_bet, moves):
        assert (rounds, chance, goal, max_bet, moves[-1]) == (6, 0.6, 13, None, money)
        assert len(history) == 6 - rounds_left
        assert money == 4 + sum(stake if won else -stake for stake, won in history)
        return len(history) % 3

    assert list(tournament("bankroll", bet, games=50, **SMALL).entrants.status) == ["ok"]


class Negative(BankrollStrategy):
    def bet(self, view):
        return view.money - 5


@pytest.mark.parametrize("strategy", [Negative, lambda money: money / 3, lambda: "all"])
def test_a_wrong_stake_is_named_with_its_position(strategy):
    [row] = greedy_sim.check("bankroll", strategy, **SMALL).itertuples()
    assert "money=1 rounds_left=6" in row.reason and "stake" in row.reason


def test_a_mix_of_stakes_is_played():
    def move(money):
        return {0: 1, 2: 1}

    [row] = tournament(
        "bankroll", move, games=2000, rounds=1, chance=1, seed=1
    ).standings.itertuples()
    assert row.score == pytest.approx(26, abs=0.1)


@pytest.mark.parametrize(
    "line, cause",
    [
        ("tournament bankroll --chance 1.5", "a chance from 0 to 1"),
        ("tournament bankroll --chance 1/0", "such as 0.6 or 18/38"),
        ("tournament bankroll --money 250", "from 1 to 249"),
        ("tournament bankroll --rounds 0", "--rounds must be"),
        ("solve bankroll --goal 20000", "too large to solve"),
        ("solve bankroll --goal 1000000", "Exact answers go up to"),
    ],
)
def test_bad_rules_are_refused_with_the_cause(cli, line, cause):
    ran = cli(line)
    assert ran.status == 2 and cause in ran.err


def test_large_rules_are_still_played_and_tuned():
    rules = {"goal": 20_000, "rounds": 3, "seed": 1}
    assert "optimal" not in set(tournament("bankroll", games=10, **rules).standings.strategy)
    assert greedy_sim.tune("bankroll", "fixed:1..3", **rules).best == "fixed:3"


def test_a_policy_is_written_and_entered_again(cli):
    rules = "--money 4 --goal 13 --rounds 6 --chance 2/3"
    assert "chance=2/3" in cli(f"solve bankroll {rules} --out best").out
    assert "gives nothing away" in cli(f"analyse bankroll best/policy.csv {rules}").out
    policy = pd.read_csv("best/policy.csv")
    with pytest.raises(BadInput, match="money=1 rounds_left=1 bet=2 cannot happen"):
        analyse("bankroll", policy.assign(bet=2), chance="2/3", **SMALL)


def test_tune_finds_a_share_below_kellys_for_a_capped_game():
    tuning = greedy_sim.tune("bankroll", "proportional")
    assert 0.08 < float(tuning.best.partition(":")[2]) < 0.2 and tuning.cost < 6


def test_an_agents_rewards_add_up_to_its_money():
    env = greedy_sim.make_env("bankroll", **SMALL)
    for seed in range(10):
        (seen, info), paid, is_over = env.reset(seed=seed), 0, False
        assert seen.tolist() == [4, 6] and info["action_mask"].nonzero()[0].tolist() == [*range(5)]
        while not is_over:
            seen, reward, is_over, *_ = env.step(min(3, int(seen[0])))
            paid += reward
        assert paid == seen[0]


def test_a_person_plays_with_the_coach(cli):
    ran = cli(
        "play bankroll --chance 1 --money 4 --goal 9 --rounds 2 --coach", typed="5\n$0\n4\nn\n"
    )
    assert "A stake is a whole number from 0 to 4." in ran.out
    assert "better to stake 1; that cost you 1.0000 points" in ran.out
    assert "You end with 8 after 2 rounds." in ran.out and "skill -1.0000" in ran.out


@pytest.mark.parametrize("chance", [0, 0.001, 0.6, 255.5 / 256, 1])
def test_a_chance_is_kept_to(chance):
    spread = 4 * np.sqrt(chance * (1 - chance) / 2e6)
    assert happens(chance, 2_000_000, generator(1)).mean() == pytest.approx(chance, abs=spread)


def test_a_person_is_told_why_a_win_was_cut(cli):
    ran = cli("play bankroll --chance 1 --money 4 --goal 6", typed="4\nn\n")
    assert "You win 2, as nobody may have more than 6." in ran.out
