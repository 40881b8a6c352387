"""`search` in Greedy Coins, which it sees as a `TurnGame`."""

from collections.abc import Iterator
from typing import Any

from numpy.typing import ArrayLike

from greedy_sim.core.scoring import Scoring
from greedy_sim.games.coins.rules import CoinsRules
from greedy_sim.games.coins.strategy import CoinsStrategy, CoinsView
from greedy_sim.kinds.calls import Caller
from greedy_sim.kinds.protocol import WIN, NextPlayer, TurnGame
from greedy_sim.kinds.turn.search import TreeSearch, checked_rollouts


class _Flips(TurnGame):
    """A position is the pot, and then the scores from the mover's on."""

    def __init__(self, rules: CoinsRules) -> None:
        self._rules, self.players = rules, rules.players

    def start(self) -> tuple[int, ...]:
        return 0, *self._rules.starting_scores

    def moves(self, position: tuple[int, ...]) -> list[bool]:
        return [False, True] if position[0] else [False]

    def outcomes(self, position: tuple[int, ...], holds: bool) -> Iterator[tuple[int, Any]]:
        pot, score, *others = position
        if holds:
            yield 1, NextPlayer((0, *others, score + pot))
            return
        if self._rules.wipe:
            yield self._rules.wipe, NextPlayer((0, *others, 0))
        for points, weight in self._rules.faces:
            if not points:
                yield weight, NextPlayer((0, *others, score))
            elif score + pot + points >= self._rules.target:
                yield weight, WIN
            else:
                yield weight, (pot + points, score, *others)


class Search(CoinsStrategy):
    """Looks ahead by playing ROLLOUTS random games for each move that it makes."""

    def __init__(self, rollouts: int | None = None) -> None:
        self.rollouts = checked_rollouts(rollouts)

    def prepare(self, rules: CoinsRules) -> None:
        length = 2 * rules.players * rules.target / float(rules.chances @ rules.points)
        self._tree = TreeSearch(Caller(_Flips(rules)), Scoring.WINS, length, self.rollouts)
        self.usual_games = self._tree.usual_games

    def hold(self, view: CoinsView) -> ArrayLike:
        seeds = (view.rng.random(len(view)) * 2**53).astype(int).tolist()
        rows = zip(view.pot.tolist(), view.score.tolist(), view.opponents.tolist(), strict=True)
        positions = ((pot, score, *others) for pot, score, others in rows)
        return [place == 1 for place in map(self._tree.best_place, positions, seeds)]
