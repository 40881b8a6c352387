"""Seeded games between players."""

from collections.abc import Callable, Sequence
from functools import partial

from greedy_sim.core.arrays import Array
from greedy_sim.core.game import Game
from greedy_sim.core.match import Conditions, Deal, Question, Seat
from greedy_sim.core.player import Player, batch_for, until_settled
from greedy_sim.core.scoreboard import Scoreboard
from greedy_sim.core.seeds import generator

Step = tuple[Question, Array]
"""A question, and the moves that answered it."""


def play(
    game: Game,
    players: Sequence[Player],
    deal: Deal,
    conditions: Conditions,
    key: Sequence[object],
    log: Callable[[list[Step]], None] | None = None,
) -> list[Scoreboard]:
    """The deal's games, in as few batches as the players can take. `key` seeds all their chance.

    `log` gets each batch's steps once all are played. For it, tables are asked like anyone else.
    """
    batches = until_settled(partial(_play, game, players, deal, conditions, key, bool(log)))
    for _, steps in batches if log else ():
        assert log
        log(steps)
    return [board for board, _ in batches]


def _play(
    game: Game,
    players: Sequence[Player],
    deal: Deal,
    conditions: Conditions,
    key: Sequence[object],
    logged: bool,
) -> list[tuple[Scoreboard, list[Step]]]:
    chance, batches = generator(*key), []
    seats = [
        Seat(generator(*key, seat), None if logged else player.table)
        for seat, player in enumerate(players)
    ]
    for part in deal.split(batch_for(players, deal.games)):
        for player, seat in zip(players, seats, strict=True):
            player.start(part.games, seat.rng)
        match, steps = game.start(part, seats, chance, conditions), []
        while question := match.question:
            answer = players[question.seat].ask(question.view)
            moves = game.asking.draw(answer, seats[question.seat].rng)
            if logged:
                steps.append((question, moves))
            match.step(moves)
        for player in players:
            player.finish()
        batches.append((match.board, steps))
    return batches
