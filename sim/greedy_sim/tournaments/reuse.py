"""What a finished run keeps for the next of its series: its blocks' results, and its tables.

Both are under keys that cover all that decides them, except the files that code went on to use.
Those are in run.json. The rows of games.csv and moves.csv are read from those files.
"""

import json
import zipfile
import zlib
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from greedy_sim.entries.answers import Answers, Tabled
from greedy_sim.entries.entry import Entry
from greedy_sim.files.text import replacing
from greedy_sim.tournaments.blocks import Block, Outcome
from greedy_sim.tournaments.fields import Field
from greedy_sim.tournaments.folder import KEPT, damaged
from greedy_sim.tournaments.journal import Journal, tallies_from, tallies_to
from greedy_sim.tournaments.originals import changed, sources_for
from greedy_sim.tournaments.planning import table_key
from greedy_sim.tournaments.results import Finished
from greedy_sim.tournaments.schedule import Schedule
from greedy_sim.tournaments.writing import Played

_BLOCKS, _TABLES = "blocks.jsonl", "tables.json"


def keep(folder: Path, games: Sequence[Played], journal: Journal, keys: dict[str, str]) -> None:
    """`keys` are those of `table_keys`. An entrant that failed in play is left to try again."""
    with replacing(folder / KEPT) as file, zipfile.ZipFile(file.buffer, "w") as archive:
        with archive.open(_member(_BLOCKS), "w", force_zip64=True) as blocks:
            blocks.writelines(_block_lines(games, journal))
        tables = {}
        for field in (game.field for game in games):
            siblings = defaultdict(list)
            for entrant in field.everyone.values():
                siblings[entrant.entry_label].append(entrant)
            for label, (one, *others) in sorted(siblings.items()):
                key = keys.get(f"{field.game.name}:{label}")
                if key and one.answers and one.table and not others:
                    tables[key] = (
                        one.label,
                        one.adapted,
                        sorted(one.used.items()),
                        one.answers.facts,
                    )
                    archive.writestr(_member(key), one.answers.data)
        archive.writestr(_member(_TABLES), json.dumps(tables))


def table_keys(fields: Sequence[Field]) -> dict[str, str]:
    """By game and entry. They are taken before loading, which can lead the game to more files."""
    return {
        f"{field.game.name}:{entry.label}": table_key(field, entry)
        for field in fields
        for entry in field.entries
        if entry.source and not entry.source.pickled
    }


def _member(name: str) -> zipfile.ZipInfo:
    """Undated, so that a seed gives the same bytes."""
    (member := zipfile.ZipInfo(name)).compress_type = zipfile.ZIP_DEFLATED
    return member


def _block_lines(games: Sequence[Played], journal: Journal) -> Iterator[bytes]:
    logs = games[0].schedule.logs
    ends = {name: len(logs.header(name)) for name in logs.columns}
    for game in games:
        for block in filter(game.totals.counts, game.schedule.blocks()):
            outcome, places = journal.outcome(block.key), {}
            for name, text in outcome.rows.items():
                places[name] = ends[name], len(text), zlib.crc32(text)
                ends[name] += len(text)
            line = block.key, tallies_to(outcome.tallies), outcome.unrepeatable, places
            yield json.dumps(line).encode() + b"\n"


class Kept:
    """An earlier run's. Its folder is only read."""

    def __init__(self, earlier: Finished) -> None:
        self._folder, self._run = earlier.folder, earlier.run
        self._blocks, self._tables = dict[str, list[Any]](), dict[str, Tabled]()
        if not self._run.get("reusable"):
            return
        try:
            with zipfile.ZipFile(self._folder / KEPT) as archive:
                with archive.open(_BLOCKS) as lines:
                    self._blocks = {key: rest for key, *rest in map(json.loads, lines)}
                for key, (label, adapted, used, facts) in json.loads(archive.read(_TABLES)).items():
                    answers = Answers(facts, archive.read(key))
                    self._tables[key] = Tabled(label, adapted, dict(used), answers)
        except (OSError, EOFError, zipfile.BadZipFile, zlib.error, KeyError, ValueError, TypeError):
            raise damaged(self._folder, f"{KEPT} is missing or cannot be read") from None

    def _game_files(self, field: Field) -> dict[str, str] | None:
        """None if any has changed."""
        used: dict[str, str] = self._run.get("games", {}).get(field.game.name, {}).get("files", {})
        return None if any(changed(sources_for(field, None), used)) else used

    def with_tables(self, field: Field) -> Field:
        def known(entry: Entry) -> Entry:
            tabled = entry.source and self._tables.get(table_key(field, entry))
            is_same = tabled and not any(changed(sources_for(field, entry.source), tabled.used))
            return replace(entry, tabled=tabled) if tabled and is_same else entry

        if self._game_files(field) is None:
            return field
        return replace(field, entries=list(map(known, field.entries)))

    def outcomes(self, field: Field, schedule: Schedule) -> Iterator[tuple[Block, Outcome]]:
        """Those that still hold."""
        if (game_files := self._game_files(field)) is None:
            return
        sources, used = {entry.label: entry.source for entry in field.named}, {}
        for row in self._run["entrants"]:
            if row.get("game") == field.game.name and (one := field.everyone.get(row["strategy"])):
                own, files = sources_for(field, sources[one.entry_label]), row.get("files", {})
                if not any(changed(own, files)):
                    used[one.label] = {k: v for k, v in files.items() if one.used.get(k) != v}
        for block in schedule.blocks():
            if block.key in self._blocks and all(label in used for label in block.labels):
                tallies, unrepeatable, places = self._blocks[block.key]
                files = {"": game_files} | {label: used[label] for label in block.labels}
                files = {label: some for label, some in files.items() if some}
                if (rows := self._rows(places)) is not None:
                    yield block, Outcome(tallies_from(tallies), None, unrepeatable, rows, files)

    def _rows(self, places: dict[str, list[int]]) -> dict[str, bytes] | None:
        """None if their file has been saved again, or removed."""
        rows = {}
        for name, (start, size, checksum) in places.items():
            with suppress(OSError), open(self._folder / Path(name).name, "rb") as file:
                file.seek(start)
                if zlib.crc32(text := file.read(size)) == checksum:
                    rows[name] = text
        return rows if len(rows) == len(places) else None
