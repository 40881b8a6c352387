"""Rule options with ranges in them, as every set of options that they list."""

import math
import re
import warnings
from collections.abc import Iterable, Mapping
from itertools import product
from typing import Any

from greedy_sim.analysis.grids import values_of
from greedy_sim.core.game import Game
from greedy_sim.core.parameters import Parameter, show
from greedy_sim.core.ranges import has_dots
from greedy_sim.core.rules import Option
from greedy_sim.errors import BadInput, choices, flag, quote
from greedy_sim.games.registry import not_a_rule

MOST_RULES = 1_000
_WORDS = re.compile(r"[^\W\d][^,]*(,\s*[^\W\d][^,]*)+")


def rule_grid(game: Game, options: Mapping[str, Any]) -> list[dict[str, Any]]:
    """In the order of the game's options, with the last changing fastest."""
    given = {name: value for name, value in options.items() if value is not None}
    for name in given.keys() - game.options.keys():
        raise not_a_rule(name, [game])
    axes = {
        name: _values(name, option, given[name])
        for name, option in game.options.items()
        if name in given
    }
    return [dict(zip(axes, row, strict=True)) for row in _combinations(list(axes.values()))]


def _combinations(axes: list[list[Any]]) -> Iterable[tuple[Any, ...]]:
    if (size := math.prod(map(len, axes))) > MOST_RULES:
        raise BadInput(
            f"{size:,} sets of rules are more than the limit of {MOST_RULES:,}; take longer steps."
        )
    return product(*axes)


def _values(name: str, option: Option, given: Any) -> list[Any]:
    if option.reads_file:
        return [option.typed(given)]
    if option.kind is not str:
        given = given.split(",") if isinstance(given, str) else given
        return values_of(flag(name), Parameter(name, option.kind.__name__, None), given, MOST_RULES)
    if option.choices and isinstance(given, str):
        return [_choice(name, option, word) for word in given.split(",")]
    if isinstance(given, str) and option.placeholder != "LIST" and _WORDS.fullmatch(given):
        warnings.warn(
            f"{flag(name)} {given} is one value, commas and all. To compare several texts, give "
            "greedy_sim.balance a list of them.",
            stacklevel=1,
        )
    # Any other collection is one value, such as a number for each seat.
    several = isinstance(given, list) and all(isinstance(item, str) for item in given)
    texts = (
        values_of(flag(name), Parameter(name, "str", None), given, MOST_RULES) if several else []
    )
    return [one for text in texts or [option.typed(given)] for one in _texts(name, text)]


def _choice(name: str, option: Option, word: str) -> str:
    if (chosen := word.strip().lower()) not in option.choices:
        raise BadInput(f"{flag(name)} cannot be {quote(word)}; {choices(chosen, option.choices)}")
    return chosen


def _texts(name: str, text: Any) -> list[Any]:
    """Any number in an option's text may be a range, as in `0,0..10` or `0:1..3,2,3`."""
    if not isinstance(text, str):
        return [text]
    number = Parameter(name, "float", None)
    parts = [
        values_of(flag(name), number, part, MOST_RULES) if has_dots(part) else [part]
        for part in re.split("([,:])", text)
    ]
    return ["".join(map(show, row)) for row in _combinations(parts)]
