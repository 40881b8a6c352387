"""Rock, paper, scissors."""

from greedy_sim.kinds.protocol import RepeatedGame

_BEATS = {"rock": "scissors", "paper": "rock", "scissors": "paper"}


class RockPaperScissors(RepeatedGame):
    """Rock, paper, scissors: outguess your opponent, throw after throw.

    Rock beats scissors, scissors beat paper, and paper beats rock. A throw pays 1, 0 or -1.
    """

    rounds = 1_000

    def moves(self, seat: int) -> list[str]:
        return list(_BEATS)

    def payoffs(self, first: str, second: str) -> tuple[int, int]:
        won = (_BEATS[first] == second) - (_BEATS[second] == first)
        return won, -won
