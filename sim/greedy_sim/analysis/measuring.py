"""Scores under one set of rules: exact between tables, and otherwise from seeded games."""

from collections.abc import Sequence
from typing import NamedTuple

from greedy_sim.core.game import Game
from greedy_sim.core.match import Conditions
from greedy_sim.core.scoreboard import Tally
from greedy_sim.core.solver import in_each_seat
from greedy_sim.entries.entrant import Entrant
from greedy_sim.entries.entry import distinct
from greedy_sim.errors import BadInput, StrategyError
from greedy_sim.hosting.hosted import HOSTED_GAMES
from greedy_sim.tournaments import statistics
from greedy_sim.tournaments.blocks import Block, Member, Seating, Task, run_task
from greedy_sim.tournaments.rows import Logs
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
        return sum(cell.games for cell in self.cells)


def method(games: int) -> str:
    return "simulated" if games else "exact"


class Referee:
    """Whoever is measured gets the same luck from the same seed, which steadies comparisons.

    A StrategyError carries the label of whoever failed.
    """

    def __init__(self, game: Game, games: int | None) -> None:
        self.game, self._asked = game, games
        game.games_to_play(games)

    def usual_games(self, entrants: Sequence[Entrant]) -> int:
        hosted = any(one.player and one.player.hosted for one in entrants)
        return self.game.games_to_play(self._asked, hosted)

    def against(self, entrant: Entrant, field: Sequence[Entrant], games: int, seed: int) -> Measure:
        """Each of the field in turn fills the other seats, for this many games."""
        cells, rounds, seats = [], [], len(self.game.seats)
        for number, opponent in enumerate(field or [entrant]):
            distinct([entrant, opponent])
            seatings = in_each_seat(entrant, opponent, seats)
            tallies, played = self._tallies(seatings, -(-games // seats), seed + number, entrant)
            cells += [self._cell(tally, seat, played) for seat, tally in enumerate(tallies)]
            rounds += [tally.rounds / tally.games for tally in tallies]
        return Measure(cells, sum(rounds) / len(rounds))

    def among_itself(self, entrant: Entrant, seed: int) -> Measure:
        """With a copy in every seat."""
        seating, games = [entrant] * len(self.game.seats), self.usual_games([entrant])
        [tally], played = self._tallies([seating], games, seed, entrant)
        cells = [self._cell(tally, seat, played) for seat in range(len(seating))]
        return Measure(cells, tally.rounds / tally.games)

    def _cell(self, tally: Tally, seat: int, played: bool) -> Cell:
        score = tally.score(seat, self.game.unfinished_score)
        return statistics.cell(score, int(tally.games) * played, int(tally.wins(seat)))

    def _tallies(
        self, seatings: Sequence[Sequence[Entrant]], games: int, seed: int, measured: Entrant
    ) -> tuple[list[Tally], bool]:
        """One for each seating, and whether games had to be played."""
        if all(one.table for one in seatings[0]):
            try:
                tables = [[one.table for one in seating] for seating in seatings]
                return self.game.solver().evaluate(tables), False
            except BadInput:  # These rules have no exact answers.
                pass
        return self._played(seatings, games, seed, measured), True

    def _played(
        self, seatings: Sequence[Sequence[Entrant]], games: int, seed: int, measured: Entrant
    ) -> list[Tally]:
        game = self.game
        members = {
            one.label: Member(one.player, str(one.label == measured.label), 0)
            for one in seatings[0]
            if one.player
        }
        hosted = any(member.player.hosted for member in members.values())
        batch = min(game.batch_games, HOSTED_GAMES) if hosted else game.batch_games
        deals = list(game.deals(games, batch, seed))
        blocks: list[Block] = []
        for seating in seatings:
            labels = (Seating(tuple(one.label for one in seating)),)
            for deal in deals:
                number, share = len(blocks), deal.games / games / len(seatings)
                blocks.append(Block(number, game.name, labels, deal, number, share=share))
        conditions = Conditions(game.default_max_rounds(), stops_cycles=True)
        tallies = [Tally({}, 0)] * len(seatings)
        outcomes = run_task(Task(game, seed, conditions, Logs({}), members, blocks))
        for number, outcome in enumerate(outcomes):
            assert outcome  # Only a failure leaves later blocks out.
            if outcome.failure:
                label, reason = outcome.failure
                raise StrategyError(reason, label)
            place = number // len(deals)
            tallies[place] = tallies[place].plus(outcome.tallies[0])
        return tallies
