"""Where the experiments leave their findings: a small CSV and a plot each, in results/."""

from pathlib import Path

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

RESULTS = Path(__file__).parent.parent / "results"
# Okabe and Ito's colours, which colour-blind readers can tell apart.
COLOURS = "#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000"


def panels(title: str, count: int = 1) -> list[Axes]:
    figure = Figure((9, 4.2), dpi=100, layout="constrained")
    figure.suptitle(title, weight="bold")
    all_axes: list[Axes] = figure.subplots(1, count, squeeze=False)[0].tolist()
    for axes in all_axes:
        axes.set_prop_cycle(color=COLOURS, marker=[*"osD^vPX"])
        axes.spines[["top", "right"]].set_visible(False)
        axes.set_axisbelow(True)
        axes.grid(color="#e6e6e6")
    return all_axes


def save(name: str, table: pd.DataFrame, axes: Axes) -> None:
    table.round(6).to_csv(RESULTS / f"{name}.csv", index=False, lineterminator="\n")
    figure = axes.get_figure()
    assert isinstance(figure, Figure)
    figure.savefig(RESULTS / f"{name}.png")
    print(table.round(4).to_string(index=False))
