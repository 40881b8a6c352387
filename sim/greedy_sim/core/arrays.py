"""Names for the arrays that the games pass around. Unless a comment says more, a row is a game."""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Array: TypeAlias = NDArray[Any]
Ints: TypeAlias = NDArray[np.signedinteger[Any]]
Floats: TypeAlias = NDArray[np.floating[Any]]
Bools: TypeAlias = NDArray[np.bool_]
Letters: TypeAlias = NDArray[np.str_]


def repeated(number: int, times: int) -> Ints:
    """As `np.broadcast_to` gives it, in a fraction of the time."""
    return np.ndarray(times, np.int64, np.int64(number), strides=(0,))
