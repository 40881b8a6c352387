"""What a strategy for a game in one file is shown, and the facts that it can ask for."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from operator import attrgetter
from typing import Any

import numpy as np

from greedy_sim.core.arrays import Array, Floats
from greedy_sim.core.asking import Asking, Example, Fact, constant, move_among
from greedy_sim.core.code.running import running
from greedy_sim.core.strategy import View
from greedy_sim.core.values import fields_of
from greedy_sim.kinds.calls import guarded
from greedy_sim.kinds.options import values_in
from greedy_sim.kinds.protocol import spell_position

_LONGEST_POSITION = 300


@dataclass(frozen=True, eq=False)
class TurnView(View):
    rules: Any
    position: Array
    """Or as much of it as the seat can see."""
    moves: Array
    """Each row's legal moves, as a tuple."""


def even_mixes(view: TurnView) -> Floats:
    counts = np.array([[len(moves)] for moves in view.moves])
    return np.asarray((np.arange(counts.max()) < counts) / counts)


def column(positions: Sequence[Any] | Array, name: str) -> list[Any]:
    """A field or property of each position; None where a position of another kind lacks it."""
    get = attrgetter(name)
    with running(positions[0] if len(positions) else None):
        try:
            return list(map(get, positions))
        except Exception:
            return [guarded(get, one) if name in dir(one) else None for one in positions]


def parts_of(position: Any) -> tuple[str, ...]:
    """Its fields and properties."""
    kind, readable = type(position), (property, cached_property)
    found = [name for name in dir(kind) if isinstance(getattr(kind, name), readable)]
    return *fields_of(position), *(name for name in found if not name.startswith("_"))


def name_of_the_whole(position: Any, usual: str = "position") -> str:
    """A field keeps its name, and then our fact has another."""
    return f"whole_{usual}" if usual in parts_of(position) else usual


def authors_asking(
    author: Any,
    facts: Mapping[str, Fact],
    whole: tuple[str, Fact],
    logged: tuple[str, ...],
    spell: Any = lambda view, row: spell_position(view.position[row]),
    options: Mapping[str, Any] = {},
) -> Asking:
    """For any game in one file. After its own `facts` come those that every such game has."""
    legal, menus = "legal_moves" if "moves" in facts else "moves", attrgetter("moves")
    values = {**options, **values_in(author), "game": author}
    common = {whole[0]: whole[1], legal: Fact(read=menus)}
    common |= {name: constant(value) for name, value in values.items() if name not in common}
    example = Example(
        ", ".join([*(name for name in logged[:4] if name != whole[0]), legal]),
        "Return one of the legal moves.",
        f"return {legal}[0]  # The first legal move. You can do better!",
    )
    return Asking(
        {**facts, **{name: fact for name, fact in common.items() if name not in facts}},
        (move_among(menus),),
        menus,
        lambda view, row: spell(view, row)[:_LONGEST_POSITION],
        logged,
        example,
        legal=legal,
    )


def turn_asking(
    rules: Any, start: Any, whole: str = "position", ours: Sequence[str] = (), **more: Any
) -> Asking:
    """`ours` are more facts, which are arrays of the view."""
    facts = {name: Fact(read=partial(_part, name)) for name in parts_of(start)}
    facts |= {name: Fact() for name in ours if name not in facts}
    whole = name_of_the_whole(start, whole)
    position = whole, Fact(read=attrgetter("position"))
    return authors_asking(rules, facts, position, fields_of(start) or (whole,), **more)


def _part(name: str, view: TurnView) -> list[Any]:
    return column(view.position, name)
