"""What `tune` and `balance` share: values to go through, points left out, and files."""

from __future__ import annotations

import os
from collections.abc import Collection, Iterable, Mapping, Sequence
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Any

from greedy_sim.core.game import Game
from greedy_sim.core.parameters import Parameter, read_values, show
from greedy_sim.core.ranges import size_of
from greedy_sim.entries.entry import Entrant
from greedy_sim.entries.loading import Loading
from greedy_sim.errors import BadInput, Unbounded, plural
from greedy_sim.files.text import check_folder, check_ordinary, inert, replacing, write_bytes

if TYPE_CHECKING:
    import pandas as pd


class Interrupted(KeyboardInterrupt):
    """Ctrl-C, with the answer so far. It still stops a loop of calls, as Ctrl-C should."""

    def __init__(self, so_far: Any) -> None:
        self.so_far = so_far


def values_of(title: str, parameter: Parameter, given: Any, most: int) -> list[Any]:
    """From a range as it is typed, one value, or a collection of either. Each comes once."""
    too_many = BadInput(f"{title} has more than the limit of {most:,} values; take longer steps.")
    several = isinstance(given, Iterable) and not isinstance(given, str)
    values: list[Any] = []
    for item in islice(given, most + 1) if several else [given]:
        item = item.item() if hasattr(item, "item") else item  # One of numpy's numbers.
        # np.arange(0, 1, 0.1) holds 0.30000000000000004.
        text = show(float(f"{item:.15g}") if isinstance(item, float) else item)
        some = read_values(title, parameter, text.strip())
        if len(values) + size_of(some) > most:
            raise too_many
        values += some
    if not values:
        raise BadInput(f"{title} has no values to try; give at least one.")
    return list(dict.fromkeys(values))


def optimal(loading: Loading) -> Entrant | None:
    """None if it is out of reach."""
    try:
        loading.game.exact.require_optimal()
        return loading.one("optimal")
    except Unbounded:
        raise
    except BadInput:
        return None


def no_optimal(game: Game, instead: str) -> BadInput:
    return BadInput(
        f"{game.name} has no optimal strategy for the rules '{game.about.rules}'; {instead}."
    )


def skipped_note(reasons: Sequence[str], one: str, many: str) -> str:
    return (
        f"Skipped {plural(len(reasons), one, many)} that cannot be played; the first: {reasons[0]}"
    )


def column_for(name: str, taken: Collection[str]) -> str:
    """A user's parameter or option may have the name of one of our columns."""
    return f"{name}_value" if name in taken else name


def free_folder(out: str | os.PathLike[str] | None, *files: str) -> Path | None:
    """Checked before the work begins."""
    if out is None:
        return None
    check_folder(folder := Path(out))
    for name in files:
        check_ordinary(folder / name)
        if (folder / name).exists():
            raise BadInput(f"{out} holds a {name} already; choose another --out.")
    return folder


def write_files(
    folder: Path, name: str, table: pd.DataFrame, pictures: Mapping[str, bytes]
) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    cells = table.round(12).map(lambda cell: inert(cell) if isinstance(cell, str) else cell)
    with replacing(folder / name) as file:
        cells.to_csv(file, index=False, lineterminator="\n")
    for picture, image in pictures.items():
        write_bytes(folder / picture, image)
