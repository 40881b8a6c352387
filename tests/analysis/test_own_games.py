"""`tune` and `balance` for a game in one file."""

import json

import pytest

from greedy_sim import analyse, balance, solve, tune

DASH = """
    from dataclasses import dataclass
    from typing import NamedTuple

    from greedy_sim import DRAW, LOSS, WIN, NextPlayer, TurnGame

    class Position(NamedTuple):
        scores: tuple

    def careful(scores, target, within=1):
        return "1-3" if target - scores[0] > within else "walk"

    @dataclass(frozen=True)
    class Dash(TurnGame):
        target: int = 4
        players: int = 2
        rain: float = 0.1
        skill: bool = False
        strategies = {"careful": careful}

        def __post_init__(self):
            if self.rain > 0.5:
                raise ValueError("too wet")

        def ranges_to_tune(self):
            return {"within": f"0..{self.target}"}

        def start(self):
            return Position((0,) * self.players)

        def moves(self, position):
            return ["walk", "1-3"]

        def outcomes(self, position, move):
            mine, *others = position.scores
            yield self.rain, DRAW if others else LOSS
            for score in [mine + 1] if move == "walk" else [mine + 3, 0]:
                after = WIN if score >= self.target else NextPlayer(Position((*others, score)))
                yield 1 if move == "walk" else 0.5, after
"""


@pytest.fixture(autouse=True)
def dash(write):
    write("dash.py", DASH)


@pytest.mark.parametrize("players", [1, 2])
def test_a_games_own_strategy_is_tuned_within_the_games_ranges(players):
    tuned = tune("dash.py", "careful", players=players, target=3)
    assert sorted(tuned.trials.within) == [0, 1, 2, 3]
    assert tuned.score == pytest.approx(
        analyse("dash.py", tuned.best, players=players, target=3).score
    )
    perfect = solve("dash.py", players=players, target=3).seat_scores
    assert tuned.cost == pytest.approx(sum(perfect) / players - tuned.score, abs=1e-9)


def test_moves_are_candidates_even_if_they_look_like_mistyped_ranges():
    tuned = tune("dash.py", "always", against="random", players=3, games=300, seed=1)
    assert set(tuned.trials.strategy) == {"always:walk", "always:1-3"}


def test_its_options_take_ranges_and_draws_are_shared(cli):
    ran = cli("balance dash.py --rain 0.1..0.7..0.3 --players 1..2 --skill --json")
    found = json.loads(ran.out)
    assert len(found["skipped"]) == 2 and "too wet" in found["skipped"][0]
    for row in found["rows"]:
        scores = solve("dash.py", rain=row["rain"], players=row["players"]).seat_scores
        assert row["first_seat_score"] == pytest.approx(scores[0]) and row["skill_value"] is True
    assert "players=2" in found["fairest"] and found["fairest_head_start"] is None


def test_a_solitaires_skill_compares_two_games_played_alone():
    [row] = balance("dash.py", players=1).itertuples()
    weak = analyse("dash.py", "random", players=1).score
    assert row.skill == pytest.approx(0.5 + (row.first_seat_score - weak) / 2)
