"""What has happened lately, in the forms that the models share."""

import numpy as np

from greedy_sim import Floats, Ints
from greedy_strategies.mind_reader.columns import Columns, zeros

LAGS = 12  # The rounds remembered.


class History(Columns):
    """A move is +1 for odd, -1 for even, and 0 where it is not known.

    Our move is called by the parity that beats it. So an opponent who predicts us plays the move
    that it expects of us, whichever side we are on.
    """

    def __init__(self, games: int) -> None:
        self.rounds = 0
        self.bet = self.bet_before = np.zeros(games, np.int64)  # Theirs.
        self.result = self.result_before = zeros(games)  # +1 for their win.
        self.moves = zeros(1 + 2 * LAGS, games)  # A constant, then ours and theirs, newest first.
        self.moves[0] = 1

    def add(self, bet: Ints, our_result: Ints) -> None:
        self.rounds += 1
        self.bet_before, self.bet = self.bet, bet
        self.result_before, self.result = self.result, (-our_result).astype(np.float32)
        self.moves[3:] = self.moves[1:-2]
        self.moves[2] = 2 * (bet & 1) - 1
        self.moves[1] = self.moves[2] * self.result

    @property
    def ours(self) -> Floats:
        """(rounds ago, game)"""
        return self.moves[1::2]

    @property
    def theirs(self) -> Floats:
        """(rounds ago, game)"""
        return self.moves[2::2]
