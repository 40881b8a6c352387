"""The `report` command."""

import click

from greedy_sim.cli import options
from greedy_sim.terminal.printing import say


@click.command(epilog=options.examples("report results/contest"))
@click.argument("folder", metavar="DIR")
def report(folder: str) -> None:
    """Write report.html and its plots into a results folder."""
    from greedy_sim.reports import page

    say(f"Wrote {page.report(folder)}")


COMMANDS = [report]
