"""A finished run's entries, read again. Unlike --resume, one that has changed falls alone."""

import os
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from greedy_sim.core.code.copying import EVERYTHING, WRITTEN
from greedy_sim.core.code.folders import MISSING
from greedy_sim.core.code.sources import ENTRY, Source, python_text, used_by
from greedy_sim.entries.entry import Entrant, Entry
from greedy_sim.errors import BadInput
from greedy_sim.tournaments import record
from greedy_sim.tournaments.fields import Field, prepare_fields
from greedy_sim.tournaments.loading import load_entries
from greedy_sim.tournaments.options import Options
from greedy_sim.tournaments.originals import changed, sources_for
from greedy_sim.tournaments.results import Finished
from greedy_sim.tournaments.workers import Workers

_CHANGED = "Its source has changed or gone since the contest, so it cannot be measured."
_OBJECT = "It was a Python object, or its file has changed, so it cannot be read again."
_NO_LONGER = "It does not load as it did in the contest, so it cannot be measured."


@dataclass
class Reread:
    """One game's entrants, by label."""

    home: Field | None = None
    """The game and how to load for it, if they are as they were."""
    entry_of: dict[str, str] = field(default_factory=dict)
    """The label of each one's entry, which the strategies of one file share."""
    built_in: set[str] = field(default_factory=set)
    playing: dict[str, Entrant] = field(default_factory=dict)
    texts: dict[str, list[str]] = field(default_factory=dict)
    """Of each one's code and helpers, even if it was disqualified."""
    lost: dict[str, str] = field(default_factory=dict)
    """A sentence for each that played, and cannot now."""
    trouble: str = ""
    """What is wrong, if it is the game or the adapter."""


class Rereader:
    def __init__(self, finished: Finished, workers: Workers) -> None:
        self._run, self._workers = finished.run, workers
        self.options = record.stored_options(finished.folder, self._run, Options())
        self._first_error = ""
        base = record.started_in(finished.folder, self._run)
        self._fields = list(self._named(base))
        if self._first_error and base != Path.cwd():  # The results folder may have been moved.
            self._fields += self._named(Path())

    def _named(self, base: Path) -> Iterator[Field]:
        options, against = replace(self.options, against=None), self.options.against
        yield from self._whatever_reads(options, base)
        if against:
            yield from self._whatever_reads(replace(options, strategies=[("", against)]), base)

    def _whatever_reads(self, options: Options, base: Path) -> Iterator[Field]:
        """One missing file refuses a whole list of specs, so the list is halved around it."""
        try:
            yield from prepare_fields(options, base)
        except BadInput as error:
            self._first_error, specs = self._first_error or str(error), options.strategies
            for half in (specs[::2], specs[1::2]) if len(specs) > 1 else ():
                yield from self._whatever_reads(replace(options, strategies=half), base)

    def __call__(self, game: str, played: set[str]) -> Reread:
        """Only those that `played` are loaded."""
        rows = [row for row in self._run["entrants"] if row["game"] == game]
        again = Reread(entry_of={row["strategy"]: row["entry"] for row in rows})
        fields = [one for one in self._fields if one.game.name == game]
        gone = _CHANGED if self._run["resumable"] else _OBJECT
        try:
            if not fields:
                raise BadInput(self._first_error)
            record.check_game(fields[0], self._run)
        except BadInput as error:
            again.trouble = f"The entries of {game} cannot be read again. {error}"
            again.lost = dict.fromkeys(played, gone)
            return again
        again.home = fields[0]
        same = self._unchanged(fields, rows)
        again.built_in = {one.label for one in same if one.installed and not one.renamed}
        code = {entry.label: entry.source for entry in same if entry.source and not entry.installed}
        needed = {again.entry_of[label] for label in played}
        wanted = [entry for entry in same if entry.label in needed]
        for entrants in load_entries(self._workers, again.home, wanted):
            again.playing |= {e.label: e for e in entrants if e.player and e.label in played}
        for row in (row for row in rows if row["entry"] in code):
            loaded = again.playing.get(row["strategy"])
            used = row.get("files") or (loaded.used if loaded else {})
            again.texts[row["strategy"]] = _texts(code[row["entry"]], used)
        found = {entry.label for entry in same}
        for row in (row for row in rows if row["strategy"] in played - set(again.playing)):
            entry = next(
                (e for one in fields for e in one.entries if e.label == row["entry"]), None
            )
            files = changed(
                sources_for(fields[0], entry.source if entry else None), row.get("files", {})
            )
            others = [path for source, path in files if path not in (source.filename, EVERYTHING)]
            why = f"{others[0]}, which it uses, has changed since the contest." if others else gone
            again.lost[row["strategy"]] = _NO_LONGER if row["entry"] in found else why
        return again

    def _unchanged(self, fields: list[Field], rows: list[dict[str, Any]]) -> list[Entry]:
        earlier, rows_of = record.is_from_an_earlier_release(self._run), defaultdict(list)
        for row in rows:
            rows_of[row["entry"]].append(row)
        same = {
            (entry.label, entry.selector): entry
            for one in fields
            for entry in one.entries
            if (own := rows_of.get(entry.label))
            and not any(record.change_in(one, entry, row, earlier) for row in own)
        }
        return list(same.values())


def _texts(source: Source, used: dict[str, str]) -> list[str]:
    texts = [source.text]
    for path, stamp in sorted(used_by(used, ENTRY).items()):
        is_a_helper = path.endswith(".py") and path != source.filename and not os.path.isabs(path)
        if is_a_helper and stamp not in (MISSING, WRITTEN) and source.folder:
            texts.append(
                python_text(path, (source.folder.top / source.in_folder(path)).read_bytes())
            )
    return texts
