"""A game's fields as rule options."""

import dataclasses
import inspect
import re
from collections.abc import Collection, Iterable, Mapping
from contextlib import suppress
from typing import Any

from greedy_sim.core.code.running import running
from greedy_sim.core.game import ORDINALS, About
from greedy_sim.core.parameters import show
from greedy_sim.core.rules import Option
from greedy_sim.errors import BadInput, explain, flag, quote, whole_number
from greedy_sim.kinds.protocol import TurnGame

TAKEN = frozenset(
    """
    adapter against by_student coach entry exact game games help jobs json max_rounds opponent out
    pause per_game per_move progress rank_by resume scheduler seat seed spec specs strategies
    strategy time_budget time_limit zip_encoding opponents as_json start moves outcomes describe
    describe_move evaluations ranges after chart gradescope lines marks max_positions stationary
    self_play
    """.split()  # noqa: SIM905
)
"""The commands' own options and keywords, and the game's methods."""
MOST_POSITIONS, _HIGHEST_LIMIT = 5_000_000, 100_000_000
_COLLECTIONS = (tuple, frozenset, list, set)
_KINDS = {kind.__name__: kind for kind in (bool, float, int, str, dict, *_COLLECTIONS)}


def fields(kind: type) -> list[dataclasses.Field[Any]]:
    found = dataclasses.fields(kind) if dataclasses.is_dataclass(kind) else ()
    return [field for field in found if field.init]


def _kind(field: dataclasses.Field[Any], usual: Any) -> type:
    """By its annotation, which may be text, and else by its usual value."""
    if type(usual) in _COLLECTIONS:
        return type(usual)
    words = [*re.findall(r"\w+", str(field.type).lower()), type(usual).__name__]
    return next((_KINDS[word] for word in words if word in _KINDS), object)


def options_in(usual: object) -> dict[str, Option]:
    """A comment beside a field is its help."""
    source = ""
    with suppress(OSError, TypeError):
        source = "".join(inspect.getsourcelines(inspect.getmodule(type(usual)) or type(usual))[0])
    options = {}
    for field in fields(type(usual)):
        comment = re.search(rf"^ +{field.name} *:[^\n#]*=[^\n#]*# *(.+)", source, re.MULTILINE)
        text = comment[1].strip().removesuffix(".") if comment else "a rule of the game"
        text, kind = text[:1].lower() + text[1:], _kind(field, getattr(usual, field.name))
        typed = kind in (int, float, bool, str)
        option = Option(text, kind) if typed else Option(text, str, "LIST", as_text=_as_text)
        options[field.name] = dataclasses.replace(option, value=getattr(usual, field.name))
    return options


def values_in(author: object) -> dict[str, Any]:
    return {field.name: getattr(author, field.name) for field in fields(type(author))}


def about_author(
    author: object, options: Mapping[str, Option], left_out: Collection[str] = (), **more: Any
) -> About:
    """Of any game in one file. `left_out` are the options that its `rules` need not name."""
    text = inspect.cleandoc(type(author).__doc__ or "")
    if text.startswith(f"{type(author).__name__}("):  # A dataclass makes that up.
        text = ""
    summary = text.partition("\n")[0].removesuffix(".")
    words = [f"{k}={show(one.typed(one.value))}" for k, one in options.items() if k not in left_out]
    limit = Option(f"the most positions to explore, if not {MOST_POSITIONS:,}", is_a_rule=False)
    return About(
        summary[:1].lower() + summary[1:],
        " ".join(words) or "standard",
        {**options, "max_positions": limit},
        description=text,
        **more,
    )


def limit_among(options: Mapping[str, Any], usual: int | None) -> tuple[dict[str, Any], int | None]:
    """The rule options, and --max-positions."""
    given = dict(options)
    if "max_positions" in given:
        usual = whole_number("--max-positions", given.pop("max_positions"), 1, _HIGHEST_LIMIT)
    return given, usual


def _as_text(items: Iterable[Any]) -> str:
    """A set's own order can differ from run to run, but not for whole numbers added in order."""
    if isinstance(items, set | frozenset):
        whole = all(type(item) is int for item in items)
        items = frozenset(sorted(items)) if whole else sorted(items, key=repr)
    return ",".join(map(str, items))


def made(kind: Any, given: Mapping[str, Any]) -> Any:
    """The game under these options; BadInput if the class or the options are wrong."""
    name = f"The game {kind.__name__}"
    if lacks := sorted(kind.__abstractmethods__):
        raise BadInput(f"{name} lacks the method {lacks[0]}().")
    for field in fields(kind):
        if field.name in TAKEN:
            raise BadInput(
                f"{name} has a field called {field.name}, which clashes with greedy-sim's own "
                f"{flag(field.name)}; rename the field."
            )
        if field.default is field.default_factory is dataclasses.MISSING:
            raise BadInput(f"{name} needs a default value for its field {field.name}.")
    try:
        with running(kind):
            rules = kind(**given)
    except Exception as error:
        raise BadInput(f"{name} cannot be played with these rules: {explain(error)}.") from None
    return checked(rules)


def checked(rules: TurnGame) -> TurnGame:
    whole_number("The number of players", getattr(rules, "players", 2), 1, len(ORDINALS))
    return rules


def converted(usual: object, options: Mapping[str, Any]) -> dict[str, Any]:
    """Options, as they are typed or as Python values, in the types of their fields."""
    kinds = {f.name: _kind(f, getattr(usual, f.name)) for f in fields(type(usual))}
    return {name: _value(name, kinds[name], value) for name, value in options.items()}


def _value(name: str, kind: type, value: Any) -> Any:
    if kind in _COLLECTIONS and isinstance(value, Iterable):
        items = filter(None, value.split(",")) if isinstance(value, str) else value
        return kind(_number_or_text(item) if isinstance(item, str) else item for item in items)
    if kind is int:
        return whole_number(flag(name), value, -(10**18), 10**18)
    wrong_number = kind is float and (isinstance(value, str) or not hasattr(value, "__float__"))
    if wrong_number or (kind is bool and value not in (True, False)):
        raise BadInput(f"{flag(name)} takes a {kind.__name__}, not {quote(value)}.")
    return kind(value) if kind in (float, bool) else value


def _number_or_text(text: str) -> Any:
    for kind in int, float:
        with suppress(ValueError):
            return kind(text)
    return text.strip()
