"""A picture of each strategy's amount over time."""

import textwrap

import pandas as pd
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from greedy_sim.files.canvas import BLUE, ORANGE, WIDTH, drawing, png
from greedy_sim.files.names import short_names

_MOST_PANELS, _COLUMNS, _NAME = 24, 3, 30
_NEARLY_OVER = 0.005  # The share of games still playing. A few long ones would squeeze the rest.
_LOPSIDED = 10  # Times the highest median. A good game beyond that would flatten the typical ones.


def fan_chart(paths: pd.DataFrame, title: str, unit: str, amount: str) -> bytes:
    """From the rows of paths.csv. All the panels have the same scales."""
    labels = list(paths["strategy"].unique())
    if labels[_MOST_PANELS:]:
        labels, title = labels[:_MOST_PANELS], f"{title}: the first {_MOST_PANELS}"
    paths, names = paths[paths["strategy"].isin(labels)], short_names(labels, _NAME)
    last = paths[paths["playing"] <= _NEARLY_OVER].groupby("strategy")["round"].min().max()
    is_lopsided = paths["p95"].max() > _LOPSIDED * max(paths["median"].max(), 1)
    is_logarithmic = bool(is_lopsided and paths["p05"].min() >= 0)
    columns = min(len(labels), 2 if len(labels) == 4 else _COLUMNS)
    rows = -(-len(labels) // columns)
    with drawing():
        figure = Figure((WIDTH, 1.8 + 2.3 * rows), dpi=120, layout="constrained")
        panels = figure.subplots(rows, columns, sharey=True, squeeze=False).ravel()
        for axes, label in zip(panels, labels, strict=False):
            own = paths[paths["strategy"] == label].set_index("round")
            own = own.reindex(sorted({*own.index, last}), method="ffill").loc[:last]
            axes.fill_between(own.index, own["p05"], own["p95"], color=BLUE, alpha=0.2, lw=0)
            axes.plot(own["median"], color=BLUE)
            axes.plot(own["mean"], "--", color=ORANGE)
            axes.set(title=names[label], xlim=(0, last))
            axes.xaxis.set_major_locator(MaxNLocator(5, integer=True))
            axes.grid()
        if is_logarithmic:
            axes.set_yscale("symlog", linthresh=10)  # It is straight near 0, where ruin is.
            axes.set_ylim(bottom=0)
            axes.yaxis.set_major_formatter("{x:,.0f}")
        figure.supylabel(amount + ", on a log scale" * is_logarithmic, size=10)
        for spare in panels[len(labels) :]:
            spare.remove()
        figure.suptitle(textwrap.fill(title, 90, max_lines=3), weight="bold", size=11)
        drawn = [*axes.collections, *axes.lines]
        key = ["the middle 90% of games", "the median", "the mean"]
        figure.legend(drawn, key, loc="outside lower center", ncols=3, title=f"{unit} played")
        return png(axes)
