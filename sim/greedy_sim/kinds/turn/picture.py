"""A picture of a `TurnGame`'s policy, where a position has two or three numbers."""

from collections import Counter
from numbers import Real
from typing import Any

import numpy as np
from matplotlib import colormaps
from matplotlib.colors import ListedColormap
from matplotlib.figure import Figure
from matplotlib.patches import Patch
from matplotlib.ticker import MaxNLocator

from greedy_sim.core.arrays import Array, Floats
from greedy_sim.core.values import fields_of
from greedy_sim.files.canvas import COLOURS, WIDTH, drawing, png, shortened
from greedy_sim.kinds.turn.strategy import column

_PANELS = 6
_MOST_MOVES = 25
_MOST_CELLS = 4_000_000


def picture(positions: Array, moves: Array, title: str) -> bytes | None:
    """With three numbers, a panel for each of some values of the first."""
    numbers = _numbers(positions)
    if len(numbers) not in (2, 3):
        return None
    *sliced, (down, rows), (across, columns) = numbers.items()
    (ys, row), (xs, place) = (np.unique(v, return_inverse=True) for v in (rows, columns))
    if len(xs) * len(ys) > _MOST_CELLS:
        return None
    panels = {"": np.ones(len(moves), bool)}
    for name, values in sliced:
        levels = np.unique(values)
        shown = levels[np.unique(np.arange(_PANELS) * len(levels) // _PANELS)]
        panels = {f"{name} = {level:g}": values == level for level in shown}
    common = [move for move, _ in Counter(moves).most_common(_MOST_MOVES)]
    numeric = sorted(move for move in common if isinstance(move, Real))
    ordered = len(numeric) >= max(len(common) - 1, 1)  # A tie is no number.
    common = numeric + sorted((move for move in common if not isinstance(move, Real)), key=str)
    code_of = {move: code for code, move in enumerate(common)}
    codes = np.array([code_of.get(move, len(common)) for move in moves])
    colours = [*_colours(len(common), ordered), "black"]
    with drawing():
        wide = min(len(panels), 3)
        tall = -(-len(panels) // wide)
        figure = Figure((WIDTH, 7 if wide == 1 else 1 + 2.8 * tall), dpi=120, layout="constrained")
        figure.suptitle(title, weight="bold", size=11)
        for number, (name, inside) in enumerate(panels.items(), 1):
            grid = np.full((len(ys), len(xs)), np.nan)
            grid[row[inside], place[inside]] = codes[inside]
            axes = figure.add_subplot(tall, wide, number, xlabel=across, ylabel=down)
            axes.set_title(name)
            palette = ListedColormap(colours)
            axes.pcolormesh(_edges(xs), _edges(ys), grid, cmap=palette, vmin=0, vmax=len(colours))
            for axis in axes.xaxis, axes.yaxis:
                axis.set_major_locator(MaxNLocator(5, integer=True))
        names = [*map(str, common), "another"][: codes.max() + 1]
        keys = [Patch(color=c, label=shortened(n)) for c, n in zip(colours, names, strict=False)]
        figure.legend(handles=keys, loc="outside right center", title="the move")
        return png(axes)


def _numbers(positions: Array) -> dict[str, Floats]:
    """Each part of the positions, if all the parts are numbers."""
    start = positions[0]
    try:
        if names := fields_of(start):
            parts = {name: column(positions, name) for name in names}
        else:
            parts = {f"position[{n}]": [one[n] for one in positions] for n in range(len(start))}
    except (TypeError, IndexError):
        return {}
    if not all(issubclass(kind, Real) for part in parts.values() for kind in set(map(type, part))):
        return {}
    return {name: np.array(part, float) for name, part in parts.items()}


def _colours(count: int, ordered: bool) -> list[Any]:
    if count <= (3 if ordered else 6):
        return list(COLOURS[:count])
    return list(colormaps["viridis" if ordered else "turbo"](np.linspace(0, 1, count)))


def _edges(values: Floats) -> Floats:
    reach = np.diff(values).min() / 2 if len(values) > 1 else 0.5
    return np.concatenate([values[:1] - reach, (values[1:] + values[:-1]) / 2, values[-1:] + reach])
