"""Making change, in whole cents so that nothing is rounded."""

import re
import unicodedata
from dataclasses import dataclass
from decimal import Decimal

from greedy_sim.errors import BadInput, quote

Amount = str | int | float | Decimal

MOST_DOLLARS = 10**12
COINS = {"dollars": 100, "quarters": 25, "dimes": 10, "nickels": 5, "pennies": 1}
_DOLLARS = re.compile(r"([0-9]*|[1-9][0-9]{0,2}(?:,[0-9]{3})+)(?:\.([0-9]*))?")
_AMBIGUOUS = re.compile(r"[0-9.,]*[0-9],[0-9.,]*|[1-9][0-9]{0,2}\.[0-9]{2}0")


@dataclass(frozen=True)
class Change:
    """The fewest bills and coins. If too little was tendered they are all 0, and `owed` is not."""

    dollars: int
    quarters: int
    dimes: int
    nickels: int
    pennies: int
    total: Decimal
    owed: Decimal


def make_change(cost: Amount, tendered: Amount) -> Change:
    """Amounts are numbers, or text as people type it: `$1`, `.5`, `1,019.58`, `75c`."""
    due = cents(tendered) - cents(cost)
    left, counts = max(due, 0), {}
    for coin, worth in COINS.items():
        counts[coin], left = divmod(left, worth)
    return Change(
        **counts, total=Decimal(max(due, 0)).scaleb(-2), owed=Decimal(max(-due, 0)).scaleb(-2)
    )


def cents(amount: Amount) -> int:
    typed = isinstance(amount, str)
    text = f"{amount:f}" if isinstance(amount, Decimal) and amount.adjusted() < 99 else str(amount)
    text = unicodedata.normalize("NFKC", text).strip().lower()
    if in_cents := re.fullmatch(r"([0-9]{1,9}) ?(?:c|¢|cents?)", text):
        return int(in_cents[1])
    if re.match(r"\$? ?[-\u2212]", text):
        raise BadInput(f"{quote(amount)} is negative; an amount must be 0 or more.")
    text = re.sub(r"^\$ ?| ?\$$", "", text)
    parts = _DOLLARS.fullmatch(text)
    if typed and _AMBIGUOUS.fullmatch(text) and not (parts and "," in text):
        raise BadInput(
            f"{quote(amount)} is ambiguous; put a dot before at most two digits of cents, and "
            "commas only between thousands, as in 1,019.58."
        )
    if not parts or not text.strip("."):
        hint = "" if text else " (in a shell, put '$1' in single quotes)"
        raise BadInput(f"{quote(amount)} is not an amount; write one such as 1.50 or $2{hint}.")
    dollars, fraction = parts[1].replace(",", "").lstrip("0"), (parts[2] or "").rstrip("0")
    if len(fraction) > 2:
        raise BadInput(f"{quote(amount)} has a fraction of a cent; use at most two decimals.")
    if len(dollars) >= len(str(MOST_DOLLARS)):
        raise BadInput(f"{quote(amount)} is past the limit; amounts are below ${MOST_DOLLARS:,}.")
    return int(dollars + fraction.ljust(2, "0"))
