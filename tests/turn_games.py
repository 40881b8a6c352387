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


@dataclass(frozen=True)
class Listed(TurnGame):
    """For each position and move, its outcomes. Many of these games can go round for ever."""

    table: tuple = ()
    players: int = 2
    aim: str = "most"

    def start(self):
        return 0

    def moves(self, position):
        return range(len(self.table[position]))

    def outcomes(self, position, move):
        return enumerate(self.table[position][move], 1)


def one_choice(options, start="here"):
    """A solitaire whose options pair each move with its chance of winning, out of 4."""

    class Pick(TurnGame):
        players = 1

        def start(self):
            return start

        def moves(self, position):
            return [move for move, _ in options]

        def outcomes(self, position, move):
            [chance] = (chance for one, chance in options if one is move)
            return [(chance, WIN), (4 - chance, LOSS)]

    return Pick


@dataclass(frozen=True)
class InARow(TurnGame):
    """A position is the mover's marks and the other's, as bits. A spare row keeps lines apart."""

    width: int = 3
    height: int = 3
    line: int = 3
    falls: bool = False

    def start(self):
        return 0, 0

    def moves(self, position):
        taken, step = position[0] | position[1], self.height + 1
        if self.falls:
            return [n for n in range(self.width) if not taken >> n * step + self.height - 1 & 1]
        cells = range(self.width * step)
        return [n for n in cells if n % step < self.height and not taken >> n & 1]

    def outcomes(self, position, move):
        (mine, theirs), step = position, self.height + 1
        taken = mine | theirs
        mine |= (taken + (1 << move * step)) & ~taken if self.falls else 1 << move
        for way in 1, step - 1, step, step + 1:
            run = mine
            for _ in range(self.line - 1):
                run &= run >> way
            if run:
                return [(1, WIN)]
        is_full = taken.bit_count() + 1 == self.width * self.height
        return [(1, DRAW if is_full else NextPlayer((theirs, mine)))]


CONNECT_FOUR = InARow(7, 6, 4, True)
