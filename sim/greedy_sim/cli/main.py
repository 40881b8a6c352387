"""The command group, and how failures become one sentence and an exit status.

Commands import the library inside their functions, so that `--help` needs only click.
"""

import gc
import io
import os
import sys
import warnings
from typing import Any, NoReturn

import click

from greedy_sim import system
from greedy_sim.cli import (
    balance,
    cards,
    entrants,
    exact,
    options,
    play,
    predict,
    report,
    risk,
    tournament,
    tune,
)
from greedy_sim.cli.completion import offer
from greedy_sim.errors import BadInput, BadInputWithHelp, GreedySimError, choices
from greedy_sim.files import progress
from greedy_sim.files.terminal import explain_os_error, warn

FAILED, BAD_INPUT, INTERRUPTED = 1, 2, 130

FOR_WHOM = {
    "To play": ["play", "menu", "change", "hand"],
    "To write a strategy": ["new", "check", "watch", "analyse", "strategies"],
    "To run a contest": ["tournament", "report", "feedback"],
    "To study or design a game": ["solve", "explain", "risk", "tune", "balance", "predict"],
}


class Commands(click.Group):
    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        width = max(map(len, self.commands))
        for heading, names in FOR_WHOM.items():
            with formatter.section(heading):
                helps = {name: self.commands[name].get_short_help_str(90) for name in names}
                formatter.write_dl([(name.ljust(width), text) for name, text in helps.items()])

    def resolve_command(self, ctx: click.Context, args: list[str]) -> Any:
        name = "analyse" if args[0] == "analyze" else args[0]
        if name not in self.commands and not name.startswith("-"):
            raise BadInput(f"There is no command {name!r}; {choices(name, self.commands)}")
        return super().resolve_command(ctx, [name, *args[1:]])


@click.group(
    cls=Commands,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
    epilog=options.examples("tournament coins --target 50"),
)
@click.version_option(package_name="greedy-sim")
def cli() -> None:
    """Which strategy is best, and by how much? Tournaments, exact answers and play for small
    games of chance: Greedy Coins, Pig, Hog, Farkle, odd/even, word guess, or your own."""


for module in tournament, entrants, exact, risk, tune, balance, play, predict, report, cards:
    for command in module.COMMANDS:
        cli.add_command(command)
offer(cli)


def main() -> NoReturn:
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # Unused here, and slow to start.
    gc.set_threshold(50_000)  # Importing makes many objects and no garbage.
    for stream in sys.stdin, sys.stdout, sys.stderr:
        if isinstance(stream, io.TextIOWrapper):
            errors = "replace" if stream is sys.stdin else "backslashreplace"
            stream.reconfigure(encoding=system.stream_encoding(), errors=errors)
    sys.exit(run(sys.argv[1:]))


def run(arguments: list[str]) -> int:
    """The exit status."""
    try:
        with progress.shown(), warnings.catch_warnings():
            warnings.showwarning = _show_warning
            return int(cli.main(arguments, "greedy-sim", standalone_mode=False) or 0)
    except click.exceptions.NoArgsIsHelpError as error:
        click.echo(error.format_message())
        return 0
    except click.ClickException as error:
        return _fail(" ".join(error.format_message().split()), BAD_INPUT)
    except BadInputWithHelp as error:
        return _fail(error.args[0], BAD_INPUT, *error.args[1:])
    except GreedySimError as error:
        return _fail(str(error), BAD_INPUT if isinstance(error, BadInput) else FAILED)
    except OSError as error:
        return _fail(explain_os_error(error), FAILED)
    except MemoryError:
        return _fail("There is not enough memory; use smaller rules or fewer --jobs.", FAILED)
    except (click.Abort, KeyboardInterrupt):
        warn("Interrupted.")
        return INTERRUPTED


def _show_warning(message: object, *_: object, **__: object) -> None:
    with progress.paused():
        warn(f"Warning: {message}")


def _fail(message: str, status: int, *more: str) -> int:
    for line in f"Error: {message}", *more:
        warn(line)
    return status
