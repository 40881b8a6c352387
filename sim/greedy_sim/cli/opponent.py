"""The computer's side of a game with a person."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from greedy_sim.games.game import Game
from greedy_sim.games.strategy import Player


class Opponent:
    """Checked at once, but prepared only when it is needed, so that the first prompt is quick."""

    def __init__(self, game: Game[Any], spec: str, rng: np.random.Generator) -> None:
        self._game, self._spec, self._rng = game, spec, rng
        self._player: Player | None = None
        self._rules: Any = None

    def check(self, possible_rules: Sequence[Any]) -> None:
        """A bare name has only to exist. A file or a parameter can be wrong in more ways."""
        from greedy_sim.entrants.specs import WrongGame, entries

        for rules in possible_rules:
            try:
                found = entries(self._game, rules, ("", self._spec))
            except WrongGame:
                if rules is possible_rules[-1]:
                    raise
                continue  # A policy may be for the side that the person has yet to leave it.
            if ":" in self._spec or not found[0].strategy or len(found) > 1:
                self.player(rules)
            return

    def player(self, rules: Any) -> Player:
        if not self._player or rules != self._rules:
            from greedy_sim.entrants.loading import Loading

            self.close()
            entrant = Loading(self._game, rules, tabulate=False).one(self._spec)
            assert entrant.strategy
            self._player, self._rules = Player(entrant.label, entrant.strategy, self._rng), rules
        return self._player

    def close(self) -> None:
        if self._player:
            self._player.strategy._close()
