import subprocess
import sys
from itertools import groupby
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from greedy_sim import OddEvenRules, OddEvenStrategy, OddEvenView, predict, tournament
from greedy_strategies import Aaronson, Ctw, Frequency, Markov, MindReader, Seer, Shannon

HERE = Path(__file__).parent
RULES = OddEvenRules()
PREDICTORS = [Frequency, Markov, Shannon, Seer, Aaronson, Ctw, MindReader]
CLASSICS = ["frequency", "shannon", "seer", "aaronson", "ctw"]
SYSTEMS = ["fixed", "fixed:10", "cycle", "martingale", "paroli", "proportional"]
LEAST = {"random": 0.77, "habit": 0.94, "optimal": 0.48} | dict.fromkeys(SYSTEMS, 0.99)
LEAST |= dict.fromkeys([*CLASSICS, *(f"markov:{order}" for order in range(1, 11))], 0.95)
RIVALS = dict.fromkeys(["Regression", "Perceptron", "Joint", "Suffix", "Ensemble"], 0.95)
RIVALS |= {"Disguised": 0.62, "Network": 0.9, "Copier": 0.9}


def share_won(opponent, games, **rules):
    row = tournament(
        "odd-even", "mind-reader", against=opponent, games=games, seed=2, jobs=1, **rules
    ).standings
    return row.wins[0] / games


@pytest.mark.parametrize("opponent", LEAST)
@pytest.mark.slow
def test_games_won(opponent):
    games = {"optimal": 6_000, "random": 2_000, "habit": 1_000}.get(opponent, 200)
    assert share_won(opponent, games) >= LEAST[opponent]


@pytest.mark.parametrize("rival", RIVALS)
@pytest.mark.slow
def test_it_beats_predictors_that_are_not_built_in(rival):
    assert share_won(f"{HERE / 'rivals.py'}:{rival}", 400) >= RIVALS[rival]


def test_it_tops_the_default_field():
    standings = tournament("odd-even", games=200, max_rounds=1000, seed=1, jobs=1).standings
    assert standings.strategy[0] == "mind-reader" and standings.lead_is_clear[0]


def test_it_beats_a_predictor_that_it_has_no_model_of():
    class TwoBack(OddEvenStrategy):
        def start(self, rules, games):
            self.before = np.zeros(games, int)

        def bet(self, view):
            expected, self.before[view.games] = self.before[view.games], view.their_last
            return 2 * view.rng.integers(1, 6, len(view)) - (expected + (view.side == "odd")) % 2

    assert share_won(TwoBack, 400) > 0.85


def test_it_plays_rules_too_large_to_solve():
    assert share_won("habit", 20, money=3000, max_bet=100) > 0.8


@pytest.mark.parametrize("max_bet", [1, 2, 3])
def test_it_plays_the_smallest_rules(max_bet):
    assert share_won("fixed", 20, money=20, max_bet=max_bet) >= 0.5


def test_it_does_not_import_pandas():
    code = (
        "import sys, greedy_sim, greedy_strategies;"
        "greedy_strategies.MindReader().prepare(greedy_sim.OddEvenRules());"
        "sys.exit('pandas' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


def view_of(games, rng, rounds, mine, theirs, money=None):
    """From Even's seat."""
    money = np.full(len(games), RULES.money) if money is None else money
    return OddEvenView(
        games=games,
        rng=rng,
        rules=RULES,
        side="even",
        money=money,
        opponent_money=RULES.total_money - money,
        rounds=rounds,
        my_last=mine,
        their_last=theirs,
        last_result=(1 - 2 * ((mine + theirs) % 2)) * (rounds > 0),
    )


def started(kind, games):
    strategy = kind()
    strategy.prepare(RULES)
    strategy.start(RULES, games)
    return strategy


def chances(kind, bets, lengths):
    """(round, game), from (round, us or them, game) bets. A game ends after its length."""
    strategy, rng = started(kind, len(lengths)), np.random.default_rng(0)
    given = np.zeros((len(bets), len(lengths)))
    for rounds in range(max(lengths)):
        games = np.flatnonzero(np.array(lengths) > rounds)
        last = bets[rounds - 1][:, games] * (rounds > 0)
        given[rounds, games] = strategy.predict(view_of(games, rng, rounds, *last))
    return given


def test_a_game_is_read_the_same_whichever_others_have_ended():
    bets = np.random.default_rng(1).integers(1, 11, (40, 2, 30))
    lengths = np.random.default_rng(2).integers(1, 41, 30)
    together, ending = chances(MindReader, bets, [40] * 30), chances(MindReader, bets, lengths)
    live = np.arange(40)[:, None] < lengths
    assert ending[live] == pytest.approx(together[live], abs=1e-5)


def test_its_opening_has_no_long_run_of_one_bet():
    reader, rng, games = started(MindReader, 200), np.random.default_rng(1), np.arange(200)
    mine = theirs = np.zeros(200, int)
    opening = []
    for rounds in range(20):
        mine = reader.bet(view_of(games, rng, rounds, mine, theirs))
        theirs = rng.integers(1, 11, 200)
        opening.append(mine)
    longest = [max(len(list(run)) for _, run in groupby(game)) for game in np.transpose(opening)]
    assert np.median(longest) <= 5 and max(longest) < 10


def test_it_bets_as_its_plain_twin_does(monkeypatch):
    monkeypatch.syspath_prepend(HERE.parents[1] / "experiments")
    monkeypatch.setattr("greedy_strategies.mind_reader.form.BOREDOM", 0)  # It draws at random.
    from benchmarks import plain_mind_reader

    reader, rival = started(MindReader, 5), started(Shannon, 5)
    twins = [(plain_mind_reader.MindReader(), []) for _ in range(5)]
    rng, games = np.random.default_rng(1), np.arange(5)
    mine = theirs = np.zeros(5, int)
    for rounds in range(60):
        money = rng.integers(35, 166, 5)  # Nearer an end, bets tie and rounding chooses.
        guess_odd = rng.random(5) < rival.predict(view_of(games, rng, rounds, theirs, mine))
        mine = reader.bet(view_of(games, rng, rounds, mine, theirs, money))
        theirs = 2 * rng.integers(3, 6, 5) - ~guess_odd  # Too large to be taken for `optimal`.
        for (twin, history), purse, *bets in zip(twins, money, mine, theirs, strict=True):
            assert twin.bet(False, int(purse), history) == bets[0]
            history.append(tuple(map(int, bets)))


def people(seed, count, rounds):
    rng, rows = np.random.default_rng(seed), count * rounds
    choice, faced = rng.integers(0, 10, (2, rows))
    columns = {"choice": choice, "opponent_choice": faced, "won": rng.integers(0, 2, rows)}
    return pd.DataFrame({"player": np.arange(rows) // rounds, **columns})


@pytest.mark.parametrize("kind", PREDICTORS)
@pytest.mark.slow
def test_it_scores_a_half_on_a_fair_coin(kind):
    """So a replay shows it nothing of the round that it is predicting."""
    assert predict(people(3, 400, 100), kind.name).accuracy[0] == pytest.approx(0.5, abs=0.008)


def test_ctw_is_the_ratio_of_block_probabilities():
    def block(bits, context):
        followers = [
            b
            for i, b in enumerate(bits)
            if i >= len(context) and bits[i - len(context) : i] == context
        ]
        own = np.prod([(followers[:i].count(b) + 0.5) / (i + 1) for i, b in enumerate(followers)])
        if len(context) == 6 or not followers:
            return own
        # The first follower of a context at the very start belongs to neither child.
        stray = 0.5 if bits[: len(context)] == context and len(bits) > len(context) else 1
        return (own + stray * block(bits, [0, *context]) * block(bits, [1, *context])) / 2

    bits = [1, 0, 0, 1, 0, 0, 1, 1, 0, 0, 1, 0, 0, 1, 0, 0, 1, 0]
    bets = 2 - np.array([*bits, 0])[:, None, None].repeat(2, axis=1)
    last = chances(Ctw, bets, [len(bets)])[-1, 0]
    assert last == pytest.approx(block([*bits, 1], []) / block(bits, []), abs=1e-5)
