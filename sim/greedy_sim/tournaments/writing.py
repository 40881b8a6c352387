"""Writing a finished run's CSV files. Counts of their rows show later if they are whole."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from greedy_sim.files.text import replacing
from greedy_sim.tournaments import folder as results_folder
from greedy_sim.tournaments import summaries
from greedy_sim.tournaments.blocks import Block, Totals
from greedy_sim.tournaments.fields import Field
from greedy_sim.tournaments.planning import twins_in
from greedy_sim.tournaments.schedule import Schedule
from greedy_sim.tournaments.store import Store


class Played(NamedTuple):
    """One game's part of a run."""

    field: Field
    schedule: Schedule
    totals: Totals
    used: dict[str, dict[str, str]]
    reused: int
    """Its pairings that came from an earlier run."""

    def blocks(self) -> Iterator[Block]:
        """Those of the entrants that did not fail."""
        return filter(self.totals.includes, self.schedule.blocks())


def headers(games: Sequence[Played]) -> dict[str, bytes]:
    """Of each file of rows."""
    all_logs = [game.schedule.logs for game in games]
    return {name: logs.header(name) for logs in all_logs for name in logs.columns}


def write_logs(folder: Path, games: Sequence[Played], store: Store) -> dict[str, int]:
    lines = dict.fromkeys(headers(games), 0)
    for name, header in headers(games).items():
        own = (game for game in games if name in game.schedule.logs.columns)
        with replacing(folder / name) as file:
            file.buffer.write(header)
            for block in (block for game in own for block in game.blocks()):
                rows = store.outcome(block.key).rows.get(name, b"")
                file.buffer.write(rows)
                lines[name] += rows.count(b"\n")
                del rows  # Before the next are read.
    return lines


def write_results(folder: Path, games: Sequence[Played], rank_by: str) -> dict[str, int]:
    verdicts: list[summaries.Verdict] = []
    matchups: list[summaries.Matchup] = []
    standings: list[summaries.Standing] = []
    shares: list[summaries.MoveShare] = []
    for field, schedule, totals, *_ in games:
        rows = summaries.matchups(field.game, totals.results())
        verdicts += summaries.verdicts(field, totals.failures)
        matchups += rows
        shares += summaries.move_shares(field.game, totals.results())
        standings += summaries.standings(
            field, rows, twins_in(schedule), schedule.is_sampled, rank_by
        )
    in_points = any(game.field.game.scoring.in_points for game in games)
    written: dict[str, list[Any]] = {
        results_folder.ENTRANTS: verdicts,
        results_folder.MATCHUPS: matchups,
        results_folder.STANDINGS: standings,
        **({results_folder.SHARES: shares} if shares else {}),
    }
    for name, some in written.items():
        columns = summaries.columns_of(some[0], in_points)
        results_folder.write_table(folder / name, columns, (row[: len(columns)] for row in some))
    return {name: len(some) for name, some in written.items()}
