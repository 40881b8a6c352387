"""What run.json says of a run, and holding a resumed run to it."""

import os
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from greedy_sim.entrants.entry import Entrant, Entry
from greedy_sim.errors import BadInput
from greedy_sim.tournaments.fields import Field, name_fields
from greedy_sim.tournaments.folder import RUN, damaged
from greedy_sim.tournaments.options import Options
from greedy_sim.tournaments.versions import mismatch, versions


def describe(
    folder: Path, options: Options, fields: Sequence[Field], notes: list[str]
) -> dict[str, Any]:
    started_in = os.getcwd()
    with suppress(ValueError):  # Relative, so that the two can move together.
        started_in = Path(os.path.relpath(started_in, folder.resolve())).as_posix()
    return {
        "complete": False,
        "seed": options.seed,
        "command": options.command(),
        "rules": {field.game.name: str(field.rules) for field in fields},
        "entrants": [
            _entrant(field.game.name, field.everyone[label])
            for field in fields
            for label in sorted(field.everyone)
        ],
        "versions": versions(),
        "notes": notes,
        "options": options.as_json(),
        "started_in": started_in,
        "resumable": not options.uses_objects,
    }


def _entrant(game: str, entrant: Entrant) -> dict[str, Any]:
    return {
        "game": game,
        "strategy": entrant.label,
        "entry": entrant.entry_label,
        "source_hash": entrant.digest,
        "refused": entrant.reason,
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
    return options


def stored_fields(folder: Path, run: dict[str, Any], options: Options) -> list[Field]:
    """The run's entries, read again. BadInput if anything that its bytes depend on has changed."""
    if different := mismatch(run["versions"]):
        raise BadInput(f"{folder} was started with {different}; install that, or start a new run.")
    if not run["resumable"]:
        raise BadInput(f"{folder} has entrants that were Python objects; start a new run.")
    base = folder.resolve() / run["started_in"]
    try:
        fields = name_fields(options, Path(os.path.normpath(base)))
    except BadInput:
        fields = name_fields(options, Path())  # The results folder may have been moved.
    fields = [field for field in fields if field.game.name in run["rules"]]
    return [_as_stored(field, run) for field in fields]


def _as_stored(field: Field, run: dict[str, Any]) -> Field:
    """Without the files that have arrived since."""
    if str(field.rules) != run["rules"][field.game.name]:
        raise BadInput("A file of the rules has changed since the run began; put it back.")
    opponent = [field.opponent_entry] if field.opponent_entry else []
    now = {(entry.label, entry.digest) for entry in [*field.entries, *opponent]}
    rows = [row for row in run["entrants"] if row["game"] == field.game.name]
    for row in rows:
        if (row["entry"], row["source_hash"]) not in now:
            raise BadInput(
                f"The source of {row['entry']} has changed or gone since the run began; "
                "put it back, or start a new run."
            )
    # An entry that was refused is not tried again, as a time limit could go the other way.
    playing = {row["entry"] for row in rows if not row["refused"]}
    refused = [
        Entry(row["strategy"], row["strategy"], reason=row["refused"], digest=row["source_hash"])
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
