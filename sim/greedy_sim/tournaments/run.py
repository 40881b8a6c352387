"""A tournament from start to finish, new or resumed."""

import warnings
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, nullcontext, suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from greedy_sim.core.seeds import chosen_seed
from greedy_sim.entries.answers import Tabled
from greedy_sim.entries.entry import Entry
from greedy_sim.errors import BadInput, GreedySimError, Unbounded
from greedy_sim.files import progress
from greedy_sim.files.text import check_folder
from greedy_sim.tournaments import folder as results_folder
from greedy_sim.tournaments import record, runner, series
from greedy_sim.tournaments.blocks import Totals, files_of
from greedy_sim.tournaments.fields import Field, load_fields, prepare_fields
from greedy_sim.tournaments.loading import choose_files_for_a_cluster, load_entries
from greedy_sim.tournaments.logs import Logs
from greedy_sim.tournaments.notes import notes
from greedy_sim.tournaments.options import Options
from greedy_sim.tournaments.originals import Originals, changed, sources_for
from greedy_sim.tournaments.planning import schedule_for, table_key
from greedy_sim.tournaments.results import Finished
from greedy_sim.tournaments.schedule import Schedule
from greedy_sim.tournaments.store import Store, journal_files
from greedy_sim.tournaments.workers import Workers, open_workers
from greedy_sim.tournaments.writing import Played, headers, write_logs, write_results

MOST_LOGGED_GAMES = 1_000_000
Run = dict[str, Any]
Scheduled = Sequence[tuple[Field, Schedule]]


class Tournament:
    """Loads the entries, schedules their games, plays them, and writes a results folder."""

    def __init__(self, jobs: int | None, scheduler: str | None, is_kept: bool = True) -> None:
        """A folder that `is_kept` gets reuse.log, so that a later run can come `--after` it."""
        self._jobs, self._scheduler, self._is_kept = jobs, scheduler, is_kept
        self._table_keys: dict[tuple[str, str], str] = {}  # By game and entry.
        self.resumable: Path | None = None
        """The folder of a run that has begun and not ended."""

    def _workers(self, fields: Sequence[Field]) -> AbstractContextManager[Workers]:
        for field in fields if self._scheduler else ():
            choose_files_for_a_cluster(field)
        return open_workers(self._jobs, self._scheduler)

    def _load(
        self, fields: list[Field], workers: Workers, store: Store | None
    ) -> tuple[list[Field], list[str]]:
        """Load every entry, or take its table from the store. Returns the fields, and notes."""
        # The keys are taken first, as loading can lead the game to more files.
        self._table_keys = {
            (field.game.name, entry.label): table_key(field, entry)
            for field in fields
            for entry in field.entries
            if entry.source and not entry.source.pickled
        }

        def with_its_table(field: Field, entry: Entry) -> Entry:
            key = self._table_keys.get((field.game.name, entry.label), "")
            if not (store and key in store):
                return entry
            tabled = store.table(key)
            is_stale = any(
                changed(sources_for(field, entry.source), tabled.game_files | tabled.used)
            )
            return entry if is_stale else replace(entry, tabled=tabled)

        fields = [replace(f, entries=[with_its_table(f, e) for e in f.entries]) for f in fields]
        return load_fields(fields, partial(load_entries, workers))

    def _tables_in(self, field: Field) -> Iterator[tuple[str, Tabled]]:
        """Of the entries that have just one strategy, each with its key."""
        strategies = Counter(one.entry_label for one in field.entrants)
        for one in field.entrants:
            key = self._table_keys.get((field.game.name, one.entry_label))
            if key and one.answers and one.table and strategies[one.entry_label] == 1:
                yield (
                    key,
                    Tabled(one.label, one.adapted, one.used, one.answers, files_of(field.game)),
                )

    def start(self, options: Options, out: Path | None, after: Path | None = None) -> Path:
        """Run a new tournament to its end, and return its folder."""
        earlier = after and series.earlier_run(
            after, out or results_folder.DEFAULT_PARENT, options.seed
        )
        options = replace(
            options, seed=chosen_seed(earlier.run["seed"] if earlier else options.seed)
        )
        if out:
            results_folder.check_free(out)
        check_folder(out or results_folder.DEFAULT_PARENT)
        fields = prepare_fields(options, Path(), glance=not self._scheduler)
        if earlier:
            series.check_games(earlier, [field.game.name for field in fields])
        with self._workers(fields) as workers, _kept_in(after) as last_run:
            fields, said = self._load(fields, workers, last_run)
            plans = _plans(fields, options)
            folder = out or results_folder.new_folder(
                fields[0].game.name if options.game else "tournament"
            )
            folder.mkdir(parents=True, exist_ok=True)
            with results_folder.locked(folder):
                results_folder.check_free(folder)
                run = record.describe(folder, options, fields, said)
                if earlier:
                    run["series"] = series.continued(earlier, run).as_json()
                    run["notes"] = [*run["notes"], *series.changed_rules(earlier, run)]
                    run["after"] = record.path_from(folder, earlier.folder)
                results_folder.write_run(folder, run)
                self._play_and_write(folder, run, options, plans, workers, last_run)
        return _tidy(folder)

    def resume(self, folder: Path, given: Options) -> Path:
        options = record.stored_options(folder, results_folder.read_run(folder), given)
        with results_folder.locked(folder):
            if not (run := results_folder.read_run(folder))["complete"]:
                fields = record.stored_fields(folder, run, options)
                after = folder.resolve() / run["after"] if "after" in run else None
                with self._workers(fields) as workers, _kept_in(after) as last_run:
                    if record.is_from_an_earlier_release(run):
                        fields, said = self._load(fields, workers, None)
                        run = _afresh(folder, run, options, fields, said)
                    else:
                        with Store.of_a_run(folder, run["journal"]) as own:
                            fields, _ = self._load(fields, workers, own)
                    record.check_loaded(run, fields)
                    self._play_and_write(
                        folder, run, options, _plans(fields, options), workers, last_run
                    )
        return _tidy(folder)

    def _play_and_write(
        self,
        folder: Path,
        run: Run,
        options: Options,
        plans: Scheduled,
        workers: Workers,
        last_run: Store | None,
    ) -> None:
        self.resumable = folder if run["resumable"] else None
        with Store.of_a_run(folder, run["journal"]) as store:
            tables = dict(pair for field, _ in plans for pair in self._tables_in(field))
            for key in sorted(tables.keys() - store.keys()):
                store.add_table(key, tables[key])
            try:
                games = [_play_field(*plan, options, workers, store, last_run) for plan in plans]
            except Unbounded:
                self.resumable = None
                raise
            workers.executor.shutdown()  # Frees memory for writing a large field's results.
            for game in games:
                if shortage := game.field.shortage(game.totals.failures):
                    self.resumable = None
                    raise GreedySimError(shortage)
            with progress.task("Writing the results"):
                rows = write_logs(folder, games, store)
                rows |= write_results(folder, games, options.rank_by)
                if self._is_kept:
                    keys = [block.key for game in games for block in game.blocks()]
                    store.keep(folder, [*tables, *keys], headers(games))
        said, reused = [*run["notes"], *notes(games, options)], sum(game.reused for game in games)
        run = record.with_files(run, {game.field.game.name: game.used for game in games})
        run |= {"complete": True, "notes": said, "rows": rows, "reused_pairings": reused}
        if "series" in run:
            past = series.history(folder, run, Finished(folder, run).standings())
            results_folder.write_table(folder / results_folder.HISTORY, series.Past._fields, past)
        results_folder.write_run(folder, run)
        self.resumable = None


def _kept_in(folder: Path | None) -> AbstractContextManager[Store | None]:
    return Store.kept_in(folder) if folder else nullcontext()


def _plans(fields: Sequence[Field], options: Options) -> Scheduled:
    plans, everything = [], [field.game for field in fields]
    for field in fields:
        logs = Logs.of(field.game, everything, options.per_game, options.per_move)
        plans.append((field, schedule_for(field, options, logs)))
    games = sum(schedule.total_size() for _, schedule in plans) if options.per_move else 0
    if games > MOST_LOGGED_GAMES:
        raise BadInput(
            f"--per-move logs at most {MOST_LOGGED_GAMES:,} games, and this run has {games:,}; "
            "lower --games."
        )
    return plans


def _play_field(
    field: Field,
    schedule: Schedule,
    options: Options,
    workers: Workers,
    store: Store,
    last_run: Store | None,
) -> Played:
    """Play one game's schedule. If it is a sample and an entrant fails, draw another without it."""
    originals, failed = Originals(field, workers.are_remote), dict[str, str]()
    while True:
        known = _take_over(last_run, schedule, originals, store) if last_run else set()
        totals = runner.play_schedule(schedule, workers, store, originals.check)
        if not (schedule.is_sampled and totals.failures):
            totals.failures |= failed
            return Played(field, schedule, totals, originals.used, _reused(schedule, totals, known))
        failed |= totals.failures
        schedule = schedule_for(field, options, schedule.logs, failed)


def _take_over(last_run: Store, schedule: Schedule, originals: Originals, store: Store) -> set[str]:
    """Copy an earlier run's blocks that still hold. Returns their keys."""
    keys = set()
    for key in (block.key for block in schedule.blocks() if block.key in last_run):
        if originals.still_hold((outcome := last_run.outcome(key)).used):
            keys.add(key)
            if key not in store:
                store.add_outcome(key, outcome)
    return keys


def _reused(schedule: Schedule, totals: Totals, known: set[str]) -> int:
    """The line-ups of which no block had to be played."""
    is_whole: dict[frozenset[str], bool] = {}
    for block in filter(totals.includes, schedule.blocks() if known else ()):
        line_up = frozenset(block.labels)
        is_whole[line_up] = is_whole.get(line_up, True) and block.key in known
    return sum(is_whole.values())


def _afresh(folder: Path, old: Run, options: Options, fields: list[Field], said: list[str]) -> Run:
    """Another release draws other luck, so its blocks cannot join ours. Its journal is kept."""
    note = (
        f"This run was begun by greedy-sim {old['versions'].get('greedy-sim')}, whose games cannot "
        "be continued, so its job is played afresh."
    )
    warnings.warn(note, stacklevel=1)
    run = record.describe(folder, options, fields, [*said, note])
    run |= {"started_in": old["started_in"], "journal": f"-{run['versions']['greedy-sim']}"}
    run |= {key: old[key] for key in ("series", "after") if key in old}
    results_folder.write_run(folder, run)
    return run


def _tidy(folder: Path) -> Path:
    """A finished folder keeps only its results."""
    for path in *journal_files(folder), folder / results_folder.LOCK, *folder.glob(".*.draft"):
        with suppress(OSError):
            path.unlink()
    return folder
