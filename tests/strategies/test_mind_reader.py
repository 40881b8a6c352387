import numpy as np
import pytest

from greedy_sim import OddEvenStrategy, tournament
from greedy_sim.games.odd_even.replay import REPLAY
from greedy_sim.prediction.choices import Round
from greedy_sim.prediction.replay import PREDICTORS, credit, replay
from support import player

CLASSICS = ["frequency", "markov:1", "markov:2", "markov:3", "shannon", "seer", "aaronson", "ctw"]
LEAST = {
    "random": 0.75,
    "habit": 0.9,
    "fixed": 0.99,
    "fixed:10": 0.99,
    "cycle": 0.99,
    "optimal": 0.48,
}
LEAST |= dict.fromkeys(CLASSICS, 0.85) | dict.fromkeys(
    ["martingale", "paroli", "proportional"], 0.48
)


def share_won(opponent, games, **rules):
    row = tournament(
        "odd-even", "mind-reader", against=opponent, games=games, seed=1, jobs=1, **rules
    ).standings
    return row.wins[0] / games


@pytest.mark.parametrize("opponent", LEAST)
def test_games_won(opponent):
    assert share_won(opponent, 10_000 if opponent == "optimal" else 1_000) >= LEAST[opponent]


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


def people(seed, count, rounds):
    rng = np.random.default_rng(seed)
    columns = rng.integers(0, 10, (2, count, rounds)), rng.choice([-1, 1], (1, count, rounds))
    return [
        [Round(*one) for one in person]
        for person in np.concatenate(columns).transpose(1, 2, 0).tolist()
    ]


@pytest.mark.parametrize("spec", PREDICTORS)
def test_no_prediction_depends_on_its_own_round_or_later_ones(spec):
    one, other = people(1, 5, 40), people(2, 5, 40)
    spliced = [a[:25] + b[25:] for a, b in zip(one, other, strict=True)]
    before, after = (np.array(replay(player(REPLAY, spec, False), p, 0)) for p in (one, spliced))
    assert (before[:, :26] == after[:, :26]).all() and (before[:, 26:] != after[:, 26:]).any()


@pytest.mark.parametrize("spec", PREDICTORS)
def test_it_scores_a_half_on_a_fair_coin(spec):
    tosses = people(3, 400, 100)
    chances = replay(player(REPLAY, spec, False), tosses, 0)
    assert np.mean(
        [credit(*pair)[0] for pair in zip(tosses, chances, strict=True)]
    ) == pytest.approx(0.5, abs=0.008)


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
    (chances,) = replay(player(REPLAY, "ctw", False), [[Round(b) for b in [*bits, 0]]], 0)
    assert chances[-1] == pytest.approx(block([*bits, 1], []) / block(bits, []), abs=1e-5)
