"""Where chance comes from."""

import hashlib
import os

import numpy as np

from greedy_sim.errors import whole_number

HIGHEST_SEED = 2**64 - 1


def chosen_seed(seed: int | None) -> int:
    """The user's seed, or a new one that is short enough to type again."""
    if seed is None:
        return int.from_bytes(os.urandom(4), "big")
    return whole_number("--seed", seed, 0, HIGHEST_SEED)


def seed_from(*parts: object) -> int:
    """A seed that depends on these parts alone, the same on every machine."""
    return int.from_bytes(hashlib.sha256(ascii(parts).encode()).digest()[:16], "big")


def generator(*parts: object) -> np.random.Generator:
    return np.random.Generator(np.random.SFC64(seed_from(*parts)))


def chosen_generator(seed: int | np.random.Generator | None) -> np.random.Generator:
    return seed if isinstance(seed, np.random.Generator) else generator(chosen_seed(seed))
