"""The `solve` and `analyse` commands."""

from __future__ import annotations

import math
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from greedy_sim.cli import options
from greedy_sim.cli.game_command import GameCommand, opened, option_words, split_rules
from greedy_sim.files.terminal import print_json, print_table, say

if TYPE_CHECKING:
    from greedy_sim.analysis.exact import Analysis, Solution
    from greedy_sim.core.game import Game

_MISTAKES_SHOWN = 8


def _figures(result: object) -> dict[str, Any]:
    return {name: value for name, value in vars(result).items() if not name.startswith("_")}


def _say_chances(game: Game, result: Solution | Analysis) -> None:
    from greedy_sim.core.game import ORDINALS

    wins = [result.first_seat_win, result.second_seat_win]
    by_wins = len(game.seats) <= 2 and not game.scoring.in_points
    what = "Wins" if by_wins else "Points" if game.scoring.in_points else "Score"
    for seat, figure in zip(game.seats, wins if by_wins else result.seat_scores, strict=False):
        where = f" from the {seat} seat" if seat in ORDINALS else f" as {seat.title()}"
        title = f"{what}{where * (len(game.seats) > 1)}:"
        say(f"  {title:<27} {game.scoring.show(figure, 4):>9}")
    if game.scoring.in_points:
        say(f"  {game.scoring.meaning}")
    if by_wins and any(abs(a - b) > 1e-9 for a, b in zip(wins, result.seat_scores, strict=False)):
        scores = " and ".join(f"{score:.4%}" for score in result.seat_scores)
        say(f"  With ties and endless games shared, it scores {scores}.")


def _point_to_tune(game: Game, typed: str, options: dict[str, Any]) -> None:
    """Only a strategy that can put itself in words makes a rule of thumb."""
    from greedy_sim.entries.catalogue import listings
    from greedy_sim.system import shell_command

    for listing in [one for one in listings(game) if hasattr(one.maker, "in_words")][:1]:
        command = ["greedy-sim", "tune", typed, listing.name, *option_words(options)]
        say(f"For a rule of thumb that is easier to remember, run: {shell_command(command)}")


@click.command(
    cls=GameCommand,
    epilog=options.examples("solve pig", "solve coins --target 50 --against hold-at:8 --out best"),
)
@click.argument("game")
@click.option("--against", metavar="SPEC", help="Find the best response to this strategy.")
@click.option("--out", metavar="DIR", help="Write policy.csv and policy.png here.")
@options.as_json
@options.for_entries
def solve(game: str, as_json: bool, **given: Any) -> None:
    """Find optimal play, exactly."""
    from greedy_sim.analysis import exact as analysis

    repeated = split_rules(given)[0] | {name: given[name] for name in ("against", "adapter")}
    found, given = opened(game, given)
    solution = analysis.solve(found, **given)
    if as_json:
        print_json({"game": found.name} | _figures(solution))
        return
    title = f"The best response to {solution.against}" if solution.against else "Optimal play"
    say(f"{title} in {found.name} ({solution.rules})")
    _say_chances(found, solution)
    say()
    for line in solution.summary.splitlines():
        say(line)
    _point_to_tune(found, game, repeated)
    if given["out"] is not None:
        files = [
            name
            for name in (analysis.POLICY, analysis.PICTURE)
            if Path(given["out"], name).exists()
        ]
        say(f"Wrote {' and '.join(files)} to {given['out']}")


@click.command(
    cls=GameCommand,
    epilog=options.examples("analyse pig hold-at:20", "analyse coins alice.py --against hold-at:8"),
)
@click.argument("game")
@click.argument("spec")
@click.option("--against", metavar="SPEC", help="The opponent.  [optimal]")
@options.as_json
@options.for_entries
def analyse(game: str, spec: str, as_json: bool, **given: Any) -> None:
    """Measure a strategy exactly, and show where it goes wrong. Also spelled analyze."""
    from greedy_sim.analysis import exact as analysis

    found, given = opened(game, given)
    result = analysis.analyse(found, spec, **given)
    worst, total = result._mistakes.costliest(_MISTAKES_SHOWN), result._mistakes.given_away
    if as_json:
        print_json({"game": found.name} | _figures(result) | {"mistakes": worst})
        return
    show, in_points, alone = found.scoring.show, found.scoring.in_points, len(found.seats) == 1
    against = "" if alone else f" against {result.against}"
    say(f"{result.strategy}{against} in {found.name} ({result.rules})")
    _say_chances(found, result)
    if not (alone and in_points):
        say("  Score:".ljust(30) + f"{show(result.score, 4):>9}")
    if not alone:
        hardest = "an opponent that only holds it back" if in_points else "its best response"
        say(
            "  Worst case:".ljust(30) + f"{show(result.worst_case_score, 4):>9} (against {hardest})"
        )
    if math.isinf(result.mean_rounds):
        say("  Games that never end:".ljust(30) + f"{result.unfinished_share:9.4%}")
    else:
        unit = found.round_name
        say("  Mean game length:".ljust(30) + f"{result.mean_rounds:9,.2f} {unit}")
    say()
    if not worst:
        say(f"It gives nothing away{f' against {result.mistakes_against}' * (not alone)}.")
        return
    it = "It" if alone else f"Against {result.mistakes_against} it"
    unit = " points" if alone or result.against != "optimal" else " points of its lead"
    say(f"{it} gives away {show(total, 3)}{unit * in_points} a game, most of all here:")
    position = list(worst[0])[: list(worst[0]).index("better")]
    print_table(
        [*position, "cost", "times a game", "given away", "better"],
        [
            [
                *(str(row[name]) for name in position),
                *(show(row["cost"]), f"{row['arises']:.3f}", show(row["given_away"], 3)),
                row["better"],
            ]
            for row in worst
        ],
        ">" * (len(position) + 3) + "<",
    )


COMMANDS = [solve, analyse]
