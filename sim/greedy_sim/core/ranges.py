"""Ranges of numbers as they are typed: `5..15`, `10..30..5` and `0.1..0.5..0.1`."""

import re
from collections.abc import Sequence, Sized
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from greedy_sim.errors import BadInput, quote

_NUMBER = r"[-+]?(?:\d+(?:\.\d+)?|\.\d+)(?:[eE][-+]?\d{1,2})?"
# No dot may follow the two: 5...15 is a slip, not a range that ends at .15.
_TO = r"\s*\.\.(?!\.)\s*"
_RANGE = re.compile(rf"({_NUMBER}){_TO}({_NUMBER})(?:{_TO}({_NUMBER}))?")
_DOTTED = re.compile(r"[^/\\]*(\.\s*\.|\u2026)[^/\\]*")  # With a slash, it is a path.
_OTHER_NOTATION = re.compile(rf"range\(.*|{_NUMBER}(\s*([-:~\u2013\u2014]|to)\s*{_NUMBER})+")
_LONGEST = 100


@dataclass(frozen=True)
class Range(Sequence[Any]):
    """Its values are worked out exactly, so that 0.1 and two steps of 0.1 make 0.3."""

    low: Fraction
    step: Fraction
    size: int

    def __len__(self) -> int:
        return self.size

    def __getitem__(self, place: Any) -> Any:
        value = self.low + range(self.size)[place] * self.step
        return int(value) if value.denominator == 1 else float(value)

    @property
    def is_whole(self) -> bool:
        return self.low.denominator == self.step.denominator == 1


def size_of(values: Sized) -> int:
    """`len`, which itself fails on a range of absurd length."""
    if isinstance(values, range):
        return (values[-1] - values[0]) // values.step + 1 if values else 0
    return values.size if isinstance(values, Range) else len(values)


def has_dots(text: str) -> bool:
    """Whether it is a range, or a try at one, even where other text is welcome."""
    return len(text) <= _LONGEST and bool(_DOTTED.fullmatch(text) and re.search(r"\d", text))


def read_range(owner: str, text: str) -> Range | None:
    """None if the text is not meant as a range; BadInput if it is meant as one and is not."""
    start = f"The range {quote(text)} for {owner}"
    if len(text) > _LONGEST:
        if _RANGE.fullmatch(text):
            raise BadInput(f"{start} is longer than the limit of {_LONGEST} characters.")
        return None
    if not (parts := _RANGE.fullmatch(text)):
        if _DOTTED.fullmatch(text) or _OTHER_NOTATION.fullmatch(text):
            raise BadInput(
                f"{start} is mistyped; write LOW..HIGH or LOW..HIGH..STEP, as in 10..30..5."
            )
        return None
    first, last, stride = parts.groups()
    low, high, step = Fraction(first), Fraction(last), Fraction(stride or 1)
    if low > high:
        instead = "LOW..HIGH..STEP" if stride else f"{last}..{first}"
        raise BadInput(f"{start} runs backwards; write {instead}.")
    if step <= 0:
        raise BadInput(f"{start} needs a step of more than 0.")
    if not stride and low < high and (low.denominator > 1 or high.denominator > 1):
        tenth = float((high - low) / 10)
        raise BadInput(f"{start} has decimals, so it needs a step, as in {text}..{tenth:g}.")
    if 0 < high - low < step:
        raise BadInput(f"{start} ends before its first step; write LOW..HIGH..STEP.")
    return Range(low, step, (high - low) // step + 1)
