"""A policy as a chart: two numeric facts on the axes, and a small panel for the rest."""

from collections.abc import Callable, Mapping, Sequence
from numbers import Real
from typing import Any, NamedTuple

import numpy as np

from greedy_sim.core.arrays import Array, Floats, Ints
from greedy_sim.core.asking import widened
from greedy_sim.core.positions import MOVES, Positions
from greedy_sim.core.solver import Solved
from greedy_sim.core.strategy import rows_of
from greedy_sim.core.values import spelled
from greedy_sim.errors import BadInput, choices, listed
from greedy_sim.kinds.numbering import Numbering
from greedy_sim.lessons.actions import Sheet
from greedy_sim.lessons.chart_plots import A_TIE, Panel, drawn

_MOST_PANELS, _MOST_CELLS, _MOST_MOVES = 12, 1_000_000, 25
_TIE = 1e-9


class NoChart(BadInput):
    """It says how to get one."""


def _numbers(facts: Positions) -> dict[str, int]:
    """The numeric facts, each with how many values it has. True and false count as 1 and 0."""
    found = {}
    for name in facts.names:
        kinds = set(map(type, values := facts.values(name)))
        if len(values) > 1 and all(issubclass(k, Real) for k in kinds):
            found[name] = len(values)
    return found


def _is_yes_or_no(facts: Positions, name: str) -> bool:
    return any(isinstance(value, bool) for value in facts.values(name)[:2])


def axes_of(facts: Positions, asked: str | Sequence[str] | None) -> tuple[str, str]:
    """Across and down."""
    numbers = _numbers(facts)
    if len(numbers) < 2:
        raise NoChart(
            "A chart needs two facts that are numbers. Give the position fields or properties "
            "that are, and name them with --chart X,Y."
        )
    if asked is None:
        ranked = sorted(
            numbers,
            key=lambda name: (_is_yes_or_no(facts, name), name not in facts.fields, -numbers[name]),
        )
        down, across = sorted(ranked[:2], key=facts.names.index)
        across, down = facts.usual_axes or (across, down)
        return across, down
    names = [name.strip() for name in (asked.split(",") if isinstance(asked, str) else asked)]
    if len(set(names)) != 2 or len(names) != 2:
        raise BadInput(f"--chart takes two different facts, such as {','.join([*numbers][:2])}.")
    for name in names:
        if name not in numbers:
            raise BadInput(
                f"--chart needs facts that are numbers, unlike {name!r}; {choices(name, numbers)}"
            )
    return names[0], names[1]


class _Part(NamedTuple):
    title: str
    rows: Ints


def _parts(sheet: Sheet, axes: tuple[str, str], most: int) -> tuple[list[_Part], int]:
    """Some panels, and how many there could be. No two rows of a panel share a cell."""
    facts = sheet.facts

    def kinds(names: Sequence[str]) -> Array:
        found = np.zeros(len(sheet), np.int64)
        for codes in map(sheet.codes, names):
            found = np.unique(found * (int(codes.max()) + 1) + codes, return_inverse=True)[1]
        return found

    rest = [name for name in facts.fields if name not in axes and np.ptp(sheet.codes(name))]
    whole = kinds([*axes, *rest]).max()
    for name in reversed(rest.copy()):  # One that follows from the others needs no panels.
        if kinds([*axes, *(one for one in rest if one != name)]).max() == whole:
            rest.remove(name)
    kind = kinds(rest)
    if kind.max() >= most:
        kind = _with_lines_joined(sheet, axes[1], rest, kind, kinds)
    sizes = np.bincount(kind)
    (full,) = (sizes >= min(sizes.max() / 4, np.sort(sizes)[-most:][0])).nonzero()
    shown = full[np.unique(np.arange(most) * len(full) // most)]
    parts = [np.flatnonzero(kind == one) for one in shown]

    def values(name: str, rows: Ints) -> list[Any]:
        return sorted(
            (facts.values(name)[n] for n in np.unique(sheet.codes(name)[rows])), key=_in_order
        )

    def title(rows: Ints) -> str:
        spans = ([*map(spelled, values(name, rows))] for name in rest)
        said = (" to ".join(dict.fromkeys([one[0], one[-1]])) for one in spans)
        return ", ".join(f"{name} = {text}" for name, text in zip(rest, said, strict=True))

    parts.sort(key=lambda rows: [_in_order(values(name, rows)[0]) for name in rest])
    return [_Part(title(rows), rows) for rows in parts], len(sizes)


def _with_lines_joined(
    sheet: Sheet, down: str, rest: list[str], kind: Array, kinds: Callable[[Sequence[str]], Array]
) -> Array:
    """Panels of one line, such as blackjack's pairs, are joined if just one fact parts them."""
    is_a_line = np.bincount(kind[np.unique(kinds([*rest, down]), return_index=True)[1]])[kind] == 1
    for name in rest if is_a_line.any() else ():
        others = [one for one in rest if one != name]
        if len(np.unique(kinds([*others, down])[is_a_line])) == len(np.unique(kind[is_a_line])):
            joined = np.where(is_a_line, -1 - kinds(others), kind)
            kind = min(kind, np.unique(joined, return_inverse=True)[1], key=np.max)
    return kind


def _in_order(value: Any) -> tuple[bool, Any]:
    return (False, value) if isinstance(value, Real) else (True, spelled(value))


def _moves(sheet: Sheet, mixes: Floats, best: Solved | None) -> list[Any]:
    """The likeliest in each row. Best play does not choose among moves that tie."""
    menus, codes = sheet.facts.values(MOVES), sheet.codes(MOVES).tolist()
    moves = [
        menus[code][place] for code, place in zip(codes, mixes.argmax(axis=1).tolist(), strict=True)
    ]
    if best and (mixes.max(axis=1) == 1).all():
        second, first = np.sort(widened(best.worths(sheet.view), sheet.width, -np.inf))[:, -2:].T
        with np.errstate(invalid="ignore"):
            for row in np.flatnonzero(first - second <= _TIE * abs(first)):
                moves[row] = A_TIE
    return moves


def chart(
    facts: Positions,
    tables: Mapping[str, Any],
    title: str,
    asked: str | Sequence[str] | None = None,
    best: Solved | None = None,
) -> bytes:
    """Several tables stand side by side, under their names."""
    axes = axes_of(facts, asked)
    view = facts.spread(axes)
    if not len(rows := np.flatnonzero(facts.has_a_choice(view)) if len(view) else np.zeros(0, int)):
        raise NoChart("There is never more than one legal move, so there is nothing to draw.")
    sheet = Sheet(facts, rows_of(view, rows))
    parts, possible = _parts(sheet, axes, _MOST_PANELS if len(tables) == 1 else 3)
    across, down = (np.array(facts.values(name), float)[sheet.codes(name)] for name in axes)
    if len(np.unique(across)) * len(np.unique(down)) > _MOST_CELLS:
        raise NoChart(
            f"{listed(axes)} have too many values to draw; pick two others with --chart X,Y."
        )
    panels = []
    for name, rows in parts:
        some = Sheet(facts, rows_of(sheet.view, rows))
        for label, table in tables.items():
            mixes = some.made_by(table)
            moves = _moves(some, mixes, best if best and table is best.table else None)
            heading = "\n".join(filter(None, [label, name]))
            panels.append(Panel(heading, across[rows], down[rows], moves, mixes.max(axis=1)))
    if possible > len(parts):
        title += f"\n{len(parts)} of {possible:,} panels"
    return drawn(panels, _legend(panels), axes, title, len(tables))


def _legend(panels: Sequence[Panel]) -> list[Any]:
    """The commonest moves, in order."""
    codes = (moves := Numbering()).add([move for panel in panels for move in panel.moves])
    common = [moves.values[code] for code in np.argsort(-np.bincount(codes))[:_MOST_MOVES]]
    return sorted(common, key=lambda move: (move is A_TIE, _in_order(move)))
