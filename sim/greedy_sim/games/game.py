"""What tournaments and entrants need to know about a game. A new game implements `Game`."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, Generic, TypeVar

import numpy as np

from greedy_sim.errors import NotStationary, whole_number
from greedy_sim.games.arrays import Array
from greedy_sim.games.scoreboard import Scoreboard
from greedy_sim.games.strategy import Player, Strategy

MOST_GAMES = 10_000_000_000
MOST_ROUNDS = 100_000_000

Rules = TypeVar("Rules")


class Table(Strategy):
    """A stationary strategy, written out for every position."""

    rules: Any

    @abstractmethod
    def behaviour(self) -> str:
        """A digest that two tables share when no game could tell them apart."""


@dataclass(frozen=True)
class Deal:
    """One batch of games, with the secrets that they are played for, if the game has any."""

    games: int
    secrets: tuple[str, ...] = ()


@dataclass(frozen=True)
class ListFile:
    name: str
    text: str


@dataclass(frozen=True)
class PlainFunction:
    """A function that a user may write instead of a class."""

    name: str
    facts: tuple[str, ...]
    """The parameters that it may ask for."""
    answers: tuple[type, ...]
    """The Python types that it may return."""
    returns: str
    """The `return` statements that it needs, for error messages."""


class Game(ABC, Generic[Rules]):
    """A game, whatever its rule options. `str(rules)` is the `rules` column of the results."""

    seats: ClassVar[tuple[str, ...]]
    round_name: ClassVar[str]
    """What the length of a game is counted in, in the plural."""
    options: ClassVar[tuple[str, ...]]
    """The keywords that `rules` takes."""
    file_options: ClassVar[tuple[str, ...]] = ()
    """Those that name a file, which arrives already read, as a `ListFile`."""
    rules_class: ClassVar[type]
    strategy_class: ClassVar[type[Strategy]]
    functions: ClassVar[tuple[PlainFunction, ...]]
    """In order of precedence, where a file defines several."""
    memory_facts: ClassVar[tuple[str, ...]] = ()
    """The facts that are not part of the position."""
    default_games: ClassVar[int]
    batch_games: ClassVar[int]
    """Enough games to hide the cost of numpy calls, even while the last few play on."""
    extra_columns: ClassVar[tuple[str, ...]] = ()
    """What the game adds to games.csv, through `Scoreboard.extra`."""

    def __init__(self, name: str) -> None:
        self.name = name

    @abstractmethod
    def rules(self, options: Mapping[str, Any]) -> Rules:
        """Rules from the options that were given; BadInput if they are impossible."""

    @abstractmethod
    def default_field(self, rules: Rules) -> list[str]:
        """The specs of a varied field."""

    @abstractmethod
    def default_max_rounds(self, rules: Rules) -> int:
        """A limit that only a game which would go on for ever is likely to meet."""

    @abstractmethod
    def play(
        self,
        rules: Rules,
        players: Sequence[Player],
        deal: Deal,
        chance: np.random.Generator,
        max_rounds: int,
        board: Scoreboard,
    ) -> None:
        """Play one batch, with a started player in each seat."""

    @abstractmethod
    def facts(self, view: Any, names: Sequence[str]) -> list[Any]:
        """The named facts for a plain function: a list with a value a row, or one for all."""

    @abstractmethod
    def opening(self, rules: Rules, player: Player) -> list[str]:
        """Sentences on what a player does from the opening position."""

    def moves(self, function: str, answers: Array, view: Any) -> Array:
        """A plain function's answers as a class would have given them."""
        return answers

    def warnings(self, rules: Rules, player: Player) -> list[str]:
        """Sentences on anything that is legal but looks like a slip."""
        return []

    def tabulate(self, rules: Rules, strategy: Strategy) -> Table:
        """Ask a prepared strategy about every legal position; NotStationary if it needs more."""
        raise NotStationary(f"{self.name} has too many positions for a table")

    def games_to_play(self, rules: Rules, asked: int | None) -> int:
        """The games in each pairing."""
        if asked is None:
            return self.default_games
        return whole_number("--games", asked, len(self.seats), MOST_GAMES)

    def deals(self, rules: Rules, games: int, batch: int, seed: int) -> Iterator[Deal]:
        """Cut `games` into batches of at most `batch`."""
        for start in range(0, games, batch):
            yield Deal(min(batch, games - start))


def require_same(first_sweep: Array, second_sweep: Array) -> None:
    if not np.array_equal(first_sweep, second_sweep):
        raise NotStationary("it gives different answers in the same position")
