"""What tournaments, analysis and the command line know of a game. A new game implements `Game`."""

from __future__ import annotations

import copy
import dataclasses
from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any, ClassVar, Self

import numpy as np

from greedy_sim.core.asking import Asking
from greedy_sim.core.match import Conditions, Deal, Match, Seat
from greedy_sim.core.player import Player
from greedy_sim.core.rules import Option, options_of
from greedy_sim.core.scoreboard import Tally
from greedy_sim.core.scoring import Scoring
from greedy_sim.core.strategy import Sweep
from greedy_sim.errors import BadInput, NotStationary, whole_number

if TYPE_CHECKING:
    from greedy_sim.core.code.workspace import Workspace
    from greedy_sim.core.encoding import Encoding
    from greedy_sim.core.facts import Facts
    from greedy_sim.core.policies import PolicyFormat
    from greedy_sim.core.solver import Solver

MOST_GAMES = 10_000_000_000
ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth")


class Game(ABC):
    """A game under one set of rules. Its solver and policies load only when wanted."""

    asking: Asking
    round_name: str
    """What the length of a game is counted in, in the plural."""
    default_games: int
    fewer_games: int
    """The default for a pairing that must call a user's code for every move."""
    batch_games: int
    """Enough games to hide the cost of numpy calls, and few enough to stay in cache."""
    is_costly = False
    """Whether its games take so long that a large field plays a smaller sample of line-ups."""
    extra_columns: ClassVar[tuple[str, ...]] = ()
    """What the game adds to games.csv, through `Scoreboard.extra`."""
    has_totals = True
    """Whether a seat ends a game with a total, for games.csv."""
    kernels: tuple[str, ...] = ()
    """The compiled modules that its tables need."""
    refused_strategies: ClassVar[Mapping[str, str]] = {}
    """Names that other games have, each with the reason why this one cannot."""
    usual_opponent: str
    """Reading it may take some work."""

    def __init__(self, name: str, rules: Any, summary: str) -> None:
        self.name, self.rules, self.summary = name, rules, summary

    # Rules

    @property
    def options(self) -> dict[str, Option]:
        return options_of(self.rules)

    def usual_value(self, option: str) -> str:
        """For the option's help; "" if there is nothing short to say."""
        if option not in options_of(self.rules) or self.options[option].reads_file:
            return ""
        return str(self.options[option].typed(getattr(self.rules, option)))

    def fields_from(self, options: Mapping[str, Any]) -> Mapping[str, Any]:
        """The fields of the rules that these options set, where that is not one each."""
        return options

    def options_for(self, rules: Any) -> dict[str, Any]:
        """The options that turn this game's rules into `rules`."""
        names = (
            name for name in options_of(rules) if getattr(rules, name) != getattr(self.rules, name)
        )
        return {name: getattr(rules, name) for name in names}

    def with_options(self, options: Mapping[str, Any]) -> Self:
        """BadInput if the rules would be impossible."""
        return self.with_rules(dataclasses.replace(self.rules, **self.fields_from(options)))

    def with_rules(self, rules: Any) -> Self:
        game = copy.copy(self)
        game.rules = rules
        return game

    def head_starts(self) -> Sequence[Mapping[str, Any]]:
        """Options that could level a game for two, from kindest to the first seat to harshest."""
        return ()

    @property
    def spelled_rules(self) -> str:
        """The `rules` column of results and policies."""
        return str(self.rules)

    @property
    def code(self) -> Workspace | None:
        """The user's file that defines it. Unpickling that makes the game's types known."""
        return None

    @property
    @abstractmethod
    def seats(self) -> tuple[str, ...]:
        """Their names, in order of play."""

    @property
    def unfinished_score(self) -> float:
        return 1 / max(len(self.seats), 2)

    @property
    def scoring(self) -> Scoring:
        return Scoring.WINS

    @property
    def largest_swing(self) -> float:
        """In a game for points: about how much one stroke of luck can pay, for intervals."""
        return 1.0

    # Play

    def expect(self, games: float | None, exact: bool = False) -> None:
        """Hear how many games a run is to play, if it was told. No long work is done yet.

        Infinitely many means that every position is needed.
        """
        if exact:
            self.solver()

    @property
    def is_explored(self) -> bool:
        """Whether it is played by looking positions up, which draws its luck in another way."""
        return False

    @property
    def is_slow_to_set_up(self) -> bool:
        return False

    def set_up(self, strategies: Iterable[Any]) -> None:  # noqa: B027
        """Do what each worker would otherwise do again, for these trusted strategies."""

    @abstractmethod
    def start(
        self, deal: Deal, seats: Sequence[Seat], chance: np.random.Generator, conditions: Conditions
    ) -> Match:
        """A batch of games, played as far as the first question."""

    @abstractmethod
    def default_field(self) -> list[str]:
        """The specs of a varied field."""

    @abstractmethod
    def default_max_rounds(self) -> int:
        """A limit that only a game which would go on for ever is likely to meet."""

    def prepare(self, strategy: Any) -> None:
        """Let a trusted strategy do its slow work."""
        strategy.prepare(self.rules)

    def own_strategies(self) -> Mapping[str, Callable[..., Any]]:
        """Classes or plain functions that come with the game, by name."""
        return {}

    def named_strategies(self) -> list[str]:
        """Those that its author wrote, and that need no parameter."""
        return []

    def games_to_play(self, asked: int | None, hosted: bool = False) -> int:
        """The games in each pairing, which is `hosted` if it must call a user's code."""
        if asked is None:
            return self.fewer_games if hosted else self.default_games
        return whole_number("--games", asked, len(self.seats), MOST_GAMES)

    def deals(self, games: int, batch: int, seed: int) -> Iterator[Deal]:
        """Cut `games` into batches of at most `batch`."""
        return Deal(games).split(batch)

    def notes(self, exact: bool) -> list[str]:
        """Sentences for the results, on anything unusual in how the game had to be played."""
        return []

    @abstractmethod
    def encoding(self) -> Encoding:
        """For `make_env`."""

    @abstractmethod
    def starter(self) -> str:
        """The code of a first strategy, with comments that explain its facts."""

    # What `check` says

    @abstractmethod
    def opening(self, player: Player, rng: np.random.Generator) -> list[str]:
        """Sentences on what a player does from the opening position."""

    def warnings(self, player: Player, rng: np.random.Generator, code: str) -> list[str]:
        """Sentences on anything in its play, or in its `code`, that is legal but looks a slip."""
        return []

    # Exact answers

    def position_facts(self, move_for_move: bool) -> Collection[str]:
        """The facts that a table can depend on; NotStationary if the game has no tables.

        Unless `move_for_move`, a table need only end its turns as its strategy would.
        """
        raise NotStationary(f"{self.name} has too many positions for a table")

    def sweep(self, facts: Collection[str]) -> Sweep:
        """The questions for a strategy that needs these facts; NotStationary if too many."""
        raise NotImplementedError

    def solver(self) -> Solver:
        """BadInput, before any long work, if these rules have no exact answers."""
        raise BadInput(f"{self.name} has no exact answers; run a plain tournament.")

    def facts(self) -> Facts | None:
        """For rules of thumb and charts, in a game that has a solver."""
        return None

    def evaluate(self, seatings: Sequence[Sequence[Player]]) -> list[Tally]:
        """Exactly, for players that each have a table or `may_be_stationary`."""
        return self.solver().evaluate([[player.table for player in one] for one in seatings])

    def policy_format(self) -> PolicyFormat | None:
        return None
