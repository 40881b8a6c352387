"""Following each seat's amount through a batch of games: its money, points, or score plus pot."""

import numpy as np

from greedy_sim.core.arrays import Array, Floats, Ints


class Ledger:
    """An engine enters the amounts at the start, and after every move that could change them."""

    def __init__(self, games: int, seats: int) -> None:
        self.amounts = np.zeros((seats, games))

    def enter(self, seat: int, games: Ints, rounds: int | Ints, amounts: Array) -> None:
        """`rounds` is that of the move, or 0 at the start."""
        self.amounts[seat, games] = amounts


class Changes(Ledger):
    """What each move did to its mover's amount."""

    def __init__(self, games: int, seats: int) -> None:
        super().__init__(games, seats)
        self._waiting: dict[int, tuple[Ints, Floats]] = {}

    def of_move(self, seat: int, games: Ints) -> Floats:
        """It is filled in once the move has been made. In a game with no amount it stays blank."""
        self._waiting[seat] = games, (changes := np.full(len(games), np.nan))
        return changes

    def enter(self, seat: int, games: Ints, rounds: int | Ints, amounts: Array) -> None:
        movers, changes = self._waiting.pop(seat, (games[:0], np.zeros(0)))
        before = self.amounts[seat, movers]
        super().enter(seat, games, rounds, amounts)
        changes[:] = self.amounts[seat, movers] - before
