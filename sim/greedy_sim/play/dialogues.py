"""Which dialogue plays which game, and its own options. Each loads only when it is wanted."""

from importlib import import_module
from typing import Any, NamedTuple

from greedy_sim.core.game import Game
from greedy_sim.core.rules import Option
from greedy_sim.play.session import Session

_WHO = ("person", "computer")


class Dialogue(NamedTuple):
    module: str
    options: dict[str, Option]

    def play(self, session: Session, **options: Any) -> None:
        import_module(f"{__package__}.{self.module}").play(session, **options)


_RECORD = {"record": Option("add each round to this CSV file", str, metavar="FILE")}
_HIDE_MIND = {"hide_mind": Option("do not show what the computer had expected", bool)}
_BY_CLASS = {
    "Coins": Dialogue(
        "coins",
        {"flips": Option("replay these first: HHH,TTH or 4,6,1 or 3+4,1+1", str, metavar="LIST")},
    ),
    "OddEven": Dialogue(
        "odd_even", {**_RECORD, "computer_money": Option("the computer's purse"), **_HIDE_MIND}
    ),
    "Repeated": Dialogue("repeated", _RECORD | _HIDE_MIND),
    "WordGuess": Dialogue(
        "word_guess",
        {
            "setter": Option("who sets the word", str, choices=_WHO),
            "guesser": Option("who guesses it", str, choices=_WHO),
        },
    ),
    "Bankroll": Dialogue("bankroll", {}),
    "Turns": Dialogue("turns", {}),
    "Hidden": Dialogue("turns", {}),
    "Races": Dialogue("turns", {}),
}


def dialogue_for(game: Game) -> Dialogue:
    return _BY_CLASS[type(game).__name__]
