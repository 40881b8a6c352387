"""Entries as students write them, beside the plain hold-at that they might have written."""

import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import greedy_sim
from benchmarks.measure import Row, one_core, timed

_ENTRIES = {
    "pot": "def hold(pot):\n    return pot >= 20\n",
    "flips": "def hold(flips):\n    return flips >= 5\n",
    "chance": "import random\ndef hold(pot):\n    return pot >= random.randint(18, 22)\n",
    "a global": "n = 0\ndef hold(pot):\n    global n\n    n += 1\n    return pot >= 18 + n % 5\n",
}


def styles() -> Iterator[Row]:
    """One pairing in pig with the default options, loading included."""
    with tempfile.TemporaryDirectory() as folder, one_core():
        files = [Path(folder, f"entry{number}.py") for number in range(len(_ENTRIES))]
        for file, code in zip(files, _ENTRIES.values(), strict=True):
            file.write_text(code)
        pairing = partial(greedy_sim.tournament, "pig", against="hold-at:25", seed=1, jobs=1)
        usual, *times = (seconds for seconds, _ in timed(*(partial(pairing, f) for f in files)))
    for name, seconds, at_most in zip([*_ENTRIES][1:], times, (2, 10, 15), strict=True):
        detail = f"{seconds:.2f} s against {usual:.2f} s"
        yield Row(
            f"time for a function with {name}, against one of pot",
            seconds / usual,
            detail,
            at_most=at_most,
        )
