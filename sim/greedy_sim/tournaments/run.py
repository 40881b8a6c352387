"""A tournament from start to finish, new or resumed."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from greedy_sim.entrants.entry import Entrant, Entry
from greedy_sim.entrants.loading import Loading
from greedy_sim.errors import GreedySimError
from greedy_sim.files.text import check_folder, replacing
from greedy_sim.games.seeds import chosen_seed
from greedy_sim.progress import progress_bar
from greedy_sim.tournaments import folder as files
from greedy_sim.tournaments import game_rows, record, tables
from greedy_sim.tournaments.blocks import Block, Outcome, run_task
from greedy_sim.tournaments.fields import Field, load_fields, name_fields
from greedy_sim.tournaments.journal import JOURNAL, ROWS, Journal
from greedy_sim.tournaments.options import Options
from greedy_sim.tournaments.schedule import Schedule
from greedy_sim.tournaments.totals import Totals
from greedy_sim.tournaments.workers import Workers, open_workers


class Runner:
    """Where and how visibly to run. None of it changes a result."""

    def __init__(self, jobs: int | None, scheduler: str | None, progress: bool) -> None:
        self._open_workers = partial(open_workers, jobs, scheduler)
        self._bar = partial(progress_bar, shown=progress)
        self.resumable: Path | None = None
        """The folder of a run that has begun and not ended."""

    def start(self, options: Options, out: Path | None) -> Path:
        options = replace(options, seed=chosen_seed(options.seed))
        fields = name_fields(options, Path())
        if out:
            files.check_free(out)
        check_folder(out or files.DEFAULT_PARENT)
        with self._open_workers() as workers:
            fields, notes = load_fields(fields, options, partial(self._load, workers))
            folder = out or files.new_folder(options.game or "tournament")
            folder.mkdir(parents=True, exist_ok=True)
            with files.locked(folder):
                files.check_free(folder)
                run = record.describe(folder, options, fields, notes)
                files.write_run(folder, run)
                self._complete(folder, run, Schedule(fields, options), workers)
        return _tidy(folder)

    def resume(self, folder: Path, given: Options) -> Path:
        run = files.read_run(folder)
        options = record.stored_options(folder, run, given)
        with files.locked(folder):
            if not files.read_run(folder)["complete"]:
                fields = record.stored_fields(folder, run, options)
                with self._open_workers() as workers:
                    fields, _ = load_fields(fields, options, partial(self._load, workers))
                    record.check_loaded(run, fields)
                    self._complete(folder, run, Schedule(fields, options), workers)
        return _tidy(folder)

    def _load(
        self, workers: Workers, loading: Loading, entries: Sequence[Entry]
    ) -> Iterator[list[Entrant]]:
        with self._bar(f"Loading {loading.game.name}", len(entries)) as advance:
            for _, entrants in workers.in_order(loading, entries):
                advance(1)
                yield entrants

    def _complete(
        self, folder: Path, run: dict[str, Any], schedule: Schedule, workers: Workers
    ) -> None:
        self.resumable = folder if run["resumable"] else None
        totals = Totals()
        with Journal(folder) as journal:
            blocks = schedule.blocks()
            self._play(schedule, _replayed(journal, blocks), blocks, totals, journal, workers)
            for name, field in schedule.fields.items():
                if shortage := field.shortage(totals.failures[name]):
                    self.resumable = None
                    raise GreedySimError(shortage)
            rows = (
                _write_games(folder, schedule, totals, journal) if schedule.options.per_game else {}
            )
        rows |= _write_tables(folder, schedule.fields.values(), totals)
        notes = [
            f"In {game}, {', '.join(labels[:-1])} and {labels[-1]} behave identically, so they tie."
            for game, groups in schedule.twins.items()
            for labels in groups
        ]
        files.write_run(
            folder, run | {"complete": True, "notes": run["notes"] + notes, "rows": rows}
        )
        self.resumable = None

    def _play(
        self,
        schedule: Schedule,
        finished: Iterable[tuple[Block, Outcome]],
        blocks: Iterator[Block],
        totals: Totals,
        journal: Journal,
        workers: Workers,
    ) -> None:
        done = 0
        for block, outcome in finished:
            totals.add(block, outcome)
            done += schedule.size(block)
        with self._bar("Playing", schedule.total_size(), done) as advance:

            def counts(block: Block) -> bool:
                if not totals.counts(block):
                    advance(schedule.size(block))
                return totals.counts(block)

            for task, outcomes in workers.in_order(
                run_task, schedule.tasks(filter(counts, blocks))
            ):
                for block, result in zip(task.blocks, outcomes, strict=True):
                    if not counts(block):
                        continue
                    if not result:  # Skipped for a failure that turned out not to count.
                        [result] = workers.executor.submit(
                            run_task, schedule.task([block])
                        ).result()
                    assert result
                    journal.append(block.place, result)
                    totals.add(block, result)
                    advance(schedule.size(block))
                journal.checkpoint()


def _replayed(journal: Journal, blocks: Iterator[Block]) -> Iterator[tuple[Block, Outcome]]:
    """The journal beside its blocks. `blocks` is left at the first one still to play."""
    for place, outcome in journal.replay():
        block = next((block for block in blocks if block.place == place), None)
        if block is None:
            raise GreedySimError(f"{JOURNAL} is not this run's; delete it to play from the start.")
        yield block, outcome


def _write_games(
    folder: Path, schedule: Schedule, totals: Totals, journal: Journal
) -> dict[str, int]:
    games = 0
    with replacing(folder / files.GAMES) as file:
        file.buffer.write(game_rows.header([field.game for field in schedule.fields.values()]))
        for block, outcome in _replayed(journal, schedule.blocks()):
            if outcome.tally and totals.counts(block):
                file.buffer.write(outcome.rows)
                games += outcome.tally.games
    return {files.GAMES: games}


def _write_tables(folder: Path, fields: Iterable[Field], totals: Totals) -> dict[str, int]:
    """The number of rows in each file, which shows later whether it is whole."""
    verdicts: list[tables.Verdict] = []
    matchups: list[tables.Matchup] = []
    standings: list[tables.Standing] = []
    for field in fields:
        rows = tables.matchups(field, totals.seatings(field.game.name))
        verdicts += tables.verdicts(field, totals.failures[field.game.name])
        matchups += rows
        standings += tables.standings(field, rows)
    files.write_table(folder / files.ENTRANTS, tables.Verdict._fields, verdicts)
    files.write_table(folder / files.MATCHUPS, tables.Matchup._fields, matchups)
    files.write_table(folder / files.STANDINGS, tables.Standing._fields, standings)
    return {
        files.ENTRANTS: len(verdicts),
        files.MATCHUPS: len(matchups),
        files.STANDINGS: len(standings),
    }


def _tidy(folder: Path) -> Path:
    """A finished folder keeps only its results."""
    for path in folder / JOURNAL, folder / ROWS, folder / files.LOCK, *folder.glob(".*.draft"):
        with suppress(OSError):
            path.unlink()
    return folder
