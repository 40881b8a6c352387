"""Finding a game, and setting its rules."""

import os
from collections.abc import Mapping, Sequence
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import Any

from greedy_sim.core.asking import PlainFunction
from greedy_sim.core.game import Game
from greedy_sim.core.rules import ListFile
from greedy_sim.errors import BadInput, choices, flag
from greedy_sim.files.text import read_text

# Each is imported only when it is wanted.
_BUILT_IN = {
    "coins": "coins.game:COINS",
    "pig": "coins.game:PIG",
    "two-dice-pig": "coins.game:TWO_DICE_PIG",
    "odd-even": "odd_even.game:ODD_EVEN",
    "word-guess": "word_guess.game:WORD_GUESS",
}
DEFAULT_GAMES = ("coins", "odd-even")
_MOST_LIST_MEGABYTES = 50


def names_a_game(word: str) -> bool:
    return word in _BUILT_IN


def all_games() -> list[Game]:
    return [find_game(name) for name in _BUILT_IN]


@cache
def plain_functions() -> dict[str, PlainFunction]:
    """Of all the games, as a folder may hold entries for several."""
    return {function.name: function for game in all_games() for function in game.asking.functions}


def find_game(game: Any, base: Path = Path()) -> Game:
    """From its name, under its usual rules; or from rules, as a strategy is given them."""
    if isinstance(game, Game):
        return game
    if isinstance(game, str) and game in _BUILT_IN:
        module, _, name = _BUILT_IN[game].partition(":")
        found: Game = getattr(import_module(f"{__package__}.{module}"), name)
        return found
    if owners := [one for one in all_games() if isinstance(game, type(one.rules))]:
        return min(owners, key=lambda one: len(one.options_for(game))).with_rules(game)
    raise BadInput(f"There is no game called {game!r}; {choices(str(game), _BUILT_IN)}")


def set_rules(games: Sequence[Game], options: Mapping[str, Any], base: Path = Path()) -> list[Game]:
    """Each game with its own of the options. One that is not None must belong to some game."""
    known = {name: option for game in games for name, option in game.options.items()}
    given = {name: value for name, value in options.items() if value is not None}
    for name, value in given.items():
        if name not in known:
            raise not_a_rule(name, games)
        if known[name].reads_file and isinstance(value, str | os.PathLike):
            given[name] = ListFile(str(value), read_text(base / value, _MOST_LIST_MEGABYTES))
    return [
        game.with_options({k: v for k, v in given.items() if k in game.options}) for game in games
    ]


def not_a_rule(option: str, games: Sequence[Game]) -> BadInput:
    owners = " or ".join(game.name for game in games)
    valid = ", ".join(flag(name) for game in games for name in game.options)
    rest = f"whose rules are {valid}" if valid else "which has no rule options"
    return BadInput(f"{flag(option)} is not a rule of {owners}, {rest}.")


def as_named(game: Any, options: Mapping[str, Any]) -> tuple[Any, dict[str, Any]]:
    """Rules as the name and options that give them, where there are such. Nones are dropped."""
    given = {name: value for name, value in options.items() if value is not None}
    if game is None or isinstance(game, str | os.PathLike):
        return game, given
    found = find_game(game)
    if given:
        raise BadInput("Give a game's name with rule options, or its rules alone.")
    return found.name, find_game(found.name).options_for(game)


def open_game(game: Any, options: Mapping[str, Any]) -> Game:
    """`game` is a name with options, or rules that need none."""
    if any(value is not None for value in options.values()):
        return set_rules([find_game(game)], as_named(game, options)[1])[0]
    return find_game(game)
