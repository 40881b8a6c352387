"""Options that several commands share."""

from collections.abc import Callable
from typing import Any, TypeVar

import click

Command = TypeVar("Command", bound=Callable[..., Any])

_RULES: dict[str, tuple[type, str, str]] = {
    "target": (int, "N", "coins, pig: the score that wins.  [20; pig: 100]"),
    "coins": (int, "N", "coins, pig: how many coins are flipped.  [3]"),
    "faces": (str, "LIST", "coins, pig: a flip as points:weight, 0 a bust: 0:1,1:3,2:3,3:1."),
    "money": (int, "N", "odd-even: what each player starts with.  [100]"),
    "even-money": (int, "N", "odd-even: what Even starts with instead."),
    "max-bet": (int, "N", "odd-even: the largest bet.  [10]"),
    "words": (str, "FILE", "word-guess: a list with one word a line.  [built in]"),
    "lives": (int, "N", "word-guess: the miss that loses.  [6]"),
}

seed = click.option("--seed", type=int, metavar="N", help="Makes chance repeatable.  [random]")
as_json = click.option("--json", "as_json", is_flag=True, help="Print JSON instead of text.")
time_limit = click.option(
    "--time-limit",
    type=float,
    default=5.0,
    metavar="SECONDS",
    help="For loading a user's entry, or for one call to it.  [5]",
)


def strategies(text: str) -> Callable[[Command], Command]:
    return click.option("-s", "--strategy", "strategies", multiple=True, metavar="SPEC", help=text)


def rule_options(command: Command) -> Command:
    """They reach the command as keywords, None where not given."""
    for name, (kind, metavar, text) in reversed(_RULES.items()):
        command = click.option(f"--{name}", type=kind, metavar=metavar, help=text)(command)
    return command


def examples(*lines: str) -> str:
    """An epilog that click will not re-wrap."""
    title = "Examples:" if len(lines) > 1 else "Example:"
    return "\n".join(["\b", title, *(f"  greedy-sim {line}" for line in lines)])
