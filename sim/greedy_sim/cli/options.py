"""Options that several commands share."""

from collections.abc import Callable
from typing import Any, TypeVar

import click

Command = TypeVar("Command", bound=Callable[..., Any])

HIGH_CARD = "high-card"

seed = click.option("--seed", type=int, metavar="N", help="Makes chance repeatable.  [random]")
as_json = click.option("--json", "as_json", is_flag=True, help="Print JSON instead of text.")
max_rounds = click.option(
    "--max-rounds", type=int, metavar="N", help="Stop a longer game as unfinished."
)
jobs = click.option("--jobs", type=int, metavar="N", help="Worker processes.  [one for each core]")
time_limit = click.option(
    "--time-limit",
    type=float,
    metavar="SECONDS",
    help="For loading a user's entry, or for one call to it.  [5]",
)
_time_budget = click.option(
    "--time-budget",
    type=float,
    metavar="SECONDS",
    help="For tabulating a user's entry, or for one pairing of it.  [600]",
)
adapter = click.option(
    "--adapter", metavar="FILE", help="Plays entries that were written for another function."
)
stationary = click.option(
    "--stationary",
    is_flag=True,
    help="The rule is that a choice depends on its facts alone, so an entry is loaded only once.",
)
marks = click.option(
    "--marks", metavar="STEPS", help="The points for reaching each score, as in 0:2,0.45:6,0.48:10."
)
marked_against = click.option(
    "--against", metavar="SPEC", help="The opponent for --marks.  [optimal]"
)
_FOLDERS = [
    click.option(
        "--entry", metavar="PATTERN", help="In a folder, only files that match are entries."
    ),
    click.option(
        "--by-student/--no-by-student",
        default=None,
        help="Make one entrant of each student's work.  [only for a course's export]",
    ),
    click.option(
        "--zip-encoding", metavar="NAME", help="The code page of a zip's file names.  [a guess]"
    ),
]


def strategies(text: str) -> Callable[[Command], Command]:
    return click.option("-s", "--strategy", "strategies", multiple=True, metavar="SPEC", help=text)


def for_entries(command: Command) -> Command:
    """The options of every command that runs users' code."""
    for option in reversed([time_limit, _time_budget, adapter, stationary]):
        command = option(command)
    return command


def for_folders(command: Command) -> Command:
    """The options of every command that takes a class's folder or zip."""
    for option in reversed(_FOLDERS):
        command = option(command)
    return command


def examples(*lines: str) -> str:
    """An epilog that click will not re-wrap."""
    title = "Examples:" if len(lines) > 1 else "Example:"
    return "\n".join(["\b", title, *(f"  greedy-sim {line}" for line in lines)])
