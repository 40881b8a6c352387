"""The games in which a predictor guesses at recorded choices: of parity, or among labels."""

from abc import ABC, abstractmethod
from dataclasses import dataclass

import numpy as np

from greedy_sim.core.arrays import Floats, Ints, repeated
from greedy_sim.core.asking import as_mixes
from greedy_sim.core.game import Game
from greedy_sim.core.player import Player
from greedy_sim.core.strategy import EXPECTED
from greedy_sim.games.odd_even.replay import REPLAY
from greedy_sim.games.odd_even.strategy import OddEvenView
from greedy_sim.kinds.finding import game_of
from greedy_sim.kinds.protocol import RepeatedGame
from greedy_sim.kinds.repeated.view import RepeatedView


class Guessing(ABC):
    game: Game
    predictors: tuple[str, ...]
    answers: int
    """How many things there are to guess among."""

    @abstractmethod
    def answer_to(self, choices: Ints) -> Ints:
        """Which of those each recorded choice is."""

    @abstractmethod
    def chances(
        self, player: Player, games: Ints, rng: np.random.Generator, played: int, last: Ints
    ) -> Floats:
        """(person, answer). `last` is (field, person): each one's last `Round`, or else 0."""


class Parity(Guessing):
    game, answers = REPLAY, 2
    predictors = ("frequency", "markov:2", "shannon", "seer", "aaronson", "ctw", "mind-reader")

    def answer_to(self, choices: Ints) -> Ints:
        return choices % 2

    def chances(
        self, player: Player, games: Ints, rng: np.random.Generator, played: int, last: Ints
    ) -> Floats:
        rules, (theirs, mine, result) = self.game.rules, last
        money = np.full(len(games), rules.money)
        view = OddEvenView(games, rng, rules, "even", money, money, played, mine, theirs, -result)
        odd = as_mixes(player.ask(view), rules.max_bet)[:, ::2].sum(axis=1)
        return np.column_stack([1 - odd, odd])


@dataclass(frozen=True)
class _Matching(RepeatedGame):
    """The second seat gets a point for making the same move as the first."""

    labels: tuple[str, ...] = ()
    rounds: int = 1

    def moves(self, seat: int) -> tuple[str, ...]:
        return self.labels

    def payoffs(self, first: str, second: str) -> tuple[int, int]:
        return -(first == second), +(first == second)


class Labels(Guessing):
    """Whoever gives no forecast is taken to predict its own move."""

    predictors = ("frequency", "markov:1", "markov:2", "mind-reader")

    def __init__(self, labels: list[str], rounds: int) -> None:
        self.game, self.answers = (
            game_of(_Matching(tuple(labels), rounds), f"{len(labels)} labels"),
            len(labels),
        )

    def answer_to(self, choices: Ints) -> Ints:
        return choices - 1

    def chances(
        self, player: Player, games: Ints, rng: np.random.Generator, played: int, last: Ints
    ) -> Floats:
        (theirs, mine, _), nothing = last - 1, np.zeros(len(games))
        round = repeated(played + 1, len(games))
        view = RepeatedView(games, rng, self.game.rules, 1, round, nothing, nothing, mine, theirs)
        answer = player.ask(view)
        return np.asarray(vars(view).get(EXPECTED, as_mixes(answer, self.answers)))
