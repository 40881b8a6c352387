"""A trusted strategy as a player: a built-in, a package's class or a table, run in this process."""

import copy
from collections.abc import Collection

import numpy as np

from greedy_sim.core.arrays import Array
from greedy_sim.core.code.memory import Memory
from greedy_sim.core.game import Game
from greedy_sim.core.player import Player
from greedy_sim.core.strategy import Strategy, Table, View
from greedy_sim.errors import StrategyError, explain

_OUR_PACKAGES = ("greedy_sim", "greedy_strategies")


class Local(Player):
    def __init__(self, label: str, game: Game, strategy: Strategy) -> None:
        """`strategy` is already prepared."""
        self.label, self._game, self._rules = label, game, game.rules
        self.table = strategy if isinstance(strategy, Table) else None
        self._original = self._strategy = strategy
        self._memory: Memory | None = None
        self._failed = False
        self.usual_games = getattr(strategy, "usual_games", None)

    def forget(self) -> None:
        """Even if its `start` is careless."""
        self._strategy = self.table or copy.deepcopy(self._original, {id(self._rules): self._rules})

    def start(self, games: int, rng: np.random.Generator) -> None:
        self._memory = None
        try:
            self._strategy.start(self._rules, games)
        except (Exception, SystemExit) as error:
            raise StrategyError(explain(error, "the start of a game"), self.label) from error

    def ask(self, view: View) -> Array:
        return self._ask(view, None)

    def ask_about(self, positions: View, facts: Collection[str]) -> Array:
        if not self._memory:
            tables = [part for part in vars(self._strategy).values() if isinstance(part, Table)]
            own = {type(self._strategy).__module__}
            self._memory = Memory(self._strategy, own.__contains__, [self._rules, *tables])
        return self._ask(positions, facts)

    def _ask(self, view: View, only: Collection[str] | None) -> Array:
        try:
            return self._game.asking.ask(self._strategy, view, only)
        except StrategyError as error:
            self._failed = True
            raise StrategyError(error.reason, self.label) from error

    def may_have_drawn_luck(self) -> bool:
        """A plug-in's class may have a generator of its own."""
        return type(self._strategy).__module__.partition(".")[0] not in _OUR_PACKAGES

    def why_not_stationary(self) -> str:
        return self._memory.sign_of_change() if self._memory else ""

    def sign_of_memory(self) -> str:
        return self.why_not_stationary() if self._failed else ""

    def close(self) -> None:
        self._strategy, self._memory = self._original, None
