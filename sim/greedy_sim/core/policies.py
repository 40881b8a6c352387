"""Reading policy.csv, as `solve` wrote it or as a spreadsheet saved it again."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from greedy_sim.core.game import Game
from greedy_sim.core.strategy import Table
from greedy_sim.errors import BadInput, quote
from greedy_sim.files.sheets import Sheet, plain

MOST_POLICY_MEGABYTES = 4_000


class PolicyFormat(NamedTuple):
    columns: tuple[str, ...]
    """Those that are read, besides `rules`."""
    read: Callable[[Sheet, Iterator[Sheet]], Table]
    """From the sheet, and its rows once each is known to be for these rules."""


class OtherRules(BadInput):
    """The policy was made for other rules."""


def looks_like_policy(text: str, game: Game) -> bool:
    """For this game or another."""
    form = game.policy_format()
    return _has(text, ("rules", "win_chance")) or bool(form and _has(text, form.columns))


def _has(text: str, columns: tuple[str, ...]) -> bool:
    try:
        return bool(Sheet("", text, columns))
    except BadInput:
        return False


def read_policy(name: str, text: str, game: Game) -> Table:
    if not (form := game.policy_format()):
        raise OtherRules(f"{name} cannot be entered, as this game has no policies.")
    if not _has(text, form.columns) and _is_for_other_rules(text, game):
        raise OtherRules(
            f"{name} is a policy for another game, not for the rules {game.spelled_rules}."
        )
    sheet = Sheet(name, text, ("rules", *form.columns))
    sheet.require_once("rules", *form.columns)
    return form.read(sheet, _rows(sheet, game))


def _is_for_other_rules(text: str, game: Game) -> bool:
    first = next(iter(Sheet("", text, ["rules"])), None) if _has(text, ("rules",)) else None
    return first is not None and not _same(first.text("rules"), game)


def _same(stated: str, game: Game) -> bool:
    return set(plain(stated).lower().split()) == set(plain(game.spelled_rules).lower().split())


def _rows(sheet: Sheet, game: Game) -> Iterator[Sheet]:
    accepted: set[str] = set()
    for row in sheet:
        stated = row.text("rules")
        if stated not in accepted:
            if not _same(stated, game):
                raise OtherRules(
                    f"{sheet.name} line {sheet.line} is for the rules {quote(stated)}, not "
                    f"'{game.spelled_rules}'; use its rule options, or solve again."
                )
            accepted.add(stated)
        yield row
