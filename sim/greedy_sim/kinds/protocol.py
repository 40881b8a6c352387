"""What a game's author writes against."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from enum import Enum
from typing import Any, ClassVar

from greedy_sim.core.values import fields_of


class NextPlayer:
    """The turn passes. The position is seen from the side of the player who moves next."""

    __slots__ = ("position",)

    def __init__(self, position: Hashable) -> None:
        self.position = position

    def __eq__(self, other: object) -> bool:
        return isinstance(other, NextPlayer) and other.position == self.position

    def __hash__(self) -> int:
        return hash((NextPlayer, self.position))

    def __repr__(self) -> str:
        return f"NextPlayer({self.position!r})"


class Winners:
    """The game ends, and these seats share the win. They count from the mover, who is 0, or in a
    `HiddenGame` from the first seat."""

    def __init__(self, *seats: int) -> None:
        self.seats = seats

    def __eq__(self, other: object) -> bool:
        return type(other) is Winners and other.seats == self.seats

    def __hash__(self) -> int:
        return hash(self.seats)

    def __repr__(self) -> str:
        return f"Winners({', '.join(map(repr, self.seats))})"


class _Named(Winners):
    def __init__(self, name: str, *seats: int) -> None:
        super().__init__(*seats)
        self._name = name

    __eq__, __hash__ = object.__eq__, object.__hash__

    def __repr__(self) -> str:
        return self._name

    def __reduce__(self) -> str:
        return self._name


WIN: Winners = _Named("WIN", 0)
LOSS: Winners = _Named("LOSS")
"""All the others share the win."""
DRAW: Winners = _Named("DRAW")
"""Everyone shares it."""


class Points:
    """A number for each seat, counting from the mover. The game ends, unless `then` says where
    play goes on: a position, or `NextPlayer(position)`.

    A `HiddenGame` counts from the first seat.
    """

    __slots__ = ("points", "then")

    def __init__(self, *points: float, then: Any = None) -> None:
        self.points, self.then = points, then

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Points) and (other.points, other.then) == (self.points, self.then)

    def __hash__(self) -> int:
        return hash((self.points, self.then))

    def __repr__(self) -> str:
        then = [] if self.then is None else [f"then={self.then!r}"]
        return f"Points({', '.join([*map(repr, self.points), *then])})"


class Chance:
    """For `start` to return: each way that a game can begin, as (weight, outcome)."""

    def __init__(self, outcomes: Iterable[tuple[float, Any]]) -> None:
        self.outcomes = list(outcomes) if isinstance(outcomes, Iterator) else outcomes

    def __repr__(self) -> str:
        return f"Chance({self.outcomes!r})"


class TurnGame(ABC):
    """A game of turns and chance. Make it a frozen dataclass, and each field is a rule option.

    A position is any hashable value, best a NamedTuple, seen from the side of the player to move.
    """

    players: int = 2
    """From 1 to 8. It may be a field."""
    strategies: ClassVar[Mapping[str, Callable[..., Any]]] = {}
    """Plain functions that can be entered by these names."""

    @abstractmethod
    def start(self) -> Any:
        """The first position, or a `Chance` of several."""

    @abstractmethod
    def moves(self, position: Any) -> Iterable[Any]:
        """The legal moves, at least one. A move is any hashable value."""

    @abstractmethod
    def outcomes(self, position: Any, move: Any) -> Iterable[tuple[float, Any]]:
        """Each way that the move can turn out, as (weight, outcome). Never draw at random here.

        An outcome is a position in which the same player moves again, `NextPlayer(position)`,
        `WIN`, `LOSS`, `DRAW` or `Winners(...)`. A game may pay `Points(...)` instead of wins, and
        then sets `aim = "fewest"` if fewer are better.
        """

    def describe(self, position: Any) -> str:
        """The position in words, for a person who is to move."""
        return spell_position(position)

    def describe_move(self, position: Any, move: Any) -> str:
        return str(move)


class TurnEnd(Enum):
    BANK = "the pot is scored"
    BUST = "the pot is lost"
    WIPE = "the pot is lost, with the whole score"

    def __repr__(self) -> str:
        return self.name


BANK, BUST, WIPE = TurnEnd


class Gain:
    """Whole points, 0 or more, go into the pot. `then` is a turn, or `BANK`."""

    __slots__ = ("points", "then")

    def __init__(self, points: int, then: Any) -> None:
        self.points, self.then = points, then

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Gain) and (other.points, other.then) == (self.points, self.then)

    def __hash__(self) -> int:
        return hash((self.points, self.then))

    def __repr__(self) -> str:
        return f"Gain({self.points!r}, {self.then!r})"


class RaceGame(ABC):
    """One turn, played over and over until somebody has enough. We keep the scores and the pot.

    A turn is any hashable value, best a NamedTuple: all that it must remember but its pot. The
    attributes here are the defaults of rule options, as is each field if it is a frozen dataclass.
    """

    target: int = 100
    players: int = 2
    head_start: tuple[int, ...] = ()
    opening: int = 0
    ending: str = "first"
    strategies: ClassVar[Mapping[str, Callable[..., Any]]] = {}
    """Plain functions that can be entered by these names."""

    @abstractmethod
    def start(self) -> Any:
        """How every turn begins, or a `Chance` of several ways."""

    @abstractmethod
    def moves(self, turn: Any) -> Iterable[Any]:
        """The legal moves, at least one. A move is any hashable value."""

    @abstractmethod
    def outcomes(self, turn: Any, move: Any) -> Iterable[tuple[float, Any]]:
        """Each way that the move can turn out, as (weight, outcome). Never draw at random here.

        An outcome is a turn to go on from, `Gain(points, then)`, `BANK`, `BUST` or `WIPE`.
        """

    def describe(self, turn: Any) -> str:
        """The turn in words, for a person who is to move."""
        return spell_position(turn) if fields_of(turn) else ""

    def describe_move(self, turn: Any, move: Any) -> str:
        return str(move)


class HiddenGame(ABC):
    """A game with hidden hands, or with moves made at once. Seats count from 0, the first.

    A position holds everything, and a sight all that one player knows. Both are any hashable
    values, best NamedTuples. Make it a frozen dataclass, and each field is a rule option.
    """

    players: int = 2
    """From 1 to 8. It may be a field."""
    strategies: ClassVar[Mapping[str, Callable[..., Any]]] = {}
    """Plain functions that can be entered by these names."""

    @abstractmethod
    def start(self) -> Any:
        """The first position, or a `Chance` of several."""

    @abstractmethod
    def movers(self, position: Any) -> Iterable[int]:
        """The seat that moves, or the several that move at once."""

    @abstractmethod
    def sees(self, position: Any, seat: int) -> Any:
        """A mover's sight."""

    @abstractmethod
    def moves(self, sight: Any) -> Iterable[Any]:
        """The legal moves, at least one. A move is any hashable value."""

    @abstractmethod
    def outcomes(self, position: Any, *moves: Any, **_: Any) -> Iterable[tuple[float, Any]]:
        """Given a move for each mover, each way that they can turn out, as (weight, outcome).

        An outcome is a position, `Points(...)`, `Winners(...)` or `DRAW`.
        """

    def describe(self, sight: Any) -> str:
        """The sight in words, for a person who is to move."""
        return spell_position(sight, "sight")

    def describe_move(self, sight: Any, move: Any) -> str:
        return str(move)

    def announce(self, position: Any, *moves: Any, **_: Any) -> str:
        """What a person is told once these moves are made, such as the hands at a showdown."""
        return ""


class RepeatedGame(ABC):
    """Two players choose at once and are paid, round after round. We keep the history and points.

    The attributes here are the defaults of rule options, as is each field if it is a frozen
    dataclass. It sets `aim = "fewest"` if fewer points are better.
    """

    rounds: int = 100
    noise: float = 0.0
    stop_chance: float = 0.0
    strategies: ClassVar[Mapping[str, Callable[..., Any]]] = {}
    """Functions or classes that can be entered by these names."""

    @abstractmethod
    def moves(self, seat: int) -> Iterable[Any]:
        """The moves of seat 0 or 1, which are the same in every round."""

    @abstractmethod
    def payoffs(self, first: Any, second: Any) -> Iterable[float]:
        """The points for each seat, given each one's move. Never draw at random here."""


KINDS = TurnGame, RaceGame, HiddenGame, RepeatedGame


def spell_position(position: Any, whole: str = "position") -> str:
    pairs = [f"{name}={getattr(position, name)!r}" for name in fields_of(position)]
    return " ".join(pairs) or f"{whole}={position!r}"
