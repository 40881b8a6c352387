"""Reading policy.csv, as `solve` wrote it or as a spreadsheet saved it again."""

import re
from abc import ABC, abstractmethod
from array import array
from typing import NamedTuple

import numpy as np

from greedy_sim.core.arrays import Floats, Ints
from greedy_sim.core.strategy import Table
from greedy_sim.errors import BadInput, quote
from greedy_sim.files.sheets import Sheet, plain

MOST_POLICY_MEGABYTES = 4_000
PROBABILITY = "probability"


class OtherRules(BadInput):
    """The policy was made for other rules."""


class Rows(NamedTuple):
    """A policy's rows, in order of position and then of move."""

    position: Ints
    move: Ints
    chance: Floats
    line: Ints


class PolicyFormat(ABC):
    """What one game's rows mean. Positions and moves are numbered as the game likes."""

    columns: tuple[str, ...]
    """Besides `rules`. With `probability` among them, a position has a row for each move."""
    moves = 0
    """How many every position has, if they are numbered from 0 and are mixed."""

    @abstractmethod
    def read(self, row: Sheet) -> tuple[int, int, float]:
        """Its position, move and chance; the row's own error if there is no such thing."""

    @abstractmethod
    def needed(self) -> Ints:
        """The positions that must have a row, in order."""

    @abstractmethod
    def spell(self, position: int, move: int | None = None) -> str:
        """As a message names a position, or one row of a position that has several."""

    @abstractmethod
    def table(self, rows: Rows) -> Table: ...


def looks_like_policy(text: str, form: PolicyFormat | None) -> bool:
    """For this game or another."""
    values = "win_chance", "mean_points", "mean_lead"
    return any(_has(text, ("rules", value)) for value in values) or bool(
        form and _has(text, form.columns)
    )


def _has(text: str, columns: tuple[str, ...]) -> bool:
    try:
        return bool(Sheet("", text, columns))
    except BadInput:
        return False


def read_policy(name: str, text: str, form: PolicyFormat | None, rules: str) -> Table:
    """`rules` are as the game spells them."""
    if not form:
        raise OtherRules(f"{name} cannot be entered, as this game has no policies.")
    if not _has(text, form.columns) and _has(text, ("rules",)):
        first = next(iter(Sheet(name, text, ["rules"])), None)
        if first and not _same(first.text("rules"), rules):
            raise OtherRules(f"{name} is a policy for another game, not for the rules {rules}.")
    sheet = Sheet(name, text, ("rules", *form.columns))
    sheet.require_once("rules", *form.columns)
    rows, decimals = _rows(sheet, form, rules)
    _check_each_is_once(sheet, form, rows)
    if PROBABILITY in form.columns:
        _check_mixes(sheet, form, rows, decimals)
    return form.table(rows)


def _same(stated: str, rules: str) -> bool:
    return set(plain(stated).lower().split()) == set(plain(rules).lower().split())


def _rows(sheet: Sheet, form: PolicyFormat, rules: str) -> tuple[Rows, Ints]:
    """Also the decimal places of each row's probability, if it has one."""
    accepted, mixed = set[str](), PROBABILITY in form.columns
    positions, moves, lines, decimals = array("q"), array("i"), array("i"), array("i")
    chances = array("d")
    for row in sheet:
        if (stated := row.text("rules")) not in accepted:
            if not _same(stated, rules):
                raise OtherRules(
                    f"{sheet.name} line {sheet.line} is for the rules {quote(stated)}, not "
                    f"'{rules}'; use its rule options, or solve again."
                )
            accepted.add(stated)
        position, move, chance = form.read(row)
        positions.append(position)
        moves.append(move)
        chances.append(chance)
        lines.append(row.line)
        digits = re.search(r"[.,](\d*)", row.text(PROBABILITY)) if mixed else None
        decimals.append(len(digits[1]) if digits else 0)
    order = np.lexsort([moves, positions] if mixed else [positions])
    columns = [np.asarray(column)[order] for column in (positions, moves, chances, lines)]
    return Rows(*columns), np.asarray(decimals)[order]


def _check_each_is_once(sheet: Sheet, form: PolicyFormat, rows: Rows) -> None:
    repeats = np.diff(rows.position) == 0
    if mixed := PROBABILITY in form.columns:
        repeats &= np.diff(rows.move) == 0
    for at in np.flatnonzero(repeats):
        sheet.line = rows.line[at + 1]
        repeated = form.spell(rows.position[at], rows.move[at] if mixed else None)
        raise sheet.error(f"{repeated} repeats line {rows.line[at]}; remove one")
    for position in np.setdiff1d(form.needed(), rows.position):
        if len(rows.line):
            sheet.line = rows.line[max(rows.position.searchsorted(position) - 1, 0)]
        missing = "rows for {} are" if mixed else "row for {} is"
        advice = "add them" if mixed else "add it"
        raise sheet.error(f"the {missing.format(form.spell(position))} missing near here; {advice}")


def _check_mixes(sheet: Sheet, form: PolicyFormat, rows: Rows, decimals: Ints) -> None:
    firsts = np.unique(rows.position, return_index=True)[1]
    for own in np.split(np.arange(len(rows.line)), firsts[1:]):
        position, chances = rows.position[own[0]], rows.chance[own]
        sheet.line = rows.line[own].max()
        # A position may leave out the moves that it never makes, but not just some of them.
        if len(own) < form.moves and not chances.all():
            move = min(set(range(form.moves)) - set(rows.move[own].tolist()))
            missing = form.spell(position, move)
            raise sheet.error(f"the row for {missing} is missing near here; add it")
        # Spreadsheets save the digits that they show, so allow for that much rounding.
        rounding = 0.5 * 10.0 ** -max(2, decimals[own].max())
        if abs(chances.sum() - 1) > min(0.05, len(own) * rounding + 1e-9):
            raise sheet.error(
                f"the probabilities for {form.spell(position)} add up to {chances.sum():.9g}, "
                "not 1; correct them, or add the row that is missing"
            )
