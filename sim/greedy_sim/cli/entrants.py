"""The `strategies` and `check` commands."""

import shutil
import textwrap
from itertools import groupby, pairwise
from typing import Any

import click

from greedy_sim.cli import options
from greedy_sim.cli.game_command import GameCommand
from greedy_sim.errors import GreedySimError, plural
from greedy_sim.files.terminal import BAD, GOOD, say
from greedy_sim.system import shell_command


class _Check(GameCommand):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        """A slip in the command, or in the game's file, must reach Gradescope's results too."""
        words = [part for word in args for part in word.split("=", 1)]
        try:
            return super().parse_args(ctx, args)
        except (click.UsageError, GreedySimError):
            from greedy_sim.classroom.checks import Results

            paths = [path for option, path in pairwise(words) if option == "--gradescope"]
            with Results(paths[-1] if paths else None).whatever_happens():
                raise


@click.command(epilog=options.examples("strategies odd-even"))
@click.argument("game", required=False)
def strategies(game: str | None) -> None:
    """List the strategies that can be entered by name."""
    from greedy_sim.entries.listing import listed

    rows = listed(game)
    indent = 4 + max(len(row["spec"]) for row in rows)
    width = max(shutil.get_terminal_size((200, 24)).columns, indent + 30)
    for name, some in groupby(rows, lambda row: row["game"]):
        say(name)
        for row in some:
            line = f"  {row['spec']}".ljust(indent) + row["description"]
            for part in textwrap.wrap(line, width, subsequent_indent=" " * indent):
                say(part)
        say()
    say(
        "-s also takes a range (hold-at:5..15), your own .py file, a policy.csv, a folder or a zip."
    )


@click.command(
    cls=_Check,
    epilog=options.examples("check pig alice.py --target 50", "check pig submissions/"),
)
@click.argument("game")
@click.argument("spec")
@options.for_entries
@options.for_folders
@options.marks
@options.marked_against
@click.option("--gradescope", metavar="FILE", help="Write Gradescope's results.json here.")
def check(
    game: str,
    spec: str,
    marks: str | None,
    against: str | None,
    gradescope: str | None,
    **given: Any,
) -> int:
    """Try an entry before submitting it. Exits 0 only if a contest would accept it."""
    from greedy_sim.classroom.checks import Results, judge
    from greedy_sim.entries.options import ClassOptions
    from greedy_sim.games.registry import open_game

    own, rules = ClassOptions.among(given)
    accepted = total = 0
    with (results := Results(gradescope)).whatever_happens():
        found = open_game(game, rules)
        for one in judge(found, spec, own, marks, against, results):
            total, accepted = total + 1, accepted + (not one.checked.reason)
            heading, *lines = one.lines()
            say(heading, BAD if one.checked.reason else GOOD)
            for line in lines:
                say(line)
    if total > 1:
        say(f"{accepted} of {plural(total, 'entry', 'entries')} would be accepted.")
    say(f"Checked in {found.name} ({found.about.rules}). Under other rules, check again.")
    return int(accepted < total)


@click.group(epilog=options.examples("new strategy pig alice.py", "new game my_game.py"))
def new() -> None:
    """Write a first strategy, or a game of your own, that works as it is."""


@new.command("strategy", epilog=options.examples("new strategy pig alice.py"))
@click.argument("game")
@click.argument("file")
@click.option("--memory", is_flag=True, help="Write a class, which remembers within a game.")
def new_strategy(game: str, file: str, memory: bool) -> None:
    """Write a strategy for GAME, with comments that explain its facts."""
    from greedy_sim.entries import starters

    say(f"Wrote {(path := starters.new('strategy', game, file, memory=memory))}. Next, try:")
    for command in starters.first_steps(game, path):
        say(f"  {command}")


@new.command("game", epilog=options.examples("new game my_game.py"))
@click.argument("file")
@click.option(
    "--form",
    metavar="turn|race|hidden|repeated",
    help="Turns with all in view, a dice race, hidden hands, or one choice over and over.  [turn]",
)
def new_game(file: str, form: str | None) -> None:
    """Write a small game, with comments, to turn into your own."""
    from greedy_sim.entries import starters

    say(f"Wrote {(path := starters.new('game', file, form=form))}. Next, try:")
    say(f"  {shell_command(['greedy-sim', 'play', path.as_posix()])}")


COMMANDS = [new, strategies, check]
