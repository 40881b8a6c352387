"""The rows of standings.csv, matchups.csv and entrants.csv. The classes are their columns."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from greedy_sim.exact.solver import Chances
from greedy_sim.games.scoreboard import Tally
from greedy_sim.tournaments import statistics
from greedy_sim.tournaments.fields import Field
from greedy_sim.tournaments.game_rows import HOUSE
from greedy_sim.tournaments.statistics import Cell
from greedy_sim.tournaments.totals import Seatings

_DIGITS = 12


class Standing(NamedTuple):
    game: str
    rules: str
    place: int
    strategy: str
    score: float
    ci_low: float
    ci_high: float
    lead_is_clear: bool
    games: int
    wins: int
    losses: int
    unfinished: int


class Matchup(NamedTuple):
    game: str
    rules: str
    strategy: str
    opponent: str
    seat: str
    method: str
    games: int
    wins: int
    losses: int
    unfinished: int
    score: float
    ci_low: float
    ci_high: float
    mean_rounds: float
    unfinished_share: float

    @property
    def cell(self) -> Cell:
        counts = self.wins, self.losses, self.unfinished
        return statistics.simulated(*counts) if self.games else Cell(self.score)


class Verdict(NamedTuple):
    game: str
    strategy: str
    status: str
    reason: str


def _rounded(*figures: float) -> list[float]:
    return [round(figure, _DIGITS) + 0.0 for figure in figures]


def matchups(field: Field, seatings: Seatings) -> list[Matchup]:
    rules, rows = str(field.rules), []
    for labels, result in seatings.items():
        for seat, label in enumerate(labels):
            if isinstance(result, Chances):
                counts = 0, 0, 0, 0
                cell = Cell((result.for_opponent() if seat else result).score)
                lengths = result.rounds, result.unfinished
            else:
                counts = result.games, result[seat], result[1 - seat], result.unfinished
                cell = statistics.simulated(*counts[1:])
                lengths = result.rounds / result.games, result.unfinished / result.games
            who = label, [*labels, HOUSE][1 - seat], field.game.seats[seat]
            method = "simulated" if isinstance(result, Tally) else "exact"
            figures = _rounded(*statistics.estimate([cell])[:3], *lengths)
            rows.append(Matchup(field.game.name, rules, *who, method, *counts, *figures))
    return sorted(
        rows, key=lambda row: (row.strategy, row.opponent, field.game.seats.index(row.seat))
    )


def standings(field: Field, rows: list[Matchup]) -> Iterator[Standing]:
    ranked = {entrant.label for entrant in field.entrants}
    played: dict[str, list[Matchup]] = defaultdict(list)
    for row in rows:
        if row.strategy in ranked and (not field.opponent or row.opponent == field.opponent.label):
            played[row.strategy].append(row)
    scores = {label: statistics.estimate([row.cell for row in played[label]]) for label in played}
    order = sorted(sorted(scores), key=lambda label: -round(scores[label].score, _DIGITS - 2))
    place = 1
    for number, (label, chaser) in enumerate(zip(order, [*order[1:], None], strict=True), 1):
        mine, clear = played[label], False
        if chaser:
            shared = sum(row.cell.variance for row in mine if row.opponent == chaser)
            clear = statistics.lead_is_clear(scores[label], scores[chaser], shared / len(mine) ** 2)
        score, low, high = _rounded(*scores[label][:3])
        counts = map(
            sum, zip(*((r.games, r.wins, r.losses, r.unfinished) for r in mine), strict=True)
        )
        yield Standing(
            field.game.name, mine[0].rules, place, label, score, low, high, clear, *counts
        )
        if chaser and scores[label].score - scores[chaser].score > statistics.SAME:
            place = number + 1


def verdicts(field: Field, failures: dict[str, str]) -> Iterator[Verdict]:
    for label in sorted(field.everyone):
        reason = field.everyone[label].reason or failures.get(label, "")
        yield Verdict(field.game.name, label, "disqualified" if reason else "ok", reason)
