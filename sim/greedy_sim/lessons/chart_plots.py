"""Drawing a chart's panels."""

import math
import textwrap
from collections.abc import Sequence
from numbers import Real
from typing import Any, NamedTuple

import numpy as np
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.colors import to_rgb
from matplotlib.figure import Figure
from matplotlib.patches import Patch
from matplotlib.ticker import MaxNLocator

from greedy_sim.core.arrays import Floats
from greedy_sim.files.canvas import COLOURS, WIDTH, drawing, png
from greedy_sim.files.names import short_names
from greedy_sim.files.text import printable
from greedy_sim.kinds.numbering import Numbering

A_TIE = "(a tie)"
_MOST_LETTERED = 24
_PLOTS_WIDTH, _LETTER, _LINE = 6.0, 0.07, 0.1  # Inches.


class Panel(NamedTuple):
    title: str
    across: Floats
    down: Floats
    moves: list[Any]
    chances: Floats
    """Of each of those moves."""


class _Grid(NamedTuple):
    """The values that all panels share, and about how many inches a cell has."""

    xs: Floats
    ys: Floats
    width: float
    height: float

    def fitted(self, move: str, chance: str) -> str:
        """As much as a cell has room for."""
        for lines in [f"{move} {chance}".strip()], [move, chance], [move]:
            if max(map(len, lines)) * _LETTER <= self.width and len(lines) * _LINE <= self.height:
                return "\n".join(lines).strip()
        return ""


def drawn(
    panels: Sequence[Panel], legend: Sequence[Any], axes: tuple[str, str], title: str, beside: int
) -> bytes:
    """`beside` is how many panels belong in one row, if that is more than 1."""
    wide = beside if beside > 1 else 2 if len(panels) == 4 else min(len(panels), 3)
    tall, numbers = -(-len(panels) // wide), Numbering()
    numbers.add(legend)
    full = [*map(printable, map(str, legend)), "another"]
    names, colours = [*map(short_names(full).get, full)], [*_colours(legend), "black"]
    initials = [name[:3] if name[:1].isdigit() else name[:1].upper() for name in full]
    initials = [
        name[:2].title() if initials.count(one) > 1 and one.isalpha() else one
        for name, one in zip(full, initials, strict=True)
    ]
    letters = initials if len(set(initials[:-1])) == len(legend) else None
    with drawing():
        height = 6.5 if tall == 1 else 1 + (3.6 if tall == 2 else 2.8) * tall
        figure = Figure((WIDTH, height), dpi=120, layout="constrained")
        figure.suptitle(title, weight="bold", size=11)
        highest = 0
        xs = np.unique(np.concatenate([panel.across for panel in panels]))
        ys = np.unique(np.concatenate([panel.down for panel in panels]))
        grid = _Grid(xs, ys, _PLOTS_WIDTH / wide / len(xs), (height / tall - 0.9) / len(ys))
        for number, panel in enumerate(panels, 1):
            plot = figure.add_subplot(tall, wide, number, xlabel=axes[0], ylabel=axes[1])
            lines = (_wrapped(printable(line), 84 // wide) for line in panel.title.splitlines())
            plot.set_title("\n".join(lines), size=9)
            found = numbers.find(panel.moves)
            codes = np.array([len(legend) if code is None else code for code in found])
            _fill(plot, panel, grid, codes, colours, letters)
            highest = max(highest, int(codes.max()))
        keys = [Patch(color=c, label=f" {n}") for c, n in zip(colours, names, strict=True)]
        is_mixed = any((panel.chances < 0.995).any() for panel in panels)
        heading = "the likeliest move\n(paler if less sure)" if is_mixed else "the move"
        figure.legend(handles=keys[: highest + 1], loc="outside right center", title=heading)
        return png(plot)


def _wrapped(title: str, width: int) -> str:
    """A fact stays with its value."""
    lines = textwrap.wrap(title.replace(" = ", "=").replace(" to ", ".."), width, max_lines=3)
    return "\n".join(lines)


def _fill(
    plot: Axes, panel: Panel, grid: _Grid, codes: Any, colours: list[Any], letters: list[str] | None
) -> None:
    xs, ys = grid.xs, grid.ys
    place, row = xs.searchsorted(panel.across), ys.searchsorted(panel.down)
    is_small = max(len(xs), len(ys)) <= _MOST_LETTERED
    cells = np.ones((len(ys), len(xs), 3))
    cells[row, place] = 1 - panel.chances[:, None] * (1 - np.array([*map(to_rgb, colours)])[codes])
    if not is_small:
        plot.pcolormesh(_edges(xs), _edges(ys), cells)
        for axis in plot.xaxis, plot.yaxis:
            axis.set_major_locator(MaxNLocator(5, integer=True))
        return
    plot.pcolormesh(
        *(_edges(np.arange(len(v))) for v in (xs, ys)), cells, edgecolor="white", lw=0.3
    )
    widest = max(len(f"{x:g}") for x in xs) + 1
    across, down = math.ceil(widest * _LETTER / grid.width), math.ceil(_LINE / grid.height)
    plot.set_xticks(range(0, len(xs), across), [f"{x:g}" for x in xs[::across]], size=7)
    plot.set_yticks(range(0, len(ys), down), [f"{y:g}" for y in ys[::down]], size=7)
    plot.invert_yaxis()  # As a printed table is read.
    for x, y, code, chance in zip(place, row, codes, panel.chances, strict=True):
        name = letters[code].strip("(") if letters else ""
        text = grid.fitted(name, (f"{chance:.0%}" if chance < 0.995 else ""))
        ink = "white" if cells[y, x].mean() < 0.5 else "black"
        plot.text(x, y, text, ha="center", va="center", size=7, color=ink)


def _colours(legend: Sequence[Any]) -> list[Any]:
    moves = [move for move in legend if move is not A_TIE]
    ordered = all(isinstance(move, Real) for move in moves)
    colours: list[Any] = list(COLOURS[: len(moves)])
    if len(moves) > (3 if ordered else 6):
        colours = list(colormaps["viridis" if ordered else "turbo"](np.linspace(0, 1, len(moves))))
    return colours + ["#cccccc"] * (len(legend) - len(moves))


def _edges(values: Any) -> Floats:
    reach = np.diff(values).min() / 2 if len(values) > 1 else 0.5
    return np.concatenate([values[:1] - reach, (values[1:] + values[:-1]) / 2, values[-1:] + reach])
