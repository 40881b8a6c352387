"""A tournament from start to finish, new or resumed."""

import warnings
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from greedy_sim.core.seeds import chosen_seed
from greedy_sim.entries.entrant import Entrant
from greedy_sim.entries.entry import Entry
from greedy_sim.entries.loading import Loading
from greedy_sim.errors import GreedySimError
from greedy_sim.files import progress
from greedy_sim.files.text import check_folder
from greedy_sim.tournaments import folder as files
from greedy_sim.tournaments import record
from greedy_sim.tournaments.blocks import Block, Outcome, Task, run_task
from greedy_sim.tournaments.fields import Field, load_fields, name_fields
from greedy_sim.tournaments.journal import Journal, journal_files
from greedy_sim.tournaments.notes import notes
from greedy_sim.tournaments.options import Options
from greedy_sim.tournaments.schedule import Schedule
from greedy_sim.tournaments.totals import Totals
from greedy_sim.tournaments.workers import Workers, open_workers
from greedy_sim.tournaments.writing import write_logs, write_tables

Run = dict[str, Any]


class Runner:
    """Where to run. None of it changes a result."""

    def __init__(self, jobs: int | None, scheduler: str | None) -> None:
        self._open_workers = partial(open_workers, jobs, scheduler)
        self.resumable: Path | None = None
        """The folder of a run that has begun and not ended."""

    def start(self, options: Options, out: Path | None) -> Path:
        options = replace(options, seed=chosen_seed(options.seed))
        fields = name_fields(options, Path())
        if out:
            files.check_free(out)
        check_folder(out or files.DEFAULT_PARENT)
        with self._open_workers() as workers:
            fields, said = load_fields(fields, partial(load_entries, workers))
            schedule = Schedule(fields, options, {})
            folder = out or files.new_folder(fields[0].game.name if options.game else "tournament")
            folder.mkdir(parents=True, exist_ok=True)
            with files.locked(folder):
                files.check_free(folder)
                run = record.describe(folder, options, fields, said)
                files.write_run(folder, run)
                self._complete(folder, run, schedule, workers)
        return _tidy(folder)

    def resume(self, folder: Path, given: Options) -> Path:
        options = record.stored_options(folder, files.read_run(folder), given)
        with files.locked(folder):
            if not (run := files.read_run(folder))["complete"]:
                fields = record.stored_fields(folder, run, options)
                with self._open_workers() as workers:
                    fields, said = load_fields(fields, partial(load_entries, workers))
                    if record.is_from_an_earlier_release(run):
                        run = _afresh(folder, run, options, fields, said)
                    record.check_loaded(run, fields)
                    schedule = Schedule(fields, options, run["withdrawn"])
                    self._complete(folder, run, schedule, workers)
        return _tidy(folder)

    def _complete(self, folder: Path, run: Run, schedule: Schedule, workers: Workers) -> None:
        self.resumable = folder if run["resumable"] else None
        with Journal(folder, run["journal"]) as journal:
            while not _play(schedule, totals := Totals(run["withdrawn"]), journal, workers):
                # In this order, a crash in between only plays the old sample again.
                journal.clear()
                files.write_run(folder, run := run | {"withdrawn": dict(totals.failures)})
                schedule = Schedule([*schedule.fields.values()], schedule.options, run["withdrawn"])
            for name, field in schedule.fields.items():
                if shortage := field.shortage(totals.failures[name]):
                    self.resumable = None
                    raise GreedySimError(shortage)
            with progress.task("Writing the results"):
                rows = write_logs(folder, schedule, totals, journal)
                rows |= write_tables(folder, schedule, totals)
        said = [*run["notes"], *notes(schedule, totals)]
        files.write_run(folder, run | {"complete": True, "notes": said, "rows": rows})
        self.resumable = None


def _afresh(folder: Path, old: Run, options: Options, fields: list[Field], said: list[str]) -> Run:
    """Another release draws other luck, so its blocks cannot join ours. Its journal is kept."""
    note = (
        f"This run was begun by greedy-sim {old['versions'].get('greedy-sim')}, whose games cannot "
        "be continued, so its job is played afresh."
    )
    warnings.warn(note, stacklevel=1)
    run = record.describe(folder, options, fields, [*said, note])
    run |= {"started_in": old["started_in"], "journal": f"-{run['versions']['greedy-sim']}"}
    files.write_run(folder, run)
    return run


def load_entries(
    workers: Workers, loading: Loading, entries: Sequence[Entry]
) -> Iterator[list[Entrant]]:
    with progress.task("Loading", len(entries)) as task:
        for _, entrants in workers.in_order(loading, entries, task, lambda entry: entry.label):
            task.done += 1
            yield entrants


def _play(schedule: Schedule, totals: Totals, journal: Journal, workers: Workers) -> bool:
    """Go on from the journal. False if a sample has lost an entrant, and must be drawn again."""
    blocks, done = schedule.blocks(), 0

    def enter(block: Block, outcome: Outcome) -> bool:
        totals.add(block, outcome)
        return not (outcome.failure and schedule.is_sampled(block.game))

    for block, outcome in journal.replay(blocks):
        done += schedule.size(block)
        if not enter(block, outcome):
            return False
    with progress.task("Playing", schedule.total_size(), done) as bar:

        def counts(block: Block) -> bool:
            bar.done += 0 if totals.counts(block) else schedule.size(block)
            return totals.counts(block)

        tasks = schedule.tasks(filter(counts, blocks))
        for task, outcomes in workers.in_order(run_task, tasks, bar, _first_block):
            for block, result in zip(task.blocks, outcomes, strict=True):
                if not counts(block):
                    continue
                if not result:  # Skipped for a failure that turned out not to count.
                    [result] = workers.executor.submit(run_task, schedule.task([block])).result()
                assert result
                journal.append(block.place, result)
                if not enter(block, result):
                    return False
                bar.done += schedule.size(block)
            journal.checkpoint()
            outcomes.clear()  # Or their rows would wait in memory while the next are made.
            result = None
    return True


def _first_block(task: Task) -> str:
    return str(task.blocks[0])


def _tidy(folder: Path) -> Path:
    """A finished folder keeps only its results."""
    for path in *journal_files(folder), folder / files.LOCK, *folder.glob(".*.draft"):
        with suppress(OSError):
            path.unlink()
    return folder
