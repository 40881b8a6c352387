"""Numbers that a person can read off a position, each in words and in Python.

A reading is worked out by running its own Python, so a written rule plays as it was measured.
"""

import math
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import combinations
from typing import Any

import numpy as np

from greedy_sim.core.arrays import Floats
from greedy_sim.core.positions import MOVES, Positions
from greedy_sim.core.values import identity, spelled

_MOST_KINDS, _MOST_ITEMS, _MOST_PAIRED, _MOST_CALLS = 24, 16, 6, 3_000_000
_FEWEST_LEVELS, _SCALES_APART = 3, 12
_LARGEST = 2**50  # Beyond it, floats and Python's integers could disagree.
_SUMMARIES = {"len": "length", "sum": "sum", "max": "largest", "min": "smallest"}


@dataclass(frozen=True)
class Reading:
    code: str
    words: str
    facts: tuple[str, ...]
    step: int = 0
    """What all its values are multiples of, if they are whole."""

    def of(self, read: Callable[["Plain"], Floats]) -> Floats:
        raise NotImplementedError


@dataclass(frozen=True)
class Plain(Reading):
    """Of one fact."""

    denial: tuple[str, str] | None = None
    """For one that is true or false: the code and the words for false."""
    values: Floats = field(default_factory=lambda: np.zeros(0), compare=False)
    """For each value of the fact."""

    def of(self, read: Callable[["Plain"], Floats]) -> Floats:
        return read(self)


@dataclass(frozen=True, kw_only=True)
class Sum(Reading):
    first: Reading
    second: Reading
    sign: int

    def of(self, read: Callable[[Plain], Floats]) -> Floats:
        return self.first.of(read) + self.sign * self.second.of(read)


@dataclass(frozen=True, kw_only=True)
class Tilted(Reading):
    """For `first >= c + second / divisor`, where all are whole numbers."""

    first: Reading
    second: Reading
    divisor: int

    def of(self, read: Callable[[Plain], Floats]) -> Floats:
        return np.asarray(np.floor(self.first.of(read) - self.second.of(read) / self.divisor))


def added(first: Reading, second: Reading, sign: int) -> Sum:
    between, facts = " + " if sign > 0 else " - ", first.facts + second.facts
    code, words = first.code + between + second.code, first.words + between + second.words
    return Sum(code, words, facts, first.step, first=first, second=second, sign=sign)


def tilted(first: Reading, second: Reading, divisor: int) -> Tilted:
    if divisor < 0 and isinstance(second, Sum) and second.sign < 0:
        second, divisor = added(second.second, second.first, -1), -divisor
    facts = first.facts + second.facts
    return Tilted(first.code, first.words, facts, 1, first=first, second=second, divisor=divisor)


def literal(value: Any) -> str | None:
    """Python for a value, if that needs none of the game's own names."""
    code = f"frozenset({spelled(value)})" if type(value) is frozenset else spelled(value)
    if type(value) is str and code[0] == "'" and "\\" not in code and '"' not in code:
        code = f'"{value}"'
    try:
        again = eval(code, {"__builtins__": {"frozenset": frozenset}})
        return code if identity(again) == identity(value) else None
    except Exception:
        return None


def readings_of(facts: Positions) -> list[Reading]:
    """The simplest come first."""
    plain: list[Plain] = []
    for name in (*facts.names, *([MOVES] if facts.legal else [])):
        values, parameter = facts.values(name), facts.legal if name == MOVES else name
        drafts = _of_moves(str(parameter), values) if name == MOVES else _drafts(name, values)
        seen, most = set[bytes](), max(1, _MOST_CALLS // max(len(values), 1))
        for _, (code, words, denial) in zip(range(most), drafts, strict=False):
            numbers = _worked_out(code, str(parameter), values, facts.names)
            if numbers is not None and numbers.tobytes() not in seen:
                seen |= {numbers.tobytes(), *([(1 - numbers).tobytes()] if denial else [])}
                step = int(np.gcd.reduce(numbers.astype(np.int64))) * (not (numbers % 1).any())
                plain.append(Plain(code, words, (name,), step, denial, numbers))
    by_code, spoken_for = (
        {one.code: one for one in plain},
        {n for a, _, b in facts.sums for n in (a, b)},
    )
    known = [added(by_code[a], by_code[b], sign) for a, sign, b in facts.sums]
    plain.sort(key=lambda one: (one.code != one.facts[0], one.facts != (MOVES,)))
    return [*plain, *known, *_sums([one for one in plain if one.code not in spoken_for])]


_Draft = tuple[str, str, tuple[str, str] | None]


def _drafts(name: str, values: Sequence[Any]) -> Iterator[_Draft]:
    kinds = set(map(type, values))
    if kinds <= {bool, np.bool_}:
        yield name, f"{name} is true", (f"not {name}", f"{name} is false")
        return
    if all(issubclass(kind, int | float | np.number) for kind in kinds):
        yield name, name, None
        return
    if all(issubclass(kind, tuple | frozenset | str) for kind in kinds):
        yield from _of_parts(name, values)
    if type(None) in kinds:
        yield f"{name} is None", f"{name} is None", (f"{name} is not None", f"{name} is not None")
        yield f"({name} or 0)", f"{name} (0 for None)", None
    for value in values if len(values) <= _MOST_KINDS else ():
        code, shown = literal(value), spelled(value)
        left, right = (name, code) if code else (f"repr({name})", repr(repr(value)))
        if code or repr(value) == shown:  # It is then the same in every process.
            denial = f"{left} != {right}", f"{name} is not {shown}"
            yield f"{left} == {right}", f"{name} is {shown}", denial


def _of_parts(name: str, values: Sequence[Any]) -> Iterator[_Draft]:
    lengths = set(map(len, values))
    for function, noun in _SUMMARIES.items():
        default = ", default=0" if function in ("max", "min") and 0 in lengths else ""
        yield f"{function}({name}{default})", f"the {noun} of {name}", None
    common = Counter(part for value in values for part in value).most_common(_MOST_ITEMS)
    parts = sorted(filter(None, (literal(part) for part, _ in common)))
    for place in range(min(*lengths, _MOST_ITEMS)):
        item = f"{name}[{place}]"
        yield item, item, None
        for code in parts if len(parts) <= 4 else ():
            yield (
                f"{item} == {code}",
                f"{item} is {code}",
                (f"{item} != {code}", f"{item} is not {code}"),
            )
    if len(lengths) > 1:
        yield f"({name}[-1] if {name} else 0)", f"the last of {name}", None
    for code in parts:
        yield (
            f"{code} in {name}",
            f"{name} has {code}",
            (f"{code} not in {name}", f"{name} has no {code}"),
        )
    for code in parts:
        yield f"{name}.count({code})", f"the count of {code} in {name}", None


def _of_moves(name: str, menus: Sequence[Any]) -> Iterator[_Draft]:
    common = Counter(move for moves in menus if moves[1:] for move in moves)
    first = next((moves for moves in menus if moves[1:]), ())[:2]
    for move in [*first, *dict(common.most_common(_MOST_ITEMS))]:
        if (code := literal(move)) and common[move] < sum(bool(moves[1:]) for moves in menus):
            denial = f"{code} not in {name}", f"{move} is not allowed"
            yield f"{code} in {name}", f"{move} is allowed", denial


def _worked_out(code: str, name: str, values: Sequence[Any], taken: Sequence[str]) -> Floats | None:
    """None unless it is a number for every value, and not always the same one."""
    try:  # A fact called `max` hides the function.
        function = eval(f"lambda {name}: {code}", dict.fromkeys(taken))
        found = list(map(function, values))
    except Exception:
        return None
    if not all(issubclass(k, int | float | np.number | np.bool_) for k in set(map(type, found))):
        return None
    if not found or not -_LARGEST < min(found) < max(found) < _LARGEST:
        return None
    return numbers if np.isfinite(numbers := np.array(found, float)).all() else None


def _sums(plain: list[Plain]) -> Iterator[Sum]:
    """Only of facts and their items, where those could be in the same unit."""
    numbers = [
        one for one in plain if "(" not in one.code and len(set(one.values)) >= _FEWEST_LEVELS
    ]
    for first, second in combinations(numbers[:_MOST_PAIRED], 2):
        apart = abs(math.log(np.ptp(first.values) / np.ptp(second.values)))
        if first.step == second.step and apart < math.log(_SCALES_APART):
            yield added(second, first, 1)
            yield added(second, first, -1)
