"""A picture of how often each entrant makes each move against each other one."""

from collections.abc import Sequence

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from greedy_sim.files.canvas import WIDTH, drawing, png, shortened
from greedy_sim.files.names import short_names
from greedy_sim.reports.plots import Plot
from greedy_sim.tournaments.summaries import MoveShare, Standing

_MOST_NAMED, _MOST_WRITTEN, _NAME = 40, 16, 22


def share_plot(standings: Sequence[Standing], shares: Sequence[MoveShare]) -> Plot:
    """A panel for each move. Of two, the first tells all."""
    moves = list(dict.fromkeys(row.move for row in shares))
    moves = moves[:1] if len(moves) == 2 else moves
    labels = [row.strategy for row in standings]
    faced = {row.opponent for row in shares if row.strategy in labels}
    opponents = [label for label in dict.fromkeys([*labels, *sorted(faced)]) if label in faced]
    share_of = {(row.strategy, row.opponent, row.move): row.share for row in shares}
    names, columns = short_names([*labels, *opponents], _NAME), min(len(moves), 3)
    rows, room = -(-len(moves) // columns), _MOST_NAMED // columns
    with drawing():
        height = min(WIDTH / columns, 0.45 * len(labels) + 0.6)
        figure = Figure((WIDTH, 1.8 + rows * height), dpi=120, layout="constrained")
        panels = figure.subplots(rows, columns, squeeze=False).ravel()
        for axes, move in zip(panels, moves, strict=False):
            cells = np.array(
                [[share_of.get((a, b, move), np.nan) for b in opponents] for a in labels]
            )
            image = axes.imshow(
                cells, "Blues", aspect="auto", vmin=0, vmax=1, interpolation="nearest"
            )
            axes.set(title=f"Plays {shortened(move)}", facecolor="#bbbbbb", xticks=[], yticks=[])
            if len(labels) <= room:
                across = [names[label] for label in opponents]
                axes.set_xticks(
                    range(len(across)),
                    across,
                    size=8,
                    rotation=50,
                    ha="right",
                    rotation_mode="anchor",
                )
                axes.set_yticks(range(len(labels)), [names[label] for label in labels], size=8)
            axes.set_xlabel("opponent")
            axes.label_outer()
            for row, column in (
                np.argwhere(cells >= 0) if len(opponents) * columns <= _MOST_WRITTEN else ()
            ):
                ink, text = (
                    "white" if cells[row, column] > 0.6 else "black",
                    f"{cells[row, column]:.0%}",
                )
                axes.text(column, row, text, ha="center", va="center", color=ink, size=8)
        for spare in panels[len(moves) :]:
            spare.remove()
        figure.colorbar(image, ax=panels[: len(moves)], format=PercentFormatter(1))
        caption = "How often the row makes the move against the column. Both are in order of place."
        return Plot("moves", caption, png(axes))
