"""Scores under one set of rules: exact between tables, and otherwise from seeded games."""

import warnings
from collections.abc import Sequence
from functools import cached_property, reduce
from typing import NamedTuple

from greedy_sim.core.game import Game, checked_games
from greedy_sim.core.scoreboard import Tally
from greedy_sim.entries.entry import Entrant, distinct
from greedy_sim.errors import BadInput, StrategyError
from greedy_sim.tournaments import runner, statistics
from greedy_sim.tournaments.blocks import Member, Result, Seating
from greedy_sim.tournaments.notes import unfinished_games
from greedy_sim.tournaments.schedule import Schedule, games_for
from greedy_sim.tournaments.statistics import Cell


class Measure(NamedTuple):
    """How one strategy does from each seat, or from each seat against each of several others."""

    cells: list[Cell]
    mean_rounds: float

    @property
    def estimate(self) -> statistics.Estimate:
        return statistics.estimate(self.cells)

    @property
    def games(self) -> int:
        """0 if it is exact."""
        return int(sum(cell.games for cell in self.cells))


def method(games: int) -> str:
    return "simulated" if games else "exact"


class Referee:
    """Whoever is measured gets the same luck from the same seed, which steadies comparisons.

    A StrategyError carries the label of whoever failed.
    """

    def __init__(self, game: Game, games: int | None) -> None:
        self.game, self._asked = game, games
        self._has_warned = False
        if games is not None:
            checked_games(game, games)

    def usual_games(self, entrants: Sequence[Entrant]) -> int:
        return games_for(self.game, self._asked, [one.player for one in entrants if one.player])

    def against(self, entrant: Entrant, field: Sequence[Entrant], games: int, seed: int) -> Measure:
        """Each of the field in turn fills the other seats, for this many games."""
        cells, rounds = [], []
        for number, opponent in enumerate(field or [entrant]):
            distinct([entrant, opponent])
            results = self._results(entrant, opponent, games, seed + number)
            by_seat = {
                side or labels.index(entrant.label): v for (labels, side), v in results.items()
            }
            for seat, result in sorted(by_seat.items()):
                cells.append(statistics.cell_of(self.game, result.tally, seat, result.exact))
                rounds.append(result.tally.rounds / result.tally.games)
        return Measure(cells, sum(rounds) / len(rounds))

    def among_itself(self, entrant: Entrant, seed: int) -> Measure:
        """With a copy in every seat."""
        results = list(self._results(entrant, entrant, self.usual_games([entrant]), seed).values())
        tally = reduce(Tally.plus, (result.tally for result in results))
        seats = range(len(self.game.seats))
        cells = [statistics.cell_of(self.game, tally, seat, results[0].exact) for seat in seats]
        return Measure(cells, tally.rounds / tally.games)

    def _results(
        self, entrant: Entrant, opponent: Entrant, games: int, seed: int
    ) -> dict[Seating, Result]:
        game, seats = self.game, len(self.game.seats)
        members = {one.label: Member(one.player, "") for one in (opponent, entrant) if one.player}
        conditions = game.about.conditions
        games = -(-games // seats) * seats
        exact = bool(entrant.table and opponent.table) and self._can_solve
        labels = [entrant.label], opponent.label
        schedule = Schedule(game, members, *labels, seed, conditions, games, exact)
        totals = runner.play_schedule(schedule.with_the_same_luck())
        for label, reason in totals.failures.items():
            raise StrategyError(reason, label)
        if stopped := unfinished_games(schedule, totals, with_advice=False):
            if game.scoring.in_points:
                raise BadInput(
                    f"{entrant.label} has no mean points, as some of its games do not end within "
                    f"{conditions.max_rounds:,} {game.about.round_name}; try "
                    "`tournament --max-rounds N`."
                )
            if not self._has_warned:
                warnings.warn(stopped, stacklevel=1)
            self._has_warned = True
        return totals.results()

    @cached_property
    def _can_solve(self) -> bool:
        return self.game.exact.is_possible
