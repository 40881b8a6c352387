"""What a strategy for a race sees."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from greedy_sim.core.arrays import Array, Bools, Ints
from greedy_sim.core.asking import Fact
from greedy_sim.core.strategy import View
from greedy_sim.solvers.graph import objects


def _none() -> Ints:
    return np.zeros(0, np.int64)


@dataclass(frozen=True, eq=False)
class RaceView(View):
    """Games in which the player has a choice to make."""

    rules: Any
    score: Ints
    """The player's banked points."""
    opponent: Ints
    """The opponent's banked points; among several, the highest."""
    pot: Ints
    flips: Ints
    """The moves made so far in this turn."""
    opponents: Ints = field(default_factory=_none)
    """(game, opponent): the others' banked points, from the next to play."""
    seat: Ints = field(default_factory=_none)
    """The player's seat, from 0."""
    last_turn: Bools = field(default_factory=lambda: np.zeros(0, bool))
    """Whether somebody has banked the target already."""
    menu: Ints = field(default_factory=_none)
    """Twice the number of the turn's state, plus 1 if the pot would score nothing."""

    def __post_init__(self) -> None:
        """For a view that is written by hand, of a game for two."""
        opponent = np.asarray(self.opponent)
        usual = {"opponents": opponent[:, None], "seat": 0 * opponent, "menu": 0 * opponent}
        usual["last_turn"] = opponent >= self.rules.target
        vars(self).update({name: one for name, one in usual.items() if not vars(self)[name].size})
        super().__post_init__()

    @property
    def race(self) -> Any:
        return self.rules

    @property
    def node(self) -> Ints:
        return self.menu >> 1

    @property
    def moves(self) -> Array:
        return np.asarray(self.race.move_lists.take(self.menu))

    @cached_property
    def position(self) -> Array:
        others = map(tuple, self.opponents.tolist())
        rest = (one.tolist() for one in (self.pot, self.seat, self.node))
        return objects(list(map(self.race.position, self.score.tolist(), others, *rest)))


def score_facts(players: int) -> dict[str, Fact]:
    """Those that every race has. A table tells apart only the highest of several opponents."""
    return {
        "score": Fact("the points that you have banked"),
        "opponent": Fact("your opponent's banked points (among several, the highest)"),
        "pot": Fact("the points of this turn, which a bust would lose"),
        "opponents": Fact("every opponent's banked points, in turn order", None, players == 2),
        "last_turn": Fact("True if somebody has banked the target, and this is your last chance"),
        "seat": Fact("your place in the order of play, from 0"),
    }
