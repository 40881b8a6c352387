"""How often two entrants choose the same move, when all are shown the same games.

The games are played by a few of the class, so the positions are ones that matter. Showing whole
games, a move at a time, suits any game and any strategy, even one with a memory.
"""

import copy
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing, suppress
from functools import partial
from typing import NamedTuple

import numpy as np

from greedy_sim.core.arrays import Array, Floats
from greedy_sim.core.game import Game
from greedy_sim.core.match import Conditions
from greedy_sim.core.player import Player, batch_for, until_settled
from greedy_sim.core.playing import Step, play
from greedy_sim.core.seeds import generator
from greedy_sim.core.strategy import View, rows_of, view_of
from greedy_sim.entries.loading import Loading
from greedy_sim.errors import StrategyError
from greedy_sim.files import progress

_LINE_UPS = 4
_GAMES = 64
_MOST_ROUNDS = 60


class Shown(NamedTuple):
    """All that one seat was asked in a batch of games."""

    games: int
    views: list[View]

    def weights(self) -> Floats:
        """Of each position. Every game counts alike, or one that goes round for ever would rule."""
        games = np.concatenate([view.games for view in self.views])
        return np.asarray(1 / np.bincount(games)[games])


def agreements(game: Game, players: Sequence[Player], seed: int) -> Floats:
    """(player, player): the share of like moves; NaN for one that fails in another's game.

    The players come best first.
    """
    shown = [one for one in _games(game, players, seed) if one.views]
    moves: dict[int, Array] = {}
    with progress.task("Comparing decisions", len(players)) as bar:
        for number, player in enumerate(players if shown else ()):
            bar.on, bar.done = player.label, number
            with closing(player), suppress(StrategyError):
                moves[number] = until_settled(partial(_moves, game, player, shown, seed))
    same = np.full((len(players), len(players)), np.nan)
    if moves:
        made = np.array(list(moves.values()))  # (player, position)
        weights = np.concatenate([one.weights() for one in shown])
        chose = (made == move for move in np.unique(made))
        same[np.ix_([*moves], [*moves])] = sum(one * weights @ one.T for one in chose)
        same /= weights.sum()
    return same


def _games(game: Game, players: Sequence[Player], seed: int) -> Iterator[Shown]:
    """Of players from all over the stronger half, as the weakest may do nothing sensible.

    Every other line-up has `random` in the other seats, in case the class only plays one way.
    """
    seats, conditions = len(game.seats), Conditions(_MOST_ROUNDS)
    guides = players[: max(_LINE_UPS, len(players) // 2)]
    chancer = Loading(game, tabulate=False).player("random")
    for number in range(_LINE_UPS if players else 0):
        first, seat = number * len(guides) // _LINE_UPS, number // 2 % seats
        with ExitStack() as stack, suppress(StrategyError):
            seated = [
                copy.copy(chancer if number % 2 and step else guides[(first + step) % len(guides)])
                for step in range(-seat, seats - seat)
            ]
            for player in seated:
                stack.callback(player.close)
                player.forget()
                player.expect("a few games", 0)
            deals = game.deals(game.games_to_play(_GAMES), _GAMES, seed + number)
            for part, deal in enumerate(deals):
                logs: list[list[Step]] = []
                boards = play(
                    game, seated, deal, conditions, [seed, "shown", number, part], logs.append
                )
                for board, steps in zip(boards, logs, strict=True):
                    yield Shown(board.games, [q.view for q, _ in steps if q.seat == seat])


def _moves(game: Game, player: Player, shown: Sequence[Shown], seed: int) -> Array:
    """Every player gets the same luck, so that two who gamble alike agree."""
    player.expect("a few games", sum(len(view) for one in shown for view in one.views))
    moves, places, asked = [], [], 0
    for number, (games, views) in enumerate(shown):
        rng, batch = generator(seed, "asked", number), batch_for([player], games)
        starts = asked + np.cumsum([0, *map(len, views)])
        for first in range(0, games, batch):
            player.start(min(batch, games - first), rng)
            for view, start in zip(views, starts, strict=False):
                (rows,) = (view.games // batch == first // batch).nonzero()
                if len(rows):
                    some = view if batch == games else rows_of(view, rows)
                    own = vars(some) | {"games": some.games - first, "rng": rng}
                    moves.append(game.asking.draw(player.ask(view_of(type(view), **own)), rng))
                    places.append(start + rows)
            player.finish()
        asked = starts[-1]
    return np.asarray(np.concatenate(moves)[np.concatenate(places).argsort()])
