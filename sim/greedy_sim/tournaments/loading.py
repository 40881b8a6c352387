"""Loading entries on a run's workers, which may be on other machines."""

from collections.abc import Iterator, Sequence
from importlib.util import find_spec

from greedy_sim.entries.entrant import Entrant
from greedy_sim.entries.entry import Entry
from greedy_sim.files import progress
from greedy_sim.tournaments.cluster import lacks, missing_module
from greedy_sim.tournaments.fields import Field
from greedy_sim.tournaments.originals import changed, sources_for
from greedy_sim.tournaments.workers import Workers


def check_can_be_copied(field: Field) -> None:
    """BadInput unless a cluster can have the folder of each entry, the adapter and the game."""
    sources = [sources_for(field, entry.source).values() for entry in field.named]
    for folder in dict.fromkeys(source.folder for some in sources for source in some):
        assert folder
        folder.check_can_be_copied()


def load_entries(
    workers: Workers, field: Field, entries: Sequence[Entry]
) -> Iterator[list[Entrant]]:
    if (code := field.game.code) and code.source.folder and workers.are_remote:
        for path in code.used:
            code.source.folder.copy_also(code.source.in_folder(path).removesuffix("/"))
    with progress.task("Loading", len(entries)) as task:
        for entry, entrants in workers.in_order(field.loading, entries, task, lambda e: e.label):
            while workers.are_remote and _copy_what_was_missing(field, entry, entrants):
                entrants = workers.executor.submit(field.loading, entry).result()
            task.done += 1
            yield entrants


def _copy_what_was_missing(field: Field, entry: Entry, entrants: Sequence[Entrant]) -> bool:
    """Whether the entry reached above its folder, for something that the workers now have."""
    added = False
    for one in entrants:
        for source, path in changed(sources_for(field, entry.source), one.used):
            assert source.folder
            added |= source.folder.copy_also(source.in_folder(path).removesuffix("/"))
    for module in filter(None, (missing_module(one.reason) for one in entrants)):
        if not added and find_spec(module):
            raise lacks(module)
    return added
