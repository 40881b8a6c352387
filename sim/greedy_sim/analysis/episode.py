"""One game of an environment. A match cannot be copied, so this keeps enough to play it again."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from greedy_sim.core.arrays import Array
from greedy_sim.core.game import Game
from greedy_sim.core.match import Conditions, Seat
from greedy_sim.core.player import Player

Luck = Mapping[str, Any]
"""The state of a generator."""


class Script(NamedTuple):
    seat: int
    rng: np.random.Generator
    """The one that the game draws from, as it is now."""
    first_luck: Luck
    moves: list[tuple[Luck, Array]]
    """Each that was asked for, with the luck as it was made."""


class Episode:
    def __init__(
        self, game: Game, opponents: Sequence[Player], seat: int, rng: np.random.Generator
    ) -> None:
        self._asking, self.seat, self._rng = game.asking, seat, rng
        self.script, seats = Script(seat, rng, rng.bit_generator.state, []), range(len(game.seats))
        self._players = dict(zip((n for n in seats if n != seat), opponents, strict=True))
        for player in opponents:
            player.forget()
            player.start(1, rng)
        tables = {number: player.table for number, player in self._players.items()}
        deal = next(game.deals(1, 1, int(rng.integers(2**62))))
        conditions = Conditions(game.default_max_rounds(), is_our_limit=True)
        self.match = game.start(deal, [Seat(rng, tables.get(n)) for n in seats], rng, conditions)

    @classmethod
    def replayed(cls, game: Game, opponents: Sequence[Player], script: Script) -> "Episode":
        """The opponents are asked again, for their memories, but must make the same moves."""
        bits, now = script.rng.bit_generator, script.rng.bit_generator.state
        bits.state = script.first_luck
        episode = cls(game, opponents, script.seat, script.rng)
        for luck, move in script.moves:
            episode._answer()
            bits.state = luck
            episode.move(move)
        bits.state = now
        return episode

    def move(self, move: Array) -> None:
        self.script.moves.append((self._rng.bit_generator.state, move))
        self.match.step(move)

    def let_others_move(self) -> None:
        while (move := self._answer()) is not None:
            self.move(move)

    def _answer(self) -> Array | None:
        """None unless an opponent is to move."""
        if not (question := self.match.question) or question.seat == self.seat:
            return None
        return self._asking.draw(self._players[question.seat].ask(question.view), self._rng)

    def follow(self, rng: np.random.Generator) -> None:
        """Take the luck from here on from this generator."""
        if rng is not self._rng:
            bits: Any = self._rng.bit_generator
            bits.state = type(bits)(rng.integers(2**62)).state
