"""Dream hands on disk: one number a line."""

import os
from collections.abc import Iterable
from pathlib import Path

from greedy_sim.errors import BadInput
from greedy_sim.files.text import check_ordinary, read_text, replacing
from greedy_sim.play.cards.hands import HAND_SIZE, Hand, card_value, split_cards


def load_hand(path: str | os.PathLike[str]) -> Hand:
    """Read a dream hand, as saved here or by an editor or a spreadsheet."""
    values: list[int] = []
    last = 1
    for number, line in enumerate(read_text(Path(path), 1).split("\n"), 1):
        for card in [] if line.startswith("sep=") else split_cards(line):
            try:
                values.append(card_value(card))
            except BadInput as error:
                raise BadInput(f"{path} line {number}: {error}") from None
            if len(values) > HAND_SIZE:
                raise BadInput(
                    f"{path} line {number}: this is a sixth card; a hand has {HAND_SIZE}."
                )
            last = number
    if len(values) < HAND_SIZE:
        raise BadInput(
            f"{path} line {last}: the file ends after {len(values)} of the {HAND_SIZE} cards; "
            "add the rest."
        )
    return Hand(values)


def check_destination(path: Path) -> None:
    check_ordinary(path)
    if not path.absolute().parent.is_dir():
        raise BadInput(f"There is no folder {path.parent}; make it, or save elsewhere.")


def save_hand(
    path: str | os.PathLike[str], hand: Hand | Iterable[int | str], *, force: bool = False
) -> None:
    """Write a dream hand, whole or not at all. Only with `force` does it replace a file."""
    values = (hand if isinstance(hand, Hand) else Hand(hand)).values
    check_destination(Path(path))
    if Path(path).exists() and not force:
        raise BadInput(f"{path} exists already; choose another name, or use --force.")
    with replacing(Path(path)) as file:
        file.writelines(f"{value}\n" for value in values)
