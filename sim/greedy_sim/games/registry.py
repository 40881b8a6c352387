"""The games, by name."""

from typing import Any

from greedy_sim.errors import BadInput, choices
from greedy_sim.games.coins.game import Coins
from greedy_sim.games.coins.rules import PIG, CoinsRules
from greedy_sim.games.game import Game
from greedy_sim.games.odd_even.game import OddEven
from greedy_sim.games.word_guess.game import WordGuess

_ALL: list[Game[Any]] = [
    Coins("coins", CoinsRules()),
    Coins("pig", PIG),
    OddEven("odd-even"),
    WordGuess("word-guess"),
]
GAMES = {game.name: game for game in _ALL}
DEFAULT_GAMES = ("coins", "odd-even")


def find_game(name: str) -> Game[Any]:
    if not isinstance(name, str) or name not in GAMES:
        raise BadInput(f"There is no game called {name!r}; {choices(str(name), GAMES)}")
    return GAMES[name]
