"""Noughts and crosses on a board of any size, written plainly."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from greedy_sim import DRAW, WIN, NextPlayer, TurnGame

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
