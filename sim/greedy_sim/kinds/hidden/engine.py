"""A `HiddenGame` between tables, which a compiled loop plays many moves at a time."""

import numpy as np

from greedy_sim.core.arrays import Ints
from greedy_sim.core.lottery import random_key
from greedy_sim.core.match import Steps
from greedy_sim.kinds.hidden.explored import HiddenExplored
from greedy_sim.kinds.turn.engine import LONG_GAME, After, GraphMatch


class HiddenMatch(GraphMatch):
    _explored: HiddenExplored

    def _moves(self) -> Steps:
        if all(seat.table for seat in self.seats) and not self.board.ledger:
            self._between_tables()
        else:
            yield from super()._moves()

    def _between_tables(self) -> None:
        """Between its calls of the kernel, endless games are stopped."""
        games, after, made = np.arange(self.deal.games), self._dealt(), 0
        rounds: Ints = np.ones(len(games), np.int32)
        while True:
            firsts = np.zeros(len(games), np.int8)
            going = ~self._settle(after, games, firsts, rounds)
            most = self.conditions.max_rounds
            if made:
                going &= ~self._stopped(going, made >= most, made, after.at, firsts, games, rounds)
            if not len(games := games[going]):
                return
            moves = min(LONG_GAME, most - made) if made < most else LONG_GAME
            rounds = np.full(len(games), made, np.int32)
            after, made = self._played(after.endings[going], moves, rounds), made + moves

    def _played(self, codes: Ints, most_moves: int, rounds: Ints) -> After:
        from greedy_sim.solvers.hidden.kernel import play

        sights, in_points = self._explored.menus, self._graph.paid is not None
        tables = [seat.table.arrays for seat in self.seats] * 8  # It is compiled once, for eight.
        arrays = (sights.sight_of, sights.strides, sights.move_counts), self._graph.arrays
        points, key = np.zeros((len(codes), sights.seats * in_points)), random_key(self._chance)
        play(tuple(tables[:8]), *arrays, most_moves, key, codes, rounds, points)
        return After(codes >> 1, np.zeros(len(codes), bool), codes, points if in_points else None)
