"""Seeded games between players."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np

from greedy_sim.core.arrays import Array, Floats
from greedy_sim.core.asking import Asking, as_mixes, drawn
from greedy_sim.core.game import Game
from greedy_sim.core.ledger import Changes
from greedy_sim.core.match import Conditions, Deal, Question, Seat
from greedy_sim.core.player import Player, batch_for, until_settled
from greedy_sim.core.scoreboard import Scoreboard
from greedy_sim.core.seeds import generator
from greedy_sim.core.strategy import View

_LONG_GAME = 100  # Steps. A shorter one costs too little to be worth playing only once.


class Step(NamedTuple):
    question: Question
    moves: Array
    changes: Floats
    """What each move did to its mover's amount."""


def play_deal(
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
    conditions = replace(conditions, ledger=Changes) if log else conditions
    batches = until_settled(partial(_play_batches, game, players, deal, conditions, key, bool(log)))
    for _, steps in batches if log else ():
        assert log
        log(steps)
    return [board for board, _ in batches]


def first_question(game: Game, rng: np.random.Generator) -> Question | None:
    """Of one game, with nothing explored. None if nobody seems ever to have a choice."""
    seats, conditions = [Seat(rng)] * len(game.seats), Conditions(_LONG_GAME, narrated=True)
    matches = (game.start(next(game.deals(1, 1, n)), seats, rng, conditions) for n in range(20))
    return next((match.question for match in matches if match.question), None)


def first_move(asking: Asking, player: Player, view: View) -> str:
    """Words such as "(score=0) its move is 4", for a view of one game."""
    player.start(1, view.rng)
    menus = asking.menus(view)
    moves = menus[0] if isinstance(menus, np.ndarray) else menus
    [mix] = as_mixes(player.ask(view), len(moves)).tolist()
    if max(mix) == 1:
        does = f"its move is {moves[mix.index(1)]!r}"
    else:
        chances = zip(mix, moves, strict=True)
        does = "it mixes " + ", ".join(f"{one:.0%} {move!r}" for one, move in chances if one)
    return f"({asking.position(view, 0)}) {does}"


def _play_batches(
    game: Game,
    players: Sequence[Player],
    deal: Deal,
    conditions: Conditions,
    key: Sequence[object],
    logged: bool,
) -> list[tuple[Scoreboard, list[Step]]]:
    seated = _Seated(game, players, conditions, key, logged)
    batches: list[tuple[Scoreboard, list[Step]]] = []
    for part in deal.split(batch_for(players, deal.games)):
        may_be_alike = part.games > 1 and not (conditions.ledger or part.secrets)
        if board := seated.play_batch(part, seated.is_one_game if may_be_alike else None):
            batches.append((board, seated.steps))
            continue
        # All its games were going the same way, so one can stand for them, unless luck comes in.
        one = seated.play_batch(Deal(1), seated.has_drawn_luck)
        if one and not seated.has_drawn_luck():
            batches.append((one.repeated(part.games), []))
            continue
        board = seated.play_batch(part, None)
        assert board
        batches.append((board, seated.steps))
    return batches


class _Seated:
    """The players in their seats, with all the luck that they and the game may draw."""

    def __init__(
        self,
        game: Game,
        players: Sequence[Player],
        conditions: Conditions,
        key: Sequence[object],
        logged: bool,
    ) -> None:
        self._game, self._players = game, players
        self._conditions, self._logged = conditions, logged
        self._chance = generator(*key)
        self._seats = [
            Seat(generator(*key, seat), None if logged else player.table)
            for seat, player in enumerate(players)
        ]

    def play_batch(self, deal: Deal, give_up: Callable[[], bool] | None) -> Scoreboard | None:
        """None if it gave up, which is considered once in so many steps."""
        players, seats = self._players, self._seats
        for player, seat in zip(players, seats, strict=True):
            player.start(deal.games, seat.rng)
        self.steps: list[Step] = []
        self._first_luck, self._are_alike, made = self._luck(), give_up is not None, 0
        # If every seat is a table there are no questions, and this line plays all the games.
        match = self._game.start(deal, seats, self._chance, self._conditions)
        while question := match.question:
            answer = players[question.seat].ask(question.view)
            moves = drawn(answer, seats[question.seat].rng)
            if self._logged:
                changes = match.board.ledger.of_move(question.seat, question.view.games)
                self.steps.append(Step(question, moves, changes))
            if self._are_alike:
                self._are_alike = len(moves) == deal.games and bool((moves == moves[0]).all())
            made += 1
            if give_up and not made % _LONG_GAME and give_up():
                return None
            match.step(moves)
        for player in players:
            player.finish()
        return match.board

    def _luck(self) -> list[bytes]:
        generators = self._chance, *(seat.rng for seat in self._seats)
        return [one.bit_generator.state["state"]["state"].tobytes() for one in generators]

    def has_drawn_luck(self) -> bool:
        is_own = any(player.may_have_drawn_luck() for player in self._players)
        return is_own or self._luck() != self._first_luck

    def is_one_game(self) -> bool:
        """Whether every game has had the same moves, and no luck."""
        self._are_alike = self._are_alike and not self.has_drawn_luck()
        return self._are_alike
