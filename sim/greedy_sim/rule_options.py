"""From a game's name and rule options to its rules."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from greedy_sim.errors import BadInput
from greedy_sim.files.text import read_text
from greedy_sim.games.game import Game, ListFile
from greedy_sim.games.registry import GAMES, find_game

_MOST_LIST_MEGABYTES = 50


def find_rules(
    games: Sequence[Game[Any]], options: Mapping[str, Any], base: Path = Path()
) -> list[Any]:
    """Each game's rules. An option that is not None must belong to one of the games."""
    given = {name: value for name, value in options.items() if value is not None}
    known = [name for game in games for name in game.options]
    for name, value in given.items():
        if name not in known:
            owners = " or ".join(game.name for game in games)
            valid = ", ".join(map(flag, known))
            raise BadInput(f"{flag(name)} is not a rule of {owners}, whose rules are {valid}.")
        if isinstance(value, str | os.PathLike) and any(name in g.file_options for g in games):
            given[name] = ListFile(str(value), read_text(base / value, _MOST_LIST_MEGABYTES))
    return [game.rules({k: v for k, v in given.items() if k in game.options}) for game in games]


def game_and_rules(game: Any, options: Mapping[str, Any]) -> tuple[Game[Any], Any]:
    """`game` is a name, or rules that need no options."""
    owner = next((one for one in GAMES.values() if isinstance(game, one.rules_class)), None)
    if owner and options:
        raise BadInput("Give a game's name with rule options, or its rules alone.")
    if owner:
        return owner, game
    return find_game(game), find_rules([find_game(game)], options)[0]


def flag(option: str) -> str:
    """A Python keyword as the command line spells it."""
    return "--" + option.replace("_", "-")
