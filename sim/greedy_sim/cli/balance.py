"""The `balance` command."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import click

from greedy_sim.cli import options
from greedy_sim.cli.game_command import GameCommand, option_words
from greedy_sim.core.scoring import Scoring
from greedy_sim.errors import flag, plural
from greedy_sim.files.terminal import print_json, print_table, say

if TYPE_CHECKING:
    import pandas as pd

    from greedy_sim.core.game import Game
    from greedy_sim.core.rules import Option


class RangesCommand(GameCommand):
    def kind_of(self, option: Option) -> Any:
        """It stays text, as it may be a range or a list."""
        return str

    def yes_or_no(self, name: str, usual: bool, text: str) -> list[click.Option]:
        """Bare, it means yes. It may also be given `false,true`."""
        given: Any = {
            "default": None,
            "is_flag": False,
            "flag_value": "true",
            "metavar": "[false,true]",
        }
        no = click.Option([flag(f"no_{name}"), name], flag_value="false", default=None, hidden=True)
        return [*([no] if usual else []), click.Option([flag(name), name], help=text, **given)]

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        """A bare yes-or-no option must not take GAME for its value."""
        from greedy_sim.games.registry import find_game

        for word in self._words(args):
            switches = {
                flag(k) for k, one in find_game(word).about.options.items() if one.kind is bool
            }
            pairs = zip(args, [*args[1:], ""], strict=True)
            args = [
                f"{arg}=true" if arg in switches and then == word else arg for arg, then in pairs
            ]
        return super().parse_args(ctx, args)


@click.command(
    cls=RangesCommand,
    epilog=options.examples(
        "balance coins --target 10..50..10 --coins 2..4 --out rules",
        "balance pig --players 2..4 -s hold-at:20",
    ),
)
@click.argument("game")
@click.option("-s", "--strategy", metavar="SPEC", help="The strong strategy.  [optimal, or search]")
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
            rows = table.astype(object).to_dict("records")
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
    alone, show = table.attrs["alone"], Scoring(table.attrs["scoring"]).show
    say(
        f"{game.name}, played by {table.attrs['strategy']}"
        + (" in every seat" if not alone else "")
    )
    columns = {
        "rules": table.rules,
        "score" if alone else "first seat": table.first_seat_score.map(show),
        **({} if alone else {"seat spread": table.seat_spread.map(show)}),
        f"mean {table.attrs['round_name']}": table.mean_rounds.map("{:,.1f}".format).replace(
            "inf", "endless"
        ),
        "skill": table.skill.map(show),
        "method": table.method,
    }
    rows = list(zip(*columns.values(), strict=True))
    print_table(list(columns), rows, "<" + ">" * (len(columns) - 2) + "<")
    say()


def _say_verdict(table: pd.DataFrame) -> None:
    from greedy_sim.analysis.grids import skipped_note

    found, fairest = table.attrs, table.iloc[table.attrs["fairest_row"]]
    scoring = Scoring(found["scoring"])
    can_be_fair = not (found["alone"] and scoring.in_points)
    if len(table) > 1 and can_be_fair:
        why = f"the best and worst seats are {scoring.gap(fairest.seat_spread)} apart"
        if found["alone"]:
            why = f"the score of {fairest.first_seat_score:.2%} is nearest to even chances"
        say(f"The fairest rules are {found['fairest']}, where {why}.")
    if found["as_fair"] and can_be_fair:
        others = plural(found["as_fair"], "other set of rules is", "other sets of rules are")
        say(f"{others} as fair" + (", as far as these games can tell." if fairest.margin else "."))
    if level := found["fairest_head_start"]:
        words, score = " ".join(option_words(level["options"])), level["first_seat_score"]
        say(f"The fairest head start is {words}, where the first seat scores {score:.2%}.")
    if table.margin.any():
        say(
            f"Luck may have moved a simulated seat's score by {scoring.gap(table.margin.max())} "
            f"(95% interval; seed {found['seed']})."
        )
    if found["skipped"]:
        say(skipped_note(found["skipped"], "set of rules", "sets of rules"))


COMMANDS = [balance]
