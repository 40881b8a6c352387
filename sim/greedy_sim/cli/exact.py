"""The `solve`, `explain` and `analyse` commands."""

from __future__ import annotations

import dataclasses
import math
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from greedy_sim.cli import options
from greedy_sim.cli.game_command import GameCommand, opened, option_words, split_rules
from greedy_sim.errors import listed, plural
from greedy_sim.files.terminal import print_json, print_table, say

if TYPE_CHECKING:
    from greedy_sim.analysis.exact import Analysis, Solution
    from greedy_sim.core.game import Game

_MISTAKES_SHOWN, _MOVES_SHOWN = 8, 20


def _figures(result: Any) -> dict[str, Any]:
    names = (field.name for field in dataclasses.fields(result))
    return {name: getattr(result, name) for name in names if not name.startswith("_")}


def _say_figure(title: str, figure: str, remark: str = "") -> None:
    say(f"  {title + ':':<28} {figure:>9} {remark}".rstrip())


def _say_chances(game: Game, result: Solution | Analysis) -> None:
    from greedy_sim.core.game import ORDINALS

    wins = [result.first_seat_win, result.second_seat_win]
    by_wins = len(game.seats) <= 2 and not game.scoring.in_points
    what = "Wins" if by_wins else "Points" if game.scoring.in_points else "Score"
    for seat, figure in zip(game.seats, wins if by_wins else result.seat_scores, strict=False):
        where = f" from the {seat} seat" if seat in ORDINALS else f" as {seat.title()}"
        _say_figure(what + where * (len(game.seats) > 1), game.scoring.show(figure, 4))
    if game.scoring.in_points:
        say(f"  {game.scoring.meaning}")
    if by_wins and any(abs(a - b) > 1e-9 for a, b in zip(wins, result.seat_scores, strict=False)):
        scores = " and ".join(f"{score:.4%}" for score in result.seat_scores)
        say(f"  With ties and endless games shared, it scores {scores}.")


def _say_length(game: Game, mean_rounds: float) -> None:
    length = "endless" if math.isinf(mean_rounds) else f"{mean_rounds:,.2f}"
    _say_figure("Mean game length", length, game.about.round_name * math.isfinite(mean_rounds))


def _point_to_rules(game: Game, typed: str, options: dict[str, Any]) -> None:
    from greedy_sim.entries.catalogue import listings
    from greedy_sim.system import shell_command

    if game.exact.positions():
        command = shell_command(["greedy-sim", "explain", typed, *option_words(options)])
        say(f"For a few rules that are easier to remember, try: {command}")
    for listing in [one for one in listings(game) if hasattr(one.maker, "in_words")][:1]:
        command = shell_command(["greedy-sim", "tune", typed, listing.name, *option_words(options)])
        say(f"For the best numbers in one rule of thumb, run: {command}")


@click.command(
    cls=GameCommand,
    epilog=options.examples("solve pig", "solve coins --target 50 --against hold-at:8 --out best"),
)
@click.argument("game")
@click.option("--against", metavar="SPEC", help="Find the best response to this strategy.")
@click.option("--out", metavar="DIR", help="Write the policy and the lengths here, with plots.")
@click.option("--chart", metavar="X,Y", help="The two facts on the axes of the policy's picture.")
@options.as_json
@options.for_entries
def solve(game: str, as_json: bool, **given: Any) -> None:
    """Find optimal play, exactly."""
    from greedy_sim.analysis import exact as analysis

    repeated = split_rules(given)[0] | {name: given[name] for name in ("against", "adapter")}
    found, given = opened(game, given)
    solution = analysis.solve(found, **given)
    if as_json:
        never = [m if isinstance(m, str | int | float) else str(m) for m in solution.never_best]
        more = {"mean_rounds": solution.mean_rounds, "never_best": never}
        print_json({"game": found.name} | _figures(solution) | more)
        return
    title = f"The best response to {solution.against}" if solution.against else "Optimal play"
    say(f"{title} in {found.name} ({solution.rules})")
    _say_chances(found, solution)
    _say_length(found, solution.mean_rounds)
    say()
    for line in solution.summary.splitlines():
        say(line)
    if never := [*map(str, solution.never_best)]:
        rest = [f"{len(never) - _MOVES_SHOWN:,} more"] if len(never) > _MOVES_SHOWN else []
        say(f"Never the best move: {listed(never[:_MOVES_SHOWN] + rest)}.")
    _point_to_rules(found, game, repeated)
    if "out" in given:
        names = analysis.POLICY, analysis.PICTURE, analysis.LENGTHS, analysis.LENGTHS_PLOT
        files = [name for name in names if Path(given["out"], name).exists()]
        say(f"Wrote {listed(files)} to {given['out']}")


@click.command(
    cls=GameCommand,
    epilog=options.examples("explain pig --lines 3", "explain farkle --lines 12 --out rules.py"),
)
@click.argument("game")
@click.argument("spec", required=False)
@click.option("--lines", type=int, metavar="N", help="The most rules to use.  [8]")
@click.option("--against", metavar="SPEC", help="The opponent.  [optimal]")
@click.option("--out", metavar="FILE.py", help="Write the rules as a strategy.")
@options.as_json
@options.for_entries
def explain(game: str, spec: str | None, as_json: bool, **given: Any) -> None:
    """Put optimal play, or a strategy, into a few rules in plain words."""
    from greedy_sim.analysis import explaining

    found, given = opened(game, given)
    result, show = explaining.explain(found, spec, **given), found.scoring.show
    if as_json:
        print_json({"game": found.name} | _figures(result))
        return
    say(f"Rules of thumb for {result.strategy} in {found.name} ({result.rules})")
    say()
    for number, line in enumerate(result.lines, 1):
        say(f"  {number:>{len(str(len(result.lines)))}}. {line}")
    say()
    if result.lines[1:]:
        say("Use the first rule that applies.")
    say(f"Exact scores against {result.against}:" if result.against else "Exact scores:")
    for count, score in result.growth.items():
        _say_figure(f"With {plural(count, 'rule')}", show(score, 4))
    _say_figure("The full strategy", show(result.full_score, 4))
    if result.worst_case_score is not None:
        _say_figure("The rules' worst case", show(result.worst_case_score, 4))
    if found.scoring.in_points:
        say(f"  {found.scoring.meaning}")
    if "out" in given:
        say(f"Wrote {given['out']}")


def _say_advice(game: Game, result: Analysis) -> None:
    if not (changes := result._advice.changes):
        return
    show = game.scoring.show
    unit = " in points" if game.scoring.in_points else ""
    say(f"What to change, and the exact gain{unit} from each change alone:")
    rows = [[show(one.gain, 3), one.move, one.when] for one in changes]
    print_table(["gain", "move", "when"], rows, "><<")
    if changes[1:]:
        say(f"Together, using the first that applies, they gain {show(result.advice_gain, 3)}.")
    say()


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
    from greedy_sim.core.solver import NO_YARDSTICK

    found, given = opened(game, given)
    result = analysis.analyse(found, spec, **given)
    worst, total = result._mistakes.costliest(_MISTAKES_SHOWN), result._mistakes.given_away
    if as_json:
        advice = [change._asdict() for change in result._advice.changes]
        more = {"mistakes": worst, "advice": advice, "advice_gain": result.advice_gain}
        print_json({"game": found.name} | _figures(result) | more)
        return
    show, in_points, alone = found.scoring.show, found.scoring.in_points, len(found.seats) == 1
    against = "" if alone else f" against {result.against}"
    say(f"{result.strategy}{against} in {found.name} ({result.rules})")
    _say_chances(found, result)
    if not (alone and in_points):
        _say_figure("Score", show(result.score, 4))
    if not alone:
        hardest = "an opponent that only holds it back" if in_points else "its best response"
        _say_figure("Worst case", show(result.worst_case_score, 4), f"(against {hardest})")
    if math.isinf(result.mean_rounds):
        _say_figure("Games that never end", f"{result.unfinished_share:.4%}")
    else:
        _say_length(found, result.mean_rounds)
    say()
    for slip in result._slips():
        say(f"Warning: {slip}")
        say()
    if not result.mistakes_against:
        say(f"For advice, name an opponent with --against: {NO_YARDSTICK}.")
        return
    _say_advice(found, result)
    if not worst:
        against = "" if alone else f" against {result.mistakes_against}"
        say(f"It gives nothing away{against}.")
        return
    it = "It" if alone else f"Against {result.mistakes_against} it"
    say(f"{it} gives away {show(total, 3)}{' points' * in_points} a game, most of all here:")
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
    say("Each cost counts on best play from there on, so one of these changes alone may not help.")


COMMANDS = [solve, explain, analyse]
