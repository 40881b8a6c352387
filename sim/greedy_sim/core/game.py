"""What tournaments, analysis and the command line know of a game. A new game implements `Game`."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple, Self

import numpy as np

from greedy_sim.core.asking import Asking
from greedy_sim.core.match import Conditions, Deal, Match, Seat
from greedy_sim.core.player import Player
from greedy_sim.core.rules import Option
from greedy_sim.core.scoreboard import Tally
from greedy_sim.core.scoring import Scoring
from greedy_sim.core.strategy import Sweep
from greedy_sim.errors import BadInput, NotStationary, whole_number

if TYPE_CHECKING:
    from greedy_sim.core.code.workspace import Workspace
    from greedy_sim.core.encoding import Encoding
    from greedy_sim.core.policies import PolicyFormat
    from greedy_sim.core.positions import Positions
    from greedy_sim.core.solver import Solver

MOST_GAMES = 10_000_000_000
ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth")


class About(NamedTuple):
    """What can be told of a game at once."""

    summary: str
    rules: str
    """The `rules` column of results and policies."""
    options: Mapping[str, Option]
    round_name: str
    """What the length of a game is counted in, in the plural."""
    max_rounds: int
    """A limit that only a game which would go on for ever is likely to meet."""
    description: str = ""
    code: Workspace | None = None
    """The user's file that defines it. Unpickling that makes the game's types known."""
    kernels: tuple[str, ...] = ()
    """The compiled modules that its tables need."""
    extra_columns: tuple[str, ...] = ()
    """What the game adds to games.csv, through `Scoreboard.extra`."""
    counted_moves: tuple[tuple[str, ...], ...] = ()
    """Each seat's, if `Tally.moves` counts them."""
    least_purse: int | None = None
    """In a game with purses: a player with less is ruined."""
    why_endless: str = ""
    """A sentence on how its games come to be unfinished."""

    @property
    def conditions(self) -> Conditions:
        """Where nobody has asked for a limit."""
        return Conditions(self.max_rounds, is_our_limit=True)


class Need(NamedTuple):
    """What a run wants of a game, which decides how much work it is worth."""

    games: float | None = None
    """In all, if it was told. Infinitely many means that every position is needed."""
    exact: bool = False
    strategies: Iterable[Any] = ()
    """The trusted ones that are to play."""
    first: Callable[[], None] | None = None
    """To be done before any long work, as it may find that the run cannot start. A game that
    is ready at once ignores it."""


class Setup(NamedTuple):
    """How a game is played, once it is ready."""

    games: int
    """In a pairing, by default."""
    fewer_games: int
    """The same, if it must call a user's code for every move."""
    batch_games: int
    """Enough games to hide the cost of numpy calls, and few enough to stay in cache."""
    most_games: int = MOST_GAMES
    is_explored: bool = False
    """Whether it is played by looking positions up, which draws its luck in another way."""
    is_costly: bool = False
    """Whether its games take so long that a large field plays a smaller sample of line-ups."""
    has_totals: bool = True
    """Whether a seat ends a game with a total, for games.csv."""
    largest_swing: float = 1.0
    """In a game for points: about how much one stroke of luck can pay, for intervals."""
    head_starts: range = range(0)
    """The second seat's leads that could level a game for two."""
    notes: tuple[str, ...] = ()
    """Sentences for the results, on anything unusual in how the game has to be played."""


class Roster(NamedTuple):
    """The strategies that come with a game. Choosing among them may take some work."""

    field: Callable[[], list[str]]
    """The specs of a varied field."""
    opponent: Callable[[], str]
    """The one that a person usually plays."""
    own: Mapping[str, Callable[..., Any]] = {}
    """Classes or plain functions by name, besides those that packages offer."""
    authors: Sequence[str] = ()
    """Those of them that the game's author wrote, and that need no parameter."""
    refused: Mapping[str, str] = {}
    """Names that other games have, each with the reason why this one cannot."""
    explored: Any = None
    """The game's `Explored`, for those of our strategies that work from its positions."""
    if_optimal: Mapping[str, str] = {}
    """By name: what it says of the game, if that strategy turns out to be perfect play."""


class Remark(NamedTuple):
    """What `check` says of the way that an entry plays."""

    sentence: str
    is_a_warning: bool = False


class Exact:
    """A game's tables and exact answers. This class itself is for a game that has neither."""

    def __init__(self, game: Any) -> None:
        self.game = game

    def sweep(self, facts: Collection[str], move_for_move: bool = False) -> Sweep:
        """The questions for a strategy that needs these facts; NotStationary if too many.

        Unless `move_for_move`, a table need only end its turns as its strategy would.
        """
        raise NotStationary(f"{self.game.name} has too many positions for a table")

    def solver(self) -> Solver:
        """BadInput, before any long work, if these rules have no exact answers."""
        raise BadInput(f"{self.game.name} has no exact answers; run a plain tournament.")

    def require_pairings(self) -> None:
        """The same, where pairings alone are wanted."""
        self.solver()

    def require_optimal(self) -> None:
        """BadInput if it is known, with no work, that optimal play cannot be found."""

    def evaluate(self, seatings: Sequence[Sequence[Player]]) -> list[Tally]:
        """For players that each have a table or `may_be_stationary`."""
        return self.solver().evaluate([[player.table for player in one] for one in seatings])

    def positions(self) -> Positions | None:
        """For rules of thumb and charts, in a game that has a solver."""
        return None

    def policy_format(self) -> PolicyFormat | None:
        return None

    @property
    def is_possible(self) -> bool:
        try:
            return bool(self.solver())
        except BadInput:
            return False


@dataclass(eq=False)
class Game(ABC):
    """A game under one set of rules. Its parts are made only when they are wanted."""

    name: str
    rules: Any

    def __getstate__(self) -> dict[str, Any]:
        parts = "about", "asking", "strategies", "exact"  # They hold functions, and are quick.
        return {name: value for name, value in vars(self).items() if name not in parts}

    @property
    @abstractmethod
    def seats(self) -> tuple[str, ...]:
        """Their names, in order of play."""

    @property
    def scoring(self) -> Scoring:
        return Scoring.WINS

    @cached_property
    @abstractmethod
    def about(self) -> About: ...

    @cached_property
    @abstractmethod
    def asking(self) -> Asking:
        """Its facts, and what a strategy may answer."""

    @cached_property
    @abstractmethod
    def strategies(self) -> Roster: ...

    @cached_property
    def exact(self) -> Exact:
        return Exact(self)

    def with_options(self, options: Mapping[str, Any]) -> Self:
        """BadInput if the rules would be impossible."""
        return replace(self, rules=replace(self.rules, **options))

    @abstractmethod
    def ready(self, need: Need = Need()) -> Setup:  # noqa: B008
        """The one slow step. Only the first call does any work, and so only its `need` counts."""

    def deals(self, games: int, batch: int, seed: int) -> Iterator[Deal]:
        """Cut `games` into batches of at most `batch`."""
        return Deal(games).split(batch)

    @abstractmethod
    def start(
        self, deal: Deal, seats: Sequence[Seat], chance: np.random.Generator, conditions: Conditions
    ) -> Match:
        """A batch of games, played as far as the first question."""

    @abstractmethod
    def encoding(self) -> Encoding:
        """For `make_env`."""

    @abstractmethod
    def review(self, player: Player, rng: np.random.Generator, code: str) -> Iterator[Remark]:
        """How a player opens, and whatever in its play or its `code` is legal but looks a slip."""


def checked_games(game: Game, asked: int) -> int:
    return whole_number("--games", asked, len(game.seats), MOST_GAMES)


def games_to_play(game: Game, asked: int | None, hosted: bool = False) -> int:
    """The games in each pairing, which is `hosted` if it must call a user's code."""
    setup = game.ready()
    usual = setup.fewer_games if hosted else setup.games
    return min(usual if asked is None else checked_games(game, asked), setup.most_games)
