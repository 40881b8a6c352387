"""Games in the public form."""

from dataclasses import dataclass
from typing import NamedTuple

from greedy_sim import DRAW, LOSS, WIN, NextPlayer, TurnGame, Winners


class Position(NamedTuple):
    score: int
    opponent: int
    pot: int

    @property
    def lead(self):
        return self.score - self.opponent


ONE_DIE = {0: 1, 2: 1, 3: 1, 4: 1, 5: 1, 6: 1}
TWO_DICE = {0: 10, -1: 1, 4: 1, 5: 2, 6: 3, 7: 4, 8: 5, 9: 4, 10: 3, 11: 2, 12: 1}


@dataclass(frozen=True)
class Pig(TurnGame):
    """Roll, and hold before a 1."""

    target: int = 20  # The score that wins.
    two_dice: bool = False

    def start(self):
        return Position(0, 0, 0)

    def moves(self, position):
        return ["roll", "hold"] if position.pot else ["roll"]

    def outcomes(self, position, move):
        score, opponent, pot = position
        if move == "hold":
            yield 1, NextPlayer(Position(opponent, score + pot, 0))
            return
        for points, weight in (TWO_DICE if self.two_dice else ONE_DIE).items():
            if points <= 0:
                yield weight, NextPlayer(Position(opponent, 0 if points else score, 0))
            elif score + pot + points >= self.target:
                yield weight, WIN
            else:
                yield weight, Position(score, opponent, pot + points)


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
