"""A picture of an odd/even policy."""

from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, PercentFormatter

from greedy_sim.files.canvas import WIDTH, drawing, png
from greedy_sim.games.odd_even.rules import SIDES
from greedy_sim.games.odd_even.table import OddEvenTable


def picture(table: OddEvenTable, title: str) -> bytes:
    purses = table.rules.purses
    edges = purses[0] - 0.5, purses[-1] + 0.5, 0.5, table.rules.max_bet + 0.5
    with drawing():
        figure = Figure((WIDTH, 6), dpi=120, layout="constrained")
        figure.suptitle(title, weight="bold", size=11)
        panels = figure.subplots(2, sharex=True)
        for axes, side, mixes in zip(panels, SIDES, table.mixes, strict=True):
            image = axes.imshow(
                mixes.T,
                "Blues",
                aspect="auto",
                interpolation="nearest",
                origin="lower",
                extent=edges,
                vmin=0,
                vmax=table.mixes.max(),
            )
            axes.set_ylabel(f"bet as {side.title()}")
            axes.yaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
        axes.set_xlabel("your money")
        figure.colorbar(image, ax=panels, label="chance of the bet", format=PercentFormatter(1))
        return png(axes)
