"""What a game's dialogue is given when a person sits down to play."""

from __future__ import annotations

import os
from collections.abc import Sequence
from contextlib import ExitStack, closing
from typing import TYPE_CHECKING

import numpy as np

from greedy_sim.core.arrays import Array
from greedy_sim.core.game import Game
from greedy_sim.core.match import Question
from greedy_sim.core.player import Player, StartOver
from greedy_sim.errors import BadInput, StrategyError

if TYPE_CHECKING:
    from greedy_sim.entrants.loading import Loading
    from greedy_sim.specs.reading import Spec


class Computer:
    """A strategy in games that are played one at a time, and cannot be played again."""

    def __init__(self, sitting: Sitting, spec: Spec, rng: np.random.Generator) -> None:
        self._sitting, self.spec, self.rng = sitting, spec, rng
        self._players: dict[str, Player] = {}
        self._playing: Player | None = None

    def check(self, possible: Sequence[Game]) -> None:
        """A bare name has only to exist. A file or a parameter can be wrong in more ways."""
        from greedy_sim.specs.reading import WrongGame, entries

        for game in possible:
            try:
                found = entries(game, ("", self.spec))
            except WrongGame:
                if game is possible[-1]:
                    raise
                continue  # A policy may be for the side that the person has yet to leave it.
            if ":" in str(self.spec) or not found[0].strategy or len(found) > 1:
                self.player(game)
            return

    def player(self, game: Game) -> Player:
        """Loaded only when it is needed, so that the first prompt is quick."""
        if game.spelled_rules not in self._players:
            player = self._sitting.loading(game).player(self.spec)
            self._players[game.spelled_rules] = self._sitting.enter_context(closing(player))
        return self._players[game.spelled_rules]

    def new_game(self) -> None:
        self._playing = None

    def move(self, game: Game, question: Question) -> Array:
        if not self._playing:
            self._playing = self.player(game)
            self._playing.forget()
            self._playing.start(1, self.rng)
        try:
            answer = self._playing.ask(question.view)
        except StartOver:  # Its memory of the game has gone with its process.
            raise StrategyError("crashed or ended its process", self._playing.label) from None
        return game.asking.draw(answer, self.rng)


class Sitting(ExitStack):
    def __init__(
        self,
        game: Game,
        specs: Sequence[str],
        rng: np.random.Generator,
        adapter: str | os.PathLike[str] | None = None,
        coached: bool = False,
        listening: bool = False,
    ) -> None:
        super().__init__()
        self.game, self.specs, self.rng, self.coached = game, specs, rng, coached
        self._adapter, self._listening = adapter, listening

    def computers(self, count: int, possible: Sequence[Game] = ()) -> list[Computer]:
        """The opponents that were named, checked at once. One name fills every seat."""
        if len(self.specs) not in (0, 1, count):
            raise BadInput(
                f"This game has room for {count} --opponent, not {len(self.specs)}"
                + "; --players sets the number of seats" * ("players" in self.game.options)
                + "."
            )
        specs = (
            self.specs
            if len(self.specs) > 1
            else [*self.specs, self.game.usual_opponent][:1] * count
        )
        computers = [
            Computer(self, *pair) for pair in zip(specs, self.rng.spawn(count), strict=True)
        ]
        for computer in computers if self.specs else ():
            computer.check(possible or [self.game])
        return computers

    def loading(self, game: Game) -> Loading:
        from greedy_sim.entrants.adapters import load_adapter
        from greedy_sim.entrants.loading import Loading
        from greedy_sim.hosting.limits import Limits

        adapter = load_adapter(game, self._adapter, Limits())
        return Loading(game, adapter=adapter, tabulate=False, listening=self._listening)
