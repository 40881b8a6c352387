"""Writing a finished run's CSV files. Counts of their rows show later if they are whole."""

from pathlib import Path

from greedy_sim.files.text import replacing
from greedy_sim.tournaments import folder as files
from greedy_sim.tournaments import tables
from greedy_sim.tournaments.journal import Journal
from greedy_sim.tournaments.schedule import Schedule
from greedy_sim.tournaments.totals import Totals


def write_logs(
    folder: Path, schedule: Schedule, totals: Totals, journal: Journal
) -> dict[str, int]:
    lines = dict.fromkeys(schedule.logs.columns, 0)
    for name in lines:
        with replacing(folder / name) as file:
            file.buffer.write(schedule.logs.header(name))
            for block, outcome in journal.replay(schedule.blocks()):
                if totals.counts(block) and (rows := outcome.rows.pop(name, b"")):
                    file.buffer.write(rows)
                    lines[name] += rows.count(b"\n")
                    del rows  # Before the next are read.
    return lines


def write_tables(folder: Path, schedule: Schedule, totals: Totals) -> dict[str, int]:
    verdicts: list[tables.Verdict] = []
    matchups: list[tables.Matchup] = []
    standings: list[tables.Standing] = []
    for name, field in schedule.fields.items():
        rows = tables.matchups(field.game, totals.results(name))
        verdicts += tables.verdicts(field, totals.failures[name])
        matchups += rows
        standings += tables.standings(
            field, rows, schedule.is_sampled(name), schedule.options.rank_by
        )
    files.write_table(folder / files.ENTRANTS, tables.Verdict._fields, verdicts)
    files.write_table(folder / files.MATCHUPS, tables.Matchup._fields, matchups)
    files.write_table(folder / files.STANDINGS, tables.Standing._fields, standings)
    return {
        files.ENTRANTS: len(verdicts),
        files.MATCHUPS: len(matchups),
        files.STANDINGS: len(standings),
    }
