"""A run's results so far."""

from collections import defaultdict
from collections.abc import Mapping
from typing import NamedTuple

from greedy_sim.core.scoreboard import Tally
from greedy_sim.files.text import inert
from greedy_sim.tournaments.blocks import Block, Outcome, Seating


class Result(NamedTuple):
    tally: Tally
    exact: bool


class Totals:
    def __init__(self, withdrawn: Mapping[str, Mapping[str, str]]) -> None:
        self._results: dict[str, dict[Seating, Result]] = defaultdict(dict)
        self.failures = defaultdict(dict, {game: dict(out) for game, out in withdrawn.items()})
        """For each game, the reason of each entrant that failed in play."""
        self.unrepeatable: dict[str, dict[str, str]] = defaultdict(dict)

    def counts(self, block: Block) -> bool:
        """Whether none of the block's entrants has failed."""
        return self.failures[block.game].keys().isdisjoint(block.labels)

    def add(self, block: Block, outcome: Outcome) -> None:
        results = self._results[block.game]
        if outcome.failure:
            label, reason = outcome.failure
            self.failures[block.game][label] = inert(reason)
        for seating, tally in zip(block.seatings, outcome.tallies, strict=False):
            before = results.get(seating)
            results[seating] = Result(tally.plus(before.tally) if before else tally, not block.deal)
        self.unrepeatable[block.game] = outcome.unrepeatable | self.unrepeatable[block.game]

    def results(self, game: str) -> dict[Seating, Result]:
        """Without any trace of the entrants that failed, however late."""
        out = self.failures[game].keys()
        return {k: result for k, result in self._results[game].items() if out.isdisjoint(k.labels)}
