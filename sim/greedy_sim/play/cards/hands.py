"""Cards and hands. Each card is an independent draw from 1 to 13, ace low."""

from __future__ import annotations

import re
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from typing import TYPE_CHECKING

from greedy_sim.errors import BadInput, quote
from greedy_sim.files.sheets import plain, whole

if TYPE_CHECKING:
    import numpy as np

HAND_SIZE = 5
NAMES = (
    *("Ace", "Two", "Three", "Four", "Five", "Six", "Seven", "Eight", "Nine", "Ten"),
    *("Jack", "Queen", "King"),
)
_VALUES = {name.lower(): value for value, name in enumerate(NAMES, 1)}
_VALUES |= {"one": 1, "a": 1, "j": 11, "q": 12, "k": 13}


def card_value(card: int | str) -> int:
    """From a number or a name, in any letter case."""
    text = plain(str(card)).lower()
    if text in _VALUES:
        return _VALUES[text]
    with suppress(ValueError):
        if 1 <= whole(text) <= len(NAMES):
            return whole(text)
    raise BadInput(
        f"{quote(card)} is not a card; use a number from 1 to 13 or a name such as queen."
    )


def split_cards(text: str) -> list[str]:
    """The cards on a line. No card is 0, so a lone `7,0` can only be a spreadsheet's 7.0."""
    cells = re.split(r"[\s;|]+", text.partition("#")[0])
    groups = ([cell] if re.fullmatch(r"\d+,0+", plain(cell)) else cell.split(",") for cell in cells)
    return [card for group in groups for card in group if plain(card)]


def card_name(card: int | str) -> str:
    """Such as "Ace" for 1."""
    return NAMES[card_value(card) - 1]


@dataclass(frozen=True, init=False)
class Hand:
    """Five cards, made from their numbers or names."""

    values: tuple[int, ...]

    def __init__(self, cards: Iterable[int | str]) -> None:
        cards = split_cards(cards) if isinstance(cards, str) else cards
        object.__setattr__(self, "values", tuple(map(card_value, cards)))
        if len(self.values) != HAND_SIZE:
            raise BadInput(f"A hand has {HAND_SIZE} cards, not {len(self.values)}.")

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(map(card_name, self.values))

    @property
    def highest(self) -> int:
        return max(self.values)

    @property
    def lowest(self) -> int:
        return min(self.values)

    @property
    def total(self) -> int:
        return sum(self.values)

    @property
    def average(self) -> float:
        return self.total / HAND_SIZE


def deal_hand(seed: int | np.random.Generator | None = None) -> Hand:
    """Five cards, from a seed or a generator."""
    return Hand(_draw(HAND_SIZE, seed))


def high_card(seed: int | np.random.Generator | None = None) -> tuple[int, int]:
    """A card for each of two players. The higher wins, and equal cards tie."""
    first, second = _draw(2, seed)
    return first, second


def _draw(cards: int, seed: int | np.random.Generator | None) -> list[int]:
    from greedy_sim.core.seeds import chosen_generator

    values: list[int] = chosen_generator(seed).integers(1, len(NAMES) + 1, cards).tolist()
    return values
