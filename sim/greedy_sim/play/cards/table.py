"""The card table's conversations, which the menu and the direct commands share."""

from __future__ import annotations

import os
from pathlib import Path
from typing import TYPE_CHECKING

from greedy_sim.files.terminal import say
from greedy_sim.play import prompts
from greedy_sim.play.cards import change, hand_files, hands

if TYPE_CHECKING:
    import numpy as np


def still_owed(due: change.Change) -> str:
    return f"Customer still owes money: ${due.owed:,}"


def show_change(due: change.Change) -> None:
    if due.owed:
        say(still_owed(due))
        return
    say(f"Change: ${due.total:,}")
    for coin in change.COINS:
        say(f"{coin.title()}: {getattr(due, coin):,}")


def ask_for_change() -> None:
    def amount(text: str) -> str:
        change.cents(text)
        return text

    cost = prompts.ask_until("What does the item cost?", amount)
    show_change(change.make_change(cost, prompts.ask_until("How much was tendered?", amount)))


def high_card(rng: np.random.Generator) -> None:
    names = [prompts.ask(f"Name of player {n}?") or f"Player {n}" for n in (1, 2)]
    if names[0] == names[1]:
        names = [f"{name} (player {n})" for n, name in enumerate(names, 1)]
    cards = hands.high_card(rng)
    for name, card in zip(names, cards, strict=True):
        say(f"{name} draws: {hands.card_name(card)}")
    say("It's a tie." if cards[0] == cards[1] else f"{names[cards.index(max(cards))]} wins!")


def show_cards(hand: hands.Hand) -> None:
    say(f"Hand: {', '.join(hand.names)}")


def show_deal(hand: hands.Hand) -> None:
    show_cards(hand)
    say(f"Highest: {hands.card_name(hand.highest)}")
    say(f"Lowest: {hands.card_name(hand.lowest)}")
    say(f"Total: {hand.total}")
    say(f"Average: {hand.average:.1f}")


def ask_for_hand() -> hands.Hand:
    return hands.Hand(
        prompts.ask_until(f"Card {number} (1 to 13, or its name)?", hands.card_value)
        for number in range(1, hands.HAND_SIZE + 1)
    )


def ask_for_file(prompt: str) -> Path:
    """Quotes come with a path that is dragged or copied into a terminal."""
    while not (name := prompts.ask(prompt).strip("'\"")):
        say("Please type a file name.")
    return Path(os.path.expanduser(name))


def save(path: Path, hand: hands.Hand, force: bool = False) -> bool:
    """Whether it was saved."""
    hand_files.check_destination(path)
    question = f"{path} exists already. Overwrite it? (YES/Y/NO/N)"
    if path.exists() and not (force or prompts.choose(question, prompts.YES_OR_NO)):
        say(f"Nothing was saved; {path} is as it was.")
        return False
    hand_files.save_hand(path, hand, force=True)
    say(f"Saved {', '.join(hand.names)} to {path}")
    return True


def word_guess(rng: np.random.Generator) -> None:
    """Between two people, with no limit on misses."""
    from greedy_sim.games.registry import open_game
    from greedy_sim.play import word_guess as dialogue
    from greedy_sim.play.session import Session

    with Session(open_game("word-guess", {"lives": dialogue.UNLIMITED}), (), rng) as session:
        dialogue.play(session, None, None, once=True)
