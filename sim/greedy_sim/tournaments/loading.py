"""Loading entries on a run's workers, which may be on other machines."""

import os
from collections.abc import Iterable, Iterator, Sequence
from importlib.util import find_spec
from itertools import islice

from greedy_sim.core.code.copying import OWN, named
from greedy_sim.core.code.folders import Folder, is_hidden
from greedy_sim.core.code.sources import Source, used_by
from greedy_sim.entries.entry import Entrant, Entry
from greedy_sim.errors import BadInput
from greedy_sim.files import progress
from greedy_sim.tournaments.blocks import files_of
from greedy_sim.tournaments.cluster import lacks, missing_module
from greedy_sim.tournaments.fields import Field
from greedy_sim.tournaments.originals import changed, not_sent, sources_for
from greedy_sim.tournaments.workers import Workers


def choose_files_for_a_cluster(field: Field) -> None:
    """A class's whole folder. Of what lies around a lone file, only what it names or opens."""
    folders: set[Folder] = set()
    for entry in field.named:
        used = files_of(field.game)
        if entry.source and entry.source.folder and not entry.source.folder.is_handed_in:
            for entrant in field.loading.load(entry):
                used |= entrant.used
        for owner, source in sources_for(field, entry.source).items():
            assert source.folder
            if not source.folder.is_handed_in:
                opened = [path for path in used_by(used, owner) if not os.path.isabs(path)]
                _choose(source, [*named(source), *map(source.in_folder, opened)])
            elif source.folder not in folders:
                _choose(source._replace(within=""), islice(source.folder.walk(""), 10 * OWN.files))
            folders.add(source.folder)
    for folder in folders:
        _check_can_be_sent(folder)


def _choose(source: Source, paths: Iterable[str]) -> None:
    folder = source.folder
    assert folder
    for path in paths:
        if not is_hidden(source.as_used(path)) and os.path.exists(folder.top / path):
            folder.for_a_cluster.add(path.removesuffix("/").removesuffix("."))


def _check_can_be_sent(folder: Folder) -> None:
    places = {path: folder.top / path for path in sorted(folder.for_a_cluster)}
    for path, place in places.items() if folder.is_handed_in else ():
        if not place.resolve().is_relative_to(folder.top.resolve()):
            raise BadInput(
                f"{path} is a link that leads out of {folder.name}, so a cluster cannot have it; "
                "put a copy in its place."
            )
    size = sum(place.stat().st_size for place in places.values() if place.is_file())
    if len(places) > OWN.files or size > OWN.megabytes * 2**20:
        raise BadInput(
            f"{folder.name} holds more than the {OWN.megabytes} MB or {OWN.files:,} files that can "
            "be copied to a cluster; leave out what no entry needs."
        )


def load_entries(
    workers: Workers, field: Field, entries: Sequence[Entry]
) -> Iterator[list[Entrant]]:
    with progress.task("Loading", len(entries)) as task:
        for entry, entrants in workers.in_order(
            field.loading.load, entries, task, lambda e: e.label
        ):
            if workers.are_remote:
                _require_as_here(field, entry, entrants)
            task.done += 1
            yield entrants


def _require_as_here(field: Field, entry: Entry, entrants: Sequence[Entrant]) -> None:
    """An entry must not be blamed for a file or a library that only this machine has."""
    for one in entrants:
        for source, path in changed(sources_for(field, entry.source), one.used):
            if not os.path.isabs(path):
                raise not_sent(source, path)
        if (module := missing_module(one.reason)) and find_spec(module):
            raise lacks(module)
