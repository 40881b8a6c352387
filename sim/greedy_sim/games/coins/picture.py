"""A picture of a Greedy Coins policy."""

import numpy as np
from matplotlib.patches import Patch
from matplotlib.ticker import MaxNLocator

from greedy_sim.core.arrays import Ints
from greedy_sim.files.canvas import drawing, new_axes, png
from greedy_sim.games.coins.rules import CoinsRules, possible_scores, verb

_NEVER = "#dddddd"


def picture(rules: CoinsRules, first_holds: Ints, title: str) -> bytes:
    totals = possible_scores(rules, rules.target)
    pots = first_holds[np.ix_(totals, totals)]
    edges = np.append(totals, rules.target) - 0.5
    with drawing():
        axes = new_axes(title, 7, 8)
        axes.set_facecolor(_NEVER)
        mesh = axes.pcolormesh(edges, edges, np.ma.masked_equal(pots, 0), cmap="viridis")
        if pots.any():
            label = "the smallest pot to hold"
            axes.figure.colorbar(mesh, label=label, ticks=MaxNLocator(integer=True))
        axes.set(xlabel="opponent's score", ylabel="your score")
        for axis in axes.xaxis, axes.yaxis:
            axis.set_major_locator(MaxNLocator(integer=True))
        never = Patch(color=_NEVER, label=f"never hold: {verb(rules)} for the win")
        axes.figure.legend(handles=[never], loc="outside lower left")
        return png(axes)
