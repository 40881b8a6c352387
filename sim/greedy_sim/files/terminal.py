"""Tables and figures for a terminal."""

import os
from collections.abc import Mapping, Sequence
from typing import Any

import click

from greedy_sim.files.names import width as _width
from greedy_sim.files.text import printable

GOOD, BAD = "green", "red"


def say(line: str = "", colour: str | None = None) -> None:
    click.echo(_tinted(printable(line), colour))


def _tinted(line: str, colour: str | None) -> str:
    """click leaves the colour out unless the output is a terminal."""
    return click.style(line, fg=colour) if colour and not os.environ.get("NO_COLOR") else line


def warn(line: str) -> None:
    click.echo(printable(line), err=True)


def print_json(figures: Mapping[str, Any]) -> None:
    """JSON has no infinity, so an endless figure is null, as is one that does not apply."""
    import json

    finite = json.loads(json.dumps(figures), parse_constant=lambda _: None)
    click.echo(json.dumps(finite, indent=2, allow_nan=False))


def print_table(
    header: Sequence[str], rows: Sequence[Sequence[str]], align: str, leaders: int = 0
) -> None:
    """`align` has a < or > for each column. The first `leaders` rows stand out."""
    lines = [[printable(cell) for cell in row] for row in [header, *rows]]
    widths = [max(map(_width, column)) for column in zip(*lines, strict=True)]
    for number, line in enumerate(lines):
        padded = (
            cell + " " * (width - _width(cell))
            if side == "<"
            else " " * (width - _width(cell)) + cell
            for cell, width, side in zip(line, widths, align, strict=True)
        )
        click.echo(_tinted("  ".join(padded).rstrip(), GOOD if 0 < number <= leaders else None))


def explain_os_error(error: OSError) -> str:
    place = f" ({error.filename})" if error.filename else ""
    return f"{error.strerror or error}{place}."
