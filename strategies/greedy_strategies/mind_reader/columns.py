"""State with one column for each game.

With games along the last axis, every numpy call runs over long rows and works in place. Picking
out the live games each round, and putting them back, would cost more than the arithmetic.
"""

from typing import TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from greedy_sim import Floats, Ints

Number = TypeVar("Number", bound=np.generic)


class Columns:
    """A model whose public arrays, and those of the models in it, end in an axis of games."""

    def keep(self, columns: Ints) -> None:
        """Forget every other game."""
        for name, value in vars(self).items():
            if isinstance(value, Columns):
                value.keep(columns)
            elif isinstance(value, np.ndarray) and not name.startswith("_"):
                setattr(self, name, value.take(columns, axis=-1))


def column(values: ArrayLike) -> Floats:
    """Figures that are the same in every game."""
    return np.asarray(values, np.float32)[..., None]


def zeros(*shape: int) -> Floats:
    return np.zeros(shape, np.float32)


def pick(table: NDArray[Number], rows: Ints) -> NDArray[Number]:
    """(model, game), from (model, row, game) and each game's row. Faster than fancy indexing."""
    return table.reshape(len(table), -1).take(rows * len(rows) + np.arange(len(rows)), axis=1)
