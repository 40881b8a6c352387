"""The `balance` command."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, Any

import click

from greedy_sim.cli import options
from greedy_sim.cli.game_command import GameCommand, option_words
from greedy_sim.errors import plural
from greedy_sim.files.terminal import print_json, print_table, say

if TYPE_CHECKING:
    import pandas as pd

    from greedy_sim.core.game import Game
    from greedy_sim.core.rules import Option


class RangesCommand(GameCommand):
    def kind_of(self, option: Option) -> Any:
        """A number stays text, as it may be a range."""
        return super().kind_of(option) if option.choices else str


@click.command(
    cls=RangesCommand,
    epilog=options.examples(
        "balance coins --target 10..50..10 --coins 2..4 --out rules",
        "balance pig --players 2..4 -s hold-at:20",
    ),
)
@click.argument("game")
@click.option("-s", "--strategy", metavar="SPEC", help="The strong strategy.  [optimal]")
@click.option("--games", type=int, metavar="N", help="For each figure that must be simulated.")
@options.seed
@click.option("--out", metavar="DIR", help="Write balance.csv and balance.png here.")
@options.as_json
@options.for_entries
def balance(game: str, as_json: bool, **given: Any) -> None:
    """Compare rules for fairness, length and skill. Any rule option may be a range."""
    from greedy_sim.analysis import balancing
    from greedy_sim.analysis.grids import Interrupted
    from greedy_sim.games.registry import find_game

    found = find_game(game)

    def tell(table: pd.DataFrame) -> None:
        if as_json:
            rows = table.astype(object).where(table != math.inf, None).to_dict("records")
            print_json({"game": found.name, **table.attrs, "rows": rows})  # type: ignore[dict-item]
            return
        _say_table(found, table)
        _say_verdict(table)
        if given["out"] is not None:
            say(f"Wrote {balancing.TABLE} and {balancing.PICTURE} to {given['out']}")

    try:
        tell(balancing.balance(game, **given))
    except Interrupted as stop:
        tell(stop.so_far)
        raise


def _say_table(game: Game, table: pd.DataFrame) -> None:
    alone = table.attrs["alone"]
    say(
        f"{game.name}, played by {table.attrs['strategy']}"
        + (" in every seat" if not alone else "")
    )
    columns = {
        "rules": table.rules,
        "score" if alone else "first seat": table.first_seat_score.map("{:.2%}".format),
        **({} if alone else {"seat spread": table.seat_spread.map("{:.2%}".format)}),
        f"mean {game.round_name}": table.mean_rounds.map("{:,.1f}".format).replace(
            "inf", "endless"
        ),
        "skill": table.skill.map("{:.2%}".format),
        "method": table.method,
    }
    rows = list(zip(*columns.values(), strict=True))
    print_table(list(columns), rows, "<" + ">" * (len(columns) - 2) + "<")
    say()


def _say_verdict(table: pd.DataFrame) -> None:
    from greedy_sim.analysis.grids import skipped_note

    found, fairest = table.attrs, table.iloc[table.attrs["fairest_row"]]
    if len(table) > 1:
        why = f"the best and worst seats are {100 * fairest.seat_spread:.2f} points apart"
        if found["alone"]:
            why = f"the score of {fairest.first_seat_score:.2%} is nearest to even chances"
        say(f"The fairest rules are {found['fairest']}, where {why}.")
    if found["as_fair"]:
        others = plural(found["as_fair"], "other set of rules is", "other sets of rules are")
        say(f"{others} as fair" + (", as far as these games can tell." if fairest.margin else "."))
    if level := found["fairest_head_start"]:
        words, score = " ".join(option_words(level["options"])), level["first_seat_score"]
        say(f"The fairest head start is {words}, where the first seat scores {score:.2%}.")
    if table.margin.any():
        say(
            f"Luck may have moved a simulated seat's score by {100 * table.margin.max():.2f} "
            f"points (95% interval; seed {found['seed']})."
        )
    if found["skipped"]:
        say(skipped_note(found["skipped"], "set of rules", "sets of rules"))


COMMANDS = [balance]
