"""More seats, head starts and wipes."""

import json
from pathlib import Path

import numpy as np
import pytest

from greedy_sim import CoinsRules, analyse, check, solve, tournament
from greedy_sim.games.coins.rules import read_faces
from reference import BY_SEAT, agrees
from support import load, play, within_sampling_error

TWO_SEATS = [row for row in BY_SEAT if len(row[2]) == 2]


@pytest.mark.parametrize(("game", "rules", "seats", "wins"), TWO_SEATS)
def test_exact_chances(game, rules, seats, wins):
    if seats == ["optimal"] * 2:
        found = solve(game, **rules).seat_scores
    else:
        first = analyse(game, seats[0], against=seats[1], **rules).first_seat_win
        found = first, analyse(game, seats[1], against=seats[0], **rules).seat_scores[1]
    assert all(map(agrees, found, wins))


@pytest.mark.parametrize("tabulate", [True, False], ids=["whole turns", "flip by flip"])
@pytest.mark.parametrize(("game", "rules", "seats", "wins"), BY_SEAT)
def test_simulated_chances(game, rules, seats, wins, tabulate):
    games = 200_000 if tabulate else 30_000
    tally = play(game, [load(game, s, tabulate, **rules) for s in seats], games, **rules).tally
    assert all(within_sampling_error(tally.wins(n), games, float(w)) for n, w in enumerate(wins))


def test_rules_mention_an_option_only_when_it_is_used():
    assert str(CoinsRules(head_start=(0, 0), players=2)) == "target=20 coins=3"
    rules = CoinsRules(9, *read_faces("2:4, Wipe:2, 0:2"), players=3, head_start=[0, 1, 2])
    assert str(rules) == "target=9 faces=0:1,wipe:1,2:2 players=3 head_start=0,1,2"
    assert (rules.faces, rules.wipe) == (((0, 1), (2, 2)), 1)


def test_opponent_is_the_leader_and_opponents_are_in_turn_order(write):
    write(
        "f.py",
        """
        def hold(score, opponent, opponents):
            assert opponent == max(opponents)
            assert [n // 100 for n in opponents] == [(score // 100 + n) % 3 for n in (1, 2)]
            return True
        """,
    )
    rules = {"players": 3, "head_start": "0,100,200", "target": 205}
    results = tournament("coins", "f.py", against="hold-at:1", games=30, jobs=1, **rules)
    assert set(results.entrants.status) == {"ok"}
    write("two.py", "def hold(opponents, pot):\n    return pot >= 8 + opponents[0] // 4\n")
    assert check("coins", "two.py").speed[0] == "tabulated"
    assert "asks for opponents" in check("coins", "two.py", players=3).speed[0]


def test_a_policy_keeps_to_its_rules(cli):
    rules = "two-dice-pig --target 20 --head-start 0,3"
    solved = json.loads(cli(f"solve {rules} --json --out best").out)
    entered = json.loads(cli(f"analyse {rules} best/policy.csv --json").out)
    assert entered["seat_scores"] == pytest.approx(solved["seat_scores"], abs=1e-12)
    assert entered["mistakes"] == [] and Path("best/policy.png").exists()
    ran = cli("tournament two-dice-pig --target 20 -s best/policy.csv -s random")
    assert ran.status == 2 and "is for the rules" in ran.err and not Path("results").exists()


def test_a_game_of_wipes_that_hardly_ever_ends():
    rules = {"faces": "0:1,wipe:5,1:1", "target": 25}
    exact = analyse("coins", "hold-at:1", against="hold-at:1", **rules)
    assert exact.unfinished_share == 0 and exact.mean_rounds == pytest.approx(
        1.4 * 6.0**25, rel=0.01
    )
    assert exact.score == pytest.approx(0.5, abs=1e-9)
    # Between bold players a run must come in one turn, so it is (6/7)**25 times as likely.
    bold = analyse("coins", "never-hold", against="hold-at:1", **rules)
    assert 0.01 < bold.score < 0.03 and bold.worst_case_score <= bold.score + 1e-9
    played = tournament("coins", "hold-at:1..2", games=50, max_rounds=500, jobs=1, **rules)
    assert (played.matchups.unfinished_share == 1).all()


def test_two_dice_are_both_shown_and_a_wipe_takes_the_score(cli):
    ran = cli("play two-dice-pig --flips 3+4,12,1+1 --coach --target 30", typed="\nh\n\n\n")
    assert "DICE : 3 4 Pot : 7 (R)oll Again" in ran.out and "better to roll" in ran.out
    assert "DICE : 1 2 Pot : 0 BUST" in ran.out and "the score of 7 is lost" in ran.out
    assert ran.out.count("SCORE You : 0 AI : 0") == 2


def test_a_person_plays_several_opponents(cli):
    ran = cli(
        "play pig --target 6 --opponent hold-at:2 --opponent random --flips 1,2,6",
        typed="\n\n\nn\n",
    )
    assert "Sorry, AI 2 won\nSCORE You : 0 AI 1 : 2 AI 2 : 6" in ran.out


def test_a_rule_given_twice_takes_the_last_and_warns(cli):
    ran = cli("solve coins --target 9 --target 5")
    assert "target=5" in ran.out and "--target is given 2 times" in ran.err


def test_rules_objects_and_the_start_of_a_turn():
    rules = CoinsRules(12, *read_faces("0,wipe,3:4"), head_start=(0, 2))
    results = tournament(rules, ["optimal", "random"], exact=True, jobs=1)
    solution = solve(rules)
    assert set(results.standings.rules) == {solution.rules}
    opening = solution.move_values(score=0, opponent=2, pot=0)
    assert opening == {"flip": pytest.approx(solution.first_seat_win)}
    assert np.isclose(sum(solution.seat_scores), 1)
