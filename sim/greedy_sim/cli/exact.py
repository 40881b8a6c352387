"""The `solve` and `analyse` commands."""

import math
from typing import Any

import click

from greedy_sim.cli import options
from greedy_sim.cli.printing import print_json, print_table, say

_MISTAKES_SHOWN = 8


def _seat_names(game: str) -> list[str]:
    from greedy_sim.games.registry import find_game

    seats = find_game(game).seats
    return [f"from the {s} seat" if s in ("first", "second") else f"as {s.title()}" for s in seats]


def _figures(result: object) -> dict[str, Any]:
    return {name: value for name, value in vars(result).items() if not name.startswith("_")}


def _say_chances(game: str, *wins: float) -> None:
    for seat, win in zip(_seat_names(game), wins, strict=True):
        say(f"  Wins {seat}:".ljust(30) + f"{win:9.4%}")


@click.command(
    epilog=options.examples("solve pig", "solve coins --target 50 --against hold-at:8 --out best")
)
@click.argument("game")
@click.option("--against", metavar="SPEC", help="Find the best response to this strategy.")
@click.option("--out", metavar="DIR", help="Write policy.csv and policy.png here.")
@options.as_json
@options.time_limit
@options.rule_options
def solve(game: str, as_json: bool, **given: Any) -> None:
    """Find optimal play in coins, pig or odd-even, exactly."""
    from greedy_sim import analysis

    solution = analysis.solve(game, **given)
    if as_json:
        print_json({"game": game} | _figures(solution))
        return
    title = f"The best response to {solution.against}" if solution.against else "Optimal play"
    say(f"{title} in {game} ({solution.rules})")
    _say_chances(game, solution.first_seat_win, solution.second_seat_win)
    say()
    click.echo(solution.summary)
    if given["out"] is not None:
        say(f"Wrote {analysis.POLICY} and {analysis.PICTURE} to {given['out']}")


@click.command(
    epilog=options.examples("analyse pig hold-at:20", "analyse coins alice.py --against hold-at:8")
)
@click.argument("game")
@click.argument("spec")
@click.option("--against", metavar="SPEC", help="The opponent.  [optimal]")
@options.as_json
@options.time_limit
@options.rule_options
def analyse(game: str, spec: str, as_json: bool, **given: Any) -> None:
    """Measure a strategy exactly, and show where it goes wrong. Also spelled analyze."""
    from greedy_sim import analysis
    from greedy_sim.games.registry import find_game

    result = analysis.analyse(game, spec, **given)
    columns = {name: column[:_MISTAKES_SHOWN].tolist() for name, column in result._mistakes.items()}
    worst = [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]
    if as_json:
        print_json({"game": game} | _figures(result) | {"mistakes": worst})
        return
    say(f"{result.strategy} against {result.against} in {game} ({result.rules})")
    _say_chances(game, result.first_seat_win, result.second_seat_win)
    say("  Score:".ljust(30) + f"{result.score:9.4%}")
    say("  Worst case:".ljust(30) + f"{result.worst_case_score:9.4%} (against its best response)")
    if math.isinf(result.mean_rounds):
        say("  Games that never end:".ljust(30) + f"{result.unfinished_share:9.4%}")
    else:
        unit = find_game(game).round_name
        say("  Mean game length:".ljust(30) + f"{result.mean_rounds:9,.2f} {unit}")
    say()
    if not worst:
        say(f"It gives nothing away against {result.mistakes_against}.")
        return
    total = result._mistakes["given_away"].sum()
    say(f"Against {result.mistakes_against} it gives away {total:.3%} a game, most of all here:")
    position = list(columns)[: list(columns).index("better")]
    print_table(
        [*position, "cost", "times a game", "given away", "better"],
        [
            [
                *(str(row[name]) for name in position),
                *(f"{row['cost']:.2%}", f"{row['arises']:.3f}", f"{row['given_away']:.3%}"),
                row["better"],
            ]
            for row in worst
        ],
        ">" * (len(position) + 3) + "<",
    )


COMMANDS = [solve, analyse]
