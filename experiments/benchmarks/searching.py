"""Large games: the speed of `search`, and what a few games cost."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

import greedy_sim
from benchmarks.measure import Row, need, one_core, timed
from greedy_sim import DRAW, WIN, NextPlayer, TurnGame
from greedy_sim.core.scoring import Scoring
from greedy_sim.kinds.calls import Caller
from greedy_sim.kinds.turn.search import TreeSearch

_ROLLOUTS = 1_000
Board = tuple[int, ...]


@dataclass(frozen=True)
class NoughtsAndCrosses(TurnGame):
    """The mover's marks are 1, and the other's are -1."""

    side: int = 3

    def start(self) -> Board:
        return (0,) * self.side**2

    def moves(self, position: Board) -> list[int]:
        return [cell for cell, mark in enumerate(position) if not mark]

    def outcomes(self, position: Board, move: int) -> Iterator[tuple[int, Any]]:
        board, side = (*position[:move], 1, *position[move + 1 :]), self.side
        row, column = board[move - move % side :][:side], board[move % side :: side]
        if side in map(sum, (row, column, board[:: side + 1], board[side - 1 : -1 : side - 1])):
            yield 1, WIN
        else:
            yield 1, DRAW if all(board) else NextPlayer(tuple(-mark for mark in board))


def against_open_spiel() -> Iterator[Row]:
    mcts = need("open_spiel.python.algorithms.mcts")
    need("open_spiel.python.games.tic_tac_toe")
    game, rng = need("pyspiel").load_game("python_tic_tac_toe"), np.random.RandomState(1)
    bot = mcts.MCTSBot(game, 1.4, _ROLLOUTS, mcts.RandomRolloutEvaluator(1, rng), random_state=rng)
    ours = TreeSearch(Caller(rules := NoughtsAndCrosses()), Scoring.WINS, 8, _ROLLOUTS)
    jobs = partial(ours.best_place, rules.start(), 1), partial(bot.step, game.new_initial_state())
    with one_core():
        (mine, _), (theirs, _) = timed(*jobs, repeats=5)
    detail = f"{_ROLLOUTS / mine:,.0f} against {_ROLLOUTS / theirs:,.0f} rollouts a second"
    yield Row("search, against OpenSpiel's MCTSBot in Python", theirs / mine, detail, 2)


def a_few_games() -> Iterator[Row]:
    def ten_games(side: int) -> None:
        greedy_sim.tournament(NoughtsAndCrosses(side), ["random", "always:0"], games=10, jobs=1)

    with one_core():
        (huge, _), (tiny, _) = timed(partial(ten_games, 5), partial(ten_games, 2), repeats=10)
    detail = f"{1000 * huge:.0f} ms against {1000 * tiny:.0f} ms"
    yield Row("ten games of a huge game, against a tiny one", huge / tiny, detail, at_most=2)
