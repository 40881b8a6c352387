"""The plots of `tune` and `balance`."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from greedy_sim.core.game import Game
from greedy_sim.core.scoring import Scoring
from greedy_sim.files.canvas import BLUE, COLOURS, GREY, ORANGE, WIDTH, drawing, png, shortened
from greedy_sim.files.text import printable

_PANEL_HEIGHT = 3.2
_MOST_IN_LEGEND = 16
_MOST_TICKS = 11


def _scale(scoring: Scoring) -> tuple[int, str]:
    return (1, "points") if scoring.in_points else (100, "%")


def _panels(title: str, count: int, across: int) -> tuple[Figure, list[Axes]]:
    down = -(-count // across)
    figure = Figure((WIDTH, 0.8 + _PANEL_HEIGHT * down), dpi=120, layout="constrained")
    figure.suptitle(printable(title), weight="bold")
    panels = [figure.add_subplot(down, across, number + 1) for number in range(count)]
    for axes in panels:
        axes.grid()
    return figure, panels


def _along(axes: Axes, values: pd.Series) -> pd.Series:
    """Where each value lies on the axis, which is labelled for them. Texts go in order of use."""
    axes.set_xlabel(str(values.name))
    if values.dtype.kind in "if":
        whole = values.dtype.kind == "i"
        axes.xaxis.set_major_locator(MaxNLocator("auto", steps=[1, 2, 5, 10], integer=whole))
        return values
    places, texts = pd.factorize(values.astype(str))
    ticks = range(0, len(texts), -(-len(texts) // _MOST_TICKS))
    labels = [shortened(printable(texts[tick])) for tick in ticks]
    slanted = sum(map(len, labels)) > 40
    axes.set_xticks(ticks, labels, rotation=30 * slanted, ha="right" if slanted else "center")
    return pd.Series(places, values.index)


def trials_picture(
    trials: pd.DataFrame, parameters: Sequence[str], name: str, scoring: Scoring
) -> bytes:
    """Every trial's score against each parameter. The first trial is the best."""
    with drawing():
        title = f"Tuning {shortened(name)}"
        figure, panels = _panels(title, len(parameters), min(3, len(parameters)))
        scale, unit = _scale(scoring)
        score, near = scale * trials.score, trials.near_best
        groups = (
            ("tried", ~near, GREY, "."),
            ("about as good as the best", near, BLUE, "o"),
            ("the best", trials.index == 0, ORANGE, "D"),
        )
        for axes, parameter in zip(panels, parameters, strict=True):
            along = _along(axes, trials[parameter])
            axes.vlines(along, scale * trials.ci_low, scale * trials.ci_high, GREY, alpha=0.3)
            for label, rows, colour, marker in groups:
                axes.plot(along[rows], score[rows], marker, color=colour, ms=4.5, label=label)
        panels[0].set_ylabel(f"score, {unit}")
        figure.legend(*panels[0].get_legend_handles_labels(), loc="outside lower center", ncols=3)
        return png(panels[0])


def balance_picture(table: pd.DataFrame, swept: Sequence[str], game: Game) -> bytes:
    """The option with most values runs along the bottom, and the others' values are lines."""
    scale, unit = _scale(game.scoring)
    figures = {
        "first_seat_score": (f"The first seat's score, {unit}", scale),
        "seat_spread": ("Best seat minus worst, points", scale),
        "mean_rounds": (f"Mean length, {table.attrs['round_name']}", 1),
        "skill": (f"Skill: the score against random, {unit}", scale),
    }
    if game.scoring.in_points:
        figures["skill"] = "Skill: the points gained on random", 1
    if table.attrs["alone"]:
        figures["first_seat_score"] = f"Score, {unit}", scale
        del figures["seat_spread"]
    bottom = max(swept, key=lambda name: table[name].nunique(), default="rules")
    others = [name for name in swept if name != bottom]
    line_of = table.apply(lambda row: " ".join(f"{k}={row[k]}" for k in others), axis=1)
    lines = line_of.unique()
    shades = colormaps["viridis"](np.linspace(0, 0.9, len(lines)))
    colours = COLOURS if len(lines) <= len(COLOURS) else shades
    with drawing():
        title = f"{shortened(game.name)}, played by {shortened(table.attrs['strategy'])}"
        figure, panels = _panels(title, len(figures), 2)
        for axes, (column, (heading, scale)) in zip(panels, figures.items(), strict=True):
            axes.set_title(printable(heading))
            along, heights = _along(axes, table[bottom]), scale * table[column]
            for number, line in enumerate(lines):
                rows = along[line_of == line].sort_values().index
                named = line and number % -(-len(lines) // _MOST_IN_LEGEND) == 0
                label = shortened(printable(line)) if named else None
                axes.plot(along[rows], heights[rows], "o-", ms=3, c=colours[number], label=label)
            best = table.attrs["fairest_row"]
            if not (table.attrs["alone"] and game.scoring.in_points):
                axes.plot(along[best], heights[best], "ko", ms=11, mfc="none", label="fairest")
        handles, labels = panels[0].get_legend_handles_labels()
        if labels:
            figure.legend(
                handles, labels, loc="outside lower center", ncols=5 if len(others) < 2 else 3
            )
        return png(panels[0])
