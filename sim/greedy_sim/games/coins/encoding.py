"""Greedy Coins as numbers. Action 0 flips again, and 1 holds."""

import numpy as np

from greedy_sim.core.arrays import Array
from greedy_sim.core.encoding import Encoding
from greedy_sim.games.coins.rules import CoinsRules, verb
from greedy_sim.games.coins.strategy import CoinsView


class CoinsEncoding(Encoding):
    def __init__(self, rules: CoinsRules) -> None:
        more = [f"opponent_{number}" for number in range(2, rules.players)]
        most = rules.target if rules.ending == "first" else 2**31 - 1  # Play may pass the target.
        # When the round is played out, the seat says who has a turn left.
        seat = {"seat": (0, rules.players - 1)} if rules.ending == "round" else {}
        self.limit(**dict.fromkeys(["score", "opponent", *more, "pot"], (0, most)), **seat)
        self.actions = [verb(rules), "hold"]

    def observe(self, view: CoinsView) -> Array:
        return np.concatenate([view.score, view.opponents[0], view.pot, view.seat])[
            : len(self.facts)
        ]

    def move(self, view: CoinsView, action: int) -> Array:
        return np.array([bool(action)])
