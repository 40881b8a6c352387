"""A picture of a solved policy."""

from functools import singledispatch

import numpy as np
from matplotlib.figure import Figure
from matplotlib.patches import Patch
from matplotlib.ticker import MaxNLocator, PercentFormatter

from greedy_sim.exact.coins.solver import SolvedCoins
from greedy_sim.exact.odd_even.solver import SolvedOddEven
from greedy_sim.exact.solver import Solved
from greedy_sim.games.coins.rules import possible_totals
from greedy_sim.games.odd_even.rules import SIDES
from greedy_sim.reports.canvas import WIDTH, drawing, new_axes, png

_NEVER = "#dddddd"


@singledispatch
def policy_plot(solved: Solved, title: str) -> bytes:
    raise TypeError(f"No picture is registered for {type(solved).__name__}.")


@policy_plot.register
def _coins(solved: SolvedCoins, title: str) -> bytes:
    totals = possible_totals(solved.rules)
    pots = solved.first_holds()[np.ix_(totals, totals)]
    edges = np.append(totals, solved.rules.target) - 0.5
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
        never = Patch(color=_NEVER, label="never hold: flip for the win")
        axes.figure.legend(handles=[never], loc="outside lower left")
        return png(axes)


@policy_plot.register
def _odd_even(solved: SolvedOddEven, title: str) -> bytes:
    purses = solved.rules.purses
    edges = purses[0] - 0.5, purses[-1] + 0.5, 0.5, solved.rules.max_bet + 0.5
    with drawing():
        figure = Figure((WIDTH, 6), dpi=120, layout="constrained")
        figure.suptitle(title, weight="bold", size=11)
        panels = figure.subplots(2, sharex=True)
        for axes, side, mixes in zip(panels, SIDES, solved.table.mixes, strict=True):
            image = axes.imshow(
                mixes.T,
                "Blues",
                aspect="auto",
                interpolation="nearest",
                origin="lower",
                extent=edges,
                vmin=0,
                vmax=solved.table.mixes.max(),
            )
            axes.set_ylabel(f"bet as {side.title()}")
            axes.yaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
        axes.set_xlabel("your money")
        figure.colorbar(image, ax=panels, label="chance of the bet", format=PercentFormatter(1))
        return png(axes)
