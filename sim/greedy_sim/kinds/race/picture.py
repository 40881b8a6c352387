"""A picture of when to bank, by the two scores."""

import numpy as np
from matplotlib.patches import Patch
from matplotlib.ticker import MaxNLocator

from greedy_sim.core.arrays import Ints
from greedy_sim.files.canvas import drawing, new_axes, png

_NEVER = "#dddddd"


def picture(scores: Ints, pots: Ints, title: str, meaning: str, never: str) -> bytes:
    """`pots` is (score, opponent), with 0 where it `never` stops."""
    step = np.diff(scores).min() if len(scores) > 1 else 1
    edges = np.append(scores, scores[-1] + step) - step / 2
    with drawing():
        axes = new_axes(title, 7, 8)
        axes.set_facecolor(_NEVER)
        mesh = axes.pcolormesh(edges, edges, np.ma.masked_equal(pots, 0), cmap="viridis")
        if pots.any():
            axes.figure.colorbar(mesh, label=meaning, ticks=MaxNLocator(integer=True))
        axes.set(xlabel="opponent's score", ylabel="your score")
        for axis in axes.xaxis, axes.yaxis:
            axis.set_major_locator(MaxNLocator(integer=True))
        axes.figure.legend(handles=[Patch(color=_NEVER, label=never)], loc="outside lower left")
        return png(axes)
