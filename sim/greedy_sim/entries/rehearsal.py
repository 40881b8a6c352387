"""Trial games for a user's code that plays move by move. A contest and `check` play the same."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import count

import numpy as np

from greedy_sim.core.game import Game, games_to_play
from greedy_sim.core.match import Conditions
from greedy_sim.core.player import Player, until_settled
from greedy_sim.core.playing import Step, play_deal
from greedy_sim.core.seeds import generator
from greedy_sim.core.strategy import rows_of, view_of
from greedy_sim.errors import StrategyError
from greedy_sim.files import progress
from greedy_sim.hosting.hosted import HOSTED_GAMES, Hosted, HostedClass, HostedFunction

TRIAL_GAMES = 200
_FEW_GAMES = 10
_MOST_ROUNDS, _ROUNDS_REPEATED = 1_000, 50
_TWINS, _SEEDS, _QUESTIONS = 24, 10, 60


@dataclass(frozen=True)
class Rehearsal:
    game: Game
    games: int
    """In a pairing of the contest."""
    trial_games: int
    max_rounds: int
    sparring: Callable[[], Player]

    def calls_a_game(self) -> float:
        """How often a seat is asked, when all play at random."""
        asked: list[Step] = []
        players = [self.sparring() for _ in self.game.seats]
        deal = next(self.game.deals(games_to_play(self.game, _FEW_GAMES), _FEW_GAMES, 0))
        play_deal(self.game, players, deal, self._conditions, ["trial"], asked.extend)
        return sum(len(step.moves) for step in asked) / deal.games / len(players)

    def run(self, player: Hosted, calls_a_game: float) -> bool:
        """Whether the same seed gives the same games. StrategyError if the player fails."""
        seats = len(self.game.seats)
        player.expect("one pairing", calls_a_game * self.games, self.games)
        # A class's cost a game falls with the size of its batch, so it gets the contest's.
        whole = isinstance(player, HostedClass)
        games = max(
            1, min(self.games // seats, HOSTED_GAMES if whole else self.trial_games // seats)
        )
        with progress.task("trial games"):
            for attempt in count():
                for seat in range(seats):
                    self._play(player, seat, games, attempt)
                if not player.budget.heading_over:  # If it is, the budget will stop it.
                    break
            player.remember()
            brief = replace(self, max_rounds=min(self.max_rounds, _ROUNDS_REPEATED))
            first = brief._play(player, 0, _FEW_GAMES, 0)
            player.close()
            player.forget()
            return first == brief._play(player, 0, _FEW_GAMES, 0)

    @property
    def _conditions(self) -> Conditions:
        return Conditions(min(self.max_rounds, _MOST_ROUNDS), per_game=True)

    def _play(self, player: Player, seat: int, games: int, attempt: int) -> list[bytes]:
        players = [player if n == seat else self.sparring() for n in range(len(self.game.seats))]
        return [
            board.rounds.tobytes() + board.ending.tobytes() + board.totals.tobytes()
            for number, deal in enumerate(self.game.deals(games, games, attempt))
            for board in play_deal(
                self.game, players, deal, self._conditions, ["trial", attempt, seat, number]
            )
        ]


def require_luck_for_each_game(game: Game, player: Player, sparring: Callable[[], Player]) -> None:
    """A batch class that draws one number for all its games would get intervals far too narrow.

    So it is shown many twins of a few games, under several seeds. If all the twins of a game
    agree, and under another seed agree on something else, they have shared their luck.
    """
    if isinstance(player, HostedFunction) or not player.may_have_drawn_luck():
        return
    where = ""
    player.expect("a few games", 0)
    # Whatever goes wrong in these games may be due to their being replayed.
    with suppress(StrategyError):
        where = until_settled(lambda: _where_luck_is_shared(game, player, sparring))
    if where:
        raise StrategyError(
            f"{player.label} draws one random number for all the games of a batch, as at {where}; "
            "draw one for each game, as in view.rng.random(len(view)), or return chances"
        )


def _where_luck_is_shared(game: Game, player: Player, sparring: Callable[[], Player]) -> str:
    logs: list[list[Step]] = []
    deal = next(game.deals(games_to_play(game, _FEW_GAMES), _FEW_GAMES, 0))
    others = [sparring() for _ in game.seats[1:]]
    play_deal(game, [player, *others], deal, Conditions(_QUESTIONS), ["twins"], logs.append)
    if isinstance(player, HostedClass) and not player.has_drawn():
        return ""
    views = [question.view for question, *_ in logs[0] if not question.seat][:_QUESTIONS]
    agreed = [np.full(len(view), np.nan) for view in views]
    for seed in range(_SEEDS):
        player.start(deal.games * _TWINS, rng := generator("twins", seed))
        for view, before in zip(views, agreed, strict=True):
            twins = vars(rows_of(view, np.arange(len(view)).repeat(_TWINS)))
            games = (view.games[:, None] * _TWINS + np.arange(_TWINS)).ravel()
            answer = player.ask(view_of(type(view), **twins | {"games": games, "rng": rng}))
            if answer.ndim > 1:  # One number stands for a mix.
                answer = (answer * np.sqrt(np.arange(answer.shape[1]))).sum(axis=1)
            by_game = answer.reshape(-1, _TWINS)
            now = np.where((by_game == by_game[:, :1]).all(axis=1), by_game[:, 0], np.nan)
            for row in np.flatnonzero(abs(now - before) > 1e-9):
                return game.asking.position(view, int(row))
            np.copyto(before, now, where=~np.isnan(now))
    return ""
