"""A plot of how long a game lasts."""

import numpy as np
from matplotlib.ticker import MaxNLocator, PercentFormatter

from greedy_sim.core.arrays import Floats
from greedy_sim.files.canvas import BLUE, ORANGE, drawing, new_axes, png

_SHOWN = 0.999


def length_plot(chances: Floats, mean: float, unit: str, title: str) -> bytes:
    shown = chances[: chances.cumsum().searchsorted(_SHOWN * chances.sum()) + 1]
    with drawing():
        axes = new_axes(title, 4.5)
        axes.stairs(shown, np.arange(len(shown) + 1) + 0.5, fill=True, color=BLUE)
        if np.isfinite(mean):
            axes.axvline(mean, color=ORANGE, label=f"the mean, {mean:,.2f}")
            axes.legend()
        endless = f" ({1 - chances.sum():.2%} of games never end)" if not np.isfinite(mean) else ""
        axes.set(xlabel=f"{unit} in a game{endless}", ylabel="chance")
        axes.xaxis.set_major_locator(MaxNLocator(integer=True))
        axes.yaxis.set_major_formatter(PercentFormatter(1))
        return png(axes)
