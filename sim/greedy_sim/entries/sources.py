"""A user's code, with the helper modules and data files that it needs, ready to be shipped."""

import os
import re
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from greedy_sim.entries.needs import IsEntry, Needs, Reader
from greedy_sim.entries.syntax import python_text
from greedy_sim.errors import BadInput
from greedy_sim.files.text import read_bytes
from greedy_sim.hosting.programs import Program, Source

MOST_SOURCE_MEGABYTES = 50
_HAVE_EFFECTS = {"__main__", "antigravity", "this"}
_MOST_ABOVE = 3


def file_source(
    filename: str, data: bytes, read: Reader, is_entry: IsEntry, above: Sequence[str] = ()
) -> Source:
    """The file, each module that it imports, and each file whose name it quotes.

    Modules lie beside it, or in a folder that it adds to `sys.path`. That may be higher up, as far
    as the top of the folders that it is known to be in, which are `above`.
    """
    text = python_text(filename, data)
    above = [re.sub(r"[^\w -]", "_", name[:50]) for name in above[-_MOST_ABOVE:]]  # Safe to make.
    needs = Needs(filename, text, read, is_entry)
    earlier_digest = needs.digest(data)
    needs.follow_search_path(above)
    libraries = {name for name in needs.imports() if name.partition(".")[0] not in needs.helpers}
    climbs = max((path.split("/").count("..") for path in needs.searched), default=0)
    within = "/".join(above[len(above) - climbs :])
    program = Program(filename, text, tuple(sorted(needs.helpers)), within=within)
    beside = needs.raw | {p: text.encode() for p, text in needs.texts.items() if p != filename}
    return Source(program, needs.digest(data), beside, _with_generators(libraries), earlier_digest)


def source_at(path: Path, is_entry: IsEntry = lambda text: False) -> Source:
    """`file_source`, for a file on the disk."""

    def read(beside: str) -> bytes | None:
        neighbour = path.parent / beside
        return read_bytes(neighbour, MOST_SOURCE_MEGABYTES) if os.path.isfile(neighbour) else None

    data = read_bytes(path, MOST_SOURCE_MEGABYTES)
    return file_source(path.name, data, read, is_entry, path.parent.resolve().parts[1:])


def _with_generators(libraries: set[str]) -> tuple[str, ...]:
    """numpy loads its shared generator late, but it must be there to be seeded."""
    tops = {name.partition(".")[0] for name in libraries}
    uses_numpy = not tops <= sys.stdlib_module_names
    return (*["numpy.random"] * uses_numpy, *sorted(libraries - _HAVE_EFFECTS))


def object_source(name: str, thing: Any) -> Source:
    """A function, class or instance from a running program, copied with the globals it uses."""
    import cloudpickle

    module = sys.modules.get(thing.__module__)
    as_usual = sys.stdlib_module_names | cloudpickle.list_registry_pickle_by_value()
    by_value = module and module.__name__ not in as_usual
    try:
        if by_value:
            cloudpickle.register_pickle_by_value(module)
        pickled = cloudpickle.dumps(thing)
    except Exception as error:
        raise BadInput(
            f"{name} cannot be copied to a process ({error}); put it in a file."
        ) from None
    finally:
        if by_value:
            cloudpickle.unregister_pickle_by_value(module)
    mentioned = {name for name in ("numpy", "pandas", "greedy_sim") if name.encode() in pickled}
    return Source(Program(name, pickled=pickled), "", {}, _with_generators(mentioned))
