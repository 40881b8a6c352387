"""A batch of games in play, which anyone can step: a tournament, a person, a log or an agent."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple, Protocol, TypeAlias

import numpy as np

from greedy_sim.core.arrays import Array, Ints
from greedy_sim.core.ledger import Ledger
from greedy_sim.core.scoreboard import Scoreboard

MOST_ROUNDS = 100_000_000


@dataclass(frozen=True)
class Deal:
    """Some games, with the secrets that they are played for, if the game has any."""

    games: int
    secrets: tuple[str, ...] = ()

    def split(self, most: int) -> Iterator["Deal"]:
        for start in range(0, self.games, most):
            yield Deal(min(most, self.games - start), self.secrets[start : start + most])


class Seat(NamedTuple):
    rng: np.random.Generator
    """For the seat's views. The dice have another."""
    table: Any = None
    """If there is one, the engine plays the seat from it, by whole turns, and never asks."""


@dataclass(frozen=True)
class Conditions:
    """How a batch is played, whoever plays it."""

    max_rounds: int = MOST_ROUNDS
    is_our_limit: bool = False
    """Whether the limit is the default, and not one that the user gave. A default does not stop a
    game that must end, and stops an endless one early. Games that it stops leave no mean points."""
    per_game: bool = False
    narrated: bool = False
    """Whether `Match.news` tells what happens, in a batch of one game."""
    ledger: Callable[[int, int], Ledger] | None = field(default=None, repr=False)
    """Makes one for so many games and seats, if their amounts are to be followed."""


class Event(Protocol):
    def told(self, names: Sequence[str]) -> str:
        """A line for a spectator, given the name of each seat's player."""


class Question(NamedTuple):
    seat: int
    view: Any
    round: int | Array
    """From 1: of all the rows, or of each."""


Steps: TypeAlias = Generator[Question, Array, None]


class Match(ABC):
    """While there is a `question`, give `step` the place of that seat's move in each row."""

    def __init__(self, deal: Deal, seats: Sequence[Seat], conditions: Conditions) -> None:
        self.deal, self.seats, self.conditions = deal, seats, conditions
        self.board = Scoreboard(deal.games, len(seats), conditions.per_game)
        self.board.ledger = conditions.ledger and conditions.ledger(deal.games, len(seats))
        self.events: list[Event] = []
        self._steps = self.steps()
        self.question = next(self._steps, None)  # Plays on to the first question, or to the end.

    @abstractmethod
    def steps(self) -> Steps:
        """The game loop. It yields each question, and is sent the moves."""

    def _enter(self, games: Ints, rounds: int | Ints, amounts: Iterable[Array]) -> None:
        """Each seat's, for any ledger."""
        for seat, own in enumerate(amounts) if self.board.ledger else ():
            self.board.ledger.enter(seat, games, rounds, own)

    def step(self, moves: Array) -> None:
        try:
            self.question = self._steps.send(moves)
        except StopIteration:
            self.question = None

    def last_view(self, seat: int) -> Any:
        """How a batch of one game has ended, as the seat sees it; None if there is no such view."""
        return None

    def news(self) -> list[Event]:
        """What has happened since this was last called."""
        events, self.events = self.events, []
        return events
