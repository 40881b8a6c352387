"""The `report` and `feedback` commands."""

from typing import Any

import click

from greedy_sim.cli import options
from greedy_sim.errors import plural
from greedy_sim.files.terminal import say


@click.command(epilog=options.examples("report results/contest", "report contest --anonymous"))
@click.argument("folder", metavar="DIR")
@click.option("--anonymous", is_flag=True, help="Show aliases, and no name, in the page and plots.")
def report(folder: str, anonymous: bool) -> None:
    """Write report.html, its plots and ratings.csv into a results folder."""
    from greedy_sim.reports import aliases, page

    written = page.report(folder, anonymous=anonymous)
    say(f"Wrote {written}")
    if anonymous:
        say(f"Share only the page and plots. {written.with_name(aliases.ALIASES)} says who is who.")


@click.command(
    epilog=options.examples(
        "feedback contest", "feedback contest --marks 0:2,0.45:6 --gradebook canvas.csv"
    )
)
@click.argument("folder", metavar="DIR")
@click.option("--jobs", type=int, metavar="N", help="Worker processes.  [one for each core]")
@options.marks
@options.marked_against
@click.option(
    "--gradebook", metavar="FILE", help="Fill in a copy of this file from Canvas or Moodle."
)
@click.option("--assignment", metavar="NAME", help="The gradebook's column, if it has several.")
@click.option("--replace", is_flag=True, help="Replace marks that are in the gradebook already.")
@click.option(
    "--out-of",
    type=float,
    metavar="N",
    help="What the marks are out of. They are scaled to the gradebook's maximum.",
)
def feedback(folder: str, **chosen: Any) -> None:
    """Write grades, a page for each student and a list of similar entries.

    They go into feedback/ in a results folder. The entries are read again from where they were.
    """
    from greedy_sim.classroom import job

    given = job.feedback(folder, **chosen)
    for note in given.notes:
        say(note)
    say(f"Wrote to {given.folder}:")
    say(f"  {job.GRADES}, with {plural(len(given.grades), 'row')}")
    if chosen["gradebook"] is not None:
        say(f"  {job.GRADEBOOK}, to upload to the course")
    say(f"  {plural(given.grades['page'].nunique(), 'page')}, each to be given to its own student")
    say(f"  {job.SIMILAR}, with {plural(len(given.similar), 'pair')}, for you alone")
    if len(given.similar):
        say("The most unusual likeness is first. Alike is not copied: read the code to judge.")


COMMANDS = [report, feedback]
