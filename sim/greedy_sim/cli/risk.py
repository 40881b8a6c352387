"""The `risk` command."""

import math
from typing import Any

import click

from greedy_sim.cli import options
from greedy_sim.cli.game_command import GameCommand
from greedy_sim.errors import listed
from greedy_sim.files.names import short_names
from greedy_sim.files.terminal import print_table, say

_FORMATS = {
    "games": ",",
    "ruin": ".2%",
    **dict.fromkeys(["mean", "sd", "drawdown", "margin"], ",.2f"),
}


@click.command(
    cls=GameCommand,
    epilog=options.examples(
        "risk bankroll -s martingale -s kelly --out betting",
        "risk odd-even -s martingale --against mind-reader",
    ),
)
@click.argument("game")
@options.strategies("A strategy to follow, as in a tournament. Repeatable.  [a varied field]")
@click.option("--against", metavar="SPEC", help="The opponent.  [random]")
@click.option("--games", type=int, metavar="N", help="For each strategy.  [the game's own number]")
@options.seed
@click.option("--out", metavar="DIR", help="Write risk.csv, paths.csv and a fan chart here.")
@options.max_rounds
@options.for_entries
@options.for_folders
@options.jobs
def risk(game: str, strategies: tuple[str, ...], **given: Any) -> None:
    """Follow money or points over time: the typical result, the swings, and ruin."""
    from greedy_sim.analysis import risk as analysis

    result = analysis.risk(game, strategies, **given)
    table = result.risk.set_index("strategy").dropna(axis=1, how="all")
    short = short_names(table.index)
    rows = [[short[str(k)], *map(_cell, table.columns, row)] for k, *row in table.itertuples()]
    say(result.title)
    print_table(["strategy", *table], rows, "<" + ">" * len(table.columns))
    say("Nine games in ten end between p05 and p95.")
    say("drawdown is a game's largest fall from a peak, on average.")
    say("margin is how far luck may have moved the mean (95%).")
    for line in *result.notes, f"Seed: {result.seed}":
        say(line)
    if given["out"]:
        say(f"Wrote {listed(analysis.FILES)} to {given['out']}")


def _cell(column: str, figure: float) -> str:
    usual = ",.0f" if float(figure).is_integer() else ",.2f"
    return "" if math.isnan(figure) else format(figure, _FORMATS.get(column, usual))


COMMANDS = [risk]
