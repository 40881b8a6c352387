"""`search` in Greedy Coins, which it sees as a `RaceGame`."""

from typing import Any

from numpy.typing import ArrayLike

from greedy_sim.core.scoring import Scoring
from greedy_sim.games.coins.rules import CoinsRules
from greedy_sim.games.coins.strategy import CoinsStrategy, CoinsView
from greedy_sim.kinds.calls import Caller
from greedy_sim.kinds.protocol import BANK, BUST, WIPE, Gain, RaceGame
from greedy_sim.kinds.race.options import OPTIONS
from greedy_sim.kinds.race.rules import Race
from greedy_sim.kinds.turn.search import TreeSearch, checked_rollouts


class _Flips(RaceGame):
    def __init__(self, rules: CoinsRules) -> None:
        self._rules = rules
        vars(self).update({name: getattr(rules, name) for name in OPTIONS})

    def start(self) -> int:
        return 0

    def moves(self, turn: int) -> list[bool]:
        return [False, True]

    def outcomes(self, turn: int, holds: bool) -> list[tuple[int, Any]]:
        faces = [(n, Gain(points, 0) if points else BUST) for points, n in self._rules.faces]
        return [(1, BANK)] if holds else [(self._rules.wipe, WIPE), *faces]


class Search(CoinsStrategy):
    """Looks ahead by playing ROLLOUTS random games for each move that it makes."""

    def __init__(self, rollouts: int | None = None) -> None:
        self.rollouts = checked_rollouts(rollouts)

    def prepare(self, rules: CoinsRules) -> None:
        length = 2 * rules.players * rules.target / float(rules.chances @ rules.points)
        self._race = Race(_Flips(rules))
        self._tree = TreeSearch(Caller(self._race), Scoring.WINS, length, self.rollouts)
        self.usual_games = self._tree.usual_games

    def hold(self, view: CoinsView) -> ArrayLike:
        seeds = (view.rng.random(len(view)) * 2**53).astype(int).tolist()
        facts = view.score, view.opponents, view.pot, view.seat
        rows = zip(*(one.tolist() for one in facts), strict=True)
        positions = (self._race.position(a, tuple(b), pot, seat, 0) for a, b, pot, seat in rows)
        return [place == 1 for place in map(self._tree.best_place, positions, seeds)]
