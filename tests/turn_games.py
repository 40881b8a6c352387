"""A game in the public form. Pig is in the benchmark."""

from dataclasses import dataclass

from greedy_sim import DRAW, LOSS, WIN, NextPlayer, TurnGame, Winners


@dataclass(frozen=True)
class Race(TurnGame):
    """Tuples for positions and moves, and any number of players. A jump can end in a tie."""

    players: int = 3
    length: int = 5

    def start(self):
        return (0,) * self.players

    def moves(self, position):
        return {("walk", 1), ("jump", 2)}

    def outcomes(self, position, move):
        mine, *others = position
        for weight, place in [(1, mine + 1)] if move[1] == 1 else [(0.6, mine + 2), (0.4, 0)]:
            if place < self.length:
                yield weight, NextPlayer((*others, place))
            elif place == self.length:
                yield weight, WIN
            else:
                yield weight / 2, Winners(0, self.players - 1) if others else DRAW
                yield weight / 2, LOSS
