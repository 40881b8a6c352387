"""Rule options, which are the fields of a game's rules.

One field gives the command-line option, its help, the Python keyword and its place in `rules`.
"""

import dataclasses
import os
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from greedy_sim.core.parameters import finite_number
from greedy_sim.errors import BadInput, flag, quote, whole_number

_METAVARS: dict[type, str] = {int: "N", float: "X", str: "TEXT", bool: ""}


@dataclass(frozen=True)
class ListFile:
    """The value of an option that names a file, already read, as rules do no I/O."""

    name: str
    data: bytes


@dataclass(frozen=True)
class Option:
    help: str = ""
    kind: type = int
    """What the command line makes of the text: int, float, str, or bool for a flag."""
    metavar: str = ""
    choices: tuple[str, ...] = ()
    reads_file: bool = False
    is_a_rule: bool = True
    """Otherwise it only says how the game is worked on, and changes no answer."""
    quiet: bool = False
    """Whether `rules` leaves it out at its default, as stored policies from before it do."""
    as_text: Callable[[Any], str] | None = None
    """How the command line spells a Python value, if not as a list between commas."""
    spelled: Callable[[Any], str] | None = None
    """Its place in `rules`, from the whole rules, if that is not `name=value`."""
    value: Any = None
    """What it is set to in one game, if anything."""

    @property
    def placeholder(self) -> str:
        return self.metavar or _METAVARS[self.kind]

    def typed(self, value: Any) -> Any:
        """A Python value as the command line would give it, and so as run.json can hold it."""
        if isinstance(value, os.PathLike | Fraction):
            return str(value) if isinstance(value, Fraction) else os.fspath(value)
        if getattr(value, "ndim", None) == 0:  # One of numpy's numbers.
            return value.item()
        if isinstance(value, str) or not isinstance(value, Iterable):
            return value
        if self.reads_file:
            return as_lines(value)
        return self.as_text(value) if self.as_text else ",".join(map(str, value))


def as_lines(collection: Iterable[Any]) -> list[str]:
    """A collection as the lines of a file. A row of several values has tabs between them."""
    if hasattr(collection, "itertuples"):  # A DataFrame would give its columns' names.
        collection = collection.itertuples(index=False)
    lines = [item if type(item) is str else _as_line(item) for item in collection]
    return sorted(lines) if isinstance(collection, set | frozenset) else lines


def _as_line(item: Any) -> str:
    if isinstance(item, str | bytes):
        return str(item) if isinstance(item, str) else item.decode(errors="replace")
    if isinstance(item, Iterable):
        return "\t".join(map(_as_line, item))
    return "" if str(item) in ("None", "nan", "<NA>") else str(item)  # A missing value is a blank.


def rule(default: Any, help: str, kind: type = int, **details: Any) -> Any:
    """A field of a rules dataclass that is an option. `details` are those of `Option`."""
    return dataclasses.field(default=default, metadata={"option": Option(help, kind, **details)})


def options_of(rules: Any) -> dict[str, Option]:
    return {
        field.name: dataclasses.replace(field.metadata["option"], value=getattr(rules, field.name))
        for field in dataclasses.fields(rules)
        if "option" in field.metadata
    }


def spell_rules(rules: Any) -> str:
    """The `rules` column of results and policies."""
    words = []
    for name, option in options_of(rules).items():
        value = option.value
        if not (option.quiet and value == getattr(type(rules), name, None)):
            words.append(
                option.spelled(rules) if option.spelled else f"{name}={option.typed(value)}"
            )
    return " ".join(words)


def whole_numbers(name: str, value: Any, example: str) -> tuple[int, ...]:
    """From text with commas, one number, or several."""
    try:
        if isinstance(value, str):
            return tuple(int(part) for part in value.split(","))
        return tuple(value) if isinstance(value, Iterable) else (value,)
    except ValueError:
        raise BadInput(
            f"{flag(name)} takes whole numbers such as {example}, not {quote(value)}."
        ) from None


def head_start(given: Any, players: int, target: int) -> tuple[int, ...]:
    """Nothing, if all start from 0."""
    scores = whole_numbers(
        "head_start", () if isinstance(given, str) and not given else given, "0,4"
    )
    if scores and len(scores) != players:
        raise BadInput(
            f"--head-start needs a score for each of the {players} seats, not {len(scores)}."
        )
    name = f"A head start in a game to {target:,}"
    scores = tuple(whole_number(name, score, 0, target - 1) for score in scores)
    return scores if any(scores) else ()


def chance_of(name: str, value: Any) -> float:
    """From a number, or from text such as 0.6 or 18/38."""
    with suppress(ValueError):
        if 0 <= (chance := finite_number(str(value))) <= 1:
            return chance
    raise BadInput(f"{name} takes a chance from 0 to 1, such as 0.6 or 18/38, not {quote(value)}.")


def spell_chance(chance: float) -> str:
    """As a fraction, where that is shorter."""
    fraction = Fraction(chance).limit_denominator(10_000)
    is_shorter = float(fraction) == chance and len(repr(chance)) > 8
    return str(fraction) if is_shorter else repr(chance).removesuffix(".0")
