"""A run's results so far."""

from collections import defaultdict

from greedy_sim.exact.solver import Chances
from greedy_sim.files.text import inert
from greedy_sim.games.scoreboard import Tally
from greedy_sim.tournaments.blocks import Block, Outcome

Seatings = dict[tuple[str, ...], Tally | Chances]
"""By the labels in seat order, and from the first seat's side."""


class Totals:
    def __init__(self) -> None:
        self._seatings: dict[str, Seatings] = defaultdict(dict)
        self.failures: dict[str, dict[str, str]] = defaultdict(dict)
        """For each game, the reason of each entrant that failed in play."""

    def counts(self, block: Block) -> bool:
        """Whether none of the block's entrants has failed."""
        return self.failures[block.game].keys().isdisjoint(block.labels)

    def add(self, block: Block, outcome: Outcome) -> None:
        seatings = self._seatings[block.game]
        if outcome.failure:
            label, reason = outcome.failure
            self.failures[block.game][label] = inert(reason)
        elif outcome.exact:
            seatings[block.labels[::-1]] = outcome.exact[1].for_opponent()
            seatings[block.labels] = outcome.exact[0]
        elif outcome.tally:
            before = seatings.get(block.labels)
            seatings[block.labels] = outcome.tally.plus(
                before if isinstance(before, Tally) else Tally()
            )

    def seatings(self, game: str) -> Seatings:
        """Without any trace of the entrants that failed, however late."""
        out = self.failures[game].keys()
        return {k: result for k, result in self._seatings[game].items() if out.isdisjoint(k)}
