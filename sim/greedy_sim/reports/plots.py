"""The plots of one game's results."""

import math
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.patches import Rectangle
from matplotlib.ticker import MaxNLocator, PercentFormatter

from greedy_sim.core.arrays import Floats, Ints
from greedy_sim.core.scoring import Scoring
from greedy_sim.files.canvas import (
    BLUE,
    COLOURS,
    GREY,
    ORANGE,
    WIDTH,
    drawing,
    new_axes,
    png,
    shortened,
)
from greedy_sim.files.names import WIDEST_NAME, short_names
from greedy_sim.tournaments.results import Described
from greedy_sim.tournaments.statistics import estimate
from greedy_sim.tournaments.summaries import Matchup, Standing, duels, mean_points

_MOST_ROWS = 300
_MOST_NAMED_CELLS = 40
_MOST_WRITTEN_CELLS = 16
_MOST_RANGES = 8
_SLANTED_NAME = 22
_UNFINISHED: dict[str, Any] = {"fill": False, "hatch": "////", "color": "#00000055", "lw": 0}
_VALUE = re.compile(r"(?<=[:=])-?\d+(\.\d+)?(?=,|$)")


class Plot(NamedTuple):
    name: str
    caption: str
    png: bytes


def plots(
    standings: Sequence[Standing],
    matchups: Sequence[Matchup],
    game: Described,
    lengths: Ints | None,
) -> list[Plot]:
    """`lengths` counts the games of each length, if they were recorded."""
    finite = [row for row in standings if math.isfinite(row.score)]
    with drawing():
        drawn = [_standings(finite, len(game.seats))] if finite else []
        if len(game.seats) > 1 and any(math.isfinite(row.score) for row in matchups):
            drawn += [_head_to_head(standings, matchups, len(game.seats))]
        if len(game.seats) > 1 and finite:
            drawn += [_seats(finite, [m for m in matchups if math.isfinite(m.score)], game.seats)]
        drawn += _ranges(finite)
        if lengths is not None:
            drawn.append(_lengths(game.round_name, lengths))
    return drawn


def _names(rows: Sequence[Standing], room: int = WIDEST_NAME) -> list[str]:
    short = short_names((row.strategy for row in rows), room)
    return [f"{row.place}. {short[row.strategy]}" for row in rows]


def _mark_scores(axis: Axis, row: Standing) -> None:
    if row.scoring == Scoring.WINS:
        axis.set_major_formatter(PercentFormatter(1))


def _ladder(title: str, rows: Sequence[Standing]) -> Axes:
    """A line for each entrant. The figure grows, so that names never shrink."""
    axes = new_axes(title, 1.5 + len(rows) * (0.3 if len(rows) <= 25 else 0.19))
    axes.set_yticks(range(len(rows)), _names(rows))
    axes.set_ylim(len(rows) - 0.4, -0.6)
    _mark_scores(axes.xaxis, rows[0])
    axes.tick_params(labeltop=len(rows) > 25, top=len(rows) > 25)
    axes.grid()
    return axes


def _cut_note(rows: Sequence[Standing]) -> str:
    return f" Only the first {_MOST_ROWS} are drawn." if len(rows) > _MOST_ROWS else ""


def _bars(rows: Sequence[Standing]) -> tuple[Floats, Floats]:
    """Scores, and how far their intervals reach down and up."""
    score, low, high = np.array([(row.score, row.ci_low, row.ci_high) for row in rows]).T
    return score, np.array([score - low, high - score])


def _standings(rows: Sequence[Standing], seats: int) -> Plot:
    shown = rows[:_MOST_ROWS]
    axes = _ladder(f"Standings in {rows[0].game}", shown)
    score, reach = _bars(shown)
    is_exact = all(row.is_exact for row in shown)
    bars = None if is_exact else reach
    axes.errorbar(score, range(len(shown)), xerr=bars, fmt="o", color=BLUE, markersize=4, capsize=3)
    axes.set_xlabel("exact score" if is_exact else "score, with its 95% interval")
    scoring = Scoring(rows[0].scoring)
    caption = scoring.meaning + (" It is over all opponents and seats." if seats > 1 else "")
    if seats > 2 and not scoring.in_points:
        axes.axvline(1 / seats, color=GREY, linestyle="--", linewidth=1)
        caption += f" The dashed line is a fair share, {1 / seats:.1%}."
    return Plot("standings", caption + _cut_note(rows), png(axes))


def _head_to_head(rows: Sequence[Standing], matchups: Sequence[Matchup], seats: int) -> Plot:
    row_of = {row.strategy: number for number, row in enumerate(rows)}
    # With --against there is one opponent: the only one that everyone has met.
    scoring = Scoring(rows[0].scoring)
    met = mean_points(matchups, seats) if scoring.in_points else duels(matchups, seats)
    met_by_all = set.intersection(*(set(met[label]) for label in row_of))
    sole = list(met_by_all) if len(met_by_all) == 1 else []
    column_of = {sole[0]: 0} if sole else row_of
    cells = np.full((len(rows), len(column_of)), np.nan)
    for label, row in row_of.items():
        for opponent in met[label].keys() & column_of:
            cells[row, column_of[opponent]] = met[label][opponent]
    scores = np.ma.masked_invalid(cells)
    named = len(rows) <= _MOST_NAMED_CELLS
    height = min(WIDTH, 2.6 + 0.45 * len(rows))
    axes = new_axes("Head to head", height, 6.5 if len(column_of) <= 3 else WIDTH)
    known = scores.compressed() if scores.count() else np.zeros(1)
    middle = (known.min() + known.max()) / 2 if scoring.in_points else 0.5
    reach = max(0.02, float(abs(known - middle).max()))
    edges = 0.5, len(column_of) + 0.5, len(rows) + 0.5, 0.5
    axes.set_facecolor("#bbbbbb")
    image = axes.imshow(
        scores,
        "PuOr" if scoring.sign > 0 else "PuOr_r",
        aspect="auto",
        interpolation="nearest",
        vmin=middle - reach,
        vmax=middle + reach,
        extent=edges,
    )
    what, marks = ("mean points", None) if scoring.in_points else ("score", PercentFormatter(1))
    axes.figure.colorbar(image, format=marks, label=f"the row's {what}")
    size = 10 if len(rows) <= 25 else 8
    if named:
        axes.set_yticks(range(1, len(rows) + 1), _names(rows), size=size)
    if sole:
        axes.set_xticks([1], [shortened(sole[0])])
    elif named:
        axes.set_xticks(
            range(1, len(rows) + 1),
            _names(rows, _SLANTED_NAME),
            size=size,
            rotation=50,
            ha="right",
            rotation_mode="anchor",
        )
    axes.set_xlabel("opponent" if named or sole else "opponent, by row of the standings")
    axes.set_ylabel("" if named else "entrant, by row of the standings")
    if len(rows) <= _MOST_WRITTEN_CELLS:
        for row, column in np.argwhere(np.isfinite(cells)):
            score = scores[row, column]
            ink = "white" if abs(score - middle) > 0.6 * reach else "black"
            text = f"{score:.0%}" if len(column_of) > 9 else f"{score:.1%}"
            text = f"{round(score, 2) + 0:.4g}" if scoring.in_points else text
            axes.text(column + 1, row + 1, text, ha="center", va="center", color=ink, size=8)
    caption = f"The row's {what} against the column, over both seats: purple wins and orange loses."
    if scoring.in_points:
        caption = "The row's mean points in its games with the column: purple is the better."
    elif seats > 2:
        caption = (
            "The row's share of what it and the column scored in the games that they both played: "
            "purple wins and orange loses."
        )
    stopped = {
        (row_of[row.strategy], column_of[opponent])
        for row in matchups
        for opponent in column_of.keys() & row.opponents(seats)
        if row.unfinished_share and row.strategy in row_of
    }
    for row, column in sorted(stopped):
        axes.add_patch(Rectangle((column + 0.5, row + 0.5), 1, 1, **_UNFINISHED))
    if stopped:
        key = Rectangle((0, 0), 1, 1, **_UNFINISHED)
        axes.figure.legend([key], ["some games were unfinished"], loc="outside upper right")
        caption += " In the hatched cells some games were unfinished."
    return Plot("head-to-head", caption, png(axes))


def _seats(rows: Sequence[Standing], matchups: Sequence[Matchup], seats: Sequence[str]) -> Plot:
    cells = defaultdict(list)
    for matchup in matchups:
        cells[matchup.strategy, matchup.seat].append(matchup.cell)
    overall = estimate([matchup.cell for matchup in matchups if matchup.seat == seats[0]])
    shown, scoring = rows[:_MOST_ROWS], Scoring(rows[0].scoring)
    axes = _ladder(f"The {seats[0]} seat scores {scoring.show(overall.score, 1)} overall", shown)
    scores = [[estimate(cells[row.strategy, seat]).score for row in shown] for seat in seats]
    axes.hlines(range(len(shown)), np.min(scores, 0), np.max(scores, 0), color=GREY, linewidth=1)
    for seat, values, colour, marker in zip(seats, scores, COLOURS, "ox^sDv+*", strict=False):
        axes.plot(
            values, range(len(shown)), marker, color=colour, markersize=5, label=f"{seat} seat"
        )
    axes.set_xlabel("score from each seat")
    axes.figure.legend(loc="outside upper right", ncols=min(len(seats), 4))
    score, low, high = map(scoring.show, overall[:3])
    spread = f" ({low} to {high})" if overall.high > overall.low else ""
    fair = f"{100 / len(seats):.3g}% is fair"
    if scoring.in_points:
        fair = (
            f"the mean of all seats is {scoring.show(estimate([m.cell for m in matchups]).score)}"
        )
    caption = f"The first seat's advantage: {seats[0]} scores {score}{spread}; {fair}."
    return Plot("first-seat", caption + _cut_note(rows), png(axes))


def _ranges(rows: Sequence[Standing]) -> Iterator[Plot]:
    """A plot for each set of entrants whose labels differ in one number."""
    families: dict[str, dict[float, Standing]] = defaultdict(dict)
    for row in rows:
        for value in _VALUE.finditer(row.strategy):
            pattern = f"{row.strategy[: value.start()]}N{row.strategy[value.end() :]}"
            families[pattern][float(value[0])] = row
    largest = sorted(families, key=lambda pattern: (-len(families[pattern]), pattern))
    for number, pattern in enumerate(largest[:_MOST_RANGES], 1):
        values = sorted(families[pattern])
        if len(values) < 2:
            return
        members = [families[pattern][value] for value in values]
        score, reach = _bars(members)
        axes = new_axes(f"Score of {shortened(pattern)}", 4)
        axes.errorbar(values, score, reach, fmt="o-", color=BLUE, markersize=4, linewidth=1)
        scoring = Scoring(rows[0].scoring)
        best, top = (
            int((scoring.sign * score).argmax()),
            "highest" if scoring.sign > 0 else "lowest",
        )
        is_at_the_edge = best in (0, len(values) - 1)
        star: dict[str, Any] = {"label": top, "color": ORANGE, "markersize": 13, "zorder": 3}
        if is_at_the_edge:
            star |= {"label": f"{top}, at the edge of what was tried", "markerfacecolor": "white"}
        axes.plot(values[best], score[best], "*", **star)
        axes.xaxis.set_major_locator(MaxNLocator(integer=all(v.is_integer() for v in values)))
        _mark_scores(axes.yaxis, rows[0])
        axes.set(xlabel="N", ylabel="score")
        axes.grid()
        axes.figure.legend(loc="outside upper right")
        caption = f"The {top} score is {members[best].strategy}'s, {scoring.show(score[best])}."
        if is_at_the_edge:
            caption += " That is at the edge of what was tried, so look beyond it if you can."
        yield Plot(f"parameter-{number}", caption, png(axes))


def _lengths(unit: str, counts: Ints) -> Plot:
    lengths, share = np.arange(len(counts)), counts / counts.sum()
    median, most = share.cumsum().searchsorted([0.5, 0.99]).tolist()
    axes = new_axes("Game lengths", 3.6)
    if most > 20 * median:  # A few endless games would squeeze the rest into one bar.
        edges = np.unique(np.geomspace(1, len(counts), 60).round()) - 0.5
        axes.set_xscale("log")
        axes.xaxis.set_major_formatter("{x:,.0f}")
    else:
        step = 1 + most // 80
        edges = np.arange(0.5, most + 2 * step, step)
        axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    axes.stairs(np.histogram(lengths, edges, weights=share)[0], edges, fill=True, color=BLUE)
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    axes.set(xlabel=unit, ylabel="share of games")
    axes.grid(axis="y")
    caption = (
        f"Of {counts.sum():,} games, half were over within {median:,} {unit}; the mean was "
        f"{(lengths * share).sum():,.1f} and the longest {len(counts) - 1:,}."
    )
    return Plot("game-lengths", caption, png(axes))
