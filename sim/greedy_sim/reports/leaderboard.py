"""What the report of a series adds: who has moved since the last run, and a plot of the history."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

import numpy as np
from matplotlib.ticker import MaxNLocator

from greedy_sim.errors import plural
from greedy_sim.files.canvas import COLOURS, drawing, new_axes, png
from greedy_sim.reports.plots import Plot
from greedy_sim.tournaments.series import Past

_NAMED = len(COLOURS) - 1
_APART = 0.12  # Of a place.


def movements(history: Sequence[Past]) -> dict[str, str]:
    """By label, from one game's history."""
    last = max(row.run for row in history)
    before = {row.strategy: row.place for row in history if row.run == last - 1}
    seen = {row.strategy for row in history if row.run < last}

    def moved(row: Past) -> str:
        if row.strategy not in before:
            return "back" if row.strategy in seen else "new"
        gain = before[row.strategy] - row.place
        return f"{'up' if gain > 0 else 'down'} {abs(gain)}" if gain else "same"

    return {row.strategy: moved(row) for row in history if row.run == last}


def _set_apart(places: Mapping[str, np.ndarray]) -> dict[str, np.ndarray]:
    """Those who tie are moved a little, or one line would hide another."""
    table = np.array(list(places.values()))  # (entrant, run)
    ties = table[:, None] == table
    before = (ties * np.tri(len(table), k=-1)[..., None]).sum(axis=1)
    return dict(zip(places, table + _APART * (before - (ties.sum(axis=1) - 1) / 2), strict=True))


def history_plot(history: Sequence[Past], short: Mapping[str, str]) -> Plot:
    runs = np.arange(1, (last := max(row.run for row in history)) + 1)
    places: dict[str, np.ndarray] = defaultdict(lambda: np.full(len(runs), np.nan))
    for row in history:
        places[row.strategy][row.run - 1] = row.place
    leaders = sorted((row.place, row.strategy) for row in history if row.run == last)[:_NAMED]
    spread = _set_apart({label: places[label] for _, label in leaders})
    with drawing():
        axes = new_axes(f"Places in {history[0].game}, run by run", 5)
        for label in sorted(places.keys() - {label for _, label in leaders}):
            axes.plot(runs, places[label], ".-", color="#cccccc", linewidth=0.8)
        lines = [
            axes.plot(runs, spread[label], "o-", color=colour, markersize=4)[0]
            for (_, label), colour in zip(leaders, COLOURS, strict=False)
        ]
        names = [f"{place}. {short[label]}" for place, label in leaders]
        if others := len(places) - len(leaders):
            lines, names = [*lines, axes.lines[0]], [*names, plural(others, "other")]
        axes.figure.legend(lines, names, loc="outside right upper")
        axes.set(xlabel="run", ylabel="place", ylim=(max(row.place for row in history) + 0.5, 0.5))
        for axis in axes.xaxis, axes.yaxis:
            axis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
        dates = " to ".join(dict.fromkeys([history[0].date, history[-1].date]))
        return Plot("history", f"Each entrant's place in the series, {dates}.", png(axes))
