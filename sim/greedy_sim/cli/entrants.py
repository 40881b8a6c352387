"""The `strategies` and `check` commands."""

import shutil
import textwrap
from itertools import groupby
from typing import Any

import click

from greedy_sim.cli import options
from greedy_sim.cli.printing import plural, say


@click.command(epilog=options.examples("strategies odd-even"))
@click.argument("game", required=False)
def strategies(game: str | None) -> None:
    """List the strategies that can be entered by name."""
    from greedy_sim.entrants.catalogue import listed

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
    epilog=options.examples("check coins alice.py --target 50", "check pig submissions/")
)
@click.argument("game")
@click.argument("spec")
@options.time_limit
@options.rule_options
def check(game: str, spec: str, time_limit: float, **rules: Any) -> int:
    """Try an entry before submitting it. Exits 0 only if a contest would accept it."""
    from greedy_sim.entrants.checking import check_each

    accepted = total = 0
    for one in check_each(game, spec, time_limit, rules):
        total += 1
        if one.reason:
            say(f"{one.strategy}: disqualified")
            say(f"  {one.reason}")
            continue
        accepted += 1
        say(f"{one.strategy}: ok")
        for line in [f"It will run {one.speed}.", *one.opening]:
            say(f"  {line}")
        for warning in one.warnings:
            say(f"  Warning: {warning}")
    if total > 1:
        say(f"{accepted} of {plural(total, 'entry', 'entries')} would be accepted.")
    return int(accepted < total)


COMMANDS = [strategies, check]
