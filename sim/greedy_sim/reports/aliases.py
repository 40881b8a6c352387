"""A run without its names.

A reason or a note can hold anything that a student typed, so none is edited to remove names.
Each is written afresh from the few parts that are known to be safe, or left out.
"""

import builtins
import re
from collections.abc import Iterator, Sequence

from greedy_sim.errors import listed
from greedy_sim.tournaments.fields import BETWEEN
from greedy_sim.tournaments.logs import HOUSE
from greedy_sim.tournaments.notes import IDENTICAL
from greedy_sim.tournaments.results import Finished
from greedy_sim.tournaments.series import series_of
from greedy_sim.tournaments.summaries import Matchup, MoveShare, Standing, Verdict

ALIASES = "aliases.csv"
_FAULTS = {
    r"has no strategy|\.py file|only the starter": "no strategy was found in it",
    r"returned None": "it returned no move",
    r"time limit|time-budget": "it took too long",
    r"more memory": "it used too much memory",
    r"answered .*, but ": "it made an illegal move",
}


class Aliases:
    """The same for a run every time, and for all the runs of a series."""

    def __init__(self, finished: Finished) -> None:
        self._games = list(finished.run["rules"])
        self.of = series_of(finished.folder, finished.run).aliases

    def standings(self, rows: Sequence[Standing]) -> list[Standing]:
        """Rows that tie are in the order of their names, so they are put in another."""
        aliased = [row._replace(strategy=self.of[row.strategy]) for row in rows]
        order = sorted(aliased, key=lambda row: (row.place, row.strategy))
        # Whether a lead is clear belongs to the line, as it is the lead over the next one.
        return [
            row._replace(lead_is_clear=was.lead_is_clear)
            for row, was in zip(order, rows, strict=True)
        ]

    def matchups(self, rows: Sequence[Matchup], seats: int) -> list[Matchup]:
        def others(row: Matchup) -> str:
            return BETWEEN.join(self.of.get(label, HOUSE) for label in row.opponents(seats))

        return [row._replace(strategy=self.of[row.strategy], opponent=others(row)) for row in rows]

    def shares(self, rows: Sequence[MoveShare]) -> list[MoveShare]:
        return [
            row._replace(strategy=self.of[row.strategy], opponent=self.of[row.opponent])
            for row in rows
        ]

    def verdicts(self, rows: Sequence[Verdict]) -> list[Verdict]:
        return sorted(
            Verdict(row.game, self.of[row.strategy], row.status, _fault(row.reason)) for row in rows
        )

    def twins(self, notes: Sequence[str]) -> Iterator[str]:
        labels = "|".join(map(re.escape, sorted(self.of, key=len, reverse=True)))
        for game in self._games:
            for note in notes:
                if names := re.fullmatch(f"In {re.escape(game)}, (.*){re.escape(IDENTICAL)}", note):
                    found = re.findall(f"({labels})(?:, | and |$)", names[1])
                    if aliases := sorted(self.of[label] for label in found):
                        yield f"In {game}, {listed(aliases)}{IDENTICAL}"


def _fault(reason: str) -> str:
    for word in re.findall(r"\b(\w+(?:Error|Exception))\b", reason):
        if hasattr(builtins, word):
            return f"it stopped with {word}"
    faults = (fault for sign, fault in _FAULTS.items() if re.search(sign, reason))
    return next(faults, "it could not be played")
