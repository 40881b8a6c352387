"""Reading policy.csv, as `solve` wrote it or as a spreadsheet saved it again."""

from collections.abc import Callable, Iterator
from typing import Any

from greedy_sim.errors import BadInput, quote
from greedy_sim.files.sheets import Sheet, plain
from greedy_sim.games.coins.rules import CoinsRules
from greedy_sim.games.game import Table
from greedy_sim.games.odd_even.rules import OddEvenRules
from greedy_sim.policies import coins, odd_even

MOST_POLICY_MEGABYTES = 4_000

_FORMATS: dict[type, tuple[tuple[str, ...], Callable[[Sheet, Iterator[Sheet], Any], Table]]] = {
    CoinsRules: (coins.COLUMNS, coins.read),
    OddEvenRules: (odd_even.COLUMNS, odd_even.read),
}


class OtherRules(BadInput):
    """The policy was made for other rules."""


def looks_like_policy(text: str) -> bool:
    return any(_has(text, columns) for columns, _ in _FORMATS.values())


def _has(text: str, columns: tuple[str, ...]) -> bool:
    try:
        return bool(Sheet("", text, columns))
    except BadInput:
        return False


def read_policy(name: str, text: str, rules: Any) -> Table:
    if type(rules) not in _FORMATS:
        raise OtherRules(f"{name} cannot be entered, as this game has no policies.")
    columns, read = _FORMATS[type(rules)]
    if not _has(text, columns) and looks_like_policy(text):
        raise OtherRules(f"{name} is a policy for another game, not for the rules {rules}.")
    sheet = Sheet(name, text, ("rules", *columns))
    sheet.require_once("rules", *columns)
    return read(sheet, _rows(sheet, rules), rules)


def _rows(sheet: Sheet, rules: Any) -> Iterator[Sheet]:
    accepted: set[str] = set()
    for row in sheet:
        stated = row.text("rules")
        if stated not in accepted:
            if set(plain(stated).lower().split()) != set(str(rules).split()):
                raise OtherRules(
                    f"{sheet.name} line {sheet.line} is for the rules {quote(stated)}, not "
                    f"'{rules}'; use its rule options, or solve again."
                )
            accepted.add(stated)
        yield row
