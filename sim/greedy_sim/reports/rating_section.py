"""What the report says and draws of one game's ratings."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

import numpy as np
from matplotlib.ticker import PercentFormatter

from greedy_sim.core.arrays import Floats
from greedy_sim.errors import listed
from greedy_sim.files.canvas import BLUE, ORANGE, drawing, new_axes, png
from greedy_sim.reports.nash import GENERATIONS
from greedy_sim.reports.plots import Plot
from greedy_sim.reports.rating import RATINGS, Rated

_MOST_ROWS = 25
_MOST_NAMED = 4
_MUCH_WEIGHT = 0.1
_SETTLED = 0.01


class RatingSection(NamedTuple):
    sentences: list[str]
    plot: Plot | None = None


def rating_section(rated: Rated, short: Mapping[str, str]) -> RatingSection:
    names = [short[label] for label in rated.labels]
    with drawing():
        return RatingSection([*_sentences(rated, names)], _plot(rated, names))


def _sentences(rated: Rated, names: list[str]) -> Iterator[str]:
    by_points = rated.points is not None
    if rated.in_points:
        yield (
            f"{'Nash and Elo' if by_points else 'These ratings'} go by who wins each game, and not "
            "by how many points. Where both can gain, that favours those who hold the other down."
            + " With --self-play, the population below would grow by its points."
            * (not by_points)
        )
    if rated.weights.max() > 0.9995:
        yield (
            f"No entrant beats {names[rated.weights.argmax()]}, so Nash averaging gives it all the "
            "weight and rates the others by their score against it."
        )
    else:
        yield (
            "Nash averaging rates entrants by their score against a mix that none of them beats: "
            f"{_largest(rated.weights, names)}."
        )
    shares = rated.shares
    yield (
        "If the entrants start in equal numbers and those with more "
        f"{'points' if by_points else 'wins'} multiply, then after "
        f"{GENERATIONS:,} generations the population is {_largest(shares[-1], names)}."
    )
    # Shares that go round in a cycle can rest for ages, but then someone beats the population.
    moving = np.ptp(shares[GENERATIONS // 2 :], axis=0).max()
    fitness = rated.fitness @ shares[-1]
    if max(moving, 10 * (fitness.max() - fitness @ shares[-1])) > _SETTLED:
        yield "Those shares have not settled, so another number of generations would give others."
    if (moved := rated.weight_moved_by_noise()) > _MUCH_WEIGHT:
        yield (
            "Noise makes these ratings unreliable: with other luck in the same games, about "
            f"{moved:.0%} of the Nash weight would move. Play more --games, or use --exact."
        )
    if rated.is_sampled:
        yield "The line-ups were a sample, and its luck makes these ratings unreliable."
    if rated.seats > 2:
        yield (
            f"With {rated.seats} seats, ratings compare two entrants at a time, by their shares of "
            "the games that both played. So they still depend on who filled the other seats."
        )


def _largest(shares: Floats, names: list[str]) -> str:
    order = [n for n in np.argsort(-shares.round(6), kind="stable").tolist() if shares[n] > 1e-6]
    named = [n for n in order[:_MOST_NAMED] if shares[n] >= 0.0005 or n == order[0]]
    parts = [f"{shares[n]:.1%} {names[n]}" for n in named]
    rest = 1 - shares[named].sum()
    return listed([*parts, *([f"{rest:.1%} others"] if rest >= 0.0005 else [])])


def _plot(rated: Rated, names: list[str]) -> Plot:
    final, scores = rated.shares[-1], rated.nash_scores.round(6)
    chosen = np.lexsort([-scores, -np.maximum(rated.weights, final).round(3)])[:_MOST_ROWS]
    rows = sorted(chosen.tolist(), key=lambda n: (-scores[n], -rated.weights[n].round(6), n))
    axes = new_axes(f"Ratings in {rated.game}", 1.6 + 0.34 * len(rows))
    lines = np.arange(len(rows))
    axes.barh(lines - 0.2, rated.weights[rows], 0.4, color=BLUE, label="Nash weight")
    axes.barh(lines + 0.2, final[rows], 0.4, color=ORANGE, label="evolved share")
    axes.plot(scores[rows], lines, "D", color="black", markersize=4, label="Nash score")
    axes.set_yticks(lines, [names[n] for n in rows])
    axes.set(xlim=(0, 1), ylim=(len(rows) - 0.4, -0.6))
    axes.xaxis.set_major_formatter(PercentFormatter(1))
    axes.grid(axis="x")
    right = axes.secondary_yaxis("right")
    right.set_ticks(lines.tolist(), [f"{scores[n]:.2%}" for n in rows])
    right.set_ylabel("Nash score")
    right.tick_params(length=0)
    axes.figure.legend(loc="outside upper right", ncols=3)
    caption = (
        "The Nash score is an entrant's score against the unbeaten mix, so 50% is the best there "
        "is. Entering a strategy twice does not change it."
    )
    cut = f" Only {_MOST_ROWS} are drawn; {RATINGS} has all." if len(names) > _MOST_ROWS else ""
    return Plot("ratings", caption + cut, png(axes))
