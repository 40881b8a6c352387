"""What every installed strategy must do. A new one is picked up without a line here."""

import copy
import dataclasses

import numpy as np
import pytest

from greedy_sim.core.strategy import Mover, rows_of
from greedy_sim.entries.listing import listed
from greedy_sim.games.registry import find_game
from support import load, play

SPECS = [
    (row["game"], row["spec"].replace(":N", ":2").replace("search:auto", "search:2"))
    for row in listed(None)
    if row["game"] in ("coins", "pig", "two-dice-pig", "odd-even", "word-guess")
]
ODD_RULES = {
    "coins": [{"target": 1}, {"target": 30, "faces": "0:5,7:1,40:1"}],
    "pig": [{"target": 30}],
    "two-dice-pig": [{"target": 30, "head_start": "0,5"}, {"target": 9, "faces": "wipe,2"}],
    "odd-even": [
        {"money": 6, "max_bet": 1},
        {"money": 9, "max_bet": 2},
        {"money": 300, "max_bet": 75},
    ],
    "word-guess": [{"lives": 1}, {"lives": 26}],
}
every_strategy = pytest.mark.parametrize(("game", "spec"), SPECS)


def seats(game, strategy, **rules):
    return [strategy] if game == "word-guess" else [strategy, load(game, "random", False, **rules)]


def small(game):
    return {"target": 30} if "pig" in game else {}


@every_strategy
def test_its_moves_are_legal_in_either_seat_under_unusual_rules(game, spec):
    for rules in ODD_RULES[game]:
        players = seats(game, load(game, spec, False, **rules), **rules)
        for order in players, players[::-1]:
            assert play(game, order, 30, max_rounds=300, **rules).tally.games == 30


@every_strategy
def test_it_carries_no_memory_from_one_batch_to_the_next(game, spec):
    used = load(game, spec, False, **small(game))
    fresh = copy.deepcopy(used)
    play(game, seats(game, used, **small(game)), 40, 300, seed=1, **small(game))
    again, first = (
        play(game, seats(game, s, **small(game)), 30, 300, **small(game)) for s in (used, fresh)
    )
    assert (again.totals == first.totals).all() and (again.rounds == first.rounds).all()


class Taped(Mover):
    """Records what a strategy is shown, with chance pinned so that rows can be compared."""

    def __init__(self, strategy, asking):
        self.strategy, self.asking, self.tape = strategy, asking, []

    def start(self, rules, games):
        self.rules = rules
        self.strategy.start(rules, games)

    def move(self, view):
        view = dataclasses.replace(view, rng=Pinned())
        answer = self.asking.ask(self.strategy, view)
        self.tape.append((view, answer))
        return answer


class Pinned:
    def random(self, shape, dtype=float):
        return np.full(shape, 0.4, dtype)

    def integers(self, high, size):
        return np.full(size, high // 3)


@every_strategy
def test_a_games_moves_depend_on_its_own_view_alone(game, spec):
    """Replayed alone, a game has no neighbours and no pending bet to learn from."""
    strategy = load(game, spec, False, **small(game))
    taped = Taped(copy.deepcopy(strategy), find_game(game).asking)
    play(game, seats(game, taped, **small(game))[::-1], 12, 60, **small(game))
    strategy.start(taped.rules, 1)
    for view, answer in taped.tape:
        (row,) = (view.games == 7).nonzero()
        if len(row):
            alone = dataclasses.replace(rows_of(view, row), games=np.zeros(1, int))
            moves = taped.asking.ask(strategy, alone)
            assert moves.tolist() == answer[row].tolist() or np.allclose(
                moves, answer[row], atol=1e-4
            )


def test_each_says_how_it_plays():
    assert all(len(row["description"].split()) >= 3 for row in listed(None))
