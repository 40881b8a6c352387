"""The results folder: claiming one, its run.json, and writing its tables."""

import csv
import json
import math
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path
from typing import Any

from greedy_sim.errors import BadInput
from greedy_sim.files.text import read_text, replacing
from greedy_sim.tournaments.logs import GAMES, MOVES
from greedy_sim.tournaments.store import KEPT, journal_files

FORMAT_VERSION = 4
RUN, LOCK = "run.json", "run.lock"
STANDINGS, MATCHUPS, ENTRANTS = "standings.csv", "matchups.csv", "entrants.csv"
HISTORY, SHARES = "history.csv", "move_shares.csv"
DEFAULT_PARENT = Path("results")
_KEYS = {
    "complete": bool,
    "seed": int,
    "command": str,
    "rules": dict,
    "entrants": list,
    "versions": dict,
    "notes": list,
}
_SINCE_FORMAT_2 = {"games": dict, "journal": str}


def check_free(folder: Path) -> None:
    """BadInput if a new run would overwrite another."""
    names = RUN, STANDINGS, MATCHUPS, ENTRANTS, GAMES, MOVES, "moves-*.csv", KEPT, HISTORY, SHARES
    if journal_files(folder) or any(any(folder.glob(name)) for name in names):
        raise BadInput(
            f"{folder} holds a run already; choose another --out, or finish it with --resume."
        )


def new_folder(name: str) -> Path:
    """An empty folder under results/ that no other run has."""
    stem = f"{time.strftime('%Y-%m-%d-%H%M%S')}-{name}"
    DEFAULT_PARENT.mkdir(exist_ok=True)
    for attempt in count(1):
        folder = DEFAULT_PARENT / (stem if attempt == 1 else f"{stem}-{attempt}")
        with suppress(FileExistsError):
            folder.mkdir()
            break
    return folder


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    """The system holds the lock, so it goes when the process does, however it ends."""
    import filelock

    try:
        held = filelock.FileLock(folder / LOCK).acquire(timeout=0)
    except filelock.Timeout:
        raise BadInput(f"Another run is using {folder}; wait for it, or stop it.") from None
    with held:
        yield


def write_run(folder: Path, run: dict[str, Any]) -> None:
    with replacing(folder / RUN) as file:
        json.dump({"format_version": FORMAT_VERSION} | run, file, indent=2)
        file.write("\n")


def read_run(folder: Path) -> dict[str, Any]:
    if not (folder / RUN).is_file():
        raise BadInput(f"{folder} is not a results folder, as it has no {RUN}; check its name.")
    try:
        run: dict[str, Any] = json.loads(read_text(folder / RUN, 100))
        version = run["format_version"]
        newer = version > FORMAT_VERSION
    except (ValueError, KeyError, TypeError, RecursionError):
        raise damaged(folder, f"{RUN} cannot be read") from None
    if newer:
        raise BadInput(
            f"{folder} has format_version {version}, newer than the {FORMAT_VERSION} that this "
            "greedy-sim reads; upgrade greedy-sim."
        )
    for key, kind in (_KEYS | _SINCE_FORMAT_2 if version > 1 else _KEYS).items():
        if not isinstance(run.get(key), kind):
            raise damaged(folder, f"{RUN} has no proper {key}")
    return run


def damaged(folder: Path, problem: str) -> BadInput:
    return BadInput(f"{folder} is damaged: {problem}; restore it, or run the tournament again.")


def write_table(path: Path, columns: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    with replacing(path) as file:
        writer = csv.writer(file, lineterminator="\n")
        writer.writerow(columns)
        writer.writerows([None if _is_nan(cell) else cell for cell in row] for row in rows)


def _is_nan(cell: object) -> bool:
    return isinstance(cell, float) and math.isnan(cell)
