from collections import Counter

import numpy as np
import pytest

from greedy_sim import CoinsRules, CoinsView, OddEvenRules, OddEvenView, tournament
from greedy_sim.core.seeds import generator
from greedy_sim.games.word_guess.word_list import BUILT_IN
from support import load


def bets(spec, opponent, games=1):
    """As Odd, against these bets, with money that never runs out."""
    strategy, rules, rng = load("odd-even", spec, False), OddEvenRules(), generator()
    strategy.start(rules, games)
    mine = theirs = result = np.zeros(games, int)
    made, money = [], np.full(games, 100)
    for rounds, bet in enumerate(opponent):
        view = OddEvenView(
            np.arange(games), rng, rules, "odd", money, money, rounds, mine, theirs, result
        )
        mine, theirs = np.broadcast_to(strategy.bet(view), games), np.full(games, bet)
        result = 2 * ((mine + theirs) % 2) - 1
        made.append(mine)
    return np.array(made).squeeze().tolist()


def test_the_bettors():
    assert bets("cycle", [1] * 12) == [*range(1, 11), 1, 2]
    assert bets("martingale", [1, 2, 2, 2, 2, 1, 2]) == [1, 2, 4, 8, 10, 10, 1]
    assert bets("paroli", [2, 1, 1, 2, 2, 2]) == [1, 2, 4, 1, 2, 1]
    assert bets("proportional:0.03", [1]) == 3


def test_learners_bet_more_as_they_grow_surer():
    sizes = bets("frequency", [3] * 30)[1:]
    assert (
        all(bet % 2 == 0 for bet in sizes) and sizes == sorted(sizes) and sizes[0] < sizes[-1] == 10
    )
    assert [bet % 2 for bet in bets("markov:2", [1, 1, 2] * 5)[-6:]] == [0, 0, 1] * 2


def test_habit_has_its_three_habits():
    first, second = np.array(bets("habit:odd=0.9,stay=0.5", [2, 2], games=40_000))
    won = first % 2 == 1
    assert won.mean() == pytest.approx(0.9, abs=0.01)
    assert (second % 2).mean() == pytest.approx(0.5 + 0.5 * 0.9, abs=0.01)
    assert second[won].mean() > second[~won].mean() + 3


def test_shannon_and_seer_learn_an_alternating_opponent():
    for spec in "shannon", "seer", "aaronson", "ctw":
        assert [bet % 2 for bet in bets(spec, [1, 2] * 60)[-6:]] == [0, 1] * 3


@pytest.mark.parametrize(("score", "pot"), [(0, 25), (29, 24), (55, 23), (80, 20)])
def test_scoring_turns_shares_what_is_still_needed(score, pot):
    scores, pots = np.full(2, score), np.array([pot - 1, pot])
    view = CoinsView(np.arange(2), generator(), CoinsRules(100), scores, scores, pots, pots // 4)
    assert load("pig", "scoring-turns:4", False).hold(view).tolist() == [False, True]


def plain_candidates(secret, words, lives):
    fitting, untried = (
        [w for w in words if len(w) == len(secret)],
        list("abcdefghijklmnopqrstuvwxyz"),
    )
    while lives and set(secret) & set(untried):
        counts = Counter(letter for word in fitting for letter in set(word))
        untried.remove(guess := max(untried, key=counts.__getitem__))
        lives -= guess not in secret
        fitting = [w for w in fitting if [c == guess for c in w] == [c == guess for c in secret]]
    return lives


def test_candidates_agrees_with_a_plain_loop_on_a_sample():
    games = tournament(
        "word-guess", "candidates", lives=3, games=120, seed=1, per_game=True, jobs=1
    ).games
    assert (3 - games.misses).tolist() == [
        plain_candidates(word, BUILT_IN, 3) for word in games.word
    ]


def test_looking_further_wins_more():
    words = [
        "".join(w)
        for w in np.random.default_rng(0).choice([*"aaaeeeiioobcdfghklmnprst"], (3000, 5))
    ]
    standings = tournament(
        "word-guess", ["candidates", "lookahead:1..2"], words=words, lives=4, jobs=1
    ).standings
    assert standings.strategy.tolist() == ["lookahead:2", "lookahead:1", "candidates"]
    assert standings.wins.is_unique


def test_entropy_prefers_the_letter_that_tells_most(cli, write):
    write("words.txt", "za\nzb\nzc\naz\nab\nzz\n".replace("zz", "zd"))
    first_guess = {
        spec: cli("check word-guess --words words.txt", spec).out.split("guesses ")[1][0]
        for spec in ("candidates", "entropy")
    }
    assert first_guess == {"candidates": "z", "entropy": "a"}
