"""What run.json says of a run, and holding a resumed run to it."""

import datetime
import hashlib
import os
import posixpath
import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import combinations, islice
from pathlib import Path
from typing import Any

from greedy_sim.core.code.copying import OWN
from greedy_sim.core.code.sources import Source, Used
from greedy_sim.entries.entry import Entrant, Entry
from greedy_sim.errors import BadInput
from greedy_sim.tournaments.blocks import files_of
from greedy_sim.tournaments.fields import Field, prepare_fields
from greedy_sim.tournaments.folder import FORMAT_VERSION, RUN, damaged
from greedy_sim.tournaments.options import Options
from greedy_sim.tournaments.originals import changed, has_changed, sources_for
from greedy_sim.tournaments.versions import mismatch, versions

_MOST_LEFT_OUT = 3
_MOST_FILES = 30


def path_from(folder: Path, other: Path) -> str:
    with suppress(ValueError):  # Relative, so that the two can move together.
        return Path(os.path.relpath(other.resolve(), folder.resolve())).as_posix()
    return str(other.resolve())


def describe(
    folder: Path, options: Options, fields: Sequence[Field], notes: list[str]
) -> dict[str, Any]:
    students = {
        entry.label: {"student_id": entry.student_id, "system": entry.system, "team": entry.team}
        for field in fields
        for entry in field.entries
        if entry.student_id or entry.team
    }
    return {
        "complete": False,
        "seed": options.seed,
        "command": options.command(),
        "rules": {field.game.name: field.game.about.rules for field in fields},
        "entrants": [
            _entrant(field.game.name, field.everyone[label])
            | students.get(field.everyone[label].entry_label, {})
            for field in fields
            for label in sorted(field.everyone)
        ],
        "versions": versions(),
        "notes": notes,
        "options": options.as_json(),
        "started_in": path_from(folder, Path()),
        "resumable": not options.uses_objects,
        "games": {field.game.name: _game(field) for field in fields},
        "journal": "",
        "date": str(datetime.date.today()),
    }


def _game(field: Field) -> dict[str, Any]:
    """Enough for a report even if the game's file has gone, and to notice if it has changed."""
    game, adapter = field.game, field.loading.adapter
    return {
        "seats": game.seats,
        "round_name": game.about.round_name,
        "scoring": game.scoring.value,
        "source_hash": game.about.code.source.digest if game.about.code else "",
        "adapter_hash": adapter.source.digest if adapter else "",
        "files": files_of(game),
    }


def with_files(run: dict[str, Any], used: Mapping[str, Mapping[str, Used]]) -> dict[str, Any]:
    """With those first used in play too. `used` is by game and label, the game's own under ""."""

    def completed(row: dict[str, Any], game: str, label: str) -> dict[str, Any]:
        return row | {
            "files": dict(sorted((row.get("files", {}) | used[game].get(label, {})).items()))
        }

    return run | {
        "entrants": [completed(row, row["game"], row["strategy"]) for row in run["entrants"]],
        "games": {name: completed(row, name, "") for name, row in run["games"].items()},
    }


def is_from_an_earlier_release(run: dict[str, Any]) -> bool:
    def number(release: object) -> list[int]:
        return [int(part) for part in re.findall(r"\d+", str(release))[:3]]

    theirs, ours = run["versions"].get("greedy-sim"), versions()["greedy-sim"]
    has_older_format: bool = run.get("format_version", FORMAT_VERSION) < FORMAT_VERSION
    return has_older_format or number(theirs) < number(ours)


def _entrant(game: str, entrant: Entrant) -> dict[str, Any]:
    return {
        "game": game,
        "strategy": entrant.label,
        "entry": entrant.entry_label,
        "source_hash": entrant.digest,
        "refused": entrant.reason,
        "files": dict(sorted(entrant.used.items())),
    }


def stored_options(folder: Path, run: dict[str, Any], given: Options) -> Options:
    """The run's options. Any that are given again must agree with them."""
    try:
        options = Options.from_json(run["options"])
        keys = {"game", "strategy", "entry", "source_hash", "refused"}
        whole = all(keys <= set(row) for row in run["entrants"])
    except (KeyError, TypeError, ValueError):
        whole = False
    if not whole or not {"started_in", "resumable"} <= set(run):
        raise damaged(folder, f"{RUN} does not say what was run")
    if changed := given.differences(options):
        raise BadInput(f"--resume keeps the run's own options; leave out {', '.join(changed)}.")
    if "zip_encoding" not in run["options"] and not str(run["entrants"]).isascii():
        return replace(options, zip_encoding="cp437")  # Format 1 guessed no other.
    return options


def stored_fields(folder: Path, run: dict[str, Any], options: Options) -> list[Field]:
    """The run's entries, read again. BadInput if anything that its bytes depend on has changed."""
    if not is_from_an_earlier_release(run) and (different := mismatch(run["versions"])):
        raise BadInput(f"{folder} was started with {different}; install that, or start a new run.")
    if not run["resumable"]:
        raise BadInput(
            f"{folder} has a game or entrants that were Python objects; start a new run."
        )
    try:
        fields = prepare_fields(options, started_in(folder, run))
    except BadInput:
        fields = prepare_fields(options, Path())  # The results folder may have been moved.
    fields = [field for field in fields if field.game.name in run["rules"]]
    return [_as_stored(field, run) for field in fields]


def started_in(folder: Path, run: dict[str, Any]) -> Path:
    return Path(os.path.normpath(folder.resolve() / run["started_in"]))


def check_game(field: Field, run: dict[str, Any]) -> None:
    """BadInput unless the game, its rules and the adapter are as they were."""
    name = field.game.name
    stored, now = run.get("games", {}).get(name, {}), _game(field)
    adapter, was = field.loading.adapter, stored.get("adapter_hash", "")
    if stored.get("source_hash", "") != now["source_hash"]:
        raise BadInput("The game's file has changed since the run began; put it back.")
    excused = adapter and is_from_an_earlier_release(run) and had_digest(adapter.source, was)
    if was != now["adapter_hash"] and not excused:
        raise BadInput("The adapter's file has changed since the run began; put it back.")
    for source, path in changed(sources_for(field, None), stored.get("files", {})):
        raise has_changed(source, path)
    if field.game.about.rules != run["rules"][name]:
        raise BadInput("A file of the rules has changed since the run began; put it back.")


def change_in(field: Field, entry: Entry, row: dict[str, Any], earlier: bool) -> BadInput | None:
    """What has changed in the entry since its `row` of run.json was written, if anything."""
    was = row["source_hash"]
    # Installed strategies change with the release.
    excused = earlier and (entry.installed or (entry.source and had_digest(entry.source, was)))
    if entry.digest != was and not excused:
        return _changed_source(entry.label)
    files = changed(sources_for(field, entry.source), row.get("files", {}))
    return next((BadInput(f"{entry.label}: {has_changed(*file)}") for file in files), None)


def _changed_source(label: str) -> BadInput:
    return BadInput(
        f"The source of {label} has changed or gone since the run began; put it back, or start a "
        "new run."
    )


def _as_stored(field: Field, run: dict[str, Any]) -> Field:
    """Without the files that have arrived since."""
    check_game(field, run)
    earlier, named = is_from_an_earlier_release(run), field.named
    entry_of = {entry.label: entry for entry in named}
    rows = [row for row in run["entrants"] if row["game"] == field.game.name]
    playing = set()
    for row in rows:
        entry = entry_of.get(label := row["entry"])
        change = change_in(field, entry, row, earlier) if entry else _changed_source(label)
        if change and not (earlier and row["refused"]):
            raise change
        # What this release refused is not tried again, as a time limit could go the other way.
        if not change and (earlier or not row["refused"]):
            playing.add(label)
    sent: dict[str, Any] = {
        e.label: {"file": e.file, "late": e.late, "student_id": e.student_id, "team": e.team}
        for e in named
    }
    refused = [
        Entry(
            row["strategy"],
            row["strategy"],
            reason=row["refused"],
            digest=row["source_hash"],
            **sent.get(row["entry"], {}),
        )
        for row in rows
        if row["entry"] not in playing
    ]
    kept = [entry for entry in field.entries if entry.label in playing]
    return replace(field, entries=[*kept, *refused])


def check_loaded(run: dict[str, Any], fields: Sequence[Field]) -> None:
    before = {(row["game"], row["strategy"], row["refused"]) for row in run["entrants"]}
    now = {(f.game.name, one.label, one.reason) for f in fields for one in f.everyone.values()}
    for _, label, reason in sorted(now - before) + sorted(before - now):
        raise BadInput(
            f"{label} does not load as it did when the run began ({reason or 'it plays'}); "
            "try again, or start a new run."
        )


def had_digest(source: Source, digest: str) -> bool:
    """Whether a folder of format 1 or 2 knew this entry.

    Its hash there is of the file followed by the helpers and data that its text named, in order of
    path. Which those were was not stored, so each likely set of them is tried.
    """
    if source.digest == digest or not source.folder:
        return source.digest == digest
    files = _named_files(source)
    own = files.pop(source.filename, b"")
    paths = sorted(files)
    sizes = range(len(paths) + 1)
    for size in {*sizes[:_MOST_LEFT_OUT], *sizes[-1 - _MOST_LEFT_OUT :]}:
        for some in combinations(paths, size):
            if hashlib.sha256(b"".join([own, *map(files.__getitem__, some)])).hexdigest() == digest:
                return True
    return False


def _named_files(source: Source) -> dict[str, bytes]:
    """By path from the entry: each file whose name is among its words, or those of another such."""
    folder, near = source.folder, dict[str, None]()
    assert folder
    parts = source.within.split("/")
    climbs = len(parts) if re.search(r"\bsys\.path|addsitedir", source.text) else 0
    for depth in range(len(parts), len(parts) - climbs - 1, -1):
        for path in islice(folder.walk("/".join(parts[:depth])), OWN.files):
            near[posixpath.relpath(f"/{path}", f"/{source.within}")] = None
    files: dict[str, bytes] = {}
    texts = [source.filename]
    for text in texts:
        for path in near:
            name = posixpath.basename(path.removesuffix("/__init__.py")).removesuffix(".py")
            is_named = name in text and re.search(rf"(?<!\w){re.escape(name)}(?!\w)", text)
            is_new = path not in files and len(files) < _MOST_FILES
            if is_named and is_new and folder.is_file(source.in_folder(path)):
                files[path] = (folder.top / source.in_folder(path)).read_bytes()
                if path == source.filename or path.endswith(".py"):
                    texts.append(files[path].decode(errors="replace").replace("\0", ""))
    return files
