"""Holding a run to the files that its code uses, so that one result never mixes two versions."""

import os
from collections import defaultdict
from collections.abc import Iterator, Mapping

from greedy_sim.core.code.copying import EVERYTHING, WRITTEN, changed_files
from greedy_sim.core.code.sources import ADAPTER, ENTRY, GAME, Source, Used, used_by
from greedy_sim.errors import BadInput
from greedy_sim.tournaments.blocks import Outcome, files_of
from greedy_sim.tournaments.fields import Field


def sources_for(field: Field, entry: Source | None) -> dict[str, Source]:
    """By owner: all the code that runs when the entry plays."""
    code, adapter = field.game.about.code, field.loading.adapter
    sources = {ENTRY: entry, ADAPTER: adapter and adapter.source, GAME: code and code.source}
    return {owner: source for owner, source in sources.items() if source and source.folder}


def changed(sources: Mapping[str, Source], used: Mapping[str, str]) -> Iterator[tuple[Source, str]]:
    """Each file that is not as it was used, with the code that used it."""
    for owner, source in sources.items():
        yield from ((source, path) for path in changed_files(source, used_by(used, owner)))


class Originals:
    def __init__(self, field: Field, are_copied: bool = False) -> None:
        self._field, self._are_copied = field, are_copied
        entries = {entry.label: entry.source for entry in field.named}
        self._source_of = {k: entries[one.entry_label] for k, one in field.everyone.items()}
        self._verdicts: dict[object, bool] = {}
        self.used: dict[str, dict[str, str]] = defaultdict(dict)
        """By label, with the game's own under "". All have been checked."""
        for label, one in field.everyone.items():
            self.used[label] |= one.used
        self.used[""] = files_of(field.game)

    def still_hold(self, used: Mapping[str, Used]) -> bool:
        """Whether the files that a stored block used, by label, are all as they were then."""
        for label, files in used.items():
            if (asked := (label, *files.items())) not in self._verdicts:
                sources = sources_for(self._field, self._source_of.get(label))
                self._verdicts[asked] = not any(changed(sources, files))
            if not self._verdicts[asked]:
                return False
        return True

    def check(self, outcome: Outcome) -> None:
        """BadInput if a file that it used is another now, or was in an earlier block."""
        for label, used in outcome.used.items():
            known, sources = self.used[label], sources_for(self._field, self._source_of.get(label))
            for both, stamp in used.items():
                owner, _, path = both.partition(":")
                if known.get(both) in (stamp, WRITTEN):
                    continue
                if stamp == WRITTEN:
                    known[both] = stamp
                elif os.path.isabs(path):  # Anyone may write there, and must not stop the contest.
                    known.setdefault(both, stamp)
                elif both in known or changed_files(sources[owner], {path: stamp}):
                    raise (not_sent if self._are_copied else has_changed)(sources[owner], path)
                else:
                    known[both] = stamp


def has_changed(source: Source, path: str) -> BadInput:
    what = f"{path}, which {source.filename} uses,"
    if path == EVERYTHING:
        what = f"A file in the folder of {source.filename}"
    return BadInput(f"{what} has changed since the run began; put it back, or start a new run.")


def not_sent(source: Source, path: str) -> BadInput:
    assert source.folder
    if path == EVERYTHING or source.in_folder(path) in source.folder.for_a_cluster:
        return has_changed(source, path)
    return BadInput(
        f"{source.filename} uses {path}, but a cluster gets no hidden file, and from around a "
        "lone file only what its code names; rename it, or write its whole name there."
    )
