"""Holding a run to the files that its code uses, so that one result never mixes two versions."""

from collections import defaultdict
from collections.abc import Iterator, Mapping

from greedy_sim.core.code.sources import ADAPTER, ENTRY, GAME, Source, used_by
from greedy_sim.errors import BadInput
from greedy_sim.tournaments.blocks import Outcome
from greedy_sim.tournaments.fields import Field


def sources_for(field: Field, entry: Source | None) -> dict[str, Source]:
    """By owner: all the code that runs when the entry plays."""
    code, adapter = field.game.code, field.loading.adapter
    sources = {ENTRY: entry, ADAPTER: adapter and adapter.source, GAME: code and code.source}
    return {owner: source for owner, source in sources.items() if source and source.folder}


def changed(sources: Mapping[str, Source], used: Mapping[str, str]) -> Iterator[tuple[Source, str]]:
    """Each file that is not as it was used, with the code that used it."""
    for owner, source in sources.items():
        yield from ((source, path) for path in source.changed(used_by(used, owner)))


class Originals:
    def __init__(self, field: Field, are_copied: bool = False) -> None:
        self._field, self._are_copied = field, are_copied
        entries = {entry.label: entry.source for entry in field.named}
        self._source_of = {k: entries[one.entry_label] for k, one in field.everyone.items()}
        self.used: dict[str, dict[str, str]] = defaultdict(dict)
        """By label, with the game's own under "". All have been checked."""
        for label, one in field.everyone.items():
            self.used[label] |= one.used
        if code := field.game.code:
            self.used[""] = {f"{GAME}:{path}": stamp for path, stamp in code.used.items()}

    def check(self, outcome: Outcome) -> None:
        """BadInput if a file that it used is another now, or was in an earlier block."""
        for label, used in outcome.used.items():
            known, sources = self.used[label], sources_for(self._field, self._source_of.get(label))
            new = {path: stamp for path, stamp in used.items() if known.get(path) != stamp}
            for source, path in changed(sources, new):
                raise self._error(source, path)
            for owner, _, path in (both.partition(":") for both in new.keys() & known.keys()):
                raise self._error(sources[owner], path)
            known |= new

    def _error(self, source: Source, path: str) -> BadInput:
        if self._are_copied and path.startswith("../") and source.folder and source.folder.home:
            return BadInput(
                f"{source.filename} uses {path}, which lies outside its folder, so the cluster has "
                "no copy of it; move it inside."
            )
        return has_changed(source, path)


def has_changed(source: Source, path: str) -> BadInput:
    return BadInput(
        f"{path}, which {source.filename} uses, has changed since the run began; put it back, or "
        "start a new run."
    )
