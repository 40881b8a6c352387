"""A strategy's answers to a sweep, from which its table can be made again without its code."""

import io
import zlib
from collections.abc import Collection, Iterable, Iterator
from typing import NamedTuple

import numpy as np

from greedy_sim.core.arrays import Array
from greedy_sim.core.game import Game
from greedy_sim.core.strategy import Sweep, Table, View


class Answers:
    """Plain arrays, so that reading them runs no code."""

    def __init__(self, facts: Collection[str] = (), data: bytes = b"") -> None:
        self.facts, self.data = sorted(facts), data

    def note(self, sweep: Sweep, facts: Collection[str], answers: Iterable[Array]) -> Table:
        """The sweep's table."""
        packer, parts = zlib.compressobj(1), []

        def noted() -> Iterator[Array]:
            for answer in answers:
                is_whole = answer.dtype.kind in "iu"
                small = np.min_scalar_type(int(answer.max())) if is_whole else answer.dtype
                np.save(file := io.BytesIO(), answer.astype(small))
                parts.append(packer.compress(file.getvalue()))
                yield answer

        table = sweep.table(noted())
        self.facts, self.data = sorted(facts), b"".join([*parts, packer.flush()])
        return table

    def table(self, game: Game) -> Table:
        file, sweep = io.BytesIO(zlib.decompress(self.data)), game.exact.sweep(self.facts)

        def answer(view: View) -> Array:
            found = np.load(file, allow_pickle=False)
            return np.asarray(found.astype(np.int64) if found.dtype.kind == "u" else found)

        return sweep.table(sweep.answers(answer))


class Tabled(NamedTuple):
    """An entry with one strategy, which was tabulated."""

    label: str
    adapted: bool
    used: dict[str, str]
    answers: Answers
    game_files: dict[str, str]
    """Those that the game had used by then."""
