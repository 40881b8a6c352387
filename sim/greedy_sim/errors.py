"""The errors that users meet, and the helpers that word them."""

import operator
import os
import sys
from collections.abc import Iterable, Sequence
from typing import Any

_LIBRARIES = sys.stdlib_module_names | {"greedy_sim", "numpy", "pandas", "scipy"}
_LONGEST_QUOTE = 200


class GreedySimError(Exception):
    """A job could not be done. The message is written for the person who asked for it."""


class BadInput(GreedySimError, ValueError):
    """An option, name or file is wrong."""


class BadInputWithHelp(BadInput):
    """Its arguments are lines: the sentence, then such help as code to copy."""

    def __str__(self) -> str:
        return "\n".join(self.args)


class StrategyError(GreedySimError):
    """A strategy raised an exception, made an illegal move or ran out of time."""

    def __init__(self, reason: str, label: str = "", details: tuple[str, ...] = ()) -> None:
        super().__init__(reason, label, details)
        self.reason = reason
        self.label = label
        self.details = details
        """Lines that help its author: the traceback, and a call that repeats the failure."""

    def __str__(self) -> str:
        return f"{self.label}: {self.reason}" if self.label else self.reason


class TooSlow(StrategyError):
    """A strategy has run out of time, which on another day it might not."""


class OverBudget(TooSlow):
    """A strategy is heading past the time budget of its job."""


class NotStationary(Exception):
    """Why a strategy cannot safely be written out as a table."""


class Unbounded(BadInput):
    """A game's points have no finite mean."""


class TooManyPositions(NotStationary):
    """The game has no tables, but can follow a line-up through the positions that it reaches."""


class Wavers(NotStationary):
    """The strategy with this label has turned out not to be stationary."""


class Unshown(BaseException):
    """A strategy that is being tabulated read this fact, which its view left out.

    Not an Exception, so that the strategy's own `except Exception` lets it through.
    """


def choices(name: str, known: Iterable[str]) -> str:
    """The end of a sentence about an unknown name: the nearest known one, then all of them."""
    import difflib

    names = sorted(known)
    nearest = difflib.get_close_matches(name.lower(), names, n=1)
    listed = f"choose from {', '.join(names)}"
    return f"did you mean {nearest[0]} ({listed})?" if nearest else f"{listed}."


def whole_number(name: str, value: Any, low: int, high: int) -> int:
    """`value` as an int, if it is a whole number within its limits."""
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    if isinstance(value, bool) or not hasattr(value, "__index__") or not low <= value <= high:
        raise BadInput(
            f"{name} must be a whole number from {low:,} to {high:,}, not {quote(value)}."
        )
    return operator.index(value)


def flag(option: str) -> str:
    """A Python keyword as the command line spells it."""
    return "--" + option.replace("_", "-")


def listed(names: Iterable[str], last: str = "and") -> str:
    """Such as "a, b and c"."""
    *most, final = names
    return f"{', '.join(most)} {last} {final}" if most else final


def some_of(names: Sequence[str], most: int, last: str = "and") -> str:
    """Such as "a, b and 3 more"."""
    more = [f"{len(names) - most} more"] if len(names) > most else []
    return listed([*names[:most], *more], last)


def plural(count: int, one: str, many: str = "") -> str:
    return f"{count:,} {one if count == 1 else many or one + 's'}"


def quote(value: object) -> str:
    """A user's value, cut to fit in a sentence."""
    return _tidy(repr(value))


def users_lines(error: BaseException) -> list[tuple[str, int, str]]:
    """The file, line and function of each step of a traceback that is a user's, outermost first."""
    steps, trace = [], error.__traceback__
    while trace:
        code, module = trace.tb_frame.f_code, str(trace.tb_frame.f_globals.get("__name__"))
        if module.partition(".")[0] not in _LIBRARIES:
            steps.append((code.co_filename, trace.tb_lineno, code.co_name))
        trace = trace.tb_next
    return steps


def explain(error: BaseException, position: str = "") -> str:
    """An exception from a user's code on one line: the file and line, the cause, the position."""
    place = "".join(f"{os.path.basename(f)} line {n}: " for f, n, _ in users_lines(error)[-1:])
    if isinstance(error, SyntaxError) and error.filename:
        place = f"{os.path.basename(error.filename)} line {error.lineno or 1}: "
        cause = f"{type(error).__name__}: {error.msg}"
    elif isinstance(error, SystemExit):
        cause = "called exit()"
    elif isinstance(error, MemoryError):
        cause = "used more memory than the cap allows"
    elif isinstance(error, FileNotFoundError):
        cause = _tidy(f"cannot open {error.filename}")
    elif isinstance(error, GreedySimError):
        cause = str(error).removesuffix(".")
    else:
        cause = _tidy(f"{type(error).__name__}: {error}").removesuffix(":")
        if isinstance(error, NameError) and error.name in ("true", "false", "none"):
            cause += f"; Python spells it {error.name.title()}"
        if "truth value of an array" in cause:  # numpy's own advice would change the strategy.
            cause = "used `if`, `and` or `or` on an array of many games; use np.where, & and |"
    return place + cause + (f", at {position}" if position else "")


def beside(label: str, reason: str) -> str:
    """A reason that is shown next to its entry's label, so need not name that file again."""
    reason = reason.removeprefix(f"{os.path.basename(label)}: ")
    rest = reason.removeprefix(f"{os.path.basename(label)} ")
    if rest == reason or rest.startswith(("line ", "code cell ")):
        return rest
    return f"it {rest}"


def _tidy(text: str) -> str:
    import re

    # Addresses and an entry's working folder differ from run to run, and reasons must not.
    text = text.replace(os.getcwd() + os.sep, "")
    text = re.sub(r"""\b_(entry|game)_\w+\.([^'"<>(.]*\.)*""", "", text)  # Our names for modules.
    text = re.sub(r" at 0x[0-9a-fA-F]+", "", " ".join(text[: 10 * _LONGEST_QUOTE].split()))
    return text if len(text) <= _LONGEST_QUOTE else text[:_LONGEST_QUOTE] + "..."
