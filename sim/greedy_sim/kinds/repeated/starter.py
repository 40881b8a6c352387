"""A game of your own, to change as you like. Try it with:

greedy-sim play FILE
greedy-sim solve FILE
greedy-sim tournament FILE --noise 0.05
"""

from dataclasses import dataclass

from greedy_sim import RepeatedGame


@dataclass(frozen=True)
class StagHunt(RepeatedGame):
    """A stag feeds both well, but it takes two. A hare can be caught alone."""

    rounds = 50  # --rounds, --noise and --stop-chance come with every repeated game.

    # Each field is a rule option too, such as --hare 2. The comment beside it is its help.
    stag: int = 4  # The points each for a stag.
    hare: int = 3  # The points for a hare.

    def moves(self, seat: int) -> list[str]:
        """The moves of seat 0 or 1. They may be words or numbers."""
        return ["stag", "hare"]

    def payoffs(self, first: str, second: str) -> tuple[int, int]:
        """The points for each seat, when they have made these moves."""
        if first == second == "stag":
            return self.stag, self.stag
        return self.hare * (first == "hare"), self.hare * (second == "hare")
