"""One game's results so far."""

from typing import NamedTuple

from greedy_sim.core.scoreboard import Tally
from greedy_sim.files.text import inert
from greedy_sim.tournaments.blocks import Block, Outcome, Seating


class Result(NamedTuple):
    tally: Tally
    exact: bool


class Totals:
    def __init__(self) -> None:
        self._results: dict[Seating, Result] = {}
        self.failures: dict[str, str] = {}
        """The reason of each entrant that failed in play."""
        self.unrepeatable: dict[str, str] = {}

    def counts(self, block: Block) -> bool:
        """Whether none of the block's entrants has failed."""
        return self.failures.keys().isdisjoint(block.labels)

    def add(self, block: Block, outcome: Outcome) -> None:
        if outcome.failure:
            label, reason = outcome.failure
            self.failures[label] = inert(reason)
        for seating, tally in zip(block.seatings, outcome.tallies, strict=False):
            before = self._results.get(seating)
            tally = tally.plus(before.tally) if before else tally
            self._results[seating] = Result(tally, not block.deal)
        self.unrepeatable = outcome.unrepeatable | self.unrepeatable

    def results(self) -> dict[Seating, Result]:
        """Without any trace of the entrants that failed, however late."""
        out = self.failures.keys()
        return {k: result for k, result in self._results.items() if out.isdisjoint(k.labels)}
