"""What the rest of the package needs of whoever sits in a seat."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Sequence
from typing import TypeVar

import numpy as np

from greedy_sim.core.arrays import Array
from greedy_sim.core.strategy import Table, View
from greedy_sim.errors import GreedySimError

Result = TypeVar("Result")

STATIONARY_RULE = "under --stationary a choice must depend on the facts alone"


class StartOver(GreedySimError):
    """A player has learned that it must be run another way, or has lost its process. Play again."""


class Player(ABC):
    """A strategy, here or in another process. Whatever it does wrong is a StrategyError."""

    label: str
    table: Table | None = None
    hosted = False
    """Whether it is a user's code, which is slow to ask and can fail."""
    declared_stationary = False
    """Whether it plays under the rule that its choices depend on the facts alone."""
    may_be_stationary = False
    """Whether only the game's size kept it from being tried as a table."""
    usual_games: int | None = None
    """The most in a pairing by default, if its moves are costly."""

    @abstractmethod
    def start(self, games: int, rng: np.random.Generator) -> None:
        """Begin a batch of games."""

    @abstractmethod
    def ask(self, view: View) -> Array:
        """Its checked answer in a game."""

    @abstractmethod
    def ask_about(self, positions: View, facts: Collection[str]) -> Array:
        """Its checked answer for a table, seeing only these facts. Unshown if it needs another."""

    @abstractmethod
    def why_not_stationary(self) -> str:
        """Why it is not safe to tabulate, judging by the calls since `start`; "" if it is."""

    @abstractmethod
    def forget(self) -> None:
        """Be as it was when loaded, so that no block of games depends on those before."""

    def named_facts(self) -> set[str]:
        """The facts that it is known to need, before it is asked."""
        return set()

    def sign_of_memory(self) -> str:
        """How it has shown a memory so far, if it has. It is asked nothing more."""
        return ""

    def may_remember(self) -> bool:
        """Whether its answer could depend on what it was asked before."""
        return False

    def may_have_drawn_luck(self) -> bool:
        """Since `start`, from anywhere but its seat's generator."""
        return False

    def draws_as_it_loads(self) -> str:
        """After `start`: a reason if it drew its way of playing at random, or else nothing."""
        return ""

    def most_games(self) -> int | None:
        """How many games it can play at once; None for any number."""
        return None

    def expect(self, job: str, calls: float, games: float = 0, share: float = 1) -> None:  # noqa: B027
        """Start the time budget for this `share` of a job, of about so many calls and games."""

    def finish(self) -> None:  # noqa: B027
        """End a batch. StartOver if it turns out that its games were not independent."""

    def unrepeatable(self) -> str:
        """What it has been seen to use that no seed controls."""
        return ""

    def printed(self) -> str:
        """What it has printed since this was last called, if anyone is listening."""
        return ""

    def used(self) -> dict[str, str]:
        """The stamp of each file that it has gone to."""
        return {}

    def close(self) -> None:  # noqa: B027
        """Release anything that outlives a batch, such as a process."""


def until_settled(attempt: Callable[[], Result]) -> Result:
    """Try again after each StartOver. It ends, as a player has only a few ways to be run."""
    while True:
        try:
            return attempt()
        except StartOver:
            continue


def batch_for(players: Sequence[Player], games: int) -> int:
    return min([games, *filter(None, (player.most_games() for player in players))])
