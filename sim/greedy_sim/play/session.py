"""What every dialogue shares: the computer's players, and the loop that steps a game."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, closing
from typing import TYPE_CHECKING, Any

import numpy as np

from greedy_sim.core.arrays import Array
from greedy_sim.core.asking import drawn
from greedy_sim.core.game import Game
from greedy_sim.core.match import Event, Match, Question
from greedy_sim.core.player import Player, StartOver
from greedy_sim.errors import BadInput, StrategyError

if TYPE_CHECKING:
    from greedy_sim.entries.loading import Loading
    from greedy_sim.entries.specs import Spec


class Computer:
    """A strategy in games that are played one at a time, and cannot be played again."""

    def __init__(self, session: Session, spec: Spec | None, rng: np.random.Generator) -> None:
        self._session, self._spec, self.rng = session, spec, rng
        self._players: dict[str, Player] = {}
        self._playing: Player | None = None
        self.last_view: Any = None

    @property
    def spec(self) -> Spec:
        """The game's usual opponent may take work to choose, so that waits until it is needed."""
        return self._session.game.strategies.opponent() if self._spec is None else self._spec

    def check(self, possible: Sequence[Game]) -> None:
        """A bare name has only to exist. A file or a parameter can be wrong in more ways."""
        from greedy_sim.entries.specs import WrongGame, entries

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
        if game.about.rules not in self._players:
            player = self._session.loading(game).player(self.spec)
            self._players[game.about.rules] = self._session.enter_context(closing(player))
        return self._players[game.about.rules]

    def new_game(self) -> None:
        self._playing = None

    def move(self, game: Game, question: Question) -> Array:
        if not self._playing:
            self._playing = self.player(game)
            self._playing.forget()
            self._playing.start(1, self.rng)
        self.last_view = question.view
        try:
            answer = self._playing.ask(question.view)
        except StartOver:  # Its memory of the game has gone with its process.
            raise StrategyError("crashed or ended its process", self._playing.label) from None
        return drawn(answer, self.rng)


class Session(ExitStack):
    """The game, the opponents and the luck of one run of `play`, however many games it has."""

    def __init__(
        self,
        game: Game,
        specs: Sequence[str],
        rng: np.random.Generator,
        adapter: str | os.PathLike[str] | None = None,
        coached: bool = False,
        listening: bool = False,
        stationary: bool | None = None,
    ) -> None:
        super().__init__()
        self.game, self.specs, self.rng, self.coached = game, specs, rng, coached
        self._adapter, self._listening = adapter, listening
        self._stationary = bool(stationary)

    def computers(self, count: int, possible: Sequence[Game] = ()) -> list[Computer]:
        """The opponents that were named, checked at once. One name fills every seat."""
        if len(self.specs) not in (0, 1, count):
            advice = (
                "; --players sets the number of seats"
                if "players" in self.game.about.options
                else ""
            )
            raise BadInput(
                f"This game has room for {count} --opponent, not {len(self.specs)}{advice}."
            )
        specs: list[str | None] = [*self.specs] or [None]
        if len(specs) == 1:
            specs *= count
        computers = [
            Computer(self, *pair) for pair in zip(specs, self.rng.spawn(count), strict=True)
        ]
        for computer in computers if self.specs else ():
            computer.check(possible or [self.game])
        return computers

    def loading(self, game: Game) -> Loading:
        from greedy_sim.entries.options import EntryOptions

        options = EntryOptions(adapter=self._adapter, stationary=self._stationary)
        return options.loading(game, tabulate=False, listening=self._listening)


def events_of(
    game: Game,
    match: Match,
    computers: Mapping[int, Computer],
    ask: Callable[[Question], Any] = lambda _: None,
) -> Iterator[Event]:
    """Step one game to its end. `computers` are by seat, and any other seat is a person's.

    `ask` gives the person's move, or None if they quit.
    """
    for computer in computers.values():
        computer.new_game()
    yield from match.news()
    while question := match.question:
        if question.seat in computers:
            match.step(computers[question.seat].move(game, question))
        elif (move := ask(question)) is not None:
            match.step(np.array([move]))
        else:
            return
        yield from match.news()
